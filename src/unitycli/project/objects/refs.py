"""Between the references in a file and the port's `Ref`."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from unitycli.engine.builtin_assets import built_in_asset, is_built_in
from unitycli.engine.prefabs import IMPORTED, PREFAB_FILE_ID
from unitycli.engine.values import Ref
from unitycli.errors import ToolError, not_allowed
from unitycli.formats.unityyaml import Reference, as_text
from unitycli.project.hierarchy.entities import GameObject, UnityObject
from unitycli.project.hierarchy.graph import Hierarchy

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects

_BUILT_IN, _NATIVE = 0, 2
# What Unity loads as it is. Everything else, prefabs and scenes too, goes through an importer.
_NATIVE_SUFFIXES = frozenset(
    """.anim .asset .brush .controller .cubemap .flare .fontsettings .giparams .guiskin .lighting .mask .mat .mesh
    .mixer .overridecontroller .physicmaterial .physicsmaterial .physicsmaterial2d .playable .preset .rendertexture
    .scenetemplate .shadervariants .signal .spriteatlas .terrainlayer""".split()  # noqa: SIM905
)


class Refs:
    def __init__(self, objects: "ProjectObjects") -> None:
        self._objects = objects
        self._project = objects.project

    def local(self, hierarchy: Hierarchy, obj: UnityObject) -> Ref:
        owner, instance = obj.owner, obj.instance
        return Ref(
            id=hierarchy.id_of(obj),
            name=owner.name if owner else as_text(hierarchy.data(obj, ["m_Name"]).get("m_Name")),
            type=self._objects.type_name(obj),
            path=hierarchy.path_of(owner) if owner else "",
            missing=bool(obj.origin is None and instance and instance.source and not instance.source.opaque),
        )

    def external(self, hierarchy: Hierarchy, obj: UnityObject) -> Ref:
        ref = self.local(hierarchy, obj)
        name = ref.name or PurePosixPath(hierarchy.path).stem
        return replace(ref, guid=hierarchy.guid, file_id=obj.file_id, asset=hierarchy.path, name=name)

    def in_asset(self, path: str) -> list[Ref]:
        hierarchy = self._objects.hierarchy(path)
        if hierarchy.roots:
            objects: list[UnityObject] = [hierarchy.roots[0], *hierarchy.roots[0].components]
        else:
            objects = sorted(hierarchy.objects.values(), key=lambda each: each.key != each.class_id * 100_000)
        return [self.external(hierarchy, obj) for obj in objects]

    def to_ref(self, hierarchy: Hierarchy, reference: Reference) -> Ref:
        file_id, guid, _ = reference
        if not guid:
            obj = hierarchy.get(file_id)
            if obj is None:
                return Ref(file_id=file_id, missing=True)
            return self.local(hierarchy, obj) if hierarchy.roots else self.external(hierarchy, obj)
        bare = Ref(guid=guid, file_id=file_id)
        if is_built_in(guid):
            return built_in_asset(guid, file_id) or bare
        path = self._project.database.path_of(guid)
        if path is None:
            return replace(bare, missing=True)
        bare = replace(bare, asset=path, name=PurePosixPath(path).stem)
        try:
            return self._inside(path, bare)
        except ToolError:
            # What cannot be read is known by its path alone.
            return bare

    def _inside(self, path: str, bare: Ref) -> Ref:
        is_text = not path.casefold().endswith(".unity") and self._project.workspace.is_yaml(path)
        if not is_text:
            return next((ref for ref in self._project.assets.objects(path) if ref.file_id == bare.file_id), bare)
        hierarchy = self._objects.hierarchy(path)
        if obj := hierarchy.get(bare.file_id):
            return self.external(hierarchy, obj)
        if hierarchy.roots:
            return replace(bare, missing=bare.file_id != PREFAB_FILE_ID and not hierarchy.opaque)
        return replace(bare, missing=_kind(path) == _NATIVE)

    def to_reference(self, hierarchy: Hierarchy, ref: Ref) -> Reference:
        guid, file_id, path = ref.guid, ref.file_id, ref.asset
        if not guid:
            if obj := hierarchy.by_id(ref.id):
                return Reference(obj.file_id)
            if not ref.id:
                return Reference(file_id)
            home, obj = self._objects.locate(ref.id)
            if home.is_scene or not home.guid:
                what = obj.name if isinstance(obj, GameObject) else ref.path or ref.name
                reason = "nothing outside a scene can point into it" if home.is_scene else "it has no .meta file"
                raise not_allowed(f"'{hierarchy.path}' cannot refer to '{what}' in '{home.path}': {reason}.")
            guid, file_id, path = home.guid, obj.file_id, home.path
        if guid == hierarchy.guid and not hierarchy.is_scene and hierarchy.get(file_id):
            return Reference(file_id)
        if is_built_in(guid):
            return Reference(file_id, guid, _BUILT_IN)
        path = path or self._project.database.path_of(guid) or ""
        return Reference(file_id, guid, _kind(path) if path else _NATIVE if _is_native_id(file_id) else IMPORTED)


def _kind(path: str) -> int:
    return _NATIVE if PurePosixPath(path).suffix.casefold() in _NATIVE_SUFFIXES else IMPORTED


def _is_native_id(file_id: int) -> bool:
    """For an asset that is not on disk: the main object of a material, clip, controller or ScriptableObject."""
    return file_id in (2100000, 7400000, 9100000, 11400000)


class FileRefs:
    """The two directions, for the objects of one file."""

    def __init__(self, refs: Refs, hierarchy: Hierarchy) -> None:
        self._refs, self._hierarchy = refs, hierarchy

    def to_ref(self, reference: Reference) -> Ref:
        return self._refs.to_ref(self._hierarchy, reference)

    def to_reference(self, ref: Ref) -> Reference:
        return self._refs.to_reference(self._hierarchy, ref)
