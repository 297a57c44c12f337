"""Evaluates the expressions of `#if`."""

import re
from collections.abc import Callable, Container

from unitycli.formats.lazy_regex import lazy_regex

_TOKEN = lazy_regex(r"\w+|&&|\|\||==|!=|\S")
_PRECEDENCE = {"(": 0, "||": 1, "&&": 2, "==": 3, "!=": 3, "!": 4}
_BINARY: dict[str, Callable[[bool, bool], bool]] = {
    "||": bool.__or__,
    "&&": bool.__and__,
    "==": bool.__eq__,
    "!=": bool.__ne__,
}


def symbols(condition: str) -> list[str]:
    """Lists the symbols that a condition names, each once."""
    return [word for word in dict.fromkeys(re.findall(r"\w+", condition)) if word not in ("true", "false")]


def holds(condition: str, defined: Container[str] | Callable[[str], bool]) -> bool:
    """Says whether code under `condition` is compiled. An empty condition always holds; a malformed one never does."""
    if not condition:
        return True
    try:
        return evaluate(condition, defined if callable(defined) else defined.__contains__)
    except ValueError:
        return False


def evaluate(condition: str, is_defined: Callable[[str], bool]) -> bool:
    """Returns the value of a condition. Raises ValueError if it is malformed."""
    values: list[bool] = []
    operators: list[str] = []

    def reduce(down_to: int) -> None:
        while operators and _PRECEDENCE[operators[-1]] >= down_to:
            operator, right = operators.pop(), values.pop()
            values.append(not right if operator == "!" else _BINARY[operator](values.pop(), right))

    wants_value = True
    for token in _TOKEN.findall(condition):
        if wants_value and token in ("(", "!"):
            operators.append(token)
        elif wants_value and token.isidentifier():
            values.append(token == "true" or (token != "false" and bool(is_defined(token))))
            wants_value = False
        elif not wants_value and token in _BINARY:
            reduce(_PRECEDENCE[token])
            operators.append(token)
            wants_value = True
        elif not wants_value and token == ")" and "(" in operators:
            reduce(1)
            operators.pop()
        else:
            raise ValueError(condition)
    if wants_value or "(" in operators:
        raise ValueError(condition)
    reduce(1)
    return values[0]
