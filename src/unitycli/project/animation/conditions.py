"""Reads and writes the conditions of a transition as text, such as `Speed > 0.1 && !Grounded`."""

from collections.abc import Mapping
from typing import Any

from unitycli.errors import invalid, suggestion
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import as_int, as_text, format_float
from unitycli.project.animation.documents import Fields
from unitycli.project.animation.stored_values import number_in, scalar

_IF, _IF_NOT = 1, 2
_COMPARISONS = {">": 3, "<": 4, "==": 6, "!=": 7}
_SIGNS = {mode: sign for sign, mode in _COMPARISONS.items()}
# The types of parameter that each mode can test.
TESTABLE = {
    _IF: ("bool", "trigger"),
    _IF_NOT: ("bool",),
    3: ("float", "int"),
    4: ("float", "int"),
    6: ("int",),
    7: ("int",),
}
_HOW_TO_TEST = {
    "float": "with > or <",
    "int": "with >, <, == or !=, and a whole number",
    "bool": "as `{0}` or `!{0}`",
    "trigger": "as `{0}` alone",
}
_COMPARISON = lazy_regex(r"([^<>=!]*)([<>=!]=|[<>=])([^<>=!]*)")
_AND = lazy_regex(r"&&|,| and ")


def condition_text(condition: Fields) -> str:
    name, mode = as_text(condition.get("m_ConditionEvent")), as_int(condition.get("m_ConditionMode"))
    if mode in _SIGNS:
        return f"{name} {_SIGNS[mode]} {format_float(number_in(condition.get('m_EventTreshold')))}"
    return f"!{name}" if mode == _IF_NOT else name


def parse_conditions(given: Any, types: Mapping[str, str]) -> list[Fields]:
    """Reads one text or a list of them. `types` has the type of each parameter."""
    texts = [str(each) for each in (given if isinstance(given, list) else [given]) if each is not None]
    terms: list[str] = []
    for text in texts:
        if "||" in text:
            raise invalid("when", "All conditions of a transition must hold. For `||`, add a second transition.")
        for term in text.split("&&"):
            is_one = term.strip().lstrip("!") in types or (
                (found := _COMPARISON.fullmatch(term)) and found[1].strip() in types
            )
            terms += [term] if is_one else _AND.split(term)
    return [_condition(term.strip(), types) for term in terms if term.strip()]


def _condition(term: str, types: Mapping[str, str]) -> Fields:
    found = None if term.lstrip("!") in types else _COMPARISON.fullmatch(term)
    name = found[1].strip() if found else term.removeprefix("!").removeprefix("not ").strip()
    if not found and term in types:
        name = term
    if name not in types:
        hint = suggestion(name, types) or " Add it first."
        raise invalid("when", f"The controller has no parameter '{name}'.{hint}", known=list(types))
    kind, mode, threshold = types[name], _IF if name == term else _IF_NOT, 0.0
    if found:
        sign, value = "==" if found[2] == "=" else found[2], found[3].strip()
        if kind in ("bool", "trigger"):
            is_true = scalar(value.lower(), bool, name) == (sign == "==")
            mode = (_IF if is_true else _IF_NOT) if sign in ("==", "!=") else 0
        else:
            threshold = scalar(value, float, name)
            if kind == "int" and sign in (">=", "<="):
                sign, threshold = sign[0], threshold + (-1 if sign == ">=" else 1)
            mode = _COMPARISONS.get(sign, 0) if kind == "float" or threshold.is_integer() else 0
    if kind not in TESTABLE.get(mode, ()):
        how = _HOW_TO_TEST.get(kind, "in the Editor").format(name)
        raise invalid("when", f"Unity cannot test `{term}`: '{name}' is of type {kind}, which is tested {how}.")
    return {"m_ConditionMode": str(mode), "m_ConditionEvent": name, "m_EventTreshold": format_float(threshold)}
