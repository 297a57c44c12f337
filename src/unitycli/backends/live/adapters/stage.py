"""The port's `Stage` in the Editor."""

from collections.abc import Sequence
from typing import Any

from unitycli.backends.live.adapters import overrides as instance_overrides
from unitycli.backends.live.adapters.assets import prepare_new_file
from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.backends.live.codec.property_values import single
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.backends.live.transaction.temporary_stages import id_on_files
from unitycli.engine.builtin_assets import Primitive
from unitycli.engine.geometry import Pose, Quaternion, Vector
from unitycli.engine.object_ids import object_id
from unitycli.engine.prefabs import Override
from unitycli.engine.values import ObjectId, Ref
from unitycli.formats.unityyaml import as_signed, short_property_path
from unitycli.port import Node, Origin, Page, Query

# Objects in one reply: a few megabytes, far below the size of a frame.
PAGE = 20_000


def _pose(numbers: list[Any]) -> Pose:
    px, py, pz, rx, ry, rz, rw, sx, sy, sz, *size = map(single, numbers)
    return Pose((px, py, pz), (rx, ry, rz, rw), (sx, sy, sz), (size[0], size[1]) if size else None)


class LiveStage:
    """Of a document that the call has opened, else of one loaded scene, else of them all."""

    def __init__(self, transaction: LiveTransaction, *, document: str | None = None, scene: str | None = None) -> None:
        self._live = transaction
        self._ids = transaction.ids
        self._document = document
        self._scene = scene

    def _ask(self, op: str, /, **args: Any) -> Any:
        return self._live.ask(op, document=self._document, scene=self._scene, **args)

    def _raw(self, target: ObjectId | None) -> int | None:
        return None if target is None else self._ids.raw(target)

    def _about_to_change(self) -> None:
        self._live.begin_writing()
        if self._document:
            self._live.documents.note_change(self._document)
        else:
            self._live.changed_loaded_scene = True

    def _change(self, op: str, /, **args: Any) -> Any:
        self._about_to_change()
        return self._ask(op, **args)

    def _page(self, offset: int, limit: int | None, **conditions: Any) -> Page:
        nodes: list[Node] = []
        while True:
            size = PAGE if limit is None else min(PAGE, limit - len(nodes))
            reply = self._ask("hierarchy.find", offset=min(offset + len(nodes), 2**62), limit=size, **conditions)
            nodes += map(NodeRows(reply, self._ids).node, reply["rows"])
            if len(nodes) == limit or offset + len(nodes) >= reply["total"]:
                return Page(nodes, reply["total"])

    def hierarchy(
        self,
        root: ObjectId | None,
        depth: int | None,
        offset: int,
        limit: int | None,
        *,
        paths: bool = True,
        components: bool = True,
    ) -> Page:
        return self._page(offset, limit, root=self._raw(root), depth=depth and min(depth, 2**31 - 1))

    def find(self, query: Query, offset: int = 0, limit: int | None = None) -> Page:
        return self._page(
            offset,
            limit,
            name=query.name,
            tag=query.tag,
            layer=query.layer,
            component=query.component,
            activeOnly=query.active_only,
            parent=self._raw(query.parent),
            depth=0 if query.roots_only or query.parent is not None else None,
        )

    def get(self, ids: Sequence[ObjectId]) -> list[Node | None]:
        nodes: list[Node | None] = []
        for start in range(0, len(ids), PAGE):
            reply = self._ask("hierarchy.get", ids=[self._ids.find(each) or 0 for each in ids[start : start + PAGE]])
            places = NodeRows(reply, self._ids)
            nodes += (row and places.node(row) for row in reply["rows"])
        return nodes

    def by_global_id(self, guid: str, file_id: int, instance_file_id: int) -> ObjectId | None:
        found: ObjectId
        if self._document:
            found = id_on_files(self._document, guid, as_signed(file_id, 64), as_signed(instance_file_id, 64))
        else:
            text = f"GlobalObjectId_V1-2-{guid}-{file_id}-{instance_file_id}"
            found = self._ids.public(self._ask("hierarchy.byGlobalId", globalId=text))
        return found if self.get([found])[0] else None

    def lineage(self, target: ObjectId) -> list[Pose]:
        return list(map(_pose, self._ask("hierarchy.lineage", id=self._raw(target))))

    def poses(self, ids: Sequence[ObjectId]) -> list[Pose]:
        return list(map(_pose, self._ask("hierarchy.poses", ids=list(map(self._ids.raw, ids)))))

    def set_pose(
        self,
        target: ObjectId,
        *,
        position: Vector | None = None,
        rotation: Quaternion | None = None,
        euler_hint: Vector | None = None,
        scale: Vector | None = None,
    ) -> None:
        raw = self._raw(target)
        self._change("object.pose", id=raw, position=position, rotation=rotation, eulerHint=euler_hint, scale=scale)

    def create(
        self, name: str, parent: ObjectId | None, *, primitive: Primitive | None = None, rect: bool = False
    ) -> ObjectId:
        scope: dict[str, Any] = {"document": self._document, "scene": self._scene}

        def summary(made: Any) -> list[tuple[str, dict[str, Any]]]:
            reads = [("hierarchy.get", scope | {"ids": [made]}), ("hierarchy.lineage", scope | {"id": made})]
            return [*reads, ("scene.list", {}), ("settings.names", {})]

        self._about_to_change()
        args = scope | {"name": name, "parent": self._raw(parent), "primitive": primitive, "rect": rect}
        return self._ids.public(self._live.ask_ahead("object.create", args, summary))

    def instantiate(self, prefab_path: str, parent: ObjectId | None) -> ObjectId:
        self._live.documents.save(but=self._document)
        return self._ids.public(self._change("object.instantiate", path=prefab_path, parent=self._raw(parent)))

    def update(
        self,
        target: ObjectId,
        *,
        name: str | None = None,
        active: bool | None = None,
        tag: str | None = None,
        layer: int | None = None,
    ) -> None:
        self._change("object.update", id=self._raw(target), name=name, active=active, tag=tag, layer=layer)

    def reparent(self, target: ObjectId, parent: ObjectId | None, index: int | None) -> ObjectId:
        self._change("object.reparent", id=self._raw(target), parent=self._raw(parent), index=index)
        return target

    def duplicate(self, target: ObjectId) -> ObjectId:
        return self._ids.public(self._change("object.duplicate", id=self._raw(target)))

    def destroy(self, target: ObjectId) -> list[str]:
        reply = self._change("object.destroy", id=self._raw(target))
        places = NodeRows(reply, self._ids)
        return [
            f"{places.path(owner)}:{kind.rpartition('.')[2]}.{short_property_path(path)}"
            for owner, kind, path in reply["rows"]
        ]

    def add_component(self, target: ObjectId, type_name: str) -> ObjectId:
        return self._ids.public(self._change("object.addComponent", id=self._raw(target), type=type_name))

    def remove_component(self, owner: ObjectId, component: ObjectId) -> list[str]:
        if component:
            return self.destroy(component)
        self._change("object.removeMissingScripts", id=self._raw(owner))
        return []

    def ref(self, target: ObjectId) -> Ref:
        reply = self._ask("hierarchy.reference", id=self._raw(target))
        return NodeRows(reply, self._ids).ref(reply["reference"])

    def save_as_prefab(self, target: ObjectId, path: str) -> None:
        prepare_new_file(self._live, path)
        with self._live.unity_writes([path]):
            self._ask("prefab.save", id=self._raw(target), path=path)

    def levels(self, target: ObjectId) -> list[str]:
        return [level["path"] for level in self._ask("prefab.levels", id=self._raw(target))[1:]]

    def instance_root(self, target: ObjectId) -> ObjectId | None:
        raw = self._ask("prefab.instanceRoot", id=self._raw(target))
        return None if raw is None else self._ids.public(raw)

    def overrides(self, root: ObjectId) -> list[Override]:
        return instance_overrides.listed(self._live, self._ids.raw(root))

    def removed_in(self, removals: Sequence[Override], prefab_path: str) -> list[ObjectId]:
        levels = (level for each in removals for level in self._ask("prefab.levels", id=int(each.key)))
        return [object_id(level["guid"], level["fileId"]) for level in levels if level["path"] == prefab_path]

    def apply(self, root: ObjectId, overrides: Sequence[Override], prefab_path: str) -> None:
        # Unity also takes the override out of each prefab on the way to the chosen one.
        chains = (self.levels(target) for target in {root, *(each.owner for each in overrides)})
        paths = {path for chain in chains if prefab_path in chain for path in chain[: chain.index(prefab_path)]}
        prefabs = [*paths, prefab_path]
        self._about_to_change()
        self._live.documents.release(but=self._document)
        self._live.imports.make_current(prefabs)
        with self._live.unity_writes(prefabs):
            instance_overrides.remove(self._live, self._ids.raw(root), overrides, prefab_path)

    def revert(self, root: ObjectId, overrides: Sequence[Override]) -> None:
        self._about_to_change()
        instance_overrides.remove(self._live, self._ids.raw(root), overrides, None)

    def unpack(self, root: ObjectId, completely: bool) -> ObjectId:
        self._change("prefab.unpack", id=self._raw(root), completely=completely)
        return root

    def origin(self, target: ObjectId, property_path: str) -> Origin:
        own, *sources = self._ask("prefab.levels", id=self._raw(target), property=property_path or None)
        (node,) = self.get([target])
        own["path"] = node.scene if node else ""
        if not sources:
            return Origin(own["path"], target, [])
        overriding = [level["path"] for level in (own, *sources[:-1]) if level["overrides"]]
        return Origin(sources[-1]["path"], object_id(sources[-1]["guid"], sources[-1]["fileId"]), overriding[::-1])
