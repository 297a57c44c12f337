"""Finds the controls that give an input action a value, since the Input System has no way to set an action."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from unitycli.errors import ambiguous, not_allowed, not_found, suggestion
from unitycli.formats.lazy_regex import lazy_regex

# A device's layout and a control's path in it -> one number or two.
Controls: TypeAlias = dict[tuple[str, str], list[float]]

# The devices that a control scheme usually has together, those that we prefer first.
DEVICE_GROUPS = (("Keyboard", "Mouse"), ("Gamepad",))

_PATH = lazy_regex(r"(?:<(\w+)>|\*)/(.+)")
_DEVICES = {"keyboard": "Keyboard", "mouse": "Mouse", "pointer": "Mouse", "gamepad": "Gamepad", "": "Keyboard"}
_VECTORS = {"leftstick", "rightstick", "dpad", "delta", "position", "scroll"}
# The parts of a composite for the negative and the positive end of each axis, by the number of axes.
_DIRECTIONS = {1: [("negative", "positive")], 2: [("left", "right"), ("down", "up")]}
_UNIT_VECTORS = {"left": (-1, 0), "right": (1, 0), "down": (0, -1), "up": (0, 1), "x": (1, 0), "y": (0, 1)}
_MODIFIERS = ("modifier", "modifier1", "modifier2")
# These keys only sum up a left one and a right one, and cannot be set.
EITHER_SIDE = {"shift": "leftShift", "ctrl": "leftCtrl", "alt": "leftAlt"}


def find_action(enabled: list[dict[str, Any]], name: str) -> dict[str, Any]:
    """Finds an enabled action by `Map/Action` or by its own name. Several players each have a copy."""
    wanted = f"/{name.strip()}".casefold()
    found = {each["name"]: each for each in reversed(enabled) if f"/{each['name']}".casefold().endswith(wanted)}
    if len(found) > 1:
        raise ambiguous(name, found)
    if not found:
        names = sorted({each["name"] for each in enabled})
        hint = suggestion(name, [each.rpartition("/")[2] for each in names])
        raise not_found(f"No enabled input action is called '{name}'.{hint}", enabled=names)
    action: dict[str, Any] = found.popitem()[1]
    return action


def controls_for(wanted: list[tuple[dict[str, Any], list[float]]]) -> Controls:
    """Chooses a binding for each action and value. They are of one control scheme, if one serves them all."""
    options = [list(_ways(action["bindings"], value)) for action, value in wanted]
    for (action, value), ways in zip(wanted, options, strict=True):
        if not ways:
            paths = [each["path"] for each in action["bindings"] if not each["isComposite"]]
            message = f"No keyboard, mouse or gamepad binding of {action['name']} can give it the value {value}."
            raise not_allowed(message, bindings=paths)
    for group in DEVICE_GROUPS:
        within = [[way for way in ways if all(device in group for device, _ in way)] for ways in options]
        if all(within):
            options = within
            break
    return {control: value for ways in options for control, value in ways[0].items()}


def settable(controls: Controls) -> Controls:
    """Rewrites controls as ones that every version can set: a d-pad as its buttons, a stick's parts as the stick."""
    rewritten: Controls = {}
    for (device, path), value in controls.items():
        parent, _, part = path.casefold().rpartition("/")
        if parent in _VECTORS and part in _UNIT_VECTORS and len(value) == 1:
            before = rewritten.get((device, parent), [0.0, 0.0])
            path, value = parent, [old + unit * value[0] for old, unit in zip(before, _UNIT_VECTORS[part], strict=True)]
        rewritten[device, path] = value
    for key in [key for key, value in rewritten.items() if key[1].casefold() == "dpad" and len(value) == 2]:
        axes = zip(_DIRECTIONS[2], rewritten.pop(key), strict=True)
        rewritten |= {(key[0], f"dpad/{ends[amount > 0]}"): [1.0] for ends, amount in axes if amount}
    return rewritten


def _ways(bindings: list[dict[str, Any]], value: list[float]) -> Iterator[Controls]:
    """Gives each set of controls that makes the value."""
    for index, binding in enumerate(bindings):
        if binding["isComposite"]:
            way = _composite(_parts(bindings[index + 1 :]), value)
        else:
            way = None if binding["isPartOfComposite"] else _direct(_control(binding), value)
        if way:
            yield way


def _control(binding: dict[str, Any]) -> tuple[str, str] | None:
    match = _PATH.fullmatch(binding.get("path") or "")
    device = match and _DEVICES.get((match[1] or "").casefold())
    return (device, EITHER_SIDE.get(match[2], match[2])) if match and device else None


def _parts(following: list[dict[str, Any]]) -> dict[str, tuple[str, str] | None]:
    parts: dict[str, tuple[str, str] | None] = {}
    for binding in following:
        if not binding["isPartOfComposite"]:
            break
        name = binding["name"].casefold()
        parts[name] = parts.get(name) or _control(binding)
    return parts


def _direct(control: tuple[str, str] | None, value: list[float]) -> Controls | None:
    if control is None or (control[1].casefold() in _VECTORS) != (len(value) == 2):
        return None
    device, path = control
    if len(value) == 1 and value[0] < 0 and not path.endswith(("/x", "/y")):
        return None
    # A key is down or up, so it cannot give half a value.
    return None if device == "Keyboard" and value != [1] else {control: value}


def _composite(parts: dict[str, tuple[str, str] | None], value: list[float]) -> Controls | None:
    if main := parts.get("binding") or parts.get("button"):
        ways = [_direct(main, value), *(_direct(parts[name], [1]) for name in _MODIFIERS if name in parts)]
    else:
        axes = zip(_DIRECTIONS[len(value)], value, strict=True)
        ways = [_direct(parts.get(ends[amount > 0]), [abs(amount)]) for ends, amount in axes if amount]
    return {control: amount for way in ways if way for control, amount in way.items()} if all(ways) else None
