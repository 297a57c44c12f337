"""Reads what Unity has recorded, in `Library/Bee`, of its last build of the scripts for the Editor."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from unitycli.analysis.compilation import response_file
from unitycli.analysis.compilation.refusal import unsure
from unitycli.analysis.compilation.response_file import ResponseFile, file_names, local_path
from unitycli.formats.json_files import json_object
from unitycli.storage import disk

_BEE = "Library/Bee"
# A player's build has P for E. Dbg stands for the Debug code optimization.
_EDITOR_INPUT = re.compile(r"([0-9a-f]+E(?:Dbg)?)-inputdata\.json")
_FILE_NAME = re.compile(r'[^\x00-\x1f/\\:*?"<>|]+')


class _Package(Struct, rename="pascal"):
    name: str
    resolved_path: str


class _Configuration(Struct, rename="pascal"):
    packages: list[_Package]


class _Listed(Struct, rename="pascal"):
    name: str
    defines: list[str]
    asmdef: str | None = None
    allow_unsafe_code: bool = False
    language_version: str = ""
    custom_compiler_options: list[str] | None = None
    prebuilt_references: list[str] | None = None
    analyzers: list[str] | None = None
    suppress_compiler_warnings: bool = True  # Unity 2021.3 does not say
    path: str = ""  # of the project


class _Compilation(Struct, rename="pascal"):
    assemblies: list[_Listed]
    build_target: str


class Assembly(Struct, frozen=True):
    name: str
    definition: str  # where its .asmdef is; empty for a predefined assembly
    arguments: ResponseFile
    added: set[str]  # those of the arguments' choices that only a csc.rsp can have asked for


class LastBuild(Struct, frozen=True):
    """Paths are as the compiler gets them: relative to the project, or absolute for what lies elsewhere."""

    folder: str
    time: int  # when Unity last compiled, or found nothing to compile, in nanoseconds
    target: str
    packages: dict[str, str]  # each package's folder, by name
    assemblies: dict[str, Assembly]

    def output(self, assembly: str, ending: str) -> str:
        return f"{self.folder}/{assembly}{ending}"

    def producer(self, reference: str) -> str | None:
        """Names the assembly of this build that a reference stands for."""
        folder, _, name = reference.rpartition("/")
        return name.removesuffix(".dll").removesuffix(".ref") if folder == self.folder else None


def read(root: Path) -> LastBuild:
    """Reads the build. The folder also holds the files of assemblies that are gone, so Unity's list decides."""
    dag, time = _latest_dag(root)
    listing = f"{_BEE}/{dag}-inputdata.json"
    sections = json_object(disk.read(str(root / listing)))
    fields: dict[str, Any] = {}
    for section in sections.values():
        fields |= section if isinstance(section, dict) else {}
    try:
        configuration, compilation = msgspec.convert(fields, _Configuration), msgspec.convert(fields, _Compilation)
    except msgspec.ValidationError as error:
        raise unsure(f"{listing} is not as Unity 2021.3 and later write it ({error})") from None
    packages = {package.name: local_path(package.resolved_path) for package in configuration.packages}
    build = LastBuild(f"{_BEE}/artifacts/{dag}.dag", time, compilation.build_target, packages, {})
    for origin in {local_path(listed.path) for listed in compilation.assemblies if listed.path}:
        # A copy has new time stamps, which hide what was changed before it was made.
        if not (os.path.isdir(origin) and os.path.samefile(origin, root)):
            raise unsure(f"Unity last compiled them in another folder, {origin}")
    for listed in compilation.assemblies:
        build.assemblies[listed.name] = _assembly(root, build, listed)
    return build


def _latest_dag(root: Path) -> tuple[str, int]:
    """Names the Editor's current build, with its time. The log names it, unless a player was built since."""
    bee = root / _BEE
    matches = filter(None, map(_EDITOR_INPUT.fullmatch, disk.listing(str(bee))))
    times = {match[1]: (bee / match[0]).stat().st_mtime_ns for match in matches}
    if not times:
        raise unsure(f"Unity has not compiled them here yet, and {_BEE} would say how it does")
    log = bee / "tundra.log.json"
    first_line = json_object(disk.head(str(log), 4096).partition(b"\n")[0])
    logged = Path(str(first_line.get("dagFile"))).stem
    if logged in times:
        return logged, log.stat().st_mtime_ns
    return max(times.items(), key=lambda item: item[1])


def _assembly(root: Path, build: LastBuild, listed: _Listed) -> Assembly:
    path = build.output(listed.name, ".rsp")
    data = disk.read(str(root / path)) if _FILE_NAME.fullmatch(listed.name) else None
    arguments = response_file.parse((data or b"").decode("utf-8-sig", "replace"), path)
    if not data or not set(listed.defines) <= set(arguments.defines):
        raise unsure(f"Unity did not finish its last compile: {path} is missing or out of date")
    definition = local_path(listed.asmdef or "")
    if definition.startswith("Packages/"):
        package, _, inner = definition.removeprefix("Packages/").partition("/")
        definition = f"{build.packages.get(package)}/{inner}"
    return Assembly(listed.name, definition, arguments, arguments.choices() - _own_choices(build, listed, arguments))


def _own_choices(build: LastBuild, listed: _Listed, arguments: ResponseFile) -> set[str]:
    """Gives what Unity asks of the compiler by itself, for the assembly definition and the Player Settings."""
    own = response_file.parse("\n".join(listed.custom_compiler_options or ()), "The Player Settings").choices()
    own |= {*listed.defines, f"-langversion:{listed.language_version}"}
    own |= file_names([*(listed.prebuilt_references or ()), *(listed.analyzers or ())])
    own |= file_names(filter(build.producer, arguments.paths("reference")))
    if listed.allow_unsafe_code:
        own.add("-unsafe")
    if listed.suppress_compiler_warnings:
        own.add("-warn:0")
    return own
