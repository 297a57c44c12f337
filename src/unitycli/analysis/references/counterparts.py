"""Finds which object of one asset stands for an object of another. A reference names an asset and an object in it."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property

from unitycli.analysis.own_files import is_structured
from unitycli.engine import catalog
from unitycli.engine.asset_types import (
    GAME_OBJECT_CLASS,
    IDS_PER_CLASS,
    SCRIPT_FILE_ID,
    TEXTURE,
    extension_of,
    type_by_extension,
)
from unitycli.engine.class_ids import TRANSFORMS
from unitycli.engine.prefabs import IMPORTED, PREFAB_FILE_ID
from unitycli.project import GameObject, Project

_NATIVE = 2


class Counterparts:
    """Matches the objects of an old asset with those of a new one.

    `old` is None for an asset that is gone: then only a fileID that the new asset has too can be matched.
    """

    def __init__(self, project: Project, old: str | None, new: str, *, keep_file_ids: bool) -> None:
        self._project, self._old, self._new = project, old, new
        self._keep = keep_file_ids
        self._is_prefab = extension_of(new) == "prefab"
        is_native = is_structured(project, new) and extension_of(new) not in ("prefab", "unity")
        self.type = _NATIVE if is_native else IMPORTED
        self._new_objects = self._objects(new)
        self._old_objects = self._objects(old) if old else {}
        self._by_role = {role: file_id for file_id, roles in self._new_objects.items() for role in roles}

    def of(self, file_id: int) -> int | None:
        """Returns the fileID in the new asset for one in the old; None if no object is known to stand for it."""
        if self._keep:
            return file_id
        if self._is_prefab and file_id == PREFAB_FILE_ID:
            return file_id if not self._old or extension_of(self._old) == "prefab" else None
        if file_id in self._old_objects:
            found = next((self._by_role[role] for role in self._old_objects[file_id] if role in self._by_role), None)
            if found is not None or self._new_objects:
                return found
        if not self._old and file_id in self._new_objects:
            return file_id
        return file_id if self._has_fixed_ids(file_id) or self._share_unknown_parts else None

    @cached_property
    def _share_unknown_parts(self) -> bool:
        """Whether the new prefab holds all the old one's models under the same ids, so that their parts keep theirs."""
        if not (self._is_prefab and self._old and extension_of(self._old) == "prefab"):
            return False
        old, new = ({each.file_id for each in self._project.hierarchy(path).opaque} for path in (self._old, self._new))
        return bool(old) and old <= new

    def all(self) -> dict[int, int]:
        """Returns the new fileID for each object of the old asset that has a counterpart."""
        found = {file_id: self.of(file_id) for file_id in self._old_objects}
        return {old: new for old, new in found.items() if new is not None}

    def is_stale(self, file_id: int) -> bool:
        """Says whether the old asset is a prefab that surely has no such object, so that nothing is lost with it."""
        if not self._old or extension_of(self._old) != "prefab":
            return False
        return file_id not in self._old_objects and not self._project.hierarchy(self._old).opaque

    def _has_fixed_ids(self, file_id: int) -> bool:
        """Says whether the object has this fileID in every asset of the kind, as in scripts, shaders and sounds."""
        kind = type_by_extension(self._new)
        if kind in (None, GAME_OBJECT_CLASS) or self.type == _NATIVE:
            return False
        if self._old and kind != TEXTURE and extension_of(self._old) == extension_of(self._new):
            return True
        if file_id % IDS_PER_CLASS or extension_of(self._new) == "shadergraph":
            return False
        entry = catalog.engine_class(file_id // IDS_PER_CLASS)
        is_main = entry is not None and str(kind).endswith(f".{entry.name}")
        return is_main and (not self._old or type_by_extension(self._old) == kind)

    def _objects(self, path: str) -> dict[int, list[Hashable]]:
        """Returns for each fileID the roles by which its object can be recognised in another asset, best first."""
        extension = extension_of(path)
        if extension == "prefab":
            return self._prefab_objects(path)
        if extension == "cs":
            return {SCRIPT_FILE_ID: ["script"]}
        if extension == "unity":
            return {}
        refs = self._project.assets.objects(path)
        of_type = Counter(ref.type for ref in refs)
        of_name = Counter((ref.type, ref.name) for ref in refs)
        objects = {}
        for ref in refs:
            roles: list[Hashable] = []
            if ref is refs[0]:
                roles.append(("main", ref.type))
            if of_name[ref.type, ref.name] == 1:
                roles.append((ref.type, ref.name))
            if of_type[ref.type] == 1:
                roles.append(("only", ref.type))
            objects[ref.file_id] = [*roles, (ref.type, ref.name, ref.file_id)]
        return objects

    def _prefab_objects(self, path: str) -> dict[int, list[Hashable]]:
        hierarchy = self._project.hierarchy(path)
        roles: dict[int, list[Hashable]] = {}
        inner_paths: dict[GameObject | None, str] = {}
        for target in hierarchy.walk():
            inner = ""
            if target.parent:
                inner = f"{inner_paths[target.parent]}/{hierarchy.step(target)}"
            inner_paths[target] = inner
            seen: Counter[Hashable] = Counter()
            for part in target.parts():
                kind = "Transform" if part.class_id in TRANSFORMS else part.type
                seen[kind] += 1
                # A copy of a prefab keeps its fileIDs, whatever was renamed in it since.
                roles[part.file_id] = [(kind, part.file_id)]
                if part not in target.hidden:
                    roles[part.file_id].append((inner, kind, seen[kind]))
        return roles
