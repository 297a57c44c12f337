"""The link by itself, for what cannot be timed from outside the bridge."""

import asyncio
import json
import socket
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest

from support.calls import eventually
from support.unityhost import HOST, UnityHost
from unitycli.backends.chooser import ProjectEditors
from unitycli.backends.live.link.dial_in import DialIn
from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.errors import ToolError
from unitycli.port import Call, Effect
from unitycli.storage.outcome import Outcome, Receipt


@pytest.fixture
def linked(project):
    """A link behind the least server that the package can dial, and the host."""
    if not hasattr(socket, "AF_UNIX"):
        pytest.skip("needs Unix sockets")
    link = EditorLink(project)
    listener = DialIn(link)

    async def upgrade(reader, writer):
        body = json.loads(await reader.readexactly(int.from_bytes(await reader.readexactly(4), "little")))["body"]
        reply = json.dumps({"statusCode": 200, "body": json.dumps(listener.accept(body))}).encode()
        writer.write(len(reply).to_bytes(4, "little") + reply)
        await listener.serve(body, reader, writer)

    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        address, stop = str(Path(folder, "socket")), threading.Event()
        server = runner.run(asyncio.start_unix_server(upgrade, address))
        state = project / "Library" / "UnityCliBridge"
        state.mkdir(parents=True)
        (state / "endpoint.json").write_text(json.dumps({"pipeName": address, "token": "t"}), encoding="utf-8")
        with UnityHost(project, [HOST / "Scripts" / "Tools.cs"]) as host:
            serving = threading.Thread(target=runner.run, args=[asyncio.to_thread(stop.wait)])
            serving.start()
            try:
                eventually(lambda: link.connected)
                yield link, host
            finally:
                stop.set()
                serving.join()
                server.close()


def begin(link, request_id, **options):
    link.turn("wait until the Editor ticks").rollback()
    return link.begin(Call(request_id=request_id, label="append", effect=Effect.OBJECTS, fingerprint="f"), **options)


def outcome(link, request_id):
    with closing(ProjectEditors(link.root, link)) as editors:
        return editors.outcome(request_id)


def append(turn, line):
    turn.call("custom.execute", tool="my.append", args={"line": line})


def test_the_editor_rolls_back_when_the_bridge_goes_quiet(linked):
    link, host = linked
    with begin(link, "quiet", quiet_limit=1) as turn:
        append(turn, "a+b")
        assert host.command("lines") == ""  # answered only once the Editor has left the turn
        with pytest.raises(ToolError) as refusal:
            turn.commit({"ok": True})
    assert refusal.value.code == "turn_expired"
    # It is on record as sent, as it would after a kill just before the commit was sent; the Editor has no receipt.
    assert outcome(link, "quiet") is None

    with begin(link, "heard") as turn:
        append(turn, "c")
        append(turn, "d+e")
        with pytest.raises(ToolError, match="unitycli install"):
            turn.call("from.a.later.version")
        turn.commit({"ok": True})
    host.reload()
    eventually(lambda: link.identity.domain == 2)
    assert (host.command("lines"), host.command("undo.steps")) == ("c d e", "append")
    assert outcome(link, "heard") == Outcome.finished("f", {"ok": True})


def test_only_a_saved_write_stays_known_without_its_editor(linked):
    link, host = linked
    for request_id in ("saved", "unsaved"):
        with begin(link, request_id) as turn:
            turn.commit({"id": request_id}, saved=request_id == "saved")
    host.kill()
    later = EditorLink(link.root)
    assert [outcome(later, request_id) for request_id in ("saved", "unsaved", "other")] == [
        Outcome.finished("f", {"id": "saved"}),
        Outcome.started("f"),
        None,
    ]


def test_a_call_that_had_an_effect_does_not_run_again_though_its_last_commit_never_arrived(linked):
    link, _ = linked
    link.turn("wait until the Editor ticks").rollback()
    with closing(ProjectEditors(link.root, link)) as editors:
        editors.outcomes.start("started", "f")
        for request_id in ("started", "only sent"):
            editors.outcomes.send(request_id, "f", {"ok": True}, Receipt(link.identity.session, "never noted"))
        assert [editors.outcome("started"), editors.outcome("only sent")] == [Outcome.started("f"), None]


def test_a_package_of_another_version_is_named(project):
    link = EditorLink(project)
    with pytest.raises(ToolError, match=r"version 9\.0\.0, but unitycli is .*unitycli install") as refusal:
        DialIn(link).accept(json.dumps({"linkVersion": 99, "packageVersion": "9.0.0"}))
    assert (refusal.value.code, link.refusal) == ("version_mismatch", refusal.value.message)
