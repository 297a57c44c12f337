"""What a call has written, as both back ends hand it to the guard."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from unitycli.project import Project
from unitycli.storage.overlay import PendingContent, Rewrite


class Draft(Struct, frozen=True, kw_only=True):
    """A call's writes before they are committed. An Editor has put some on disk already, and holds others in memory."""

    project: Project
    rewrites: list[Rewrite]
    shows_all: bool = True  # whether `project` shows the new content of all the rewrites
    # Gives the content of the scenes that have unsaved changes, by path. That is slow.
    unsaved: Callable[[], Mapping[str, PendingContent]] = dict
    # To be called often during long work, so that an Editor does not give the call up.
    keep_alive: Callable[[], None] = lambda: None

    def before(self, unsaved: Mapping[str, PendingContent]) -> Project:
        """Returns the project as it was when the call began."""
        return laid_over(self.project, [*unsaved.items(), *((each.path, each.old) for each in self.rewrites)])

    def after(self, unsaved: Mapping[str, PendingContent]) -> Project:
        """Returns the project as the call would leave it."""
        if unsaved or not self.shows_all:
            return laid_over(self.project, [*unsaved.items(), *((each.path, each.new) for each in self.rewrites)])
        _register(self.project, [each.path for each in self.rewrites if each.new is not None])
        return self.project


def laid_over(project: Project, contents: Iterable[tuple[str, PendingContent]]) -> Project:
    """Returns the project as it is on disk, but with these contents, which are never committed."""
    other = project.without_writes()
    workspace, written = other.workspace, []
    for path, content in dict(contents).items():
        if workspace.content(path) != content:
            workspace.replace(workspace.layout.place(path), content)
            written.append(path)
    _register(other, written)
    return other


def _register(project: Project, paths: Iterable[str]) -> None:
    for path in paths:
        if path.endswith(".meta"):
            project.database.register(path.removesuffix(".meta"))
