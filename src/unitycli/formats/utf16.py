"""Lets a search of bytes read the UTF-16 that Visual Studio and PowerShell can save."""

import codecs


def is_utf16(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def as_utf8(data: bytes) -> bytes:
    """Converts a file that starts with UTF-16's byte order mark. Any other is returned as it is."""
    return data.decode("utf-16", "replace").encode() if is_utf16(data) else data
