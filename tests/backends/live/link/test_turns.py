"""The link by itself, for what cannot be timed from outside the bridge."""

import asyncio
import json
import socket
import tempfile
import threading
from pathlib import Path

import pytest

from support.calls import eventually
from support.unityhost import HOST, UnityHost
from unitycli.backends.live import ledger
from unitycli.backends.live.link.dial_in import DialIn
from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.errors import ToolError
from unitycli.port import Call, Effect, Outcome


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
    # The ledger has the entry, as it would after a kill just before the commit was sent; the Editor has no receipt.
    assert link.outcome("quiet") is None

    with begin(link, "heard") as turn:
        append(turn, "c")
        append(turn, "d+e")
        with pytest.raises(ToolError, match="unitycli install"):
            turn.call("from.a.later.version")
        turn.commit({"ok": True})
    host.reload()
    eventually(lambda: link.identity.domain == 2)
    assert (host.command("lines"), host.command("undo.steps")) == ("c d e", "append")
    assert link.outcome("heard") == Outcome("f", {"ok": True})


def test_only_a_saved_write_stays_known_without_its_editor(linked):
    link, host = linked
    for request_id in ("saved", "unsaved"):
        with begin(link, request_id) as turn:
            turn.commit({"id": request_id}, saved=request_id == "saved")
    host.kill()
    later = EditorLink(link.root)
    assert [later.outcome(request_id) for request_id in ("saved", "unsaved", "other")] == [
        Outcome("f", {"id": "saved"}),
        Outcome("f", None),
        None,
    ]


def test_the_ledger_is_bounded_and_survives_a_torn_line(project):
    def entry(number):
        return ledger.Entry(str(number), "f", "session", "receipt", {"padding": "x" * 100_000})

    writer = ledger.Ledger(project)
    for number in range(200):
        writer.put(entry(number))
    (file,) = (project / "Library" / "UnityCliBridge").iterdir()
    assert file.stat().st_size < 16 << 20
    with file.open("ab") as torn:
        torn.write(b'\n{"request_id":"torn","fing')
    writer.put(entry(200))
    reader = ledger.Ledger(project)
    assert [reader.get(name) for name in ("0", "199", "torn", "200")] == [None, entry(199), None, entry(200)]


def test_a_package_of_another_version_is_named(project):
    link = EditorLink(project)
    with pytest.raises(ToolError, match=r"version 9\.0\.0, but unitycli is .*unitycli install") as refusal:
        DialIn(link).accept(json.dumps({"linkVersion": 99, "packageVersion": "9.0.0"}))
    assert (refusal.value.code, link.refusal) == ("version_mismatch", refusal.value.message)
