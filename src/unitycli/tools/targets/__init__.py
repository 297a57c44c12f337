"""Finds what a call names: a scene, a prefab, a GameObject, an asset, a layer or a tag."""
