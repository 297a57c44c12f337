"""Brings a material's keywords, blend state, passes, tag and queue in line with its properties."""

import math
from typing import Any

from unitycli.engine.catalog import UnityVersion
from unitycli.engine.material_rules import (
    DOUBLE_SIDED_GI,
    FROM_SHADER,
    GI_FLAGS,
    KEYWORD,
    PASS,
    QUEUE,
    RENDER_TYPE,
    RULES_BY_SHADER,
    Material,
    Rules,
    TextureSlot,
    derive,
)
from unitycli.engine.shaders import known_shader_name
from unitycli.formats.shaderlab import ShaderProperties
from unitycli.formats.unityyaml import (
    Document,
    FlowMap,
    UnityFile,
    as_int,
    as_list,
    as_read,
    as_text,
    format_float,
    parse_float,
    value_at,
)
from unitycli.formats.unityyaml.lenient_fields import as_reference
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.schema.materials.shaders import NO_TEXTURE, Shaders
from unitycli.storage.workspace import Workspace

MATERIAL = 21
_SAVED, _OVERRIDDEN = "m_SavedProperties", "m_ModifiedSerializedProperties"
_VALID, _INVALID, _KEYWORD_TEXT = "m_ValidKeywords", "m_InvalidKeywords", "m_ShaderKeywords"
_PASSES, _TAGS = "disabledShaderPasses", "stringTagMap"
# The material's own fields that rules set, each with its default and the bit by which a variant overrides it.
_FIELDS = {GI_FLAGS: (4, 2), DOUBLE_SIDED_GI: (0, 8), QUEUE: (FROM_SHADER, 16)}
_MOST_PARENTS = 64


def _rules_of(data: dict[str, Any]) -> Rules:
    shader = as_reference(data.get("m_Shader"))
    return RULES_BY_SHADER.get(known_shader_name(shader.guid, shader.file_id), {})


def _keywords(data: dict[str, Any]) -> list[str]:
    return [*as_list(data.get(_VALID)), *as_list(data.get(_INVALID)), *as_text(data.get(_KEYWORD_TEXT)).split()]


def _entries(data: dict[str, Any], list_name: str) -> list[dict[str, Any]]:
    return [entry for entry in as_list(value_at(data, (_SAVED, list_name))) if isinstance(entry, dict)]


def _number(text: Any) -> float:
    """NaN for what cannot be read, from which no rule derives anything."""
    number = parse_float(text)
    return math.nan if number is None else number


def _slot(entry: Any) -> TextureSlot:
    return TextureSlot(not as_reference(value_at(entry, ("m_Texture",))).is_null, entry)


def _color(entry: Any) -> tuple[float, ...]:
    return tuple(_number(value_at(entry, (channel,))) for channel in "rgba")


class MaterialUpdates:
    """Applies `engine.material_rules` to the materials in a project's files."""

    def __init__(self, workspace: Workspace, database: AssetDatabase, shaders: Shaders, version: UnityVersion) -> None:
        self._workspace, self._database, self._shaders = workspace, database, shaders
        self._version = version

    def update(self, path: str, before: bytes) -> None:
        """Updates the materials of a file for what has changed in them. `before` is the file as it was, if it was."""
        old = {each.file_id: each for each in UnityFile.parse(before, path)} if before else {}
        for document in list(self._workspace.parsed(path).file):
            previous = old.get(document.file_id)
            if document.class_id != MATERIAL or (previous and previous.raw == document.raw):
                continue
            if changes := self.changes(document.read(), previous.read() if previous else None):
                edited = self._workspace.edit(path).file[document.file_id]
                for target, value in changes.items():
                    _store(edited, target, value)

    def changes(self, data: dict[str, Any], old: dict[str, Any] | None) -> dict[str, Any]:
        """The derived things that must change, with their values. Without an `old` state, every rule runs."""
        rules, old_rules = _rules_of(data), _rules_of(old or {})
        has_new_shader = old is not None and old.get("m_Shader") != data.get("m_Shader")
        shader = self._shaders.of(as_reference(data.get("m_Shader")))
        declared = shader.properties if shader else ShaderProperties()
        targets = [*old_rules, *rules]
        values = self._values(data, declared, targets)
        previous = self._values(old, declared, targets) if old else values
        edited = {name for name, value in values.items() if repr(value) != repr(previous[name])}
        wanted: dict[str, Any] = {}
        if values[QUEUE] == FROM_SHADER and has_new_shader:
            edited.discard(QUEUE)  # Unity's setter has done that, not the user.
        if has_new_shader:
            # What the old shader's rules had set would now be wrong.
            wanted = {name: name.startswith(PASS) for name in old_rules if name.startswith((KEYWORD, PASS))}
            wanted |= {RENDER_TYPE: "", QUEUE: FROM_SHADER}
            wanted = {name: value for name, value in wanted.items() if name not in edited}
        wanted |= derive(
            rules, Material(values | wanted, edited, self._version), everything=old is None or has_new_shader
        )
        return {name: value for name, value in wanted.items() if not _is_same(value, values[name])}

    def _values(self, data: dict[str, Any], declared: ShaderProperties, targets: list[str]) -> dict[str, Any]:
        """The shader's properties, the material's own fields, and the keywords, passes and tag among `targets`."""
        values: dict[str, Any] = {
            **dict.fromkeys(declared.textures, _slot(as_read(NO_TEXTURE))),
            **declared.floats,
            **declared.colors,
            **{name: default for name, (default, _) in _FIELDS.items()},
        }
        for level in reversed(self._with_parents(data)):
            for list_name, names, read in (
                ("m_TexEnvs", declared.textures, _slot),
                ("m_Floats", declared.floats, _number),
                ("m_Colors", declared.colors, _color),
            ):
                saved = {name: raw for entry in _entries(level, list_name) for name, raw in entry.items()}
                values |= {name: read(saved[name]) for name in names if name in saved}
            overridden = as_int(level.get(_OVERRIDDEN)) if _is_variant(level) else -1
            values |= {
                name: as_int(level[name]) for name, (_, bit) in _FIELDS.items() if overridden & bit and name in level
            }
        keywords = {KEYWORD + name for name in _keywords(data)}
        disabled = {f"{PASS}{name}".casefold() for name in as_list(data.get(_PASSES))}
        values |= {name: name in keywords for name in targets if name.startswith(KEYWORD)}
        values |= {name: name.casefold() not in disabled for name in targets if name.startswith(PASS)}
        values[RENDER_TYPE] = as_text(value_at(data, (_TAGS, "RenderType")))
        return values

    def _with_parents(self, data: dict[str, Any]) -> list[dict[str, Any]]:
        """A material's fields and, for a variant, those of its parents that are text files on disk."""
        chain = [data]
        while _is_variant(chain[-1]) and len(chain) < _MOST_PARENTS:
            parent = chain[-1]["m_Parent"]
            path = self._database.path_of(parent.guid)
            is_readable = path and self._workspace.exists(path) and self._workspace.is_yaml(path)
            document = self._workspace.parsed(path).file.get(parent.file_id) if path and is_readable else None
            if document is None:
                break
            chain.append(document.data)
        return chain


