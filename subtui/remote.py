"""The pool's seam on a Dask cluster."""

import io
import json
import logging
import os
import pickle
import queue
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from subtui.model.code import program_hash
from subtui.model.errors import InputError
from subtui.parallel import Pool, limit_for_good

_CONNECT_SECONDS = 4  # a scheduler that runs answers well within this
_QUIET_SECONDS = 1.0  # without a result, before the scheduler is asked whether it has workers

_log = logging.getLogger(__name__)

# On a worker: what tasks share, unpickled once and kept for as long as Dask keeps its bytes.
_opened: weakref.WeakKeyDictionary[io.BytesIO, Any] = weakref.WeakKeyDictionary()
_opening = threading.Lock()


def run_packed(call: bytes, shared: io.BytesIO) -> Any:
    """A task, on a worker that has this very code."""
    with _opening:
        if shared not in _opened:
            _opened[shared] = pickle.loads(shared.getvalue())
    task, item = pickle.loads(call)
    limit_for_good()
    return task(_opened[shared], item)


def _checking_entry(wanted_hash: str) -> Callable[[bytes, io.BytesIO], Any]:
    """What Dask calls. Every task checks its worker, since workers come and go.

    An inner function is pickled by value, and its arguments are bytes. So the scheduler needs no
    subtui, and a worker unpickles nothing of it before the check.
    """

    def subtui_task(call: bytes, shared: io.BytesIO) -> Any:
        from importlib.util import find_spec

        from distributed import get_worker

        def refusal(fault: str) -> ImportError:
            worker = f"the Dask worker at {get_worker().address}"
            return ImportError(f"{worker} {fault}; install the same one there, and restart it")

        try:
            from subtui.model.code import program_hash
        except ImportError:
            raise refusal(
                "has another subtui" if find_spec("subtui") else "has no subtui"
            ) from None
        if program_hash() != wanted_hash:
            raise refusal("has another subtui")
        from subtui.remote import run_packed

        return run_packed(call, shared)

    return subtui_task


def _address_of(scheduler: str | os.PathLike[str]) -> str:
    """An address as it is, or the one in a scheduler file."""
    path = Path(scheduler)
    if isinstance(scheduler, str) and path.suffix != ".json" and not path.is_file():
        return scheduler
    if not path.is_file():
        raise InputError(f"{path}: no such scheduler file")
    try:
        return str(json.loads(path.read_bytes())["address"])
    except ValueError, KeyError, TypeError:
        raise InputError(f"{path} is not a Dask scheduler file: it has no address") from None


def _connected(scheduler: Any) -> Any:
    """A new client. That of a cluster takes over the cluster's keys."""
    from distributed import Client
    from distributed.security import Security

    if isinstance(scheduler, str | os.PathLike):
        scheduler = _address_of(scheduler)
    address = getattr(scheduler, "scheduler_address", scheduler)
    if not isinstance(address, str):
        raise InputError(
            "scheduler takes an address, a scheduler file, or a Dask client or cluster, "
            f"not a {type(scheduler).__name__}"
        )
    # In two steps, so that a client that fails can be closed. Left to the garbage collector, it
    # would close itself at any moment, and may wait for a lock that its own thread holds.
    client = Client.__new__(Client)
    try:
        client.__init__(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        client.close()
        if scheduler is address and address.startswith("tls://") and not Security().tls_ca_file:
            raise InputError(
                f"{address} needs keys: name them in Dask's setting distributed.comm.tls"
            ) from None
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    return client


@contextmanager
def _plain_failures() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except ImportError as error:
        raise InputError(str(error)) from None
    except (OSError, KilledWorker, CancelledError, ClosedClientError) as error:
        raise InputError(f"the Dask cluster failed: {' '.join(str(error).split())}") from None


class RemotePool(Pool):
    """The scheduler keeps what tasks share, so it is sent once and outlives any worker.

    `scheduler` is an address, a scheduler file, or a client or cluster, which is left open.
    """

    def __init__(self, scheduler: Any, threads: int | None = None, gentle: bool = False) -> None:
        super().__init__(threads, gentle)
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install distributed") from None
        if getattr(scheduler, "asynchronous", False):
            raise InputError("scheduler takes no asynchronous Dask client or cluster")
        self._owns_client = not isinstance(scheduler, Client)
        self._client = _connected(scheduler) if self._owns_client else scheduler
        self._entry = _checking_entry(program_hash())
        self._sent: tuple[object, Any] | None = None
        self._is_closed = False
        self._asking = threading.Lock()  # a question to a client that is closing may never return
        self._require_open()

    def _require_open(self) -> None:
        if self._is_closed or self._client.status in ("closing", "closed"):
            raise InputError("the connection to the Dask scheduler is closed")

    def _worker_threads(self) -> int:
        with self._asking, _plain_failures():
            self._require_open()
            return sum(self._client.nthreads().values())

    @property
    def width(self) -> int:
        return max(1, self._worker_threads())

    def map[Shared, Item, Result](
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        from distributed.protocol.pickle import dumps  # which also takes a notebook's functions

        calls = [dumps((task, item)) for item in items]
        if not calls:
            return
        self._require_open()
        futures, ready = [], dict[str, Result]()
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            with _plain_failures():
                with warnings.catch_warnings(action="ignore"):  # that this is large
                    sent = self._sent  # read once, since jobs on other threads replace it
                    if sent is None or sent[0] is not shared:
                        packed = self._client.submit(io.BytesIO, dumps(shared), pure=False)
                        sent = self._sent = shared, packed
                    futures = self._client.map(self._entry, calls, shared=sent[1], pure=False)
                for future in futures:
                    future.add_done_callback(finished.put)
                for future in futures:
                    while future.key not in ready:
                        batch = self._next_batch(finished)
                        keys = (done.key for done in batch)
                        ready.update(zip(keys, self._client.gather(batch), strict=True))
                    yield ready.pop(future.key)
        finally:
            for future in futures:
                future.release()

    def _next_batch(self, finished: queue.SimpleQueue[Any]) -> list[Any]:
        """The futures that have ended. Workers may be in a queue, so this waits without limit."""
        has_told = False
        while True:
            try:
                first = finished.get(timeout=_QUIET_SECONDS)
            except queue.Empty:
                if not self._worker_threads() and not has_told:
                    address = self._client.scheduler.address
                    _log.warning("the Dask scheduler at %s has no workers; waiting", address)
                    has_told = True
            else:
                self._require_open()  # since closing ends them all
                return [first, *(finished.get() for _ in range(finished.qsize()))]

    def close(self) -> None:
        with self._asking:
            self._is_closed, self._sent = True, None
        if self._owns_client:
            self._client.close()
        super().close()
