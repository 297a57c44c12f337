"""The changes to one GameObject that `gameobject` and `prefab` both offer."""

from pathlib import PurePosixPath
from typing import Annotated, Any, TypeAlias

from msgspec import UnsetType

from unitycli.engine.asset_types import MODEL_EXTENSIONS, extension_of
from unitycli.errors import ToolError, invalid
from unitycli.port import Component, Editor, Node, Scope
from unitycli.toolkit import Change, Context, Vec3, arg
from unitycli.tools.object_edits import components
from unitycli.tools.summaries.scalars import numbers
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.layers import known_tag, layer_index

Scale: TypeAlias = Annotated[Vec3 | None, arg("Local scale.")]
Active: TypeAlias = Annotated[bool | None, arg("Whether the object is active.")]
Tag: TypeAlias = Annotated[str | None, arg("An existing tag.")]
Layer: TypeAlias = Annotated[str | None, arg("A layer's name or number.")]
Static: TypeAlias = Annotated[list[str] | None, arg("Static flags, such as `Batching`; or `all`, `none`.")]
Additions: TypeAlias = Annotated[list[str], arg("Component types to add.")]
Removals: TypeAlias = Annotated[list[str], arg("Component types to remove.")]
ClearedReferences: TypeAlias = Annotated[list[str] | UnsetType, "those that became null"]

_STATIC_FIELD = "m_StaticEditorFlags"
_EVERY_FLAG = 2**31 - 1
_STATIC_FLAGS = {
    "ContributeGI": 1, "Occluder": 2, "Batching": 4, "Navigation": 8, "Occludee": 16, "OffMeshLinkGeneration": 32,
    "ReflectionProbe": 64,
}  # fmt: skip


def _static_mask(words: list[str]) -> int:
    """Takes the flags with or without the `Static` that ends them in C#."""
    known = {name.lower(): bit for name, bit in _STATIC_FLAGS.items()}
    known |= dict.fromkeys(("all", "everything", "true"), _EVERY_FLAG) | dict.fromkeys(("none", "nothing", "false"), 0)
    mask = 0
    for word in words:
        bits = known.get(word.strip().lower().removesuffix("static"))
        if bits is None:
            raise invalid("static", f"'{word}' is no static flag. They are {', '.join(_STATIC_FLAGS)}, all and none.")
        mask |= bits
    return mask


def static_flags(area: Area, node: Node) -> list[str]:
    """Names the object's static flags."""
    (stored,) = area.editor.properties.read(node.id, [_STATIC_FIELD])
    return [name for name, bit in _STATIC_FLAGS.items() if isinstance(stored.value, int) and stored.value & bit]


class ObjectEdit:
    """An edit of one GameObject. It checks its arguments when it is made, so that `apply` only writes."""

    def __init__(
        self,
        editor: Editor,
        owner: Node | str,
        *,
        present: tuple[str, ...] = (components.TRANSFORM,),
        name: str | None = None,
        active: bool | None = None,
        tag: str | None = None,
        layer: str | None = None,
        static: list[str] | None = None,
        add: list[str] | None = None,
        remove: list[str] | None = None,
    ) -> None:
        """`owner` is the object, or the name of one that is yet to be made with the components `present`."""
        self._label = owner if isinstance(owner, str) else owner.path
        self._fields: dict[str, Any] = {
            "name": name and name.strip(),
            "active": active,
            "tag": None if tag is None else known_tag(editor, tag),
            "layer": None if layer is None else layer_index(editor, layer),
        }
        self._static = static
        self._static_mask = _static_mask(static or [])
        self.removed: list[Component] = []
        self.cleared: list[str] = []
        if isinstance(owner, str):
            self._planned = components.plan_additions(editor, owner, present, add or [])
            return
        doomed = [part for name in remove or [] for part in components.matching(editor, owner, name)]
        self._planned = components.plan_additions(editor, owner.path, [p.type for p in owner.components], add or [])
        if doomed:
            self.removed = components.plan_removals(editor, owner, doomed, self._planned)

    def changes(self, **others: Any) -> list[Change]:
        """Lists the changes, with `others` that the caller makes to further properties. None stands for no change."""
        changes = []
        for name, value in (self._fields | {"static": self._static} | others).items():
            if value is not None:
                shown = numbers(value) if isinstance(value, tuple) else value
                changes.append(Change(op="set", target=self._label, property=name, to=shown))
        changes += [Change(op="add_component", target=self._label, type=name) for name in self._planned]
        changes += [Change(op="remove_component", target=self._label, type=part.type) for part in self.removed]
        return changes

    def apply(self, area: Area, node: Node) -> list[Component]:
        """Writes the edit, and gives the components that were added."""
        if any(value is not None for value in self._fields.values()):
            area.stage.update(node.id, **self._fields)
        if self._static is not None:
            (stored,) = area.editor.properties.read(node.id, [_STATIC_FIELD])
            area.editor.properties.write(node.id, [(stored, self._static_mask)])
        name = self._fields["name"] or node.name
        stem = PurePosixPath(area.scope.prefab or "").stem
        if stem and node.parent is None and name != stem:
            area.editor.warnings.append(
                f"Unity names a prefab's root after its file, so it will be '{stem}', not '{name}'. Use `asset rename`."
            )
        added = components.add_all(area, node, self._planned)
        self.cleared = components.remove_all(area, node, self.removed)
        return added


def root_components(ctx: Context, source: str) -> tuple[str, ...]:
    """Lists the components that an instance or a variant starts with. An opaque model shows only its Transform."""
    if extension_of(source) in ("prefab", *MODEL_EXTENSIONS):
        try:
            return tuple(part.type for part in Area(ctx, Scope(prefab=source)).prefab_root().components)
        except ToolError as error:
            if error.code != "editor_required":
                raise
    return (components.TRANSFORM,)
