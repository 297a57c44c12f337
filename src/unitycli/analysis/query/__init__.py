"""Selects objects across all scenes and prefabs."""
