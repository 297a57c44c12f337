"""Runs one command: each step in a transaction, which ends in a commit or a rollback."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from unitycli.bridge import admission, responses
from unitycli.bridge.admission import Command
from unitycli.bridge.jobs import Job, Stopped
from unitycli.bridge.registry import Registry
from unitycli.errors import EditorBusy, ToolError, invalid
from unitycli.port import Call, Editor, Editors, Effect, IdSlot
from unitycli.protocol import messages
from unitycli.protocol.messages import Response
from unitycli.toolkit import Action, Mode, Previewed, Progress, Steps, Tool
from unitycli.toolkit.commands import DispatchedContext
from unitycli.toolkit.results import JsonResult, Result

Run: TypeAlias = Generator[Progress, None, Response]

_BUSY = Progress({"waitingFor": "editor"}, 0.02)
_TEMPORARY = "The Editor is in Play Mode: this change ends with Play Mode."


class Host(NamedTuple):
    root: Path
    editors: Editors
    registry: Registry
    report_crash: Callable[[Exception], None]

    def as_tool_error(self, error: Exception) -> ToolError:
        if isinstance(error, ToolError):
            return error
        self.report_crash(error)
        if isinstance(error, OSError) and error.strerror:
            place = f" on {error.filename!s}" if error.filename else ""
            message = f"The system refused an operation{place}: {error.strerror}. Check permissions and free space."
            return ToolError("tool_execution_failed", message.encode(errors="replace").decode())
        text = f"{type(error).__name__}: {error}".encode(errors="replace").decode()
        return ToolError("tool_execution_failed", f"The tool failed unexpectedly ({text}).", text)


class Execution:
    """Also the `Commands` that a batch runs its items with."""

    def __init__(self, host: Host, job: Job, command: Command, request_id: str, fingerprint: str) -> None:
        self._host = host
        self._job = job
        self._command = command
        self._request_id = request_id
        self._fingerprint = fingerprint
        self._joined: Effect | None = None
        self._editor: Editor | None = None
        self._uses_editor = False
        self._saved: bool | None = None
        self._first_step = True
        self._has_effect = False

    def run(self) -> Run:
        """Yields while it waits, with no transaction open. Raises only `Stopped`."""
        try:
            return (yield from self._run_when_ready())
        except Exception as error:
            response = messages.failure(self._request_id, self._host.as_tool_error(error))
            return response | {"source": self._job.source}

    def _run_when_ready(self) -> Run:
        patience = time.monotonic() + self._job.timeout_ms / 1000
        while True:
            try:
                return self._earlier_response() or (yield from self._attempt())
            except EditorBusy as busy:
                self._job.obstacle = str(busy) or "The Editor is busy."
                self._job.stand_by()
                self._job.check()
                if self._has_effect or time.monotonic() > patience:
                    effect = "was cut short" if self._has_effect else "did not run"
                    message = f"The call {effect}. {self._job.obstacle}"
                    raise ToolError("editor_busy", message, {"started": self._has_effect}) from None
            yield _BUSY

    def _earlier_response(self) -> Response | None:
        self._job.check()
        outcome = self._host.editors.outcome(self._request_id) if self._command.writes else None
        if outcome is None:
            return None
        if outcome.fingerprint != self._fingerprint:
            raise admission.reused_id(self._request_id)
        return admission.replay(self._request_id, outcome)

    def _attempt(self) -> Run:
        self._job.start()
        self._first_step = True
        context = self._context = DispatchedContext(
            self._host.root, self._host.editors, self._begin, dry_run=self._command.dry_run
        )
        context.commands, context.report = self, self._report
        context.warnings.extend(self._command.warnings)
        try:
            try:
                if self._command.tool.mode is not Mode.BOTH:
                    self._begin()
                result = self._command.action.run(context, self._command.args)
                if not isinstance(result, Result):
                    result = yield from self._run_steps(result)
            except Previewed:
                result = JsonResult(data={})
            return self._finish(result)
        except (EditorBusy, ToolError) as error:
            if self._first_step and (isinstance(error, EditorBusy) or error.code == "editor_required"):
                self._retract_effect()
            raise
        finally:
            del self._context  # it points back here, and the cycle would keep the call's data in memory
            self.discard()

    def _run_steps(self, steps: Steps[Result]) -> Generator[Progress, None, Result]:
        try:
            while True:
                try:
                    progress = next(steps)
                except StopIteration as end:
                    result: Result = end.value
                    return result
                self._end_step()
                self._job.progress = progress.data
                if self._command.action.job and not self._job.detached:
                    self._job.detach()
                yield progress
                if progress.needs_editor:
                    yield from self._await_editor()
                self._job.check()
        except (Stopped, GeneratorExit):
            # Its `finally` blocks stop the work, which may need the Editor.
            self.discard()
            self._first_step = False
            with suppress(Exception):
                steps.close()
                self._end_step()
            raise
        finally:
            with suppress(Exception):
                steps.close()

    def _await_editor(self) -> Generator[Progress, None, None]:
        """Begins the next step ahead of the action, because `EditorBusy` raised within a generator would end it."""
        while self._uses_editor:
            try:
                with suppress(ToolError):
                    self._begin()
                return
            except EditorBusy:
                self._job.check()
            yield _BUSY

    def _begin(self) -> Editor:
        if self._editor is None:
            command = self._command
            effect = self._joined or command.action.effect
            call = Call(
                request_id=self._request_id,
                label=command.label,
                effect=effect,
                fingerprint=self._fingerprint,
                dry_run=command.dry_run,
                atomic=self._joined is not None,
                received=self._job.received,
            )
            if self._first_step:
                self._job.stand_by()
            editor = self._editor = self._host.editors.begin(call)
            self._uses_editor, self._job.source = True, editor.source
            if self._first_step:
                try:
                    self._admit(editor, effect)
                except BaseException:
                    self.discard()
                    raise
        return self._editor

    def _admit(self, editor: Editor, effect: Effect) -> None:
        self._job.start()
        admission.guard_state(self._command.tool, effect, editor)
        if effect is Effect.OBJECTS and editor.is_playing:
            self._context.warnings.append(_TEMPORARY)
        if self._is_irreversible:
            self._note_effect()

    @property
    def _is_irreversible(self) -> bool:
        return self._command.action.effect is Effect.IRREVERSIBLE

    def _note_effect(self) -> None:
        if not self._job.applied:
            self._host.editors.outcomes.start(self._job.request_id, self._job.fingerprint)
        self._job.applied = self._has_effect = True

    def _retract_effect(self) -> None:
        """The effect that was noted in advance has not come about."""
        if self._has_effect and self._request_id == self._job.request_id:
            self._host.editors.outcomes.retract(self._request_id)
            self._job.applied = False
        self._has_effect = False

    def _report(self, progress: dict[str, Any]) -> None:
        self._job.progress = progress
        self._job.check()

    def _end_step(self) -> None:
        if self._editor is not None:
            self._observe(self._editor)
            if self._command.writes:
                self._note_effect()
            self._end_transaction(None)
        self._first_step = False

    def _observe(self, editor: Editor) -> None:
        self._context.warnings.extend(editor.warnings)
        if self._command.writes:
            self._saved = editor.saved()

    def _end_transaction(self, response: Response | None, ids: Iterable[IdSlot] = ()) -> None:
        if self._command.dry_run:
            self.discard()
        elif self._editor is not None:
            self._editor.commit(response, ids)
            self._editor = None

    def _finish(self, result: Result) -> Response:
        command, context = self._command, self._context
        if self._editor is not None:
            if not self._has_effect and self._editor.can_roll_back:
                self._job.check()
            self._observe(self._editor)
        if command.dry_run:
            diff = self._editor.diff() if self._editor else None
            result = responses.preview(result, context.changes, diff)
        response = responses.success(self._request_id, command.action, result, context.warnings, self._saved)
        response["source"] = self._job.source
        self._end_transaction(response if command.writes else None, result.id_slots(response.get("data")))
        return response

    def tool(self, tool_id: str) -> Tool:
        return self._host.registry.allowed(tool_id, unknown="not_found", disabled="not_allowed")

    def run_alone(self, tool: Tool, args: dict[str, Any], index: int) -> Run:
        command = admission.prepare(tool, args, self._host.root)
        if command.writes:
            self._note_effect()
        item = Execution(self._host, self._job, command, f"{self._request_id}#{index}", self._fingerprint)
        return (yield from item.run())

    def join(self, effect: Effect) -> None:
        self._joined = effect

    def run_joined(self, tool: Tool, action: Action, args: dict[str, Any]) -> tuple[Response, Result]:
        command = admission.prepare(tool, args, self._host.root)
        if command.dry_run and not self._command.dry_run:
            raise invalid("dry_run", "One command of an atomic batch cannot be previewed. Give 'dry_run' to the batch.")
        admission.guard_state(tool, action.effect, self._begin())
        context = DispatchedContext(self._host.root, self._host.editors, self._begin, dry_run=self._command.dry_run)
        try:
            result = action.run(context, command.args)
            if not isinstance(result, Result):
                result = _in_one_step(result, command.label)
        except (Previewed, EditorBusy):
            self._context.warnings.extend(context.warnings)
            raise
        except Exception as error:
            raise self._host.as_tool_error(error) from None
        finally:
            self._context.changes.extend(context.changes)
        return responses.success(self._request_id, action, result, command.warnings + context.warnings), result

    def discard(self) -> None:
        editor, self._editor = self._editor, None
        self._saved = self._saved if self._has_effect else None
        if editor is not None:
            editor.rollback()


def _in_one_step(steps: Steps[Result], label: str) -> Result:
    try:
        next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
    steps.close()
    raise invalid("commands", f"'{label}' has to wait here, so it cannot be part of one transaction. Run it by itself.")
