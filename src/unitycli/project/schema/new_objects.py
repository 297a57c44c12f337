"""The body of a new component or ScriptableObject, as Unity writes it."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from unitycli.engine.asset_types import SCRIPT_FILE_ID
from unitycli.engine.builtin_assets import DEFAULT_RESOURCES
from unitycli.engine.catalog import SCRIPT_CLASS_ID, UnityClass
from unitycli.engine.catalog.serialized import SERIALIZED_VERSION
from unitycli.errors import editor_required, not_allowed
from unitycli.formats.unityyaml import NULL, Reference, as_read
from unitycli.project.schema.managed import ManagedObjects
from unitycli.project.schema.raw import default_of
from unitycli.project.schema.shape import ClassLayout

if TYPE_CHECKING:
    from unitycli.project.schema import Schema

_NAMES_ITS_CLASS_SINCE = (6000, 2)
_ANY_FILE_NAME_SINCE = (2022, 2)
# The size of each built-in mesh: cube, cylinder, sphere, capsule, plane and quad.
_MESH_SIZES = {
    10202: (1, 1, 1),
    10206: (1, 2, 1),
    10207: (1, 1, 1),
    10208: (1, 2, 1),
    10209: (10, 0, 10),
    10210: (1, 1, 0),
}
_FITTED_TO_MESH = ("BoxCollider", "SphereCollider", "CapsuleCollider")
_FITTED_TO_SPRITE = ("BoxCollider2D", "CircleCollider2D", "CapsuleCollider2D", "PolygonCollider2D")


class NewObject(NamedTuple):
    class_id: int
    type_name: str
    fields: dict[str, Any]


class Sibling(NamedTuple):
    """A component that the object has already. `reference` may add a document, so it is called only if needed."""

    reference: Callable[[], Reference]
    class_id: int
    type_name: str
    data: dict[str, Any]


def new_object(schema: "Schema", layout: ClassLayout, verb: str) -> NewObject:
    described = layout.described
    if described.abstract:
        raise not_allowed(f"{described.name} is abstract. Use one of its subclasses.")
    if not schema.types.is_installed(described):
        remedy = "Add it with the packages tool first."
        raise not_allowed(f"{described.name} is part of {described.package}, which the project lacks. {remedy}")
    if not described.creatable:
        reason = "its defaults are" if layout.bases_known else "its source, or that of a base class, is"
        raise editor_required(f"{verb} {described.name} ({reason} not on disk)")
    fields: dict[str, Any] = (
        {SERIALIZED_VERSION: str(described.leading_version)} if described.leading_version > 1 else {}
    )
    fields |= {
        "m_ObjectHideFlags": "0",
        "m_CorrespondingSourceObject": NULL,
        "m_PrefabInstance": NULL,
        "m_PrefabAsset": NULL,
    }
    if described.is_component or described.class_id == SCRIPT_CLASS_ID:
        fields["m_GameObject"] = NULL
    defaults = ((field.name, default_of(field)) for field in layout.fields())
    fields |= {name: default for name, default in defaults if default is not None}
    if described.class_id != SCRIPT_CLASS_ID:
        return NewObject(described.class_id, described.name, fields)
    guid, assembly = (described.guid, described.assembly) if described.guid else _script_of(schema, described)
    fields["m_Script"] = Reference(SCRIPT_FILE_ID, guid, 3)
    if schema.version >= _NAMES_ITS_CLASS_SINCE:
        fields["m_EditorClassIdentifier"] = f"{assembly}::{described.full_name}"
    return NewObject(SCRIPT_CLASS_ID, "MonoBehaviour", ManagedObjects({}).stored_in(fields))


def _script_of(schema: "Schema", described: UnityClass) -> tuple[str, str]:
    """The GUID and the assembly of one of the project's classes, if Unity could load it."""
    registry = schema.types
    path = registry.path_of(described.full_name)
    main = registry.sources.of_script(path)
    is_named_well = path.endswith(f"/{described.name}.cs") or schema.version >= _ANY_FILE_NAME_SINCE
    if main is None or main.declaration.full_name != described.full_name or not is_named_well:
        raise not_allowed(f"Unity cannot load {described.name} from '{path}'. Move the class to {described.name}.cs.")
    if registry.sources.has_errors(path):
        raise not_allowed(f"'{path}' has a syntax error, so its fields are not known. `script.validate` shows where.")
    assembly = registry.assemblies.of(path)
    if assembly.editor_only and described.is_component:
        raise not_allowed(
            f"{described.name} is an Editor script, which Unity does not attach. Move it out of {assembly.name}."
        )
    if registry.scripts.overloads(registry.sources.symbol(main), "Reset"):
        schema.warn(f"{described.name}.Reset() was not run, because that needs the Editor.")
    # A script that another program wrote has no .meta file until Unity sees it.
    return schema.database.guid_of(path) or schema.database.add_meta(path), assembly.name


