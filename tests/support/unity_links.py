"""Checks the links of a scene or prefab on PyYAML's reading of it, with none of the product's object model."""

import re
from functools import lru_cache
from typing import NamedTuple

from support import plain_yaml
from unitycli.formats.unityyaml import Reference, walk

_START = re.compile(rb"^(?=--- !u!)", re.MULTILINE)
_MARKER = re.compile(rb"--- !u!(\d+) &(-?\d+)( stripped)?")
GAME_OBJECT, INSTANCE, SCENE_ROOTS, TRANSFORMS = 1, 1001, 1660057539, (4, 224)


class Document(NamedTuple):
    class_id: int
    file_id: int
    stripped: bool
    text: bytes

    @property
    def fields(self):
        return _parse(self.text)[0]

    @property
    def mentions(self):
        return _parse(self.text)[1]


@lru_cache(maxsize=5000)
def _parse(text):
    (fields,) = plain_yaml.load(text)[0].values()
    local = (value for _, value in walk(fields) if isinstance(value, Reference) and not value.guid)
    return fields, {value.file_id for value in local} - {0}


def documents(data):
    found = {}
    for text in _START.split(data)[1:]:
        class_id, file_id, stripped = _MARKER.match(text).groups()
        assert int(file_id) not in found
        found[int(file_id)] = Document(int(class_id), int(file_id), bool(stripped), text)
    return found


def faults(data, is_scene):
    """Each is a short text. Real files have a few, so compare with those from before an edit."""
    found = documents(data)
    mentioned = set().union(*(document.mentions for document in found.values()))
    problems = {f"{file_id} is referred to but absent" for file_id in mentioned - found.keys()}
    problems |= {f"stripped {key} is not used" for key, each in found.items() if each.stripped and key not in mentioned}
    if problems & {f"{key} is referred to but absent" for key in _structural(found)}:
        return problems
    return problems | set(_hierarchy(found, is_scene)) | set(_order(found, is_scene))


def _ids(references):
    return [(item["component"] if isinstance(item, dict) else item).file_id for item in references]


def _structural(found):
    for each in found.values():
        yield from _ids([*each.fields.get("m_Children", []), *each.fields.get("m_Component", [])])
        yield from _ids([each.fields[key] for key in ("m_Father", "m_GameObject") if key in each.fields])


def _hierarchy(found, is_scene):
    families, owned, listed_as = {}, {}, {}
    for key, each in found.items():
        if each.stripped:
            if each.class_id in TRANSFORMS:
                listed_as[key] = each.fields["m_PrefabInstance"].file_id
            continue
        if each.class_id == INSTANCE:
            families.setdefault(each.fields["m_Modification"]["m_TransformParent"].file_id, set()).add(key)
        elif each.class_id in TRANSFORMS:
            families.setdefault(each.fields["m_Father"].file_id, set()).add(key)
        if holder := each.fields.get("m_GameObject", Reference(0)).file_id:
            owned.setdefault(holder, set()).add(key)

    def agree(listed, expected):
        return sorted(listed_as.get(key, key) for key in listed) == sorted(expected)

    for key, each in found.items():
        fields = each.fields
        if each.stripped:
            block = found[fields["m_PrefabInstance"].file_id].fields["m_Modification"]
            name, added = ("m_AddedComponents", owned) if each.class_id == 1 else ("m_AddedGameObjects", families)
            source = fields["m_CorrespondingSourceObject"]
            listed = [row["addedObject"] for row in block.get(name, []) if next(iter(row.values())) == source]
            if name in block and not agree(_ids(listed), added.get(key, ())):
                yield f"{name} does not list what is added to {key}"
        elif each.class_id == GAME_OBJECT:
            components = _ids(fields["m_Component"])
            if not agree(components, owned.get(key, ())) or found[components[0]].class_id not in TRANSFORMS:
                yield f"{key} and its components disagree"
        elif each.class_id in TRANSFORMS:
            children = _ids(fields["m_Children"])
            if not agree(children, families.get(key, ())):
                yield f"{key} and its children disagree"
            orders = [int(order) for child in children if (order := found[child].fields.get("m_RootOrder"))]
            if orders != sorted(set(orders)):
                yield f"the children of {key} have the wrong m_RootOrder"
        elif each.class_id == SCENE_ROOTS and sorted(_ids(fields["m_Roots"])) != sorted(families.get(0, ())):
            yield "SceneRoots and the roots disagree"
    if not is_scene and len(families.get(0, ())) != 1:
        yield "the prefab does not have one root"


def _order(found, is_scene):
    heads = [(each.class_id == INSTANCE, key) for key, each in found.items() if _is_head(each)]
    if (list(found) != sorted(found)) if is_scene else (heads != sorted(heads)):
        yield "the documents are out of order"
    head = None
    for key, each in found.items():
        head = key if _is_head(each) else head
        if each.class_id == INSTANCE:
            rows = each.fields["m_Modification"]["m_Modifications"]
            ranks = [(row["target"].file_id, len(row["propertyPath"]), row["propertyPath"]) for row in rows]
            if ranks != sorted(set(ranks)):
                yield f"the overrides of {key} are out of order"
        elif not is_scene and each.stripped:
            instance, source = each.fields["m_PrefabInstance"], each.fields["m_CorrespondingSourceObject"]
            if head != instance.file_id or key != (instance.file_id ^ source.file_id) & (2**63 - 1):
                yield f"stripped {key} has the wrong id or place"
        elif not is_scene and (holder := found.get(each.fields.get("m_GameObject", Reference(0)).file_id)):
            block = holder.fields["m_PrefabInstance"].file_id if holder.stripped else holder.file_id
            if head != block:
                yield f"{key} is not with its GameObject"


def _is_head(document):
    return document.class_id == INSTANCE or (document.class_id == GAME_OBJECT and not document.stripped)
