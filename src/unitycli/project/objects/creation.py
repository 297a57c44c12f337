"""New objects that need more than their own file: instances, primitives, components, and a new scene's contents."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from unitycli.engine import geometry
from unitycli.engine.builtin_assets import BUILT_IN_ASSETS, Primitive
from unitycli.engine.class_ids import SCENE_ROOTS
from unitycli.engine.prefabs import MAX_PREFAB_DEPTH
from unitycli.errors import not_allowed, not_found
from unitycli.formats.unityyaml import Reference, UnityFile
from unitycli.project.editing import poses, structure
from unitycli.project.editing.document_style import CLASS_NAME
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.entities import GameObject, UnityObject
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.loader import check_size
from unitycli.project.schema.new_objects import Sibling

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects

_PIPELINE_MATERIALS = {
    "urp": Reference(2100000, "31321ba15b8f8eb4c954353edc038b1d", 2),
    "hdrp": Reference(2100000, "73c176f402d2c2f4d929aa5da7585d17", 2),
}
_COLLIDERS: dict[str, tuple[str, dict[str, Any]]] = {
    "Cube": ("BoxCollider", {}),
    "Sphere": ("SphereCollider", {}),
    "Capsule": ("CapsuleCollider", {"m_Height": "2"}),
    "Cylinder": ("CapsuleCollider", {"m_Height": "2"}),
}
_SCENE_ROOTS_SINCE = (2022, 3)
_SCENE_ROOTS_ID = (1 << 63) - 1


def instantiate(
    objects: "ProjectObjects", writer: Writer, path: str, parent: GameObject | None, name: str | None = None
) -> GameObject:
    project, hierarchy = objects.project, writer.hierarchy
    guid = project.database.guid_of(path)
    if not guid:
        raise not_found(f"'{path}' has no .meta file, so nothing can refer to it. Let Unity import it first.")
    if path.casefold().endswith(".prefab"):
        require_nestable(objects.hierarchy(path), hierarchy)
    source = objects.loader.source(guid)
    if source.kind == "missing" or source.path != path:
        cause = "has no root GameObject" if source.path == path else f"has the same GUID as '{source.path}'"
        raise not_allowed(f"'{path}' {cause}. `unitycli check` shows what is wrong with it.")
    return structure.instantiate(writer, guid, source, name or PurePosixPath(path).stem, parent)


def require_nestable(inner: Hierarchy, outer: Hierarchy) -> None:
    check_size(outer.path, len(outer.objects) + len(inner.objects))
    level = {inner}
    for _ in range(MAX_PREFAB_DEPTH - (not outer.is_scene)):
        if any(each.path == outer.path for each in level):
            raise not_allowed(f"'{outer.path}' would contain itself through '{inner.path}'. Use another prefab.")
        level = {source.hierarchy for each in level for source in each.sources.values() if source.hierarchy}
        if not level:
            return
    raise not_allowed(f"Prefabs cannot be nested more than {MAX_PREFAB_DEPTH} deep. Unpack some of '{inner.path}'.")


def add_component(
    objects: "ProjectObjects", writer: Writer, owner: GameObject, type_name: str, **values: Any
) -> UnityObject:
    def siblings() -> Iterator[Sibling]:
        for each in list(owner.components):
            if each.origin:
                reference = partial(Reference, each.file_id)
                yield Sibling(reference, each.class_id, each.type_name, writer.hierarchy.data(each))

    if type_name == "UnityEngine.RectTransform":
        return structure.make_rect(writer, owner)
    new = objects.project.schema.new_component(type_name, siblings())
    if CLASS_NAME in new.fields and not writer.style.names_classes:
        values[CLASS_NAME] = ""
    return structure.add_component(writer, owner, new.class_id, new.type_name, {**new.fields, **values})


def _built_in(name: str) -> Reference:
    return next(Reference(ref.file_id, ref.guid) for ref in BUILT_IN_ASSETS if ref.name == name)


def shape(objects: "ProjectObjects", writer: Writer, target: GameObject, primitive: Primitive) -> None:
    mesh = _built_in(primitive)
    material = _PIPELINE_MATERIALS.get(objects.project.settings.pipeline()) or _built_in("Default-Material")
    collider, values = _COLLIDERS.get(primitive, ("MeshCollider", {"m_Mesh": mesh}))
    add_component(objects, writer, target, "UnityEngine.MeshFilter", m_Mesh=mesh)
    add_component(objects, writer, target, "UnityEngine.MeshRenderer", m_Materials=[material])
    add_component(objects, writer, target, f"UnityEngine.{collider}", **values)


def fill_scene(objects: "ProjectObjects", writer: Writer) -> None:
    """What Unity's default scene has."""
    hierarchy = writer.hierarchy
    settings = Path(__file__).with_name("scene-settings.txt").read_bytes()
    for document in UnityFile.parse(settings):
        hierarchy.file.add_copy(document, {})
    if objects.project.schema.version >= _SCENE_ROOTS_SINCE:
        fields = {"m_ObjectHideFlags": "0", "m_Roots": []}
        hierarchy.scene_roots = hierarchy.file.add(SCENE_ROOTS, _SCENE_ROOTS_ID, "SceneRoots", fields)

    camera = structure.create(writer, "Main Camera", None)
    writer.set_fields(camera, {"m_TagString": "MainCamera"})
    poses.set_pose(writer, camera, (0, 1, -10), None, None, None)
    add_component(objects, writer, camera, "UnityEngine.Camera", m_Depth="-1")
    add_component(objects, writer, camera, "UnityEngine.AudioListener")

    sun, angles = structure.create(writer, "Directional Light", None), (50.0, -30.0, 0.0)
    poses.set_pose(writer, sun, (0, 3, 0), geometry.from_euler(angles), angles, None)
    color = {"r": "1", "g": "0.95686275", "b": "0.8392157", "a": "1"}
    light = add_component(objects, writer, sun, "UnityEngine.Light", m_Type="1", m_Color=color)
    writer.set_fields(light, {"m_Shadows": {**hierarchy.data(light)["m_Shadows"], "m_Type": "2"}})
