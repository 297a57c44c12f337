"""Lists the objects of each file for the index, so that a search by name, tag, layer or class opens no file."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec import Struct

from unitycli.analysis.index import Derivation, Lookup, Outline
from unitycli.analysis.own_files import SETTINGS, has_hierarchy
from unitycli.engine.asset_types import SCRIPT_FILE_ID
from unitycli.errors import ToolError
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import Reference, as_text
from unitycli.project import GameObject, Hierarchy, UnityObject

# The topics under which the index finds a table.
NAME, TAG, LAYER, UNREADABLE, SCRIPT_NAME = "name", "tag", "layer", "unreadable", "unnamed script"
# With one of `class_keys` after it. A file's one key is `class:count` for each such class of its table.
CLASS = "class "
UNTAGGED = "Untagged"
NO_PARENT = -1

_IMPORTER = lazy_regex(rb"\n(\w+Importer):")
_SCRIPTABLE_OBJECT = lazy_regex(rb"mainObjectFileID: 11400000\b")


class ObjectClass(Struct, frozen=True, array_like=True, gc=False):
    name: str  # the full one
    is_a: tuple[str, ...] = ()  # the short and full names of itself, its bases and its interfaces
    # For a script that is not on disk and was named by what this object has saved: what its other objects are called.
    stands_for: str = ""


class ObjectTable(Struct, gc=False, omit_defaults=True):
    """The objects of one file, as columns. An *owner* is a GameObject or an asset's object, and has a name.

    A *part* is what a search can find: an owner or one of its components. `parts_of` lists them in the same order.
    """

    # By owner. The dictionaries leave out what is usual.
    names: list[str] = []
    parents: list[int] = []
    ids: list[int] = []  # of GameObjects the instance id
    file_ids: dict[int, str] = {}  # of sub-assets
    steps: dict[int, str] = {}  # the last part of the path, where that is not the name
    tags: dict[int, str] = {}
    layers: dict[int, int] = {}
    # By part: its owner, its class and the prefab that defines it, each as an index. Prefab 0 is the file itself.
    owner_of: list[int] = []
    class_of: list[int] = []
    prefab_of: list[int] = []
    classes: list[ObjectClass] = []
    prefabs: list[str] = []
    unreadable: str = ""  # why the table is empty

    def path_of(self, owner: int) -> str:
        """Gives a GameObject's hierarchy path."""
        steps = []
        while owner != NO_PARENT:
            steps.append(self.steps.get(owner, self.names[owner]))
            owner = self.parents[owner]
        return "/".join(reversed(steps))


GAME_OBJECT = ObjectClass("")


def parts_of(hierarchy: Hierarchy) -> list[UnityObject]:
    """Lists each GameObject followed by its components or, in any other asset, all objects."""
    if not has_hierarchy(hierarchy.path):
        return list(hierarchy.objects.values())
    return [part for owner in hierarchy.walk() for part in (owner, *owner.components)]


def _class(lookup: Lookup, class_id: int, kind: str | Reference, saved_name: str) -> ObjectClass:
    schema = lookup.project.schema
    if isinstance(kind, str):
        name = unnamed = schema.engine_name(class_id, kind)
    else:
        unnamed, name = schema.script_name(kind), schema.script_name(kind, saved_name)
    # The classes of one DLL share a GUID, so that the name of one says nothing of the others.
    is_named_here = name != unnamed and "(" in unnamed and isinstance(kind, Reference) and kind[0] == SCRIPT_FILE_ID
    return ObjectClass(name, tuple(sorted(schema.types.names_of(name))), unnamed if is_named_here else "")


