"""How the result of each tool looks to a reader."""
