"""How GameObjects, assets, numbers and console messages appear in results."""
