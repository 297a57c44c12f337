import os
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock

from support.calls import Caller, stop_bridge
from support.projects import REPOSITORY, copy_of_example
from support.rig import Rig
from support.terminal import FakeTerminal


@pytest.fixture(scope="session", autouse=True)
def private_user_folders(tmp_path_factory):
    """No test, nor any process that it starts, touches the real user's configuration or Unity's registry."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNITYCLI_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("UNITYCLI_REGISTRY", "off")
        for name in ("UPM_USER_CONFIG_FILE", "UPM_GLOBAL_CONFIG_FILE"):
            patch.setenv(name, str(tmp_path_factory.getbasetemp() / "no-upmconfig.toml"))
        yield


def _unpacked(tmp_path_factory, part):
    """Gives the folder that holds the projects of one part of the corpus, and unpacks them once if need be."""
    source = Path(os.environ.get("UNITYCLI_CORPUS", REPOSITORY.parent / "shared" / "corpus"), part)
    if any(source.glob("*/ProjectSettings")):
        return source
    archives = sorted(source.glob("*.tar.xz"))
    if not archives:
        reason = f"no corpus in {source}; set UNITYCLI_CORPUS"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / (part or "corpus")
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            for archive in archives:
                with tarfile.open(archive) as packed:
                    packed.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The folder that holds the unpacked real projects. Tests copy what they write to."""
    return _unpacked(tmp_path_factory, "")


@pytest.fixture(scope="session")
def art(tmp_path_factory):
    """Like `corpus`, for the projects that have their models, sprites, tiles and clips."""
    return _unpacked(tmp_path_factory, "art")


@pytest.fixture(scope="session")
def merges(tmp_path_factory):
    """Like `corpus`, for the real merges: a folder for each, and `index.tsv`."""
    return _unpacked(tmp_path_factory, "merges")


@pytest.fixture
def project(tmp_path):
    """A copy of the example project."""
    root = copy_of_example(tmp_path)
    yield root
    stop_bridge(root)


@pytest.fixture
def unity(project):
    """Calls tools on `project`, through a dispatcher in this process."""
    with Caller(project) as caller:
        yield caller


@pytest.fixture
def run(project):
    """Runs a command on `project`, in this process."""
    return lambda *words, **settings: FakeTerminal(project, **settings).run(*words)


@pytest.fixture
def custom_tools(project, run):
    """Puts source into the project's tools folder, trusts it and enables the ids."""

    def add(source, *ids):
        (project / "UnityCliTools").mkdir(exist_ok=True)
        (project / "UnityCliTools" / "mine.py").write_text(f"import unitycli\n{source}", "utf-8")
        assert run("trust").code == 0
        assert not ids or run("tools", "enable", *ids).code == 0

    return add


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A caller of a real bridge that a whole module shares."""
    with Caller(copy_of_example(tmp_path_factory.mktemp("served")), bridge=True) as caller:
        caller.call("__test.echo")
        yield caller


@pytest.fixture
def rig(project):
    rig = Rig(project)
    yield rig
    rig.close()
