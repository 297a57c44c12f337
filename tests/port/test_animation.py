"""Clips and controllers are written as files, with or without an Editor."""

from support.level import refused


def test_an_object_is_animated_and_the_edits_are_previewed_and_undone(unity, level, folder):
    clip, controller = f"{folder}/Dim.anim", f"{folder}/Lamp.controller"
    curve = {"property": "intensity", "keys": {"0": 1, "2": 0}, "target": "Directional Light"}
    assert unity.call("clip", action="create", path=clip, dry_run=True, **curve)["changes"]
    assert unity.call("clip", action="create", path=clip, **curve)["length"] == 2
    assert unity.call("clip", action="show", path=clip)["curves"][0]["property"] == "Light.m_Intensity"
    with refused("not_found", "has no SpriteRenderer"):
        unity.call("clip", action="set", path=clip, **curve | {"property": "SpriteRenderer.flipX"})

    def states():
        parts = unity.call("animator", action="show", path=controller)["parts"]
        return {part["name"]: part.get("properties") for part in parts if part["kind"] == "state"}

    unity.call("animator", action="create", path=controller, clips=[clip])
    unity.call("animator", action="add", path=controller, kind="state", name="Previewed", dry_run=True)
    unity.call("animator", action="add", path=controller, kind="state", name="Off")
    assert states() == {"Dim": {"motion": clip}, "Off": None}
    unity.call("history", action="undo")
    assert list(states()) == ["Dim"]
