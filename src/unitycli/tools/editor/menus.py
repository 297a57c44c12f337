"""The action that runs a menu item."""

from typing import Annotated

from unitycli.errors import invalid
from unitycli.toolkit import Args, Change, Context, Result, arg
from unitycli.tools.breakage.unsaved_scenes import nothing_unsaved


class MenuItemArgs(Args, kw_only=True):
    menu_path: Annotated[str, arg("Such as 'Tools/Bake'.", positional=True, min_length=1)]


class MenuItemResult(Result, kw_only=True):
    success: bool = True
    menu_path: str
    executed: bool = True
    saved: bool


def menu_item(ctx: Context, args: MenuItemArgs) -> MenuItemResult:
    """Run a menu item. One that opens a dialog blocks the Editor until someone closes it."""
    path = args.menu_path.strip()
    ctx.intend(Change(op="run_menu_item", target=path))
    if not ctx.editor.unity.call("editor.menu_item", path=path):
        raise invalid("menu_path", f"The Editor has no menu item '{path}', or it is disabled now.")
    return MenuItemResult(menu_path=path, saved=nothing_unsaved(ctx))
