"""`unitycli selftest`: tries the Unity package in a real Editor, on a throwaway project, and writes a report.

`steps.py` has the table of steps. Each folder of `fixtures` is copied into the project by the step that needs it.
"""
