"""Numbers as Unity spells them."""

import math
import struct
from collections.abc import Iterable

_FLOAT32 = struct.Struct("<f")


def to_float32(number: float) -> float:
    try:
        return float(_FLOAT32.unpack(_FLOAT32.pack(number))[0])
    except OverflowError:
        return math.copysign(math.inf, number)


def format_float(number: float) -> str:
    """The shortest text that reads back as the same 32-bit float."""
    number = to_float32(number)
    if math.isfinite(number):
        for digits in range(5 if abs(number) > 1e-37 else 0, 9):
            shortest = float(f"{number:.{digits}e}")
            if to_float32(shortest) == number:
                return format_double(shortest)
    return format_double(number)


def format_double(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    mantissa, _, exponent = repr(float(number)).partition("e")
    sign = "-" if mantissa.startswith("-") else ""
    whole, _, fraction = mantissa.lstrip("-").partition(".")
    significant = (whole + fraction).lstrip("0")
    point = len(significant) - len(fraction) + int(exponent or 0)
    digits = significant.rstrip("0")
    if not digits:
        return sign + "0"
    if not -9 < point < 10:
        return f"{sign}{digits[0]}{'.' if digits[1:] else ''}{digits[1:]}e{point - 1:+03d}"
    if point <= 0:
        return f"{sign}0.{'0' * -point}{digits}"
    return sign + (digits.ljust(point, "0") if point >= len(digits) else f"{digits[:point]}.{digits[point:]}")


def as_signed(number: int, bits: int) -> int:
    """The low `bits` of a number, in two's complement."""
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def pack_hex(numbers: Iterable[int], width: int = 4) -> str:
    """An array of integers, enums or bools as one little-endian string; `width` is an element's size in bytes."""
    return b"".join(number.to_bytes(width, "little", signed=number < 0) for number in numbers).hex()


def unpack_hex(text: str, width: int = 4, *, signed: bool = True) -> list[int]:
    """Raises ValueError if `text` is no such array."""
    packed = bytes.fromhex(text)
    if len(packed) % width:
        raise ValueError(f"{len(packed)} bytes do not make elements of {width}")
    return [int.from_bytes(packed[at : at + width], "little", signed=signed) for at in range(0, len(packed), width)]
