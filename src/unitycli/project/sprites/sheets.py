"""Reads and writes the sprites in a texture's import settings."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Any, Literal

import xxhash
from msgspec.structs import asdict, replace

from unitycli.engine.sprites import PIVOTS, Rect, Slice
from unitycli.errors import editor_required, invalid
from unitycli.formats.unityyaml import Document, as_int, as_list, as_signed, as_text, parse_float, value_at
from unitycli.project.importers.sub_assets import further_objects
from unitycli.project.importing.defaults import SPRITE_TEXTURE, TEXTURE_IMPORTER, make_sprite
from unitycli.storage.workspace import Workspace

_SHEET = (TEXTURE_IMPORTER, "spriteSheet")
_ID_TABLE = (TEXTURE_IMPORTER, "internalIDToNameTable")
_OLD_ID_TABLE = (TEXTURE_IMPORTER, "fileIDToRecycleName")
_MULTIPLE = "2"  # a spriteMode
_SPRITE_CLASS = "213"
_FIRST_OLD_ID = 21300000
_ALIGNMENTS = list(PIVOTS.values())


class SpriteSheets:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def slices(self, path: str) -> list[Slice]:
        """Lists the sprites of a texture whose Sprite Mode is Multiple; none for any other."""
        if not self._workspace.exists(path + ".meta"):
            return []
        meta = self._workspace.parsed(path + ".meta").file.main
        kind, mode = (meta.get((TEXTURE_IMPORTER, name)) for name in ("textureType", "spriteMode"))
        if (kind, mode) != (SPRITE_TEXTURE, _MULTIPLE):
            return []
        ids = {each.name: each.file_id for each in self._workspace.derive(path + ".meta", further_objects) or ()}
        return [_slice_of(entry, ids.get(as_text(entry.get("name")), 0)) for entry in _entries(meta)]

    def plan(self, path: str, cuts: Sequence[Slice], keep: Literal["rect", "name"] | None) -> list[Slice]:
        """Gives each cut its name and, if it is a sprite that stays, that sprite's fileID.

        A sprite stays if a cut has its name or, failing that, its rectangle. Cuts without a name go by rectangle first,
        and then by the name `NAME_n` of their place in the list. With `keep` as "name", rectangles do not count.
        """
        old = self.slices(path)
        unclaimed = {each.name: each for each in old}
        stays = {at: unclaimed.pop(cut.name) for at, cut in enumerate(cuts) if cut.name in unclaimed}
        by_rect = {each.rect: each for each in reversed(unclaimed.values())} if keep != "name" else {}
        for at, cut in enumerate(cuts):
            if at not in stays and cut.rect in by_rect:
                stays[at] = unclaimed.pop(by_rect.pop(cut.rect).name)
        stem = PurePosixPath(path).stem
        if keep is None:
            _refuse_if_resized(path, old, cuts, stays)
        taken = {cut.name for cut in cuts} | {each.name for at, each in stays.items() if not cuts[at].name}
        spare_names = (name for name in (f"{stem}_{number}" for number in count(len(cuts))) if name not in taken)
        planned = []
        for at, cut in enumerate(cuts):
            name = cut.name or (stays[at].name if at in stays else "")
            if not name:
                name = next(spare_names) if f"{stem}_{at}" in taken else f"{stem}_{at}"
            before = stays.get(at) or unclaimed.pop(name, None)
            planned.append(replace(cut, name=name, file_id=before.file_id if before else 0))
        return planned

    def write(self, path: str, planned: Sequence[Slice], pixels_per_unit: float | None) -> None:
        """Makes these the texture's sprites. One that stays keeps all that the cut does not give."""
        old = {each.file_id: each for each in self.slices(path) if each.file_id}
        meta = self._workspace.edit(path + ".meta").file.main
        sheet = meta.get(_SHEET)
        if not isinstance(sheet, dict) or "sprites" not in sheet or meta.get((TEXTURE_IMPORTER, "textureType")) is None:
            raise editor_required(f"'{path}.meta' has no sprite settings that we know, so slicing it")
        old_entries = {as_text(entry.get("name")): entry for entry in _entries(meta)}
        recorded = _recorded_ids(meta)
        used = {each.file_id for each in planned}
        old_series = None if meta.get(_ID_TABLE) is not None else count(max([_FIRST_OLD_ID - 2, *recorded]) + 2, 2)
        by_name = {name: file_id for file_id, name in recorded.items()}
        entries, names = [], {}
        for cut in planned:
            file_id = cut.file_id or next(each for each in _ids_for(cut.name, by_name, old_series) if each not in used)
            used.add(file_id)
            names[file_id] = cut.name
            entry = _new_entry(file_id, has_custom_data="customData" in sheet)
            if before := old.get(cut.file_id):
                entry = _carried_over(old_entries[before.name], entry, is_moved=before.rect != cut.rect)
            entries.append(entry | _given_fields(cut, before))
        make_sprite(meta)
        meta.set((TEXTURE_IMPORTER, "spriteMode"), _MULTIPLE)
        if pixels_per_unit:
            meta.set((TEXTURE_IMPORTER, "spritePixelsToUnits"), pixels_per_unit)
        meta.set((*_SHEET, "sprites"), entries)
        if "nameFileIdTable" in sheet:
            meta.set((*_SHEET, "nameFileIdTable"), dict(sorted((name, each) for each, name in names.items())))
        # Unity keeps the ids of sprites that are gone on record, and gives them out again by name.
        present = set(names.values())
        table = {each: names.get(each, name) for each, name in recorded.items() if each in names or name not in present}
        table |= {each: name for each, name in names.items() if each not in old}
        if table != recorded:
            _record_ids(meta, table)


