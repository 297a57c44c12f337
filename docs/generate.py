"""Writes the tool reference and the Python API's type stubs from the tools' argument types.

Run `python docs/generate.py` after changing a tool. A test fails while either file is out of date.
"""

import keyword
from pathlib import Path

from unitycli.bridge.registry import Registry
from unitycli.cli.output.text import inline
from unitycli.cli.short.words import item_of, spelled
from unitycli.toolkit.descriptions import catalog_entry
from unitycli.tools import OFF_BY_DEFAULT

REPOSITORY = Path(__file__).resolve().parents[1]

_INTRODUCTION = """\
# Tool reference

<!-- Written by docs/generate.py from the tools' argument types. -->

Arguments have the names that `invoke`, MCP and Python use; `*` marks a required one. On the command line `page_size` is
`--page-size`, and those in the usage line need no flag. [Commands](commands.md) has the rules, and
[Properties](properties.md) the forms of values.
"""
_EFFECTS = {
    "none": "Reads.",
    "read": "Reads.",
    "irreversible": "Cannot be previewed or undone.",
}
_PYTHON_TYPES = {"boolean": "bool", "integer": "int", "number": "float"}


def built_in_tools():
    registry = Registry(REPOSITORY)
    return [catalog_entry(registry.find(id)) for id in registry.ids() if not id.startswith("_")]


def reference(tools):
    lines = [_INTRODUCTION, "| Tool | What it does |", "|---|---|"]
    lines += [f"| [`{tool['id']}`](#{tool['id'].replace('.', '')}) | {_cell(tool['description'])} |" for tool in tools]
    for tool in tools:
        lines += ["", f"## {tool['id']}"]
        if tool["id"] in OFF_BY_DEFAULT:
            lines += ["", f"Off until `unitycli tools enable {tool['id']}`."]
        for action in tool["actions"]:
            lines += _action(tool, action)
    return "\n".join(lines) + "\n"


def _action(tool, action):
    lines = ["", f"### {tool['id']} {action['name']}"] if action["name"] else []
    words = [*tool["id"].split("."), (*action["shortNames"], action["name"])[0]]
    usage = " ".join([*map(spelled, filter(None, words)), *filter(None, map(_placeholder, action["parameters"]))])
    effect = _EFFECTS.get(action["effect"], "Writes; takes `dry_run`.") + (" Runs as a job." if action["job"] else "")
    lines += ["", action["help"] or tool["description"], "", f"`unitycli {usage}` · {effect}"]
    if action["parameters"]:
        lines += ["", "| Argument | Type | Meaning |", "|---|---|---|"]
    for each in action["parameters"]:
        default = f" Default: `{inline(each['defaultValue'])}`." if each.get("defaultValue") else ""
        lines.append(_row(each["name"], each["required"], each["schema"], each["description"] + default))
        item = item_of(each["schema"])
        for name, field in item.get("properties", {}).items():
            required = name in item.get("required", ())
            lines.append(_row(f"{each['name']}[].{name}", required, field, field.get("description", "")))
    return lines + (["", f"Example: `unitycli {action['example']}`"] if action["example"] else [])


def _placeholder(parameter):
    word = "NAME=VALUE..." if parameter["pairs"] else spelled(parameter["name"]).upper() * parameter["positional"]
    return word if parameter["required"] or not word else f"[{word}]"


def _row(name, required, schema, meaning):
    return f"| `{name}`{' *' * required} | {_in_words(schema)} | {_cell(meaning)} |"


def _cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def _in_words(schema):
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(_in_words, schema["anyOf"])))
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "maxItems" in schema:
        return f"{schema['maxItems']} numbers"
    return f"list of {_in_words(schema['items'])}" if "items" in schema else schema.get("type", "any")


def stubs(tools):
    """A class for each first word of an id, with a method for each action or second word."""
    groups = {}
    for tool in tools:
        group, _, rest = tool["id"].partition(".")
        for action in tool["actions"]:
            for name in (rest or action["name"] or "__call__", *action["shortNames"]):
                groups.setdefault(group, []).append(_method(name, action))
    lines = [
        "# Written by docs/generate.py from the tools' argument types.",
        "# fmt: off",
        "# ruff: noqa",
        "from collections.abc import Mapping, Sequence",
        "from os import PathLike",
        "from typing import Any, Generic, Literal, TypeAlias, TypeVar",
        "",
        "from unitycli.client.pending import Pending",
        "",
        '_R = TypeVar("_R")',
        "_Text: TypeAlias = str | PathLike[str] | Pending",
    ]
    for group, methods in groups.items():
        lines += ["", f"class _{group.title()}(Generic[_R]):", *methods]
    lines += ["", "class Tools(Generic[_R]):", *(f"    {group}: _{group.title()}[_R]" for group in groups)]
    return "\n".join(lines) + "\n"


def _method(name, action):
    def declared(each):
        word = each["name"] + "_" * keyword.iskeyword(each["name"])
        return f"{word}: {_python_type(each['schema'])}{'' if each['required'] else ' | None = ...'}"

    placed = [declared(each) for each in action["parameters"] if each["positional"]]
    named = [declared(each) for each in action["parameters"] if not each["positional"]]
    named += ["dry_run: bool = ..."] * action["previewable"]
    signature = ", ".join(["self", *placed, *["*"] * bool(named), *named])
    return f"    def {name}({signature}) -> _R:\n        {action['summary']!r}"


def _python_type(schema):
    if "anyOf" in schema:
        return " | ".join(dict.fromkeys(map(_python_type, schema["anyOf"])))
    if "enum" in schema:
        return f"Literal{schema['enum']!r}"
    kind = schema.get("type")
    if kind == "array":
        return f"Sequence[{_python_type(schema['items'])}] | Pending"
    return {"string": "_Text", "object": "Mapping[str, Any]"}.get(kind) or _PYTHON_TYPES.get(kind, "Any")


def outputs():
    tools = built_in_tools()
    return {
        REPOSITORY / "docs" / "tools.md": reference(tools),
        REPOSITORY / "src" / "unitycli" / "client" / "typed.pyi": stubs(tools),
    }


if __name__ == "__main__":
    for path, text in outputs().items():
        path.write_bytes(text.encode())
