"""Answers the port's `Query` from a hierarchy, and describes GameObjects as the port's `Node`s."""

from collections.abc import Callable, Iterable

from unitycli.engine.object_ids import from_seed
from unitycli.engine.values import ObjectId
from unitycli.port import Component, InstanceRoot, Node, Query
from unitycli.project.hierarchy import provenance, search
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy, UnityObject

# What a node takes from its parent: the parent's id, the start of its path, its depth, and if all above are active.
_FromParent = tuple[ObjectId | None, str, int, bool]


def matching(
    hierarchy: Hierarchy, query: Query, parent: GameObject | None, type_name: Callable[[UnityObject], str]
) -> list[GameObject]:
    """Lists the GameObjects that meet a query. `parent` is the object of the query's own `parent`."""
    if parent and query.roots_only:
        return []
    if parent or query.roots_only:
        found = search.children(hierarchy, parent, query.name)
    else:
        found = search.anywhere(hierarchy, query.name)
    if query.tag is not None:
        found = [each for each in found if each.tag == query.tag]
    if query.layer is not None:
        found = [each for each in found if each.layer == query.layer]
    if query.component is not None:
        found = search.with_component(found, query.component, type_name)
    if query.active_only:
        found = search.active_in_hierarchy(found)
    return found


def describe(
    hierarchy: Hierarchy,
    targets: Iterable[GameObject],
    type_name: Callable[[UnityObject], str],
    *,
    paths: bool = True,
    components: bool = True,
) -> list[Node]:
    """Makes the node of each target. Without `paths` or `components`, those stay empty."""
    seed, nodes = hierarchy.seed, []
    known: dict[GameObject | None, _FromParent] = {None: (None, "", 0, True)}
    for target in targets:
        parent = target.parent
        if parent and parent not in known:
            known[parent] = _from_parent(hierarchy, parent, known, paths=paths)
        parent_id, prefix, depth, is_active = known[parent]
        shown = target.components if components else ()
        node = Node(
            id=from_seed(seed, target.key),
            name=target.name,
            path=prefix + hierarchy.step(target) if paths else "",
            parent=parent_id,
            depth=depth,
            sibling_index=target.index,
            child_count=len(target.children),
            active_self=target.active,
            active_in_hierarchy=is_active and target.active,
            tag=target.tag,
            layer=target.layer,
            scene=hierarchy.path,
            components=tuple([Component(from_seed(seed, each.key), type_name(each)) for each in shown]),
            instance=_instance_root(target) if target.instance else None,
        )
        if target.children:
            known[target] = (node.id, node.path + "/", depth + 1, node.active_in_hierarchy)
        nodes.append(node)
    return nodes


def _from_parent(
    hierarchy: Hierarchy, parent: GameObject, known: dict[GameObject | None, _FromParent], *, paths: bool
) -> _FromParent:
    """Works it out for a parent that was not described itself, starting at its nearest `known` ancestor."""
    chain, above = [parent], parent.parent
    while above and above not in known:
        chain.append(above)
        above = above.parent
    _, prefix, depth, is_active = known[above]
    if paths:
        prefix += "".join([hierarchy.step(each) + "/" for each in reversed(chain)])
    return hierarchy.id_of(parent), prefix, depth + len(chain), is_active and all(each.active for each in chain)


def _instance_root(target: GameObject) -> InstanceRoot | None:
    """Marks the root of an instance. One that is opaque at its innermost level is marked so at every level."""
    instance = provenance.instance_rooted_at(target)
    if instance is None:
        return None
    innermost = list(target.levels())[-1].instance
    if innermost is None:
        return InstanceRoot(instance.label, instance.kind)
    cause = innermost.hierarchy.sources[innermost.guid].why_opaque or "it is absent or cannot be read"
    return InstanceRoot(
        instance.label, innermost.kind, f"they do not show the inside of '{innermost.label}', as {cause}"
    )
