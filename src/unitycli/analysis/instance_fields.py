"""The fields with which a file ties a prefab instance to its source."""

from unitycli.engine.class_ids import PREFAB_INSTANCE
from unitycli.formats.unityyaml import Document, PropertyPath

MODIFICATIONS = ("m_Modification", "m_Modifications")
# The second of each pair is the name before Unity 2018.3.
SOURCE_FIELDS = ("m_SourcePrefab", "m_ParentPrefab")
_SOURCE_OBJECT_FIELDS = ("m_CorrespondingSourceObject", "m_PrefabParentObject")


def source_field(instance: Document) -> str:
    """Returns the name of the field in which a PrefabInstance names its source. It must have one."""
    return next(name for name in SOURCE_FIELDS if instance.field(name))


def is_instance_bookkeeping(document: Document, path: PropertyPath) -> bool:
    """Says whether a reference only names a part of an instance's source, so that `m_SourcePrefab` stands for it."""
    if document.class_id == PREFAB_INSTANCE:
        return path[0] == "m_Modification" and path[-1] not in ("objectReference", "value")
    return path[0] in _SOURCE_OBJECT_FIELDS
