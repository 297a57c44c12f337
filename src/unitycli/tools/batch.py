"""`batch`: many commands in one call, each checked as if it had come alone."""

from collections.abc import Callable, Generator
from functools import cache
from typing import Annotated, Any, NamedTuple

from unitycli.errors import ToolError, invalid, suggestion
from unitycli.toolkit import (
    Action,
    Args,
    Capability,
    Context,
    Effect,
    Failed,
    Previewed,
    Progress,
    Result,
    Steps,
    Tool,
    arg,
)
from unitycli.toolkit.binding import unwrapped
from unitycli.toolkit.commands import DispatchedContext

_RESULT = "$result"
_KEYS = ("tool", "args", "id")

tool = Tool(
    "batch",
    "Run many commands in one call; with `atomic`, all or nothing.",
    Capability.ReadOnly | Capability.WriteAssets | Capability.SceneMutation,
)


class Batch(Args):
    commands: Annotated[
        list[Any],
        arg(
            'Each is {"tool", "args", "id"?}. Within args, {"$result": "<id or index>.<field>"} stands for part of an '
            "earlier command's result.",
            min_length=1,
            positional=True,
        ),
    ]
    fail_fast: Annotated[bool, arg("Stop at the first command that fails.")] = False
    atomic: Annotated[bool, arg("All or nothing: one undo step, and each file is written once.")] = False


class Command(NamedTuple):
    tool: Tool
    action: Action
    args: dict[str, Any]
    id: str | None


class Results:
    """The items of the reply, and the data that later commands can refer to."""

    def __init__(self, given: list[Any]) -> None:
        self.given = given
        self.items: list[Result] = []
        self.failed = 0
        self._data: dict[str, Any] = {}

    def add(self, command: Command, response: Result) -> None:
        if response["ok"] and not response.get("failed"):
            self._data[str(len(self.items))] = self._data[command.id or ""] = response.get("data")
        else:
            self.failed += 1
        fields = {name: value for name, value in response.items() if name not in ("requestId", "source")}
        self.items.append({"tool": command.tool.id, **fields})

    def add_error(self, error: ToolError) -> None:
        index = len(self.items)
        fields = {"code": error.code, "message": error.message, "details": error.details, "index": index}
        fields = {name: value for name, value in fields.items() if value not in (None, "")}
        name = _tool_id(self.given[index]) or f"command[{index}]"
        self.items.append({"tool": name, "ok": False, "status": "error", "error": fields})
        self.failed += 1

    def fill_in(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.fill_in(item) for item in value]
        if not isinstance(value, dict):
            return value
        if len(value) == 1 and _RESULT in value:
            return self._look_up(str(value[_RESULT]))
        return {name: self.fill_in(item) for name, item in value.items()}

    def _look_up(self, path: str) -> Any:
        name, *steps = path.replace("[", ".").replace("]", "").split(".")
        if not name or name not in self._data:
            raise invalid(
                _RESULT, f"'{path}' needs the result of '{name}', but no earlier command by that id or index gave one."
            )
        value = self._data[name]
        for step in steps:
            if isinstance(value, list | tuple) and step.isdecimal() and int(step) < len(value):
                value = value[int(step)]
            elif isinstance(value, dict) and step in value:
                value = value[step]
            else:
                hint = suggestion(step, value) if isinstance(value, dict) else ""
                raise invalid(_RESULT, f"The result of '{name}' has no '{step}' at '{path}'.{hint}")
        return value

    def summary(self, **extra: Any) -> Result:
        data = {"results": self.items, "failed_count": self.failed, "total_count": len(self.given), **extra}
        return Failed(data) if self.failed else data


@tool.action("", Effect.ASSETS, destructive=True)
def run(ctx: Context, args: Batch) -> Steps[Result]:
    """Run commands in order.

    Each is its own transaction and undo step, and a failure does not stop the rest. With `atomic` they are one
    transaction, which is also much faster for many writes.
    """
    assert isinstance(ctx, DispatchedContext)
    results = Results([unwrapped(item) for item in args.commands])
    if args.atomic or ctx.dry_run:
        return _run_together(ctx, results, args)
    return (yield from _run_apart(ctx, results, args.fail_fast))


