"""The user's folders are where the system's conventions put them."""

import sys

import platformdirs
import pytest

from unitycli.system.user_config import app_data_folder, cache_folder


@pytest.mark.skipif(sys.platform == "win32", reason="there platformdirs asks the shell, not the environment")
def test_they_agree_with_platformdirs(monkeypatch):
    monkeypatch.delenv("UNITYCLI_HOME", raising=False)
    assert cache_folder() == platformdirs.user_cache_path("unitycli", appauthor=False)
    assert app_data_folder() == platformdirs.user_config_path(roaming=True)
