import os

import pytest

from support.registries import Registry


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """Each test has an empty cache, its own `.upmconfig.toml`, no proxy and no installed Editor."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("UNITYCLI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("UPM_USER_CONFIG_FILE", str(tmp_path / "upmconfig.toml"))
    monkeypatch.setenv("UNITY_EDITOR", str(tmp_path / "Unity"))


@pytest.fixture
def registry(monkeypatch):
    """It stands in for Unity's registry."""
    with Registry() as server:
        monkeypatch.setenv("UNITYCLI_REGISTRY", server.url)
        yield server


@pytest.fixture
def other():
    with Registry() as server:
        yield server


@pytest.fixture
def restore(unity):
    """Restores, and gives each package's status."""

    def run(**args):
        return {row["name"]: row["status"] for row in unity.call("packages", action="restore", **args)["packages"]}

    return run
