"""The fields that Unity's setters bring in line with the one that is set."""

import math
from typing import TYPE_CHECKING

from unitycli.engine.catalog import SCRIPT_CLASS_ID
from unitycli.errors import invalid
from unitycli.formats.unityyaml import value_at

if TYPE_CHECKING:
    from unitycli.project.schema.view import ObjectView


def sorting_layers(view: "ObjectView") -> dict[str, int]:
    """Ids by name, in drawing order. The settings store an id without a sign, and renderers with one."""
    layers = value_at(view.schema.main_data("ProjectSettings/TagManager.asset"), ("m_SortingLayers",)) or []
    return {layer["name"]: (int(layer["uniqueID"]) + 2**31) % 2**32 - 2**31 for layer in layers} or {"Default": 0}


def follow_sorting_layer(view: "ObjectView") -> None:
    """Renderers also store the layer's place in the order, counted from the default layer."""
    ids, chosen = list(sorting_layers(view).values()), view.get("m_SortingLayerID")
    if chosen not in ids:
        raise invalid("sortingLayerID", f"No sorting layer has the id {chosen}. Set sortingLayerName instead.")
    if view.has("m_SortingLayer") and 0 in ids:
        view.put("m_SortingLayer", ids.index(chosen) - ids.index(0))


def _follow_slider(view: "ObjectView") -> None:
    value, low, high = (view.get(name) for name in ("m_Value", "m_MinValue", "m_MaxValue"))
    if None not in (value, low, high) and low <= high:
        value = min(max(value, low), high)
        view.put("m_Value", float(round(value)) if view.get("m_WholeNumbers") and math.isfinite(value) else value)


def _follow_text_colour(view: "ObjectView") -> None:
    colour = view.get("m_fontColor")
    if len(colour) == 4:
        view.put("m_fontColor32", {channel: round(min(max(part, 0), 1) * 255) for channel, part in colour.items()})


def _follow_font(view: "ObjectView") -> None:
    if material := view.schema.font_material(view.data["m_fontAsset"]):
        view.put("m_sharedMaterial", material)


def follow_up(view: "ObjectView", field: str) -> None:
    """Brings in line the fields that Unity derives from the one that was set."""
    is_a = view.described.is_a
    match field:
        case "m_SortingLayerID" if view.described.class_id != SCRIPT_CLASS_ID:
            follow_sorting_layer(view)
        case "m_CenterOfMass" if is_a("UnityEngine.Rigidbody"):
            view.put("m_ImplicitCom", False)
        case "m_InertiaTensor" | "m_InertiaRotation" if is_a("UnityEngine.Rigidbody"):
            view.put("m_ImplicitTensor", False)
        case "m_Sprite" if is_a("UnityEngine.SpriteRenderer") and view.get("m_Sprite"):
            view.put("m_WasSpriteAssigned", True)
        case "m_Value" if is_a("UnityEngine.UI.Slider"):
            _follow_slider(view)
        case "m_fontColor" if is_a("TMPro.TMP_Text"):
            _follow_text_colour(view)
        case "m_fontSize" if is_a("TMPro.TMP_Text") and not view.get("m_enableAutoSizing"):
            view.put("m_fontSizeBase", view.get("m_fontSize"))
        case "m_fontAsset" if is_a("TMPro.TMP_Text"):
            _follow_font(view)
        case "EmissionModule" if is_a("UnityEngine.ParticleSystem") and view.get("EmissionModule.m_Bursts") is not None:
            view.put("EmissionModule.m_BurstCount", view.get("EmissionModule.m_Bursts.Array.size"))
        case "textureType" if is_a("UnityEditor.TextureImporter"):
            # A sprite texture with no sprite mode would import no sprite.
            if view.get("textureType") == 8 and not view.get("spriteMode"):
                view.put("spriteMode", 1)
