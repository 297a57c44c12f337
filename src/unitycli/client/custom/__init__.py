"""Custom tools in Python: how they are declared, found and trusted."""
