"""Two people edit one scene at random. Whatever they do, the laws of a merge hold."""

import copy
import random

import pytest

from support import merge_judge
from support.fuzz import SCALE
from unitycli.analysis.merge import markers
from unitycli.analysis.merge.files import merge

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def references(key, ids):
    return f"  {key}:" + ("".join(f"\n  - {{fileID: {each}}}" for each in ids) or " []") + "\n"


class Scene:
    """An object's id is that of its Transform. Its GameObject is one lower, and its script one higher."""

    def __init__(self, has_root_order):
        self.has_root_order = has_root_order
        self.children, self.fields = {0: []}, {}

    def parent(self, node):
        return next(key for key, children in self.children.items() if node in children)

    def subtree(self, node):
        return [node, *(each for child in self.children[node] for each in self.subtree(child))]

    def edit(self, chance, kind=None):
        kind = kind or chance.choice(["add", "add", "delete", "move", "set", "set", "link", "insert", "remove"])
        if kind == "add" or not self.fields:
            node, siblings = chance.randrange(1, 10**8) * 10, chance.choice(list(self.children.values()))
            siblings.insert(chance.randint(0, len(siblings)), node)
            self.children[node], self.fields[node] = [], {"speed": 1, "size": 1, "link": 0, "items": [1, 2, 3]}
            return
        node = chance.choice(list(self.fields))
        fields, family = self.fields[node], self.subtree(node)
        if kind in ("delete", "move"):
            self.children[self.parent(node)].remove(node)
        if kind == "delete":
            for each in family:
                del self.children[each], self.fields[each]
            for other in (each for each in self.fields.values() if each["link"] in family):
                other["link"] = 0
        elif kind == "move":
            siblings = self.children[chance.choice([each for each in self.children if each not in family])]
            siblings.insert(chance.randint(0, len(siblings)), node)
        elif kind == "set":
            fields[chance.choice(["speed", "size"])] = chance.randrange(2, 6)
        elif kind == "link":
            fields["link"] = chance.choice(list(self.fields))
        elif kind == "insert":
            fields["items"].insert(chance.randint(0, len(fields["items"])), chance.randrange(10, 10**6))
        elif fields["items"]:
            fields["items"].remove(chance.choice(fields["items"]))

    def data(self):
        text = HEADER
        for node, fields in sorted(self.fields.items()):
            parent, owner = self.parent(node), f"  m_GameObject: {{fileID: {node - 1}}}\n"
            text += f"--- !u!1 &{node - 1}\nGameObject:\n  m_Component:\n  - component: {{fileID: {node}}}\n"
            text += f"  - component: {{fileID: {node + 1}}}\n  m_Name: Object {node}\n"
            text += f"--- !u!4 &{node}\nTransform:\n{owner}{references('m_Children', self.children[node])}"
            text += f"  m_Father: {{fileID: {parent}}}\n"
            text += f"  m_RootOrder: {self.children[parent].index(node)}\n" * self.has_root_order
            text += f"--- !u!114 &{node + 1}\nMonoBehaviour:\n{owner}  speed: {fields['speed']}\n"
            text += f"  size: {fields['size']}\n  link: {{fileID: {fields['link']}}}\n  items:"
            text += ("".join(f"\n  - {each}" for each in fields["items"]) or " []") + "\n"
        text += "--- !u!29 &2000000000\nOcclusionCullingSettings:\n  serializedVersion: 2\n"
        if not self.has_root_order:
            text += f"--- !u!1660057539 &9223372036854775807\nSceneRoots:\n{references('m_Roots', self.children[0])}"
        return text.encode()


def versions(seed):
    chance = random.Random(seed)
    base = Scene(has_root_order=seed % 2)
    for _ in range(8):
        base.edit(chance, "add")
    sides = [copy.deepcopy(base), copy.deepcopy(base)]
    for side in sides:
        for _ in range(chance.randint(1, 4)):
            side.edit(chance)
    return [each.data() for each in (base, *sides)]


def conflicts(merged):
    return sorted((each.kind, each.file_id, each.property) for each in markers.hunks_by_conflict(merged.pieces))


@pytest.mark.parametrize("batch", range(3))
def test_the_laws_hold(batch):
    verdicts = set()
    for seed in range(batch * 100 * SCALE, (batch + 1) * 100 * SCALE):
        base, ours, theirs = versions(seed)
        # Other line ends keep the merge from seeing at a glance that two versions are equal.
        crlf_base, crlf_ours = (each.replace(b"\n", b"\r\n") for each in (base, ours))
        assert merge(base, ours, base).data == merge(base, base, ours).data == merge(base, ours, ours).data == ours
        assert merge(base, ours, crlf_base).data == merge(base, crlf_ours, ours).data == crlf_ours, seed

        merged, swapped = merge(base, ours, theirs), merge(base, theirs, ours)
        is_clean = not conflicts(merged)
        verdicts.add(is_clean)
        assert merge_judge.objections(base, ours, theirs, merged.data, is_clean) == [], seed
        assert conflicts(merged) == conflicts(swapped), seed
        assert markers.taking(markers.OURS, merged.pieces) == markers.taking(markers.THEIRS, swapped.pieces), seed
        assert markers.write(markers.read(merged.data.decode())).encode() == merged.data, seed
    assert verdicts == {True, False}
