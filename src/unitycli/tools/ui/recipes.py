"""What each UI element consists of. Properties go by their serialized names, which no Unity version has changed."""

from typing import Any, NamedTuple


class PartReference(NamedTuple):
    """A component of the same element, by the name of its part; the root's is empty."""

    part: str
    type: str


class UiPart(NamedTuple):
    """One GameObject of an element, with the values of its RectTransform and of each component."""

    name: str
    rect: dict[str, Any]
    components: dict[str, dict[str, Any]]
    children: tuple["UiPart", ...] = ()
    active: bool = True


_INK = [50 / 255] * 3
_FROSTED = [1, 1, 1, 0.392]
_SLICED = 1


def _rect(size: tuple[float, float], anchors: tuple[float, ...] = (0.5,) * 4, **others: Any) -> dict[str, Any]:
    return {"m_AnchorMin": anchors[:2], "m_AnchorMax": anchors[2:], "m_SizeDelta": size, **others}


def _stretched(size: tuple[float, float] = (0, 0), **others: Any) -> dict[str, Any]:
    return _rect(size, (0, 0, 1, 1), **others)


def _image(sprite: str, *, sliced: bool = True, **others: Any) -> dict[str, dict[str, Any]]:
    return {"UnityEngine.UI.Image": {"m_Sprite": f"builtin:{sprite}", "m_Type": _SLICED if sliced else 0, **others}}


def _graphic(part: str = "") -> PartReference:
    return PartReference(part, "UnityEngine.UI.Image")


def _legacy_text(text: str, **font_data: Any) -> dict[str, dict[str, Any]]:
    font = {"m_Font": "builtin:LegacyRuntime", **font_data}
    return {"UnityEngine.UI.Text": {"m_Text": text, "m_Color": _INK, "m_FontData": font}}


def _mesh_text(text: str, size: int, **others: Any) -> dict[str, dict[str, Any]]:
    return {"TMPro.TextMeshProUGUI": {"m_text": text, "m_fontSize": size, "m_fontSizeBase": size, **others}}


def canvas() -> UiPart:
    parts = {"UnityEngine.Canvas": {"m_RenderMode": 0}, "UnityEngine.UI.CanvasScaler": {}}
    return UiPart("Canvas", {}, {**parts, "UnityEngine.UI.GraphicRaycaster": {}})


def panel() -> UiPart:
    return UiPart("", _stretched(), _image("Background", m_Color=_FROSTED))


def image() -> UiPart:
    return UiPart("", _rect((100, 100)), {"UnityEngine.UI.Image": {}})


def text(words: str | None, mesh: bool) -> UiPart:
    words = "New Text" if words is None else words
    if mesh:
        return UiPart("", _rect((200, 50)), _mesh_text(words, 36))
    return UiPart("", _rect((160, 30)), _legacy_text(words))


def button(words: str | None, mesh: bool) -> UiPart:
    words = "Button" if words is None else words
    if mesh:
        centred = {"m_HorizontalAlignment": 2, "m_VerticalAlignment": 512}
        label = UiPart("Text (TMP)", _stretched(), _mesh_text(words, 24, m_fontColor=_INK, **centred))
    else:
        label = UiPart("Text (Legacy)", _stretched(), _legacy_text(words, m_Alignment=4))
    parts = {**_image("UISprite"), "UnityEngine.UI.Button": {"m_TargetGraphic": _graphic()}}
    return UiPart("", _rect((160, 30)), parts, (label,))


def toggle(words: str | None, mesh: bool) -> UiPart:
    words = "Toggle" if words is None else words
    mark = UiPart("Checkmark", _rect((20, 20)), _image("Checkmark", sliced=False))
    box = UiPart("Background", _rect((20, 20), (0, 1, 0, 1), m_AnchoredPosition=(10, -10)), _image("UISprite"), (mark,))
    lettering = _mesh_text(words, 14, m_fontColor=_INK) if mesh else _legacy_text(words)
    label = UiPart("Label", _stretched((-28, -3), m_AnchoredPosition=(9, -0.5)), lettering)
    wiring = {"m_TargetGraphic": _graphic("Background"), "graphic": _graphic("Checkmark"), "m_IsOn": True}
    return UiPart("", _rect((160, 20)), {"UnityEngine.UI.Toggle": wiring}, (box, label))


