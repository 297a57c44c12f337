"""Finds UnityEvent listeners whose method is gone. Unity says nothing about them: the button just does nothing."""

from collections.abc import Iterator

from unitycli.analysis.checks.findings import Finding, Severity
from unitycli.analysis.index import Lookup
from unitycli.analysis.uses.finding import DERIVED_USES
from unitycli.analysis.uses.methods import LISTENER

# The parameters that each PersistentListenerMode calls with. Mode 0 passes on the event's own, and 2 an object.
_PARAMETERS = {"1": [], "3": ["int"], "4": ["float"], "5": ["string"], "6": ["bool"]}
_OBJECT_MODE, _OFF = "2", "0"


def check_listeners(lookup: Lookup, path: str) -> Iterator[Finding]:
    """Yields a finding for each listener of a scene or prefab whose method is gone or takes other arguments."""
    project = lookup.project
    for use in lookup.result(DERIVED_USES, path).get(LISTENER.name, ()):
        class_name, _, method = use.key.rpartition(".")
        mode, state, about = use.detail
        overloads = project.types.overloads(class_name, method)
        what = f"{class_name.rpartition('.')[2]}.{method}"
        if overloads is None and about and project.database.path_of(about, expect="script"):
            message = f"The listener calls {what}, which is not in the source on disk. A base class may have it."
            yield Finding("unknown", "missing_method", path, 0, message, use.document, use.path, about)
        if overloads is None or any(_fits(mode, parameters) for parameters in overloads):
            continue
        cause = "no longer takes the argument that it is given" if overloads else "does not exist"
        message = f"The listener calls {what}, which {cause}. Choose another method, or remove the listener."
        severity: Severity = "warning" if state == _OFF else "error"
        yield Finding(severity, "missing_method", path, 0, message, use.document, use.path, about)


def _fits(mode: str, parameters: list[str]) -> bool:
    """Says whether a listener in this mode may be able to call a method with these parameter types."""
    if mode == _OBJECT_MODE:
        return len(parameters) == 1 and parameters not in _PARAMETERS.values()
    # Reflection also binds to a wider or a generic parameter, so only another of these plain forms surely fails.
    wanted = _PARAMETERS.get(mode, parameters)
    return parameters == wanted or (len(parameters) == len(wanted) and parameters not in _PARAMETERS.values())
