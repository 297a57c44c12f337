"""Tells a conflict as a person knows it: by object, component, property and the three values."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from unitycli.analysis.merge.entries import LOCAL_REFERENCE, block_of, child, inline_value, key_of, same, split
from unitycli.analysis.merge.markers import BASE, OURS, THEIRS, Conflict, Hunk
from unitycli.analysis.merge.structure import GAME_OBJECT, INSTANCE, Structure
from unitycli.analysis.merge.tilemaps import disputed_tiles
from unitycli.analysis.merge.versions import Unmergeable, Version, decode, header_and_body
from unitycli.formats.lazy_regex import lazy_regex

# Finds the path and the bytes of the asset with a GUID. Without a project there is none.
FindAsset: TypeAlias = Callable[[str], tuple[str, bytes] | None]

_LONGEST_VALUE = 200
_DEEPEST_PREFAB = 8
_ASSET = r"\{fileID: (-?\d+),\s+guid: (\w+)[^}]*\}"
_ASSET_REFERENCE = lazy_regex(_ASSET)
_NAME = lazy_regex(r"\n(  m_Name:.*\n(?:(?:    .*|')?\n)*)")
_NAME_OVERRIDE = lazy_regex(rf"- target: {_ASSET}\n +propertyPath: m_Name\n( +value:.*\n)")
_SOURCE = lazy_regex(rf"\n  m_(?:SourcePrefab|ParentPrefab): {_ASSET}")
_ORIGINAL = lazy_regex(rf"\n  m_(?:CorrespondingSourceObject|PrefabParentObject): {_ASSET}")
_CLASS = lazy_regex(r"\n  m_EditorClassIdentifier: .*?(\w+)\n")


class Names:
    """Names the documents of a file. Of its base, ours and theirs, ours counts first, and the base last."""

    def __init__(self, versions: Sequence[Version], find_asset: FindAsset, depth: int = 0) -> None:
        self._documents = {
            key: text for each in (*versions[:1], *versions[:0:-1]) for key, text in each.documents.items()
        }
        self._versions = versions
        self._structure = Structure(self._documents, {})
        self._find_asset = find_asset
        self._depth = depth
        self._prefabs: dict[str, Names] = {}

    def describe(self, conflict: Conflict, hunks: list[Hunk]) -> dict[str, Any]:
        """Returns a conflict's row. A value that is absent is None."""
        row: dict[str, Any] = {"id": conflict.number, "kind": conflict.kind}
        if conflict.kind == "file":
            return row | {"reason": conflict.property}
        path, component = self.locate(conflict.file_id)
        target = _ASSET_REFERENCE.search(max(hunks[0].texts)) if _is_override(max(hunks[0].texts)) else None
        if target and conflict.kind == "changed":
            path, component = self._within(path, target[2], int(target[1]))
        names = {"object": path, "component": component, "property": conflict.property}
        values = [self._value(conflict, hunks, side) for side in (BASE, OURS, THEIRS)]
        if conflict.kind == "changed" and values[OURS] == values[THEIRS]:
            # They name different objects of one name, and only the fileIDs tell those apart.
            values = [Names((), lambda guid: None)._value(conflict, hunks, side) for side in (BASE, OURS, THEIRS)]
        cut = (each if not each or len(each) <= _LONGEST_VALUE else f"{each[:_LONGEST_VALUE]}..." for each in values)
        return (
            row
            | {key: name for key, name in names.items() if name}
            | dict(zip(("base", "ours", "theirs"), cut, strict=True))
        )

    def locate(self, file_id: int) -> tuple[str, str]:
        """Returns the path of a document's object, and its class unless it is a GameObject or a prefab instance."""
        text, links = self._documents.get(file_id, ""), self._structure.of(file_id)
        if links is None or not text.startswith("---"):
            return f"&{file_id}" if file_id else "", ""
        if links.instance and (original := _ORIGINAL.search(text)):
            return self._within(self._path(links.instance), original[2], int(original[1]))
        if links.class_id in (GAME_OBJECT, INSTANCE):
            return self._path(file_id), ""
        return self._path(links.game_object) if links.game_object else self._name(file_id), self._class(file_id)

    def _path(self, file_id: int) -> str:
        names: dict[int, str] = {}
        while (links := self._structure.of(file_id)) and file_id not in names:
            has_name = links.class_id in (GAME_OBJECT, INSTANCE) and not links.is_stripped
            names[file_id] = self._name(file_id) if has_name else ""
            file_id = self._structure.owner(file_id)
        return "/".join(name for name in reversed(names.values()) if name)

    def _name(self, file_id: int) -> str:
        text = self._documents[file_id]
        source = _SOURCE.search(text)
        if not source:
            return inline_value(name[1]) if (name := _NAME.search(text)) else ""
        prefab = self._prefab(source[2])
        for target, _, value in _NAME_OVERRIDE.findall(text):
            if "/" not in prefab.locate(int(target))[0]:
                return inline_value(value)
        return self._asset_name(source[2]) or f"&{file_id}"

    def _class(self, file_id: int) -> str:
        text = self._documents[file_id]
        stored = _CLASS.search(text)
        script = self._asset_name(self._structure.script(file_id)[0], ".cs")
        return script or (stored[1] if stored else key_of(header_and_body(text)[1]))

    def _asset_name(self, guid: str, suffix: str = "") -> str:
        found = self._find_asset(guid) if guid else None
        return found[0].rpartition("/")[2].rpartition(".")[0] if found and found[0].endswith(suffix) else ""

    def _within(self, instance: str, guid: str, file_id: int) -> tuple[str, str]:
        """Locates a part of a prefab in an instance of it. A part that cannot be found goes by its fileID."""
        path, component = self._prefab(guid).locate(file_id)
        if path.startswith("&"):
            return instance, path
        return "/".join([instance, *path.split("/")[1:]]), component

    def _prefab(self, guid: str) -> "Names":
        if guid not in self._prefabs:
            found = self._find_asset(guid) if self._depth < _DEEPEST_PREFAB else None
            try:
                versions = [Version.parse(decode(found[1]))] if found else []
            except Unmergeable:
                versions = []
            self._prefabs[guid] = Names(versions, self._find_asset, self._depth + 1)
        return self._prefabs[guid]

    def _value(self, conflict: Conflict, hunks: list[Hunk], side: int) -> str | None:
        if conflict.kind in ("deleted", "object"):
            return self._fate(conflict, hunks, side)
        document = self._versions[side].documents.get(conflict.file_id, "") if len(self._versions) > side else ""
        if tiles := disputed_tiles(conflict, hunks, document):
            return ", ".join(map(self._with_names, tiles))
        if conflict.kind == "moved":
            hunks = [each for each in hunks if key_of(max(each.texts)) in ("m_Father", "m_TransformParent")] or hunks
        texts = [each.texts[side] for each in hunks if each.texts[side]]
        if len(hunks) > 1:
            return ", ".join(f"{_label(text, conflict.property)}: {self._shown(text)}" for text in texts) or None
        return self._shown(texts[0]) if texts else None

    def _fate(self, conflict: Conflict, hunks: list[Hunk], side: int) -> str | None:
        """Says what a side did to the objects of a conflict."""
        documents = [each.texts for each in hunks if max(each.texts).startswith("---")]
        own = next((each for each in documents if f" &{conflict.file_id}" in max(each).partition("\n")[0]), None)
        if own and not own[side] and (side == BASE or own[BASE]):
            return None if side == BASE else "deleted"
        if side == BASE:
            return "present"
        # What both sides added is told by how the two differ.
        pairs = [(each[BASE] or each[OURS + THEIRS - side], each[side]) for each in documents if each[side]]
        changed = ", ".join(dict.fromkeys(key for old, new in pairs if old for key in _changed_keys(old, new)))
        if own and not own[BASE]:
            return f"added, with its own {changed}" if changed else "added"
        if changed:
            return f"changed {changed}"
        has_additions = any(not old and "stripped" not in header_and_body(new)[0] for old, new in pairs)
        return "added to it" if has_additions else "in use"

    def _shown(self, text: str) -> str:
        indent = len(text) - len(text.lstrip(" "))
        if len(items := split(text, indent, True)) > 1 and text.startswith("- ", indent):
            return ", ".join(map(self._shown, items))
        if _is_override(text):
            reference = inline_value(child(text, "objectReference"))
            value = inline_value(child(text, "value")) if reference == "{fileID: 0}" else reference
        elif block_of(text):
            value = " ".join(text.split()[1:])
        else:
            value = inline_value(text)
        return self._with_names(value)

    def _with_names(self, value: str) -> str:
        value = LOCAL_REFERENCE.sub(lambda found: ":".join(filter(None, self.locate(int(found[1])))) or found[0], value)
        return _ASSET_REFERENCE.sub(lambda found: (self._find_asset(found[2]) or [found[0]])[0], value)


def _is_override(entry: str) -> bool:
    return entry.lstrip(" ").startswith("- target: ") and "propertyPath: " in entry


def _label(entry: str, stem: str) -> str:
    name = inline_value(child(entry, "propertyPath")) if _is_override(entry) else key_of(entry)
    return name.removeprefix(f"{stem}.")


def _changed_keys(old: str, new: str) -> list[str]:
    if old == new:
        return []
    if header_and_body(old)[0] != header_and_body(new)[0]:
        return ["its class"]
    blocks = (block_of(header_and_body(each)[1]) for each in (old, new))
    before, after = ({key_of(entry): entry for entry in each.children} if each else {} for each in blocks)
    return [key for key in before | after if not same(before.get(key, ""), after.get(key, ""))]