def slider() -> UiPart:
    band, driven = (0, 0.25, 1, 0.75), (0, 0, 0, 0)
    fill = UiPart("Fill", _rect((10, 0), driven), _image("UISprite"))
    handle = UiPart("Handle", _rect((20, 0), driven), _image("Knob", sliced=False))
    wiring = {
        "m_TargetGraphic": _graphic("Handle"),
        "m_FillRect": PartReference("Fill", "RectTransform"),
        "m_HandleRect": PartReference("Handle", "RectTransform"),
    }
    children = (
        UiPart("Background", _rect((0, 0), band), _image("Background")),
        UiPart("Fill Area", _rect((-20, 0), band, m_AnchoredPosition=(-5, 0)), {}, (fill,)),
        UiPart("Handle Slide Area", _stretched((-20, 0)), {}, (handle,)),
    )
    return UiPart("", _rect((160, 20)), {"UnityEngine.UI.Slider": wiring}, children)


def input_field(words: str | None, mesh: bool) -> UiPart:
    words = "Enter text..." if words is None else words
    inset, faint = _stretched((-20, -13), m_AnchoredPosition=(0, -0.5)), [*_INK, 0.5]
    if mesh:
        field, lettering, typed = "TMPro.TMP_InputField", "TMPro.TextMeshProUGUI", "Text"
        hint = _mesh_text(words, 14, m_fontColor=faint, m_fontStyle=2)
        inside = (
            UiPart("Placeholder", _stretched(), {**hint, "UnityEngine.UI.LayoutElement": {"m_IgnoreLayout": True}}),
            # TextMeshPro keeps a zero-width space in an empty field.
            UiPart(typed, _stretched(), _mesh_text("\u200b", 14, m_fontColor=_INK)),
        )
        children: tuple[UiPart, ...] = (
            UiPart("Text Area", inset, {"UnityEngine.UI.RectMask2D": {"m_Padding": (-8, -5, -8, -5)}}, inside),
        )
        wiring = {"m_TextViewport": PartReference("Text Area", "RectTransform")}
    else:
        field, lettering, typed = "UnityEngine.UI.InputField", "UnityEngine.UI.Text", "Text (Legacy)"
        hint = _legacy_text(words, m_FontStyle=2)
        hint[lettering]["m_Color"] = faint
        children = (UiPart("Placeholder", inset, hint), UiPart(typed, inset, _legacy_text("", m_RichText=False)))
        wiring = {}
    wiring |= {
        "m_TargetGraphic": _graphic(),
        "m_TextComponent": PartReference(typed, lettering),
        "m_Placeholder": PartReference("Placeholder", lettering),
    }
    return UiPart("", _rect((160, 30)), {**_image("InputFieldBackground"), field: wiring}, children)


def _scrollbar(name: str, rect: dict[str, Any], direction: int) -> UiPart:
    handle = UiPart("Handle", _rect((20, 20), (0, 0, 0, 0)), _image("UISprite"))
    path = f"{name}/Sliding Area/Handle"
    wiring = {
        "m_TargetGraphic": _graphic(path),
        "m_HandleRect": PartReference(path, "RectTransform"),
        "m_Direction": direction,
    }
    track = UiPart("Sliding Area", _stretched((-20, -20)), {}, (handle,))
    return UiPart(name, rect, {**_image("Background"), "UnityEngine.UI.Scrollbar": wiring}, (track,))


def _viewport(size: tuple[float, float], content: UiPart) -> UiPart:
    mask = {**_image("UIMask"), "UnityEngine.UI.Mask": {"m_ShowMaskGraphic": False}}
    return UiPart("Viewport", _stretched(size, m_Pivot=(0, 1)), mask, (content,))


def _scrolled_by(axis: str, scrollbar: str) -> dict[str, Any]:
    return {
        f"m_{axis}Scrollbar": PartReference(scrollbar, "UnityEngine.UI.Scrollbar"),
        f"m_{axis}ScrollbarVisibility": 2,  # hide when not needed, and widen the viewport
        f"m_{axis}ScrollbarSpacing": -3,
    }


