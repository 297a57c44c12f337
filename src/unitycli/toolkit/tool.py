"""A tool and its actions."""

from collections.abc import Callable
from enum import Flag, StrEnum
from typing import Any, NamedTuple, TypeVar

from unitycli.errors import ToolError, missing, suggestion
from unitycli.port import Effect
from unitycli.toolkit.arguments import Args
from unitycli.toolkit.context import Context, Steps
from unitycli.toolkit.results import Result

RunT = TypeVar("RunT", bound=Callable[[Context, Any], Result | Steps[Result]])


class Mode(StrEnum):
    """Whether a tool works in Edit Mode, in Play Mode or in both."""

    EDIT_ONLY = "EditOnly"
    PLAY_ONLY = "PlayOnly"
    BOTH = "Both"


class Capability(Flag):
    """What a tool says that it may do. The members are named as on the wire."""

    ReadOnly = 1
    WriteAssets = 2
    PlayMode = 4
    SceneMutation = 8
    ExternalProcess = 16
    Dangerous = 32


class Action(NamedTuple):
    """One function of a tool, with what the dispatcher and the front ends must know of it."""

    name: str  # empty in a tool that has no `action` argument
    run: Callable[[Context, Any], Result | Steps[Result]]
    args_type: type[Args]
    effect: Effect
    job: bool  # the caller gets `pending` and a job id; other generators keep the caller waiting for one reply
    destructive: bool  # it can remove or overwrite something
    example: str  # the words after `unitycli` in a short command that a test can run on `examples/`
    short_names: tuple[str, ...]  # other names on the command line, such as `tree`
    judged_ahead: bool = False  # an Editor cannot take it back, so the guard judges a rehearsal of it first

    @property
    def summary(self) -> str:
        """The first paragraph of the function's docstring."""
        return " ".join((self.run.__doc__ or "").split("\n\n")[0].split())


class Tool:
    """A named group of actions, which the allowlist enables as a whole."""

    def __init__(
        self,
        id: str,
        description: str,
        capabilities: Capability,
        *,
        mode: Mode = Mode.BOTH,
        category: str = "editor",
    ) -> None:
        self.id = id
        self.description = description
        self.capabilities = capabilities
        self.mode = mode
        self.category = category
        self.actions: dict[str, Action] = {}

    def action(
        self,
        name: str,
        effect: Effect,
        *,
        job: bool = False,
        destructive: bool = False,
        example: str = "",
        short_names: tuple[str, ...] = (),
        judged_ahead: bool = False,
    ) -> Callable[[RunT], RunT]:
        """Registers `run(ctx, args)`. Its annotations give the argument and result types, its docstring the help."""

        def register(run: RunT) -> RunT:
            args_type = run.__annotations__["args"]
            self.actions[name] = Action(
                name, run, args_type, effect, job, destructive, example, short_names, judged_ahead
            )
            return run

        return register

    def select(self, name: Any) -> Action:
        """Finds the action that a call's `action` argument names."""
        if "" in self.actions:
            return self.actions[""]
        supported = list(self.actions)
        if name is None:
            raise missing("action", f"'action' is required: one of {', '.join(supported)}.")
        if isinstance(name, str) and name in self.actions:
            return self.actions[name]
        raise ToolError(
            "invalid_parameter",
            f"'{self.id}' has no action '{name}'.{suggestion(str(name), supported)} It has {', '.join(supported)}.",
            {"parameter": "action", "value": name, "supportedActions": supported},
        )
