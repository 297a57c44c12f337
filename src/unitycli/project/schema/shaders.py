"""Shaders as the files show them: how a material refers to one, and the properties that it declares."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from unitycli.engine.asset_types import SHADER_FILE_ID, SHADER_GRAPH_ID
from unitycli.engine.builtin_assets import BUILTIN_EXTRA
from unitycli.errors import ToolError, invalid, not_found, suggestion
from unitycli.formats.json_files import json_object
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import NULL, Reference
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.database.path_guard import guard
from unitycli.project.settings.settings import ProjectSettings
from unitycli.storage.workspace import Workspace

NO_TEXTURE = {"m_Texture": NULL, "m_Scale": {"x": 1, "y": 1}, "m_Offset": {"x": 0, "y": 0}}
_WHITE, _BLACK = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)

_COMMENT_OR_STRING = lazy_regex(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_NAME = lazy_regex(r'\bShader\s+"([^"\n]*)"')
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PROPERTY = lazy_regex(r'\b(\w+)\s*\(\s*"[^"\n]*"\s*,\s*(\w+)[^=\n]{0,200}=\s*(\([^)\n]*\)|[^\s]*)')


class Shader(NamedTuple):
    """The properties are those that a new material saves. Unity takes any other's value from the shader."""

    reference: Reference
    textures: tuple[str, ...] = ()
    floats: dict[str, float] = {}
    colors: dict[str, tuple[float, ...]] = {}
    integers: dict[str, int] = {}
    tags: dict[str, str] = {}


def _known(reference: Reference, textures: str, floats: str, **colors: tuple[float, ...]) -> Shader:
    numbers = {name: float(value) for name, _, value in (word.partition("=") for word in floats.split())}
    tags = {"RenderType": "Opaque"} if "_Surface" in numbers else {}
    return Shader(reference, tuple(textures.split()), numbers, colors, {}, tags)


def _built_in(file_id: int) -> Reference:
    return Reference(file_id, BUILTIN_EXTRA, 0)


def _packaged(guid: str) -> Reference:
    return Reference(SHADER_FILE_ID, guid, 3)


_LIT_MAPS = "_BumpMap _DetailAlbedoMap _DetailMask _DetailNormalMap _EmissionMap _MetallicGlossMap _OcclusionMap"
_LIT_FLOATS = "_BumpScale=1 _DetailNormalMapScale=1 _Metallic=0 _OcclusionStrength=1 _SmoothnessTextureChannel=0"
_OPAQUE = "_Cutoff=0.5 _DstBlend=0 _SrcBlend=1 _ZWrite=1"
_URP_OPAQUE = f"{_OPAQUE} _AlphaClip=0 _Blend=0 _Cull=2 _QueueOffset=0 _Surface=0"
_URP, _HDRP = "Universal Render Pipeline/", "HDRP/"
_DEFAULTS = {"builtin": "Standard", "urp": _URP + "Lit", "hdrp": _HDRP + "Lit"}
_PACKAGES = {_URP: "com.unity.render-pipelines.universal", _HDRP: "com.unity.render-pipelines.high-definition"}
_KNOWN = {
    "Standard": _known(
        _built_in(46),
        f"{_LIT_MAPS} _MainTex _ParallaxMap",
        f"{_LIT_FLOATS} {_OPAQUE} _GlossMapScale=1 _Glossiness=0.5 _GlossyReflections=1 _Mode=0 _Parallax=0.02 "
        "_SpecularHighlights=1 _UVSec=0",
        _Color=_WHITE,
        _EmissionColor=_BLACK,
    ),
    "Unlit/Color": _known(_built_in(10755), "", "", _Color=_WHITE),
    "Unlit/Texture": _known(_built_in(10752), "_MainTex", ""),
    "Unlit/Transparent": _known(_built_in(10750), "_MainTex", ""),
    "Sprites/Default": _known(_built_in(10753), "_MainTex", "", _Color=_WHITE),
    "UI/Default": _known(_built_in(10770), "_MainTex", "", _Color=_WHITE),
    _URP + "Lit": _known(
        _packaged("933532a4fcc9baf4fa0491de14d08ed7"),
        f"{_LIT_MAPS} _BaseMap _MainTex _ParallaxMap _SpecGlossMap",
        f"{_LIT_FLOATS} {_URP_OPAQUE} _ClearCoatMask=0 _ClearCoatSmoothness=0 _DetailAlbedoMapScale=1 "
        "_EnvironmentReflections=1 _Parallax=0.005 _ReceiveShadows=1 _Smoothness=0.5 _SpecularHighlights=1 "
        "_WorkflowMode=1",
        _BaseColor=_WHITE,
        _Color=_WHITE,
        _EmissionColor=_BLACK,
        _SpecColor=(0.2, 0.2, 0.2, 1.0),
    ),
    _URP + "Simple Lit": _known(
        _packaged("8d2bb70cbf9db8d4da26e15b26e74248"),
        "_BaseMap _BumpMap _EmissionMap _SpecGlossMap",
        f"{_URP_OPAQUE} _ReceiveShadows=1 _Smoothness=0.5",
        _BaseColor=_WHITE,
        _EmissionColor=_BLACK,
    ),
    _URP + "Unlit": _known(_packaged("650dd9526735d5b46b79224bc6e94025"), "_BaseMap", _URP_OPAQUE, _BaseColor=_WHITE),
    _HDRP + "Lit": _known(
        _packaged("6e4ae4064600d784cac1e41a9e6f2e59"),
        "_BaseColorMap _EmissiveColorMap _MaskMap _NormalMap",
        "_Metallic=0 _NormalScale=1 _Smoothness=0.5",
        _BaseColor=_WHITE,
        _EmissiveColor=_BLACK,
    ),
    _HDRP + "Unlit": _known(_packaged("c4edd00ff2db5b24391a4fcb1762e459"), "_UnlitColorMap", "", _UnlitColor=_WHITE),
}


