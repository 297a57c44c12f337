"""How a caller's name finds a member of an object, and the errors when it finds none. Both back ends use these."""

from collections.abc import Iterable, Sequence

from unitycli.engine.catalog.serialized import SERIALIZED_VERSION
from unitycli.errors import ToolError, ambiguous, invalid, not_found, suggestion

# Keys that tie an object to its file, its prefab, its script or its parent and children. Other actions change those.
BOOKKEEPING = frozenset(
    {
        SERIALIZED_VERSION, "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset",
        "m_PrefabParentObject", "m_PrefabInternal", "m_GameObject", "m_EditorHideFlags", "m_Script",
        "m_EditorClassIdentifier", "m_Component", "m_Father", "m_Children", "m_RootOrder",
    }
)  # fmt: skip
_BACKING_SUFFIX = ">k__BackingField"
_MOST_PATHS_SHOWN = 200
_MOST_PATHS_IN_MESSAGE = 40


def hidden_script_key(*, is_component: bool) -> str:
    """The key that every script is saved with, but that means nothing on a component or on a ScriptableObject."""
    return "m_Name" if is_component else "m_Enabled"


def backing_field(property_name: str) -> str:
    """The serialized name of a C# auto-property."""
    return f"<{property_name}{_BACKING_SUFFIX}"


def backed_property(field_name: str) -> str | None:
    """The C# auto-property that a field stores, if it is a backing field."""
    if field_name.startswith("<") and field_name.endswith(_BACKING_SUFFIX):
        return field_name[1:].removesuffix(_BACKING_SUFFIX)
    return None


def dotted_class_name(managed_type: str) -> str:
    """Turns the type of a [SerializeReference] object, `Assembly Game.Outer/Inner`, into `Game.Outer.Inner`."""
    return managed_type.rpartition(" ")[2].replace("/", ".").replace("+", ".")


def is_array_size(steps: Sequence[str | int]) -> bool:
    """Whether the rest of a property path is `Array.size`, in any letter case."""
    return [str(step).casefold() for step in steps] == ["array", "size"]


def unknown_property(name: str, owner: str, names: Iterable[str], paths: Iterable[str]) -> ToolError:
    """The error for a name that matches nothing. `names` would have matched, and `paths` are the serialized ones."""
    listed = list(paths)[:_MOST_PATHS_SHOWN]
    nearest = suggestion(name, [*listed, *names])
    others = ""
    if listed:
        more = ", ..." if len(listed) > _MOST_PATHS_IN_MESSAGE else ""
        others = f" It has {', '.join(listed[:_MOST_PATHS_IN_MESSAGE])}{more}."
    return not_found(f"{owner} has no property '{name}'.{nearest or others}", serializedPaths=listed)


def bookkeeping_property(name: str) -> ToolError:
    """The error for a key in `BOOKKEEPING`."""
    remedy = "The gameobject, component and prefab tools change an object's links."
    return invalid("property", f"'{name}' is Unity's own bookkeeping, not a property. {remedy}")


def null_has_no_members(label: str) -> ToolError:
    """The error for a path that leads into a null [SerializeReference] field."""
    return not_found(f"'{label}' is null, so it has no members. Set it to an object with \"$type\" first.")


def not_a_number(label: str, text: object) -> ToolError:
    """The error for a call that needs a stored number which cannot be read."""
    message = f"'{label}' holds '{str(text)[:80]}', which is not a number. Set it to one with `component set` first."
    return ToolError("unreadable_asset", message, {"property": label})


def no_such_element(label: str, step: str | int, count: int) -> ToolError:
    """The error for a step that names no element of an array of `count` elements."""
    if isinstance(step, str):
        return not_found(f"'{label}' is an array. Name an element, as in '{label}[0]', or 'Array.size'.")
    remedy = f"Set the whole array, or '{label}.Array.size' first."
    return not_found(f"'{label}' has {count} elements, so none at index {step}. {remedy}")


def pick(wanted: str, meanings: Iterable[tuple[str, str]]) -> str | None:
    """Finds what `wanted` means among pairs of a name and its meaning. An exact match beats one in other case."""
    pairs = list(meanings)
    if exact := next((meaning for name, meaning in pairs if name == wanted), None):
        return exact
    folded = {name: meaning for name, meaning in reversed(pairs) if name.casefold() == wanted.casefold()}
    if len(set(folded.values())) > 1:
        raise ambiguous(wanted, folded, "Give it in its exact case.")
    return next(iter(folded.values()), None)
