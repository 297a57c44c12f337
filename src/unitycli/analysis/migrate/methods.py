"""Renames a method in UnityEvent listeners and animation events."""

from functools import partial

from unitycli.analysis.instance_fields import MODIFICATIONS
from unitycli.analysis.migrate.members import MemberRename
from unitycli.analysis.migrate.plan import Plan, Site, named_texts
from unitycli.analysis.own_files import has_hierarchy
from unitycli.analysis.uses.animators import animators, clips_of
from unitycli.analysis.uses.classes import simple_name
from unitycli.analysis.uses.listeners import Listener, listeners_in
from unitycli.engine.catalog.members import dotted_class_name
from unitycli.errors import invalid, not_found, suggestion
from unitycli.formats.unityyaml import as_reference, as_text, parse_property_path, value_at
from unitycli.project import Hierarchy, UnityObject

_SETTER = "set_"


def _stored_names(plan: Plan, rename: MemberRename) -> tuple[str, str]:
    """Checks a rename against the source, and gives both names as listeners have them: a property's start with set_."""
    parts, owner = rename.classes[rename.owner], simple_name(rename.owner)
    declared = {each.name for part in parts for each in part.methods}
    declared |= {_SETTER + each.name for part in parts for each in part.properties if each.has_setter}

    def known(name: str) -> str | None:
        spellings = (name, _SETTER + name)
        return next((x for x in spellings if x in declared or plan.project.types.overloads(rename.owner, x)), None)

    old, new = known(rename.old), known(rename.new)
    if old and old not in declared:
        raise invalid("method", f"{owner} inherits '{rename.old}'. Name the base class that declares it.")
    if new:
        return old or new.removesuffix(rename.new) + rename.old, new
    if not old:
        hint = suggestion(rename.new, declared) or suggestion(rename.old, declared)
        raise not_found(f"{owner} has no method '{rename.old}', and none called '{rename.new}'.{hint}")
    plan.awaited.append(str(rename))
    return old, old.removesuffix(rename.old) + rename.new


class _Callers:
    """Finds the places that store a method's name, and the classes on which each is called."""

    def __init__(self, plan: Plan, rename: MemberRename, name: str) -> None:
        self._plan, self._rename, self._name = plan, rename, name
        self.receivers: dict[Site, set[str]] = {}
        self.events: dict[str, list[Site]] = {}  # by the asset that has the clip
        self.untargeted: dict[Site, str] = {}  # with the class that the listener was made for

    def find_names(self, path: str) -> None:
        for document in self._plan.documents(path):
            for key, at, value in named_texts(document, self._name):
                site = Site(path, document.file_id, at)
                if value == self._name and key == "functionName":
                    self.events.setdefault(path.removesuffix(".meta"), []).append(site)
                elif value == self._name and at[-1] == "m_MethodName":
                    call = value_at(document.data, at[:-1])
                    if as_reference(call.get("m_Target")).is_null:
                        made_for = as_text(call.get("m_TargetAssemblyTypeName")).partition(",")[0]
                        self.untargeted[site] = dotted_class_name(made_for)

    def find_receivers(self, path: str) -> None:
        project = self._plan.project
        has_listeners = b"m_PersistentCalls" in (project.workspace.read(path) or b"")
        if not (has_listeners or (self.events and has_hierarchy(path))):
            return
        hierarchy = project.hierarchy(path)
        for listener in listeners_in(project, hierarchy):
            if listener.method == self._name and (site := _name_of(hierarchy, listener)):
                self.receivers.setdefault(site, set()).add(project.type_name(listener.target))
        for animator in animators(hierarchy) if self.events else ():
            for played in clips_of(self._plan.lookup, hierarchy, animator):
                if any(event.method == self._name for event in played.clip.events):
                    for site in self.events.get(played.path, ()):
                        self.receivers.setdefault(site, set()).update(self._event_receivers(animator))

    def _event_receivers(self, animator: UnityObject) -> list[str]:
        project = self._plan.project
        names = [project.type_name(each) for each in animator.owner.components if each.script] if animator.owner else []
        return [name for name in names if name in self._rename.classes or project.types.overloads(name, self._name)]


def _name_of(hierarchy: Hierarchy, listener: Listener) -> Site | None:
    """Finds where a listener's method is named. That is in a prefab if an instance overrides only the target."""
    path, instance = hierarchy.path, hierarchy.instances.get(listener.document.file_id)
    if instance is None:
        return Site(path, listener.document.file_id, listener.path)
    override = instance.read()["m_Modifications"][listener.path[-2]]
    wanted = override.property_path.rpartition(".")[0] + ".m_MethodName"
    member = instance.member(override.target.file_id)
    for level in member.levels() if member else ():
        if level.instance is None:
            return Site(path, level.file_id, parse_property_path(wanted))
        for index, each in reversed(list(enumerate(level.instance.read().get("m_Modifications") or ()))):
            if each.property_path == wanted and each.target.file_id == level.source_id:
                return Site(path, level.instance.document.file_id, (*MODIFICATIONS, index, "value"))
        path = level.instance.source_path
    return None


def plan_method(plan: Plan, rename: MemberRename) -> None:
    old, new = _stored_names(plan, rename)
    callers, naming = _Callers(plan, rename, old), plan.mentioning([old])
    plan.examine(naming, callers.find_names)
    plan.examine(plan.with_users(naming), callers.find_receivers)
    is_renamed = partial(_is_renamed, plan, rename, old)
    receivers = {site: {name} for site, name in callers.untargeted.items()} | callers.receivers
    for site, names in receivers.items():
        others = sorted(name for name in names if not is_renamed(name))
        if others and len(others) < len(names):
            message = f"The '{old}' here is also called on {others[0]}, which keeps that name. Give each its own."
            plan.obstruct("ambiguous", site.file, message, site)
        elif names and not others:
            plan.set(site, new)
    if unheard := sorted(clip for clip, sites in callers.events.items() if not any(map(receivers.get, sites))):
        plan.warnings.append(
            f"The events that call {old} in {len(unheard)} file(s), such as '{unheard[0]}', were left alone: no "
            "Animator in the project's files plays them on a script that has it."
        )


def _is_renamed(plan: Plan, rename: MemberRename, old: str, class_name: str) -> bool:
    """Says whether a class loses the old name. A subclass does not if it has a method of its own of that name."""
    if class_name not in rename.classes:
        return False
    overloads = plan.project.types.overloads
    return bool(overloads(rename.owner, old)) or not overloads(class_name, old)
