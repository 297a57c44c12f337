"""Tracks each call as a job, even where its caller sees one reply. Any thread may use these classes."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any, Literal

from msgspec import Raw

from unitycli.bridge.job_states import ATTENDANCE_TRANSITIONS, JOB_TRANSITIONS, Attendance, JobEvent, JobState, after
from unitycli.errors import ToolError
from unitycli.protocol import messages, wire
from unitycli.protocol.messages import Invocation, Response
from unitycli.toolkit.foreign import Verbatim

MAX_FINISHED = 1_000
MAX_FINISHED_BYTES = 8 << 20
RETENTION_SECONDS = 3_600

_STATUS = {
    JobState.WAITING: "pending",
    JobState.RUNNING: "running",
    JobState.APPLIED: "running",
    JobState.COMPLETED: "completed",
    JobState.FAILED: "failed",
    JobState.FAILED_PART_WAY: "failed",
}


class Stopped(BaseException):
    """Ends a job that was cancelled or has timed out. A tool's `except Exception` must not swallow it."""


class Job:
    """One call, from its arrival to its reply. Its state changes only as `job_states` allows."""

    def __init__(self, id: str, call: Invocation, source: str, fingerprint: str = "") -> None:
        self.id = id
        self.request_id = call.request_id
        self.tool = call.tool
        self.timeout_ms = call.timeout_ms
        self.full = call.full or call.args.get("page_size") is not None  # its answer is not to be cut
        self.fingerprint = fingerprint  # empty unless it is a write
        self.source = source
        self.obstacle = ""  # why it last had to wait
        self.received = time.monotonic()
        self.created_at = time.time()
        self.completed_at: float | None = None
        self.progress: Any = None
        self.reply: bytes | None = None  # the final response
        self.cancelled: Literal["", "cancelled", "bridge_shutdown"] = ""  # the code with which it is asked to stop
        self.lock = threading.RLock()
        self._state = JobState.WAITING
        self._attendance = Attendance.AWAITED
        self._start_by = self.received + call.timeout_ms / 1000
        self._first_reply: bytes | None = None
        self._watchers: set[Callable[[], None]] = set()

    @property
    def state(self) -> JobState:
        return self._state

    @property
    def attendance(self) -> Attendance:
        return self._attendance

    @property
    def has_ended(self) -> bool:
        return self.reply is not None

    @property
    def is_detached(self) -> bool:
        return self._attendance is Attendance.DETACHED

    @property
    def is_overdue(self) -> bool:
        return self._state is JobState.WAITING and time.monotonic() >= self._start_by

    def _move(self, event: JobEvent) -> None:
        with self.lock:
            self._state = after(JOB_TRANSITIONS, self._state, event)

    def start(self) -> None:
        """Marks it as running, so that a timeout no longer drops it. Raises `Stopped` if it is too late for that."""
        with self.lock:
            self.check()
            self._move(JobEvent.START)

    def stand_by(self) -> None:
        """Marks it as waiting for the Editor. If it has had no effect yet, a timeout may drop it again."""
        with self.lock:
            if not self.is_detached and not self.has_ended:
                self._move(JobEvent.STAND_BY)

    def apply(self) -> None:
        """Marks it as having an effect that cannot be taken back."""
        self._move(JobEvent.APPLY)

    def retract(self) -> None:
        """Takes back `apply`, because the effect has not come about."""
        self._move(JobEvent.RETRACT)

    def end(self, reply: bytes, *, ok: bool) -> None:
        with self.lock:
            self._move(JobEvent.SUCCEED if ok else JobEvent.FAIL)
            self.completed_at, self.progress, self.reply = time.time(), None, reply

    def announce(self) -> None:
        """Notes that a caller is given its id."""
        with self.lock:
            self._attendance = after(ATTENDANCE_TRANSITIONS, self._attendance, JobEvent.ANNOUNCE)

    def detach(self) -> None:
        """Lets its caller go with a `pending` response."""
        with self.lock:
            self._attendance = after(ATTENDANCE_TRANSITIONS, self._attendance, JobEvent.DETACH)
            self._first_reply = self.latest()
        self.notify()

    def answer(self) -> bytes:
        """Returns the reply for a caller that has waited. A detached job's first is `pending`, even if it has ended."""
        with self.lock:
            first, self._first_reply = self._first_reply, None
            return first or self.latest()

    def check(self) -> None:
        """Raises `Stopped` if it should not go on."""
        if self.cancelled or self.has_ended or self.is_overdue:
            raise Stopped

    def why_stopped(self) -> ToolError:
        if not self.cancelled:
            cause = self.obstacle or "Other calls were ahead of it: see `unitycli job list`."
            message = f"The call could not start within {self.timeout_ms} ms, and will not run. {cause}"
            return ToolError("tool_timeout", message, {"started": False})
        is_applied = self._state is JobState.APPLIED
        cause = "The call was cancelled." if self.cancelled == "cancelled" else "The bridge was stopped."
        effect = "What it had done by then stays done." if is_applied else "It changed nothing."
        details = {"started": self._state is not JobState.WAITING, "partlyApplied": is_applied}
        return ToolError(self.cancelled, f"{cause} {effect}", details)

    def watch(self, watcher: Callable[[], None]) -> None:
        """Has `watcher` called, on any thread, when the job is detached and when it ends."""
        with self.lock:
            self._watchers.add(watcher)

    def unwatch(self, watcher: Callable[[], None]) -> None:
        with self.lock:
            self._watchers.discard(watcher)

    def notify(self) -> None:
        with self.lock:
            watchers = list(self._watchers)
        for watcher in watchers:
            watcher()

    def latest(self) -> bytes:
        """Returns its final response if it has ended, and else a `pending` one with its progress."""
        if self.reply is not None:
            return self.reply
        extra = messages.present(source=self.source, synchronous=None if self.is_detached else True)
        data, message = self.progress, None
        if isinstance(data, Verbatim):
            data, message = data.data, data.message
        return wire.encode(messages.pending(self.request_id, data, self.id, message) | extra)

    def describe(self, *, with_result: bool) -> Response:
        """Returns the status that the `/job` and `/jobs` routes give."""
        with self.lock:
            return messages.present(
                jobId=self.id,
                status=_STATUS[self._state],
                result=Raw(self.latest()) if with_result else None,
                createdAt=messages.timestamp(self.created_at),
                completedAt=self.completed_at and messages.timestamp(self.completed_at),
                tool=self.tool,
                requestId=self.request_id,
            )


