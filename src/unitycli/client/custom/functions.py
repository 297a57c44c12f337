"""`@unitycli.tool`: makes a typed function a tool."""

import inspect
import re
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec
from msgspec import inspect as types

from unitycli.client.methods import ToolMethods, Tools, WorkFailed, data_of, plain
from unitycli.errors import ToolError, not_allowed
from unitycli.port import Effect
from unitycli.toolkit import Action, Args, Capability, Context, Previewed, Progress, Steps, Tool, arg
from unitycli.toolkit.binding import parameters
from unitycli.toolkit.commands import DispatchedContext
from unitycli.toolkit.descriptions import catalog_entry
from unitycli.toolkit.results import JsonResult

_ID = re.compile(r"[A-Za-z][\w-]*(\.[A-Za-z][\w-]*)*", re.ASCII)
_SCALARS = (types.AnyType, types.BoolType, types.IntType, types.FloatType, types.StrType, types.NoneType)


class Project(Tools, ToolMethods[dict[str, Any]]):
    """The other tools, as a custom tool calls them: within its own transaction, and through the allowlist."""

    def __init__(self, context: DispatchedContext, writes: bool) -> None:
        self.root = context.root
        self.dry_run = context.dry_run
        self.allow_errors = context.allow_errors
        self._context, self._writes = context, writes
        self._half_done: ToolError | None = None
        if writes:
            context.commands.join(Effect.ASSETS)

    def call(self, tool: str, /, **args: Any) -> dict[str, Any]:
        commands = self._context.commands
        target = commands.tool(tool)
        action = target.select(args.get("action"))
        if action.effect is Effect.IRREVERSIBLE:
            raise not_allowed(f"This call to '{tool}' cannot be rolled back, so a custom tool cannot make it.")
        if action.effect.writes and not self._writes:
            raise not_allowed(f"This call to '{tool}' writes. Declare the custom tool with `writes=True`.")
        planned = len(self._context.changes)
        try:
            response, _ = commands.run_joined(target, action, plain(args))
        except ToolError as error:
            if len(self._context.changes) > planned:
                self._half_done = error
            raise
        except Previewed:
            self.warn("In the Editor, the preview of a custom tool ends at its first write.")
            raise
        self._context.warnings.extend(response.get("warnings", ()))
        data: dict[str, Any] = data_of(response, tool)
        return data

    def describe(self, tool: str) -> dict[str, Any] | None:
        try:
            return catalog_entry(self._context.commands.tool(tool))
        except ToolError as error:
            if error.code == "not_found":
                return None
            raise

    def warn(self, message: str) -> None:
        """Adds a message to the response's `warnings`."""
        self._context.warnings.append(message)

    def _result(self, value: Any) -> dict[str, Any]:
        """Makes a result of what the function returned or yielded.

        A write that failed midway must not be committed, so its error is raised even if the function caught it.
        """
        if self._half_done:
            raise self._half_done
        value = msgspec.to_builtins(plain(value), str_keys=True)
        if value is None:
            return {}
        return value if isinstance(value, dict) else {"result": value}


def tool(id: str, *, writes: bool = False, destructive: bool = False) -> Callable[[Callable[..., Any]], Tool]:
    """Makes a function a custom tool with this id.

    The function takes a `Project`, then its typed arguments. A generator runs as a job, and yields its progress.
    """

    def make(function: Callable[..., Any]) -> Tool:
        if not _ID.fullmatch(id):
            raise TypeError(f"'{id}' cannot be a tool's id. Use words joined by dots, such as 'level.check'.")
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"Tool '{id}' cannot be async. For long work, yield progress from a plain generator.")
        is_job = inspect.isgeneratorfunction(function)

        def run(context: Context, args: Args) -> JsonResult | Steps[JsonResult]:
            assert isinstance(context, DispatchedContext)
            project, named = Project(context, writes), msgspec.structs.asdict(args)
            if is_job:
                return _run_as_job(project, function(project, **named))
            try:
                return JsonResult(data=project._result(function(project, **named)))
            except WorkFailed as failure:
                return _failed(project, failure)

        run.__doc__ = inspect.getdoc(function) or id
        effect = Effect.ASSETS if writes else Effect.READ
        action = Action("", run, _args_type(id, function), effect, is_job, destructive, "", ())
        capabilities = Capability.WriteAssets | Capability.SceneMutation if writes else Capability.ReadOnly
        made = Tool(id, action.summary, capabilities, category="custom")
        made.actions[""] = action
        return made

    return make


def _failed(project: Project, failure: WorkFailed) -> JsonResult:
    """Reports failed work. The function ended early, so what it has written since its last `yield` is dropped."""
    project._context.commands.discard()
    return JsonResult(data=project._result(failure.data), failed=True)


def _run_as_job(project: Project, generator: Generator[Any, None, Any]) -> Steps[JsonResult]:
    with closing(generator):
        while True:
            try:
                progress = next(generator)
            except StopIteration as end:
                return JsonResult(data=project._result(end.value))
            except WorkFailed as failure:
                return _failed(project, failure)
            yield Progress(project._result(progress), 0)


def _args_type(id: str, function: Callable[..., Any]) -> type[Args]:
    """Builds the tool's argument type from the function's signature."""
    hints = get_type_hints(function, include_extras=True)
    declared = list(inspect.signature(function).parameters.values())
    if not declared:
        raise TypeError(f"Tool '{id}' needs a first parameter, which is given the `unitycli.Project`.")
    fields: list[Any] = []
    for each in declared[1:]:
        if each.name not in hints or each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise TypeError(f"Tool '{id}': the argument '{each.name}' must be a plain one, with a type.")
        if each.name in ("dry_run", "allow_errors"):
            raise TypeError(
                f"Tool '{id}': '{each.name}' is handled for you; read `project.{each.name}` if you need it."
            )
        fields.append(_field(each, hints[each.name]))
    made = msgspec.defstruct("Arguments", fields, bases=(Args,), kw_only=True)
    for parameter in parameters(made):
        if not _is_supported(parameter.type):
            raise TypeError(
                f"Tool '{id}': the type of '{parameter.name}' cannot be sent as JSON. Use str, int, float, bool, a "
                "Literal of strings, a tuple of fixed length, a list or a dict."
            )
    assert issubclass(made, Args)
    return made


def _field(parameter: inspect.Parameter, hint: Any) -> tuple[Any, ...]:
    """Describes a parameter as `msgspec.defstruct` takes it. A string in `Annotated` is its help."""
    notes: list[Any] = []
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
    description = next((note for note in notes if isinstance(note, str)), "")
    is_positional, is_text = parameter.kind is parameter.POSITIONAL_OR_KEYWORD, str in (hint, *get_args(hint))
    described = Annotated[hint, arg(description, positional=is_positional, keeps_empty=is_text)]
    if parameter.default is parameter.empty:
        return parameter.name, described
    return parameter.name, described, parameter.default


def _is_supported(kind: types.Type) -> bool:
    match kind:
        case types.Metadata():
            return _is_supported(kind.type)
        case types.UnionType():
            return all(map(_is_supported, kind.types))
        case types.TupleType():
            return bool(kind.item_types) and all(map(_is_supported, kind.item_types))
        case types.ListType():
            return _is_supported(kind.item_type)
        case types.DictType():
            return isinstance(kind.key_type, types.StrType | types.AnyType) and _is_supported(kind.value_type)
        case types.LiteralType():
            return all(isinstance(value, str) for value in kind.values)
    return isinstance(kind, _SCALARS)
