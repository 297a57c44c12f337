"""What the game's UI shows, and where a pointer can reach each part of it. uGUI and UI Toolkit look alike here."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Annotated, Any, Literal

from msgspec import UNSET, Struct, UnsetType

from unitycli.engine import hierarchy_paths
from unitycli.errors import ToolError, ambiguous, invalid, not_found, suggestion
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.toolkit import Args, Context, Record, Result, Steps, arg
from unitycli.toolkit.paging import fitting
from unitycli.tools.game.session import Game, Point, drive

# The first words of their primitives. One whose assembly is not compiled has none.
_SYSTEMS = {"ugui": "uGUI", "toolkit": "UI Toolkit"}
# Shares of a rectangle's width and height at which to try it when its middle is covered.
_SHARES = (0.5, 0.25, 0.75, 0.05, 0.95)
_OFF_CENTRE = list(product(_SHARES, _SHARES))[1:]
_RICH_TEXT_TAG = lazy_regex(r"</?(?:#[0-9a-fA-F]{3,8}|[a-zA-Z-]+(?:[= ][^<>]{0,128})?)>")
_LONGEST_TEXT = 200


class Element(Struct):
    """A control, a label or a named part of the UI."""

    system: str
    id: int
    path: str
    type: str
    text: str
    rect: tuple[float, float, float, float]  # left, top, right, bottom
    interactable: bool
    can: list[str]


class Hit(Struct, frozen=True):
    """What is on top at a point."""

    system: str
    path: str
    chain: list[int]  # its id and those of its ancestors


class Reach(Struct, frozen=True):
    """A point at which an element gets the pointer's events, or else why there is none."""

    point: Point | None = None
    obstacle: str = ""
    blocker: str | None = None


class Ui:
    """The UI in the frame at which the game is held."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._has_event_system = True
        self.systems: list[str] = []
        self.elements: list[Element] = []
        for system in _SYSTEMS:
            try:
                rows = game.call(f"{system}.list")
            except ToolError as error:
                if error.code != "unknown_primitive":
                    raise
                continue
            self.systems.append(system)
            self.elements += [_element(system, row) for row in rows]
        _number_twins(self.elements)
        self._by_id = {(each.system, each.id): each for each in self.elements}

    @property
    def unread(self) -> str:
        """A sentence about the UI systems that cannot be read, if there are any."""
        absent = " and ".join(name for system, name in _SYSTEMS.items() if system not in self.systems)
        return absent and f" {absent} cannot be read: the project lacks it, or has a version that is not supported."

    def matching(self, target: str) -> list[Element]:
        """Finds the elements with that path, else with that end of a path, else with that text."""
        wanted = target.strip().casefold()
        endings = (f"/{wanted}", f"/{hierarchy_paths.step(wanted, None)}")
        return (
            [each for each in self.elements if each.path == target]
            or [each for each in self.elements if f"/{_without_twin(each.path, wanted)}".endswith(endings)]
            or [each for each in self.elements if each.text.strip().casefold() == wanted]
        )

    def find(self, target: str, verb: str) -> Element:
        """Finds the one element that is meant. Of several it takes the only one that a person could use."""
        found = self.matching(target)
        if not found:
            names = [word for each in self.elements for word in (each.path.rpartition("/")[2], each.text) if word]
            hint = suggestion(target, names) or " See `unitycli game ui`."
            raise not_found(f"The UI shows nothing called '{target}'.{hint}{self.unread}", target=target)
        found = [each for each in found if verb in each.can] or found
        if len(found) > 1:
            found = [each for each, reach in zip(found, self.reach(found, verb), strict=True) if reach.point] or found
        if len(found) > 1:
            raise ambiguous(target, [each.path for each in found], "Give its path.")
        return found[0]

    def reach(self, elements: Sequence[Element], verb: str = "") -> list[Reach]:
        """Raycasts each element at its middle, and those that are covered there at further points."""
        found = [self._unusable(each) for each in elements]
        untried = [index for index, reach in enumerate(found) if not reach.obstacle]
        for shares in ([(0.5, 0.5)], _OFF_CENTRE):
            probes = [(index, self.point_in(elements[index], share)) for index in untried for share in shares]
            for (index, point), hit in zip(probes, self.hits([point for _, point in probes]), strict=True):
                if found[index].point:
                    continue
                if hit and self._receives(elements[index], hit, verb):
                    found[index] = Reach(point)
                elif not found[index].obstacle:
                    found[index] = self._missed(elements[index], hit)
            untried = [index for index in untried if not found[index].point]
        return found

    def hits(self, points: list[Point]) -> list[Hit | None]:
        """Finds what is at each point. uGUI's raycast takes in UI Toolkit's panels, so it knows which is on top."""
        found: list[Hit | None] = [None] * len(points)
        for system in reversed(self.systems if points else []):
            rows = self._game.call(f"{system}.hit", points=[{"x": x, "y": y} for x, y in points])
            if rows is None:
                self._has_event_system = False
            for index, row in enumerate(rows or ()):
                if row and not (found[index] and not row.get("isGraphic")):
                    found[index] = Hit(system, _path(row["path"]), row["chain"])
        return found

    def owner(self, hit: Hit, verb: str) -> Element | None:
        """Finds the element up to which that kind of event bubbles from a hit."""
        levels = (self._by_id.get((hit.system, id)) for id in hit.chain)
        return next((each for each in levels if each and verb in each.can), None)

    def point_in(self, element: Element, share: Point = (0.5, 0.5)) -> Point:
        left, top, right, bottom = self._on_screen(element)
        return round(left + (right - left) * share[0], 1), round(top + (bottom - top) * share[1], 1)

    def is_on_screen(self, element: Element) -> bool:
        left, top, right, bottom = self._on_screen(element)
        return left < right and top < bottom

    def _on_screen(self, element: Element) -> tuple[float, float, float, float]:
        left, top, right, bottom = element.rect
        return max(left, 0), max(top, 0), min(right, self._game.width), min(bottom, self._game.height)

    def _unusable(self, element: Element) -> Reach:
        if not self.is_on_screen(element):
            return Reach(obstacle="it is off the screen or has no size")
        return Reach(obstacle="" if element.interactable else "it is not interactable")

    def _receives(self, element: Element, hit: Hit, verb: str) -> bool:
        if hit.system != element.system or element.id not in hit.chain:
            return False
        verb = verb or next(iter(element.can), "")
        return verb not in element.can or self.owner(hit, verb) is element

    def _missed(self, element: Element, hit: Hit | None) -> Reach:
        if hit:
            return Reach(obstacle=f"it is covered by {hit.path}", blocker=hit.path)
        if element.system == "toolkit":
            return Reach(obstacle="it is clipped, or its picking mode is Ignore")
        if not self._has_event_system:
            return Reach(obstacle="no EventSystem is active")
        causes = "Raycast Target, its masks and Canvas Groups, the Graphic Raycaster, and that the Game view draws"
        return Reach(obstacle=f"no raycast hits it: check {causes}")


def _path(steps: list[list[Any]]) -> str:
    return "/".join(hierarchy_paths.step(name, twin) for name, twin in steps)


def _without_twin(path: str, wanted: str) -> str:
    """Folds a path for comparing, so that `Slot` stands for `Slot[0]` and `Slot[1]`."""
    has_twin = path.endswith("]") and not wanted.endswith("]")
    return (path.rpartition("[")[0] if has_twin else path).casefold()


def _element(system: str, row: dict[str, Any]) -> Element:
    # A corner that is not a number comes as text.
    corners = [corner for corner in row["corners"] if not any(isinstance(part, str) for part in corner)]
    across, down = zip(*(corners or [(0, 0)]), strict=True)
    rect = min(across), min(down), max(across), max(down)
    text = row.get("text") or ""
    can = [verb for verb, able in row["can"].items() if able]
    shown = text if "type" in can else _RICH_TEXT_TAG.sub("", text)
    return Element(system, row["id"], _path(row["path"]), row["type"], shown, rect, row["interactable"], can)


def _number_twins(elements: list[Element]) -> None:
    """Makes paths differ where only the order tells elements apart, as in UI Toolkit's lists."""
    totals = Counter(each.path for each in elements)
    passed: Counter[str] = Counter()
    for each in elements:
        if totals[each.path] > 1:
            passed[each.path] += 1
            each.path += f"[{passed[each.path] - 1}]"


