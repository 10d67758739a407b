"""Values that take too long to compute while a frame is drawn."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from subtui.workspace.jobs import Jobs

Result = TypeVar("Result")
_Key = tuple[Hashable, ...]
_KEPT = 400
_WORKERS = 2


class Memo:
    """Computes in the background what the latest frame asked for, and remembers it."""

    def __init__(self, jobs: Jobs, on_error: Callable[[str, Exception], None]) -> None:
        self._jobs, self._on_error = jobs, on_error
        self._values: OrderedDict[_Key, Any] = OrderedDict()
        self._wanted: dict[_Key, Callable[[], Any]] = {}
        self._started: set[_Key] = set()
        self._workers, self._lock = 0, threading.Lock()

    @property
    def busy(self) -> bool:
        return bool(self._workers or self._started)

    def new_frame(self) -> None:
        with self._lock:
            self._wanted.clear()

    def clear(self) -> None:
        self._values.clear()

    def get(self, function: Callable[..., Result], *arguments: Hashable) -> Result | None:
        """`function(*arguments)` if it is known; else None, and a later frame will have it."""
        return self.keyed((function, *arguments), lambda: function(*arguments))

    def keyed(self, key: _Key, compute: Callable[[], Result], wait: bool = False) -> Result | None:
        if wait and self._values.get(key) is None:
            self._values[key] = compute()
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key]
        with self._lock:
            if key not in self._started:
                self._wanted[key] = compute
                if self._workers < _WORKERS:
                    self._workers += 1
                    threading.Thread(target=self._work, daemon=True).start()
        return None

    def now(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """As `get`, but waits."""
        return cast(Result, self.keyed((function, *arguments), lambda: function(*arguments), True))

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._wanted:
                    self._workers -= 1
                    return
                key = next(iter(self._wanted))
                compute = self._wanted.pop(key)
                self._started.add(key)
            self._run(key, compute)

    def _run(self, key: _Key, compute: Callable[[], Any]) -> None:
        value, failure = None, None
        try:
            value = compute()
        except Exception as error:
            failure = error

        def keep() -> None:
            if self._values.get(key) is None:  # else a key that could not wait has computed it
                self._values[key] = value
            self._started.discard(key)
            while len(self._values) > _KEPT:
                self._values.popitem(last=False)
            if failure:
                self._on_error("drawing", failure)

        self._jobs.post(keep)
