"""Tells what an edit breaks in other files."""
