"""What the files back end keeps from one call to the next."""

from pathlib import Path
from typing import Any

from unitycli.project.database.file_index import FileIndex
from unitycli.project.schema.classes.class_names import ClassNames
from unitycli.storage import disk, outcomes
from unitycli.storage.file_cache import FileCache
from unitycli.storage.journal import JOURNAL, Journal
from unitycli.storage.layout import Layout
from unitycli.storage.lock import ProjectLock
from unitycli.storage.workspace import Workspace


class ProjectCaches:
    def __init__(self, root: Path, why_no_bridge: str = "") -> None:
        self.root = root
        self.ways_to_connect = (
            f"Only the bridge can reach it, and this call runs without one: {why_no_bridge}."
            if why_no_bridge
            else "Wait until it has started, run `unitycli install` if it lacks the package, or fix the compile "
            "errors if it is in Safe Mode."
        )
        self.layout = Layout(str(root))
        self.index = FileIndex(self.layout)
        self.class_names = ClassNames(self.layout)
        # What recovery has to tell the user, until a call passes it on.
        self.notices: list[str] = []
        self._cache = FileCache()
        self._memo: dict[Any, Any] = {}

    def workspace(self) -> Workspace:
        return Workspace(self.root, self.layout, self._cache, self._memo)

    def outcome(self, request_id: str) -> outcomes.StoredOutcome | None:
        """An unfinished commit may be this very request's, so it is settled first."""
        try:
            if disk.stamp(self.layout.absolute(f"{JOURNAL}/record.json")):
                lock = ProjectLock(self.layout, writes=False)
                try:
                    if notice := Journal(self.layout).recover():
                        self.notices.append(notice)
                finally:
                    lock.release()
            return outcomes.load(self.layout, request_id)
        except OSError as error:
            raise disk.failure(error, JOURNAL) from error

    def save_indexes(self) -> None:
        self.index.save()
        self.class_names.save()

    def close(self) -> None:
        self.index.close()
