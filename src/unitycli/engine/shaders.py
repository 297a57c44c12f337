"""The well-known shaders of Unity and its render pipelines, whose source a project need not have on disk."""

from typing import NamedTuple

from unitycli.engine.asset_types import SHADER_FILE_ID
from unitycli.engine.builtin_assets import BUILTIN_EXTRA
from unitycli.formats.shaderlab import ShaderProperties

_WHITE, _BLACK = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)


class KnownShader(NamedTuple):
    """A shader's ids, with the properties and tags that a new material saves for it."""

    file_id: int
    guid: str
    properties: ShaderProperties
    tags: dict[str, str]


def _known(ids: tuple[int, str], textures: str, floats: str, **colors: tuple[float, ...]) -> KnownShader:
    """A row of the table. `textures` lists names, and `floats` lists `name=default`."""
    numbers = {name: float(value) for name, _, value in (word.partition("=") for word in floats.split())}
    tags = {"RenderType": "Opaque"} if "_Surface" in numbers else {}
    return KnownShader(*ids, ShaderProperties(tuple(textures.split()), numbers, colors), tags)


def _built_in(file_id: int) -> tuple[int, str]:
    return file_id, BUILTIN_EXTRA


def _in_package(guid: str) -> tuple[int, str]:
    return SHADER_FILE_ID, guid


_LIT_MAPS = "_BumpMap _DetailAlbedoMap _DetailMask _DetailNormalMap _EmissionMap _MetallicGlossMap _OcclusionMap"
_LIT_FLOATS = "_BumpScale=1 _DetailNormalMapScale=1 _Metallic=0 _OcclusionStrength=1 _SmoothnessTextureChannel=0"
_OPAQUE = "_Cutoff=0.5 _DstBlend=0 _SrcBlend=1 _ZWrite=1"
_URP_OPAQUE = f"{_OPAQUE} _AlphaClip=0 _Blend=0 _Cull=2 _QueueOffset=0 _Surface=0"
_URP, _HDRP = "Universal Render Pipeline/", "HDRP/"
# The shader of a new material, by render pipeline.
DEFAULT_SHADERS = {"builtin": "Standard", "urp": _URP + "Lit", "hdrp": _HDRP + "Lit"}
# The package that brings the shaders whose names start so.
SHADER_PACKAGES = {_URP: "com.unity.render-pipelines.universal", _HDRP: "com.unity.render-pipelines.high-definition"}
KNOWN_SHADERS = {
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
        _in_package("933532a4fcc9baf4fa0491de14d08ed7"),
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
        _in_package("8d2bb70cbf9db8d4da26e15b26e74248"),
        "_BaseMap _BumpMap _EmissionMap _SpecGlossMap",
        f"{_URP_OPAQUE} _ReceiveShadows=1 _Smoothness=0.5",
        _BaseColor=_WHITE,
        _EmissionColor=_BLACK,
    ),
    _URP + "Unlit": _known(_in_package("650dd9526735d5b46b79224bc6e94025"), "_BaseMap", _URP_OPAQUE, _BaseColor=_WHITE),
    _HDRP + "Lit": _known(
        _in_package("6e4ae4064600d784cac1e41a9e6f2e59"),
        "_BaseColorMap _EmissiveColorMap _MaskMap _NormalMap",
        "_Metallic=0 _NormalScale=1 _Smoothness=0.5",
        _BaseColor=_WHITE,
        _EmissiveColor=_BLACK,
    ),
    _HDRP + "Unlit": _known(_in_package("c4edd00ff2db5b24391a4fcb1762e459"), "_UnlitColorMap", "", _UnlitColor=_WHITE),
}
