"""Reads the properties that a shader declares, from ShaderLab source or from a Shader Graph."""

import re
from typing import Any, NamedTuple

import msgspec

from unitycli.formats.lazy_regex import lazy_regex

_COMMENT_OR_STRING = lazy_regex(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_NAME = lazy_regex(r'\bShader\s+"([^"\n]*)"')
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PROPERTY = lazy_regex(r'\b(\w+)\s*\(\s*"[^"\n]*"\s*,\s*(\w+)[^=\n]{0,200}=\s*(\([^)\n]*\)|[^\s]*)')


class ShaderProperties(NamedTuple):
    """The properties of a shader with their defaults, in the groups in which a material saves them."""

    textures: tuple[str, ...] = ()
    floats: dict[str, float] = {}
    colors: dict[str, tuple[float, ...]] = {}
    """Vectors are saved as colours too."""
    integers: dict[str, int] = {}


def read_shaderlab(source: bytes) -> tuple[str, ShaderProperties]:
    """The name and the `Properties` block of a .shader file."""
    text = _COMMENT_OR_STRING.sub(lambda match: match[1] or " ", source.decode(errors="replace"))
    before_code = re.split(r"\b(?:SubShader|CGINCLUDE|HLSLINCLUDE)\b", text)[0]
    textures, found = [], ShaderProperties((), {}, {}, {})
    for key, kind, default in _PROPERTY.findall(before_code):
        numbers = [float(number) for number in re.findall(_NUMBER, default)]
        first = numbers[0] if numbers else 0
        match kind.lower():
            case "color" | "vector":
                found.colors[key] = (*numbers, 1.0, 1.0, 1.0, 1.0)[:4]
            case "float" | "range" | "int":
                found.floats[key] = first
            case "integer":
                found.integers[key] = int(max(min(first, 2**31 - 1), -(2**31)))
            case _:
                textures.append(key)
    name = _NAME.search(text)
    return name[1] if name else "", found._replace(textures=tuple(textures))


def read_shader_graph(source: bytes) -> ShaderProperties:
    """The exposed properties of a .shadergraph file. It is a run of JSON objects, each closed at a line's start."""
    textures, found = [], ShaderProperties((), {}, {}, {})
    for piece in source.split(b"\n}"):
        if b'ShaderProperty"' not in piece:
            continue
        try:
            node = msgspec.json.decode((piece + b"}").decode("utf-8-sig"), type=dict[str, Any])
        except (ValueError, RecursionError):
            continue
        name = node.get("m_OverrideReferenceName") or node.get("m_DefaultReferenceName")
        if not isinstance(name, str) or not node.get("m_GeneratePropertyBlock"):
            continue
        node_type, value = str(node.get("m_Type")), node.get("m_Value")
        if "Texture" in node_type or "Cubemap" in node_type:
            textures.append(name)
        elif isinstance(value, int | float):
            found.floats[name] = float(value)
        elif isinstance(value, dict) and _are_four_numbers(value):
            found.colors[name] = tuple(value.values())
    return found._replace(textures=tuple(textures))


def _are_four_numbers(value: dict[str, Any]) -> bool:
    return len(value) == 4 and all(isinstance(each, int | float) for each in value.values())
