"""Records which projects may run their own Python and analyzers. It is kept with the user, out of their reach."""

import os
from pathlib import Path

import msgspec

from unitycli.errors import not_allowed
from unitycli.system.files import replace_file
from unitycli.system.user_config import config_folder

TOOLS_FOLDER = "UnityCliTools"


def _record(root: Path) -> Path:
    """Names the file that says that a project is trusted. Each has its own, so two commands never race for a list."""
    import hashlib  # slow to load, and most projects have no tools of their own

    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(root)))).hexdigest()[:32]
    return config_folder() / "trusted" / f"{name}.json"


def is_trusted(root: Path) -> bool:
    return os.path.isfile(_record(root))


def set_trusted(root: Path, trusted: bool) -> None:
    record = _record(root)
    try:
        if trusted:
            record.parent.mkdir(parents=True, exist_ok=True)
            replace_file(record, msgspec.json.encode({"formatVersion": 1, "project": os.path.realpath(root)}))
        else:
            record.unlink(missing_ok=True)
    except OSError as error:
        raise not_allowed(f"{record} cannot be written: {error.strerror}.") from None
