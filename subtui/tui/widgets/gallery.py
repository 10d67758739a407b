"""A scrolling grid of cards with a cursor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from subtui.tui.canvas import Canvas

_SMALLEST = (20, 7), (26, 9), (38, 13), (52, 19), (78, 21)


@dataclass
class Gallery:
    cursor: int = 0
    count: int = 0
    zoom: int | None = None
    across: int = 1
    down: int = 1
    top: int = 0
    _usual: int = 1

    def move(self, across: int, down: int, far: bool = False) -> None:
        step = (across + down * self.across) * (self.down if far else 1)
        self.cursor = max(0, min(self.count - 1, self.cursor + step))

    def zoom_by(self, step: int) -> None:
        now = self._usual if self.zoom is None else self.zoom
        self.zoom = max(0, min(len(_SMALLEST) - 1, now + step))

    @property
    def in_view(self) -> range:
        return range(self.top * self.across, min(self.count, (self.top + self.down) * self.across))

    @property
    def place(self) -> str:
        """Which cards are in view, if not all."""
        first, last = self.in_view.start, self.in_view.stop
        if last - first == self.count:
            return ""
        arrows = ("↑" if first > 0 else "") + ("↓" if last < self.count else "")
        return f"{arrows} {first + 1}–{last} of {self.count:,}"

    def arrange(
        self, canvas: Canvas, count: int, alone: bool, on_pick: Callable[[], object]
    ) -> list[tuple[int, Canvas]]:
        """The cards in view, and the place of each."""
        self.count, self._usual = count, 2 if canvas.width >= 140 and canvas.height >= 36 else 1
        width, height = _SMALLEST[self._usual if self.zoom is None else self.zoom]
        across, down = max(1, canvas.width // width), max(1, canvas.height // height)
        while self.zoom is None and across > down and (across - 1) * down >= count > 0:
            across -= 1  # few cards grow to fill the room
        while self.zoom is None and down > 1 and across * (down - 1) >= count and across <= down:
            down -= 1
        self.across, self.down = (1, 1) if alone or count == 1 else (across, down)
        self.move(0, 0)
        line, lines = self.cursor // self.across, -(-count // self.across)
        self.top = max(0, line - self.down + 1, min(self.top, line, lines - self.down))

        def pick(index: int) -> None:
            self.cursor = index
            on_pick()

        cards = list(zip(self.in_view, canvas.tiles(self.across, self.down), strict=False))
        for index, place in cards:
            place.on_click(partial(pick, index))
        return cards
