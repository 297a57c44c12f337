"""The command that runs this installation, for the bridge, the Editor and coding agents."""

import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from unitycli.system.files import replace_file
from unitycli.system.user_config import config_folder


def own_command(module: str = "unitycli") -> list[str]:
    """Returns the command that runs one of our modules, isolated from the working directory and `PYTHON*` variables."""
    # Isolation also hides the user's site folder and PYTHONPATH, so an installation there has to be named.
    folders = dict.fromkeys((Path(__file__).parents[2], Path(msgspec.__file__).parents[1]))
    hidden = [str(folder) for folder in folders if not folder.is_relative_to(sys.prefix)]
    if not hidden:
        return [sys.executable, "-I", "-m", module]
    script = f"import runpy, sys; sys.path[:0] = {hidden!a}; runpy.run_module({module!a}, run_name='__main__')"
    return [sys.executable, "-I", "-c", script]


def record_location() -> None:
    """Saves that command in the user's configuration for the Editor, to which Unity Hub gives no useful PATH."""
    path = config_folder() / "cli.json"
    content = msgspec.json.encode({"formatVersion": 1, "command": own_command()})
    with suppress(OSError):
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, content)
