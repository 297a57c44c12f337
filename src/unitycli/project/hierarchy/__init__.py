"""Reads a scene or a prefab into a tree of objects, with its prefab instances expanded."""
