"""The pool's seam on a Dask cluster."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import Any

from subtui.model.errors import InputError
from subtui.parallel import Pool

_CONNECT, _WORKERS = 4, 600  # seconds


def _opened(packed: bytes) -> Any:
    return pickle.loads(packed)


@cache
def _limit_libraries() -> None:
    import scipy.linalg  # noqa: F401  (a library has to be loaded to be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _run[Shared, Item, Result](
    item: Item, task: Callable[[Shared, Item], Result], shared: Shared
) -> Result:
    _limit_libraries()
    return task(shared, item)


class RemotePool(Pool):
    """The scheduler keeps what tasks share, so it is sent once and outlives any worker."""

    def __init__(self, address: str, threads: int | None = None) -> None:
        super().__init__(threads)
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install distributed") from None
        where = {"scheduler_file" if address.endswith(".json") else "address": address}
        if "scheduler_file" in where and not Path(address).is_file():
            raise InputError(f"{address}: no such scheduler file")
        try:
            self._client = Client(**where, timeout=_CONNECT, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._sent: tuple[object, Any] = self, None

    @property
    def width(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def map[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        from distributed import KilledWorker, as_completed

        client, futures, ready = self._client, [], {}
        try:
            client.wait_for_workers(1, _WORKERS)
            if self._sent[0] is not shared:
                with warnings.catch_warnings(action="ignore"):  # that this is large
                    self._sent = shared, client.submit(_opened, pickle.dumps(shared), pure=False)
            futures = client.map(_run, list(items), task=task, shared=self._sent[1], pure=False)
            arriving = as_completed(futures, client.loop, with_results=True)
            for future in futures:
                while future.key not in ready:
                    done, result = next(arriving)
                    if done.cancelled():
                        raise CancelledError(done.key)
                    ready[done.key] = result
                yield ready.pop(future.key)
        except (OSError, KilledWorker, CancelledError) as error:
            raise InputError(f"the Dask cluster failed: {error}") from None
        finally:
            for future in futures:
                future.release()

    def close(self) -> None:
        self._client.close()
        super().close()
