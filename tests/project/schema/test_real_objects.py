"""Every kind of object in the real projects can be read, and writing back what was read changes nothing."""

import os
import shutil
from collections import Counter

import pytest

from unitycli.backends.files.editor import FilesEditor
from unitycli.engine.values import Ref
from unitycli.formats.unityyaml import Reference, UnityFile, UnreadableAsset
from unitycli.port import Call, Effect
from unitycli.project.caches import ProjectCaches

SAMPLES = int(os.environ.get("UNITYCLI_SAMPLES", "1"))
SUFFIXES = (".unity", ".prefab", ".asset", ".mat", ".controller", ".mixer", ".physicMaterial", ".meta")


class PlainRefs:
    def to_ref(self, reference):
        return Ref(guid=reference.guid, file_id=reference.file_id, id=reference.type)

    def to_reference(self, ref):
        return Reference(ref.file_id, ref.guid, ref.id)


def samples(root):
    seen = Counter()
    for path in sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES):
        if path.suffix == ".meta":
            seen[kind := path.with_suffix("").suffix] += 1
            if seen[kind] > SAMPLES:
                continue
        try:
            parse = UnityFile.parse_meta if path.suffix == ".meta" else UnityFile.parse
            documents = parse(path.read_bytes(), path.name).documents
        except UnreadableAsset:
            continue
        for document in documents:
            if path.suffix == ".meta":
                yield from ((path, 0, key, data) for key, data in document.read().items() if key.endswith("Importer"))
            elif not document.stripped and document.class_id != 1001:
                seen[kind := (document.class_id, document.class_id == 114 and document.field("m_Script"))] += 1
                if seen[kind] <= SAMPLES:
                    yield path, document.class_id, document.type_name, document.read()


@pytest.mark.parametrize("name", ["mrtk-2021.3", "discover-2022.3", "explorer-6000.4"])
def test_writing_back_what_was_read_changes_nothing(corpus, tmp_path, name):
    shutil.copytree(corpus / name / "ProjectSettings", tmp_path / "ProjectSettings")
    (tmp_path / "Assets").mkdir()
    project = ProjectCaches(tmp_path)
    editor = FilesEditor(project, Call(request_id="test", label="test", effect=Effect.READ))
    checked, changed = 0, Counter()
    try:
        for path, class_id, type_name, data in samples(corpus / name):
            view = editor.project.schema.view(class_id, type_name, data, PlainRefs())
            listed = view.read_all()
            assert [prop.path for prop in view.read([prop.name for prop in listed])] == [prop.path for prop in listed]
            stored = [(prop, prop.value) for prop in listed if prop.writable and prop.path in data]
            written = view.write(stored)
            checked += len(stored)
            changed.update(f"{path.name}:{type_name}.{key}" for key in written if written[key] != data.get(key))
    finally:
        editor.rollback()
        project.close()
    assert checked > 1_000
    assert not changed
