"""Writes a model's GameObjects and components as the text of a prefab, with the fields that are established."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from unitycli.engine.geometry import Pose, Quaternion
from unitycli.formats.model_files import ModelFile, UnreadableModel
from unitycli.formats.unityyaml import NULL, Reference, UnityFile
from unitycli.project.importers.models import poses
from unitycli.project.importers.models.settings import CLASS_IDS, LEGACY, NO_AVATAR, NO_RIG, ModelSettings
from unitycli.project.importers.models.sub_assets import ModelAssets
from unitycli.project.importers.models.tree import PlacedNode, arrange

_LOD_NAME = re.compile(r"_LOD[0-9]+\Z")
# The kinds of node that become a component of that class, and the setting that lets them.
_OPTIONAL = {"Camera": "meshes.importCameras", "Light": "meshes.importLights"}
_ENABLED = {"m_Enabled": 1}


class _Part(Struct, frozen=True):
    """A component. A field that is None is not known, and if it is `partial`, neither are those that it lacks."""

    class_name: str
    fields: dict[str, Any]
    partial: bool = False


class ModelPrefab:
    """The prefab that Unity makes of a model. Making it may raise `UnreadableModel`."""

    def __init__(self, file: ModelFile, settings: ModelSettings, assets: ModelAssets, name: str, unit: float) -> None:
        self._settings, self._assets, self._unit = settings, assets, unit
        self._axes: Quaternion = poses.axis_rotation(file.settings)
        self._tops = set(file.tops)
        self._placed = {each.node: each for each in arrange(file, settings)}
        self._hidden: set[PlacedNode | None] = set()
        self._file = UnityFile.new()
        self.partial: list[int] = []
        self.root_parts: list[tuple[int, str]] = []  # the fileID and class of the root and of its components
        for placed in self._placed.values():
            self._add_game_object(placed, placed.name if placed.parent else name)
        self.text = self._file.to_bytes()

    def _id(self, class_name: str, placed: PlacedNode | None) -> Reference:
        return Reference(self._settings.part_id(class_name, placed.name, placed.path)) if placed else NULL

    def _add_game_object(self, placed: PlacedNode, name: str) -> None:
        if placed.parent in self._hidden or poses.number(placed.node.numbers, "Visibility", 1) != 1:
            self._hidden.add(placed)
        parts = [self._transform(placed), *self._components(placed)]
        listed = [{"component": self._id(part.class_name, placed)} for part in parts]
        fields = {
            "serializedVersion": 6,
            "m_Component": listed,
            "m_Layer": 0,
            "m_Name": name,
            "m_TagString": "Untagged",
        }
        self._add(placed, "GameObject", fields | {"m_StaticEditorFlags": 0, "m_IsActive": 1}, is_partial=False)
        for part in parts:
            known = {key: value for key, value in part.fields.items() if value is not None}
            is_partial = part.partial or len(known) < len(part.fields)
            self._add(placed, part.class_name, {"m_GameObject": self._id("GameObject", placed), **known}, is_partial)

    def _add(self, placed: PlacedNode, class_name: str, fields: dict[str, Any], is_partial: bool) -> None:
        file_id = self._id(class_name, placed).file_id
        if file_id in self._file or abs(file_id) >= 2**63:
            raise UnreadableModel(f"its import settings give the fileID {file_id}, which is taken or too large")
        self._file.add(CLASS_IDS[class_name], file_id, class_name, fields, position="end")
        if is_partial:
            self.partial.append(file_id)
        if placed.parent is None:
            self.root_parts.append((file_id, class_name))

    def _is_imported_as(self, kind: str) -> bool:
        return kind in _OPTIONAL and bool(self._settings.number(_OPTIONAL[kind]))

    def _transform(self, placed: PlacedNode) -> _Part:
        node, pose = placed.node, Pose()
        parent = None if node in self._tops or placed.parent is None else placed.parent.node
        if parent or node in self._tops:
            pose = poses.local_pose(node, parent, self._axes, self._unit)
        # Unity turns a camera or a light to face along Z, and its children back.
        is_turned_back = parent is not None and self._is_imported_as(parent.kind)
        fields = {
            "m_LocalRotation": None if is_turned_back or self._is_imported_as(node.kind) else _axes(pose.rotation),
            "m_LocalPosition": None if is_turned_back else _axes(pose.position),
            "m_LocalScale": _axes(pose.scale),
            "m_Children": [self._id("Transform", child) for child in placed.children],
            "m_Father": self._id("Transform", placed.parent),
            "m_LocalEulerAnglesHint": _axes((0, 0, 0)),
        }
        return _Part("Transform", fields, partial=node.starts_elsewhere and self._settings.imports_animation)

    def _components(self, placed: PlacedNode) -> Iterator[_Part]:
        node, settings = placed.node, self._settings
        if node.geometry:
            yield from self._mesh_components(placed)
        if self._is_imported_as(node.kind):
            yield _Part(node.kind, {}, partial=True)
        if placed.parent:
            return
        if settings.avatar != NO_AVATAR:
            yield _Part("Animator", _ENABLED | {"m_Avatar": self._assets.avatar, "m_Controller": NULL}, partial=True)
        if settings.rig == LEGACY:
            yield _Part("Animation", _ENABLED, partial=True)
        if any(each.geometry and _LOD_NAME.search(each.name) for each in self._placed):
            yield _Part("LODGroup", _ENABLED, partial=True)

    def _mesh_components(self, placed: PlacedNode) -> Iterator[_Part]:
        node, settings = placed.node, self._settings
        mesh = {"m_Mesh": self._assets.mesh(node)}
        may_be_off = placed in self._hidden and settings.number("meshes.importVisibility")
        renderer = {
            "m_Enabled": None if may_be_off else 1,
            "m_CastShadows": 1,
            "m_ReceiveShadows": 1,
            "m_Materials": self._assets.materials(node),
        }
        bones = [self._placed.get(bone) for bone in node.bones] if settings.rig != NO_RIG else []
        if bones or (node.has_blend_shapes and settings.number("meshes.importBlendShapes", 1)):
            known = list(filter(None, bones))
            skin = {
                "m_Bones": [self._id("Transform", bone) for bone in known],
                "m_RootBone": self._id("Transform", _common_ancestor(known)),
            }
            yield _Part("SkinnedMeshRenderer", renderer | mesh | (skin if known == bones else {}), partial=True)
        else:
            yield _Part("MeshFilter", mesh)
            yield _Part("MeshRenderer", renderer)
        if settings.number("meshes.addColliders"):
            yield _Part("MeshCollider", mesh)


def _axes(numbers: tuple[float, ...]) -> dict[str, float]:
    # Adding zero drops the sign of a zero that was mirrored.
    return {axis: round(number, 12) + 0.0 for axis, number in zip("xyzw", numbers, strict=False)}


def _common_ancestor(bones: list[PlacedNode]) -> PlacedNode | None:
    levels = zip(*(bone.ancestry() for bone in bones), strict=False)
    shared = [level[0] for level in levels if len(set(level)) == 1]
    return shared[-1] if shared else None
