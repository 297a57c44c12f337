"""Finds a modal dialog of the Editor's process from outside, and presses its buttons, as far as each system allows."""
