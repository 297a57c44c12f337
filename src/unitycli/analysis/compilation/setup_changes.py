"""Refuses a project for which Unity would now give the compiler other arguments than it last did.

The first look after Unity's build has only time stamps to go by. It notes the content of the files, and later looks
compare that, so a file that was changed and changed back is no obstacle.
"""

import os
import re
from pathlib import Path

from unitycli.analysis.compilation import response_file
from unitycli.analysis.compilation.last_build import Assembly, LastBuild
from unitycli.analysis.compilation.memory import Memory
from unitycli.analysis.compilation.refusal import unsure
from unitycli.analysis.compilation.survey import Survey
from unitycli.formats.json_files import json_object
from unitycli.storage import disk

PLAYER_SETTINGS = "ProjectSettings/ProjectSettings.asset"
# The Player Settings that reach the compiler, each with the lines below it.
_COMPILER_SETTING = re.compile(
    r"^  (scriptingDefineSymbols|additionalCompilerArguments|allowUnsafeCode|activeInputHandler|scriptingBackend"
    r"|apiCompatibilityLevel\w*|editorAssembliesCompatibilityLevel|suppressCommonWarnings|gcIncremental):"
    r"(.*(?:\n   .*)*)",
    re.MULTILINE,
)
_PROFILE_SYMBOLS = re.compile(rb"m_CachedEditorScriptingDefines:((?:\s+- .*)*)")
# The keys of the define symbols that are not the start of their build target's name.
_PLATFORM_KEYS = {"1": "Standalone", "4": "iOS", "7": "Android", "13": "WebGL", "iPhone": "iOS"}


def refuse_changes(root: Path, build: LastBuild, survey: Survey, memory: Memory) -> None:
    text = (disk.read(str(root / PLAYER_SETTINGS)) or b"").decode(errors="replace").replace("\r", "")
    settings = dict(_COMPILER_SETTING.findall(text))
    now = {path: digest for path in survey.setup_files if (digest := memory.digest(path))}
    now[PLAYER_SETTINGS] = disk.digest(repr(settings).encode())
    before = memory.setup(build.time)
    if before is None:
        changed = [path for path in now if path != PLAYER_SETTINGS and _changed_at(root, path) > build.time]
        changed += _deleted_response_files(root, build)
        if _profile_has_gone(root, survey):
            changed.append("the active Build Profile")
        if _changed_at(root, PLAYER_SETTINGS) > _closing_time(root, build) or _lacks_symbols(build, settings):
            changed.append(PLAYER_SETTINGS)
    else:
        changed = [path for path in before | now if before.get(path) != now.get(path)]
    if changed:
        more = f" (and {len(changed) - 1} more)" if changed[1:] else ""
        raise unsure(f"{changed[0]}{more} has changed since Unity last compiled, and decides how it does")
    memory.note_setup(build.time, now)


def unchecked_scripts(root: Path, build: LastBuild, survey: Survey) -> list[str]:
    """Lists the changed scripts that the Editor never compiles. It refuses any that Unity might now compile."""
    unchecked = []
    for owner, scripts in survey.left_out().items():
        changed = [script for script in scripts if _changed_at(root, script) > build.time]
        is_predefined = "/" not in owner
        fields = {} if is_predefined else json_object(disk.read(str(root / owner)))
        included, excluded = (str(fields.get(f"{kind}Platforms") or "") for kind in ("include", "exclude"))
        if (included and "'Editor'" not in included) or "'Editor'" in excluded:
            unchecked += changed
            continue
        # Unity has seen these and left them out, and the definition shows a reason why it might.
        has_condition = any(map(fields.get, ("defineConstraints", "optionalUnityReferences", "reference")))
        if changed or not has_condition:
            raise unsure(f"{(changed or scripts)[0]} belongs to {owner}, for which Unity last built no assembly")
    return unchecked


def _changed_at(root: Path, path: str) -> int:
    """Gives the time of the last change. A move or a restored backup keeps the time of modification, but not this."""
    stamp = disk.stamp(disk.native(str(root / path)))
    return max(stamp.modified, stamp.changed) if stamp else 0


def _closing_time(root: Path, build: LastBuild) -> int:
    """Tells when Unity last wrote to Library. It saves the Player Settings late, but compiles for them at once."""
    with os.scandir(root / "Library") as entries:
        return max([build.time, *(entry.stat().st_mtime_ns for entry in entries if entry.is_file())])


def _lacks_symbols(build: LastBuild, settings: dict[str, str]) -> bool:
    """Whether the Player Settings define a symbol for the active platform that no assembly was built with."""
    built_with = {symbol for assembly in build.assemblies.values() for symbol in assembly.arguments.defines}
    for key, symbols in re.findall(r"^    (\w+):(.*(?:\n     .*)*)", settings.get("scriptingDefineSymbols", ""), re.M):
        # A dedicated server has symbols of its own, and the build target of a standalone player.
        is_active = build.target.startswith(_PLATFORM_KEYS.get(key, key)) and "UNITY_SERVER" not in built_with
        if is_active and built_with and not built_with.issuperset(re.findall(r"\w+", symbols)):
            return True
    return False


def _deleted_response_files(root: Path, build: LastBuild) -> list[str]:
    """Finds a csc.rsp that has gone, by the options that it added to an assembly or by its .meta file."""
    deleted = []
    for assembly in build.assemblies.values():
        folders = dict.fromkeys([assembly.definition.rpartition("/")[0] or "Assets", "Assets"])
        places = [f"{folder}/csc.rsp" for folder in folders]
        absent = [path for path in places if not (root / path).exists()]
        deleted += [path for path in absent if (root / f"{path}.meta").exists()]
        emptied = [path for path in absent if _changed_at(root, os.path.dirname(path)) > build.time]
        if emptied and not _agrees_with(root, assembly, next((path for path in places if path not in absent), None)):
            deleted += emptied
    return list(dict.fromkeys(deleted))


def _agrees_with(root: Path, assembly: Assembly, path: str | None) -> bool:
    """Whether Unity's arguments are those that it would give with this csc.rsp, or with none."""
    text = (disk.read(str(root / path)) or b"").decode("utf-8-sig", "replace") if path else ""
    return assembly.added <= response_file.parse(text, path or "").choices() <= assembly.arguments.choices()


def _profile_has_gone(root: Path, survey: Survey) -> bool:
    """Whether Unity last compiled with define symbols of a Build Profile that no profile has any more."""
    cached = _PROFILE_SYMBOLS.search(disk.read(str(root / "Library/BuildProfileContext.asset")) or b"")
    symbols = re.findall(rb"\w+", cached[1]) if cached else []
    profiles = (set(re.findall(rb"\w+", disk.read(str(root / path)) or b"")) for path in survey.build_profiles)
    return bool(symbols) and not any(words.issuperset(symbols) for words in profiles)
