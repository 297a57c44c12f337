"""What the merge knows of Unity's fields: the keys of lists, the values that belong together, and caches."""

from functools import lru_cache

from unitycli.analysis.merge.entries import child, inline_value, start_of
from unitycli.formats.lazy_regex import lazy_regex

OVERRIDES = "m_Modifications"
ROOT_ORDER = "m_RootOrder"
_ITEM, _FIRST_KEY = "the item itself", "the name of its first field"

# List -> the field that identifies an item. The order of these lists has a meaning.
_ORDERED = {
    "m_Component": _ITEM,
    "m_Children": _ITEM,
    "m_Roots": _ITEM,
    "m_AddedComponents": "addedObject",
    "m_AddedGameObjects": "addedObject",
    "m_Scenes": "guid",
    "m_QualitySettings": "name",
    "m_SortingLayers": "uniqueID",
    "m_AnimatorLayers": "m_Name",
    "m_Transitions": _ITEM,
    "m_AnyStateTransitions": _ITEM,
    "m_EntryTransitions": _ITEM,
}
# The order of these has none.
_UNORDERED = {
    OVERRIDES: "target",
    "m_RemovedComponents": _ITEM,
    "m_RemovedGameObjects": _ITEM,
    "RefIds": "rid",
    "m_SerializeEntries": "m_GUID",
    "m_SerializedLabels": _ITEM,
    "m_GroupAssets": _ITEM,
    "m_TableData": "m_Id",
    "m_Entries": "m_Id",
    "m_AnimatorParameters": "m_Name",
    "m_ChildStates": "m_State",
    "m_ChildStateMachines": "m_StateMachine",
    "m_TexEnvs": _FIRST_KEY,
    "m_Ints": _FIRST_KEY,
    "m_Floats": _FIRST_KEY,
    "m_Colors": _FIRST_KEY,
    "m_ValidKeywords": _ITEM,
    "m_InvalidKeywords": _ITEM,
    "disabledShaderPasses": _ITEM,
    "m_AlwaysIncludedShaders": _ITEM,
    "m_PreloadedShaders": _ITEM,
    "preloadedAssets": _ITEM,
    "tags": _ITEM,
    "labels": _ITEM,
    "platformSettings": "buildTarget",
    "externalObjects": "first",
    "internalIDToNameTable": "first",
}
# The metadata of a localization table has an `m_Entries` too, with this key.
_TABLE_ENTRY = "m_KeyId"
# Scripts have lists of these names too. They have keys only in the class, or at the top of the file, given here.
_ONLY_IN = {"tags": "TagManager", "labels": "labels", "preloadedAssets": "PlayerSettings"}
# List -> a field besides the key that no two items may share.
UNIQUE = {"m_Entries": "m_Key", "m_SortingLayers": "name"}

# Unity works these out again, so when both sides changed one, either value will do.
CACHES = frozenset((ROOT_ORDER, "m_IndirectSpecularColor", "m_LocalEulerAnglesHint"))
# Addressables compute this hash again when it is zero, which is the lowest.
SETTINGS_HASH = "m_currentHash.Hash"
# Mappings whose values are sets of names, with `;` between them.
SYMBOL_SETS = ("scriptingDefineSymbols",)
# Classes whose fields describe one block of baked data: textures, meshes, lighting and navigation.
INDIVISIBLE = ("Texture2D:", "Texture3D:", "Cubemap:", "Mesh:", "LightProbes:", "LightingDataAsset:", "NavMeshData:")

_OVERRIDE = lazy_regex(
    r" *- target: \{fileID: (-?\d+)(?:,\s+guid: (\w+))?[^}]*\}\n *propertyPath: (.*(?:\n(?! *value:).*)*)"
)
_MANAGED = lazy_regex(r" *- rid: -?\d+\n")
_NUMBER = lazy_regex(r"-?\d{1,20}(?:\.\d+)?(?:[eE][-+]?\d+)?")
_AXIS = lazy_regex(r"\.[xyzw]$")
_PARALLEL = lazy_regex(r"(?i)(.*?)(?:key|value)(s|data|list)")
_ROTATION = ("m_LocalRotation", "m_LocalEulerAnglesHint")
_KEYWORDS = ("m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords")
_GLYPHS = ("m_GlyphTable", "m_CharacterTable", "m_UsedGlyphRects", "m_FreeGlyphRects")
# The axes of a vector whose name ends like this are independent.
VECTORS = ("Position", "position", "m_SizeDelta")
# Unity's own arithmetic moves these values by less than this.
_NOISY, _NOISE = ("m_LocalPosition", "m_AnchoredPosition", "m_SizeDelta", "m_LocalRotation"), 1e-4
# Of any other number, only the last bit or two of a 32-bit float are noise.
_LAST_BITS = 2**-22


def has_keys(name: str) -> bool:
    return name in _ORDERED or name in _UNORDERED


