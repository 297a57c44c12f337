"""Files that real Editors wrote."""

import os
import re

import pytest

from support import plain_yaml
from unitycli.formats.unityyaml import (
    Reference,
    UnityFile,
    UnreadableAsset,
    format_float,
    is_unity_yaml,
    read_instance,
    walk,
)

PROJECTS = ["discover-2022.3", "mrtk-2021.3", "explorer-6000.4"]


def files_of(project):
    for folder, _, names in os.walk(project):
        for name in names:
            with open(os.path.join(folder, name), "rb") as stream:
                yield os.path.join(folder, name), stream.read()


@pytest.mark.parametrize("name", PROJECTS)
def test_every_file_keeps_its_bytes_and_reads_as_pyyaml_reads_it(corpus, name):
    compared = set()
    for path, data in files_of(corpus / name):
        if path.endswith(".meta"):
            file = UnityFile.parse_meta(data, path)
            assert [file.main.data] == plain_yaml.load(data), path
        elif is_unity_yaml(data):
            file = UnityFile.parse(data, path)
            # Many documents differ from an earlier one only in their marker.
            bodies = {each.raw.partition(b"\n")[2]: each for each in file}
            fresh = {body: each for body, each in bodies.items() if body not in compared}
            theirs = plain_yaml.load(b"".join(each.raw for each in fresh.values()))
            assert [{each.type_name: each.read()} for each in fresh.values()] == theirs, path
            compared.update(fresh)
        else:
            continue
        assert file.to_bytes() == data, path
    assert len(compared) > 1000


def test_the_fast_readers_agree_with_the_full_one(corpus):
    overrides = 0
    for path, data in files_of(corpus / "discover-2022.3" / "Assets" / "Discover"):
        if not is_unity_yaml(data):
            continue
        lines = data.decode().split("\n")
        for document in UnityFile.parse(data, path):
            fields = document.read()
            assert {key: document.field(key) for key in fields} == fields
            found = list(document.references())
            expected = [(at, value) for at, value in walk(fields) if isinstance(value, Reference) and value.file_id]
            assert [(each.path, each.value) for each in found] == expected
            assert all(str(each.value.file_id) in lines[each.line - 1] for each in found)
            if document.class_id == 1001:
                fast = read_instance(document)["m_Modification"]["m_Modifications"]
                assert fast == [tuple(each.values()) for each in fields["m_Modification"]["m_Modifications"]]
                overrides += len(fast)
    assert overrides > 1000


def test_floats_are_spelt_as_unity_spells_them(corpus):
    data = (corpus / "explorer-6000.4/Assets/Scenes/LocomotionTestScene.unity").read_bytes()
    spellings = set(re.findall(r"[xyzw]: (-?[0-9][0-9.e+-]*)[,}]", data.decode()))
    assert len(spellings) > 200
    assert [text for text in spellings if format_float(float(text)) != text] == []


@pytest.mark.parametrize(
    "path",
    [
        "explorer-6000.4/Assets/Scenes/LocomotionTestScene.unity",
        "mrtk-2021.3/Assets/Scenes/HandInteractionExamples.unity",
        "discover-2022.3/Assets/Discover/Prefabs/Menu/HomeMenu/InfoPage.prefab",
    ],
)
@pytest.mark.parametrize("tenths", range(1, 10))
def test_a_file_that_is_cut_short_is_refused(corpus, path, tenths):
    data = (corpus / path).read_bytes()
    with pytest.raises(UnreadableAsset) as caught:
        UnityFile.parse(data[: len(data) * tenths // 10], path)
    assert caught.value.reason == "truncated"
