"""A conflict in a prefab is resolved, previewed and undone alike with the Editor open or closed."""

from support.tampering import CRATE, text_of
from unitycli.analysis.merge.files import merge


def test_resolve_and_undo(unity, folder):
    path = f"{folder}/Disputed.prefab"
    unity.call("asset", action="create_folder", path=folder)
    unity.call("asset", action="copy", path=CRATE, destination=path)
    file = unity.project / path
    base = file.read_bytes()
    marked = merge(base, *(base.replace(b"m_Layer: 0", b"m_Layer: %d" % layer, 1) for layer in (2, 4))).data
    file.write_bytes(marked)

    [row] = unity.call("conflicts", action="list", path=path)["conflicts"]
    assert (row["property"], row["ours"], row["theirs"]) == ("m_Layer", "2", "4")
    assert unity.call("conflicts", action="resolve", take="theirs", path=path, dry_run=True)["changes"]
    assert file.read_bytes() == marked
    unity.call("conflicts", action="resolve", take="theirs", path=path)
    assert "m_Layer: 4" in text_of(unity.project, path)
    assert "<<<<<<<" not in text_of(unity.project, path)
    unity.call("history", action="undo")
    assert file.read_bytes() == marked
    file.write_bytes(base)
