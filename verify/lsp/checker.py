"""The server's worker, seen from its event loop."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from verify.engine.limits import Abandoned
from verify.engine.workers import Resident
from verify.lsp.exchange import Analysis, Request

# Seconds after which a task that ignores an interruption is killed, with the worker's caches. That happens
# in compiled code, and within one step on Windows, where no signal ticks.
_GRACE = 5


class Checker:
    """Runs one task at a time. Cancelling the coroutine stops the task."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._resident = Resident(timeout)
        self._thread = ThreadPoolExecutor(1)

    async def run(self, name: str, request: Request) -> Analysis | Abandoned | None:
        """Call this function of `lsp/analysis.py` in the worker, which is replaced if it dies."""
        if self._resident.cancelled:
            self._resident.release()
            self._resident = Resident(self._timeout)
        self._resident.is_interrupted = False
        task = asyncio.wrap_future(self._thread.submit(self._resident.perform, _call, (name, request)))
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            self._resident.interrupt()
            killing = asyncio.get_running_loop().call_later(_GRACE, self._resident.cancel)
            await asyncio.wait([task])
            killing.cancel()
            raise

    def close(self) -> None:
        self._resident.cancel()
        self._thread.shutdown()
        self._resident.release()


def _call(task: tuple[str, Request]) -> Analysis | None:
    """By name, so that the server's own process never imports the checker."""
    name, request = task
    function: Callable[[Request], Analysis | None] = getattr(import_module("verify.lsp.analysis"), name)
    return function(request)