def _declared(source: bytes) -> tuple[str, Shader]:
    """The name and the `Properties` block of a ShaderLab file."""
    text = _COMMENT_OR_STRING.sub(lambda match: match[1] or " ", source.decode(errors="replace"))
    name = _NAME.search(text)
    textures, shader = [], Shader(NULL, (), {}, {}, {})
    for key, kind, default in _PROPERTY.findall(re.split(r"\b(?:SubShader|CGINCLUDE|HLSLINCLUDE)\b", text)[0]):
        numbers = [float(number) for number in re.findall(_NUMBER, default)]
        match kind.lower():
            case "color" | "vector":
                shader.colors[key] = (*numbers, 1.0, 1.0, 1.0, 1.0)[:4]
            case "float" | "range" | "int":
                shader.floats[key] = numbers[0] if numbers else 0
            case "integer":
                shader.integers[key] = int(max(min(numbers[0], 2**31 - 1), -(2**31))) if numbers else 0
            case _:
                textures.append(key)
    return name[1] if name else "", shader._replace(textures=tuple(textures))


def _graph_properties(source: bytes) -> Shader:
    """A Shader Graph is a run of JSON objects, each closed at the start of a line."""
    textures, shader = [], Shader(NULL, (), {}, {}, {})
    for part in source.split(b"\n}"):
        node = json_object(part + b"}") if b'ShaderProperty"' in part else {}
        name, value = node.get("m_OverrideReferenceName") or node.get("m_DefaultReferenceName"), node.get("m_Value")
        if not isinstance(name, str) or not node.get("m_GeneratePropertyBlock"):
            continue
        if "Texture" in str(node.get("m_Type")) or "Cubemap" in str(node.get("m_Type")):
            textures.append(name)
        elif isinstance(value, int | float):
            shader.floats[name] = float(value)
        elif (
            isinstance(value, dict)
            and len(value) == 4
            and all(isinstance(each, int | float) for each in value.values())
        ):
            shader.colors[name] = tuple(value.values())
    return shader._replace(textures=tuple(textures))


class Shaders:
    """Finds the shaders that a project can use."""

    def __init__(self, workspace: Workspace, database: AssetDatabase, settings: ProjectSettings) -> None:
        self._workspace, self._database, self._settings = workspace, database, settings

    def _from_file(self, path: str) -> Shader:
        is_graph = path.lower().endswith(".shadergraph")
        if not (is_graph or path.lower().endswith(".shader")):
            raise invalid("shader", f"'{path}' is not a .shader or .shadergraph file.")
        if not (guid := self._database.guid_of(path)):
            raise not_found(f"There is no shader '{path}' with a .meta file.", path=path)
        if is_graph:
            graph = self._workspace.derive(path, _graph_properties) or Shader(NULL)
            return graph._replace(reference=Reference(SHADER_GRAPH_ID, guid, 3))
        _, shader = self._workspace.derive(path, _declared) or ("", Shader(NULL))
        return shader._replace(reference=_packaged(guid))

    def find(self, wanted: str) -> Shader:
        if re.match(r"(assets|packages)[/\\]", wanted, re.IGNORECASE):
            return self._from_file(guard(self._workspace, wanted, write=False))
        absent = tuple(prefix for prefix, package in _PACKAGES.items() if not self._settings.has_package(package))
        known = {name: shader for name, shader in _KNOWN.items() if not name.startswith(absent)}
        if wanted in known:
            return known[wanted]
        files = {f"Shader Graphs/{PurePosixPath(path).stem}": path for path in self._database.files(".shadergraph")}
        for path in self._database.files(".shader"):
            if declared := self._workspace.derive(path, _declared):
                files[declared[0]] = path
        if wanted in files:
            return self._from_file(files[wanted])
        raise ToolError(
            "not_found",
            f"The project's files show no shader called '{wanted}'.{suggestion(wanted, [*known, *files])} "
            "Give a shader's asset path, or open the Editor, which knows all the built-in ones.",
            {"parameter": "shader", "known": list(known)},
        )

    def default(self) -> Shader:
        return _KNOWN[_DEFAULTS[self._settings.pipeline()]]

    def of(self, reference: Reference) -> Shader | None:
        """From its source if that is on disk, else what is known of it."""
        path = self._database.path_of(reference.guid) or ""
        if path.lower().endswith((".shader", ".shadergraph")) and self._workspace.exists(path):
            return self._from_file(path)
        return next((shader for shader in _KNOWN.values() if shader.reference[:2] == reference[:2]), None)
