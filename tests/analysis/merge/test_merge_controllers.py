"""Two sides that edit one Animator Controller."""

import pytest

from unitycli.analysis.merge import markers
from unitycli.analysis.merge.files import merge
from unitycli.formats.unityyaml import UnityFile

PATH = "Assets/Merged.controller"


@pytest.mark.parametrize("is_renamed", [False, True])
def test_two_states_of_one_name_are_a_conflict(unity, project, is_renamed):
    def edit(action, kind, name, /, **properties):
        unity.call("animator", action=action, path=PATH, kind=kind, name=name, properties=properties)
        return (project / PATH).read_bytes()

    unity.call("animator", action="create", path=PATH)
    edit("add", "state", "Idle")
    base = edit("add", "state", "Hop")
    edit("add", "state", "Jump", speed=2)
    edit("add", "transition", "Idle -> Jump")
    ours = edit("add", "transition", "Jump -> Idle")
    (project / PATH).write_bytes(base)
    edit("set", "state", "Hop", name="Jump") if is_renamed else edit("add", "state", "Jump")
    theirs = edit("add", "transition", "Any -> Jump")

    pieces = merge(base, ours, theirs).pieces
    assert len(markers.hunks_by_conflict(pieces)) == 1
    for side in (markers.OURS, markers.THEIRS):
        data = markers.taking(side, pieces).encode()
        file = UnityFile.parse(data)
        assert data.count(b"m_Name: Jump") == 1
        assert all(each.field("m_DstState").file_id in file for each in file if each.class_id == 1101)
