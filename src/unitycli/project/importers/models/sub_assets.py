"""Finds the meshes, materials, clips and avatar of a model, with their fileIDs."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from unitycli.engine.prefabs import IMPORTED
from unitycli.formats.model_files import ModelFile, ModelNode
from unitycli.formats.unityyaml import Reference, as_int, as_list, as_text, value_at
from unitycli.project.importers.models.imported_model import MESH
from unitycli.project.importers.models.meshes import slot_order
from unitycli.project.importers.models.settings import CLASS_IDS, LEGACY, OWN_AVATAR, ModelSettings, hashed_id
from unitycli.project.importers.models.tree import is_odd

_AVATAR_ID = 9000000
_CLIP = "AnimationClip"


class ModelAssets:
    """The sub-assets of one model. One whose fileID is not established is left out.

    Without a `file` it has those that the import settings have on record.
    """

    def __init__(self, file: ModelFile | None, settings: ModelSettings, stem: str) -> None:
        self._file, self._settings, self._stem = file, settings, stem
        self._remapped = settings.remapped_materials()
        nodes = [node for node in (file.nodes if file else ()) if node.geometry]
        self.mesh_ids = dict(self._mesh_ids(nodes))
        order_of = cache(slot_order)
        # The name of the material in each slot; empty where Unity makes one up.
        self._slots = {
            node: [node.materials[at] if 0 <= at < len(node.materials) else "" for at in order_of(node.geometry)]
            for node in nodes
        }
        has_own_avatar = settings.avatar == OWN_AVATAR and not settings.number("copyAvatar")
        self.avatar = self._reference(_AVATAR_ID) if has_own_avatar else None

    def mesh(self, node: ModelNode) -> Reference | None:
        return self._reference(self.mesh_ids.get(node))

    def materials(self, node: ModelNode) -> list[Reference] | None:
        """Gives what is in each slot of a node's renderer, if all of it is known."""
        found = [self._remapped.get(name) or self._reference(self._material_id(name)) for name in self._slots[node]]
        return list(filter(None, found)) if all(found) else None

    def listed(self) -> Iterator[tuple[int, str, str]]:
        """Yields the fileID, full class name and name of each."""
        if self._file is None:
            recorded = self._settings.recorded.items()
            yield from ((ids[-1], MESH, name) for (class_id, name), ids in recorded if class_id == CLASS_IDS["Mesh"])
        yield from ((file_id, MESH, node.name) for node, file_id in self.mesh_ids.items())
        for name in dict.fromkeys(name for names in self._slots.values() for name in names):
            if file_id := self._material_id(name):
                yield file_id, "UnityEngine.Material", name
        yield from ((file_id, f"UnityEngine.{_CLIP}", name) for name, file_id in self._clips() if file_id)
        if self.avatar and self._file:
            yield _AVATAR_ID, "UnityEngine.Avatar", f"{self._stem}Avatar"

    def _reference(self, file_id: int | None) -> Reference | None:
        return Reference(file_id, self._settings.guid, IMPORTED) if file_id else None

    def _mesh_ids(self, nodes: list[ModelNode]) -> Iterator[tuple[ModelNode, int]]:
        settings = self._settings
        users, namesakes = Counter(node.geometry for node in nodes), Counter(node.name for node in nodes)
        seen: Counter[str] = Counter()
        for node in nodes:
            twin, has_twins = seen[node.name], namesakes[node.name] > 1
            seen[node.name] += 1
            is_on_record = settings.generation == 1 and settings.recorded_id("Mesh", node.name, twin)
            is_known = users[node.geometry] == 1 and not is_odd(node.name) and (is_on_record or not has_twins)
            if is_known and (file_id := settings.asset_id("Mesh", node.name, twin)):
                yield node, file_id

    def _material_id(self, name: str) -> int | None:
        is_embedded = self._settings.embeds_materials and name not in self._remapped and not is_odd(name)
        return self._settings.asset_id("Material", name) if is_embedded else None

    def _clips(self) -> Iterator[tuple[str, int | None]]:
        settings = self._settings
        takes = self._file.takes if self._file and settings.imports_animation else []

        def take_id(name: str) -> int | None:
            is_whole_take = name in takes and settings.rig != LEGACY
            return settings.recorded_id(_CLIP, name) or (hashed_id(_CLIP, name) if is_whole_take else None)

        entries = as_list(settings.value("animations.clipAnimations"))
        for entry in entries if settings.imports_animation else ():
            name, take = (as_text(value_at(entry, (key,))) for key in ("name", "takeName"))
            stored = as_int(value_at(entry, ("internalID",))) or settings.recorded_id(_CLIP, name)
            yield name, stored or (take_id(name) if name == take else None)
        if not entries:
            # The one clip of `Hero@Run.fbx` is called Run.
            short_name = self._stem.partition("@")[2] if len(takes) == 1 else ""
            yield from ((short_name or take, take_id(take)) for take in takes)
