"""The index as one call sees it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from unitycli.analysis.index.derivation import Derivation, Lookup, Outline
from unitycli.analysis.own_files import SETTINGS, own_roots
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.project import Project

T = TypeVar("T")


class ProjectIndex:
    """The results for the project's own files, with the call's pending writes laid over them."""

    def __init__(self, project: Project, facts: Derivation[Any], report: ReportProgress) -> None:
        self.project, self._facts, self._report = project, facts, report
        self._kept: dict[Hashable, Any] = {}

    @property
    def lookup(self) -> Lookup:
        """For calling a part of a derivation directly."""
        return self

    @cached_property
    def _outlines(self) -> dict[str, Outline]:
        workspace = self.project.workspace
        assets = [path for root in own_roots(self.project) for path in self.project.database.walk(root)]
        paths = [*assets, *(f"{path}.meta" for path in assets)]
        paths += [f"{folder}/{name}" for folder in (SETTINGS, "Packages") for name in workspace.listing(folder)]
        files = sorted(path for path in paths if workspace.exists(path) and not workspace.is_folder(path))
        return {path: self.result(self._facts, path).outline for path in files}

    def files(self, derivation: Derivation[T]) -> list[str]:
        """Lists the files that the derivation reads, sorted."""
        return [path for path, outline in self._outlines.items() if derivation.reads(path, outline)]

    def results(self, derivation: Derivation[T], paths: Iterable[str] | None = None) -> Iterator[tuple[str, T]]:
        """Yields each file that the derivation reads, or those of them among `paths`, with its result, sorted."""
        chosen = self.files(derivation) if paths is None else sorted(set(paths).intersection(self.files(derivation)))
        for path in visit(self.project, chosen, "Indexing", self._report):
            yield path, self.result(derivation, path)

    def having(self, derivation: Derivation[T], topic: str, keys: Collection[str]) -> list[str]:
        """Lists the files whose result has any of these keys under `topic`, sorted."""
        found = self._mentions(derivation).get(topic, {})
        return sorted({path for key in keys for path in found.get(key, ())})

    def keys(self, derivation: Derivation[T], topic: str) -> list[str]:
        """Lists the keys that any result has under `topic`, sorted."""
        return sorted(self._mentions(derivation).get(topic, {}))

    def _mentions(self, derivation: Derivation[T]) -> dict[str, dict[str, list[str]]]:
        if derivation not in self._kept:
            found: dict[str, dict[str, list[str]]] = {}
            for path, result in self.results(derivation):
                for topic, key in derivation.keys(result):
                    found.setdefault(topic, {}).setdefault(key, []).append(path)
            self._kept[derivation] = found
        return self._kept[derivation]  # type: ignore[no-any-return]

    def definers(self, kind: str, key: str) -> list[str]:
        return self.having(self._facts, f"defines {kind}", [key])

    def defined(self, kind: str) -> list[str]:
        return self.keys(self._facts, f"defines {kind}")

    def users(self, kind: str, key: str) -> list[str]:
        return self.having(self._facts, f"uses {kind}", [key])

    def result(self, derivation: Derivation[T], path: str) -> T:
        return self.shared(derivation.compute, path)

    def shared(self, function: Callable[..., T], *arguments: Hashable) -> T:
        if (function, arguments) not in self._kept:
            self._kept[function, arguments] = function(self, *arguments)
        return self._kept[function, arguments]  # type: ignore[no-any-return]
