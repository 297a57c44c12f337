"""Sprite sheets, the Tile assets that show their sprites, and the Tilemaps that hold those."""
