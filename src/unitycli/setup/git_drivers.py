"""Sets up Git's merge and diff drivers: their commands in one clone's settings, and their files in `.gitattributes`."""

import re
import shlex
from codecs import BOM_UTF8
from pathlib import Path

from unitycli.errors import not_allowed, not_found
from unitycli.system.files import replace_file
from unitycli.system.installation import own_command
from unitycli.tools.conflicts.git import MergingRepository

_DRIVER = "unitycli"
# The extensions under which Unity saves YAML.
_ASSETS = """
    unity prefab asset mat anim controller overrideController mask playable signal preset mixer physicMaterial
    physicsMaterial physicsMaterial2D renderTexture spriteatlas spriteatlasv2 terrainlayer brush lighting giparams
    flare fontsettings guiskin shadervariants scenetemplate
    """.split()  # noqa: SIM905
_BEGIN, _END = "# Added by `unitycli git install`.", "# End of what unitycli added."
_BLOCK = re.compile(rf"{re.escape(_BEGIN)}\r?\n.*?{re.escape(_END)}(?:\r?\n)?".encode(), re.DOTALL)


def install(root: Path, *, force: bool) -> tuple[str, list[str]]:
    """Returns a message and warnings.

    In `.gitattributes` the last rule wins. So ours go first, where the project's own overrule them, unless `force`.
    """
    git, file = _repository(root), _attributes_file(root)
    old = file.read_bytes() if file.exists() else b""
    bom = BOM_UTF8 if old.startswith(BOM_UTF8) else b""
    rest = _BLOCK.sub(b"", old.removeprefix(bom))
    newline = "\r\n" if b"\r\n" in old else "\n"
    rules = [*(f"*.{each} merge={_DRIVER} diff={_DRIVER}" for each in _ASSETS), f"*.meta merge={_DRIVER}"]
    block = "".join(line + newline for line in (_BEGIN, *rules, _END)).encode()
    if force:
        new = bom + rest + (newline.encode() if rest and not rest.endswith(b"\n") else b"") + block
    else:
        new = _BLOCK.sub(lambda _: block, old) if _BLOCK.search(old) else bom + block + rest

    # Git runs both through a POSIX shell, on Windows too. It quotes %P itself.
    command = shlex.join(own_command())
    git.set(f"merge.{_DRIVER}.name", "Merges Unity's files by object")
    git.set(f"merge.{_DRIVER}.driver", f"{command.replace('%', '%%')} merge %O %A %B --path=%P")
    git.set(f"diff.{_DRIVER}.command", f"{command} diff --git")
    if new != old:
        replace_file(file, new)

    extensions = [*_ASSETS, "meta"]
    drivers = git.attribute("merge", [f"Assets/file.{each}" for each in extensions])
    held = [f"*.{each}" for each, driver in zip(extensions, drivers, strict=True) if driver != _DRIVER]
    remedy = "" if force else " `unitycli git install --force` overrules those in the project's .gitattributes."
    warnings = [f"Other rules keep {', '.join(held)} from this merge driver.{remedy}"] if held else []
    return "The drivers are set up. Commit .gitattributes, and run this once in each clone.", warnings


def uninstall(root: Path) -> str:
    git, file = _repository(root), _attributes_file(root)
    removed = [git.remove_section(f"{kind}.{_DRIVER}") for kind in ("merge", "diff")]
    old = file.read_bytes() if file.exists() else b""
    new = _BLOCK.sub(b"", old)
    if new != old:
        replace_file(file, new) if new else file.unlink()
    return "The drivers are removed." if any(removed) or new != old else "The drivers were not set up."


def _repository(root: Path) -> MergingRepository:
    git = MergingRepository(root)
    if not git.exists():
        raise not_found("The project is not in a Git repository. Run `git init` first.")
    return git


def _attributes_file(root: Path) -> Path:
    file = root / ".gitattributes"
    if file.is_symlink():
        raise not_allowed(f"{file} is a link, which Git does not follow. Replace it with a file.")
    if file.exists() and b"\0" in file.read_bytes():
        raise not_allowed(f"{file} is not UTF-8, so Git cannot read it. Save it as UTF-8.")
    return file
