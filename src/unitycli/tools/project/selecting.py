"""The selector that `project.query` and `project.set` share."""

from collections.abc import Iterator
from typing import Annotated

from unitycli.analysis.kept_results import Recent
from unitycli.analysis.object_locations import location_of
from unitycli.analysis.query.selection import Match, ObjectSelection, ObjectSelector, last_changed
from unitycli.engine.values import Kind, Property
from unitycli.errors import ToolError
from unitycli.port import Component, Scope
from unitycli.toolkit import Args, AssetPath, Context, Result, arg
from unitycli.toolkit.binding import as_list
from unitycli.tools.project.conditions import Condition
from unitycli.tools.properties.inspector import Inspector
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.layers import layer_index

_LISTED = 20
_KEPT_VERDICTS = 30_000


class Selecting(Args, kw_only=True):
    component: Annotated[
        list[str] | str | None, arg("Components of these classes or their subclasses. Default: the GameObjects.")
    ] = None
    name: Annotated[str | None, arg("A pattern for the GameObject's name, such as 'Enemy*'.")] = None
    path: Annotated[str | None, arg("A pattern for its hierarchy path, such as '*/Header/*'.")] = None
    tag: Annotated[str | None, arg("Its tag.")] = None
    layer: Annotated[str | None, arg("Its layer, by name or number.")] = None
    where: Annotated[list[str] | str | None, arg("Conditions on properties, such as 'mass > 2'.")] = None
    files: Annotated[
        list[AssetPath] | AssetPath | None,
        arg("Scenes, prefabs, folders or patterns. Default: all."),
    ] = None
    own_only: Annotated[bool, arg("Leave out the objects that a file only inherits from a prefab.")] = False


def as_names(given: list[str] | str | None) -> list[str]:
    """Also from `a,b` in one string."""
    return [name.strip() for each in as_list(given) for name in each.split(",") if name.strip()]


def _is_known(match: Match, prop: Property) -> bool:
    """A value that no file shows, as inside a model, reads as None, like a null reference."""
    can_be_null = prop.type.kind in (Kind.REFERENCE, Kind.MANAGED) and match.obj.origin is not None
    return prop.value is not None or can_be_null


def _is_plain(value: object) -> bool:
    """Whether it is the same in every instance, as a reference is not."""
    return isinstance(value, str | int | float) or (isinstance(value, dict) and all(map(_is_plain, value.values())))


class Search:
    """Goes through the project's files, and gives the objects that fit a selector."""

    def __init__(self, ctx: Context, args: Selecting) -> None:
        self.editor = on_disk = ctx.editor.on_disk()
        self.project = on_disk.project
        self._ctx = Context(ctx.root, ctx.editors, lambda: on_disk)
        self._ctx.warnings = ctx.warnings
        self._conditions = [Condition.parse(text) for text in as_list(args.where)]
        layer = None if args.layer is None else layer_index(on_disk, args.layer, "layer")
        components = as_names(args.component)
        selector = ObjectSelector(as_list(args.files), args.path, args.name, components, args.tag, layer, args.own_only)
        self._selection = ObjectSelection(self.project, selector, ctx.report)
        self._area: Area | None = None
        self._verdicts: Recent[bool] = Recent(_KEPT_VERDICTS)
        # For each property: None once an object has had it, else the error of one that lacks it.
        self._unknown: dict[str, ToolError | None] = {}

    def __iter__(self) -> Iterator[Match]:
        for match in self._selection:
            if not self._conditions or self._passes(match):
                yield match
        self.refuse_unknown_properties()

    def fits(self, match: Match) -> bool:
        """For a match as one of its prefabs has it."""
        return self._selection.has_owner_of(match) and (not self._conditions or self._passes(match))

    def _passes(self, match: Match) -> bool:
        """Most objects are instances that override nothing, so a verdict on plain stored values serves many."""
        origin = last_changed(match)
        if (verdict := self._verdicts.get(origin)) is not None:
            return verdict
        inspector, is_plain, verdict = self.inspector(match), True, True
        for condition in self._conditions:
            prop = self.read(inspector, condition.name)
            is_plain &= prop is not None and inspector.is_stored(condition.name) and _is_plain(prop.value)
            if not (verdict := prop is not None and _is_known(match, prop) and condition.holds(inspector, prop)):
                break
        if is_plain:
            self._verdicts.put(origin, verdict, 1)
        return verdict

    def read(self, inspector: Inspector, name: str) -> Property | None:
        """None if this object lacks it, as one of several classes or a part of a model may."""
        try:
            (prop,) = inspector.read([name])
        except ToolError as error:
            if error.code not in ("not_found", "editor_required"):
                raise
            self._unknown.setdefault(name, error)
            return None
        self._unknown[name] = None
        return prop

    def refuse_unknown_properties(self) -> None:
        """A property that no object has is misspelt, and must not look like a search that found nothing."""
        for error in filter(None, self._unknown.values()):
            raise error

    def inspector(self, match: Match) -> Inspector:
        hierarchy, obj = match
        scope = Scope(scene=hierarchy.path) if hierarchy.is_scene else Scope(prefab=hierarchy.path)
        if self._area is None or self._area.scope != scope:
            self._area = Area(self._ctx, scope)
        area, target = self._area, hierarchy.id_of(obj)
        self.project.hierarchy(hierarchy.path)
        if obj.owner and obj is obj.owner.transform:
            component = Component(target, self.project.type_name(obj))
            return Inspector.of(area, area.node(target), component)
        place = self.place(match)
        return Inspector(area, target, ":".join(place[key] for key in ("object", "component") if key in place))

    def place(self, match: Match) -> Result:
        return {"file": match.hierarchy.path, **location_of(self.project, *match)}

    def refuse_unreadable(self) -> None:
        """A write is for all matches or none, and such a file may hold some."""
        for path, cause in self._selection.unreadable.items():
            raise ToolError("unreadable_asset", f"{cause} To go on without it, name the other `files`.", {"path": path})

    def facts(self) -> Result:
        """What was searched, and what could not be."""
        unreadable = self._selection.unreadable
        facts: Result = {"searchedFiles": len(self._selection.paths) - len(unreadable)}
        if unreadable:
            self._ctx.warnings.append(
                f"{len(unreadable)} file(s) could not be read, and were left out; see `unreadable`."
            )
            facts["unreadable"] = list(unreadable.values())[:_LISTED]
        return facts
