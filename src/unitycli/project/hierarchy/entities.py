"""The objects of a scene or prefab, whether the file holds them or a prefab instance brings them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from unitycli.engine.class_ids import (
    GAME_OBJECT,
    TRANSFORMS,
)
from unitycli.formats.unityyaml import Document, Reference

if TYPE_CHECKING:
    from unitycli.project.hierarchy.link import PrefabInstance


class UnityObject:
    """A component, a GameObject, or a document that is neither, such as a scene's RenderSettings."""

    __slots__ = ("class_id", "document", "instance", "key", "mount", "origin", "owner", "source", "source_id", "type")

    def __init__(
        self,
        key: int,
        class_id: int,
        type_: str | Reference,
        origin: Document | None,
        instance: "PrefabInstance | None" = None,
        source: "UnityObject | None" = None,
        source_id: int = 0,
    ) -> None:
        # Its fileID, except inside an instance in a scene, where that is arbitrary and may come and go.
        self.key = key
        self.class_id = class_id
        # The document's type name, or the script of a MonoBehaviour.
        self.type = type_
        # The document that defines it, in whichever file. None if it is inside a model or an absent prefab.
        self.origin = origin
        # Its document in this file. Inside an instance that is a stripped one, which most objects do without.
        self.document = None if instance else origin
        self.instance = instance
        self.source = source
        self.source_id = source_id
        self.owner: GameObject | None = None
        # What it is really attached to, if that is a hidden object of its parent or owner.
        self.mount: UnityObject | None = None

    def __repr__(self) -> str:
        return f"<{self.type} {self.key}>"

    @property
    def file_id(self) -> int:
        return self.document.file_id if self.document else self.key

    @property
    def type_name(self) -> str:
        return self.type if isinstance(self.type, str) else "MonoBehaviour"

    @property
    def script(self) -> Reference | None:
        return None if isinstance(self.type, str) else self.type

    def levels(self) -> Iterator["UnityObject"]:
        """Itself, then the same object in each prefab that it comes through."""
        obj: UnityObject | None = self
        while obj:
            yield obj
            obj = obj.source


class GameObject(UnityObject):
    __slots__ = ("active", "children", "components", "hidden", "index", "layer", "name", "parent", "tag")

    def __init__(
        self,
        key: int,
        origin: Document | None,
        instance: "PrefabInstance | None" = None,
        source: UnityObject | None = None,
        source_id: int = 0,
    ) -> None:
        UnityObject.__init__(self, key, GAME_OBJECT, "GameObject", origin, instance, source, source_id)
        self.owner = self
        self.name = ""
        self.active = True
        self.tag = "Untagged"
        self.layer = 0
        self.parent: GameObject | None = None
        self.index = 0
        self.children: list[GameObject] = []
        self.components: list[UnityObject] = []
        # Objects that the file names inside a source that cannot be read, and whose place there is not known.
        self.hidden: tuple[UnityObject, ...] = ()

    def __repr__(self) -> str:
        return f"<GameObject {self.name!r} {self.key}>"

    @property
    def transform(self) -> UnityObject | None:
        """None only in a damaged file."""
        return self.components[0] if self.components and self.components[0].class_id in TRANSFORMS else None

    @property
    def is_instance_root(self) -> bool:
        """Whether it is the root of an instance that this file makes, rather than of one nested in that."""
        return self.instance is not None and self.instance.root is self

    @property
    def is_inherited(self) -> bool:
        """Whether its place in the hierarchy is decided by a prefab, and not by this file."""
        return self.instance is not None and self.instance.root is not self

    def ancestry(self) -> list["GameObject"]:
        """From its root down to itself."""
        chain = [self]
        while parent := chain[-1].parent:
            chain.append(parent)
        return chain[::-1]

    def parts(self) -> list[UnityObject]:
        return [self, *self.components, *self.hidden]


def descend(tops: list[GameObject]) -> list[GameObject]:
    """`tops` and all that is under them, in Hierarchy order."""
    order = []
    waiting = tops[::-1]
    while waiting:
        current = waiting.pop()
        order.append(current)
        if current.children:
            waiting += current.children[::-1]
    return order


def subtree(top: GameObject) -> list[UnityObject]:
    return [part for each in descend([top]) for part in each.parts()]


def with_subtrees(objects: Iterable[UnityObject]) -> list[UnityObject]:
    """A component stands for itself, and a GameObject for all that goes with it."""
    return [part for each in objects for part in (subtree(each) if isinstance(each, GameObject) else [each])]
