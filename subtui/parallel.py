"""The one seam for parallel work."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path


def cgroup_quota(root: Path = Path("/")) -> float:
    """The CPUs that this process's control groups and their ancestors allow."""
    quota = math.inf
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            names = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                base = root / "sys/fs/cgroup" / controllers / folder
                with suppress(OSError, ValueError):  # no such file, or "max"
                    allowed, period = " ".join((base / n).read_text() for n in names).split()
                    if int(allowed) > 0:
                        quota = min(quota, int(allowed) / int(period))
    return quota


@cache
def permitted_cores() -> int:
    """The least of the affinity mask, the cgroup quota and Slurm's allocation."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()]
    allotted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE", "")
    limits.append(int(allotted) if allotted.isdecimal() else None)
    return math.ceil(min([cgroup_quota(), *filter(None, limits)]))


@contextmanager
def plain_libraries() -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread: theirs would crowd the pool, and change the rounding."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == os.environ.get("OMP_NUM_THREADS") == "1":
        yield
        return
    import scipy.linalg  # noqa: F401  (a library has to be loaded to be limited)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


def _give_way() -> None:
    if sys.platform == "linux":  # where each thread has a priority of its own
        with suppress(OSError):
            os.nice(5)


class Pool:
    """Runs tasks on threads. Results come in order, so they never depend on timing."""

    def __init__(self, threads: int | None = None, gentle: bool = False) -> None:
        """`gentle` threads give way to the one that draws the screen."""
        self.threads = threads or permitted_cores()
        self._executor = ThreadPoolExecutor(self.threads, "subtui", _give_way if gentle else None)

    @property
    def width(self) -> int:
        """How many tasks of `map` run at once."""
        return self.threads

    def map[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """`task(shared, item)` for each item. Closing the iterator drops what has not begun."""
        return self.local(task, shared, items)

    def local[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """As `map`, but always on this machine: for work that is cheaper than sending its data."""
        if self.threads == 1:
            yield from (task(shared, item) for item in items)
            return
        waiting: deque[Future[Result]] = deque()
        try:
            for item in items:
                waiting.append(self._executor.submit(task, shared, item))
                if len(waiting) > 3 * self.threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
