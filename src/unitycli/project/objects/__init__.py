"""Finds the objects of any file by id, makes and edits them, and reads and writes their properties."""
