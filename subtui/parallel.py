"""The one seam for parallel work."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

_LIBRARY_VARIABLES = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"
# Keeps the user's OMP_NUM_THREADS, so that our own 1 is not taken for it, here or in a child.
_USERS_OMP_THREADS = "_SUBTUI_USERS_OMP_NUM_THREADS"
_ARROW_IO_THREADS = 8  # Arrow's own default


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


def _users_omp_threads() -> str:
    """OMP_NUM_THREADS as it was before `confine_libraries`, in this process or a parent."""
    value = os.environ.get("OMP_NUM_THREADS", "")
    return os.environ.get(_USERS_OMP_THREADS, value) if value == "1" else value


@cache
def permitted_cores() -> int:
    """The least of the affinity mask, the cgroup quota, Slurm's share and the user's limits."""
    settings = [
        os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE", ""),
        _users_omp_threads().partition(",")[0],  # a list has one number for each nested level
        os.environ.get("NUMBA_NUM_THREADS", ""),
    ]
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()]
    limits += [int(setting) for setting in settings if setting.strip().isdecimal()]
    return math.ceil(min([cgroup_quota(), *filter(None, limits)]))


def confine_libraries() -> None:
    """Have BLAS and OpenMP start with one thread. Only for a program, before it loads numpy."""
    os.environ[_USERS_OMP_THREADS] = _users_omp_threads()
    os.environ.update(dict.fromkeys(_LIBRARY_VARIABLES, "1"))


def _are_confined() -> bool:
    is_one = all(os.environ.get(name) == "1" for name in _LIBRARY_VARIABLES)
    return is_one and _USERS_OMP_THREADS in os.environ


def _libraries(*modules: str) -> Any:
    """threadpoolctl's hold on those that are loaded, which those of the modules then are."""
    from threadpoolctl import get_cached_controller

    for module in modules:
        import_module(module)
    return get_cached_controller()


@contextmanager
def plain_libraries(*modules: str) -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread: theirs would crowd the pool, and change the rounding.

    Only a loaded library can be limited, so code that imports scikit-learn late names it here.
    """
    if _are_confined():
        yield
        return
    with _libraries("scipy.linalg", *modules).limit(limits=1):
        yield


def limit_for_good() -> None:
    """As `plain_libraries`, for a process that only runs tasks."""
    if not _are_confined():
        _libraries("scipy.linalg").limit(limits=1)


def limit_this_thread() -> None:
    """For a thread of our own: OpenMP and MKL limit each thread apart, and none inherits."""
    if _are_confined():
        return
    for library in _libraries().lib_controllers:
        runs_on_openmp = "openmp" in (library.user_api, getattr(library, "threading_layer", None))
        if runs_on_openmp or library.internal_api == "mkl":
            library.set_num_threads(1)


def limit_arrow(threads: int) -> None:
    """Size both of Arrow's pools. By itself it would follow `confine_libraries`."""
    import pyarrow as pa

    pa.set_cpu_count(threads)
    pa.set_io_thread_count(min(threads, _ARROW_IO_THREADS))


def _run_limited[Shared, Item, Result](
    task: Callable[[Shared, Item], Result], shared: Shared, item: Item
) -> Result:
    limit_this_thread()  # for each task, since an earlier one may have loaded a library
    return task(shared, item)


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
                waiting.append(self._executor.submit(_run_limited, task, shared, item))
                if len(waiting) > 3 * self.threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
