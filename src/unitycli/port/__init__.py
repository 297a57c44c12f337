"""The primitives that tools are written on. The files back end and the live one each implement all of them."""

from unitycli.port.calls import Call, Editor, Editors, Effect, History, Outcome
from unitycli.port.objects import Component, InstanceRoot, Node, Origin, Page, Query, Scope, Stage
from unitycli.port.project import Assets, FinishedRequest, PackageRequest, Packages, SceneInfo, Scenes, Settings
from unitycli.port.properties import Properties, Types

__all__ = [
    "Assets", "Call", "Component", "Editor", "Editors", "Effect", "FinishedRequest", "History", "InstanceRoot", "Node",
    "Origin", "Outcome", "PackageRequest", "Packages", "Page", "Properties", "Query", "SceneInfo", "Scenes", "Scope",
    "Settings", "Stage", "Types",
]  # fmt: skip
