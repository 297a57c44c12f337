"""The same calls, with the same expected results, on both back ends."""

import uuid

import pytest

from support.calls import Caller
from support.level import Level
from support.live import connected
from support.projects import copy_of_example


@pytest.fixture(params=["files", "live"])
def unity(request):
    if request.param == "live":
        return request.getfixturevalue("live_unity")
    return request.getfixturevalue("files_unity")


@pytest.fixture
def files_unity(project):
    with Caller(project) as caller:
        yield caller


@pytest.fixture
def folder():
    """A place of its own for each test, since the live tests share one Editor."""
    return f"Assets/T{uuid.uuid4().hex[:8]}"


@pytest.fixture
def level(unity, folder):
    """A new, open scene that holds only the default camera and light."""
    unity.call("scene", action="create", path=folder, name="Level", dirty="discard")
    return Level(unity, folder)


@pytest.fixture(scope="session")
def live_unity(tmp_path_factory):
    with connected(copy_of_example(tmp_path_factory.mktemp("live"))) as caller:
        yield caller
