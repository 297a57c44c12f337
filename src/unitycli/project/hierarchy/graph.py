"""A scene or prefab as the Hierarchy window shows it: instances expanded, overrides applied, siblings in order."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from unitycli.engine import hierarchy_paths, object_ids
from unitycli.formats.unityyaml import GAME_OBJECT_FIELDS, Document, Reference, UnityFile, as_int, as_text
from unitycli.project.hierarchy.entities import GameObject, UnityObject, descend
from unitycli.project.hierarchy.override_values import Packing, apply_overrides, with_references

if TYPE_CHECKING:
    from unitycli.project.hierarchy.link import PrefabInstance, PrefabSource

_index = attrgetter("index")


class Hierarchy:
    """Lives as long as its parsed file. Writes keep it up to date, so its indexes are built at most once."""

    def __init__(self, file: UnityFile, path: str, guid: str) -> None:
        self.file = file
        self.path = path
        self.guid = guid
        self.seed = object_ids.seed(guid or path)
        self.is_scene = path.casefold().endswith(".unity")
        # The revision of the file that it shows.
        self.revision = file.revision
        self.objects: dict[int, UnityObject] = {}
        # Stripped documents whose fileID is not their object's key.
        self.aliases: dict[int, UnityObject] = {}
        self.instances: dict[int, PrefabInstance] = {}
        self.sources: dict[str, PrefabSource] = {}
        self.roots: list[GameObject] = []
        self.scene_roots: Document | None = None
        # The nodes that stand for a model or an absent prefab.
        self.opaque: list[GameObject] = []
        self.is_before_2018_3 = False
        self.faults: list[tuple[Document, str]] = []
        # What writers work out once and then keep up to date.
        self.notes: dict[str, Any] = {}
        # The id that was given out last, and its key. It is mostly the next to be sought, which spares a long search.
        self._latest: tuple[int | None, int] = (None, 0)
        self._order: list[GameObject] | None = None
        self._named: dict[str, dict[GameObject, None]] | None = None
        self._twins: dict[GameObject | None, dict[str, list[GameObject]]] = {}

    def get(self, file_id: int) -> UnityObject | None:
        """By the fileID of a document, or by key."""
        return self.objects.get(file_id) or self.aliases.get(file_id)

    def resolve(self, reference: Any) -> UnityObject | None:
        return self.get(reference.file_id) if isinstance(reference, Reference) and not reference.guid else None

    def id_of(self, obj: UnityObject) -> int:
        object_id = object_ids.from_seed(self.seed, obj.key)
        self._latest = (object_id, obj.key)
        return object_id

    def by_id(self, object_id: int | str) -> UnityObject | None:
        if object_id == self._latest[0] and self._latest[1] in self.objects:
            return self.objects[self._latest[1]]
        key = object_ids.key_of(self.seed, object_id, self.objects)
        return None if key is None else self.objects[key]

    def walk(self) -> list[GameObject]:
        if self._order is None:
            self._order = descend(self.roots)
        return self._order

    def children_of(self, parent: GameObject | None) -> list[GameObject]:
        return parent.children if parent else self.roots

    def named(self, name: str) -> list[GameObject]:
        """In no particular order."""
        if self._named is None:
            self._named = {}
            for each in self.walk():
                self._named.setdefault(each.name, {})[each] = None
        return list(self._named.get(name, ()))

    def children_named(self, parent: GameObject | None, name: str) -> list[GameObject]:
        siblings = self.children_of(parent)
        if len(siblings) < 2:
            return [each for each in siblings if each.name == name]
        by_name = self._twins.get(parent)
        if by_name is None:
            by_name = self._twins[parent] = {}
            for each in siblings:
                by_name.setdefault(each.name, []).append(each)
        return by_name.get(name, [])

    def step(self, target: GameObject) -> str:
        twins = self.children_named(target.parent, target.name)
        return hierarchy_paths.step(
            target.name, bisect_left(twins, target.index, key=_index) if len(twins) > 1 else None
        )

    def path_of(self, target: GameObject) -> str:
        return "/".join(map(self.step, target.ancestry()))

    def label(self, obj: UnityObject) -> str:
        """For messages."""
        return self.path_of(obj.owner) if obj.owner else obj.type_name

    def data(
        self, obj: UnityObject, names: Sequence[str] | None = None, packing: Packing | None = None
    ) -> dict[str, Any]:
        """Its fields, or those of `names` that it has, with the overrides of every level. Do not change them.

        Inside a model, only what is overridden is known.
        """
        origin = obj.origin
        if origin is None:
            data = {}
        elif names is None:
            data = origin.read()
        else:
            data = {name: value for name in names if (value := origin.field(name)) is not None}
        if obj.instance is None:
            return data
        for level in reversed(list(obj.levels())):
            if level.instance:
                data = with_references(data, level.instance.lift)
                apply_overrides(data, level.instance.overrides_of(level).values(), names, packing, origin is None)
        return data

    def attach(self, child: GameObject, parent: GameObject | None, index: int | None = None) -> None:
        siblings = self.children_of(parent)
        index = len(siblings) if index is None else min(index, len(siblings))
        siblings.insert(index, child)
        child.parent = parent
        self._renumber(siblings, index)
        self._list_twin(child)

    def detach(self, child: GameObject) -> None:
        self._unlist_twin(child)
        siblings = self.children_of(child.parent)
        del siblings[child.index]
        self._renumber(siblings, child.index)
        child.parent = None

    def enter(self, newcomer: GameObject) -> None:
        """Makes a new GameObject known by its name."""
        if self._named is not None:
            self._named.setdefault(newcomer.name, {})[newcomer] = None

    def forget(self, obj: UnityObject) -> None:
        del self.objects[obj.key]
        self.aliases.pop(obj.file_id, None)
        if isinstance(obj, GameObject):
            self._twins.pop(obj, None)
            if self._named is not None:
                del self._named[obj.name][obj]
            if obj.origin is None and obj in self.opaque:
                self.opaque.remove(obj)

    def refresh(self, target: GameObject) -> None:
        """Reads its name, tag, layer and active state again."""
        data = self.data(target, list(GAME_OBJECT_FIELDS.values()))
        name = as_text(data.get("m_Name", target.name))
        if name != target.name:
            self._unlist_twin(target)
            if self._named is not None:
                del self._named[target.name][target]
            target.name = name
            self._list_twin(target)
            self.enter(target)
        target.active = data.get("m_IsActive") != "0"
        target.tag = as_text(data.get("m_TagString", "Untagged"))
        target.layer = as_int(data.get("m_Layer"))

    def _renumber(self, siblings: list[GameObject], start: int) -> None:
        self._order = None
        for index in range(start, len(siblings)):
            siblings[index].index = index

    def _list_twin(self, child: GameObject) -> None:
        if (by_name := self._twins.get(child.parent)) is not None:
            insort(by_name.setdefault(child.name, []), child, key=_index)

    def _unlist_twin(self, child: GameObject) -> None:
        if (by_name := self._twins.get(child.parent)) is not None:
            twins = by_name[child.name]
            del twins[bisect_left(twins, child.index, key=_index)]
