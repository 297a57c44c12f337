"""The rules for copying, moving and deleting assets. The paths have been through the path guard."""

from pathlib import PurePosixPath

from unitycli.errors import invalid


def refuse_root(path: str) -> None:
    """Refuses `Assets`, `Packages` and the top folder of a package."""
    fewest_slashes = 2 if path.startswith("Packages") else 1
    if path.count("/") < fewest_slashes:
        raise invalid("path", f"'{path}' is a root, which cannot be moved or deleted. Name something inside it.")


def refuse_inside(source: str, destination: str) -> None:
    """Refuses to put a folder inside itself."""
    if destination.startswith(source + "/"):
        raise invalid("destination", f"'{destination}' is inside '{source}'. Choose a path outside it.")


def respelt(source: str, destination: str, given: str) -> str | None:
    """The new path, if only the name's letter case changes: the guard has turned `given` into the source's path."""
    folder, _, old = source.rpartition("/")
    name = PurePosixPath(given.strip().replace("\\", "/")).name
    return f"{folder}/{name}" if destination == source and name != old else None
