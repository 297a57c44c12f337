"""The bridge's connection to the Unity package, and the turns that calls take on the Editor's main thread."""
