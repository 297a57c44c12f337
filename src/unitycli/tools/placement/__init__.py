"""Sets positions, rotations and parents, in the world or local terms that callers use."""
