"""Writes a GameObject's place in the hierarchy, in whichever way its file and its parent record that."""

from unitycli.errors import not_allowed
from unitycli.formats.unityyaml import NULL, ROOT_ORDER, Document, Reference, as_int, file_ids
from unitycli.project.editing import additions
from unitycli.project.editing.instance_documents import BLOCK
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.entities import GameObject, UnityObject


def transform_of(target: GameObject) -> UnityObject:
    if target.transform is None:
        raise not_allowed(f"'{target.name}' has no Transform, so its file is damaged. `unitycli check` shows where.")
    return target.transform


def father(writer: Writer, parent: GameObject | None) -> Reference:
    return writer.refer(transform_of(parent)) if parent else NULL


def write_father(writer: Writer, child: GameObject) -> None:
    reference = writer.refer(child.mount) if child.mount else father(writer, child.parent)
    if child.instance:
        child.instance.document.set((BLOCK, "m_TransformParent"), reference)
    elif document := transform_of(child).document:
        document.set("m_Father", reference)


def enlist(writer: Writer, child: GameObject, parent: GameObject | None, index: int | None = None) -> None:
    """Puts an object that has no place among the children of `parent`. Its own link to the parent is not written."""
    hierarchy = writer.hierarchy
    hierarchy.attach(child, parent, index)
    siblings = hierarchy.children_of(parent)
    following = siblings[child.index + 1 : child.index + 2]
    if parent and parent.instance:
        (additions.record_children if following else additions.record_last_child)(writer, parent)
    elif listing := _listing(writer, parent):
        document, name = listing
        entry = Reference(_entry_id(child)) if parent is None else writer.refer(transform_of(child))
        listed = file_ids(document.field(name)) if following else []
        if following and _entry_id(following[0]) in listed:
            document.insert((name, listed.index(_entry_id(following[0]))), entry)
        else:
            document.append(name, entry)
    _write_order(writer, siblings, child.index)


def unlist(writer: Writer, child: GameObject) -> None:
    parent, index, entry_id = child.parent, child.index, _entry_id(child)
    writer.hierarchy.detach(child)
    if parent and parent.instance:
        additions.record_children(writer, parent)
    elif listing := _listing(writer, parent):
        document, name = listing
        if found := [at for at, file_id in enumerate(file_ids(document.field(name))) if file_id == entry_id]:
            document.remove_all(name, found)
    _write_order(writer, writer.hierarchy.children_of(parent), index)


def replace_root(writer: Writer, old_id: int, new_id: int) -> None:
    if (document := writer.hierarchy.scene_roots) and old_id in (listed := file_ids(document.field("m_Roots"))):
        document.set(("m_Roots", listed.index(old_id)), Reference(new_id))


def _listing(writer: Writer, parent: GameObject | None) -> tuple[Document, str] | None:
    document = transform_of(parent).document if parent else writer.hierarchy.scene_roots
    return (document, "m_Children" if parent else "m_Roots") if document else None


def _entry_id(child: GameObject) -> int:
    """A scene lists a root instance by its PrefabInstance."""
    return (
        child.instance.document.file_id if child.instance and not child.parent else (child.transform or child).file_id
    )


def next_order(writer: Writer, siblings: list[GameObject], index: int) -> int:
    """The `m_RootOrder` for a place. Numbers can run ahead of places, as under a model with children of its own."""
    previous = _order_of(writer, siblings[index - 1]) if index and writer.style.has_root_order else None
    return index if previous is None or siblings[index - 1].is_inherited else max(index, previous + 1)


def _order_of(writer: Writer, target: GameObject) -> int | None:
    order = writer.hierarchy.data(target.transform, [ROOT_ORDER]).get(ROOT_ORDER) if target.transform else None
    return None if order is None else as_int(order)


def _write_order(writer: Writer, siblings: list[GameObject], start: int) -> None:
    if writer.style.has_root_order:
        # An object that has no number is read as the last.
        while start and not siblings[start - 1].is_inherited and _order_of(writer, siblings[start - 1]) is None:
            start -= 1
        for order, each in enumerate(siblings[start:], next_order(writer, siblings, start)):
            if each.transform:
                writer.set_fields(each.transform, {ROOT_ORDER: str(order)})
