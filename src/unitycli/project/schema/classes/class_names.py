"""Keeps on disk which class each script stands for, so that a new process names components without a C# parser."""

from collections.abc import Callable
from functools import cached_property

from unitycli.storage.index_file import IndexFile
from unitycli.storage.layout import Layout

VERSION = 1
_MOST_SCRIPTS = 20_000


class ClassNames:
    """A cache of the full class name of each script file."""

    def __init__(self, layout: Layout) -> None:
        self._file = IndexFile(layout, "classes", VERSION)
        self._is_saved = True

    @cached_property
    def _known(self) -> dict[str, tuple[str, str]]:
        return self._file.load(dict[str, tuple[str, str]]) or {}

    def get(self, path: str, evidence: str, read: Callable[[], str]) -> str:
        """The script's class name. `read` is called only if `evidence`, which covers all that it depends on, is new."""
        if self._known.get(path, ("", ""))[0] != evidence:
            if len(self._known) >= _MOST_SCRIPTS:
                self._known.clear()
            self._known[path], self._is_saved = (evidence, read()), False
        return self._known[path][1]

    def save(self) -> None:
        """Writes the cache to disk if it has changed."""
        if not self._is_saved:
            self._is_saved = True
            self._file.save(self._known)
