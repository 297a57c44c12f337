"""Uses of tags, layers and sorting layers, by objects and by scripts. `Untagged` and `Default` have none on objects."""

from collections.abc import Iterable, Iterator

from unitycli.analysis.index import Lookup
from unitycli.analysis.uses.kind import Kind, Resolution, SourceFile, Target, Use
from unitycli.analysis.uses.shared import NOTHING, broken, field_pattern, is_script_or_yaml, literals, stored_texts
from unitycli.engine.class_ids import GAME_OBJECT, PREFAB_INSTANCE
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import as_int, as_list, as_text

_TAG_MANAGER = "ProjectSettings/TagManager.asset"
_TAG = field_pattern("m_TagString", "Untagged")
_LAYER = field_pattern("m_Layer", "0")
_SORTING_LAYER = field_pattern("m_SortingLayerID", "0")
_OBJECTS = (GAME_OBJECT, PREFAB_INSTANCE)
# Objects store a number and scripts give a name. A number's key starts with this.
_NUMBER = "#"


def _find_tags(file: SourceFile) -> Iterator[Use]:
    yield from (use for _, use in literals(file, "CompareTag", "Find", "tag"))
    yield from (use for class_id, use in stored_texts(file, _TAG, "m_TagString") if class_id in _OBJECTS)


def _can_judge(lookup: Lookup) -> bool:
    """Says whether the tags and layers can be read. A file that cannot has a finding of its own."""
    try:
        return bool(_tags(lookup) and _layers(lookup) and _sorting_layers(lookup))
    except ToolError:
        return False


def _tags(lookup: Lookup) -> list[str]:
    return lookup.project.settings.tags()


def _resolve_tag(lookup: Lookup, path: str, use: Use) -> Resolution:
    if not lookup.shared(_can_judge) or use.key in lookup.shared(_tags):
        return NOTHING
    message = f"The project has no tag '{use.key}'. Add it, or use another."
    # In a script, `tag` may be a member of any class.
    return broken("note" if use.document is None else "warning", "missing_tag", message)


def _numbered(use: Use) -> Use:
    return Use(_NUMBER + use.key, use.line, use.document, use.path)


def _find_layers(file: SourceFile) -> Iterator[Use]:
    yield from (use for _, use in literals(file, "LayerMask."))
    yield from (_numbered(use) for class_id, use in stored_texts(file, _LAYER, "m_Layer") if class_id in _OBJECTS)


def _layers(lookup: Lookup) -> dict[str, str]:
    """Gives each layer's name by the key of its number."""
    return {f"{_NUMBER}{index}": name for index, name in enumerate(lookup.project.settings.layers()) if name}


def _resolve_layer(lookup: Lookup, path: str, use: Use) -> Resolution:
    if not lookup.shared(_can_judge):
        return NOTHING
    layers = lookup.shared(_layers)
    if use.key in layers or use.key in layers.values():
        return NOTHING
    if use.document is None:
        return broken("warning", "missing_layer", f"The project has no layer '{use.key}'. Add it, or use another.")
    return broken("note", "missing_layer", f"It is on layer {use.key[1:]}, which has no name.")


def _find_sorting_layers(file: SourceFile) -> Iterator[Use]:
    yield from (use for _, use in literals(file, "SortingLayer.", "sortingLayerName"))
    yield from (_numbered(use) for _, use in stored_texts(file, _SORTING_LAYER, "m_SortingLayerID"))


def _sorting_layers(lookup: Lookup) -> dict[str, str]:
    """Gives each sorting layer's name by the keys of its id, which files write with a sign and without."""
    workspace, found = lookup.project.workspace, {f"{_NUMBER}0": "Default"}
    listed = workspace.parsed(_TAG_MANAGER).file.main.field("m_SortingLayers") if workspace.exists(_TAG_MANAGER) else ()
    for layer in as_list(listed):
        if isinstance(layer, dict):
            unsigned = as_int(layer.get("uniqueID")) % 2**32
            found |= {f"{_NUMBER}{number}": as_text(layer.get("name")) for number in (unsigned, unsigned - 2**32)}
    return found


def _resolve_sorting_layer(lookup: Lookup, path: str, use: Use) -> Resolution:
    if not lookup.shared(_can_judge):
        return NOTHING
    layers = lookup.shared(_sorting_layers)
    if use.key in layers or use.key in layers.values():
        return NOTHING
    what = f"'{use.key}'" if use.document is None else f"with the id {use.key[1:]}"
    return broken("warning", "missing_sorting_layer", f"The project has no sorting layer {what}. Choose another.")


def _name_and_numbers(layers: dict[str, str], given: str) -> list[str]:
    """Lists the keys of a layer that is given by its name or its number."""
    name = given if given in layers.values() else layers.get(_NUMBER + given)
    if name is None:
        return [given, _NUMBER + given]
    return [name, *(number for number in layers if layers[number] == name)]


def _tag_keys(lookup: Lookup, target: Target) -> Iterable[str]:
    return [target.name] if target.sort == "tag" else ()


def _layer_keys(lookup: Lookup, target: Target) -> Iterable[str]:
    return _name_and_numbers(_layers(lookup), target.name) if target.sort == "layer" else ()


def _sorting_layer_keys(lookup: Lookup, target: Target) -> Iterable[str]:
    return _name_and_numbers(_sorting_layers(lookup), target.name) if target.sort == "sorting_layer" else ()


TAG = Kind(name="tag", reads=is_script_or_yaml, find=_find_tags, keys=_tag_keys, resolve=_resolve_tag)
LAYER = Kind(name="layer", reads=is_script_or_yaml, find=_find_layers, keys=_layer_keys, resolve=_resolve_layer)
SORTING_LAYER = Kind(
    name="sorting layer",
    reads=is_script_or_yaml,
    find=_find_sorting_layers,
    keys=_sorting_layer_keys,
    resolve=_resolve_sorting_layer,
)
