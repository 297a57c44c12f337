"""What is known of an imported model, in the form that the index keeps."""

from msgspec import Struct

MESH = "UnityEngine.Mesh"


class ImportedModel(Struct, frozen=True, array_like=True):
    # The fileID, full class name and name of the root, its components and the sub-assets. The root's names are empty.
    objects: list[tuple[int, str, str]] = []
    root_ids: tuple[int, int] | None = None  # of the root GameObject and Transform
    # Its GameObjects and components, as the text of a prefab. Only the fields that are known are in it.
    prefab: bytes = b""
    partial: list[int] = []  # the fileIDs of those whose other fields need not have their defaults
    why_opaque: str = ""  # a clause that says why there is no `prefab`
    # For an opaque model, the classes of which the importer may have put one on the root.
    may_have: tuple[str, ...] = ()
