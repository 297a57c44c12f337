"""Object ids, made from an asset's GUID and the object's key in that asset.

An id lies between 2^32 and 2^53, so it is exact in JSON and apart from the Editor's 32-bit ids. It is a scrambled
remainder of the key, which lets a file find the object again without a table of its ids.
"""

from collections.abc import Container
from functools import lru_cache
from itertools import chain
from zlib import crc32

_FIRST = 1 << 32
_COUNT = (1 << 53) - _FIRST
_SCRAMBLE = 5_566_755_282_872_657
_UNSCRAMBLE = pow(_SCRAMBLE, -1, _COUNT)
_KEY_LIMIT = 1 << 63


@lru_cache(maxsize=4096)
def seed(asset: str) -> int:
    """The number that an asset adds to its objects' ids. `asset` is its GUID, or another lasting name."""
    name = asset.encode(errors="replace")
    return (crc32(name) << 32 | crc32(name[::-1])) % _COUNT


def from_seed(asset_seed: int, key: int) -> int:
    """The id of the object with this key in the asset with this seed."""
    return (key * _SCRAMBLE + asset_seed) % _COUNT + _FIRST


def object_id(guid: str, file_id: int) -> int:
    """The id of the object with this fileID in the asset with this GUID."""
    return from_seed(seed(guid), file_id)


def key_of(asset_seed: int, wanted: int | str, keys: Container[int]) -> int | None:
    """The one of `keys` that has the id `wanted`. It takes at most 2,049 look-ups."""
    if not isinstance(wanted, int) or not _FIRST <= wanted < _FIRST + _COUNT:
        return None
    rest = (wanted - _FIRST - asset_seed) * _UNSCRAMBLE % _COUNT
    candidates = chain(range(rest, _KEY_LIMIT, _COUNT), range(rest - _COUNT, -_KEY_LIMIT - 1, -_COUNT))
    return next(filter(keys.__contains__, candidates), None)
