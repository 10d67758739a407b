"""The shape of long work: a generator that yields progress and returns its result.

Whoever drives it can show the progress, use the partial results, or stop. A pass over a table's
rows has no partial results and may lie deep within such work, so it reports through `counted`.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

_TELLING_SECONDS = 1.0  # of a stage, before its pace says anything


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0
    partial: Any = None

    def __str__(self) -> str:
        return f"{self.stage} {self.done:,}/{self.total:,}" if self.total else self.stage


class Countdown:
    """Estimates what is left of a stage from its pace so far."""

    def __init__(self) -> None:
        self._first, self._began = Progress(""), 0.0

    def left(self, now: Progress, time: float) -> str:
        """To follow the progress in a line; empty while it is too early to say."""
        first = self._first
        if (now.stage, now.total) != (first.stage, first.total) or now.done < first.done:
            self._first, self._began = now, time
        elif now.total > now.done > first.done and time - self._began >= _TELLING_SECONDS:
            seconds = (time - self._began) * (now.total - now.done) / (now.done - first.done)
            amount = f"{seconds / 60:.0f} min" if seconds > 90 else f"{math.ceil(seconds)} s"
            return f", about {amount} left"
        return ""


type Work[Result] = Generator[Progress, None, Result]

_watcher: ContextVar[Callable[[Progress], object] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watch: Callable[[Progress], object] | None) -> Iterator[None]:
    """`watch`, if there is one, is told of the passes that this thread makes meanwhile."""
    with _watcher.set(watch or _watcher.get()):
        yield


def counted[Item](
    stage: str, items: Iterable[Item], total: int, size: Callable[[Item], int] = lambda _: 1
) -> Iterator[Item]:
    """The items of a pass, whose sizes add up to about `total`."""
    watch, done = _watcher.get() if total > 1 else None, 0
    for item in items:
        done += size(item)
        yield item
        if watch:
            watch(Progress(stage, min(done, total), total))


def converting[Result](work: Work[Result], convert: Callable[[Any], Any]) -> Work[Result]:
    """The same work, with each partial result passed through `convert`."""
    try:
        while True:
            step = next(work)
            yield step if step.partial is None else replace(step, partial=convert(step.partial))
    except StopIteration as end:
        return end.value
    finally:
        work.close()


def finish[Result](work: Work[Result], watch: Callable[[Progress], object] | None = None) -> Result:
    """Run the work to its end. An exception from `watch` cancels it."""
    try:
        while True:
            step = next(work)
            if watch:
                watch(step)
    except StopIteration as end:
        return end.value
    finally:
        work.close()