def _is_variant(data: dict[str, Any]) -> bool:
    return not as_reference(data.get("m_Parent")).is_null


def _is_same(first: Any, second: Any) -> bool:
    """Numbers may differ in their last digit, as a colour does that Unity has copied."""
    if isinstance(first, tuple):
        return all(map(_is_same, first, second))
    if isinstance(first, int | float):
        return math.isclose(first, second, rel_tol=1e-5, abs_tol=1e-7)
    return bool(first == second)


def _saved_form(value: Any) -> Any:
    if isinstance(value, TextureSlot):
        return value.saved
    if isinstance(value, tuple):
        return FlowMap(zip("rgba", map(_saved_form, value), strict=True))
    return value if isinstance(value, str) else format_float(value + 0.0)


def _put(document: Document, name: str, value: Any) -> None:
    if name in document.data:
        document.set((name,), value)
    else:
        document.insert((name,), value, before=_SAVED)


def _store(document: Document, target: str, value: Any) -> None:
    data = document.data
    if target.startswith(KEYWORD):
        _store_keyword(document, target.removeprefix(KEYWORD), value)
    elif target.startswith(PASS):
        name = target.removeprefix(PASS)
        others = [each for each in as_list(data.get(_PASSES)) if str(each).casefold() != name.casefold()]
        _put(document, _PASSES, others if value else [*others, name])
    elif target == RENDER_TYPE:
        tags = {**(data[_TAGS] if isinstance(data.get(_TAGS), dict) else {}), "RenderType": value}
        _put(document, _TAGS, {name: tags[name] for name in sorted(tags) if tags[name]})
    elif target in _FIELDS:
        _put(document, target, int(value))
        if _is_variant(data):
            _put(document, _OVERRIDDEN, as_int(data.get(_OVERRIDDEN)) | _FIELDS[target][1])
    else:
        _store_property(document, target, value)


def _store_keyword(document: Document, keyword: str, is_on: bool) -> None:
    """Unity sorts keywords into valid and invalid ones whenever it loads the material."""
    data = document.data
    if _KEYWORD_TEXT in data:
        others = set(_keywords(data)) - {keyword}
        _put(document, _KEYWORD_TEXT, " ".join(sorted(others | {keyword} if is_on else others)))
    elif is_on:
        _put(document, _VALID, sorted([*as_list(data.get(_VALID)), keyword], key=str))
    else:
        for name in (_VALID, _INVALID):
            if keyword in as_list(data.get(name)):
                _put(document, name, [each for each in data[name] if each != keyword])


def _store_property(document: Document, name: str, value: Any) -> None:
    list_name = {TextureSlot: "m_TexEnvs", tuple: "m_Colors"}.get(type(value), "m_Floats")
    names = [min(entry, default="") for entry in _entries(document.data, list_name)]
    if name in names:
        document.set((_SAVED, list_name, names.index(name), name), _saved_form(value))
    else:
        at = next((index for index, other in enumerate(names) if other > name), len(names))
        document.insert((_SAVED, list_name, at), {name: _saved_form(value)})
