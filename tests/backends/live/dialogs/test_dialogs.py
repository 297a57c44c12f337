"""A dialog is named wherever a caller waits, and is answered only on request."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from support.calls import Caller, cli, eventually
from support.live import on_double
from unitycli.protocol.calling import dialog_watch

TITLE, TEXT = "Script Updating Consent", "Überschreiben?"
# Yes, No and Cancel. The process ends with the id of the button that was pressed.
MESSAGE_BOX = f"""
import ctypes, os
print(os.getpid(), flush=True)
os._exit(ctypes.windll.user32.MessageBoxW(None, {TEXT!a}, {TITLE!a}, 3))
"""
ID_NO = 7


@contextmanager
def editor_that_asks(project):
    """A process that has the project open, as Unity marks that, and shows a real message box."""
    with subprocess.Popen([sys.executable, "-c", MESSAGE_BOX], stdout=subprocess.PIPE) as process:
        try:
            instance = json.dumps({"process_id": int(process.stdout.readline())})
            for name, text in (("Temp/UnityLockfile", ""), ("Library/EditorInstance.json", instance)):
                (project / name).parent.mkdir(exist_ok=True)
                (project / name).write_text(text, encoding="utf-8")
            yield process
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform != "win32", reason="it opens a message box of Windows")
def test_a_real_message_box_is_named_and_pressed_only_by_its_exact_label(project, monkeypatch):
    monkeypatch.setattr(dialog_watch, "LOOK_SECONDS", 0.2)
    cli("install", project=project)
    with Caller(project, bridge=True) as caller, editor_that_asks(project) as process:

        def shown():
            dialog = caller.call("editor.status").get("dialog")
            return dialog and len(dialog["buttons"]) == 3 and dialog

        dialog = eventually(shown, 20)
        assert dialog == {"title": TITLE, "message": TEXT, "buttons": ["Yes", "No", "Cancel"]}
        waiting = caller.invoke("editor", action="open")["error"]
        assert (waiting["details"]["dialog"], "'Yes', 'No', 'Cancel'" in waiting["message"]) == (dialog, True)

        for wrong in ({"press": "no"}, {"title": "Other"}, {"titel": "Other"}, {"dry_run": True}):
            response = caller.invoke("editor", action="dialog", **{"press": "No"} | wrong)
            assert response["error"]["code"] == "invalid_parameter"
        assert process.poll() is None
        answer = caller.call("editor", action="dialog", press="No", title=TITLE)
        assert (answer["pressed"], answer["dialog"]) == ("No", None)
        assert process.wait(20) == ID_NO


XPROP = """#!/bin/sh
[ "$1" = -root ] && echo "_NET_CLIENT_LIST_STACKING(WINDOW): window id # 0x1a, 0x2b" && exit
[ "$3" = 0x1a ] && pid=$(cat "$0.pid") title="Script Updating Consent" || pid=1 title="Of another program"
printf '_NET_WM_PID = %s\\n_NET_WM_STATE = _NET_WM_STATE_MODAL\\n_NET_WM_NAME = "%s"\\n' "$pid" "$title"
"""


@pytest.mark.skipif(sys.platform != "linux", reason="its stand-in for xprop is a shell script")
def test_a_dialog_during_a_compile_is_named_in_the_status_and_in_waiting_calls(project, tmp_path, monkeypatch):
    (tmp_path / "xprop").write_text(XPROP, encoding="utf-8")
    (tmp_path / "xprop").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with on_double(project) as editor:
        editor.host.command("flags", "IsCompiling=true")
        eventually(lambda: editor.call("editor.status")["state"] == "compiling")
        (tmp_path / "xprop.pid").write_text(str(editor.host.pid), encoding="utf-8")
        editor.host.command("stall", tmp_path / "answered")

        status = eventually(lambda: (status := editor.call("editor.status"))["state"] == "stalled" and status, 20)
        assert (status["isCompiling"], status["dialog"]["title"], TITLE in status["hint"]) == (True, TITLE, True)
        assert TITLE in editor.invoke("scene", action="get_active", timeout_ms=300)["error"]["message"]
        assert editor.call("editor", action="dialog")["dialog"] == status["dialog"]
        assert editor.invoke("editor", action="dialog", press="No")["error"]["code"] == "not_allowed"