def fit_to_object(schema: "Schema", described: UnityClass, fields: dict[str, Any], siblings: Iterable[Sibling]) -> None:
    """Does what Unity does on adding a component: it takes up the object's mesh, graphic or renderer."""

    def sibling(base: str) -> Sibling | None:
        layouts = ((each, schema.layout(each.class_id, each.type_name, each.data)) for each in siblings)
        return next((each for each, layout in layouts if layout.described.is_a(base)), None)

    def content(base: str, key: str) -> Reference:
        found = sibling(base)
        reference: Reference = found.data.get(key, NULL) if found else NULL
        return reference

    engine_name = described.name if described.class_id != SCRIPT_CLASS_ID else ""
    if engine_name == "MeshCollider":
        fields["m_Mesh"] = content("UnityEngine.MeshFilter", "m_Mesh")
    elif engine_name in _FITTED_TO_MESH and not (mesh := content("UnityEngine.MeshFilter", "m_Mesh")).is_null:
        if mesh.guid == DEFAULT_RESOURCES and mesh.file_id in _MESH_SIZES:
            fields |= as_read(_fitted(engine_name, *_MESH_SIZES[mesh.file_id]))
        else:
            schema.warn(f"The {engine_name} has the default size: only the Editor can fit it to the mesh.")
    elif engine_name in _FITTED_TO_SPRITE and not content("UnityEngine.SpriteRenderer", "m_Sprite").is_null:
        schema.warn(f"The {engine_name} has the default shape: only the Editor can fit it to the sprite.")
    elif described.is_a("UnityEngine.UI.Selectable") and (graphic := sibling("UnityEngine.UI.Graphic")):
        fields["m_TargetGraphic"] = graphic.reference()
    elif described.is_a("TMPro.TMP_Text"):
        _default_font(schema, fields)
        if "m_renderer" in fields and (renderer := sibling("UnityEngine.MeshRenderer")):
            fields["m_renderer"] = renderer.reference()


def _fitted(collider: str, x: float, y: float, z: float) -> dict[str, Any]:
    if collider == "BoxCollider":
        return {"m_Size": {"x": x, "y": y, "z": z}}
    if collider == "SphereCollider":
        return {"m_Radius": max(x, y, z) / 2}
    return {"m_Radius": max(x, z) / 2, "m_Height": y}


def _default_font(schema: "Schema", fields: dict[str, Any]) -> None:
    paths = (path for path in schema.database.files(".asset") if path.endswith("/Resources/TMP Settings.asset"))
    font = schema.main_data(next(paths, "")).get("m_defaultFontAsset", NULL)
    if font.is_null:
        schema.warn(
            "The text has no font yet. In the Editor, use Window > TextMeshPro > Import TMP Essential Resources."
        )
    else:
        fields |= {"m_fontAsset": font, "m_sharedMaterial": schema.font_material(font) or NULL}
