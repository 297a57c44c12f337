"""Finds the objects that the selector of `project.query` or `project.set` names."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import UNSET, UnsetType

from unitycli.analysis.kept_results import Recent
from unitycli.analysis.object_locations import location_of
from unitycli.analysis.query.selection import Match, ObjectSelection, ObjectSelector, last_changed
from unitycli.engine.values import Kind, Property
from unitycli.errors import ToolError
from unitycli.port import Component, Scope
from unitycli.toolkit import Args, AssetPath, Context, Inline, Record, arg
from unitycli.toolkit.binding import as_list
from unitycli.tools.project.conditions import Condition
from unitycli.tools.properties.inspector import Inspector
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.layers import layer_index

_LISTED = 20
_KEPT_VERDICTS = 30_000


class SelectorArgs(Args, kw_only=True):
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


class MatchLocation(Record, kw_only=True):
    file: str
    object: str | UnsetType = UNSET
    component: str | UnsetType = UNSET


class Searched(Inline, kw_only=True):
    searched_files: int
    unreadable: Annotated[list[str] | UnsetType, "why files were left out"] = UNSET


def as_names(given: list[str] | str | None) -> list[str]:
    """Gives the names in an argument, also from `a,b` in one string."""
    return [name.strip() for each in as_list(given) for name in each.split(",") if name.strip()]


def _is_known(match: Match, prop: Property) -> bool:
    """Tells a null reference from a value that no file shows, as inside a model. Both read as None."""
    can_be_null = prop.type.kind in (Kind.REFERENCE, Kind.MANAGED) and match.obj.origin is not None
    return prop.value is not None or can_be_null


def _is_plain(value: object) -> bool:
    """Tells whether a value is the same in every instance, as a reference is not."""
    return isinstance(value, str | int | float) or (isinstance(value, dict) and all(map(_is_plain, value.values())))


class ProjectSearch:
    """Goes through the project's files, and gives the objects that fit a selector."""

    def __init__(self, ctx: Context, args: SelectorArgs) -> None:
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
        """Tells whether the selector also finds a match as one of its prefabs has it."""
        return self._selection.has_owner_of(match) and (not self._conditions or self._passes(match))

    def _passes(self, match: Match) -> bool:
        """Tests the conditions. A verdict on plain stored values is kept, as most instances override nothing."""
        origin = last_changed(match)
        if (verdict := self._verdicts.get(origin)) is not None:
            return verdict
        inspector, is_plain, verdict = self.inspector(match), True, True
        for condition in self._conditions:
            prop = self.read(inspector, condition.name)
            is_plain &= prop is not None and inspector.is_stored(condition.name) and _is_plain(prop.value)
            verdict = prop is not None and _is_known(match, prop) and condition.holds(inspector, prop)
            if not verdict:
                break
        if is_plain:
            self._verdicts.put(origin, verdict, 1)
        return verdict

    def read(self, inspector: Inspector, name: str) -> Property | None:
        """Reads a property. Gives None if the object lacks it, as one of several classes or a part of a model may."""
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
        """Raises for a property that no object has: it is misspelt, and must not look like an empty search."""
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
        location = self.location(match)
        return Inspector(area, target, ":".join(location[key] for key in ("object", "component") if key in location))

    def location(self, match: Match) -> dict[str, Any]:
        """Gives the fields of a `MatchLocation`."""
        return {"file": match.hierarchy.path, **location_of(self.project, *match)}

    def refuse_unreadable(self) -> None:
        """Raises if a file could not be read: a write is for all matches or none, and it may hold some."""
        for path, cause in self._selection.unreadable.items():
            raise ToolError("unreadable_asset", f"{cause} To go on without it, name the other `files`.", {"path": path})

    def searched(self) -> Searched:
        """Tells how many files were searched, and warns of those that could not be."""
        unreadable = self._selection.unreadable
        searched = Searched(searched_files=len(self._selection.paths) - len(unreadable))
        if unreadable:
            self._ctx.warnings.append(
                f"{len(unreadable)} file(s) could not be read, and were left out; see `unreadable`."
            )
            searched.unreadable = list(unreadable.values())[:_LISTED]
        return searched
