"""What outlives any one table."""

import time
from collections.abc import Callable

from subtui.parallel import Pool
from subtui.workspace.background import Background, describe_failure
from subtui.workspace.memo import Memo


class Session:
    """The background work and the latest message."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.message = pool, ""
        self.failures: list[tuple[str, Exception]] = []
        self.background = Background(self._failed)
        self.memo = Memo(self.background, self._failed)

    def say(self, message: str) -> None:
        self.message = message

    def _failed(self, job: str, error: Exception) -> None:
        self.failures.append((job, error))
        self.say(describe_failure(error))

    @property
    def busy(self) -> bool:
        return bool(self.background.running) or self.memo.busy

    def wait(self, after: Callable[[], object] = lambda: None) -> None:
        """Until no work is left, including any that `after` starts."""
        while True:
            while self.busy:
                time.sleep(0.002)
                self.background.drain()
            after()
            if not self.busy:
                return
