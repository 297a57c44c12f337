"""Finds the assets that refer to others, and names them in a warning."""

from collections.abc import Sequence

from unitycli.port import Editor


def users_of(editor: Editor, paths: Sequence[str]) -> list[str]:
    """Lists the assets outside `paths` that refer to any of them."""
    from unitycli.analysis.references.binary_uses import binary_users
    from unitycli.analysis.references.index import ReferenceIndex

    project = editor.on_disk().project
    index, guids = ReferenceIndex(project), {project.database.guid_of(path) for path in paths} - {""}
    users = index.users(guids) + binary_users(project, index.unsearched(), guids)
    return sorted({user.removesuffix(".meta") for user in users}.difference(paths))


def some_of(paths: list[str], named: int = 5) -> str:
    """Names the first few paths, and counts the rest."""
    others = f" and {len(paths) - named} more" if len(paths) > named else ""
    return ", ".join(paths[:named]) + others
