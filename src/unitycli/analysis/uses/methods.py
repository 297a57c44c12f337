"""Uses of a method by UnityEvent listeners and by animation events. A key is the class's full name and the method's."""

from collections.abc import Iterable, Iterator

from unitycli.analysis.index import Lookup, ending
from unitycli.analysis.own_files import HIERARCHY_SUFFIXES
from unitycli.analysis.uses.animators import animators, clips_of, document_of
from unitycli.analysis.uses.classes import with_subclasses
from unitycli.analysis.uses.kind import Kind, Problem, Target, Use
from unitycli.analysis.uses.listeners import listeners_in
from unitycli.analysis.uses.shared import NOTHING, as_judged, judged
from unitycli.engine import catalog
from unitycli.project import Hierarchy, UnityObject


def _events(lookup: Lookup, hierarchy: Hierarchy, animator: UnityObject) -> Iterator[tuple[str, Problem | None]]:
    """Yields a key for each script that receives an event of an Animator's clips, or else a problem."""
    project = lookup.project
    clips = clips_of(lookup, hierarchy, animator)
    called = {event.method: each.path for each in reversed(clips) for event in each.clip.events}
    scripts = [each for each in animator.owner.components if each.script] if called and animator.owner else []
    classes = [project.type_name(each) for each in scripts]
    for method, clip in called.items():
        overloads = {name: project.types.overloads(name, method) for name in classes}
        if receivers := [name for name in classes if overloads[name]]:
            yield from ((f"{name}.{method}", None) for name in receivers)
            continue
        message = f"An event in '{clip}' calls {method}, which no script on this object has"
        if any(overloads[name] is None and not catalog.entry(name) for name in classes):
            yield f".{method}", Problem("unknown", "missing_event_method", f"{message} in the source on disk.")
        else:
            yield f".{method}", Problem("warning", "missing_event_method", f"{message}. Add it, or remove the event.")


def _derive_listeners(lookup: Lookup, path: str) -> Iterator[Use]:
    """A use's detail is the listener's mode, its call state and its target's script, for the rule that judges it."""
    for each in listeners_in(lookup.project, lookup.project.hierarchy(path)):
        key, script = f"{lookup.project.type_name(each.target)}.{each.method}", each.target.script
        detail = (str(each.call.get("m_Mode")), str(each.call.get("m_CallState")), script.guid if script else "")
        yield Use(key, 0, each.document.file_id, each.path, detail)


def _derive_events(lookup: Lookup, path: str) -> Iterator[Use]:
    hierarchy = lookup.project.hierarchy(path)
    for animator in animators(hierarchy):
        events, inherited = list(_events(lookup, hierarchy, animator)), set()
        if events and animator.source and animator.instance and animator.instance.source:
            inherited = set(_events(lookup, animator.instance.source, animator.source))
        for key, problem in events:
            if (key, problem) not in inherited:
                yield judged(Use(key, 0, document_of(animator)), problem)


def _keys(lookup: Lookup, target: Target) -> Iterable[str]:
    """An event that nothing receives has no class, and counts for any method of its name."""
    if target.sort != "method":
        return ()
    owner, _, method = target.name.rpartition(".")
    entry = catalog.entry(owner)
    classes = ["", entry.full_name if entry else owner, owner, *with_subclasses(lookup, owner)]
    return [f"{name}.{method}" for name in classes]


_READS = ending(*HIERARCHY_SUFFIXES)
LISTENER = Kind(
    name="listener",
    derives_from=_READS,
    derive=_derive_listeners,
    keys=_keys,
    resolve=lambda lookup, path, use: NOTHING,
)
EVENT = Kind(name="animation event", derives_from=_READS, derive=_derive_events, keys=_keys, resolve=as_judged)
