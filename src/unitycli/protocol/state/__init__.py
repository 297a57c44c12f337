"""What a bridge and its callers share outside a connection: small files in the project, and the bridge's claim."""
