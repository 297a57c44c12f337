import shutil

import pytest

from support import type_trees
from support.calls import Caller
from support.controllers import IDLE, PARTS, RUN
from support.remaking import survey
from unitycli.formats.unityyaml import UnityFile

CURVES = [
    {"property": name, "keys": {"0": value}}
    for name, value in (
        ("position", "1,2,3"),
        ("rotation", "1,2,3"),
        ("scale", "1,2,3"),
        ("active", 1),
        ("MeshRenderer.material", "Wood"),
    )
] + [{"object": "Arm", "property": "localRotation", "keys": {"0": "0,0,0,1"}}]


def test_new_assets_agree_with_the_type_trees_of_each_stream(unity, project):
    for path in (IDLE, RUN):
        unity.call("clip", action="create", path=path)
    for release in type_trees.first_and_last_releases():
        version = ".".join(map(str, release)) + "f1"
        (project / "ProjectSettings/ProjectVersion.txt").write_text(f"m_EditorVersion: {version}\n", "utf-8")
        folder = f"Assets/{version}"
        clip, controller, override = (f"{folder}/A.{suffix}" for suffix in ("anim", "controller", "overrideController"))
        unity.call("clip", action="create", path=clip, curves=CURVES, events=[{"function": "Step"}])
        unity.call("animator", action="create", path=controller, parts=PARTS)
        replaced = {"kind": "override", "name": IDLE, "properties": {"clip": RUN}}
        unity.call("animator", action="create", path=override, base=controller, parts=[replaced])
        for path in (clip, controller, override):
            for document in UnityFile.parse((project / path).read_bytes()):
                assert type_trees.disagreements(document, version) == [], version


@pytest.mark.parametrize(("name", "at_least"), [("2d-techdemos-6000.3.3f1", 19), ("ubiq-2022.3.56f1", 3)])
def test_real_assets_are_made_again_from_their_description(art, tmp_path, name, at_least):
    root = shutil.copytree(art / name, tmp_path / name)
    with Caller(root) as unity:
        found = survey(unity, root)
    assert len(found) >= at_least
    assert [
        (path, kind) for path, kinds in found.items() for kind in kinds if kind.startswith(("MEANING", "refused"))
    ] == []
