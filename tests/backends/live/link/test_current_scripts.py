"""What runs must be the code on disk, and a compile that goes wrong must say how."""

import pytest

from support.calls import cli, eventually


@pytest.fixture
def fault(shared):
    yield lambda kind: shared.host.command("compile.fault", kind)
    shared.host.command("compile.fault")


def compile_now(live):
    return live.call("editor", action="compile", timeout=30)


def test_an_outside_edit_is_compiled_before_anything_runs(live):
    script = live.project / "Assets" / "Fresh.cs"
    script.write_bytes(b"class Fresh : UnityEngine.MonoBehaviour { }")
    code = 'return TypeCache.GetTypesDerivedFrom<MonoBehaviour>().Any(type => type.Name == "Fresh");'
    assert live.call("code.execute", code=code)["output"].lower() == "true"

    script.write_bytes(b"class Fresh { int x = Missing; }")
    for tool, args in (("tests", {"action": "run"}), ("editor", {"action": "play"}), ("build", {"platform": "linux"})):
        assert "compile errors" in live.error(tool, **args)["message"]
    assert live.host.command("tests.runs").startswith("0 started")


def test_a_broken_assembly_definition_is_an_error_at_once(shared, fault):
    fault("Assets/Twice.asmdef")
    result = compile_now(shared)
    (error,) = result["errors"]
    assert (result["success"], error["file"]) == (False, "Assets/Twice.asmdef")
    assert "already exists" in error["message"]
    assert "compile errors" in shared.error("editor", action="play")["message"]


def test_a_cancelled_compile_is_no_success_and_is_made_up_for(shared, fault):
    fault("cancelled")
    assert "cancelled" in compile_now(shared)["errors"][0]["message"]
    assert "cancelled" in shared.error("tests", action="run")["message"]
    fault("")
    assert shared.call("tests", action="run")["total"] == 0


def test_import_errors_are_reported_until_they_are_fixed(shared):
    files = [shared.project / "Assets" / name for name in ("Bad.shader", "Bad.uxml", "Bad.obj")]
    for file in files:
        file.write_bytes(b"fine\nBROKEN\n")
    for _ in range(2):
        result = compile_now(shared)
        places = [(error["file"], error["line"]) for error in result["errors"]]
        assert places == [("Assets/Bad.shader", 2), ("Assets/Bad.uxml", 2)]
        assert [warning["file"] for warning in result["warnings"]] == ["Assets/Bad.obj"]
    files[0].write_bytes(b"fine\n")
    files[1].unlink()
    assert compile_now(shared)["success"]


def test_an_old_test_framework_is_waited_for_and_can_be_cancelled(shared):
    shared.host.command("tests.old", "true")
    shared.host.command("tests.define", "N.Hangs")
    job = shared.invoke("tests", action="run", wait=False)["jobId"]
    # A run that looks idle is given up after 5 s.
    assert shared.client.request("GET", "/job", job, {"waitMs": 6000})["status"] == "running"
    assert "running already" in shared.error("tests", action="run")["message"]
    cli("job", "cancel", job, project=shared.project)
    eventually(lambda: shared.host.command("tests.runs").endswith("0 listening, active False"), 10)
