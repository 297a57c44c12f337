"""Builds the parts of a project for one call, and hands each the others that it needs."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from unitycli.project.caches import ProjectCaches
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.hierarchy.entities import UnityObject
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.loader import HierarchyLoader
from unitycli.project.hierarchy.past import PastLoader, PastPrefabs
from unitycli.project.settings.settings import ProjectSettings

if TYPE_CHECKING:
    from unitycli.project.assets.assets import ProjectAssets
    from unitycli.project.objects.access import ProjectObjects
    from unitycli.project.schema import Schema
    from unitycli.project.schema.classes.registry import ClassRegistry
    from unitycli.project.schema.materials.shaders import Shaders
    from unitycli.project.settings.packages import ProjectPackages


def _warn_once(warnings: list[str], message: str) -> None:
    if message not in warnings:
        warnings.append(message)


class Project:
    """A project as one call sees it: the files on disk, with the call's own writes laid over them.

    Writes wait in `workspace` until a transaction commits them. The larger parts are imported on first use, so that a
    command without a bridge loads only what it needs.
    """

    def __init__(self, caches: ProjectCaches, warnings: list[str]) -> None:
        """Whatever the caller must be told is added to `warnings`, each message once."""
        self.root = caches.root
        self.workspace = caches.workspace()
        self.database = AssetDatabase(self.workspace, caches.index)
        self.settings = ProjectSettings(self.workspace, self.database)
        self.warn: Callable[[str], None] = partial(_warn_once, warnings)
        self.loader = HierarchyLoader(self.workspace, self.database, self.warn)
        self._class_names = caches.class_names

    @cached_property
    def packages(self) -> "ProjectPackages":
        from unitycli.project.settings.packages import ProjectPackages

        return ProjectPackages(self.workspace, self.warn)

    @cached_property
    def shaders(self) -> "Shaders":
        from unitycli.project.schema.materials.shaders import Shaders

        return Shaders(self.workspace, self.database, self.settings)

    @cached_property
    def schema(self) -> "Schema":
        from unitycli.project.schema import Schema

        return Schema(self.workspace, self.database, self.settings, self._class_names, self.warn)

    @cached_property
    def objects(self) -> "ProjectObjects":
        from unitycli.project.objects.access import ProjectObjects

        return ProjectObjects(self)

    @cached_property
    def assets(self) -> "ProjectAssets":
        from unitycli.project.assets.assets import ProjectAssets

        return ProjectAssets(self)

    @property
    def types(self) -> "ClassRegistry":
        """The classes of the engine, of packages and of the project's scripts."""
        return self.schema.types

    def hierarchy(self, path: str) -> Hierarchy:
        """The objects of a scene, a prefab or any other text asset, with prefab instances expanded."""
        return self.objects.hierarchy(path)

    def type_name(self, obj: UnityObject) -> str:
        """The full name of an object's class."""
        return self.objects.type_name(obj)

    def past_loader(self, differing: Callable[[], PastPrefabs]) -> HierarchyLoader:
        """A loader for the files of another time. `differing` gives the prefabs that were not as they are now."""
        return PastLoader(self.workspace, self.database, self.warn, differing)

    def drop_parts(self) -> None:
        for part in ("objects", "assets"):
            vars(self).pop(part, None)
