"""`editor wait_until`: waits for a property's value or a line in the console."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import UNSET

from unitycli.errors import EditorBusy, ToolError, invalid, missing
from unitycli.toolkit import Args, Context, ObjectRef, Result, Steps, arg
from unitycli.toolkit.binding import as_number
from unitycli.tools.console import ALL_TYPES, read_entries
from unitycli.tools.live_support.waiting import Timeout, Wait
from unitycli.tools.object_edits import components
from unitycli.tools.properties.coercion import Coercion
from unitycli.tools.properties.inspector import Inspector
from unitycli.tools.properties.presenting import present
from unitycli.tools.targets.area import Area

_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


class WaitUntil(Args, kw_only=True):
    target: Annotated[ObjectRef | None, arg("The GameObject to watch. It may appear later.", positional=True)] = None
    component_type: Annotated[str | None, arg("Its component.", positional=True)] = None
    property: Annotated[str | None, arg("The property, such as position.y.", positional=True)] = None
    value: Annotated[Any, arg("The value to wait for.", positional=True)] = UNSET
    comparison: Annotated[
        Literal["equals", "differs", "above", "at_least", "below", "at_most"], arg("How it compares with `value`.")
    ] = "equals"
    log: Annotated[str | None, arg("Wait instead for a console message that contains this.", min_length=1)] = None
    cursor: Annotated[str | None, arg("Look only at messages after this console cursor.")] = None
    timeout: Timeout = 10


def wait_until(ctx: Context, args: WaitUntil) -> Steps[Result]:
    """Wait until a property has a value, or a message is in the console."""
    if args.log is not None and args.target is not None:
        raise invalid("log", "Wait either for a 'log' message or for a property of a 'target', not both.")
    if args.log is None:
        for name in ("target", "component_type", "property", "value"):
            if getattr(args, name) is (UNSET if name == "value" else None):
                raise missing(name, f"'{name}' is required, unless you wait for a 'log' message.")
    ctx.editor.unity.call("editor.keep_playing")
    return (yield from (_for_property(ctx, args) if args.log is None else _for_log(ctx, args)))


def _for_log(ctx: Context, args: WaitUntil) -> Steps[Result]:
    wait = Wait(ctx, f"a console message with '{args.log}'", args.timeout)
    cursor = args.cursor or "0"
    while True:
        page = yield from wait.ask("console.read", types=ALL_TYPES, count=1, containing=args.log, cursor=cursor)
        cursor = page["nextCursor"]
        if page["entries"]:
            entry = read_entries(page)[0]
            return {"success": True, "entry": entry, "nextCursor": cursor, "elapsed": round(wait.elapsed, 3)}


def _for_property(ctx: Context, args: WaitUntil) -> Steps[Result]:
    wait = Wait(ctx, f"{args.property} ({args.comparison} {args.value})", args.timeout)
    while True:
        with suppress(EditorBusy):
            if _holds(ctx, args, wait.progress):
                return {"success": True, "value": wait.progress["value"], "elapsed": round(wait.elapsed, 3)}
            wait.hint = wait.progress.get("absent") or f"It is {wait.progress['value']}."
        yield from wait.pause()


def _holds(ctx: Context, args: WaitUntil, seen: Result) -> bool:
    """Notes in `seen` what it found, which is what a timeout reports."""
    assert args.target is not None and args.component_type is not None and args.property is not None
    area = Area.open(ctx)
    try:
        node = area.resolve(args.target, "target")
        component = components.matching(area.editor, node, args.component_type)[0]
    except ToolError as error:
        if error.code != "not_found":
            raise
        seen["absent"] = error.message
        return False
    seen.pop("absent", None)
    (prop,) = Inspector.of(area, node, component).read([args.property])
    seen["value"] = present(area.editor, prop.value, prop.type, brief=True)
    if args.comparison in _ORDERS:
        limit = as_number(args.value)
        if limit is None or not isinstance(prop.value, int | float):
            raise invalid("comparison", f"'{args.comparison}' compares numbers. Name one part, such as position.y.")
        return _ORDERS[args.comparison](prop.value, limit)
    wanted = Coercion(area, component.id).value(args.value, prop.type, prop.value, "value")
    same = _same(*(present(area.editor, value, prop.type) for value in (prop.value, wanted)))
    return same == (args.comparison == "equals")


def _same(left: Any, right: Any) -> bool:
    """Floats that a game has computed are never exact."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_same, left, right))
    if {type(left), type(right)} in ({float}, {float, int}):
        return math.isclose(left, right, rel_tol=1e-6, abs_tol=1e-5)
    return bool(left == right)
