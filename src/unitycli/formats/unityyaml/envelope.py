"""Tells Unity's text files from everything else that is found under their names."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.faults import MAX_FILE_BYTES, UnreadableAsset

HEADER = b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

_CONFLICT = lazy_regex(rb"(?:<{7}|>{7})(?: |\r?\n)")


def is_unity_yaml(start: bytes) -> bool:
    """Says whether a file whose first 16 or more bytes are `start` is an asset in text form."""
    return start.removeprefix(BOM_UTF8).startswith(b"%YAML")


def check_size(size: int, name: str) -> None:
    """Raises `UnreadableAsset` if a file is too large. A caller can ask before it reads the file."""
    if size > MAX_FILE_BYTES:
        raise UnreadableAsset(name, "too_large", f"it is larger than {MAX_FILE_BYTES >> 20} MB")


def line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def conflict_line(data: bytes) -> int | None:
    """Returns the line of the first marker of an unresolved merge, if there is one."""
    for sign in (b"<", b">"):
        # Most files lack the sign altogether, and a search for one byte is the fastest.
        at = data.find(sign)
        if at >= 0:
            at = data.find(sign * 7, at)
        while at >= 0:
            starts_line = at == 0 or data[at - 1] == ord("\n")
            if starts_line and _CONFLICT.match(data, at):
                return line_at(data, at)
            at = data.find(sign * 7, at + 7)
    return None


def check_text(data: bytes, name: str) -> None:
    """Raises `UnreadableAsset` unless the file is UTF-8 text, and neither an LFS pointer nor a merge conflict."""
    check_size(len(data), name)
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise UnreadableAsset(name, "encoding", "it is saved as UTF-16")
    if data.startswith(b"version https://git-lfs.github.com/spec/"):
        raise UnreadableAsset(name, "lfs_pointer", "it is a Git LFS pointer")
    nul = data.find(b"\0")
    if nul >= 0:
        if is_unity_yaml(data[:16]):
            raise UnreadableAsset(name, "truncated", "its text breaks off into zero bytes", line_at(data, nul))
        raise UnreadableAsset(name, "binary", "it is a binary file")
    if line := conflict_line(data):
        raise UnreadableAsset(name, "conflict_markers", "it has merge conflict markers", line, 1)
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError as error:
            raise UnreadableAsset(name, "encoding", "it is not UTF-8", line_at(data, error.start)) from None
