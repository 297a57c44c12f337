"""Sets the properties of a material as the Inspector does: the shader first, and afterwards what follows from them."""

from typing import Any

from unitycli.toolkit import Context
from unitycli.tools.properties.inspector import Inspector
from unitycli.tools.properties.presenting import PropertyRow

_SHADER_NAMES = ("shader", "m_shader")


def set_material(
    ctx: Context, inspector: Inspector, path: str, values: dict[str, Any], *, is_new: bool = False
) -> list[PropertyRow]:
    """Writes the values, and gives them as read back. For a new material, the call has announced its changes."""
    shader = {name: value for name, value in values.items() if name.strip().casefold() in _SHADER_NAMES}
    others = {name: value for name, value in values.items() if name not in shader}
    edits = [inspector.plan(shader or others)]
    if is_new:
        ctx.changes.extend(edits[0].changes())
    else:
        ctx.intend(*edits[0].changes(), unchecked="the properties of the new shader" if shader and others else "")
    before = ctx.editor.assets.read_bytes(path)
    edits[0].apply()
    if shader and others:
        edits.append(inspector.plan(others))
        ctx.changes.extend(edits[1].changes())
        edits[1].apply()
    ctx.editor.assets.update_materials(path, before)
    return [row for edit in edits for row in edit.read_back()]
