"""The `asset` tool itself, on which the other modules register their actions."""

from typing import Annotated

from unitycli.toolkit import Args, AssetPath, Capability, Tool, arg

tool = Tool(
    "asset",
    "Find, create, import, copy, move and delete assets, and read or set their properties and import settings.",
    Capability.ReadOnly | Capability.WriteAssets,
)


class AssetPathArgs(Args, kw_only=True):
    path: Annotated[AssetPath, arg("An asset path, such as Assets/Materials/Wood.mat.", positional=True)]
