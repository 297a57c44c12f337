"""Finds the binary assets, such as baked lighting and terrains, that use an asset. Their header lists its GUID."""

from collections.abc import Collection, Iterable

from unitycli.project import Project

_LONG_SIZES_SINCE = 22
_LONGEST_HEADER = 48
_MOST_BYTES = 2**26
_GUID_BYTES = 16
_MANY = 200


def binary_users(project: Project, paths: Iterable[str], guids: Collection[str]) -> list[str]:
    """Returns those of `paths` whose header names any of the GUIDs."""
    # Each byte has its two digits the other way round.
    wanted = {bytes.fromhex(guid[::-1])[::-1] for guid in guids}
    return [path for path in paths if _holds_any(_metadata(project, path), wanted)]


def _holds_any(metadata: bytes, guids: set[bytes]) -> bool:
    if len(guids) < _MANY:
        return any(guid in metadata for guid in guids)
    # A search for each would take long for a whole package or folder.
    return not guids.isdisjoint(metadata[at : at + _GUID_BYTES] for at in range(len(metadata)))


def _metadata(project: Project, path: str) -> bytes:
    """Reads what a serialized file has before its objects. Empty if it is something else."""
    header = project.workspace.head(path, _LONGEST_HEADER)
    format_version = int.from_bytes(header[8:12])
    start_of_objects = int.from_bytes(header[32:40] if format_version >= _LONG_SIZES_SINCE else header[12:16])
    if start_of_objects > _MOST_BYTES:
        return b""
    return project.workspace.head(path, start_of_objects)
