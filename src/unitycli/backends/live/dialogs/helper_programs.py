"""Dialogs on macOS and Linux, which only another program of the system can see."""

import re
import subprocess
import sys
from contextlib import suppress

import msgspec

from unitycli.port.unity import Dialog

# Seconds. Without the user's permission, System Events never answers.
_PATIENCE = 2

# JavaScript for Automation. Its arguments are the process id and, to press, the dialog's title and the label.
_SYSTEM_EVENTS = """
function run([pid, title, label]) {
    const editor = Application("System Events").processes.whose({unixId: Number(pid)})[0];
    const dialog = editor.windows().find(each => each.subrole() == "AXDialog" && !each.progressIndicators.length);
    if (!dialog) return "null";
    const texts = dialog.staticTexts.value().filter(Boolean);
    const found = {
        title: dialog.name() || texts.shift() || "",
        message: texts.join("\\n"),
        buttons: dialog.buttons.name().filter(Boolean),
    };
    if (label && found.title == title) dialog.buttons.byName(label).click();
    return JSON.stringify(found);
}
"""


def find(pid: int) -> Dialog | None:
    return _ask_system_events(str(pid)) if sys.platform == "darwin" else _modal_x11_window(pid)


def press(pid: int, dialog: Dialog, label: str) -> None:
    """Only macOS shows a dialog's buttons, so only there can one be named."""
    _ask_system_events(str(pid), dialog.title, label)


def _ask_system_events(*arguments: str) -> Dialog | None:
    printed = _output("osascript", "-l", "JavaScript", "-e", _SYSTEM_EVENTS, *arguments)
    try:
        found: Dialog | None = msgspec.json.decode(printed, type=Dialog | None)
    except msgspec.DecodeError:
        return None
    return found


def _modal_x11_window(pid: int) -> Dialog | None:
    """Gives only a title: X11 knows nothing of what is inside a window."""
    bottom_to_top = re.findall(r"0x[0-9a-f]+", _output("xprop", "-root", "_NET_CLIENT_LIST_STACKING"))
    for window in reversed(bottom_to_top):
        facts = _output("xprop", "-notype", "-id", window, "_NET_WM_PID", "_NET_WM_STATE", "_NET_WM_NAME")
        title = re.search(r'^_NET_WM_NAME = "(.*)"$', facts, re.MULTILINE)
        if title and f"_NET_WM_PID = {pid}\n" in facts and "_NET_WM_STATE_MODAL" in facts:
            return Dialog(title[1], "", ())
    return None


def _output(*command: str) -> str:
    """Gives what a program prints, or nothing if it is missing or too slow."""
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, check=False)
        return done.stdout.decode(errors="replace")
    return ""
