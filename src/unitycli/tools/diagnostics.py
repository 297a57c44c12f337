"""Tools for checking that calls and jobs get through."""

import time
from typing import Annotated, Any

from unitycli.toolkit import Args, Capability, Context, Effect, Progress, Result, Steps, Tool, arg
from unitycli.toolkit.binding import as_number

_DEFAULT_MS = 1000

echo = Tool("__test.echo", "Returns the text that it is given.", Capability.ReadOnly, category="test")
sleep = Tool("__test.sleep", "A job that waits, and changes nothing.", Capability.ReadOnly, category="test")


class EchoArgs(Args):
    text: Annotated[str, arg("The text to return.", positional=True)] = ""


class SleepArgs(Args):
    ms: Annotated[int | str | list[Any] | dict[str, Any], arg("Milliseconds to wait.", positional=True)] = _DEFAULT_MS


class EchoResult(Result, kw_only=True):
    echo: str


class SleepResult(Result, kw_only=True):
    slept: int


@echo.action("", Effect.NONE)
def run_echo(ctx: Context, args: EchoArgs) -> EchoResult:
    """Return the text."""
    return EchoResult(echo=args.text)


@sleep.action("", Effect.READ, job=True)
def run_sleep(ctx: Context, args: SleepArgs) -> Steps[SleepResult]:
    """Wait, as a job."""
    number = as_number(args.ms)
    planned = _DEFAULT_MS if number is None else max(0, round(number))
    start = time.monotonic()
    yield Progress({"plannedMs": planned}, wait=min(planned / 1000, 0.1))
    while (elapsed := time.monotonic() - start) < planned / 1000:
        yield Progress({"elapsedMs": int(elapsed * 1000)}, wait=min(planned / 1000 - elapsed, 0.1))
    return SleepResult(slept=planned)
