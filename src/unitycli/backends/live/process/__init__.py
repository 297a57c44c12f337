"""Finds and starts the Unity Editor, and reads what the disk shows of it: its log, its process id and our package."""
