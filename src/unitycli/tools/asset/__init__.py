"""The `asset` tool: find, create, copy, move, delete and edit assets."""

# Importing a module registers its actions, and help lists them in that order.
from unitycli.tools.asset import properties, references, files, importing, search, unused  # isort: skip
from unitycli.tools.asset.definition import tool

__all__ = ["files", "importing", "properties", "references", "search", "tool", "unused"]