def _run_apart(ctx: DispatchedContext, results: Results, fail_fast: bool) -> Generator[Progress, None, Result]:
    reader = _Reader(ctx.commands.tool)
    saved = set()
    for index, item in enumerate(results.given):
        ctx.report({"done": index, "total": len(results.given)})
        try:
            command = reader.read(item)
            response = yield from ctx.commands.run_alone(command.tool, results.fill_in(command.args), index)
        except ToolError as error:
            results.add_error(error)
        else:
            results.add(command, response)
            if command.action.effect.writes and isinstance(data := response.get("data"), dict) and "saved" in data:
                saved.add(data["saved"])
        if fail_fast and results.failed:
            break
    return results.summary(saved=all(saved)) if saved else results.summary()


def _run_together(ctx: DispatchedContext, results: Results, args: Batch) -> Result:
    commands = _plan(ctx, results.given)
    effects = {command.action.effect for command in commands if isinstance(command, Command)} - {
        Effect.NONE,
        Effect.READ,
    }
    # What is refused for either of two kinds of write is refused for ASSETS too.
    ctx.commands.join(Effect.ASSETS if len(effects) > 1 else next(iter(effects), Effect.READ))
    unrehearsed = False
    for index, command in enumerate(commands):
        ctx.report({"done": index, "total": len(commands)})
        try:
            if isinstance(command, ToolError):
                raise command
            response, _ = ctx.commands.run_joined(command.tool, command.action, results.fill_in(command.args))
            results.add(command, response)
        except Previewed:
            unrehearsed = True
            results.items.append({"tool": _tool_id(results.given[index]), "ok": True, "status": "previewed"})
        except ToolError as error:
            if unrehearsed and _may_depend_on_earlier(error) and isinstance(command, Command):
                ctx.warnings.append(
                    f"Command {index} cannot be checked until the earlier ones have run: {error.message}"
                )
                results.items.append({"tool": command.tool.id, "ok": False, "status": "unchecked"})
            else:
                results.add_error(error)
        if results.failed and (args.atomic or args.fail_fast):
            break
    if not (results.failed and args.atomic):
        return results.summary()
    ctx.commands.discard()
    ctx.changes.clear()
    results.items[:-1] = [{"tool": item["tool"], "ok": False, "status": "rolled_back"} for item in results.items[:-1]]
    return results.summary(rolled_back=True)


def _plan(ctx: DispatchedContext, items: list[Any]) -> list[Command | ToolError]:
    reader = _Reader(cache(ctx.commands.tool))
    commands: list[Command | ToolError] = []
    for item in items:
        try:
            command = reader.read(item)
            if command.action.effect is Effect.IRREVERSIBLE:
                cannot = "be previewed" if ctx.dry_run else "be rolled back, so it cannot be in an atomic batch"
                raise invalid("commands", f"This call to '{command.tool.id}' cannot {cannot}. Run it by itself.")
            commands.append(command)
        except ToolError as error:
            commands.append(error)
    return commands


def _may_depend_on_earlier(error: ToolError) -> bool:
    return error.code == "not_found" or error.details == {"parameter": _RESULT}


class _Reader:
    def __init__(self, find: Callable[[str], Tool]) -> None:
        self._find = find
        self._ids: set[str] = set()

    def read(self, item: Any) -> Command:
        tool_id = _tool_id(item)
        if tool_id is None:
            raise ToolError("", 'A command must be an object with a tool id, such as {"tool": "scene", "args": {}}.')
        if stray := next((key for key in item if key not in _KEYS), None):
            raise invalid("commands", f"A command has only tool, args and id. Put '{stray}' inside 'args'.")
        name = item.get("id")
        if name is not None:
            if not isinstance(name, str) or not name.replace("-", "_").isidentifier() or name in self._ids:
                raise invalid("id", "A command's id must be a word that starts with a letter, and be used only once.")
            self._ids.add(name)
        if tool_id == tool.id:
            raise invalid("commands", "A batch cannot hold another batch. List its commands in this one.")
        target, args = self._find(tool_id), {} if item.get("args") is None else unwrapped(item["args"])
        if not isinstance(args, dict):
            raise invalid("args", "A command's 'args' must be an object.")
        action = target.select(args.get("action"))
        if action.job:
            raise invalid("commands", f"'{tool_id}' runs as a job, which a batch cannot hold. Call it by itself.")
        return Command(target, action, args, name)


def _tool_id(item: Any) -> str | None:
    name = item.get("tool") if isinstance(item, dict) else None
    return name if isinstance(name, str) and name.strip() else None
