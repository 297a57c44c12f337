"""Compiles a project's scripts without an Editor, by repeating Unity's last build on the scripts as they are now.

Everything under `Library/Bee` is the project's, and so is not trusted: it chooses no program and no place to write.
"""
