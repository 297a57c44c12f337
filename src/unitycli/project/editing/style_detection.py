"""Finds out which style of documents a file has."""

from itertools import islice

from unitycli.engine.catalog import UnityVersion, saves
from unitycli.engine.class_ids import MONO_BEHAVIOUR, TRANSFORMS
from unitycli.formats.unityyaml import ROOT_ORDER, Document
from unitycli.project.documents.style import ADDITION_LISTS_SINCE, CLASS_NAME, DocumentStyle
from unitycli.project.hierarchy.object_tree import Hierarchy

_SCRIPTS_SAMPLED = 20


def style_of(hierarchy: Hierarchy, version: UnityVersion) -> DocumentStyle:
    """Reads the style from the file's documents, and goes by the project's `version` only where they do not show it.

    A file keeps its style until Unity saves it again, so it can be older than the project.
    """
    transform = _first_plain_transform(hierarchy)
    instance = next(iter(hierarchy.instances.values()), None)
    shows_lists = instance is not None and b"m_AddedComponents:" in instance.document.raw
    if hierarchy.is_scene:
        has_root_order = hierarchy.scene_roots is None
    elif transform:
        has_root_order = transform.field(ROOT_ORDER) is not None
    else:
        has_root_order = (instance is not None and not shows_lists) or saves("Transform", ROOT_ORDER, version)
    if transform:
        has_constrained_scale = transform.field("m_ConstrainProportionsScale") is not None
    else:
        has_constrained_scale = saves("Transform", "m_ConstrainProportionsScale", version)
    if instance:
        has_addition_lists = shows_lists
    else:
        # A file with m_RootOrder is older than the lists, unless the project's Unity writes both.
        writes_both = version >= ADDITION_LISTS_SINCE and has_root_order and saves("Transform", ROOT_ORDER, version)
        has_addition_lists = writes_both or not has_root_order
    return DocumentStyle(
        version=version,
        has_root_order=has_root_order,
        has_constrained_scale=has_constrained_scale,
        has_addition_lists=has_addition_lists,
        quotes_indexed_paths=version >= (6000,),
        names_classes=_names_classes(hierarchy),
    )


def _first_plain_transform(hierarchy: Hierarchy) -> Document | None:
    plain = (each.document for each in hierarchy.objects.values() if each.document and not each.instance)
    return next((document for document in plain if document.class_id in TRANSFORMS), None)


def _names_classes(hierarchy: Hierarchy) -> bool:
    scripts = (each for each in hierarchy.file if each.class_id == MONO_BEHAVIOUR and not each.stripped)
    sample = list(islice(scripts, _SCRIPTS_SAMPLED))
    return not sample or any(document.field(CLASS_NAME) for document in sample)
