"""Positions, rotations and parents in the terms that callers use."""
