"""This system's way to a dialog: `find(pid)`, and `press(pid, dialog, label)`, which presses only in that dialog."""

import sys

if sys.platform == "win32":
    from unitycli.backends.live.dialogs.win32 import find, press
else:
    from unitycli.backends.live.dialogs.helper_programs import find, press

__all__ = ["find", "press"]