def _refuse_if_resized(path: str, old: list[Slice], cuts: Sequence[Slice], stays: dict[int, Slice]) -> None:
    """Rectangles count from the bottom, so after rows were added there, an old one shows another picture."""
    by_rect = {at: each for at, each in stays.items() if not cuts[at].name}
    has_moved = any(at >= len(old) or old[at] is not each for at, each in by_rect.items())
    if has_moved and max(each.rect.top for each in old) != max(cut.rect.top for cut in cuts):
        raise invalid(
            "keep",
            f"The top row of '{path}' is at another height than before, so it is not clear which sprites stay. If rows "
            "were added or removed at the bottom, give `--keep name`; if at the top, `--keep rect`.",
        )


def _entries(meta: Document) -> list[dict[str, Any]]:
    return [entry for entry in as_list(meta.get((*_SHEET, "sprites"))) if isinstance(entry, dict)]


def _slice_of(entry: dict[str, Any], file_id: int) -> Slice:
    def number(field: str, member: str) -> float:
        return parse_float(as_text(value_at(entry, (field, member)))) or 0.0

    alignment = as_int(entry.get("alignment"))
    # Unity reads the stored pivot only if the alignment is Custom.
    is_custom = not 0 <= alignment < len(_ALIGNMENTS)
    return Slice(
        Rect(*(number("rect", member) for member in ("x", "y", "width", "height"))),
        as_text(entry.get("name")),
        (number("pivot", "x"), number("pivot", "y")) if is_custom else _ALIGNMENTS[alignment],
        (number("border", "x"), number("border", "y"), number("border", "z"), number("border", "w")),
        file_id,
    )


def _ids_for(name: str, recorded: dict[str, int], old_series: Iterator[int] | None) -> Iterator[int]:
    """Yields the fileIDs that a new sprite may take: the one on record for its name, then those that Unity makes."""
    if name in recorded:
        yield recorded[name]
    hashes = (xxhash.xxh64_intdigest(f"Type:Sprite->{name}{number}".encode()) for number in count())
    for each in old_series or hashes:
        yield as_signed(each, 64)


def _new_entry(file_id: int, *, has_custom_data: bool) -> dict[str, Any]:
    return {
        "serializedVersion": 2,
        "name": "",
        "rect": {},
        "alignment": 0,
        "pivot": {"x": 0.5, "y": 0.5},
        "border": dict.fromkeys("xyzw", 0),
        **({"customData": ""} if has_custom_data else {}),
        "outline": [],
        "physicsShape": [],
        "tessellationDetail": 0,
        "bones": [],
        # The GUID that Unity derives from a fileID: its hex digits, lowest first.
        "spriteID": f"{file_id % 2**64:016x}"[::-1] + "0800000000000000",
        "internalID": file_id,
        "vertices": [],
        "indices": "",
        "edges": [],
        "weights": [],
    }


def _carried_over(old: dict[str, Any], new: dict[str, Any], *, is_moved: bool) -> dict[str, Any]:
    """Outlines, borders and bones were drawn for one rectangle, so they do not go with a sprite to another."""
    if not is_moved:
        return old
    return new | {key: old[key] for key in ("alignment", "pivot", "spriteID") if key in old}


def _given_fields(cut: Slice, before: Slice | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": cut.name, "rect": {"serializedVersion": 2, **asdict(cut.rect)}}
    if cut.pivot and not (before and before.pivot == cut.pivot):
        fields["alignment"] = [*_ALIGNMENTS, cut.pivot].index(cut.pivot)
        fields["pivot"] = dict(zip("xy", cut.pivot, strict=True))
    if cut.border:
        fields["border"] = dict(zip("xyzw", cut.border, strict=True))
    return fields


def _recorded_ids(meta: Document) -> dict[int, str]:
    old_table = meta.get(_OLD_ID_TABLE)
    if meta.get(_ID_TABLE) is None:
        return {as_int(key): as_text(name) for key, name in old_table.items()} if isinstance(old_table, dict) else {}
    rows = as_list(meta.get(_ID_TABLE))
    pairs = ((value_at(row, ("first", _SPRITE_CLASS)), value_at(row, ("second",))) for row in rows)
    return {as_int(file_id): as_text(name) for file_id, name in pairs if file_id}


def _record_ids(meta: Document, names: dict[int, str]) -> None:
    if meta.get(_ID_TABLE) is not None:
        others = [row for row in as_list(meta.get(_ID_TABLE)) if not value_at(row, ("first", _SPRITE_CLASS))]
        rows = [{"first": {_SPRITE_CLASS: file_id}, "second": name} for file_id, name in names.items()]
        meta.set(_ID_TABLE, [*others, *rows])
        return
    table = {str(file_id): name for file_id, name in names.items()}
    if meta.get(_OLD_ID_TABLE) is None:
        meta.insert(_OLD_ID_TABLE, table, before="externalObjects")
    else:
        meta.set(_OLD_ID_TABLE, table)
