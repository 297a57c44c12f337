"""How Unity orders and lays out the documents of a scene or a prefab. Nothing here knows of hierarchies."""
