"""Reads and edits an Animator Override Controller: its `base`, and an `override` for each clip that it replaces."""

from unitycli.engine.asset_types import extension_of
from unitycli.errors import ToolError, invalid, missing, not_allowed, not_found, suggestion
from unitycli.formats.unityyaml import NULL, Reference, as_reference
from unitycli.project.animation.controller_layout import OVERRIDE_CONTROLLER, TREE
from unitycli.project.animation.documents import AssetDocuments, Fields, Resolver, object_header, records
from unitycli.project.animation.graph import ControllerGraph, ControllerPart
from unitycli.project.animation.stored_values import by_known_names

_NATIVE = 2


class OverrideController:
    """Its parts and their properties have the form of a controller's."""

    def __init__(self, documents: AssetDocuments, *, new: bool = False) -> None:
        self.documents = documents
        if new:
            fields = {**object_header(documents.name, hidden=False), "m_Controller": NULL, "m_Clips": []}
            documents.add(OVERRIDE_CONTROLLER, "AnimatorOverrideController", fields, main=True)
        self.fields = documents.fields(documents.main_id(OVERRIDE_CONTROLLER))

    @property
    def parts(self) -> list[ControllerPart]:
        words = self.documents.words
        base = words(self.fields.get("m_Controller"))
        pairs = (each for each in records(self.fields, "m_Clips") if as_reference(each.get("m_OverrideClip")).file_id)
        overrides = [ControllerPart("override", words(each.get("m_OriginalClip")) or "", each) for each in pairs]
        return [ControllerPart("base", base, self.fields), *overrides] if base else overrides

    def properties(self, part: ControllerPart, *, full: bool = False) -> Fields:
        return {"clip": self.documents.words(part.fields.get("m_OverrideClip"))} if part.kind == "override" else {}

    def originals(self) -> list[Reference]:
        """Lists the clips that the base controller plays, also through blend trees that are assets of their own."""
        assets, guid = self.documents.assets, as_reference(self.fields.get("m_Controller")).guid
        path = assets.database.path_of(guid) if guid else None
        if not path or extension_of(path) != "controller":
            return []
        waiting = [
            each if each.guid else Reference(each.file_id, guid, _NATIVE)
            for each in ControllerGraph(assets.read(path)).clips()
        ]
        clips = []
        for motion in waiting:
            home = assets.database.path_of(motion.guid) or ""
            tree = (
                assets.read(home) if home and extension_of(home) != "anim" and assets.workspace.is_yaml(home) else None
            )
            if tree is None or tree.class_of(Reference(motion.file_id)) != TREE:
                clips.append(motion)
                continue
            for child in records(tree.fields(motion.file_id), "m_Childs"):
                inner = as_reference(child.get("m_Motion"))
                inner = inner if inner.guid else Reference(inner.file_id, motion.guid, _NATIVE)
                if inner.file_id and inner not in waiting:
                    waiting.append(inner)
        return clips


def is_override_controller(path: str) -> bool:
    return extension_of(path) == "overridecontroller"


def open_controller(documents: AssetDocuments) -> ControllerGraph | OverrideController:
    return OverrideController(documents) if is_override_controller(documents.path) else ControllerGraph(documents)


class OverrideEdits:
    """Edits an override controller in memory, through the same methods as `ControllerEdits`."""

    def __init__(self, documents: AssetDocuments, resolve: Resolver, *, new: bool = False) -> None:
        self.graph, self._resolve = OverrideController(documents, new=new), resolve

    def add(self, kind: str, name: str, layer: str | None, given: Fields) -> None:
        taken = self._pair(self._original(name)) if kind == "override" else None
        if taken and as_reference(taken.get("m_OverrideClip")).file_id:
            raise ToolError("already_exists", f"'{name}' is overridden already. `set` changes that.")
        self.set(kind, name, layer, given)

    def set(self, kind: str, name: str, layer: str | None, given: Fields) -> None:
        fields, documents = self.graph.fields, self.graph.documents
        if kind == "base" and not given:
            base = self._resolve(name, "UnityEngine.RuntimeAnimatorController", "base")
            if extension_of(documents.assets.database.path_of(base.guid) or "") != "controller":
                raise invalid("base", f"The base must be a .controller of the project, which '{name}' is not.")
            fields["m_Controller"] = base
            return
        self._check_kind(kind)
        clip = by_known_names(given, ("clip",), "property of an override").get("clip")
        if not clip:
            raise missing("properties", "Give the clip to play instead, as in clip=Assets/Limp.anim.")
        original = self._original(name)
        pair = self._pair(original)
        if pair is None:
            pair = {"m_OriginalClip": original}
            fields["m_Clips"] = [*records(fields, "m_Clips"), pair]
        pair["m_OverrideClip"] = self._resolve(clip, "UnityEngine.AnimationClip", "clip")

    def remove(self, kind: str, name: str, layer: str | None) -> None:
        self._check_kind(kind)
        pair = self._pair(self._original(name))
        if pair is None:
            raise not_found(f"'{name}' is not overridden.")
        self.graph.fields["m_Clips"].remove(pair)

    def finish(self) -> None:
        played = self.graph.originals()
        for part in self.graph.parts:
            if part.kind == "override" and part.fields.get("m_OriginalClip") not in played:
                self.graph.documents.assets.warn(f"The base does not play '{part.name}', so its override does nothing.")

    def _check_kind(self, kind: str) -> None:
        if kind != "override":
            raise not_allowed(
                "Only the overrides of an override controller can be edited, and its base be set by name."
            )

    def _pair(self, original: Reference) -> Fields | None:
        return next(
            (each for each in records(self.graph.fields, "m_Clips") if each.get("m_OriginalClip") == original), None
        )

    def _original(self, name: str) -> Reference:
        """Finds a clip of the base, or one that is overridden, by its path or its name."""
        overridden = [as_reference(each.get("m_OriginalClip")) for each in records(self.graph.fields, "m_Clips")]
        known = {self.graph.documents.words(each) or "": each for each in (*self.graph.originals(), *overridden)}
        endings = [each.casefold() for each in (f"/{name}", f"/{name}.anim", f"#{name}")]
        fitting = [words for words in known if f"/{words}".casefold().endswith(tuple(endings))]
        if len(fitting) == 1:
            return known[fitting[0]]
        if (
            not fitting
            and "/" in name
            and (named := self._resolve(name, "UnityEngine.AnimationClip", "name")) in known.values()
        ):
            return named
        hint = f" Name one of: {', '.join(fitting)}." if fitting else suggestion(name, known)
        raise not_found(f"The base controller plays no clip '{name}'.{hint}", known=list(known)[:50])
