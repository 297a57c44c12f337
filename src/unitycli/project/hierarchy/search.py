"""Lists and searches the GameObjects of a hierarchy. Results are in the order of the Hierarchy window."""

from collections.abc import Callable

from unitycli.errors import not_allowed
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy, UnityObject, descend

# Up to this many objects of one name are sorted into order. With more, walking the whole hierarchy is faster.
_FEW = 64


def down_from(hierarchy: Hierarchy, top: GameObject | None, depth: int | None) -> list[GameObject]:
    """Lists `top`, or with none the roots, and what lies at most `depth` below."""
    if depth is None:
        return descend([top]) if top else hierarchy.walk()
    tops = [top] if top else hierarchy.roots
    if depth == 0:
        return tops
    order = []
    waiting = [(each, depth) for each in reversed(tops)]
    while waiting:
        current, depth_left = waiting.pop()
        order.append(current)
        if depth_left:
            waiting += [(child, depth_left - 1) for child in reversed(current.children)]
    return order


def children(hierarchy: Hierarchy, parent: GameObject | None, name: str | None) -> list[GameObject]:
    """Lists the children of `parent`, or with none the roots: all, or those of one name."""
    found = hierarchy.children_of(parent)
    return found if name is None else hierarchy.names.among(parent, found, name)


def anywhere(hierarchy: Hierarchy, name: str | None) -> list[GameObject]:
    """Lists all GameObjects, or those of one name."""
    if name is None:
        return hierarchy.walk()
    namesakes = hierarchy.names.everywhere(name, hierarchy.walk)
    if len(namesakes) > _FEW:
        return [each for each in hierarchy.walk() if each.name == name]
    if len(namesakes) > 1:
        namesakes.sort(key=tree_position)
    return namesakes


def tree_position(target: GameObject) -> list[int]:
    """Gives the sibling indexes from the root down. They sort GameObjects into the order of the Hierarchy window."""
    return [each.index for each in target.ancestry()]


def with_component(
    candidates: list[GameObject], wanted: str, type_name: Callable[[UnityObject], str]
) -> list[GameObject]:
    """Keeps those that have a component of exactly that class, given by its full or its short name."""
    is_short, ending = "." not in wanted, "." + wanted
    return [
        each
        for each in candidates
        if any(name == wanted or (is_short and name.endswith(ending)) for name in map(type_name, each.components))
    ]


def active_in_hierarchy(candidates: list[GameObject]) -> list[GameObject]:
    """Keeps those that are active, as are all their ancestors."""
    is_active: dict[GameObject | None, bool] = {None: True}
    for candidate in candidates:
        unknown = []
        current: GameObject | None = candidate
        while current and current not in is_active:
            unknown.append(current)
            current = current.parent
        for each in reversed(unknown):
            is_active[each] = each.active and is_active[each.parent]
    return [each for each in candidates if is_active[each]]


def default_parent(hierarchy: Hierarchy) -> GameObject | None:
    """Gives the parent of an object that is given none: in a prefab its root, and in a scene nothing."""
    if hierarchy.is_scene:
        return None
    if not hierarchy.roots:
        raise not_allowed(f"'{hierarchy.path}' has no root GameObject. Restore it from version control.")
    return hierarchy.roots[0]


def by_global_id(hierarchy: Hierarchy, file_id: int, instance_id: int) -> UnityObject | None:
    """Finds the object that the two numbers of a GlobalObjectId name. `instance_id` is 0 unless it is a member."""
    instance = hierarchy.instances.get(instance_id)
    if instance:
        return instance.member(file_id)
    return None if instance_id else hierarchy.get(file_id)
