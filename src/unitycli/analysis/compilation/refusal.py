"""The error for a project whose scripts cannot be judged without Unity."""

from unitycli.errors import ToolError


def unsure(cause: str) -> ToolError:
    """Makes that error. `cause` ends the sentence "... because"."""
    message = f"The scripts cannot be compiled without the Editor, because {cause}."
    return ToolError("editor_required", f"{message} Let Unity compile them: `unitycli editor open`.")
