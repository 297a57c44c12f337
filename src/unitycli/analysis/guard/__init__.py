"""Tells what a call's writes would break. `risks` looks at the writes alone, and `verdict` at other files too."""
