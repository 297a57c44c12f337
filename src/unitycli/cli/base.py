"""click's commands, made to print through the session. Use these: `click.echo` would print in the bridge."""

from collections.abc import Callable
from typing import Any

import click

from unitycli.cli.output import FORMATS, printable
from unitycli.cli.session import Session


class Command(click.Command):
    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        option = super().get_help_option(ctx)
        if option:
            option.callback = _on_help
        return option


class Group(Command, click.Group):
    command_class = Command
    group_class = type


def command(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], Command]:
    """Put `@click.pass_obj` under it to be given the `Session`."""
    return click.command(name, cls=Command, **settings)


def group(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], Group]:
    return click.group(name, cls=Group, no_args_is_help=False, **settings)


def usage(ctx: click.Context) -> list[str]:
    """One line for each command at or under `ctx`."""
    parent = ctx.command
    if not isinstance(parent, click.Group):
        return [" ".join([ctx.command_path, *parent.collect_usage_pieces(ctx)])]
    children = [(name, parent.get_command(ctx, name)) for name in parent.list_commands(ctx)]
    return [line for name, child in children if child for line in usage(click.Context(child, ctx, name))]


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
