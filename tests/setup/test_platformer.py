"""The example that builds a platformer, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.calls import Caller
from support.level import Level
from support.live import on_double

EXAMPLE = Path(__file__).parents[2] / "examples" / "platformer"


@pytest.mark.parametrize("source", ["files", "editor"])
def test_it_builds_a_game_that_check_finds_clean(project, source):
    if source == "editor":
        # The double's Package Manager does not write the manifest.
        manifest, ugui = project / "Packages/manifest.json", '"com.unity.ugui"'
        manifest.write_text(manifest.read_text().replace(ugui, f'"com.unity.modules.tilemap": "1.0.0", {ugui}'))
    script = EXAMPLE / "PlatformerHero.cs"
    with on_double(project, [script]) if source == "editor" else Caller(project, bridge=True) as unity:
        command = [sys.executable, EXAMPLE / "build.py"]
        ran = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stderr
        assert ran.stderr.count("UnityWarning") == ran.stderr.count("Only the manifest has changed")
        assert unity.invoke("scene", action="get_hierarchy")["source"] == source
        assert unity.call("project.check")["findings"] == []
        level = Level(unity)
        assert level.get("Hero", "SpriteRenderer", "sprite")["name"] == "Sheet_2"
        assert level.get("Hero", "Animator", "runtimeAnimatorController")["asset"].endswith("/Hero.controller")
        assert level.get("Hero/Main Camera", "Camera", "orthographic") is True
        assert level.get("Canvas/Heart", "Image", "sprite")["name"] == "Sheet_6"
        rows = unity.call("tilemap", action="get", target="Ground")["map"].splitlines()
        assert (len(rows[0]), rows[5].count(".")) == (24, 2)
        assert "PrefabInstance:" in (project / "Assets/Platformer/Level.unity").read_text()
