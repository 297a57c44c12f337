"""Helps a tool to control a running Editor: checks its mode, waits for it, and tells it where to write."""