class _Classes:
    """Numbers the classes of one file's objects."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._by_type: dict[str | Reference, int] = {}
        self.numbers = {GAME_OBJECT: 0}

    def number_of(self, part: UnityObject) -> int:
        if isinstance(part, GameObject):
            return 0
        if (number := self._by_type.get(part.type)) is None:
            document = part.script and (part.origin or part.document)
            saved_name = as_text(document.field("m_EditorClassIdentifier")) if document else ""
            found = self._lookup.shared(_class, part.class_id, part.type, saved_name)
            number = self.numbers.setdefault(found, len(self.numbers))
            if "(" not in found.name and part.type != Reference(0):
                self._by_type[part.type] = number
        return number


def _table(lookup: Lookup, path: str) -> ObjectTable:
    try:
        hierarchy = lookup.project.hierarchy(path)
        table = _game_objects(hierarchy) if has_hierarchy(path) else _asset_objects(hierarchy)
        parts, classes = parts_of(hierarchy), _Classes(lookup)
        table.class_of = [classes.number_of(part) for part in parts]
    except ToolError as error:
        return ObjectTable(unreadable=error.message)
    prefabs = {"": 0}
    table.prefab_of = [prefabs.setdefault(_defining_prefab(part), len(prefabs)) for part in parts]
    table.classes, table.prefabs = list(classes.numbers), list(prefabs)
    return table


def _defining_prefab(part: UnityObject) -> str:
    while part.source and part.source.instance:
        part = part.source
    return part.instance.label if part.instance else ""


def _game_objects(hierarchy: Hierarchy) -> ObjectTable:
    table = ObjectTable()
    numbers: dict[GameObject | None, int] = {None: NO_PARENT}
    for number, owner in enumerate(hierarchy.walk()):
        numbers[owner] = number
        table.names.append(owner.name)
        table.parents.append(numbers[owner.parent])
        table.ids.append(hierarchy.id_of(owner))
        table.owner_of += [number] * (1 + len(owner.components))
        if (step := hierarchy.step(owner)) != owner.name:
            table.steps[number] = step
        if owner.tag != UNTAGGED:
            table.tags[number] = owner.tag
        if owner.layer:
            table.layers[number] = owner.layer
    return table


def _asset_objects(hierarchy: Hierarchy) -> ObjectTable:
    parts, stem = parts_of(hierarchy), PurePosixPath(hierarchy.path).stem
    names = [as_text(part.origin and part.origin.field("m_Name")) or stem for part in parts]
    if len(parts) == 1:
        names = [stem]  # Unity calls it so, though a file that was copied or renamed outside Unity has the old name.
    file_ids = {number: str(part.key) for number, part in enumerate(parts)} if len(parts) > 1 else {}
    return ObjectTable(names, [NO_PARENT] * len(parts), file_ids=file_ids, owner_of=list(range(len(parts))))


def _asset_table(lookup: Lookup, path: str) -> ObjectTable:
    """Terrains and baked lighting are always binary, so only a material or a ScriptableObject counts as unreadable."""
    workspace = lookup.project.workspace
    is_wanted = workspace.is_yaml(path) or path.lower().endswith(".mat")
    if is_wanted or _SCRIPTABLE_OBJECT.search(workspace.read(f"{path}.meta") or b""):
        return _table(lookup, path)
    return ObjectTable()


def _importer_table(lookup: Lookup, path: str) -> ObjectTable:
    workspace = lookup.project.workspace
    data = workspace.read(path) or b""
    if b"\n<<<<<<<" in data:
        return _table(lookup, path)
    if (found := _IMPORTER.search(data)) is None:
        return ObjectTable()
    name = found[1].decode()
    is_a = (name, f"UnityEditor.{name}", "AssetImporter", "UnityEditor.AssetImporter")
    return ObjectTable(
        names=[PurePosixPath(path.removesuffix(".meta")).stem],
        parents=[NO_PARENT],
        owner_of=[0],
        class_of=[0],
        prefab_of=[0],
        classes=[ObjectClass(f"UnityEditor.{name}", is_a)],
        prefabs=[""],
    )


def spellings_of(class_name: str) -> tuple[str, str]:
    """Gives the names, in any letter case, by which a class itself is found."""
    return class_name.casefold(), class_name.rpartition(".")[2].casefold()


def _keys(table: ObjectTable) -> Iterator[tuple[str, str]]:
    yield from ((NAME, name.casefold()) for name in set(table.names))
    yield from ((TAG, tag.casefold()) for tag in set(table.tags.values()))
    yield from ((LAYER, str(layer)) for layer in set(table.layers.values()))
    counted: dict[str, list[str]] = {}
    for number, count in Counter(table.class_of).items():
        for key in class_keys(table.classes[number]):
            counted.setdefault(key, []).append(f"{number}:{count}")
    yield from ((CLASS + key, " ".join(counts)) for key, counts in counted.items())
    yield from ((SCRIPT_NAME, f"{each.stands_for} {each.name}") for each in table.classes if each.stands_for)
    if table.unreadable:
        yield UNREADABLE, table.unreadable


@lru_cache(maxsize=4096)
def class_keys(found: ObjectClass) -> tuple[str, ...]:
    """Gives the names by which a class is found. Those that stand for any letter case start with `~`."""
    return (*found.is_a, *(f"~{name}" for name in spellings_of(found.name))) if found.name else ()


def _is_scene_or_prefab(path: str, outline: Outline) -> bool:
    return has_hierarchy(path)


def _is_other_asset(path: str, outline: Outline) -> bool:
    may_be_one = outline.is_yaml or path.lower().endswith((".asset", ".mat"))
    return may_be_one and not (has_hierarchy(path) or path.endswith(".meta") or path.startswith(f"{SETTINGS}/"))


def _is_meta(path: str, outline: Outline) -> bool:
    return path.endswith(".meta")


GAME_OBJECTS: Derivation[ObjectTable] = Derivation(
    name="game objects", type=ObjectTable, reads=_is_scene_or_prefab, compute=_table, keys=_keys
)
ASSET_OBJECTS: Derivation[ObjectTable] = Derivation(
    name="asset objects", type=ObjectTable, reads=_is_other_asset, compute=_asset_table, keys=_keys
)
IMPORTERS: Derivation[ObjectTable] = Derivation(
    name="importers", type=ObjectTable, reads=_is_meta, compute=_importer_table, keys=_keys
)


def tables_for(path: str) -> Derivation[ObjectTable]:
    """Gives the derivation that has a file's table."""
    if path.endswith(".meta"):
        return IMPORTERS
    return GAME_OBJECTS if has_hierarchy(path) else ASSET_OBJECTS
