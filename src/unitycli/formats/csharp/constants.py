"""Evaluates the constant expressions of enums, attributes and initialisers."""

import operator
import re
import sys
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from unitycli.formats.csharp.declarations import Constant
from unitycli.formats.csharp.syntax import compact, members_of, parse, parts, text_of
from unitycli.formats.lazy_regex import lazy_regex

ConstantLookup = Callable[[str], Constant]

# Name -> bits, and whether it is signed.
_INTEGERS = {
    "sbyte": (8, True), "byte": (8, False), "short": (16, True), "ushort": (16, False),
    "int": (32, True), "uint": (32, False), "long": (64, True), "ulong": (64, False),
}  # fmt: skip
_LIMITS: dict[str, Constant] = {
    "float.MaxValue": 3.4028234663852886e38,
    "float.MinValue": -3.4028234663852886e38,
    "double.MaxValue": sys.float_info.max,
    "double.MinValue": -sys.float_info.max,
    "string.Empty": "",
}
for _name, (_bits, _signed) in _INTEGERS.items():
    _lowest = -(2 ** (_bits - 1)) if _signed else 0
    _LIMITS |= {f"{_name}.MinValue": _lowest, f"{_name}.MaxValue": _lowest + 2**_bits - 1}
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv, "!": operator.not_}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda a, b: +a * +b,  # The sign refuses a string, which Python would repeat.
    "/": lambda a, b: int(a / b) if isinstance(a + b, int) else a / b,
    "%": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "|": operator.or_,
    "&": operator.and_,
    "^": operator.xor,
    "<<": lambda a, b: a << (b & 63),
    ">>": lambda a, b: a >> (b & 63),
}
_ESCAPE = lazy_regex(r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]{1,4})|(.))")
_ESCAPED = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))


def wrapped(value: int, integer_type: str) -> int:
    """Returns the value as that integer type holds it, after any overflow."""
    bits, signed = _INTEGERS.get(integer_type, (64, value < 0))
    value &= (1 << bits) - 1
    return value - (1 << bits) if signed and value >> (bits - 1) else value


def evaluate_text(expression: str, lookup: ConstantLookup) -> Constant:
    """Like `evaluate`, for source text."""
    root = parse(f"enum E {{ A = {expression}\n}}".encode())
    if root.has_error:
        return None
    member = members_of(root.children[0])[0]
    return evaluate(member.child_by_field_name("value"), lookup)


def evaluate(node: Node | None, lookup: ConstantLookup) -> Constant:
    """Returns the value of an expression; None if it is not constant, or uses a name that `lookup` does not know."""
    try:
        return _value(node, lookup)
    except (TypeError, ValueError, ArithmeticError, LookupError, RecursionError):
        return None


def _value(node: Node | None, lookup: ConstantLookup) -> Constant:
    """Raises for what is not constant."""
    if node is None:
        raise ValueError
    text = text_of(node)
    match node.type:
        case "integer_literal":
            digits = text.lower().replace("_", "").rstrip("ul")
            return int(digits, 0 if digits.startswith(("0x", "0b")) else 10)
        case "real_literal":
            return float(text.lower().replace("_", "").rstrip("fdm"))
        case "boolean_literal":
            return text == "true"
        case "character_literal":
            return ord(_unescaped(text[1:-1]))
        case "string_literal":
            return _unescaped(text[1:-1])
        case "verbatim_string_literal":
            return text[2:-1].replace('""', '"')
        case "parenthesized_expression" | "checked_expression":
            return _value(parts(node)[-1], lookup)
        case "cast_expression":
            return _cast(_value(node.child_by_field_name("value"), lookup), compact(node.child_by_field_name("type")))
        case "prefix_unary_expression":
            return _UNARY[node.children[0].type](_value(parts(node)[-1], lookup))  # type: ignore[no-any-return]
        case "binary_expression":
            left, right = (_value(node.child_by_field_name(side), lookup) for side in ("left", "right"))
            return _BINARY[text_of(node.child_by_field_name("operator"))](left, right)  # type: ignore[no-any-return]
        case "invocation_expression" if text_of(node.child_by_field_name("function")) == "nameof":
            return compact(parts(node.child_by_field_name("arguments"))[0]).rpartition(".")[2].removeprefix("@")
        case "identifier" | "member_access_expression" | "qualified_name":
            name = compact(node).replace("@", "")
            value = _LIMITS[name] if name in _LIMITS else lookup(name)
            if value is not None:
                return value
    raise ValueError


def _cast(value: Any, type_name: str) -> Constant:
    if type_name in _INTEGERS:
        return wrapped(int(value), type_name)
    return float(value) if type_name in ("float", "double") else value


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if letter := match[4]:
            return _ESCAPED.get(letter, letter)
        return chr(int(match[1] or match[2] or match[3], 16))

    # The round trip joins escaped surrogate pairs.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
