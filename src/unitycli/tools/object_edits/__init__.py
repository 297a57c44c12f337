"""The edits that the `gameobject`, `component` and `prefab` tools share."""