class _Finished:
    """Holds ended jobs, bounded in number, size and age. The newest is kept whatever its size."""

    def __init__(self) -> None:
        self.jobs: OrderedDict[str, Job] = OrderedDict()
        self._bytes = 0

    def add(self, job: Job) -> None:
        self.jobs[job.id] = job
        self._bytes += len(job.reply or b"")

    def expire(self) -> Iterator[Job]:
        """Drops the jobs that exceed a bound, and yields them."""
        horizon = time.time() - RETENTION_SECONDS
        while self.jobs:
            oldest = next(iter(self.jobs.values()))
            is_too_large = self._bytes > MAX_FINISHED_BYTES and len(self.jobs) > 1
            is_too_old = (oldest.completed_at or 0) <= horizon
            if not (is_too_large or is_too_old or len(self.jobs) > MAX_FINISHED):
                return
            del self.jobs[oldest.id]
            self._bytes -= len(oldest.reply or b"")
            yield oldest


class JobTable:
    """Finds jobs by their id or their request id.

    Ended jobs whose id a caller holds are kept apart, so that a stream of ordinary calls cannot push them out.
    """

    def __init__(self) -> None:
        self.prefix = messages.new_id()
        self.lock = threading.RLock()
        self.unfinished: dict[str, Job] = {}
        self._count = 0
        self._answered = _Finished()
        self._announced = _Finished()
        self._by_request: dict[str, Job] = {}

    def add(self, call: Invocation, source: str, fingerprint: str) -> Job:
        with self.lock:
            self._count += 1
            job = Job(f"{self.prefix}:{self._count}", call, source, fingerprint)
            self.unfinished[job.id] = self._by_request[job.request_id] = job
            return job

    def get(self, job_id: str) -> Job | None:
        with self.lock:
            return self.unfinished.get(job_id) or self._announced.jobs.get(job_id) or self._answered.jobs.get(job_id)

    def of_request(self, request_id: str) -> Job | None:
        return self._by_request.get(request_id)

    def listed(self) -> list[Job]:
        """Returns the unfinished jobs and the ended ones whose id a caller holds, oldest first."""
        with self.lock:
            self._expire(self._announced)
            return sorted([*self.unfinished.values(), *self._announced.jobs.values()], key=lambda job: job.received)

    def retire(self, job: Job) -> None:
        """Moves a job that has ended out of the unfinished ones."""
        finished = self._answered if job.attendance is Attendance.AWAITED else self._announced
        with self.lock:
            del self.unfinished[job.id]
            finished.add(job)
            self._expire(finished)

    def _expire(self, finished: _Finished) -> None:
        for job in finished.expire():
            if self._by_request.get(job.request_id) is job:
                del self._by_request[job.request_id]
