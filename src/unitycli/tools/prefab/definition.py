"""The `prefab` tool itself, on which the other modules register their actions."""

from typing import Annotated, TypeAlias

from unitycli.toolkit import AssetPath, Capability, Tool, arg

tool = Tool(
    "prefab",
    "Read, create and edit prefabs and variants; list, apply and revert the overrides of instances.",
    Capability.ReadOnly | Capability.WriteAssets | Capability.SceneMutation,
)

PrefabPath: TypeAlias = Annotated[AssetPath, arg("The .prefab asset.", positional=True)]
