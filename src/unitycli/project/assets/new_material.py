"""Writes new materials, laid out as Unity saves them."""

from pathlib import PurePosixPath
from typing import Any

from unitycli.engine.catalog import UnityVersion, saves
from unitycli.formats.unityyaml import NULL, UnityFile
from unitycli.project.schema.materials.shaders import NO_TEXTURE, Shader

MATERIAL_ID = 2100000


def new_material(path: str, shader: Shader, version: UnityVersion, *, fold_maps: bool) -> bytes:
    """Gives the file of a material that has the shader's default values, with the fields of that Unity version."""
    has_keyword_lists, has_variants = saves("Material", "m_ValidKeywords", version), version >= (2022, 1)
    fields: dict[str, Any] = {
        "serializedVersion": 8 if has_keyword_lists else 6,
        "m_ObjectHideFlags": 0,
        **dict.fromkeys(("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset"), NULL),
        "m_Name": PurePosixPath(path).stem,
        "m_Shader": shader.reference,
    }
    if has_variants:
        fields |= {"m_Parent": NULL, "m_ModifiedSerializedProperties": 0}
    if has_keyword_lists:
        fields |= {"m_ValidKeywords": [], "m_InvalidKeywords": []}
    else:
        fields["m_ShaderKeywords"] = ""
    fields |= {
        "m_LightmapFlags": 4,
        "m_EnableInstancingVariants": 0,
        "m_DoubleSidedGI": 0,
        "m_CustomRenderQueue": -1,
        "stringTagMap": {},
        "disabledShaderPasses": [],
    }
    if has_variants:
        fields["m_LockedProperties"] = ""
    fields["m_SavedProperties"] = _saved_properties(shader, has_integers=version >= (2021, 1))
    if version >= (2020, 1):
        fields["m_BuildTextureStacks"] = []
    if version >= (2023, 2):
        fields["m_AllowLocking"] = 1
    file = UnityFile.new(path, fold_maps=fold_maps)
    file.add(21, MATERIAL_ID, "Material", fields)
    return file.to_bytes()


def _saved_properties(shader: Shader, *, has_integers: bool) -> dict[str, Any]:
    saved = {"serializedVersion": 3, "m_TexEnvs": _pairs(dict.fromkeys(shader.properties.textures, NO_TEXTURE))}
    if has_integers:
        saved["m_Ints"] = _pairs(shader.properties.integers)
    colors = {name: dict(zip("rgba", parts, strict=True)) for name, parts in shader.properties.colors.items()}
    return saved | {"m_Floats": _pairs(shader.properties.floats), "m_Colors": _pairs(colors)}


def _pairs(values: dict[str, Any]) -> list[dict[str, Any]]:
    return [{name: values[name]} for name in sorted(values)]
