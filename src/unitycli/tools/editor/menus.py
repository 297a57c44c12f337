"""`editor menu_item`."""

from typing import Annotated

from unitycli.errors import invalid
from unitycli.toolkit import Args, Context, Result, arg
from unitycli.tools.live_support.unsaved import nothing_unsaved


class MenuItem(Args, kw_only=True):
    menu_path: Annotated[str, arg("Such as 'Tools/Bake'.", positional=True, min_length=1)]


def menu_item(ctx: Context, args: MenuItem) -> Result:
    """Run a menu item. One that opens a dialog blocks the Editor until someone closes it."""
    path = args.menu_path.strip()
    ctx.intend({"op": "run_menu_item", "target": path})
    if not ctx.editor.unity.call("editor.menu_item", path=path):
        raise invalid("menu_path", f"The Editor has no menu item '{path}', or it is disabled now.")
    return {"success": True, "menuPath": path, "executed": True, "saved": nothing_unsaved(ctx)}
