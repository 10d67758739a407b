"""What outlives any one table."""

from collections.abc import Callable

from subtui.parallel import Pool
from subtui.workspace.background import Background, describe_failure
from subtui.workspace.memo import Memo


class Session:
    """The background work. `say` tells the user something, and is called on the main thread."""

    def __init__(self, pool: Pool, say: Callable[[str], object]) -> None:
        self.pool, self.say = pool, say
        self.failures: list[tuple[str, Exception]] = []
        self.background = Background(self._failed)
        self.memo = Memo(self.background, self._failed)

    def _failed(self, job: str, error: Exception) -> None:
        self.failures.append((job, error))
        self.say(describe_failure(error))

    @property
    def busy(self) -> bool:
        return bool(self.background.running) or self.memo.busy
