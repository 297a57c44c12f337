"""Seeded runs of edits on real scenes and prefabs. UNITYCLI_FUZZ=20 makes twenty times as many."""

import random
from collections import Counter

import pytest

from support import unity_links
from support.calls import Caller
from support.fuzz import SCALE
from support.stages import contents, scope, stage_files, tree
from unitycli.errors import ToolError

STEPS = 14
# What Unity would not allow either, what only it can do, and a choice that has nothing to work on.
REFUSALS = {"would_break", "not_allowed", "editor_required", "invalid_parameter", "not_found", "missing_parameter"}


class Run:
    def __init__(self, unity, path, prefabs, chance):
        self.unity, self.path, self.prefabs, self.chance = unity, path, prefabs, chance
        self.nodes = tree(unity, path)

    def call(self, tool, action, **args):
        return self.unity.call(tool, action=action, **scope(self.path), **args)

    def pick(self, nodes=None):
        return self.chance.choice(nodes or self.nodes)["instanceId"]

    def instance(self):
        return self.pick([node for node in self.nodes if "prefab" in node])

    def vector(self):
        return [round(self.chance.uniform(-90, 90), 2) for _ in range(3)]

    def sample(self, target):
        """Reading every value takes long, so only of small subtrees."""
        return contents(self.unity, self.path, target) if len(tree(self.unity, self.path, root=target)) < 9 else None

    def create(self):
        kind = self.chance.choice([{}, {"primitive_type": "Cube"}, {"prefab_path": self.chance.choice(self.prefabs)}])
        self.call("gameobject", "create", name="New", parent=self.chance.choice([None, self.pick()]), **kind)

    def modify(self):
        change = self.chance.choice(
            [{"new_name": "1e3"}, {"set_active": False}, {"layer": 4}, {"local_position": self.vector()}]
        )
        self.call("gameobject", "modify", target=self.pick(), local_rotation=self.vector(), **change)

    def move(self):
        parent, index = self.chance.choice(["/", self.pick(), self.pick()]), self.chance.choice([None, 0, 1])
        self.call("gameobject", "modify", target=self.pick(), parent=parent, sibling_index=index, keep_world=False)

    def delete(self):
        self.call("gameobject", "delete", target=self.pick())

    def duplicate(self):
        target = self.pick()
        before = self.sample(target)
        assert self.sample(self.call("gameobject", "duplicate", target=target)["gameObject"]["instanceId"]) == before

    def add(self):
        anchor = {"probeAnchor": self.pick()}
        self.call("component", "add", target=self.pick(), component_type="LineRenderer", properties=anchor)

    def remove(self):
        node = self.chance.choice(self.nodes)
        self.call("component", "remove", target=node["instanceId"], component_type=node["components"][-1])

    def point(self):
        target = self.pick([node for node in self.nodes if any("Renderer" in name for name in node["components"])])
        anchor = {"m_ProbeAnchor": self.chance.choice([None, self.pick(), self.pick()])}
        self.call("component", "set_property", target=target, component_type="Renderer", properties=anchor)

    def revert(self):
        target = self.instance()
        self.call("prefab", "revert_overrides", target=target)
        assert self.call("prefab", "get_overrides", target=target)["overrides"] == []

    def unpack(self):
        target = self.instance()
        before, shape = self.sample(target), self.shape()
        made = self.call("prefab", "unpack", target=target, completely=self.chance.random() < 0.5)
        assert self.sample(made["gameObject"]["instanceId"]) == before
        assert self.shape() == shape

    def shape(self):
        return [(node["path"], node["components"]) for node in tree(self.unity, self.path)]


EDITS = [Run.create, Run.create, Run.modify, Run.move, Run.move, Run.delete, Run.duplicate, Run.add, Run.remove]
EDITS += [Run.point, Run.revert, Run.unpack]


@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_edits_keep_a_file_whole_and_can_all_be_undone(real_project, seed):
    chance = random.Random(seed)
    files = stage_files(real_project)
    small = [path for path, file in files.items() if file.stat().st_size < 120_000]
    suffix = (".unity", ".prefab")[seed % 2]
    path = chance.choice([path for path in small if path.endswith(suffix) and b"!u!1001" in files[path].read_bytes()])
    file, is_scene = files[path], suffix == ".unity"
    states, done = [file.read_bytes()], Counter()
    # The second caller parses the file anew after each edit, while the first keeps its model up to date.
    with Caller(real_project) as unity, Caller(real_project) as second:
        run = Run(unity, path, [other for other in small if other.endswith(".prefab")], chance)
        try:
            while len(states) <= STEPS and run.nodes and done.total() < 20 * STEPS:
                edit = chance.choice(EDITS)
                done[edit.__name__] += 1
                try:
                    edit(run)
                except ToolError as error:
                    assert error.code in REFUSALS
                    assert file.read_bytes() == states[-1]
                if (data := file.read_bytes()) != states[-1]:
                    run.nodes = tree(unity, path)
                    assert run.nodes == tree(second, path), edit.__name__
                    assert unity_links.faults(data, is_scene) <= unity_links.faults(states[-1], is_scene), edit.__name__
                    assert_only_related_documents_changed(states[-1], data, edit)
                    states.append(data)
            assert len(states) > 1
            for earlier in reversed(states[:-1]):
                unity.call("history", action="undo")
                assert file.read_bytes() == earlier
        finally:
            file.write_bytes(states[0])


def assert_only_related_documents_changed(before, after, edit):
    """Beyond the few that an edit is aimed at, a document changes only in its links or its place among siblings."""
    old, new = unity_links.documents(before), unity_links.documents(after)
    if edit is Run.unpack:
        old = {key: each for key, each in old.items() if not each.stripped}
    changed = [key for key in old.keys() & new.keys() if old[key].text != new[key].text]
    aimed_at = [
        key for key in changed if old[key].mentions == new[key].mentions and b"m_RootOrder" not in new[key].text
    ]
    assert len(aimed_at) <= 2
    untouched = [key for key in old if key in new and key not in changed]
    assert edit is Run.unpack or untouched == [key for key in new if key in set(untouched)]
