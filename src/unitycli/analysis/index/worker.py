"""A process of the pool. It reads jobs and batches of tasks from its input, and ends when that does."""

import pickle
import sys

from unitycli.analysis.index.recording import Session
from unitycli.project import Project, ProjectCaches
from unitycli.system.collector import collect_garbage_rarely


def _serve() -> None:
    collect_garbage_rarely()
    while True:
        message = pickle.load(sys.stdin.buffer)
        if isinstance(message, tuple):
            root, snapshot, recipes = message
            caches = ProjectCaches(root)
            caches.adopt(snapshot)
            session = Session(Project(caches, []))
        else:
            pickle.dump(list(session.compute(message, recipes, lambda progress: None)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
