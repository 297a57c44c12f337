"""All that uses the network: asking package registries, and restoring packages. It takes no lock on a project."""
