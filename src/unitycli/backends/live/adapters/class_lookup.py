"""The port's `Types` in the Editor, which looks classes up in its loaded assemblies."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from unitycli.backends.live.link.package_messages import Identity
from unitycli.backends.live.link.turn import Ask
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.engine import catalog
from unitycli.engine.values import ComponentType
from unitycli.errors import ambiguous, invalid, suggestion

_COMPONENT = "UnityEngine.Component"
_KEYWORDS = {"System.Int32": "int", "System.Single": "float", "System.Boolean": "bool", "System.String": "string"}


def nearest_known(classes: Sequence[str], version: catalog.UnityVersion) -> catalog.UnityClass:
    """Describes the first of a class and its bases that the catalog has."""
    entries = (catalog.entry(name) or _engine_entry(name) for name in classes if "." in name)
    return catalog.describe(next(filter(None, entries)), version)


def _engine_entry(name: str) -> catalog.ClassEntry | None:
    """Finds an engine class by its short name, since Unity's C# and its files differ in namespaces."""
    namespace, _, short = name.rpartition(".")
    if namespace not in ("UnityEngine", "UnityEditor"):
        return None
    entry = catalog.entry(short)
    return entry if entry and not entry.assembly else None


@lru_cache(maxsize=1)
def _classes_seen(identity: Identity) -> dict[str, list[dict[str, Any]]]:
    """Gives the answers to `type.find` so far, which hold until the Editor reloads its scripts."""
    return {}


class LiveTypes:
    def __init__(self, hold: CallHold, ask: Ask) -> None:
        self._hold = hold
        self._ask = ask

    @cached_property
    def _seen(self) -> dict[str, list[dict[str, Any]]]:
        return _classes_seen(self._hold.turn.identity)

    def _named(self, name: str) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = self._seen.get(name) or self._ask("type.find", name=name)
        if found:
            self._seen[name] = found
        return found

    def find_class(self, name: str, base: str, parameter: str) -> dict[str, Any]:
        """Finds the class under `base` with this full name, or else this short name. An error names `parameter`."""
        found = [each for each in self._named(name) if base in (each["name"], *each["bases"])]
        if exact := [each for each in found if each["name"] == name]:
            found = exact
        candidates = {each["name"] for each in found}
        if len(candidates) > 1:
            raise ambiguous(name, candidates)
        if not found:
            nearest = suggestion(name, self._ask("type.under", name=base))
            remedy = nearest or " If its script is new, run `unitycli editor compile` first."
            raise invalid(parameter, f"The Editor has no {base.rpartition('.')[2]} class '{name}'.{remedy}")
        return found[0]

    def component(self, name: str) -> ComponentType:
        found = self.find_class(name, _COMPONENT, "component_type")
        # Native classes have no attributes for what they need and exclude.
        known = nearest_known([found["name"], *found["bases"]], self._hold.codec.version)
        return ComponentType(
            name=found["name"],
            bases=tuple(found["bases"]),
            requires=tuple(dict.fromkeys([*known.requires, *found["requires"]])),
            conflicts=tuple(dict.fromkeys([*known.excludes, *filter(None, [found.get("single")])])),
            abstract=found["isAbstract"] or (known.abstract and known.full_name == found["name"]),
        )

    def _exactly(self, name: str) -> dict[str, Any] | None:
        return next((each for each in self._named(name) if each["name"] == name), None)

    def is_a(self, name: str, base: str) -> bool | None:
        found = self._exactly(name)
        if found is None:
            return None
        if "kinds" not in found:
            kinds = (name, *found["bases"], *found["interfaces"])
            found["kinds"] = {*kinds, *(each.rpartition(".")[2] for each in kinds)}
        return base in found["kinds"]

    def assembly(self, name: str) -> str:
        assembly: str = (self._exactly(name) or {}).get("assembly", "")
        entry = catalog.entry(name)
        if entry and entry.full_name == name:
            return entry.saved_assembly
        return "UnityEngine" if assembly.startswith("UnityEngine.") and assembly.endswith("Module") else assembly

    def overloads(self, name: str, method: str) -> list[list[str]] | None:
        if self._exactly(name) is None:
            return None
        overloads = self._ask("type.overloads", type=name, method=method)
        return [[_KEYWORDS.get(parameter, parameter) for parameter in each] for each in overloads]
