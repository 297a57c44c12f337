"""The assets that come with Unity itself. Callers name them as `builtin:Cube`."""

from typing import Literal, TypeAlias

from unitycli.engine.values import Ref

# The meshes that `GameObject.CreatePrimitive` offers.
Primitive: TypeAlias = Literal["Cube", "Sphere", "Capsule", "Cylinder", "Plane", "Quad"]

# The GUIDs of the two files that hold the built-in assets.
DEFAULT_RESOURCES = "0000000000000000e000000000000000"
BUILTIN_EXTRA = "0000000000000000f000000000000000"
# The engine's classes that are saved as scripts, with the fileID of that script in DEFAULT_RESOURCES.
BUILT_IN_SCRIPTS = {
    "UnityEngine.Tilemaps.Tile": 13312,
    "UnityEngine.UIElements.PanelSettings": 19101,
    "UnityEngine.UIElements.UIDocument": 19102,
}

_FILE_IDS = {
    (DEFAULT_RESOURCES, "Mesh"): {
        "Cube": 10202,
        "Cylinder": 10206,
        "Sphere": 10207,
        "Capsule": 10208,
        "Plane": 10209,
        "Quad": 10210,
    },
    (DEFAULT_RESOURCES, "Font"): {"LegacyRuntime": 10102},
    (BUILTIN_EXTRA, "Material"): {
        "Default-Material": 10303,
        "Default-ParticleSystem": 10308,
        "Default-Skybox": 10304,
        "Sprites-Default": 10754,
    },
    (BUILTIN_EXTRA, "Shader"): {
        "Standard": 46,
        "Standard (Specular setup)": 45,
        "Unlit/Color": 10755,
        "Unlit/Texture": 10752,
        "Unlit/Transparent": 10750,
        "Sprites/Default": 10753,
        "UI/Default": 10770,
    },
    (BUILTIN_EXTRA, "Sprite"): {
        "Checkmark": 10901,
        "UISprite": 10905,
        "Background": 10907,
        "InputFieldBackground": 10911,
        "Knob": 10913,
        "DropdownArrow": 10915,
        "UIMask": 10917,
    },
}

BUILT_IN_ASSETS = [
    Ref(guid=guid, file_id=file_id, name=name, type=f"UnityEngine.{class_name}")
    for (guid, class_name), file_ids in _FILE_IDS.items()
    for name, file_id in file_ids.items()
]
_BY_ID = {(ref.guid, ref.file_id): ref for ref in BUILT_IN_ASSETS}


def particle_material(pipeline: str) -> Ref:
    """The material that a new particle system has in a render pipeline."""
    guid = {"urp": "e823cd5b5d27c0f4b8256e7c12ee3e6d", "hdrp": "b739a3f02ff77bf48b7636e64c3e3b4c"}.get(pipeline)
    return Ref(guid=guid, file_id=2100000, type="UnityEngine.Material") if guid else _BY_ID[BUILTIN_EXTRA, 10308]


def is_built_in(guid: str) -> bool:
    """Whether the GUID is that of one of Unity's own resource files."""
    return guid.startswith("0000000000000000")


def built_in_asset(guid: str, file_id: int) -> Ref | None:
    """The built-in asset with these ids, if it is one that callers can name."""
    return _BY_ID.get((guid, file_id))
