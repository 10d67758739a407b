"""A list with a cursor, which draws only the lines in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from subtui.tui.canvas import Canvas, Line, Span, fit, wrap
from subtui.tui.theme import BOLD, REVERSE, UNDERLINE, Pen


@dataclass
class Lister:
    cursor: int = 0
    top: int = 0
    count: int = 0
    page: int = 10

    def move(self, steps: int, far: bool = False) -> None:
        self.cursor = max(0, min(self.count - 1, self.cursor + steps * (self.page if far else 1)))

    def resize(self, count: int) -> None:
        self.count = count
        self.move(0)

    @property
    def place(self) -> str:
        return f"{self.cursor + 1:,}/{self.count:,}" if self.count else ""

    def paint(
        self,
        canvas: Canvas,
        count: int,
        line: Callable[[int], Line],
        focused: bool = True,
        header: str | None = None,
        on_pick: Callable[[], object] = lambda: None,
    ) -> None:
        theme = canvas.theme
        if header is not None:
            canvas.text(1, 0, fit(header, canvas.width - 1), theme.dim | UNDERLINE)
            canvas = canvas.part(0, 1)
        self.resize(count)
        self.page = height = max(1, canvas.height)
        self.top = max(0, self.cursor - height + 1, min(self.top, self.cursor, count - height))
        for y, index in enumerate(range(self.top, min(count, self.top + canvas.height))):
            canvas.line(1, y, line(index))
            if index == self.cursor:
                canvas.text(0, y, "›", theme.accent if focused else theme.dim)
                if focused:
                    bars = (canvas.chars[y] > 0x2580) & (canvas.chars[y] < 0x2594)
                    canvas.pens[y] = np.where(bars, theme.accent, theme.accent | REVERSE)

        def pick(kind: str, x: int, y: int) -> None:
            if kind == "down" and self.top + y < count:
                self.cursor = self.top + y
                on_pick()

        canvas.on_mouse(pick)


@dataclass
class Page:
    """Lines of text that scroll."""

    top: int = 0
    page: int = 10

    def move(self, steps: int, far: bool = False) -> None:
        self.top = max(0, self.top + steps * (self.page if far else 1))

    def paint(self, canvas: Canvas, lines: Sequence[Line]) -> None:
        self.page = max(1, canvas.height - 1)
        self.top = max(0, min(self.top, len(lines) - canvas.height))
        for y, line in enumerate(lines[self.top : self.top + canvas.height]):
            canvas.line(0, y, line)
        if self.top + canvas.height < len(lines):
            canvas.right(canvas.height - 1, " ↓", canvas.theme.accent | BOLD)


def paragraph(text: str, width: int, pen: Pen, indent: str = "") -> list[Line]:
    return [[(indent + line, pen)] for line in wrap(text, width - len(indent))]


def hanging(lead: Span, text: str, width: int, pen: Pen) -> list[Line]:
    """Text that wraps beside a lead of plain characters."""
    lines = wrap(text, width - len(lead[0]))
    return [
        [lead if i == 0 else (" " * len(lead[0]), pen), (line, pen)] for i, line in enumerate(lines)
    ]
