"""Finds out whether the asset that a reference names, and the object in it, exist."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from unitycli.analysis.git_history import Repository
from unitycli.analysis.own_files import is_structured
from unitycli.analysis.packages import absent_packages
from unitycli.engine import catalog
from unitycli.engine.asset_types import extension_of
from unitycli.engine.builtin_assets import is_built_in
from unitycli.engine.dll_scripts import UGUI_DLL_GUIDS
from unitycli.engine.prefabs import PREFAB_FILE_ID
from unitycli.errors import ToolError
from unitycli.formats.meta_files import guid_in_meta
from unitycli.formats.unityyaml import Reference
from unitycli.project import Project
from unitycli.storage.package_folders import MANIFEST

# Text assets whose objects are exactly their documents. Importers add objects to the others.
_NATIVE = frozenset(("mat", "asset", "anim", "controller", "overridecontroller", "playable", "mixer", "physicmaterial"))
_KEPT_ANSWERS = 5000
_LOOKED_INTO = _NATIVE | {"prefab", "cs", "dll"}


class Absence(NamedTuple):
    """Why the target of a reference is missing, and whether the files prove that."""

    is_sure: bool
    cause: str  # continues a sentence such as "The script ..."


def former_guids(repository: Repository, revision: str, changed: list[str]) -> dict[str, str]:
    """Returns the GUIDs that the changed `.meta` files had in a revision, each with its asset's path there."""
    metas = [path for path in changed if path.endswith(".meta")]
    versions = zip(metas, repository.read(revision, metas), strict=True)
    return {guid_in_meta(data): meta.removesuffix(".meta") for meta, data in versions if data}


class ReferenceTargets:
    """Looks up the targets of references for one check. Git's revision `since` shows which assets were deleted."""

    def __init__(self, project: Project, since: str) -> None:
        self._project = project
        self._since = since
        self.absent_packages = absent_packages(project)
        self._answers: dict[Reference, Absence | None] = {}

    def absence(self, reference: Reference) -> Absence | None:
        """Says why a target is missing. None if it is there, or if its asset is and nothing shows what that holds."""
        if reference not in self._answers:
            if len(self._answers) >= _KEPT_ANSWERS:
                self._answers.clear()
            self._answers[reference] = self._absence(reference)
        return self._answers[reference]

    def can_fail_its_users(self, path: str, guid: str) -> bool:
        """Says whether a change to an asset can have broken the files that use it.

        Of a scene, a texture or a model they need only that it exists under its GUID.
        """
        if extension_of(path) in _LOOKED_INTO:
            return True
        return not self._project.workspace.exists(path) or self._project.database.path_of(guid) != path

    def _absence(self, reference: Reference) -> Absence | None:
        guid = reference.guid
        if is_built_in(guid):
            return None
        path = self._project.database.path_of(guid, sure=True)
        if path and not self._project.workspace.exists(path):
            return Absence(True, f"'{path}' is gone; only its .meta file is left")
        if path:
            if self._has_object(path, reference.file_id):
                return None
            return Absence(True, f"(fileID {reference.file_id}) is no longer in '{path}'")
        if guid in UGUI_DLL_GUIDS:
            return None
        if not self.absent_packages:
            return Absence(True, f"with the GUID {guid} is in neither the project nor its packages")
        if guid in self._deleted:
            return Absence(True, f"'{self._deleted[guid]}' ({guid}) was deleted, or given another GUID")
        if catalog.package_script(guid):
            return None
        return Absence(False, f"with the GUID {guid} may be in a package that is not on disk")

    @cached_property
    def _deleted(self) -> dict[str, str]:
        """The GUIDs that Git shows were the project's own. Empty if their assets may have moved into a new package."""
        with suppress(ToolError):
            repository = Repository(self._project.root)
            revision = repository.revision(self._since, "since")
            changed = repository.changed(revision)
            return {} if MANIFEST in changed else former_guids(repository, revision, changed)
        return {}

    def _has_object(self, path: str, file_id: int) -> bool:
        extension = extension_of(path)
        with suppress(ToolError):  # A file that cannot be read has a finding of its own.
            if extension == "prefab" and file_id != PREFAB_FILE_ID:
                if file_id in self._project.workspace.parsed(path).file:
                    return True
                hierarchy = self._project.hierarchy(path)
                return hierarchy.get(file_id) is not None or bool(hierarchy.opaque) or hierarchy.is_before_2018_3
            if extension in _NATIVE and is_structured(self._project, path):
                return file_id in self._project.workspace.parsed(path).file
        return True
