"""Finds the GameObject that a call names, and describes it in results."""
