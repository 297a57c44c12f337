"""A Unity project on disk. This module is all that analysis and tools may import from the package.

`Project` is the project as one call sees it. `ProjectCaches` is what stays in memory from one call to the next.
"""

from unitycli.project.caches import ProjectCaches
from unitycli.project.hierarchy.entities import GameObject, UnityObject, descend, with_subtrees
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance
from unitycli.project.hierarchy.loader import HierarchyLoader
from unitycli.project.hierarchy.opaque import INFERRED_CLASSES
from unitycli.project.hierarchy.past import PastPrefabs
from unitycli.project.parts import Project

__all__ = [
    "INFERRED_CLASSES",
    "GameObject",
    "Hierarchy",
    "HierarchyLoader",
    "PastPrefabs",
    "PrefabInstance",
    "Project",
    "ProjectCaches",
    "UnityObject",
    "descend",
    "with_subtrees",
]
