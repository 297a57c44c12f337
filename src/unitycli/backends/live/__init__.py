"""The live back end: the link to the Unity package, and the port on top of it."""
