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

from unitycli.system.trust import TOOLS_FOLDER, is_trusted
from unitycli.toolkit import Tool
from unitycli.tools import BUILT_IN

ENTRY_POINT_GROUP = "unitycli.tools"


class _Loaded(NamedTuple):
    """The tools of one file or entry point, or why it has none."""

    source: str
    tools: list[Tool]
    problem: str = ""


class PythonTools:
    """The custom tools of a project that are written in Python."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.RLock()
        self._files: dict[str, tuple[bytes, _Loaded]] = {}

    def tools(self) -> list[Tool]:
        return list(self.survey()[0].values())

    def survey(self) -> tuple[dict[str, Tool], list[str]]:
        """Returns the tools by id, and a sentence for each source or tool that was left out."""
        found: dict[str, Tool] = {}
        problems = []
        with self._lock:
            sources = [*self._installed, *self._in_project()]
        for source, tools, problem in sources:
            if problem:
                problems.append(f"{source}: {problem}")
            for tool in tools:
                if tool.id in BUILT_IN or found.setdefault(tool.id, tool) is not tool:
                    problems.append(f"{source}: the id '{tool.id}' is taken.")
        return found, problems

    def files(self) -> list[Path]:
        """Lists the project's tool files, whether it is trusted or not."""
        folder = self._root / TOOLS_FOLDER
        with suppress(OSError):
            names = sorted(name for name in os.listdir(folder) if name.endswith(".py") and name[0] not in "._")
            return [folder / name for name in names if (folder / name).is_file()]
        return []

    @cached_property
    def _installed(self) -> list[_Loaded]:
        from importlib.metadata import entry_points

        return [_load(point.value, point.load) for point in entry_points(group=ENTRY_POINT_GROUP)]

    def _in_project(self) -> list[_Loaded]:
        """Loads the files of a trusted project. A file is run again only when its bytes have changed."""
        files = self.files()
        known, self._files = self._files, {}
        if not files or not is_trusted(self._root):
            return []
        for file in files:
            with suppress(OSError):
                code = file.read_bytes()
                known_code, loaded = known.get(file.name, (None, None))
                if loaded is None or code != known_code:
                    loaded = _load(f"{TOOLS_FOLDER}/{file.name}", partial(_run, file, code))
                self._files[file.name] = code, loaded
        return [loaded for _, loaded in self._files.values()]


def _run(file: Path, code: bytes) -> ModuleType:
    """Runs a file as a module.

    An import would leave bytecode in the project, and could run a stale or planted `.pyc`.
    """
    module = ModuleType(f"unitycli_tools_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(code, str(file), "exec"), vars(module))
    return module


def _load(source: str, load: Callable[[], object]) -> _Loaded:
    try:
        value = load()
    except (Exception, SystemExit) as error:
        return _Loaded(source, [], f"{type(error).__name__}: {error}")
    members = vars(value).values() if isinstance(value, ModuleType) else [value]
    tools = [member for member in members if isinstance(member, Tool)]
    return _Loaded(source, tools, "" if tools else "it has no function under @unitycli.tool.")
