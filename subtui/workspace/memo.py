"""Values that take too long to compute while a frame is drawn."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from subtui.workspace.background import Background

type _Key = tuple[Hashable, ...]
_KEPT = 400
_WORKERS = 2


class Memo:
    """Notes what a frame asks for. Once it is drawn, `fetch` computes that in the background."""

    def __init__(self, background: Background, on_error: Callable[[str, Exception], None]) -> None:
        self._background, self._on_error = background, on_error
        self._values: OrderedDict[_Key, Any] = OrderedDict()
        self._wanted: dict[_Key, Callable[[], Any]] = {}
        self._started: set[_Key] = set()
        self._asked: dict[_Key, Callable[[], Any]] = {}
        self._is_waiting = False
        self._workers, self._lock = 0, threading.Lock()

    @property
    def busy(self) -> bool:
        return bool(self._workers or self._started)

    def fetch(self) -> None:
        """Compute what was asked for since the last call, and no longer what was before."""
        with self._lock:
            known = self._started | self._values.keys()
            self._wanted = {key: each for key, each in self._asked.items() if key not in known}
            self._asked = {}
            while self._workers < min(_WORKERS, len(self._wanted)):
                self._workers += 1
                self._background.spawn(self._work, "drawing")

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Compute at once whatever is asked for: for a key or an export that needs it now."""
        before, self._is_waiting = self._is_waiting, True
        try:
            yield
        finally:
            self._is_waiting = before

    def get[Result](self, function: Callable[..., Result], *arguments: Hashable) -> Result | None:
        """`function(*arguments)` if it is known; else None, and a later frame will have it."""
        return self.keyed((function, *arguments), lambda: function(*arguments))

    def keyed[Result](self, key: _Key, compute: Callable[[], Result]) -> Result | None:
        if self._is_waiting and self._values.get(key) is None:
            self._values[key] = compute()
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key]
        self._asked[key] = compute
        return None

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

        self._background.post(keep)
