"""Seeded default calls of every writing action break nothing. UNITYCLI_FUZZ=10 makes ten times as many runs.

With `-s` each run prints its refusals.
"""

import random
import runpy
import shlex
import shutil
from collections import Counter

import pytest

from support.calls import Caller
from support.clips import add_controller
from support.fuzz import SCALE
from support.level import Level
from support.live import connected
from support.projects import REPOSITORY
from support.random_writes import KINDS, harm_in, run_and_judge
from support.tampering import CRATE

TAKING_AWAY = ["asset delete", "asset move", "gameobject delete", "gameobject modify", "component remove"]


def shuffled(chance, kinds):
    return chance.sample(kinds, len(kinds))


def report(outcomes):
    counts = Counter(code for code, *_ in outcomes)
    for code, tool, args, message in outcomes:
        if code == "would_break":
            print(f"\nREFUSED {tool} {args}\n{message}")
    print("\nOUTCOMES", dict(counts))
    return counts


def entangle(unity):
    """Gives the example more that can break: an animation, a listener, a tag, overrides and a reference to a child."""
    level = Level(unity)
    controller, _ = add_controller(unity.project, "Assets/Prefabs", "Lid")
    level.component("add", "Crate", "Animator", prefab_path=CRATE, properties={"m_Controller": controller})
    level.set("Player", "Health", "onDeath", [{"target": "Player", "method": "Health.Heal", "argument": 5}])
    level.set("Player", "Health", "spawnPoint", "Props/Crate A/Lid")
    unity.call("settings", action="add_tag", name="Loot")
    level.modify("Props/Crate B/Lid", tag="Loot")
    level.add("Crate B", "AudioSource")


def test_an_action_without_a_random_call_is_judged_by_its_example(unity, project, run):
    entangle(unity)
    for tool in runpy.run_path(str(REPOSITORY / "docs" / "generate.py"))["built_in_tools"]():
        for action in tool["actions"]:
            if action["previewable"] and action["example"] and f"{tool['id']} {action['name']}".strip() not in KINDS:
                run(*shlex.split(action["example"]))
    assert harm_in(project, from_empty_index=True) == []


@pytest.mark.parametrize("seed", range(SCALE))
def test_on_the_example(unity, seed):
    entangle(unity)
    chance = random.Random(seed)
    counts = report(run_and_judge(unity, chance, shuffled(chance, [*KINDS, *TAKING_AWAY]), from_empty_index=True))
    assert counts["done"] > 20
    assert counts["would_break"]


@pytest.mark.parametrize("seed", range(SCALE))
def test_on_a_real_project(corpus, tmp_path, seed):
    """An empty index takes seconds to fill here, so only the last judgement is compared with one from scratch."""
    chance = random.Random(seed)
    name = ("discover-2022.3", "mrtk-2021.3")[seed % 2]
    kinds = shuffled(chance, [*TAKING_AWAY, *chance.sample(list(KINDS), 10 if SCALE == 1 else len(KINDS))])
    with Caller(shutil.copytree(corpus / name, tmp_path / name)) as unity:
        assert report(run_and_judge(unity, chance, kinds, from_empty_index=False))["done"] > 3


@pytest.mark.parametrize("seed", range(SCALE))
def test_with_an_editor(project, seed):
    with Caller(project) as unity:
        entangle(unity)
    chance = random.Random(seed)
    kinds = shuffled(chance, [*TAKING_AWAY * 2, "component add", "prefab apply_overrides", "prefab unpack", "batch"])
    with connected(project) as unity:
        unity.call("scene", action="load", path="Assets/Scenes/Main.unity")

        def save():
            unity.call("scene", action="save")

        assert report(run_and_judge(unity, chance, kinds, from_empty_index=True, settle=save))["done"]
