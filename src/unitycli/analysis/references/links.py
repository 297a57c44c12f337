"""Follows uses of every kind: from a target to the files that use it, and from a file to the assets that it uses."""

from collections.abc import Iterator

from msgspec import Struct

from unitycli.analysis.index import Derivation, Lookup, ProjectIndex
from unitycli.analysis.uses.finding import DERIVED_USES, FACTS, uses_in
from unitycli.analysis.uses.guids import GUID
from unitycli.analysis.uses.kind import Kind, Target, Use
from unitycli.analysis.uses.table import KINDS


class Link(Struct, frozen=True, array_like=True, gc=False):
    """One way in which a file uses an asset."""

    kind: str
    key: str
    asset: str  # empty if the use names none on disk


def _links(lookup: Lookup, path: str) -> list[Link]:
    found: dict[Link, None] = {}
    for kind, use in uses_in(lookup, path):
        resolution = kind.resolve(lookup, path, use)
        is_unresolved = not resolution.assets and (resolution.problem or kind is GUID)
        for asset in ("",) if is_unresolved else resolution.assets:
            found[Link(kind.name, use.key, asset)] = None
    return list(found)


# What each file uses. Import settings count under the name of their `.meta` file.
LINKS: Derivation[list[Link]] = Derivation(
    name="links",
    type=list[Link],
    reads=lambda path, outline: outline.has_uses or DERIVED_USES.reads(path, outline),
    compute=_links,
)


def users_by_name(index: ProjectIndex, target: Target) -> list[str]:
    """Lists the files that use a target in any other way than by its GUID, sorted."""
    candidates: set[str] = set()
    for kind, keys in _keys_of(index.lookup, target).items():
        if KINDS[kind].find:
            candidates.update(index.having(FACTS, f"uses {kind}", keys))
        if KINDS[kind].derive:
            candidates.update(index.having(DERIVED_USES, f"uses {kind}", keys))
    return [path for path in sorted(candidates) if any(uses_by_name(index.lookup, path, target))]


def users_of(index: ProjectIndex, target: Target) -> list[str]:
    """Lists the files that use a target in any way, sorted."""
    return sorted({*index.having(FACTS, f"uses {GUID.name}", [target.guid]), *users_by_name(index, target)})


def uses_by_name(lookup: Lookup, path: str, target: Target) -> Iterator[tuple[Kind, Use]]:
    """Yields a file's uses of a target, but for those by its GUID."""
    keys = lookup.shared(_keys_of, target)
    must_resolve = target.sort == "asset" and target.name and lookup.project.workspace.exists(target.name)
    for kind, use in uses_in(lookup, path) if keys else ():
        is_named = use.key in keys.get(kind.name, ())
        if is_named and (not must_resolve or target.name in kind.resolve(lookup, path, use).assets):
            yield kind, use


def _keys_of(lookup: Lookup, target: Target) -> dict[str, frozenset[str]]:
    found = {name: frozenset(kind.keys(lookup, target)) for name, kind in KINDS.items() if kind is not GUID}
    return {name: keys for name, keys in found.items() if keys}
