"""Finds UnityEvent listeners whose method is gone. Unity says nothing about them: the button just does nothing."""

from collections.abc import Iterator
from typing import Any

from unitycli.analysis.checks.findings import Finding, Severity
from unitycli.analysis.instance_fields import MODIFICATIONS
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import Document, PropertyPath, Reference, as_text, parse_property_path, value_at
from unitycli.project import Hierarchy, PrefabInstance, Project, UnityObject

_CALLS = "m_PersistentCalls.m_Calls.Array.data["
_DECISIVE = (".m_MethodName", ".m_Target", ".m_Mode")
# The parameters that each PersistentListenerMode calls with. Mode 0 passes on the event's own, and 2 an object.
_PARAMETERS = {"1": [], "3": ["int"], "4": ["float"], "5": ["string"], "6": ["bool"]}
_OBJECT_MODE, _OFF = "2", "0"


def may_have_listeners(document: Document) -> bool:
    """Says, without parsing it, whether a document can define or override a listener."""
    return b"m_MethodName" in document.raw or _CALLS.encode() in document.raw


def check_listeners(project: Project, hierarchy: Hierarchy, documents: list[Document]) -> Iterator[Finding]:
    """Yields a finding for each listener in these documents whose method is gone or takes other arguments."""
    for document, at, call in _calls(hierarchy, documents):
        if not isinstance(call, dict):
            continue
        method = as_text(call.get("m_MethodName"))
        if not method:
            continue
        target = _target(project, hierarchy, call.get("m_Target"))
        if target is None:
            continue
        class_name = project.type_name(target)
        overloads = project.types.overloads(class_name, method)
        what = f"{class_name.rpartition('.')[2]}.{method}"
        about = target.script.guid if target.script else ""
        if overloads is None and about and project.database.path_of(about, expect="script"):
            message = f"The listener calls {what}, which is not in the source on disk. A base class may have it."
            yield Finding("unknown", "missing_method", hierarchy.path, 0, message, document.file_id, at, about)
        if overloads is None or any(_fits(str(call.get("m_Mode")), parameters) for parameters in overloads):
            continue
        cause = "no longer takes the argument that it is given" if overloads else "does not exist"
        message = f"The listener calls {what}, which {cause}. Choose another method, or remove the listener."
        severity: Severity = "warning" if call.get("m_CallState") == _OFF else "error"
        yield Finding(severity, "missing_method", hierarchy.path, 0, message, document.file_id, at, about)


def _fits(mode: str, parameters: list[str]) -> bool:
    """Says whether a listener in this mode may be able to call a method with these parameter types."""
    if mode == _OBJECT_MODE:
        return len(parameters) == 1 and parameters not in _PARAMETERS.values()
    # Reflection also binds to a wider or a generic parameter, so only another of these plain forms surely fails.
    wanted = _PARAMETERS.get(mode, parameters)
    return parameters == wanted or (len(parameters) == len(wanted) and parameters not in _PARAMETERS.values())


def _calls(hierarchy: Hierarchy, documents: list[Document]) -> Iterator[tuple[Document, PropertyPath, Any]]:
    """Yields the fields of each listener that these documents define or override, after where they do so."""
    for document in documents:
        instance = hierarchy.instances.get(document.file_id)
        if instance is None:
            yield from ((document, path, call) for path, call in _own_calls(document))
        elif _CALLS.encode() in document.raw:
            yield from ((document, path, call) for path, call in _overridden_calls(hierarchy, instance))


def _own_calls(document: Document) -> Iterator[tuple[PropertyPath, Any]]:
    found = (each.path for each in document.find("m_MethodName"))
    paths = [path for path in found if path[-3:-2] == ("m_Calls",) and path[-1] == "m_MethodName"]
    if paths:
        fields = document.read()
        yield from ((path, value_at(fields, path[:-1])) for path in paths)


def _overridden_calls(hierarchy: Hierarchy, instance: PrefabInstance) -> Iterator[tuple[PropertyPath, Any]]:
    # For each listener, the index of the override to blame: that of the method's name, or else the first.
    blamed: dict[tuple[int, str], int] = {}
    for index, override in enumerate(instance.read().get("m_Modifications") or []):
        if _CALLS in override.property_path and override.property_path.endswith(_DECISIVE):
            call_path, _, field = override.property_path.rpartition(".")
            call = (override.target.file_id, call_path)
            if call not in blamed or field == "m_MethodName":
                blamed[call] = index
    for (source_id, call_path), index in blamed.items():
        if member := instance.member(source_id):
            path = parse_property_path(call_path)
            fields = hierarchy.data(member, [str(path[0])])
            yield (*MODIFICATIONS, index, "value"), value_at(fields, path)


def _target(project: Project, hierarchy: Hierarchy, reference: Any) -> UnityObject | None:
    if not isinstance(reference, Reference) or not reference.guid:
        return hierarchy.resolve(reference)
    path = project.database.path_of(reference.guid)
    if path is None or not path.lower().endswith((".prefab", ".asset")):
        return None
    try:
        return project.hierarchy(path).get(reference.file_id)
    except ToolError:
        return None
