"""Makes assets in Unity's binary format."""


def binary_asset(version, guid):
    """The header of a serialized file with one type, one object, one script and two external assets."""

    def number(value):
        return value.to_bytes(4, "little")

    header = bytes(8) + version.to_bytes(4) + ((512).to_bytes(4) + bytes(4) if version < 22 else bytes(20))
    header += (512).to_bytes(8) + bytes(8) if version >= 22 else b""
    tree = number(2) + number(5) + bytes(2 * (32 if version >= 19 else 24) + 5) + (number(0) if version >= 21 else b"")
    data = header + b"2021.3.1f1\0" + number(19) + b"\1" + number(1) + number(114) + bytes(35) + tree + number(1)
    data += bytes(-len(data) % 4) + b"\1" * (24 if version >= 22 else 20) + number(1) + bytes(12) + number(2)
    data += b"\0" + bytes(8) + b"\x0e" + bytes(7) + number(0) + b"library/unity default resources\0"
    return (data + b"\0" + guid + number(3) + b"\0").ljust(600, b"\0")
