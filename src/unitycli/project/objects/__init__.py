"""Finds the objects of any file by id, and reads and writes their properties and references."""
