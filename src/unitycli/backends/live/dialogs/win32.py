"""Dialogs on Windows, where Unity's are ordinary ones of the system. An elevated Editor is out of reach."""

import ctypes
import re
import sys
from collections.abc import Callable
from ctypes import wintypes

from unitycli.port.unity import Dialog

assert sys.platform == "win32"

_DIALOG_CLASS = "#32770"
_PROGRESS_BAR_CLASS = "msctls_progress32"
_WM_GETTEXT, _WM_COMMAND = 0x000D, 0x0111
_GWL_STYLE = -16
_BUTTON_KIND_BITS = 0xF
_PUSH_BUTTONS = (0x0, 0x1, 0xB)  # plain, default and owner-drawn; check boxes have the same class
_SMTO_ABORTIFHUNG = 0x2
_TEXT_WAIT_MS = 100
_LONGEST_TEXT = 2048

_Visitor = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
_user = ctypes.WinDLL("user32", use_last_error=True)


def find(pid: int) -> Dialog | None:
    window = _top_dialog(pid)
    return _describe(window) if window else None


def press(pid: int, dialog: Dialog, label: str) -> None:
    window = _top_dialog(pid)
    if window and _describe(window) == dialog:
        button = _buttons(window)[label]
        command = wintypes.WPARAM(_user.GetDlgCtrlID(button) & 0xFFFF)
        # A posted BM_CLICK is ignored by a dialog that lacks the focus.
        _user.PostMessageW(window, _WM_COMMAND, command, button)


def _top_dialog(pid: int) -> wintypes.HWND | None:
    """Gives the dialog that takes input. A progress bar has the same class, and is not one."""
    for window in _visible(lambda visit: _user.EnumWindows(visit, 0)):
        owner = wintypes.DWORD()
        _user.GetWindowThreadProcessId(window, ctypes.byref(owner))
        is_dialog = owner.value == pid and _class_of(window) == _DIALOG_CLASS and _user.IsWindowEnabled(window)
        if is_dialog and not _controls(window, _PROGRESS_BAR_CLASS):
            return window
    return None


def _describe(window: wintypes.HWND) -> Dialog:
    texts = map(_text, _controls(window, "static", "edit"))
    return Dialog(_text(window), "\n".join(filter(None, texts)), tuple(_buttons(window)))


def _buttons(window: wintypes.HWND) -> dict[str, wintypes.HWND]:
    """Gives the push buttons by their labels, without the & that marks a shortcut."""
    return {
        re.sub("&(.)", r"\1", _text(button)): button
        for button in _controls(window, "button")
        if _user.GetWindowLongW(button, _GWL_STYLE) & _BUTTON_KIND_BITS in _PUSH_BUTTONS
    }


def _controls(window: wintypes.HWND, *classes: str) -> list[wintypes.HWND]:
    children = _visible(lambda visit: _user.EnumChildWindows(window, visit, 0))
    return [child for child in children if _class_of(child) in classes]


def _visible(enumerate_with: Callable[[object], object]) -> list[wintypes.HWND]:
    found: list[wintypes.HWND] = []

    def visit(window: int, _: int) -> bool:
        found.append(wintypes.HWND(window))
        return True

    enumerate_with(_Visitor(visit))
    return [window for window in found if _user.IsWindowVisible(window)]


def _class_of(window: wintypes.HWND) -> str:
    name = ctypes.create_unicode_buffer(256)
    _user.GetClassNameW(window, name, len(name))
    return name.value.lower()


def _text(window: wintypes.HWND) -> str:
    """Asks the window itself, since the system does not keep the text of another process's edit control."""
    text = ctypes.create_unicode_buffer(_LONGEST_TEXT)
    size = wintypes.WPARAM(len(text))
    if not _user.SendMessageTimeoutW(window, _WM_GETTEXT, size, text, _SMTO_ABORTIFHUNG, _TEXT_WAIT_MS, None):
        _user.InternalGetWindowText(window, text, len(text))
    return text.value.strip()