def name_field(name: str) -> str | None:
    """Returns the key of a list's items if that is a name, which a user can change."""
    field = _ORDERED.get(name) or _UNORDERED.get(name)
    return field if field in ("name", "m_Name") else None


def is_ordered(name: str) -> bool:
    return name not in _UNORDERED


def item_keys(top: str, name: str, items: list[str]) -> list[str] | None:
    """Returns the key of each item in the list `name` of the class `top`, or None if only its index identifies it."""
    field = _ORDERED.get(name) or _UNORDERED.get(name)
    if name == "m_Entries" and items and items[0].lstrip().startswith(f"- {_TABLE_ENTRY}:"):
        field = _TABLE_ENTRY
    if name == OVERRIDES:
        keys = list(map(_override_key, items))
    elif field is None or _ONLY_IN.get(name, top) != top:
        keys = [item.split()[-1] if _MANAGED.fullmatch(item) else "" for item in items]
    elif field == _ITEM:
        keys = [" ".join(item[len(start_of(item)) :].split()) for item in items]
        if top == "MonoBehaviour" and name in _ORDERED:
            return None
    elif field == _FIRST_KEY:
        keys = [item.lstrip(" -").partition(":")[0] for item in items]
        if "first" in keys:  # as Unity 5 wrote materials
            return None
    else:
        keys = [" ".join(child(item, field).split()[1:]) for item in items]
    return keys if all(keys) else None


@lru_cache(maxsize=1 << 14)  # The three versions have most overrides in common.
def _override_key(item: str) -> str:
    found = _OVERRIDE.match(item)
    if not found:
        return ""
    path = found[3] if "\n" not in found[3] else inline_value(f"path: {found[3]}\n")
    return f"{found[1]} {found[2]} " + path.strip("'")


def override_parts(key: str) -> list[str]:
    """Returns the target's fileID and GUID, and the property path."""
    return key.partition("\n")[0].split(" ", 2)


def sort_key(key: str) -> tuple[int, str]:
    """Says how Unity sorts the unordered lists that it sorts: by an id, or else by name."""
    first = key.partition(" ")[0].partition("\n")[0]
    return (int(first), "") if len(first) <= 20 and first.removeprefix("-").isdecimal() else (0, key)


def field_name(property: str) -> str:
    """Returns the field that a property path ends in. An axis counts as its vector."""
    return _AXIS.sub("", property).rpartition(".")[2]


def field_bundles(keys: list[str]) -> dict[str, list[str]]:
    """Groups the keys of a mapping that make one value together, such as a dictionary's `keys` and `values`."""
    bundles: dict[str, list[str]] = {}
    for key in keys:
        if key in _ROTATION:
            bundles.setdefault(_ROTATION[0], []).append(key)
        elif key in _GLYPHS:
            bundles.setdefault(_GLYPHS[0], []).append(key)
        elif key in _KEYWORDS and _KEYWORDS[0] in keys:
            bundles.setdefault(_KEYWORDS[0], []).append(key)
        elif parallel := _PARALLEL.fullmatch(key):
            bundles.setdefault(f"{parallel[1]}key{parallel[2]}", []).append(key)
    return {members[0]: members for members in bundles.values() if len(members) > 1}


def override_bundles(keys: list[str], changed_sizes: set[str]) -> dict[str, list[str]]:
    """Groups the overrides that make one value together: a quaternion, a colour, or an array that was resized."""
    resized = {key.removesuffix(".Array.size") for key in changed_sizes}
    present = set(keys)
    bundles: dict[str, list[str]] = {}
    for key in keys:
        stem, _, last = key.partition("\n")[0].replace(_ROTATION[1], _ROTATION[0]).rpartition(".")
        if resized and (array := _outermost(key, resized)):
            bundles.setdefault(array, []).append(key)
        elif last in ("r", "g", "b", "a") or (last in "xyzw" and (stem.endswith(_ROTATION) or f"{stem}.w" in present)):
            bundles.setdefault(stem, []).append(key)
    return {stem: members for stem, members in bundles.items() if len(members) > 1}


def _outermost(key: str, arrays: set[str]) -> str | None:
    steps = key.split(".Array.")
    around = (".Array.".join(steps[:depth]) for depth in range(1, len(steps)))
    return next((each for each in around if each in arrays), None)


def differ_by_noise(name: str, first: str, second: str) -> bool:
    """Says whether two entries differ only as rounding makes numbers differ."""
    if _NUMBER.sub("", first).split() != _NUMBER.sub("", second).split():
        return False
    pairs = zip(_NUMBER.findall(first), _NUMBER.findall(second), strict=True)
    return all(one == other or _is_noise(name, one, other) for one, other in pairs)


def _is_noise(name: str, first: str, second: str) -> bool:
    one, other = float(first), float(second)
    if name in _NOISY:
        return abs(one - other) < _NOISE
    # Equal numbers in different spellings may be text, such as the versions 1.1 and 1.10.
    return 0 < abs(one - other) < _LAST_BITS * min(abs(one), 1)
