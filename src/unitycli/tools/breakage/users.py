"""Finds the assets that refer to others, and names them in a warning."""

from collections.abc import Sequence

from unitycli.port import Editor


def users_of(editor: Editor, paths: Sequence[str]) -> list[str]:
    """Lists the assets outside `paths` that refer to any of them."""
    from unitycli.analysis.references.links import guid_users
    from unitycli.analysis.uses.finding import project_index

    project = editor.on_disk(scenes=False).project
    users = guid_users(project_index(project), {project.database.guid_of(path) for path in paths} - {""})
    return sorted({user.removesuffix(".meta") for user in users}.difference(paths))


def some_of(paths: list[str], named: int = 5) -> str:
    """Names the first few paths, and counts the rest."""
    others = f" and {len(paths) - named} more" if len(paths) > named else ""
    return ", ".join(paths[:named]) + others
