"""Tells which animation clips lose an object that gets another name or parent."""

from unitycli.engine.values import Ref
from unitycli.port import Node
from unitycli.tools.breakage.users import some_of
from unitycli.tools.targets.area import Area

_PLAYERS = {"UnityEngine.Animator": "m_Controller", "UnityEngine.Animation": "m_Animations"}
# More than any skeleton has.
_MOST_LEVELS = 40


def warn_of_clips(area: Area, node: Node) -> None:
    """Warns of the clips that animate a GameObject by its present path."""
    above, path = node, node.name
    for _ in range(min(node.depth, _MOST_LEVELS)):
        assert above.parent is not None
        (above,) = area.stage.hierarchy(above.parent, 0, 0, 1, paths=False).nodes
        if assets := _played(area, above):
            from unitycli.analysis.references.animated import clips_that_move

            if clips := clips_that_move(area.editor.on_disk(scenes=False).project, assets, path):
                area.ctx.warnings.append(
                    f"'{above.name}' animates '{path}' by that path, so the curves for it in {some_of(clips)} "
                    "stop working. Change their paths, or undo this."
                )
        path = f"{above.name}/{path}"


def _played(area: Area, node: Node) -> list[str]:
    """Lists the controllers and clips that a GameObject plays."""
    assets = []
    for part in node.components:
        if part.type in _PLAYERS:
            (prop,) = area.editor.properties.read(part.id, [_PLAYERS[part.type]])
            held = prop.value if isinstance(prop.value, list) else [prop.value]
            assets += [each.asset for each in held if isinstance(each, Ref) and each.asset]
    return assets
