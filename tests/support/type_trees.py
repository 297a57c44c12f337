"""Unity's own description of what the Editor saves for each class in each release, from the type trees in UnityPy.

    assert type_trees.disagreements(document, "2022.3.52f1") == []

A test that uses this is skipped where UnityPy (the `oracle` dependency group) is not installed, unless CI is set.
"""

import os
import re
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

import pytest

from unitycli.engine.catalog import parse_version
from unitycli.formats.unityyaml import Reference

OLDEST = (2021, 3)
VERSION_KEY = "serializedVersion"
INTEGERS = {
    "SInt8": (1, True), "UInt8": (1, False), "char": (1, False), "SInt16": (2, True), "UInt16": (2, False),
    "int": (4, True), "unsigned int": (4, False), "SInt64": (8, True), "UInt64": (8, False),
}  # fmt: skip
# The trees describe the binary form. In YAML, these types are one scalar.
_SCALARS = ("string", "GUID", "TypelessData")


class Node(NamedTuple):
    """A class or a field. A list has an `element`, and a struct has `fields`."""

    type: str
    version: int
    fields: dict[str, "Node"]
    element: "Node | None"


@cache
def _package():
    if find_spec("UnityPy") is None:
        reason = "UnityPy is not installed; run `uv sync`"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    from UnityPy.helpers.Tpk import get_typetree

    return get_typetree()


@cache
def _releases():
    return {(each.major, each.minor, each.build): each for each in _package().Versions if each.type_str == "f"}


def releases(oldest=OLDEST):
    """Every final release from `oldest` on, as `(2022, 3, 5)`."""
    return sorted(version for version in _releases() if version >= oldest)


def first_and_last_releases(oldest=OLDEST):
    """The first and the last release of each stream, such as 2022.3."""
    streams = {}
    for version in releases(oldest):
        streams.setdefault(version[:2], []).append(version)
    return [version for stream in streams.values() for version in (stream[0], stream[-1])]


@cache
def _node(index):
    package = _package()
    node = package.NodeBuffer[index]
    name = package.StringBuffer[node.TypeName]
    fields = {package.StringBuffer[package.NodeBuffer[each].Name]: _node(each) for each in node.SubNodes}
    if name in _SCALARS or name.startswith("PPtr<"):
        return Node(name, 1, {}, None)
    if name == "Array":
        return Node(name, 1, {}, fields["data"])
    if list(fields) == ["Array"]:
        return Node(name, 1, {}, fields["Array"].element)
    if name == "Hash128":
        fields = {"Hash": Node("string", 1, {}, None)}
    return Node(name, node.Version, fields, None)


@cache
def _release(version):
    """The newest release that is not after `version`."""
    version = parse_version(version) if isinstance(version, str) else version
    return _releases()[max(each for each in _releases() if each <= (*version, 0, 0)[:3])]


def _class(class_id, version):
    release = _release(version)
    history = _package().ClassInformation.get(class_id, ())
    return next((known for since, known in reversed(history) if since <= release), None)


def class_name(class_id, version):
    """The engine's name for the class; None if that release lacks it."""
    known = _class(class_id, version)
    return known and _package().StringBuffer[known.Name]


def tree(class_id, version):
    """What the Editor saves for the class; None if that release lacks it, or it is abstract."""
    known = _class(class_id, version)
    if known is None or known.EditorRootNode is None:
        return None
    root = _node(known.EditorRootNode)
    # Real files differ from the trees in two places.
    if root.type == "RectTransform":
        return root._replace(version=1)
    if root.type == "PrefabInstance":
        return root._replace(fields={name: node for name, node in root.fields.items() if name != "m_RootGameObject"})
    return root


def disagreements(document, version):
    """How a parsed `Document` differs from what that Unity would write: names, order, types and serializedVersion.

    Of a script, only the keys that every script has are judged.
    """
    root = tree(document.class_id, version)
    if root is None:
        return [f"Unity {version} has no class {document.class_id}"]
    data = document.read()
    if document.class_id == 114:
        data = {key: value for key, value in data.items() if key in root.fields}
    wrong_name = [f"{document.type_name} is written as {root.type}"] * (document.type_name != root.type)
    return [*wrong_name, *_compare(root, data, root.type)]


def _compare(node, value, path):
    if node.type == "map":
        yield from _compare_map(node.element, value, path)
    elif node.element:
        yield from _compare_list(node.element, value, path)
    elif node.fields:
        yield from _compare_struct(node, value, path)
    elif not _is_scalar_of(node.type, value):
        yield f"{path}: {value!r} is no {node.type}"


def _is_scalar_of(kind, value):
    if kind.startswith("PPtr<"):
        return isinstance(value, Reference)
    if not isinstance(value, str):
        return value == {} and kind not in (*_SCALARS, *INTEGERS, "bool", "float", "double")
    if kind == "bool":
        return value in ("0", "1")
    if kind in INTEGERS:
        width, signed = INTEGERS[kind]
        lowest = -(256**width // 2) if signed else 0
        return bool(re.fullmatch(r"-?\d+", value)) and lowest <= int(value) < lowest + 256**width
    if kind in ("float", "double"):
        return bool(re.fullmatch(r"-?(Infinity|NaN|[\d.]+([eE][-+]?\d+)?)", value))
    return True


def _compare_list(element, value, path):
    if element.type in (*INTEGERS, "bool"):
        width = INTEGERS.get(element.type, (1,))[0]
        if not (isinstance(value, str) and re.fullmatch(f"([0-9a-f]{{{2 * width}}})*", value)):
            yield f"{path}: {value!r} is no hex string of {element.type}"
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _compare(element, item, f"{path}[{index}]")
    else:
        yield f"{path}: {value!r} is no list"


def _compare_map(pair, value, path):
    """A map is a mapping, or a list of pairs."""
    if isinstance(value, dict):
        value = [{key: item} for key, item in value.items()]
    yield from _compare_list(pair, value, path)


def _compare_struct(node, value, path):
    if not isinstance(value, dict):
        yield f"{path}: {value!r} is no {node.type}"
        return
    if node.type == "pair" and len(value) == 1:
        ((key, item),) = value.items()
        value = {"first": key, "second": item}
    if value.get(VERSION_KEY, "1") != str(node.version):
        yield f"{path}: {VERSION_KEY} is {node.version}, not {value.get(VERSION_KEY, 1)}"
    keys = [key for key in value if key != VERSION_KEY]
    yield from key_differences(keys, list(node.fields), path)
    for key in keys:
        if key in node.fields:
            yield from _compare(node.fields[key], value[key], f"{path}.{key}")


def key_differences(ours, unitys, path):
    """The keys that are missing or too many, and whether the others are out of order."""
    yield from (f"{path}.{key}: missing" for key in unitys if key not in ours)
    yield from (f"{path}.{key}: Unity has no such field" for key in ours if key not in unitys)
    shared = [key for key in unitys if key in ours]
    if [key for key in ours if key in unitys] != shared:
        yield f"{path}: the order is {', '.join(shared)}"
