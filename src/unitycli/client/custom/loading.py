"""Finds custom tools: those of installed packages once, and those of a trusted project whenever its files change."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from unitycli.client.custom.trust import TOOLS_FOLDER, is_trusted
from unitycli.toolkit import Tool
from unitycli.tools import BUILT_IN

ENTRY_POINT_GROUP = "unitycli.tools"


class Loaded(NamedTuple):
    source: str
    tools: list[Tool]
    problem: str = ""


class PythonTools:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.RLock()
        self._files: dict[str, tuple[bytes, Loaded]] = {}

    def tools(self) -> list[Tool]:
        return list(self.survey()[0].values())

    def survey(self) -> tuple[dict[str, Tool], list[str]]:
        """The tools by id, and a sentence for each source or tool that was left out."""
        found: dict[str, Tool] = {}
        problems = []
        with self._lock:
            sources = [*self._installed, *self._in_project()]
        for source, tools, problem in sources:
            problems += [f"{source}: {problem}"] if problem else []
            for tool in tools:
                if tool.id in BUILT_IN or found.setdefault(tool.id, tool) is not tool:
                    problems.append(f"{source}: the id '{tool.id}' is taken.")
        return found, problems

    def files(self) -> list[Path]:
        folder = self._root / TOOLS_FOLDER
        with suppress(OSError):
            names = sorted(name for name in os.listdir(folder) if name.endswith(".py") and name[0] not in "._")
            return [folder / name for name in names if (folder / name).is_file()]
        return []

    @cached_property
    def _installed(self) -> list[Loaded]:
        from importlib.metadata import entry_points

        return [_load(point.value, point.load) for point in entry_points(group=ENTRY_POINT_GROUP)]

    def _in_project(self) -> list[Loaded]:
        files, before, self._files = self.files(), self._files, {}
        for file in files if files and is_trusted(self._root) else ():
            with suppress(OSError):
                code = file.read_bytes()
                if before.get(file.name, (None,))[0] != code:
                    before[file.name] = code, _load(f"{TOOLS_FOLDER}/{file.name}", partial(_run, file, code))
                self._files[file.name] = before[file.name]
        return [loaded for _, loaded in self._files.values()]


def _run(file: Path, code: bytes) -> ModuleType:
    """Not imported, which would leave bytecode in the project and could run a stale or planted `.pyc`."""
    module = ModuleType(f"unitycli_tools_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(code, str(file), "exec"), vars(module))
    return module


def _load(source: str, load: Callable[[], object]) -> Loaded:
    try:
        value = load()
    except (Exception, SystemExit) as error:
        return Loaded(source, [], f"{type(error).__name__}: {error}")
    members = vars(value).values() if isinstance(value, ModuleType) else [value]
    tools = [member for member in members if isinstance(member, Tool)]
    return Loaded(source, tools, "" if tools else "it has no function under @unitycli.tool.")