def scroll_view() -> UiPart:
    content = UiPart("Content", _rect((0, 300), (0, 1, 1, 1), m_Pivot=(0, 1)), {})
    wiring: dict[str, Any] = {
        "m_Content": PartReference("Content", "RectTransform"),
        "m_Viewport": PartReference("Viewport", "RectTransform"),
    }
    for axis in ("Horizontal", "Vertical"):
        wiring |= _scrolled_by(axis, f"Scrollbar {axis}")
    children = (
        _viewport((0, 0), content),
        _scrollbar("Scrollbar Horizontal", _rect((0, 20), (0, 0, 1, 0), m_Pivot=(0, 0)), direction=0),
        _scrollbar("Scrollbar Vertical", _rect((20, 0), (1, 0, 1, 1), m_Pivot=(1, 1)), direction=2),
    )
    parts = {**_image("Background", m_Color=_FROSTED), "UnityEngine.UI.ScrollRect": wiring}
    return UiPart("", _rect((200, 200)), parts, children)


def dropdown(words: str | None, mesh: bool) -> UiPart:
    options = ("Option A|Option B|Option C" if words is None else words).split("|")
    kind = "TMPro.TMP_Dropdown" if mesh else "UnityEngine.UI.Dropdown"
    lettering = "TMPro.TextMeshProUGUI" if mesh else "UnityEngine.UI.Text"

    def label(name: str, rect: dict[str, Any]) -> UiPart:
        if mesh:
            return UiPart(name, rect, _mesh_text(options[0], 14, m_fontColor=_INK, m_VerticalAlignment=512))
        return UiPart(name, rect, _legacy_text(options[0], m_Alignment=3))

    in_item = (
        UiPart("Item Background", _stretched(), {"UnityEngine.UI.Image": {"m_Color": [245 / 255] * 3}}),
        UiPart(
            "Item Checkmark",
            _rect((20, 20), (0, 0.5, 0, 0.5), m_AnchoredPosition=(10, 0)),
            _image("Checkmark", sliced=False),
        ),
        label("Item Label", _stretched((-30, -3), m_AnchoredPosition=(5, -0.5))),
    )
    ticking = {"m_TargetGraphic": _graphic("Item Background"), "graphic": _graphic("Item Checkmark"), "m_IsOn": True}
    item = UiPart("Item", _rect((0, 20), (0, 0.5, 1, 0.5)), {"UnityEngine.UI.Toggle": ticking}, in_item)
    content = UiPart("Content", _rect((0, 28), (0, 1, 1, 1), m_Pivot=(0.5, 1)), {}, (item,))
    scrolling = {
        "m_Content": PartReference("Content", "RectTransform"),
        "m_Viewport": PartReference("Viewport", "RectTransform"),
        "m_Horizontal": False,
        "m_MovementType": 2,  # clamped
        **_scrolled_by("Vertical", "Scrollbar"),
    }
    template = UiPart(
        "Template",
        _rect((0, 150), (0, 0, 1, 0), m_Pivot=(0.5, 1), m_AnchoredPosition=(0, 2)),
        {**_image("UISprite"), "UnityEngine.UI.ScrollRect": scrolling},
        (
            _viewport((-18, 0), content),
            _scrollbar("Scrollbar", _rect((20, 0), (1, 0, 1, 1), m_Pivot=(1, 1)), direction=2),
        ),
        active=False,
    )
    arrow = _rect((20, 20), (1, 0.5, 1, 0.5), m_AnchoredPosition=(-15, 0))
    children = (
        label("Label", _stretched((-35, -13), m_AnchoredPosition=(-7.5, -0.5))),
        UiPart("Arrow", arrow, _image("DropdownArrow", sliced=False)),
        template,
    )
    wiring = {
        "m_TargetGraphic": _graphic(),
        "m_Template": PartReference("Template", "RectTransform"),
        "m_CaptionText": PartReference("Label", lettering),
        "m_ItemText": PartReference("Item Label", lettering),
        "m_Options.m_Options": [{"m_Text": option} for option in options],
    }
    return UiPart("", _rect((160, 30)), {**_image("UISprite"), kind: wiring}, children)


PLAIN = {"canvas": canvas, "panel": panel, "image": image, "slider": slider, "scroll_view": scroll_view}
LETTERED = {"text": text, "button": button, "toggle": toggle, "input_field": input_field, "dropdown": dropdown}
