"""A scrolling grid of cards with a cursor."""

from collections.abc import Callable

from textual import events

from subtui.tui.widgets.card import Card
from subtui.tui.widgets.pane import Pane

_SMALLEST = (20, 7), (26, 9), (38, 13), (52, 19), (78, 21)  # a card, at each zoom
_ROOMY = 140, 34  # from this size on, cards are larger by default


class Gallery(Pane):
    """It has cards only for what is in view. `on_move` is called when the user has moved."""

    def __init__(
        self, id: str, on_move: Callable[[], object], on_open: Callable[[], object] = bool
    ) -> None:
        super().__init__(id=id)
        self.cursor = self.count = self.top = 0
        self.across = self.down = 1
        self.zoom: int | None = None
        self._moved, self._opened = on_move, on_open
        self._cards: list[Card] = []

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

    @property
    def _zoom(self) -> int:
        is_roomy = self.size.width >= _ROOMY[0] and self.size.height >= _ROOMY[1]
        return (2 if is_roomy else 1) if self.zoom is None else self.zoom

    def zoom_by(self, step: int) -> None:
        self.zoom = max(0, min(len(_SMALLEST) - 1, self._zoom + step))

    def deal(
        self, count: int, alone: bool = False, smallest: tuple[int, int] | None = None
    ) -> list[tuple[int, Card]]:
        """The things in view, and the card of each."""
        width, height = smallest or _SMALLEST[self._zoom]
        across, down = max(1, self.size.width // width), max(1, self.size.height // height)
        while self.zoom is None and across > down and (across - 1) * down >= count > 0:
            across -= 1  # few cards grow to fill the room
        while self.zoom is None and down > 1 and across * (down - 1) >= count and across <= down:
            down -= 1
        self.across, self.down = (1, 1) if alone or count == 1 else (across, down)
        self.count, self.cursor = count, max(0, min(count - 1, self.cursor))
        line, lines = self.cursor // self.across, -(-count // self.across)
        self.top = max(0, line - self.down + 1, min(self.top, line, lines - self.down))
        self.styles.grid_size_columns, self.styles.grid_size_rows = self.across, self.down
        if new := [Card() for _ in range(len(self.in_view) - len(self._cards))]:
            self._cards += new
            self.mount_all(new)
        for i, card in enumerate(self._cards):
            card.display = i < len(self.in_view)
        return list(zip(self.in_view, self._cards, strict=False))

    def move(self, across: int, down: int, far: bool = False) -> None:
        step = (across + down * self.across) * (self.down if far else 1)
        self.cursor = max(0, min(self.count - 1, self.cursor + step))
        self._moved()

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Card):
            self.cursor = self.in_view.start + self._cards.index(event.widget)
            self.tell(self._opened if event.chain > 1 else self._moved)

    def on_mouse_scroll_down(self) -> None:
        self.tell(self.move, 0, 1)

    def on_mouse_scroll_up(self) -> None:
        self.tell(self.move, 0, -1)
