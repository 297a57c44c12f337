"""Lists and searches a model's GameObjects, and describes them in the port's terms."""

from collections.abc import Callable, Iterable

from unitycli.engine.object_ids import from_seed
from unitycli.engine.values import ObjectId
from unitycli.port import Component, InstanceRoot, Node, Query
from unitycli.project.hierarchy.entities import GameObject, UnityObject, descend
from unitycli.project.hierarchy.graph import Hierarchy

_FEW = 64


def listing(hierarchy: Hierarchy, root: GameObject | None, depth: int | None) -> list[GameObject]:
    if depth is None:
        return descend([root]) if root else hierarchy.walk()
    tops = [root] if root else hierarchy.roots
    if depth == 0:
        return tops
    order = []
    waiting = [(top, depth) for top in reversed(tops)]
    while waiting:
        current, levels_left = waiting.pop()
        order.append(current)
        if levels_left:
            waiting += [(child, levels_left - 1) for child in reversed(current.children)]
    return order


def search(
    hierarchy: Hierarchy, query: Query, parent: GameObject | None, type_name: Callable[[UnityObject], str]
) -> list[GameObject]:
    if parent and query.roots_only:
        return []
    if parent or query.roots_only:
        found = hierarchy.children_of(parent) if query.name is None else hierarchy.children_named(parent, query.name)
    elif query.name is not None and len(named := hierarchy.named(query.name)) <= _FEW:
        found = sorted(named, key=lambda each: [above.index for above in each.ancestry()]) if named[1:] else named
    else:
        found = (
            hierarchy.walk() if query.name is None else [each for each in hierarchy.walk() if each.name == query.name]
        )
    if query.tag is not None:
        found = [each for each in found if each.tag == query.tag]
    if query.layer is not None:
        found = [each for each in found if each.layer == query.layer]
    if (wanted := query.component) is not None:
        ending = "." + wanted
        found = [
            each
            for each in found
            if any(
                name == wanted or (name.endswith(ending) and "." not in wanted)
                for name in map(type_name, each.components)
            )
        ]
    return _active(found) if query.active_only else found


def _active(candidates: list[GameObject]) -> list[GameObject]:
    known: dict[GameObject | None, bool] = {None: True}
    for candidate in candidates:
        chain = []
        current: GameObject | None = candidate
        while current and current not in known:
            chain.append(current)
            current = current.parent
        for each in reversed(chain):
            known[each] = each.active and known[each.parent]
    return [each for each in candidates if known[each]]


def describe(
    hierarchy: Hierarchy,
    targets: Iterable[GameObject],
    type_name: Callable[[UnityObject], str],
    *,
    paths: bool = True,
    components: bool = True,
) -> list[Node]:
    seed, nodes = hierarchy.seed, []
    # For the parents met so far: the id, what their children's paths start with, their depth, and whether they show.
    known: dict[GameObject | None, tuple[ObjectId | None, str, int, bool]] = {None: (None, "", 0, True)}
    for target in targets:
        parent = target.parent
        if parent and parent not in known:
            chain = [parent]
            while (above := chain[-1].parent) and above not in known:
                chain.append(above)
            _, prefix, depth, is_shown = known[above]
            prefix += "".join([hierarchy.step(each) + "/" for each in reversed(chain)]) if paths else ""
            is_shown = is_shown and all(each.active for each in chain)
            known[parent] = (hierarchy.id_of(parent), prefix, depth + len(chain), is_shown)
        parent_id, prefix, depth, is_shown = known[parent]
        parts = (
            [Component(from_seed(seed, each.key), type_name(each)) for each in target.components] if components else ()
        )
        node = Node(
            id=from_seed(seed, target.key),
            name=target.name,
            path=prefix + hierarchy.step(target) if paths else "",
            parent=parent_id,
            depth=depth,
            sibling_index=target.index,
            child_count=len(target.children),
            active_self=target.active,
            active_in_hierarchy=is_shown and target.active,
            tag=target.tag,
            layer=target.layer,
            scene=hierarchy.path,
            components=tuple(parts),
            instance=_instance(target) if target.instance else None,
        )
        if target.children:
            known[target] = (node.id, node.path + "/", depth + 1, node.active_in_hierarchy)
        nodes.append(node)
    return nodes


def _instance(target: GameObject) -> InstanceRoot | None:
    """The outermost instance that has it as its root. One that cannot be read inside is marked so at every level."""
    level: UnityObject | None = target
    while level and level.instance and level.instance.root is not level:
        level = level.source
    if level is None or level.instance is None:
        return None
    innermost = list(level.levels())[-1].instance
    return InstanceRoot(level.instance.label, innermost.kind if innermost else "prefab")
