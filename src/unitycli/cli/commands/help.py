"""`unitycli help`."""

import click

from unitycli.cli.click_base import command, run_command
from unitycli.cli.session import Session


@command("help")
@click.argument("words", nargs=-1, metavar="[COMMAND]...")
@click.pass_context
def help_command(ctx: click.Context, words: tuple[str, ...]) -> None:
    """Show the help of a command."""
    session: Session = ctx.obj
    session.only_describing = True
    run_command(ctx.find_root().command, [*words, "--help"], session)
