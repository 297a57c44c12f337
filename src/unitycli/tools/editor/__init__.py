"""`editor`: controls the running Editor."""

from functools import partial

from unitycli.toolkit import Capability, Effect, Tool
from unitycli.tools.editor import dialog, lifetime, menus, play_mode, screenshot, scripts, selection, wait_until

tool = Tool(
    "editor",
    "Control the Editor: compile, play, step, wait, screenshot, selection, dialogs, menu items, open or quit.",
    Capability.WriteAssets | Capability.PlayMode,
)

_irreversible = partial(tool.action, effect=Effect.IRREVERSIBLE)

_irreversible("play", example="editor play --wait")(play_mode.play)
_irreversible("stop", example="editor stop --wait")(play_mode.stop)
_irreversible("pause", example="editor pause")(play_mode.pause)
_irreversible("refresh", example="editor refresh")(scripts.refresh)
_irreversible("menu_item", destructive=True, example="editor menu_item Tools/Bake")(menus.menu_item)
_irreversible("compile", example="editor compile")(scripts.compile_scripts)
_irreversible("step", example="editor step 10")(play_mode.step)
tool.action("wait_until", Effect.READ, example="editor wait_until Player Transform position.y 1 --comparison below")(
    wait_until.wait_until
)
_irreversible("screenshot", example="editor screenshot Temp/game.png")(screenshot.screenshot)
_irreversible("selection", example="editor selection")(selection.selection)
tool.action("dialog", Effect.NONE, destructive=True, example="editor dialog --press Cancel")(dialog.dialog)
_irreversible("open", example="editor open --headless")(lifetime.open_editor)
_irreversible("quit", destructive=True, example="editor quit --dirty save")(lifetime.quit_editor)
