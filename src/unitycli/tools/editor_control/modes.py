"""Checks that the Editor is in the mode that an action needs."""

from typing import Any

from unitycli.errors import not_allowed
from unitycli.toolkit import Context


def flags_in_mode(ctx: Context, *, playing: bool) -> dict[str, Any]:
    """Gives the Editor's state flags, or raises if it is in the other mode."""
    flags: dict[str, Any] = ctx.editor.unity.call("editor.state")["flags"]
    if flags["isPlaying"] and not playing:
        message = "The Editor is in Play Mode. Leave it with `unitycli editor stop`."
        raise not_allowed(message, expected="Edit", current="Play")
    if playing and not flags["isPlaying"]:
        message = "The Editor is not in Play Mode. Enter it with `unitycli editor play`."
        raise not_allowed(message, expected="Play", current="Edit")
    return flags
