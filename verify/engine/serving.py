"""The inside of a worker process: take a task, do it within limits, answer."""

from __future__ import annotations

import gc
import os
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO, NoReturn

from verify.engine import limits
from verify.engine.limits import Abandoned, Interrupted, confine, watched

INTERRUPTED = "interrupted"


def send(pipe: BinaryIO, message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve(requests_descriptor: int, answers_descriptor: int, interruptible: bool = False) -> NoReturn:
    """Answer each request with a 1-tuple. A bare number before it says which guarded call is under way."""
    try:
        requests, answers = os.fdopen(requests_descriptor, "rb"), os.fdopen(answers_descriptor, "wb")
        confine()
        # Most objects are freed young, by their count of references, so cycles are sought seldom. The old
        # are searched often enough to free past documents.
        gc.freeze()
        gc.set_threshold(20_000, 20, 5)
        # What a task prints or reads must not get mixed up with the report or the batch.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        receive = _listen(requests) if interruptible else partial(pickle.load, requests)
        while True:
            task, folder, timeout, lost = receive()
            announce = None if lost is None else partial(send, answers)
            try:
                answer = watched(timeout, lost or {}, announce, partial(_perform, task, folder))
            except Abandoned as abandoned:
                answer = pickle.dumps((abandoned,))
            except Interrupted:
                answer = pickle.dumps((Abandoned(INTERRUPTED),))
            answers.write(answer)
            answers.flush()
    finally:
        # The parent has gone. A forked child must not unwind into its code or run its exit handlers.
        os._exit(1)


def _listen(requests: BinaryIO) -> Callable[[], Any]:
    """Read the requests on a thread, so that a None among them can interrupt the task before it."""
    from queue import SimpleQueue
    from threading import Thread

    tasks: SimpleQueue[Any] = SimpleQueue()

    def read() -> NoReturn:
        try:
            while True:
                request = pickle.load(requests)
                limits.is_interrupted = request is None
                if request is not None:
                    tasks.put(request)
        finally:
            os._exit(1)

    Thread(target=read, daemon=True).start()
    return tasks.get


def _perform(task: bytes, folder: str) -> bytes:
    os.chdir(folder)
    function, item = pickle.loads(task)
    return pickle.dumps((function(item),), pickle.HIGHEST_PROTOCOL)
