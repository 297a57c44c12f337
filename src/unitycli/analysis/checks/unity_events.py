"""Finds UnityEvent listeners whose method is gone. Unity says nothing about them: the button just does nothing."""

from collections.abc import Iterator

from msgspec.structs import astuple

from unitycli.analysis.checks.findings import Finding, Severity
from unitycli.analysis.uses.listeners import listeners_in
from unitycli.formats.unityyaml import Document
from unitycli.project import Hierarchy, Project

# The parameters that each PersistentListenerMode calls with. Mode 0 passes on the event's own, and 2 an object.
_PARAMETERS = {"1": [], "3": ["int"], "4": ["float"], "5": ["string"], "6": ["bool"]}
_OBJECT_MODE, _OFF = "2", "0"


def check_listeners(project: Project, hierarchy: Hierarchy, documents: list[Document]) -> Iterator[Finding]:
    """Yields a finding for each listener in these documents whose method is gone or takes other arguments."""
    for listener in listeners_in(project, hierarchy, documents):
        document, at, call, target, method = astuple(listener)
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
