"""Where a build or a screenshot may go: inside the project, and away from what Unity reads."""

from pathlib import Path

from unitycli.errors import ToolError

_UNITY_FOLDERS = {"assets", "packages", "projectsettings", "library", "usersettings"}


def output_path(root: Path, given: str) -> Path:
    """Checks an output path, which is absolute or from the project's root, and gives it resolved."""
    try:
        path = (root / given.strip().replace("\\", "/")).resolve()
        top = path.relative_to(root.resolve()).parts[0]
    except (ValueError, IndexError, OSError):
        reason = "is not inside the project"
    else:
        if top.casefold() not in _UNITY_FOLDERS and not top.startswith("."):
            return path
        reason = f"is in {top}, which is not for output"
    raise ToolError("path_violation", f"'{given}' {reason}. Use a folder such as Build or Temp.", {"path": given})
