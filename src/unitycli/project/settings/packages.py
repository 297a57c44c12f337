"""Lists, adds and removes packages through the manifest. Nothing is downloaded."""

import os
from collections.abc import Callable
from typing import Any

from unitycli.engine.manifest_entries import (
    MODULE_PREFIX,
    MODULE_VERSION,
    TARBALLS,
    is_git_url,
    is_version,
    rejection,
    split_identifier,
)
from unitycli.errors import ToolError, invalid, not_allowed, not_found, suggestion
from unitycli.formats.json_files import json_object
from unitycli.formats.unityyaml import as_text
from unitycli.project.settings.manifest import Manifest
from unitycli.storage import disk
from unitycli.storage.overlay import FOLDER
from unitycli.storage.package_folders import MANIFEST, PACKAGE_LOCK, dependencies_in, local_folder
from unitycli.storage.workspace import Workspace

_UNITY_REGISTRY_HOSTS = (".unity.com", ".unity.cn")
_SOURCES = {
    "registry": "Registry",
    "builtin": "BuiltIn",
    "git": "Git",
    "local": "Local",
    "local-tarball": "LocalTarball",
}


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _source_of(name: str, version: str) -> str:
    if is_git_url(version):
        return "Git"
    if version.startswith("file:"):
        return "LocalTarball" if version.endswith(TARBALLS) else "Local"
    return "BuiltIn" if name.startswith(MODULE_PREFIX) else "Registry"


