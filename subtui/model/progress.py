"""The shape of long work: a generator that yields progress and returns its result.

Whoever drives it can show the progress, use the partial results, or stop.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0
    partial: Any = None

    def __str__(self) -> str:
        return f"{self.stage} {self.done:,}/{self.total:,}" if self.total else self.stage


type Work[Result] = Generator[Progress, None, Result]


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
