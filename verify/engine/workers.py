"""Runs tasks on processes that can be killed.

Not multiprocessing: its children import the main script again, which breaks in notebooks and in scripts
with no main guard, and one dead child breaks its pools.
"""

from __future__ import annotations

import atexit
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO, TypeVar

from verify.core.claims import Settings
from verify.engine.limits import Abandoned, cause_of_death
from verify.engine.serving import send, serve

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MAX_ATTEMPTS = 12
TASKS_AHEAD = 64  # for each job: enough that one slow task idles nobody, few enough to stream
_BOOTSTRAP = (
    "import os, sys; sys.path[:] = sys.argv[2:]; "
    "from verify.engine.serving import serve; serve(os.dup(0), os.dup(1), sys.argv[1] == 'True')"
)

_may_fork = False
_alive: set[_Worker] = set()
_idle: list[_Worker] = []


def allow_fork() -> None:
    """For a program that owns its process: forking starts a worker sooner than a new interpreter does."""
    global _may_fork
    _may_fork = sys.platform == "linux" and os.environ.get("VERIFY_START_METHOD") != "spawn"


class _Worker:
    requests: BinaryIO
    answers: BinaryIO

    def __init__(self, fork: bool, interruptible: bool = False) -> None:
        self.process: Any = None
        if fork:
            (child_reads, we_write), (we_read, child_writes) = os.pipe(), os.pipe()
            self.pid = os.fork()
            for descriptor in (child_reads, child_writes) if self.pid else (we_read, we_write):
                os.close(descriptor)
            if not self.pid:
                serve(child_reads, child_writes)
            self.requests, self.answers = os.fdopen(we_write, "wb"), os.fdopen(we_read, "rb")
        else:
            from subprocess import PIPE, Popen

            command = [sys.executable, "-c", _BOOTSTRAP, str(interruptible), *map(os.path.abspath, sys.path)]
            # SymPy's choices follow the order of its sets, so a fixed hash seed makes them repeatable.
            self.process = Popen(command, stdin=PIPE, stdout=PIPE, env={**os.environ, "PYTHONHASHSEED": "0"})
            self.pid, self.requests, self.answers = self.process.pid, self.process.stdin, self.process.stdout
        _alive.add(self)

    def kill(self) -> None:
        if self.process:
            self.process.kill()
        elif self in _alive:
            os.kill(self.pid, signal.SIGKILL)

    def stop(self) -> int:
        """End the process, and return the number of the signal that did it."""
        self.kill()
        _alive.discard(self)
        self.close_pipes()
        return -(
            self.process.wait() if self.process else os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        )

    def close_pipes(self) -> None:
        for pipe in (self.requests, self.answers):
            with suppress(OSError):
                pipe.close()


class _Job:
    """One worker at a time: the next takes over when it dies."""

    def __init__(self, timeout: float, isolated: bool) -> None:
        self.timeout, self.isolated, self.cancelled, self.busy = timeout, isolated, False, False
        try:
            self.worker = self._new_worker() if isolated else _idle.pop()
        except IndexError:
            self.worker = _Worker(_may_fork)

    def _new_worker(self) -> _Worker:
        return _Worker(fork=False)

    def _request(self, message: object) -> None:
        send(self.worker.requests, message)

    def perform(self, function: Callable[[Item], Answer], item: Item) -> Answer | Abandoned:
        task, folder = pickle.dumps((function, item), pickle.HIGHEST_PROTOCOL), os.getcwd()
        # Announcing each guarded call is slow, so it starts only once an attempt has died.
        lost: dict[int, str] | None = None
        self.busy = True
        for _ in range(MAX_ATTEMPTS):
            call = 1
            try:
                self._request((task, folder, self.timeout, lost))
                while isinstance(message := pickle.load(self.worker.answers), int):
                    call = message
                self.busy = False
                return message[0]
            except (EOFError, pickle.UnpicklingError, OSError):  # on Windows a closed pipe is a plain OSError
                cause = cause_of_death(self.worker.stop(), self.timeout)
            if self.cancelled:
                break
            self.worker = self._new_worker()
            if lost is not None and call == 1:
                break
            lost = {} if lost is None else {**lost, call: cause}
        return Abandoned(cause)

    def cancel(self) -> None:
        self.cancelled = True
        if self.busy:
            self.worker.kill()

    def release(self) -> None:
        if self.worker in _alive:
            if self.busy or self.isolated:
                self.worker.stop()
            else:
                _idle.append(self.worker)


class Resident(_Job):
    """A worker that stays with one client, and so keeps its caches from task to task.

    One thread calls `perform`. Any other may `interrupt` the task, which then ends as `Abandoned`.
    """

    def __init__(self, timeout: float) -> None:
        from threading import Lock

        self._writing = Lock()
        self.is_interrupted = False  # to be cleared before the next task is handed over
        super().__init__(timeout, isolated=True)

    def _new_worker(self) -> _Worker:
        return _Worker(fork=False, interruptible=True)

    def _request(self, message: object) -> None:
        with self._writing:
            send(self.worker.requests, message)
            if self.is_interrupted:
                send(self.worker.requests, None)

    def interrupt(self) -> None:
        # Never waits: while a request is being written, its writer will see the flag.
        self.is_interrupted = True
        if self._writing.acquire(blocking=False):
            with suppress(OSError, ValueError):  # the worker has died, and is being replaced
                send(self.worker.requests, None)
            self._writing.release()


def job_count(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return settings.jobs or cores or 1


def run_tasks(
    function: Callable[[Item], Answer], items: Iterable[Item], settings: Settings, *, isolated: bool = False
) -> Iterator[Answer | Abandoned]:
    """`function(item)` for each item, in order. Workers are kept for later calls unless `isolated`."""
    items = iter(items)
    first = list(islice(items, job_count(settings)))
    jobs = [_Job(settings.timeout, isolated) for _ in first]
    try:
        if len(jobs) > 1:
            yield from _in_parallel(function, chain(first, items), jobs)
        else:
            yield from (jobs[0].perform(function, item) for item in chain(first, items))
    finally:
        for job in jobs:
            job.release()


def run_task(function: Callable[[Item], Answer], item: Item, settings: Settings) -> Answer | Abandoned:
    """As `run_tasks`, for a caller that waits on one item, which may take less than a millisecond."""
    job = _Job(settings.timeout, isolated=False)
    try:
        return job.perform(function, item)
    finally:
        job.release()


def _in_parallel(
    function: Callable[[Item], Answer], items: Iterable[Item], jobs: list[_Job]
) -> Iterator[Answer | Abandoned]:
    from concurrent.futures import Future, ThreadPoolExecutor

    free = list(jobs)

    def perform(item: Item) -> Answer | Abandoned:
        job = free.pop()
        try:
            return Abandoned("cancelled") if job.cancelled else job.perform(function, item)
        finally:
            free.append(job)

    pending: deque[Future[Answer | Abandoned]] = deque()
    with ThreadPoolExecutor(len(jobs)) as threads:
        try:
            for item in items:
                pending.append(threads.submit(perform, item))
                while pending and (pending[0].done() or len(pending) > TASKS_AHEAD * len(jobs)):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for job in jobs:
                job.cancel()


@atexit.register
def _stop_all() -> None:
    for worker in list(_alive):
        worker.stop()


def _disown() -> None:
    """A forked child must neither use its parent's workers nor keep their pipes open."""
    for worker in _idle:
        worker.close_pipes()
    _alive.clear()
    _idle.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
