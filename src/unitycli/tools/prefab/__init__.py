"""The `prefab` tool. Importing its modules registers their actions."""

from unitycli.tools.prefab import contents, instances, reading
from unitycli.tools.prefab.definition import tool

__all__ = ["contents", "instances", "reading", "tool"]
