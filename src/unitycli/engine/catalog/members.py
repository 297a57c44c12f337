"""What both back ends say about a class's members."""

from collections.abc import Iterable
from functools import cache, lru_cache

from unitycli.engine.catalog.serialized import PRIMITIVES, SERIALIZED_VERSION, Type, UnityClass
from unitycli.engine.catalog.text import blocks, read
from unitycli.engine.values import Kind, ValueType
from unitycli.errors import ToolError, ambiguous, invalid, not_found, suggestion

# Keys that tie an object to its file, its prefab, its script or its place in a hierarchy. Other actions change those.
BOOKKEEPING = frozenset(
    {
        SERIALIZED_VERSION, "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset",
        "m_PrefabParentObject", "m_PrefabInternal", "m_GameObject", "m_EditorHideFlags", "m_Script",
        "m_EditorClassIdentifier", "m_Component", "m_Father", "m_Children", "m_RootOrder",
    }
)  # fmt: skip
LAYER_MASK = "UnityEngine.LayerMask"
COLOR32 = "UnityEngine.Color32"
_MOST_PATHS_SHOWN = 200


@lru_cache(maxsize=4096)
def port_type(kind: Type) -> ValueType:
    if kind.name == LAYER_MASK:
        return ValueType(Kind.LAYER_MASK, "LayerMask")
    if kind.name == COLOR32:
        return ValueType(Kind.STRUCT, "Color32", fields=dict.fromkeys("rgba", port_type(PRIMITIVES["byte"])))
    if kind.kind == "char":
        return ValueType(Kind.INT, "char")
    if kind.kind == "struct":
        fields = {field.name: port_type(field.type) for field in kind.fields if field.name != SERIALIZED_VERSION}
        is_engines = kind.name.startswith("UnityEngine.")
        return ValueType(Kind.STRUCT, kind.name.rpartition(".")[2] if is_engines else kind.name, fields=fields)
    element = port_type(kind.element) if kind.element else None
    return ValueType(Kind(kind.kind), kind.name, kind.members, kind.flags, element)


def unknown_property(name: str, owner: str, names: Iterable[str], paths: Iterable[str]) -> ToolError:
    """`names` are all that would have matched; `paths` are the serialized ones among them."""
    listed = list(paths)[:_MOST_PATHS_SHOWN]
    nearest = suggestion(name, [*listed, *names])
    others = f" It has {', '.join(listed[:40])}{', ...' if listed[40:] else ''}." if listed else ""
    return not_found(f"{owner} has no property '{name}'.{nearest or others}", serializedPaths=listed)


def bookkeeping_property(name: str) -> ToolError:
    remedy = "The gameobject, component and prefab tools change an object's links."
    return invalid("property", f"'{name}' is Unity's own bookkeeping, not a property. {remedy}")


def null_has_no_members(label: str) -> ToolError:
    return not_found(f"'{label}' is null, so it has no members. Set it to an object with \"$type\" first.")


def no_such_element(label: str, step: str | int, count: int) -> ToolError:
    if isinstance(step, str):
        return not_found(f"'{label}' is an array. Name an element, as in '{label}[0]', or 'Array.size'.")
    remedy = f"Set the whole array, or '{label}.Array.size' first."
    return not_found(f"'{label}' has {count} elements, so none at index {step}. {remedy}")


@cache
def _methods() -> dict[str, list[str]]:
    return {block.partition(":")[0]: block.partition(":")[2].split() for block in blocks(read("methods.txt"))}


def overloads(described: UnityClass, method: str) -> list[list[str]]:
    """The parameter types of the methods and setters of that name that the catalog has. It does not have them all."""
    found = [
        parameters.split(",") if parameters else []
        for name in (described.full_name, *described.bases)
        for known, _, parameters in (word[:-1].partition("(") for word in _methods().get(name.rpartition(".")[2], ()))
        if known == method
    ]
    if method.startswith("set_"):
        found += [[field.type.name] for field in described.fields if method[len("set_") :] in field.aliases]
    return found


def pick(wanted: str, meanings: Iterable[tuple[str, str]]) -> str | None:
    """The meaning of the first name that is `wanted`, or else of the one that is so ignoring case."""
    pairs = list(meanings)
    if exact := next((meaning for name, meaning in pairs if name == wanted), None):
        return exact
    folded = {name: meaning for name, meaning in reversed(pairs) if name.casefold() == wanted.casefold()}
    if len(set(folded.values())) > 1:
        raise ambiguous(wanted, folded, "Give it in its exact case.")
    return next(iter(folded.values()), None)
