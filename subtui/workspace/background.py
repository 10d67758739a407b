"""Work off the main thread. Its results are applied on the main thread, by `drain`."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work, finish

_PROGRESS_INTERVAL = 0.1


class _CancelledError(Exception):
    pass


@dataclass
class Running:
    progress: Progress
    cancelled: bool = False


def describe_failure(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"failed: {type(error).__name__}: {error}"


def _on_a_thread(function: Callable[[], None], name: str) -> None:
    threading.Thread(target=function, name=name, daemon=True).start()


class Background:
    """`wake` is called, from any thread, when there is something to drain.

    `spawn` runs a function on a thread that has the name given.
    """

    def __init__(self, on_error: Callable[[str, Exception], None]) -> None:
        self.wake: Callable[[], object] = lambda: None
        self.spawn: Callable[[Callable[[], None], str], object] = _on_a_thread
        self.running: dict[str, Running] = {}
        self.failed: dict[str, str] = {}  # why the last job of each name failed
        self._on_error = on_error
        self._posted: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

    def post(self, action: Callable[[], object]) -> None:
        self._posted.put(action)
        self.wake()

    def drain(self) -> None:
        while not self._posted.empty():
            self._posted.get()()

    def start[Result](
        self,
        name: str,
        work: Work[Result],
        on_done: Callable[[Result], object],
        on_partial: Callable[[Any], object] = lambda _: None,
    ) -> None:
        """Run the work on a thread, in place of any job of that name."""
        self.cancel(name)
        self.failed.pop(name, None)
        job = self.running[name] = Running(Progress(name))
        woken = 0.0

        def deliver(action: Callable[[Any], object], value: Any, last: bool) -> None:
            if not job.cancelled:
                if last:
                    del self.running[name]
                action(value)

        def watch(progress: Progress) -> None:
            nonlocal woken
            if job.cancelled:
                raise _CancelledError
            new_stage, job.progress = progress.stage != job.progress.stage, progress
            if progress.partial is not None:
                self.post(lambda: deliver(on_partial, progress.partial, False))
            elif new_stage or time.monotonic() - woken > _PROGRESS_INTERVAL:
                woken = time.monotonic()
                self.wake()

        def fail(error: Exception) -> None:
            self.failed[name] = describe_failure(error)
            self._on_error(name, error)

        def run() -> None:
            try:
                result = finish(work, watch)
                self.post(lambda: deliver(on_done, result, True))
            except _CancelledError:
                pass
            except Exception as error:
                self.post(partial(deliver, fail, error, True))

        self.spawn(run, name)

    def cancel_all(self) -> None:
        for name in list(self.running):
            self.cancel(name)

    def cancel(self, name: str) -> None:
        if job := self.running.pop(name, None):
            job.cancelled = True
