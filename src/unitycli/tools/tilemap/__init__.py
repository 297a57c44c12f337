"""The `tilemap` tool: creates Tilemaps, and paints, fills, erases and reads their cells."""

from unitycli.tools.tilemap.actions import tool

__all__ = ["tool"]