def check_on_screen(game: Game, point: Point, parameter: str) -> Point:
    if not (0 <= point[0] <= game.width and 0 <= point[1] <= game.height):
        raise invalid(parameter, f"{point[0]:g},{point[1]:g} is off the screen, which is {game.width}x{game.height}.")
    return point


class ListUiArgs(Args, kw_only=True):
    containing: Annotated[str, arg("Only what has this in its path or its text.", positional=True)] = ""
    labels: Annotated[bool, arg("Also list what can only be read.")] = False


class UiRow(Record, kw_only=True):
    path: str
    type: str
    text: str
    can: list[Literal["click", "type", "drag", "drop"]]
    rect: Annotated[list[int], "x, y, width and height"]
    point: Annotated[list[float] | UnsetType, "where the pointer reaches it"] = UNSET
    blocked: Annotated[str | UnsetType, "why it does not"] = UNSET


class ListUiResult(Result, kw_only=True):
    screen: Annotated[list[int], "width and height"]
    total_count: int
    elements: list[UiRow]


def list_ui(ctx: Context, args: ListUiArgs) -> Steps[ListUiResult]:
    """List what can be clicked, typed in or dragged, with its text, its rectangle and what blocks it."""

    def work(game: Game) -> Steps[ListUiResult]:
        yield from ()
        ui = Ui(game)
        wanted = args.containing.casefold()
        listed = [
            each
            for each in ui.elements
            if (each.can or (args.labels and each.text)) and wanted in f"{each.path}\n{each.text}".casefold()
        ]
        listed.sort(key=lambda each: not ui.is_on_screen(each))
        # No more than these can be in the answer, and raycasts are slow.
        shown = listed[: len(fitting((_row(each, Reach()) for each in listed), None))]
        controls = [each for each in shown if each.can]
        reaches = {each.path: reach for each, reach in zip(controls, ui.reach(controls), strict=True)}
        rows = fitting((_row(each, reaches.get(each.path, Reach())) for each in shown), None)
        if len(rows) < len(listed):
            ctx.warnings.append(f"Only {len(rows)} of {len(listed)} are listed. Narrow them with 'containing'.")
        if ui.unread:
            ctx.warnings.append(ui.unread.strip())
        return ListUiResult(screen=[game.width, game.height], total_count=len(listed), elements=rows)

    return (yield from drive(ctx, "list_ui", work))


def _row(element: Element, reach: Reach) -> UiRow:
    left, top, right, bottom = element.rect
    return UiRow.from_json(
        {"path": element.path, "type": element.type, "text": element.text[:_LONGEST_TEXT], "can": element.can},
        rect=[round(part) for part in (left, top, right - left, bottom - top)],
        point=list(reach.point) if reach.point else UNSET,
        blocked=reach.obstacle or UNSET,
    )
