"""New materials, laid out as Unity saves them."""

from pathlib import PurePosixPath
from typing import Any

from unitycli.engine.catalog import UnityVersion
from unitycli.formats.unityyaml import NULL, UnityFile
from unitycli.project.schema.materials.shaders import NO_TEXTURE, Shader

MATERIAL_ID = 2100000


def new_material(path: str, shader: Shader, version: UnityVersion, *, fold_maps: bool) -> bytes:
    has_keyword_lists, has_variants = version >= (2021, 2), version >= (2022, 1)
    colors = {name: dict(zip("rgba", parts, strict=True)) for name, parts in shader.properties.colors.items()}
    keywords: dict[str, Any] = {"m_ValidKeywords": [], "m_InvalidKeywords": []}
    fields = {
        "serializedVersion": 8 if has_keyword_lists else 6,
        "m_ObjectHideFlags": 0,
        **dict.fromkeys(("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset"), NULL),
        "m_Name": PurePosixPath(path).stem,
        "m_Shader": shader.reference,
        **({"m_Parent": NULL, "m_ModifiedSerializedProperties": 0} if has_variants else {}),
        **(keywords if has_keyword_lists else {"m_ShaderKeywords": ""}),
        "m_LightmapFlags": 4,
        "m_EnableInstancingVariants": 0,
        "m_DoubleSidedGI": 0,
        "m_CustomRenderQueue": -1,
        "stringTagMap": shader.tags,
        "disabledShaderPasses": [],
        **({"m_LockedProperties": ""} if has_variants else {}),
        "m_SavedProperties": {
            "serializedVersion": 3,
            "m_TexEnvs": _pairs(dict.fromkeys(shader.properties.textures, NO_TEXTURE)),
            **({"m_Ints": _pairs(shader.properties.integers)} if has_keyword_lists else {}),
            "m_Floats": _pairs(shader.properties.floats),
            "m_Colors": _pairs(colors),
        },
        "m_BuildTextureStacks": [],
        **({"m_AllowLocking": 1} if version >= (6000,) else {}),
    }
    file = UnityFile.new(path, fold_maps=fold_maps)
    file.add(21, MATERIAL_ID, "Material", fields)
    return file.to_bytes()


def _pairs(values: dict[str, Any]) -> list[dict[str, Any]]:
    return [{name: values[name]} for name in sorted(values)]
