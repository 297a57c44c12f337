"""Selects objects across all scenes, prefabs, assets and import settings."""
