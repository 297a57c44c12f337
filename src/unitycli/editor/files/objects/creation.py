"""New objects that need more than their own file: instances, primitives, components, and a new scene's contents."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from unitycli.editor import geometry
from unitycli.editor.builtin_assets import BUILT_IN_ASSETS
from unitycli.editor.files.objects import poses, structure
from unitycli.editor.files.objects.entities import SCENE_ROOTS, Entity, GameObject
from unitycli.editor.files.objects.formats import CLASS_NAME
from unitycli.editor.files.objects.library import MAX_PREFAB_DEPTH, check_size
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.objects.writer import Writer
from unitycli.editor.files.schema.creation import Sibling
from unitycli.editor.port import Primitive
from unitycli.errors import not_allowed, not_found
from unitycli.unityyaml import Reference, UnityFile

if TYPE_CHECKING:
    from unitycli.editor.files.objects.access import Objects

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
    objects: "Objects", writer: Writer, path: str, parent: GameObject | None, name: str | None = None
) -> GameObject:
    editor, model = objects.editor, writer.model
    guid = editor.database.guid_of(path)
    if not guid:
        raise not_found(f"'{path}' has no .meta file, so nothing can refer to it. Let Unity import it first.")
    if path.casefold().endswith(".prefab"):
        require_nestable(objects.model(path), model)
    source = objects.library.source(guid)
    if source.kind == "missing" or source.path != path:
        cause = "has no root GameObject" if source.path == path else f"has the same GUID as '{source.path}'"
        raise not_allowed(f"'{path}' {cause}. `unitycli check` shows what is wrong with it.")
    return structure.instantiate(writer, guid, source, name or PurePosixPath(path).stem, parent)


def require_nestable(inner: Model, outer: Model) -> None:
    check_size(outer.path, len(outer.entities) + len(inner.entities))
    level = {inner}
    for _ in range(MAX_PREFAB_DEPTH - (not outer.is_scene)):
        if any(each.path == outer.path for each in level):
            raise not_allowed(f"'{outer.path}' would contain itself through '{inner.path}'. Use another prefab.")
        level = {source.model for each in level for source in each.sources.values() if source.model}
        if not level:
            return
    raise not_allowed(f"Prefabs cannot be nested more than {MAX_PREFAB_DEPTH} deep. Unpack some of '{inner.path}'.")


def add_component(objects: "Objects", writer: Writer, owner: GameObject, type_name: str, **values: Any) -> Entity:
    def siblings() -> Iterator[Sibling]:
        for each in list(owner.components):
            if each.origin:
                reference = partial(Reference, each.file_id)
                yield Sibling(reference, each.class_id, each.type_name, writer.model.data(each))

    if type_name == "UnityEngine.RectTransform":
        return structure.make_rect(writer, owner)
    new = objects.editor.schema.new_component(type_name, siblings())
    if CLASS_NAME in new.fields and not writer.style.names_classes:
        values[CLASS_NAME] = ""
    return structure.add_component(writer, owner, new.class_id, new.type_name, {**new.fields, **values})


def _built_in(name: str) -> Reference:
    return next(Reference(ref.file_id, ref.guid) for ref in BUILT_IN_ASSETS if ref.name == name)


def shape(objects: "Objects", writer: Writer, target: GameObject, primitive: Primitive) -> None:
    mesh = _built_in(primitive)
    material = _PIPELINE_MATERIALS.get(objects.editor.settings.pipeline()) or _built_in("Default-Material")
    collider, values = _COLLIDERS.get(primitive, ("MeshCollider", {"m_Mesh": mesh}))
    add_component(objects, writer, target, "UnityEngine.MeshFilter", m_Mesh=mesh)
    add_component(objects, writer, target, "UnityEngine.MeshRenderer", m_Materials=[material])
    add_component(objects, writer, target, f"UnityEngine.{collider}", **values)


def fill_scene(objects: "Objects", writer: Writer) -> None:
    """What Unity's default scene has."""
    model = writer.model
    settings = Path(__file__).with_name("scene-settings.txt").read_bytes()
    for document in UnityFile.parse(settings):
        model.file.add_copy(document, {})
    if objects.editor.schema.version >= _SCENE_ROOTS_SINCE:
        fields = {"m_ObjectHideFlags": "0", "m_Roots": []}
        model.scene_roots = model.file.add(SCENE_ROOTS, _SCENE_ROOTS_ID, "SceneRoots", fields)

    camera = structure.create(writer, "Main Camera", None)
    writer.set_fields(camera, {"m_TagString": "MainCamera"})
    poses.set_pose(writer, camera, (0, 1, -10), None, None, None)
    add_component(objects, writer, camera, "UnityEngine.Camera", m_Depth="-1")
    add_component(objects, writer, camera, "UnityEngine.AudioListener")

    sun, angles = structure.create(writer, "Directional Light", None), (50.0, -30.0, 0.0)
    poses.set_pose(writer, sun, (0, 3, 0), geometry.from_euler(angles), angles, None)
    color = {"r": "1", "g": "0.95686275", "b": "0.8392157", "a": "1"}
    light = add_component(objects, writer, sun, "UnityEngine.Light", m_Type="1", m_Color=color)
    writer.set_fields(light, {"m_Shadows": {**model.data(light)["m_Shadows"], "m_Type": "2"}})
