"""How callers find a bridge and talk to it.

The launcher imports `channel`, `frames`, `location`, `relay` and `streams`, so those import only built-in modules.
"""
