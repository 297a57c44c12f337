"""What an asset is: the class and the fileID of its main object, where the file's extension decides them."""

from msgspec import Struct

GAME_OBJECT_CLASS = "UnityEngine.GameObject"
TEXTURE = "UnityEngine.Texture2D"
CUBEMAP = "UnityEngine.Cubemap"
IDS_PER_CLASS = 100_000  # a main object's fileID is usually its class id times this
SCRIPT_FILE_ID = 11500000
SHADER_FILE_ID = 4800000
SHADER_GRAPH_ID = -6465566751694194690  # the fileID of the shader in any Shader Graph
THEME_ID = -4733365628477956816  # the fileID of the style sheet in any theme
JSON_ASSETS = ("asmdef", "inputactions")
MODEL_EXTENSIONS = ("fbx", "obj", "blend", "dae", "3ds", "dxf", "max", "ma", "mb", "c4d", "skp")

_EXTENSIONS = {
    GAME_OBJECT_CLASS: " ".join(("prefab", *MODEL_EXTENSIONS)),
    TEXTURE: "png jpg jpeg tga psd psb tif tiff bmp gif exr hdr iff pict dds ktx pvr",
    "UnityEditor.SceneAsset": "unity",
    "UnityEditor.MonoScript": "cs",
    "UnityEditor.ShaderInclude": "hlsl cginc",
    "UnityEditor.Animations.AnimatorController": "controller",
    "UnityEditorInternal.AssemblyDefinitionAsset": "asmdef",
    "UnityEditorInternal.AssemblyDefinitionReferenceAsset": "asmref",
    "UnityEngine.AnimationClip": "anim",
    "UnityEngine.AnimatorOverrideController": "overridecontroller",
    "UnityEngine.AudioClip": "wav mp3 ogg aif aiff flac mod it s3m xm",
    "UnityEngine.ComputeShader": "compute",
    "UnityEngine.Font": "ttf otf ttc",
    "UnityEngine.InputSystem.InputActionAsset": "inputactions",
    "UnityEngine.Material": "mat",
    "UnityEngine.Shader": "shader shadergraph",
    "UnityEngine.TextAsset": "txt json xml md csv yaml html htm bytes fnt",
    "UnityEngine.U2D.SpriteAtlas": "spriteatlas spriteatlasv2",
    "UnityEngine.UIElements.StyleSheet": "uss",
    "UnityEngine.UIElements.ThemeStyleSheet": "tss",
    "UnityEngine.UIElements.VisualTreeAsset": "uxml",
    "UnityEngine.VFX.VisualEffectAsset": "vfx",
    "UnityEngine.Video.VideoClip": "mp4 mov webm avi m4v ogv",
}
# The files that each of these importers takes. Unity chooses by the extension, whatever the .meta file says.
IMPORTED_EXTENSIONS = {
    "PrefabImporter": "prefab",
    "ModelImporter": " ".join((*MODEL_EXTENSIONS, "jas", "lxo")),
    "TextureImporter": f"{_EXTENSIONS[TEXTURE]} pic pct astc",
    "AudioImporter": _EXTENSIONS["UnityEngine.AudioClip"],
    "ShaderImporter": "shader cginc cg hlsl glslinc",
    "NativeFormatImporter": "anim animset asset blendtree brush buildreport colors controller cubemap curves "
    "curvesnormalized flare fontsettings giparams gradients guiskin ht lighting mask mat mesh mixer overridecontroller "
    "particlecurves particlecurvessigned particledoublecurves particledoublecurvessigned physicmaterial "
    "physicsmaterial physicsmaterial2d playable prefab preset rendertexture scenetemplate shadervariants signal "
    "spriteatlas state statemachine terrainlayer texture2d transition vfx vfxblock vfxoperator webcamtexture",
}
_TYPES = {extension: name for name, extensions in _EXTENSIONS.items() for extension in extensions.split()}


class Asset(Struct, frozen=True, kw_only=True):
    """A file or a folder that Unity imports."""

    path: str
    guid: str  # empty until it has a .meta file
    type: str  # full class name of the main object; `Folder`, or `Unknown`
    is_folder: bool


def extension_of(path: str) -> str:
    """The file's extension in lower case, without its dot."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if stem else ""


def extensions_of(*class_names: str) -> frozenset[str]:
    """The extensions of the files whose main object is of one of these classes."""
    return frozenset(extension for extension, name in _TYPES.items() if name in class_names)


def type_by_extension(path: str) -> str | None:
    """The full class name of the main object; None if the extension does not decide it."""
    return _TYPES.get(extension_of(path))
