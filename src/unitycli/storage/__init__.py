"""Reads a project's files and changes them all or nothing, with undo. It knows nothing of Unity's objects."""
