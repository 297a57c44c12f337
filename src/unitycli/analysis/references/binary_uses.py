"""Which binary assets, such as baked lighting and terrains, refer to others. Their header lists those by GUID."""

from collections.abc import Collection, Iterable

from unitycli.project import Project

_LONG_SIZES_SINCE = 22
_LONGEST_HEADER = 48
_MOST_BYTES = 2**26
_GUID_BYTES = 16
_MANY = 200


def binary_users(project: Project, paths: Iterable[str], guids: Collection[str]) -> list[str]:
    # Each byte has its two digits the other way round.
    wanted = {bytes.fromhex(guid[::-1])[::-1] for guid in guids}
    return [path for path in paths if _holds_any(_metadata(project, path), wanted)]


def _holds_any(metadata: bytes, guids: set[bytes]) -> bool:
    """A search for each would take long for a whole package or folder."""
    if len(guids) < _MANY:
        return any(map(metadata.__contains__, guids))
    return not guids.isdisjoint(metadata[at : at + _GUID_BYTES] for at in range(len(metadata)))


def _metadata(project: Project, path: str) -> bytes:
    """What a serialized file has before its objects. Empty if it is something else."""
    header = project.workspace.head(path, _LONGEST_HEADER)
    start_of_objects = int.from_bytes(
        header[32:40] if int.from_bytes(header[8:12]) >= _LONG_SIZES_SINCE else header[12:16]
    )
    return project.workspace.head(path, start_of_objects) if start_of_objects <= _MOST_BYTES else b""
