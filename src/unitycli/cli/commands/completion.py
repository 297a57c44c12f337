"""`unitycli completion`, and the answers to the script that it prints."""

import click
from click.shell_completion import ShellComplete, get_completion_class

from unitycli.cli.click_base import command
from unitycli.cli.session import Session, misuse
from unitycli.protocol.relay import split_options

VARIABLE = "_UNITYCLI_COMPLETE"


def _completer(root: click.Command, shell: str, session: Session) -> ShellComplete:
    kind = get_completion_class(shell)
    if kind is None:
        raise misuse(f"There is no completion for the shell '{shell}'.")
    return kind(root, {"obj": session}, "unitycli", VARIABLE)


@command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete commands and flags.

    \b
    bash, zsh:   eval "$(unitycli completion bash)"
    fish:        unitycli completion fish | source
    PowerShell:  unitycli completion powershell | Out-String | Invoke-Expression
    """
    session: Session = ctx.obj
    session.require_local()
    session.terminal.write(_completer(ctx.find_root().command, shell, session).source() + "\n")


def complete(root: click.Command, instruction: str, session: Session) -> None:
    """Prints what the shell's script asks for: the script itself, or the words that may come next."""
    session.only_describing = True
    shell, _, verb = instruction.partition("_")
    completer = _completer(root, shell, session)
    if verb == "source":
        session.terminal.write(completer.source() + "\n")
        return
    words, incomplete = completer.get_completion_args()
    words, options = split_options(words)
    session.project = options.get("--project")
    items = [item for item in completer.get_completions(words, incomplete) if str(item.value).isprintable()]
    session.terminal.write("".join(f"{completer.format_completion(item)}\n" for item in items))
