"""Says where a package comes from, and under which name our cache keeps it."""

import os
import re
from typing import Any, Literal

from msgspec import Struct

from unitycli.storage import disk
from unitycli.system.user_config import cache_folder

UNITY_REGISTRY = "https://packages.unity.com"
RESTORED = "restored-packages"


def restored_folder() -> str:
    """Gives the folder in which `packages restore` keeps the packages of all projects."""
    return disk.native(os.path.abspath(cache_folder() / RESTORED))


def without_secrets(text: str) -> str:
    """Takes the user name and password out of every URL in a text."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def registry_address(registry: str) -> str:
    """Gives the URL at which to ask a registry: `UNITYCLI_REGISTRY` names a mirror of Unity's own, or is `off`."""
    mirror = os.environ.get("UNITYCLI_REGISTRY", "").strip().rstrip("/")
    return mirror if mirror and registry == UNITY_REGISTRY else registry


class Origin(Struct, frozen=True):
    """One package as a project asks for it. Unless it is `Invalid`, its name is fit for a path or a URL."""

    name: str
    source: Literal["Registry", "Git", "LocalTarball", "Local", "BuiltIn", "Invalid"]
    version: str  # for Git the locked commit, if any; for a tarball its size and time
    address: str = ""  # the registry, the manifest's Git URL, or a path

    @property
    def is_restorable(self) -> bool:
        return self.source in ("Registry", "Git", "LocalTarball")

    @property
    def shown_version(self) -> str:
        return "" if self.source == "LocalTarball" else self.version

    @property
    def shown_address(self) -> str:
        return without_secrets(registry_address(self.address)).removeprefix("\\\\?\\")

    def folder_name(self) -> str:
        """Its folder in our cache. The address is part of it, so one project cannot plant a package for another."""
        from hashlib import sha256

        identity = ascii((self.source, self.address, self.version))
        return f"{self.name}@{sha256(identity.encode()).hexdigest()[:32]}"


class Registries:
    """The registries that a manifest names. The URLs in a lock file only record what they were."""

    def __init__(self, manifest: dict[str, Any]) -> None:
        self._default = _url(manifest.get("registry") or UNITY_REGISTRY)
        self._by_scope: dict[str, str] = {}
        scoped = manifest.get("scopedRegistries")
        for each in scoped if isinstance(scoped, list) else ():
            if isinstance(each, dict) and isinstance(each.get("scopes"), list):
                for scope in each["scopes"]:
                    self._by_scope.setdefault(str(scope), _url(each.get("url", "")))

    def all(self) -> list[str]:
        return list(dict.fromkeys([*self._by_scope.values(), self._default]))

    def serving(self, name: str) -> str:
        """Gives the one registry that is asked for a package: that with the longest scope that fits."""
        while name and name not in self._by_scope:
            name = name.rpartition(".")[0]
        return self._by_scope[name] if name else self._default


def _url(value: object) -> str:
    return str(value).strip().rstrip("/")
