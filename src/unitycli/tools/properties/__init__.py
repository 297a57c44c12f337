"""Reads and sets property values in the forms that callers use, for every tool that does so."""
