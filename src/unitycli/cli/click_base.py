"""click's commands, made to print through the session. Use these: `click.echo` would print in the bridge."""

from collections.abc import Callable
from typing import Any

import click

from unitycli.cli.output.formats import FORMATS, printable
from unitycli.cli.session import Session, misuse, with_usage


class CliCommand(click.Command):
    """A click command whose `--help` is printed through the session."""

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        option = super().get_help_option(ctx)
        if option:
            option.callback = _on_help
        return option


class CliGroup(CliCommand, click.Group):
    command_class = CliCommand
    group_class = type


def command(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], CliCommand]:
    """Declares a command. Put `@click.pass_obj` under it to be given the `Session`."""
    return click.command(name, cls=CliCommand, **settings)


def group(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], CliGroup]:
    """Declares a group of commands."""
    return click.group(name, cls=CliGroup, no_args_is_help=False, **settings)


def usage(ctx: click.Context) -> list[str]:
    """Returns a usage line for each command at or under `ctx`."""
    parent = ctx.command
    if not isinstance(parent, click.Group):
        return [" ".join([ctx.command_path, *parent.collect_usage_pieces(ctx)])]
    lines = []
    for name in parent.list_commands(ctx):
        if child := parent.get_command(ctx, name):
            lines += usage(click.Context(child, ctx, name))
    return lines


def show_help(ctx: click.Context) -> None:
    session: Session = ctx.obj
    if session.format == "human":
        session.terminal.write(printable(ctx.get_help()) + "\n")
    else:
        data = {"usage": usage(ctx), "outputFormats": FORMATS, "defaultOutputFormat": "human"}
        session.emit({"ok": True, "message": ctx.get_help(), "data": data})


def _on_help(ctx: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        show_help(ctx)
        ctx.exit()


def run_command(root: click.Command, words: list[str], session: Session) -> None:
    """Has click parse and run a command line, and turns its usage errors into `ToolError`."""
    width = min(session.terminal.columns or 100, 120) - 1
    settings = {"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower, "terminal_width": width}
    try:
        with root.make_context("unitycli", words, None, obj=session, **settings) as ctx:
            root.invoke(ctx)
    except click.exceptions.Exit as exit:
        session.exit_code = exit.exit_code or session.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        message = error.format_message()
        if context is None:
            raise misuse(message) from None
        raise with_usage(message, context.command_path, usage(context)) from None
