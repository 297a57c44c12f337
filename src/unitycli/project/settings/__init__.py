"""Project settings and the package manifest."""
