"""Wiring only: puts the layers together for the bridge's process, and for a command that runs without one."""
