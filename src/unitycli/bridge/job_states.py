"""The life cycle of a call: its states, and every transition between them.

Each call is a job, and two small machines describe it.

`JobState` says how far the work has come, and so what a timeout, a cancellation or a repeat may do:

    WAITING <--> RUNNING <--> APPLIED
       |            |            |
       +------------+------------+--> COMPLETED
       +------------+----------------> FAILED
                                 +---> FAILED_PART_WAY

A job waits in the queue, starts, and stands by again whenever it finds the Editor busy. Only while it is WAITING may
another thread end it, for a timeout or a cancellation. At any other time the thread that runs it owns its state, and a
cancellation is only a request, which that thread notices in `Job.check`.

Most writes go from RUNNING straight to COMPLETED, because their one commit also stores their response. A call that
cannot be rolled back, or that commits more than once, becomes APPLIED *before* its first effect, when its start is
recorded in the outcome store. It goes back to RUNNING only if that effect then does not come about. A repeat of a
write's request id gets the same job in every state but FAILED, in which nothing has changed and it may run again.

`Attendance` says what the caller knows. It decides when the caller is answered, and how long the job is remembered.
The two machines meet in one rule: a DETACHED job never stands by, since its caller has been told that it runs.
"""

from enum import Enum, auto
from typing import TypeVar


class JobState(Enum):
    WAITING = auto()  # in the queue or for the Editor, with no effect so far
    RUNNING = auto()  # all that it has done can still be rolled back
    APPLIED = auto()  # some of its effect cannot be taken back any more
    COMPLETED = auto()
    FAILED = auto()  # and changed nothing
    FAILED_PART_WAY = auto()  # what it had done by then stays done


class Attendance(Enum):
    AWAITED = auto()  # its caller waits for one reply, and has not seen its id
    ANNOUNCED = auto()  # a caller has stopped waiting, and was given its id
    DETACHED = auto()  # its action is a long one, so its caller is told `pending` at once


class JobEvent(Enum):
    START = auto()
    STAND_BY = auto()
    APPLY = auto()
    RETRACT = auto()
    SUCCEED = auto()
    FAIL = auto()
    ANNOUNCE = auto()
    DETACH = auto()


JOB_TRANSITIONS: dict[JobState, dict[JobEvent, JobState]] = {
    JobState.WAITING: {
        JobEvent.START: JobState.RUNNING,
        JobEvent.STAND_BY: JobState.WAITING,
        JobEvent.SUCCEED: JobState.COMPLETED,  # with the response that an earlier call left on record
        JobEvent.FAIL: JobState.FAILED,
    },
    JobState.RUNNING: {
        JobEvent.START: JobState.RUNNING,  # each command of a batch starts it again
        JobEvent.STAND_BY: JobState.WAITING,
        JobEvent.APPLY: JobState.APPLIED,
        JobEvent.SUCCEED: JobState.COMPLETED,
        JobEvent.FAIL: JobState.FAILED,
    },
    JobState.APPLIED: {
        JobEvent.START: JobState.APPLIED,
        JobEvent.STAND_BY: JobState.APPLIED,  # it is too late to drop it
        JobEvent.RETRACT: JobState.RUNNING,
        JobEvent.SUCCEED: JobState.COMPLETED,
        JobEvent.FAIL: JobState.FAILED_PART_WAY,
    },
    JobState.COMPLETED: {},
    JobState.FAILED: {},
    JobState.FAILED_PART_WAY: {},
}

ATTENDANCE_TRANSITIONS: dict[Attendance, dict[JobEvent, Attendance]] = {
    Attendance.AWAITED: {JobEvent.ANNOUNCE: Attendance.ANNOUNCED, JobEvent.DETACH: Attendance.DETACHED},
    Attendance.ANNOUNCED: {JobEvent.ANNOUNCE: Attendance.ANNOUNCED, JobEvent.DETACH: Attendance.DETACHED},
    Attendance.DETACHED: {JobEvent.ANNOUNCE: Attendance.DETACHED},
}

_State = TypeVar("_State", JobState, Attendance)


def after(transitions: dict[_State, dict[JobEvent, _State]], state: _State, event: JobEvent) -> _State:
    """Returns the state to which an event leads. One that the table lacks is a fault in the bridge, and raises."""
    try:
        return transitions[state][event]
    except KeyError:
        raise RuntimeError(f"A job that is {state.name} cannot {event.name}.") from None
