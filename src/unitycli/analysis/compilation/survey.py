"""Finds the scripts that each assembly has now, and the files that tell Unity how to compile them."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from unitycli.analysis.compilation.last_build import LastBuild
from unitycli.analysis.compilation.refusal import unsure
from unitycli.analysis.compilation.response_file import local_path
from unitycli.engine.asset_names import is_indexed, predefined_assembly
from unitycli.engine.settings import VERSION_FILE
from unitycli.formats.json_files import json_object
from unitycli.formats.meta_files import guid_in_meta
from unitycli.storage import disk
from unitycli.storage.package_folders import MANIFEST, PACKAGE_CACHE, PACKAGE_LOCK

# A plug-in's .meta file holds its platforms and says whether it is an analyzer.
_SETUP = (".asmdef", ".asmdef.meta", ".dll", ".dll.meta", ".rsp", ".ruleset", ".globalconfig", ".additionalfile")
_WITHOUT_SCRIPTS = ("assets/streamingassets", "assets/webgltemplates", "assets/plugins/android")
_BUNDLES = (".androidlib", ".bundle", ".framework", ".plugin", ".xcframework")
# A Build Profile has define symbols of its own, and may lie anywhere. Text and binary files both name this field early.
_PROFILE_FIELD, _PROFILE_HEAD = b"m_PlatformBuildProfile", 16384


class Survey:
    """One look at Assets and at the packages that can be edited. Those in the cache are as Unity listed them."""

    def __init__(self, root: Path, build: LastBuild) -> None:
        self._root, self._build = root, build
        self._followed: set[str] = set()
        editable = [folder for folder in build.packages.values() if not folder.startswith(PACKAGE_CACHE)]
        files = [path for top in ("Assets", *editable) for path in self._walk(top)]
        self.setup_files = [MANIFEST, PACKAGE_LOCK, VERSION_FILE, *(f"{folder}/package.json" for folder in editable)]
        self.build_profiles = [path for path in files if path.lower().endswith(".asset") and self._is_profile(path)]
        self.setup_files += [*self.build_profiles, *(path for path in files if path.lower().endswith(_SETUP))]
        self._definitions = {
            path.rpartition("/")[0]: path for path in files if path.lower().endswith((".asmdef", ".asmref"))
        }
        self._names = {each.definition: name for name, each in build.assemblies.items() if each.definition}
        self._owners: dict[str, str] = {}
        self._check_packages()
        self._scripts = [local_path(path) for path in files if path.lower().endswith(".cs")]
        self._seen = set(map(disk.folded, self._scripts))
        self._found: dict[str, list[str]] = defaultdict(list)
        for script in self._scripts:
            if owner := self._owner(script):
                self._found[owner].append(script)

    def sources(self, assembly: str) -> list[str]:
        """Gives an assembly's scripts in Unity's order, new ones last: the order shapes the reference assembly."""
        found = dict.fromkeys(self._found.get(assembly, ()))
        recorded = self._build.assemblies[assembly].arguments.sources
        kept = [path for path in recorded if path in found or self._stays(path)]
        return list(dict.fromkeys([*kept, *found]))

    def left_out(self) -> dict[str, list[str]]:
        """Gives the scripts for which Unity built no assembly, by its .asmdef or .asmref, or its predefined name."""
        return {owner: scripts for owner, scripts in self._found.items() if owner not in self._build.assemblies}

    def _is_profile(self, path: str) -> bool:
        return _PROFILE_FIELD in disk.head(disk.native(os.path.join(self._root, path)), _PROFILE_HEAD)

    def _stays(self, script: str) -> bool:
        """Whether a script that Unity compiled is still there, in a folder that the survey does not enter."""
        if ".." in script.split("/"):
            return False
        if script.startswith(f"{PACKAGE_CACHE}/"):
            return True
        is_unseen = script.startswith("Assets/") and disk.folded(script) not in self._seen
        return is_unseen and (self._root / script).is_file()

    def _walk(self, top: str) -> Iterator[str]:
        pending = [top]
        while pending:
            folder = pending.pop()
            for name, is_folder in sorted(disk.listing(disk.native(str(self._root / folder))).items()):
                path = f"{folder}/{name}"
                if not is_indexed(name):
                    continue
                if not is_folder:
                    yield path
                elif self._enters(path):
                    pending.append(path)

    def _enters(self, folder: str) -> bool:
        if folder.lower() in _WITHOUT_SCRIPTS or folder.lower().endswith(_BUNDLES):
            return False
        absolute = os.path.join(self._root, folder)
        if not disk.is_link(absolute):
            return True
        target = os.path.realpath(absolute)
        is_new = target not in self._followed
        self._followed.add(target)
        return is_new

    def _check_packages(self) -> None:
        for path in self._names:
            if not (self._root / path).is_file():
                raise unsure(f"{path} has been moved or deleted since Unity last compiled")
        for folder in filter(is_indexed, disk.listing(str(self._root / "Packages"))):
            name = json_object(disk.read(str(self._root / "Packages" / folder / "package.json"))).get("name")
            if name and not self._build.packages.get(str(name), PACKAGE_CACHE).endswith(f"Packages/{folder}"):
                raise unsure(f"Packages/{folder} has been added since Unity last compiled")

    def _owner(self, script: str) -> str | None:
        """Names a script's assembly or, if Unity built none from the nearest definition, that file."""
        folder = script
        while folder := folder.rpartition("/")[0]:
            if definition := self._definitions.get(folder):
                if definition not in self._owners:
                    self._owners[definition] = self._defined_by(definition)
                return self._owners[definition]
        return predefined_assembly(script) if script.startswith("Assets/") else None

    def _defined_by(self, definition: str) -> str:
        if definition.lower().endswith(".asmdef"):
            return self._names.get(definition, definition)
        wanted = str(json_object(disk.read(str(self._root / definition))).get("reference"))
        for path in (*self._names, *self._definitions.values()):
            if wanted.startswith("GUID:"):
                is_meant = guid_in_meta(disk.head(f"{self._root / path}.meta", 1024)) == wanted[5:].lower()
            else:
                is_meant = json_object(disk.read(str(self._root / path))).get("name") == wanted
            if is_meant:
                return self._names.get(path, path)
        return definition
