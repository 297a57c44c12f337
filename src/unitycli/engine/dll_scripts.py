"""How a file refers to a script in a DLL: by the DLL's GUID, and a fileID that is a hash of the class's name."""

import struct

# uGUI was a DLL of the Editor until it became a package. The Editor has one copy for itself and one for players.
UGUI_DLL_GUIDS = ("f70555f144d8491a825f0804e09c671c", "f5f67c52d1564df4a8936ccd202a3bd8")
UGUI_ASSEMBLY = "UnityEngine.UI"
UGUI_PACKAGE_SINCE = (2019, 2)

_WORD = 0xFFFFFFFF
# For each round of MD4: the constant to add, the order of the block's words, and the four rotations.
_ROUNDS = (
    (0, range(16), (3, 7, 11, 19)),
    (0x5A827999, (0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), (3, 5, 9, 13)),
    (0x6ED9EBA1, (0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15), (3, 9, 11, 15)),
)


def dll_file_id(full_name: str) -> int:
    """The fileID of a class in any DLL."""
    namespace, _, name = full_name.rpartition(".")
    return int.from_bytes(md4(b"s\0\0\0" + f"{namespace}{name}".encode())[:4], "little", signed=True)


def md4(message: bytes) -> bytes:
    """The digest of RFC 1320, which `hashlib` lacks with OpenSSL 3."""
    padded = message + b"\x80" + bytes((55 - len(message)) % 64) + struct.pack("<Q", 8 * len(message))
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for block in struct.iter_unpack("<16I", padded):
        a, b, c, d = state
        for number, (constant, order, rotations) in enumerate(_ROUNDS):
            for step, index in enumerate(order):
                mixed = (b & c | ~b & d, b & c | b & d | c & d, b ^ c ^ d)[number]
                total, rotation = (a + mixed + block[index] + constant) & _WORD, rotations[step % 4]
                a, b, c, d = d, (total << rotation | total >> 32 - rotation) & _WORD, b, c
        state = [(old + new) & _WORD for old, new in zip(state, (a, b, c, d), strict=True)]
    return struct.pack("<4I", *state)
