"""How the state of the Editor appears in results."""

from typing import Annotated

from msgspec import UNSET, UnsetType

from unitycli.toolkit import Inline, Record


class EditorDialog(Record):
    title: str
    message: str
    buttons: Annotated[list[str], "empty where the system does not show them"]


class EditorStatus(Inline, kw_only=True):
    is_playing: bool
    is_compiling: bool
    is_batch_mode: bool
    unity_version: str
    project_path: str
    state: Annotated[str, "such as `closed`, `ready` or `playing`"]
    is_updating: bool | UnsetType = UNSET
    is_paused: bool | UnsetType = UNSET
    compilation_failed: bool | UnsetType = UNSET
    pid: int | UnsetType = UNSET
    package_version: str | UnsetType | None = UNSET
    stalled_ms: int | UnsetType = UNSET
    dialog: Annotated[EditorDialog | UnsetType, "a modal dialog that holds the Editor up"] = UNSET
    hint: str | UnsetType = UNSET
    warning: str | UnsetType = UNSET