class ProjectPackages:
    """The packages that the manifest, the lock file and the package folders show. It implements the port's protocol."""

    def __init__(self, workspace: Workspace, warn: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._warn = warn

    def manifest(self) -> Manifest:
        """Parses the manifest, or raises `unreadable_asset`."""
        return Manifest(self._workspace.read(MANIFEST))

    def installed(self) -> list[dict[str, Any]]:
        return list(self._rows().values())

    def _rows(self) -> dict[str, dict[str, Any]]:
        """What the manifest and the embedded packages need. The lock file may still list more."""
        direct = self.manifest().dependencies
        locked = self._workspace.derive(PACKAGE_LOCK, dependencies_in) or {}
        embedded = [name for name, package in self._workspace.layout.packages().items() if package.source == "Embedded"]
        waiting = [*direct.items(), *((name, "") for name in embedded)]
        rows: dict[str, dict[str, Any]] = {}
        for name, version in waiting:
            if name not in rows:
                rows[name] = self._row(name, version, _mapping(locked.get(name)), name in direct or name in embedded)
                waiting += [(each["name"], each["version"]) for each in rows[name]["dependencies"]]
        for row in rows.values():
            needed: set[str] = set()
            reached = [row]
            for user in reached:
                new = {each["name"] for each in user["dependencies"]} - needed
                needed |= new
                reached += [rows[name] for name in new]
            row["resolvedDependencies"] = [{"name": name, "version": rows[name]["version"]} for name in sorted(needed)]
        return rows

    def _row(self, name: str, wanted: str, lock: dict[str, Any], is_direct: bool) -> dict[str, Any]:
        """Describes one package with the keys of Unity's PackageInfo."""
        layout = self._workspace.layout
        package = layout.packages().get(name)
        about: dict[str, Any] = {}
        if package:
            about = self._workspace.derive(f"Packages/{name}/package.json", json_object) or {}
        # Unity raises a direct dependency to its own minimum, so a lock entry may differ and yet be the one in use.
        is_resolved = not is_direct or lock.get("version") == wanted
        version = as_text(lock.get("version")) if lock and is_resolved else wanted
        locked_source = _SOURCES.get(as_text(lock.get("source")))
        source = locked_source if is_resolved and locked_source else _source_of(name, version)
        if package and package.source != "Cached":
            source = package.source
        elif package and (origin := layout.package_search().origins.get(name)) and origin.source == "BuiltIn":
            source, version = origin.source, as_text(about.get("version")) or version
        elif is_version(version) and about.get("version") != version:
            package, about = None, {}  # the cache holds another version
        folder = layout.absolute(package.place).removeprefix("\\\\?\\") if package else ""
        dependencies = _mapping(about.get("dependencies") if about else lock.get("dependencies"))
        author = about["author"] if isinstance(about.get("author"), dict) else {"name": about.get("author")}
        number = as_text(about.get("version"))
        if not number and is_version(version):
            number = version
        keywords = about["keywords"] if isinstance(about.get("keywords"), list) else []
        return {
            "name": name,
            "displayName": as_text(about.get("displayName")),
            "version": number,
            "description": as_text(about.get("description")),
            "source": source,
            "packageId": f"{name}@file:{folder}" if source == "Embedded" else f"{name}@{version}",
            "resolvedPath": folder,
            "assetPath": f"Packages/{name}",
            "isDirectDependency": is_direct,
            "isInstalled": True,
            "category": as_text(about.get("category")),
            "type": as_text(about.get("type")),
            "versions": {
                "installed": number,
                **dict.fromkeys(("latest", "latestCompatible", "recommended", "verified"), ""),
                **{key: [] for key in ("all", "compatible", "deprecated")},
            },
            "dependencies": [{"name": each, "version": as_text(value)} for each, value in dependencies.items()],
            "keywords": [word for word in keywords if isinstance(word, str)],
            "author": {key: as_text(author.get(key)) for key in ("name", "email", "url")},
        }

    def add(self, package: str) -> dict[str, Any]:
        name, version = self._identify(package)
        on_disk = self._workspace.layout.packages().get(name)
        if on_disk and on_disk.source == "Embedded":
            raise not_allowed(f"'{name}' is embedded in {on_disk.place}, which Unity uses whatever the manifest says.")
        manifest = self.manifest()
        if manifest.dependencies.get(name) != version:
            if not self._workspace.exists("Packages"):
                self._workspace.write("Packages", FOLDER)
            self._workspace.write(MANIFEST, manifest.with_package(name, version))
            self._warn(
                f"Only the manifest has changed. Unity checks and installs {name} when it next opens or gets the focus."
                " Until then, `unitycli packages restore` makes its types known."
            )
        return self._rows()[name]

    def _identify(self, package: str) -> tuple[str, str]:
        """The name and the version, URL or path that a caller's package identifier stands for."""
        name, version = split_identifier(package)
        if version.startswith("file:") and not is_git_url(version):
            version = version.replace("\\", "/")
            name = self._local_name(name, version)
        elif not name:
            raise ToolError(
                "editor_required",
                "Only the Editor can download a repository to learn the package's name. "
                f"Give the name too, as in com.company.tool@{version}, or run `unitycli editor open`.",
            )
        # Without a version, any valid one lets the name be judged.
        reason = self.rejection(name, version) if version else rejection(name, MODULE_VERSION, None)
        if reason:
            raise invalid("package", reason)
        return name, version or self._version_in_use(name)

    def rejection(self, name: str, value: str) -> str | None:
        """Says why Unity would reject `"name": "value"` in this project's manifest. None if it would not."""
        scopes = self.manifest().scopes
        locked = _mapping((self._workspace.derive(PACKAGE_LOCK, dependencies_in) or {}).get(name))
        was_found = str(locked.get("url")).endswith(_UNITY_REGISTRY_HOSTS)
        return rejection(name, value, None if was_found else scopes)

    def _local_name(self, given: str, version: str) -> str:
        """The name of the package at a `file:` path, checked against the name that was given, if any."""
        place = local_folder(self._workspace.layout.root, version)
        if given and place and os.path.isfile(place):
            return given
        package_json = disk.read(os.path.join(place, "package.json")) if place else None
        found = as_text(json_object(package_json).get("name"))
        if not found:
            raise not_found(
                f"'{version}' is no folder with a package.json; the path starts at the project's Packages folder. "
                "For a tarball give the name too, as in com.company.tool@file:tool.tgz."
            )
        if given and given != found:
            raise invalid("package", f"The package at '{version}' is called '{found}', not '{given}'.")
        return found

    def _version_in_use(self, name: str) -> str:
        if row := self._rows().get(name):
            return str(row["packageId"]).removeprefix(name + "@")
        if name.startswith(MODULE_PREFIX):
            return MODULE_VERSION
        raise ToolError(
            "editor_required",
            f"The project's files do not say which version of '{name}' to use. Give one, as in {name}@1.2.3.",
        )

    def remove(self, name: str) -> None:
        manifest, rows = self.manifest(), self._rows()
        if name not in rows:
            raise not_found(f"The project has no package '{name}'.{suggestion(name, rows)}", package=name)
        if rows[name]["source"] == "Embedded":
            raise not_allowed(f"'{name}' is embedded. To remove it, delete its folder in Packages by hand.")
        users = sorted(user for user, row in rows.items() if any(each["name"] == name for each in row["dependencies"]))
        if name not in manifest.dependencies:
            raise not_allowed(f"'{name}' is there only because {', '.join(users)} needs it. Remove that instead.")
        self._workspace.write(MANIFEST, manifest.without_package(name))
        if users:
            self._warn(f"{name} has left the manifest, but stays installed for {', '.join(users)}.")
