"""The real dispatcher on real files, with a custom tool and an Editor state that a test can steer."""

import threading
from typing import Annotated

from unitycli.backends.chooser import ProjectEditors
from unitycli.bridge.direct import DirectTransport
from unitycli.bridge.dispatcher import Dispatcher
from unitycli.bridge.routes import Routes
from unitycli.errors import EditorBusy, not_allowed
from unitycli.protocol.calling.client import Client
from unitycli.toolkit import Args, Capability, Change, Effect, Mode, Progress, Tool, arg
from unitycli.toolkit.results import JsonResult


class SteeredEditors(ProjectEditors):
    busy = False
    playing = False
    rehearses = True

    def begin(self, call):
        if self.busy:
            raise EditorBusy("The Editor is compiling.")
        editor = super().begin(call)
        editor.is_playing, editor.can_rehearse = self.playing, self.rehearses
        return editor


class Note(Args):
    text: Annotated[str, arg("What to add.")] = "x"


class Rig:
    """Each write of the tool `notes` adds its text to one file, so the file shows what ran and how often."""

    def __init__(self, root):
        self.root = root
        self.entered, self.gate = threading.Event(), threading.Event()
        self.cleaned_up = False
        self.extra_tools = []
        self._open()
        self.dispatcher.registry.allowlist.change(["notes", "playing"], enabled=True)

    def _open(self):
        self.editors = SteeredEditors(self.root)
        self.dispatcher = Dispatcher(self.root, self.editors)
        tools = self._tools()
        self.dispatcher.registry.providers.append(lambda: tools + self.extra_tools)
        self.client = Client(DirectTransport(Routes(self.dispatcher, {}), in_process=False))

    def restart(self):
        self.close()
        self._open()

    def close(self):
        self.gate.set()
        self.dispatcher.close()
        self.editors.close()

    def invoke(self, tool, /, *, request_id=None, timeout_ms=None, wait=True, **args):
        return self.client.call(tool, args, request_id=request_id, timeout_ms=timeout_ms, wait=wait)

    def send(self, tool, /, *, request_id="", timeout_ms=None, **args):
        """Returns at once, with a pending response if the call has not finished."""
        body = {"tool": tool, "args": args, "requestId": request_id, "timeoutMs": timeout_ms, "pendingAfterMs": 1}
        return self.client.request("POST", "/invoke", body=body)

    def result(self, pending):
        return self.client.request("GET", "/job", pending["jobId"], {"waitMs": 60_000})["result"]

    @property
    def notes(self):
        path = self.root / "Assets" / "notes.txt"
        return path.read_text("utf-8") if path.exists() else ""

    def _tools(self):
        notes = Tool("notes", "Adds to a file.", Capability.WriteAssets)
        playing = Tool("playing", "Needs Play Mode.", Capability.ReadOnly, mode=Mode.PLAY_ONLY)

        @notes.action("read", Effect.READ)
        @playing.action("", Effect.READ)
        def read(ctx, args: Args):
            assets = ctx.editor.assets
            text = assets.read_bytes("Assets/notes.txt").decode() if assets.get("Assets/notes.txt") else ""
            return JsonResult(data={"text": text})

        @notes.action("add", Effect.ASSETS)
        @notes.action("add_to_objects", Effect.OBJECTS)
        @notes.action("add_for_good", Effect.IRREVERSIBLE)
        def add(ctx, args: Note):
            text = read(ctx, args).data["text"] + args.text
            ctx.intend(Change(op="add", target=args.text))
            ctx.editor.assets.write_bytes("Assets/notes.txt", text.encode())
            return JsonResult(data={"text": text, "added": [args.text]})

        @notes.action("add_and_refuse", Effect.ASSETS)
        def add_and_refuse(ctx, args: Note):
            add(ctx, args)
            raise not_allowed("No.")

        @notes.action("add_and_crash", Effect.ASSETS)
        def add_and_crash(ctx, args: Note):
            return add(ctx, args).data["absent"]

        @notes.action("add_and_exit", Effect.ASSETS)
        def add_and_exit(ctx, args: Note):
            add(ctx, args)
            raise SystemExit

        @notes.action("add_and_return_nonsense", Effect.ASSETS)
        def add_and_return_nonsense(ctx, args: Note):
            return JsonResult(data=add(ctx, args).data | {"value": object()})

        @notes.action("return_nonsense", Effect.READ)
        def return_nonsense(ctx, args: Args):
            return JsonResult(data={"value": object()})

        @notes.action("add_and_hold", Effect.ASSETS)
        def add_and_hold(ctx, args: Note):
            result = add(ctx, args)
            self.entered.set()
            self.gate.wait()
            return result

        @notes.action("add_twice", Effect.ASSETS, job=True)
        def add_twice(ctx, args: Note):
            add(ctx, args)
            try:
                while not self.gate.is_set():
                    yield Progress({"added": 1}, 0.005)
            finally:
                self.cleaned_up = read(ctx, args).data["text"]
            return add(ctx, args)

        @notes.action("find_fault", Effect.READ)
        def find_fault(ctx, args: Args):
            return JsonResult(data={"faults": 1}, failed=True)

        return [notes, playing]


def code(response):
    assert response["ok"] is False, response
    return response["error"]["code"]
