"""What changed between two versions of a scene, a prefab or an asset."""
