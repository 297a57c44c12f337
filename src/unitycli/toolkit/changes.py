"""What a write is about to change, as its preview lists it."""

from typing import Annotated, Any

from msgspec import UNSET, UnsetType, field

from unitycli.toolkit.results import Record


class Change(Record, kw_only=True):
    """One thing that a write changes. Which other keys it has depends on `op`."""

    op: Annotated[str, "such as `set`, `create` or `move_asset`"]
    target: Annotated[str, "an asset path, a hierarchy path or a name"]
    kind: Annotated[str | UnsetType, "of an override"] = UNSET
    path: str | UnsetType = UNSET
    type: str | UnsetType = UNSET
    property: str | UnsetType = UNSET
    from_: Any = field(default=UNSET, name="from")
    to: Any = UNSET
    value: Any = UNSET
    source_value: Any = UNSET
    name: str | UnsetType = UNSET
    default: bool | UnsetType = UNSET
    completely: bool | UnsetType = UNSET
    primitive_type: str | UnsetType = field(default=UNSET, name="primitive_type")
    prefab_path: str | UnsetType = field(default=UNSET, name="prefab_path")
    ui: str | UnsetType = UNSET
    parent: str | UnsetType = UNSET
    base: str | UnsetType = UNSET
    offset: list[float] | UnsetType = UNSET
    by: list[float] | UnsetType = UNSET
    index: int | UnsetType = UNSET
    file: str | UnsetType = UNSET
    member: str | UnsetType = UNSET
    line: int | UnsetType = UNSET
    deleted_count: int | UnsetType = UNSET
    referenced_by: list[str] | UnsetType = UNSET
    referenced_by_count: int | UnsetType = UNSET
    request_id: str | UnsetType = UNSET
    files: list[str] | UnsetType = UNSET
    frames: int | UnsetType = UNSET


class Preview(Record, kw_only=True, rename=None):
    """What a write returns with `dry_run`, in place of its result."""

    dry_run: bool = True
    changes: list[Change]
    diff: Annotated[str | UnsetType, "a unified diff, on files"] = UNSET
