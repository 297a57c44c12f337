"""`game`: plays the running game and checks it."""

from functools import partial

from unitycli.toolkit import Capability, Effect, Tool
from unitycli.tools.game import device_input, elements, playthrough, pointer, profiling

tool = Tool("game", "Play and check the game in Play Mode. Points are pixels from the top left.", Capability.PlayMode)

# Even those that only look let the game run some frames.
_action = partial(tool.action, effect=Effect.IRREVERSIBLE)

_action("ui", example="game ui")(elements.list_ui)
_action("click", example="game click Play")(pointer.click)
_action("type", example="game type Name Ada --submit")(pointer.type_text)
_action("drag", example="game drag Sword Slot")(pointer.drag)
_action("input", example="game input w space --frames 30")(device_input.send_input)
_action("run", job=True, example="game run --steps do=click target=Play --steps do=expect ui=Pause")(playthrough.run)
_action("profile", job=True, example="game profile 300")(profiling.profile)
