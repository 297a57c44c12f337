"""Describes tools, from the argument types of their actions."""

from typing import Any

import msgspec
from msgspec import inspect as types

from unitycli.protocol.messages import present
from unitycli.toolkit import Action, Effect, Tool
from unitycli.toolkit.binding import Parameter, json_type, parameters
from unitycli.toolkit.foreign import ForeignTool, RawArgs

_OF_EVERY_WRITE = {
    "dry_run": "Change nothing, and return what would change.",
    "allow_errors": "Go ahead even if the call breaks something.",
}
_SCHEMA_TYPES = {"string", "boolean", "integer", "number", "array"}


def descriptor(tool: Tool) -> dict[str, Any]:
    """Describes a tool in the flat form of `GET /tools`, with the parameters of all actions in one list."""
    foreign = tool if isinstance(tool, ForeignTool) else None
    return {
        "id": tool.id,
        "description": tool.description,
        "category": tool.category or "other",
        "mode": tool.mode.value,
        "capabilities": ", ".join(str(flag.name) for flag in tool.capabilities) or "None",
        "schemaVersion": foreign.schema_version if foreign else "1.0",
        "parameters": list(foreign.parameters) if foreign else _merged_parameters(tool),
    }


def catalog_entry(tool: Tool) -> dict[str, Any]:
    """Gives the descriptor, and each action with all that a front end needs to offer it."""
    return descriptor(tool) | {"actions": [_action(tool, action) for action in tool.actions.values()]}


def _previewable(action: Action) -> bool:
    return action.effect.writes and action.effect is not Effect.IRREVERSIBLE


def _merged_parameters(tool: Tool) -> list[dict[str, Any]]:
    actions = list(tool.actions.values())
    uses: dict[str, list[Parameter]] = {}
    for action in actions:
        for parameter in parameters(action.args_type):
            uses.setdefault(parameter.name, []).append(parameter)
    merged = [
        present(
            name=name,
            type=json_type(same[0].type),
            description=same[0].description,
            required=len(same) == len(actions) and all(use.required for use in same),
            defaultValue=same[0].default if all(use.default == same[0].default for use in same) else None,
        )
        for name, same in uses.items()
    ]
    if "" not in tool.actions:
        choices = f"One of: {', '.join(tool.actions)}."
        merged.insert(0, {"name": "action", "type": "string", "description": choices, "required": True})
    if any(map(_previewable, actions)):
        merged += [
            {"name": name, "type": "boolean", "description": text, "required": False, "defaultValue": False}
            for name, text in _OF_EVERY_WRITE.items()
        ]
    return merged


def _action(tool: Tool, action: Action) -> dict[str, Any]:
    open_ended = action.args_type is RawArgs
    if isinstance(tool, ForeignTool):
        fields = [_foreign_field(parameter) for parameter in tool.parameters]
    elif open_ended:
        fields = []
    else:
        fields = [_field(parameter) for parameter in parameters(action.args_type)]
    return {
        "name": action.name,
        "summary": action.summary or tool.description,
        "help": "\n".join(line.strip() for line in (action.run.__doc__ or "").strip().splitlines()),
        "effect": action.effect.name.lower(),
        "writes": action.effect.writes,
        "previewable": _previewable(action),
        "job": action.job,
        "destructive": action.destructive,
        "example": action.example,
        "shortNames": action.short_names,
        "openEnded": open_ended,
        "parameters": fields,
    }


def _field(parameter: Parameter) -> dict[str, Any]:
    return present(
        name=parameter.name,
        type=json_type(parameter.type),
        description=parameter.description,
        required=parameter.required,
        defaultValue=parameter.default,
        positional=parameter.positional,
        pairs=parameter.pairs,
        aliases=parameter.aliases,
        schema=_schema(parameter.type),
    )


def _foreign_field(parameter: dict[str, Any]) -> dict[str, Any]:
    schema = {"type": parameter["type"]} if parameter["type"] in _SCHEMA_TYPES else {}
    return {**parameter, "positional": False, "pairs": False, "aliases": [], "schema": schema}


def _schema(kind: types.Type) -> dict[str, Any]:
    """Gives JSON Schema without `$ref` or `prefixItems`, which msgspec's own uses and many MCP clients refuse."""
    match kind:
        case types.Metadata():
            return _schema(kind.type) | (kind.extra_json_schema or {})
        case types.AnyType():
            return {}
        case types.UnionType():
            options = [_schema(option) for option in kind.types if not isinstance(option, types.NoneType)]
            return options[0] if len(options) == 1 else {"anyOf": options}
        case types.IntType() | types.FloatType():
            return present(type=json_type(kind), minimum=kind.ge, exclusiveMinimum=kind.gt, maximum=kind.le)
        case types.StrType():
            return present(type="string", minLength=kind.min_length)
        case types.LiteralType():
            return {"type": "string", "enum": [str(value) for value in kind.values]}
        case types.TupleType():
            size = len(kind.item_types)
            return {"type": "array", "items": _schema(kind.item_types[0]), "minItems": size, "maxItems": size}
        case types.ListType():
            return present(type="array", items=_schema(kind.item_type), minItems=kind.min_length)
        case types.DictType():
            return present(type="object", additionalProperties=_schema(kind.value_type) or None)
        case types.StructType():
            return _struct_schema(kind.cls)
    return {"type": json_type(kind)}


def _struct_schema(struct: type[msgspec.Struct]) -> dict[str, Any]:
    fields = parameters(struct)
    return present(
        type="object",
        properties={
            field.name: _schema(field.type) | present(description=field.description or None) for field in fields
        },
        required=[field.name for field in fields if field.required] or None,
    )
