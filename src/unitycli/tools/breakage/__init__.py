"""Refuses a write that would break the project, or lose unsaved work."""
