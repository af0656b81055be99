"""Keeps a hang, a crash or a memory blow-up from costing more than the call that caused it.

Time is CPU time, so that a busy machine changes no verdict. A ticking signal interrupts Python code that is
past its deadline. Code that signals cannot interrupt stops the ticks, and then the kernel ends the process.
"""

from __future__ import annotations

import math
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping
from functools import cache
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

MEMORY_BYTES = 2 << 30
TICK_SECONDS = 0.05
PATIENCE = 5  # times the time-out, for a process that waits without using the CPU
CRASHED = "the process that was checking it crashed or ran out of memory"


class Abandoned(Exception):
    """A call was given up; the message says why."""


class InternalError(Abandoned):
    """A bug of ours. It leaves its step undecided, and is never passed over in silence."""


class _OutOfTime(BaseException):
    """Not an Exception, which libraries would swallow."""


class Interrupted(BaseException):
    """The task is no longer wanted. It unwinds through every guarded call, so that no result records it."""


is_interrupted = False  # set from another thread of a worker, for the task under way


class _Watch:
    """The limits of the task that this worker is doing."""

    def __init__(
        self, timeout: float, lost: Mapping[int, str], announce: Callable[[int], None] | None
    ) -> None:
        self.timeout = timeout
        self.lost = lost
        self.announce = announce
        self.parent = os.getppid()
        self.deadline = math.inf
        self.calls = 0
        self.current = 0

    def enter(self, call: int, deadline: float) -> None:
        self.current, self.deadline = call, deadline
        if self.announce:
            self.announce(call)
        if sys.platform == "win32":
            _postpone_death(self.timeout)

    def tick(self, _: int, frame: FrameType | None) -> None:
        if os.getppid() != self.parent:
            os._exit(1)
        _postpone_death(self.timeout)
        if time.process_time() > self.deadline:
            raise _OutOfTime
        if is_interrupted and not _is_importing(frame):
            raise Interrupted


def _is_importing(frame: FrameType | None) -> bool:
    """A compiled library that is left half imported cannot be imported again."""
    while frame and "importlib" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


_watch: _Watch | None = None


def guarded(seconds: float, function: Callable[..., T], *arguments: object) -> T:
    """`function(*arguments)`, or `Abandoned`. Calls may nest. Time is limited only inside a worker."""
    if is_interrupted:
        raise Interrupted
    watch = _watch or _Watch(seconds, {}, None)
    watch.calls += 1
    if watch.calls in watch.lost:
        raise Abandoned(watch.lost[watch.calls])
    outer = watch.current, watch.deadline
    try:
        try:
            watch.enter(watch.calls, min(watch.deadline, time.process_time() + seconds))
            return function(*arguments)
        finally:
            watch.enter(*outer)
    except _OutOfTime:
        watch.enter(*outer)
        raise Abandoned(out_of_time(seconds)) from None
    except Abandoned:
        raise
    except MemoryError:
        raise Abandoned("ran out of memory") from None
    except RecursionError:
        raise Abandoned("nested too deeply") from None
    except Exception as error:
        raise InternalError(_internal_error(error)) from error


def attempt(seconds: float, function: Callable[..., T], *arguments: object) -> T | None:
    """`guarded`, for work that a result can do without: a proof, a repair, a plot.

    None if it runs out of time or memory. An `InternalError` is passed on.
    """
    try:
        return guarded(seconds, function, *arguments)
    except InternalError:
        raise
    except Abandoned:
        return None


def out_of_time(seconds: float) -> str:
    return f"ran out of time ({seconds:g} s)"


def _internal_error(error: Exception) -> str:
    """One line for the report. The whole traceback is added to the file that $VERIFY_CRASH_LOG names."""
    import traceback

    if log := os.environ.get("VERIFY_CRASH_LOG"):
        with open(log, "a", encoding="utf-8") as stream:
            traceback.print_exception(error, file=stream)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"internal error: {type(error).__name__}: {error} ({os.path.basename(frame.filename)}:{frame.lineno})"
    )


def watched(
    timeout: float, lost: Mapping[int, str], announce: Callable[[int], None] | None, task: Callable[[], T]
) -> T:
    """Do a worker's task. `lost` numbers the guarded calls that killed earlier attempts at it."""
    global _watch
    _watch = _Watch(timeout, lost, announce)
    if sys.platform != "win32":
        _handle_ticks()
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)
    _postpone_death(timeout)
    try:
        return guarded(math.inf, task)
    finally:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        _postpone_death(None)
        _watch = None


@cache
def _handle_ticks() -> None:
    """Once for each process, since setting a handler is slow beside a small formula."""
    signal.signal(signal.SIGVTALRM, _tick)


def _tick(number: int, frame: FrameType | None) -> None:
    if _watch:
        _watch.tick(number, frame)


def _postpone_death(timeout: float | None) -> None:
    """Have the process ended unless this is called again in time; None calls it off."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if timeout:
            faulthandler.dump_traceback_later(timeout + 1, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, timeout + 1 if timeout else 0)
        signal.setitimer(signal.ITIMER_REAL, PATIENCE * (timeout + 1) if timeout else 0)


def cause_of_death(signal_number: int, timeout: float) -> str:
    if sys.platform != "win32" and signal_number in (signal.SIGPROF, signal.SIGALRM):
        return out_of_time(timeout)
    return CRASHED


def confine() -> None:
    """Cap this process's memory, and leave Ctrl-C to its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, hard))
