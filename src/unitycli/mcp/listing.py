"""Describes tools to an MCP client, in few bytes, since the list is in the agent's context on every turn.

A tool's schema is one flat object: several LLM APIs refuse `oneOf` at the top. Which arguments an action takes is
in the description, and the prose and the limits of each argument are left to the `help` tool.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

Entry = dict[str, Any]

HELP = "help"
HELP_TOOL = {
    "name": HELP,
    "description": "Explain each argument of a tool or action, with an example.",
    "inputSchema": {
        "type": "object",
        "properties": {"tool": {"type": "string"}, "action": {"type": "string"}},
        "required": ["tool"],
    },
    "annotations": {"readOnlyHint": True},
}

# Clients put the server's name in front, and allow 64 characters in all.
_LONGEST_NAME = 44
_LEFT_TO_HELP = ("description", "minLength", "minimum", "exclusiveMinimum", "maximum")


def names(ids: Iterable[str]) -> dict[str, str]:
    """Maps the names that MCP clients accept to tool ids. Of ids that would share a name, the first keeps it."""
    chosen: dict[str, str] = {}
    for id in ids:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", id)
        if name in chosen or name == HELP or len(name) > _LONGEST_NAME:
            name = f"{name[: _LONGEST_NAME - 9]}_{hashlib.sha256(id.encode()).hexdigest()[:8]}"
        chosen[name] = id
    return chosen


def listed(name: str, tool: Entry, *, built_in: bool) -> Entry:
    """Makes a tool's entry in the list. Only a custom tool's arguments carry their prose."""
    actions = tool["actions"]
    if not any(action["writes"] for action in actions):
        hints = {"readOnlyHint": True}
    else:
        hints = {"destructiveHint": any(action["destructive"] for action in actions)}
    return {
        "name": name,
        "description": _description(tool),
        "inputSchema": _schema(actions, with_prose=not built_in),
        "annotations": hints,
    }


def explained(tool: Entry, action_name: str | None) -> Entry:
    """Makes the answer of `help`: one action in full, or a line for each."""
    actions = tool["actions"]
    chosen = next((action for action in actions if action["name"] in ("", action_name)), None)
    if chosen is None:
        return {"actions": {action["name"]: action["summary"] for action in actions}}
    answer = {"help": chosen["help"], "inputSchema": _schema([chosen], with_prose=True)}
    if chosen["example"]:
        answer["commandLineExample"] = f"unitycli {chosen['example']}"
    return answer


def _description(tool: Entry) -> str:
    actions = tool["actions"]
    if not actions[0]["name"]:
        return str(actions[0]["summary"])
    arguments = {action["name"]: _arguments(action) for action in actions}
    first, *others = arguments.values()
    shared = [word for word in first if others and all(word in each for each in others)]
    signatures = [f"{name}({','.join(word for word in own if word not in shared)})" for name, own in arguments.items()]
    if shared:
        signatures.append(f"All take {','.join(shared)}.")
    return " ".join([tool["description"], *signatures])


def _arguments(action: Entry) -> list[str]:
    return [f"{each['name']}*" if each["required"] else each["name"] for each in action["parameters"]]


def _schema(actions: list[Entry], *, with_prose: bool) -> Entry:
    """Merges the actions' arguments into one flat schema."""
    uses: dict[str, list[Entry]] = {}
    for action in actions:
        for parameter in action["parameters"]:
            uses.setdefault(parameter["name"], []).append(parameter)
    properties = {name: _property(same, with_prose) for name, same in uses.items()}
    required = [name for name, same in uses.items() if sum(use["required"] for use in same) == len(actions)]
    if actions[0]["name"]:
        properties = {"action": {"type": "string", "enum": [action["name"] for action in actions]}, **properties}
        required.insert(0, "action")
    if any(action["previewable"] for action in actions):
        properties["dry_run"] = properties["allow_errors"] = {"type": "boolean"}
    schema: Entry = {"type": "object", "properties": properties}
    if required:
        schema["required"] = required
    return schema


def _property(uses: list[Entry], with_prose: bool) -> Entry:
    """Merges the schemas that one argument has in several actions."""
    options: list[Entry] = []
    for use in uses:
        schema = use["schema"] if with_prose else _without_prose(use["schema"])
        options += [option for option in schema.get("anyOf", [schema]) if option not in options]
    # A plain type takes in the narrower forms that other actions have.
    options = [option for option in options if len(option) == 1 or {"type": option.get("type")} not in options]
    if not with_prose:  # An object that may also come in a list is spelt out once, as the list.
        items = [option.get("items") for option in options]
        options = [option for option in options if "properties" not in option or option not in items]
    if len(options) == 1:
        merged = options[0]
    elif options and all(option.keys() == {"type"} for option in options):
        merged = {"type": [option["type"] for option in options]}
    else:
        merged = {"anyOf": options}
    if merged.get("type") == "array":
        merged = {"items": {}} | merged
    if not with_prose:
        return merged
    prose = {"description": uses[0]["description"], "default": uses[0].get("defaultValue")}
    return merged | {key: value for key, value in prose.items() if value not in (None, "")}


def _without_prose(schema: Entry) -> Entry:
    bare = {key: value for key, value in schema.items() if key not in _LEFT_TO_HELP}
    if "items" in bare:
        bare["items"] = _without_prose(bare["items"])
    if "anyOf" in bare:
        bare["anyOf"] = [_without_prose(option) for option in bare["anyOf"]]
    if "properties" in bare:
        bare["properties"] = {name: _without_prose(field) for name, field in bare["properties"].items()}
    return bare
