"""Prepares a project or a coding agent for UnityCli, and finds out why one does not work."""
