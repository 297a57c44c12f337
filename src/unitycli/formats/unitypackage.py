"""Reads a `.unitypackage`: a gzipped tar file with one folder for each asset, named after its GUID.

Nothing is extracted. The path that an asset claims is only text here, and the caller must check it.
"""

import gzip
import re
import tarfile
import zlib
from io import BufferedIOBase

from msgspec import Struct

from unitycli.errors import ToolError, invalid
from unitycli.formats.meta_files import importer_in_meta

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_MEMBERS = 500_000  # an asset takes up to five
_MAX_PATHNAME_BYTES = 4096
_MEMBER = re.compile(r"(?:\./)?([0-9a-fA-F]{32})/(asset|asset\.meta|pathname)")


class PackedAsset(Struct, frozen=True):
    """A file or, if it has no `data`, a folder."""

    guid: str
    path: str
    data: bytes | None
    meta: bytes | None


class _TooLarge(Exception):
    pass


class _BoundedGzip(gzip.GzipFile):
    """Refuses to go past the limit before it unpacks that far, whichever header of the tar file asks for it."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0 or self.tell() + size > MAX_UNPACKED_BYTES:
            raise _TooLarge
        return super().read(size)


def read_package(file: BufferedIOBase, name: str) -> list[PackedAsset]:
    """Gives the assets, sorted by path. `name` is for messages."""
    try:
        parts = _parts_by_guid(file)
        assets = [
            PackedAsset(guid, _first_line(part["pathname"]), part.get("asset"), part.get("asset.meta"))
            for guid, part in parts.items()
            if "pathname" in part
        ]
        if incomplete := next(filter(_lacks_its_file, assets), None):
            raise ValueError(f"it has only the .meta file of '{incomplete.path}'")
    except _TooLarge:
        limits = f"{MAX_UNPACKED_BYTES // 2**20:,} MiB or {MAX_MEMBERS:,} entries"
        raise _refusal(name, f"unpacks to more than {limits}. Import it with the Editor's menu") from None
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise _refusal(name, f"is damaged, or is no .unitypackage ({error}). Get the file again") from None
    if not assets:
        raise _refusal(name, "holds no assets")
    return sorted(assets, key=lambda asset: asset.path)


def _lacks_its_file(asset: PackedAsset) -> bool:
    meta = asset.meta or b""
    is_folder = b"folderAsset: yes" in meta or importer_in_meta(meta) in ("", "DefaultImporter")
    return asset.data is None and not is_folder and asset.path.startswith("Assets/")


def _refusal(name: str, cause: str) -> ToolError:
    return invalid("path", f"'{name}' {cause}.")


def _parts_by_guid(file: BufferedIOBase) -> dict[str, dict[str, bytes]]:
    parts: dict[str, dict[str, bytes]] = {}
    total = 0
    with _BoundedGzip(fileobj=file) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for count, member in enumerate(archive, 1):
            total += max(member.size, 0)
            if total > MAX_UNPACKED_BYTES or count > MAX_MEMBERS:
                raise _TooLarge
            if named := _MEMBER.fullmatch(member.name):
                content = archive.extractfile(member) if member.isfile() else None
                if content is None:
                    raise ValueError(f"{member.name} is no plain file")
                parts.setdefault(named[1].lower(), {})[named[2]] = content.read()
        # The checksum is compared only at the end.
        while stream.read(2**16):
            pass
    return parts


def _first_line(pathname: bytes) -> str:
    """Some versions of Unity write a second line, `00`."""
    return pathname[:_MAX_PATHNAME_BYTES].partition(b"\n")[0].decode("utf-8-sig").strip()
