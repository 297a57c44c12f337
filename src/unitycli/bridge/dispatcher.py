"""Accepts calls from any thread, and runs their steps one at a time, in order, on one worker thread."""

import itertools
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from heapq import heapify, heappop, heappush
from pathlib import Path
from typing import NamedTuple, TypeAlias

from unitycli.bridge import admission, long_answers
from unitycli.bridge.crashes import as_tool_error
from unitycli.bridge.execution import Execution, Services
from unitycli.bridge.job_states import JobState
from unitycli.bridge.jobs import Job, JobTable, Stopped
from unitycli.bridge.registry import Registry
from unitycli.bridge.request_log import RequestLog
from unitycli.errors import EditorBusy, ToolError, not_found
from unitycli.port import Editors
from unitycli.protocol import messages, wire
from unitycli.protocol.messages import Invocation, Response
from unitycli.toolkit import Progress, as_json

MAX_UNFINISHED = 1_000

# Runs a function on another thread.
Aside: TypeAlias = Callable[[Callable[[], None]], object]
_Work: TypeAlias = Generator[Progress, None, None]


class _Queued(NamedTuple):
    due: float
    arrival: int
    job: Job
    work: _Work


class Dispatcher:
    """Owns a project's queue and its jobs."""

    def __init__(self, root: Path, editors: Editors) -> None:
        self.root = root
        self.editors = editors
        self.registry = Registry(root)
        self.jobs = JobTable()
        self.log = RequestLog(root)
        self._services = Services(root, editors, self.registry)
        self._queue: list[_Queued] = []
        self._arrivals = itertools.count()
        self._changed = threading.Condition()
        self._worker: threading.Thread | None = None
        self._closing = False

    def submit(self, call: Invocation, aside: Aside | None = None) -> Job:
        """Returns the job that answers the call. It may have ended already; for a repeated write it is the first one's.

        An action that skips the queue runs on this thread. With an Editor it may have to wait for one of its
        messages, so then `aside`, if given, takes it to another.
        """
        self.log.add(
            "invoke", "received", "Received", call.tool, call.request_id, args=len(call.args), timeoutMs=call.timeout_ms
        )
        try:
            command = admission.prepare(self.registry.allowed(call.tool), call.args, self.root)
            fingerprint = admission.fingerprint(command.tool, call.args) if command.writes else ""
            with self.jobs.lock:
                earlier = self.jobs.of_request(call.request_id)
                if earlier and earlier.fingerprint and earlier.state is not JobState.FAILED:
                    if earlier.fingerprint != fingerprint:
                        raise admission.reused_id(call.request_id)
                    return earlier
                job = self._admit(call, fingerprint, queued=command.is_queued)
        except Exception as error:
            return self._refuse(call, as_tool_error(error, self.root))
        work = self._execute(job, Execution(self._services, job, command, call.request_id))
        if command.is_queued:
            self._enqueue(job, work, 0)
        elif aside and job.source == "editor":
            aside(lambda: self._advance(job, work))
        else:
            self._advance(job, work)
        return job

    def outcome(self, request_id: str) -> Job:
        """Returns the job with this request id or, if that is no longer known, one that looks for its outcome."""
        if known := self.jobs.of_request(request_id):
            return known
        call = Invocation("", {}, messages.new_id())
        try:
            job = self._admit(call, queued=True)
        except ToolError as error:
            return self._refuse(call, error)
        self._enqueue(job, self._look_up(job, request_id), 0)
        return job

    def cancel(self, job: Job) -> None:
        """Asks a job to stop. A step that is running ends first; a write that it has not committed is rolled back."""
        job.cancelled = "bridge_shutdown" if self._closing else "cancelled"
        self.drop_unless_started(job)
        with self._changed:
            self._queue = [entry._replace(due=0) if entry.job is job else entry for entry in self._queue]
            heapify(self._queue)
            self._changed.notify()

    def drop_unless_started(self, job: Job) -> None:
        """Ends a job that is still waiting, as cancelled or timed out."""
        with job.lock:
            if job.state is JobState.WAITING:
                self._finish(job, messages.failure(job.request_id, job.why_stopped()))

    def close(self) -> None:
        """Cancels what is unfinished, and waits for the step that is running."""
        with self.jobs.lock:
            self._closing = True
            unfinished = list(self.jobs.unfinished.values())
        for job in unfinished:
            self.cancel(job)
        with self._changed:
            self._changed.notify()
        if self._worker:
            self._worker.join()

    def _admit(self, call: Invocation, fingerprint: str = "", *, queued: bool) -> Job:
        source = self.editors.source
        with self.jobs.lock:
            if self._closing:
                raise ToolError("bridge_shutdown", "The bridge is stopping; the call did not run. Send it again.")
            if queued and len(self.jobs.unfinished) >= MAX_UNFINISHED:
                message = f"{MAX_UNFINISHED} calls are waiting already; this one did not run. See `unitycli job list`."
                raise ToolError("editor_busy", message)
            return self.jobs.add(call, source, fingerprint)

    def _refuse(self, call: Invocation, error: ToolError) -> Job:
        """Returns a failed job that is outside the table, so that it hides no earlier call with the same request id."""
        job = Job("", call, self.editors.source)
        response = messages.failure(call.request_id, error) | {"source": job.source}
        job.end(self._reply(job, response), ok=False)
        self._log_end(job, response)
        return job

    def _execute(self, job: Job, execution: Execution) -> _Work:
        self._finish(job, (yield from execution.run()))

    def _look_up(self, job: Job, request_id: str) -> _Work:
        while True:
            job.check()
            with suppress(EditorBusy):
                outcome = self.editors.outcome(request_id)
                break
            yield Progress({})
        if outcome is None:
            raise not_found(
                f"No call with the request id '{request_id}' is on record: it changed nothing, or it was long ago."
            )
        self._finish(job, admission.replay(request_id, outcome))

    def _enqueue(self, job: Job, work: _Work, wait: float) -> None:
        with self._changed:
            due = time.monotonic() + (0 if job.cancelled else wait)
            heappush(self._queue, _Queued(due, next(self._arrivals), job, work))
            if self._worker is None:
                self._worker = threading.Thread(target=self._work, name="unitycli-worker", daemon=True)
                self._worker.start()
            self._changed.notify()

    def _work(self) -> None:
        while entry := self._next_due():
            self._advance(entry.job, entry.work)
            del entry  # or the call's data would stay in memory until the next call

    def _next_due(self) -> _Queued | None:
        with self._changed:
            while self._queue or not self._closing:
                if not self._queue:
                    self._changed.wait()
                    continue
                wait = self._queue[0].due - time.monotonic()
                if wait <= 0:
                    return heappop(self._queue)
                self._changed.wait(wait)
        return None

    def _advance(self, job: Job, work: _Work) -> None:
        """Runs a job's next step, and queues it again if it has more to do."""
        was_detached = job.is_detached
        try:
            progress = next(work, None)
        except Stopped:
            self._finish(job, messages.failure(job.request_id, job.why_stopped()))
        except BaseException as error:  # even a custom tool's `sys.exit()` must not end the worker
            cause = error if isinstance(error, Exception) else RuntimeError(repr(error))
            self._finish(job, messages.failure(job.request_id, as_tool_error(cause, self.root)))
        else:
            if job.is_detached and not was_detached:
                self.log.add("job", "running", "Started", job.tool, job.request_id, status="running", jobId=job.id)
            if progress is not None:
                self._enqueue(job, work, progress.wait)

    def _finish(self, job: Job, response: Response) -> None:
        """Ends a job, unless another thread has just dropped it."""
        response.setdefault("source", job.source)
        reply = self._reply(job, response)
        with job.lock:
            if job.has_ended:
                return
            if job.state is JobState.APPLIED:
                with suppress(TypeError):  # a tool has returned something that is not JSON
                    self.editors.outcomes.finish(job.request_id, job.fingerprint, response)
            if job.tool:
                self._log_end(job, response)
            job.end(reply, ok=response["ok"])
        self.jobs.retire(job)
        job.notify()

    def _reply(self, job: Job, response: Response) -> bytes:
        whole = wire.encode(response)
        if job.full or len(whole) <= long_answers.MAX_BYTES:
            return whole
        return wire.encode(long_answers.shortened(as_json(response), whole, self.root))

    def _log_end(self, job: Job, response: Response) -> None:
        category, status = "invoke", response["status"]
        details: dict[str, str] = {}
        if job.is_detached:
            category = "job"
            status = "completed" if response["ok"] else "failed"
            details["jobId"] = job.id
        message = response.get("message") or "Completed"
        if error := response.get("error"):
            message, details["error"] = error["message"], error["code"]
        self.log.add(category, status, message, job.tool, job.request_id, **{"status": status, **details})
