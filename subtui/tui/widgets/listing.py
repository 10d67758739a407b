"""A Line API table, which asks only for the cells in view and so may have millions of rows."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from rich.segment import Segment
from textual import events
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from subtui.tui.lines import Line, Span, fit
from subtui.tui.pens import BOLD, REVERSE, UNDERLINE, style
from subtui.tui.widgets.pane import Pane


class Heading(NamedTuple):
    """A `width` of 0 takes what the others leave. The cursor does not touch a column of `bars`."""

    title: str
    width: int
    right: bool = False
    bars: bool = False


type Cells = Callable[[int, int], Span]


def by_row(row: Callable[[int], Line]) -> Cells:
    """From a function that gives all of a row's cells."""
    cells = cache(row)
    return lambda at, column: cells(at)[column]


def _nothing(*_: object) -> None:
    pass


class Listing(ScrollView, Pane, can_focus=True, inherit_bindings=False):
    """With `fixed` columns, the others scroll sideways, and the cursor is on a cell of those.

    `on_move` is called when the user has moved the cursor, `on_sort` with a column whose heading
    was clicked, and `on_open` on a double click.
    """

    def __init__(
        self,
        id: str,
        on_move: Callable[[], object] = _nothing,
        on_open: Callable[[], object] = _nothing,
        on_sort: Callable[[int], object] = _nothing,
        fixed: int = 0,
    ) -> None:
        super().__init__(id=id)
        self.cursor, self.column, self.count, self.fixed = 0, fixed, 0, fixed
        self._moved, self._opened, self._sorted = on_move, on_open, on_sort
        self._headings: Sequence[Heading] = ()
        self._cell: Cells = lambda row, column: ("", 0)
        self._empty, self._first = "", fixed
        self._columns: dict[int, Heading] = {}
        self._followed: object = None
        self._strips: dict[int, Strip] = {}

    @property
    def place(self) -> str:
        """Where the cursor is, if not everything is in view."""
        shown = list(self._columns)
        more = ("←" if self._first > self.fixed else "") + (
            "→" if shown and shown[-1] < len(self._headings) - 1 else ""
        )
        line = f"{self.cursor + 1:,}/{self.count:,}" if self.count >= self.size.height else ""
        return f"{more} {line}".strip()

    def show(self, headings: Sequence[Heading], count: int, cell: Cells, empty: str = "") -> None:
        """`empty` is said if there is no row."""
        self._headings, self.count, self._cell, self._empty = headings, count, cell, empty
        self._clamp()
        self.virtual_size = Size(0, count + 1)
        self._columns = self._in_view()
        if (followed := (self.cursor, count, self.size)) != self._followed:
            self._followed, top = followed, int(self.scroll_y)
            top = max(0, self.cursor - self.size.height + 2, min(top, self.cursor))
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        before, self._strips = self._strips, {}
        lines = (self._index(y) for y in range(self.size.height))
        if any(self._strip(index) != before.get(index) for index in lines):
            self.refresh()

    def width_of(self, column: int) -> int:
        return self._columns[column].width if column in self._columns else 0

    def _clamp(self) -> None:
        self.cursor = max(0, min(self.cursor, self.count - 1))
        if self._headings:
            self.column = max(self.fixed, min(self.column, len(self._headings) - 1))

    def _in_view(self) -> dict[int, Heading]:
        """The columns that fit, with the cursor's among them."""
        self._first = max(self.fixed, min(self._first, self.column), self.column - self.size.width)
        while True:
            room = self.size.width - 1 - (self.count >= self.size.height)
            columns: dict[int, Heading] = {}
            for j in (*range(self.fixed), *range(self._first, self._first + self.size.width)):
                if j >= len(self._headings):
                    break
                heading = self._headings[j]
                if heading.width > room and len(columns) > self.fixed:
                    break
                columns[j], room = heading, room - heading.width - 1
            if self.column in columns or self._first >= self.column:
                return {
                    j: h._replace(width=h.width or max(room + 1, 0)) for j, h in columns.items()
                }
            self._first += 1

    def _index(self, y: int) -> int:
        """-1 is the heading."""
        return y - 1 + int(self.scroll_y) if y else -1

    def render_line(self, y: int) -> Strip:
        return self._strip(self._index(y))

    def _strip(self, index: int) -> Strip:
        if index not in self._strips:
            paper = self.pens.paper
            segments = [Segment(text, style(pen, paper)) for text, pen in self._line(index)]
            self._strips[index] = Strip(segments).crop_extend(
                0, self.size.width, style(self.pens.text, paper)
            )
        return self._strips[index]

    def _line(self, index: int) -> Line:
        pens, has_focus = self.pens, self.screen.focused is self
        if index >= self.count:
            return [(f" {self._empty}" if index == 0 else "", pens.dim)]
        is_current = index == self.cursor
        line = [("›" if is_current else " ", pens.accent if has_focus else pens.dim)]
        for j, (title, width, right, bars) in self._columns.items():
            is_column = has_focus and self.fixed and j == self.column
            if index < 0:
                text, pen = title, pens.accent | BOLD if is_column else pens.dim
            else:
                text, pen = self._cell(index, j)
            is_lit = is_current and has_focus and not bars and (is_column or not self.fixed)
            if is_lit:
                pen = pen | BOLD | UNDERLINE if pen & REVERSE else pens.accent | REVERSE
            gap = pen if is_lit and not self.fixed else pens.text
            line += [(fit(text, width, right), pen), (" ", gap)]
        return line

    def move(self, across: int, down: int, far: bool = False) -> None:
        self.cursor += down * (max(1, self.size.height - 2) if far else 1)
        self.column += across * (max(1, len(self._columns) - self.fixed) if far else 1)
        self._clamp()
        self._followed = None
        self._moved()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        column, edge = None, 1
        for j, heading in self._columns.items():
            column = j if offset.x >= edge else column
            edge += heading.width + 1
        if (index := self._index(offset.y)) < 0 and column is not None:
            self.tell(self._sorted, column)
        elif 0 <= index < self.count:
            self.cursor = index
            self.column = column if column is not None and column >= self.fixed else self.column
            self.tell(self._opened if event.chain > 1 else self._moved)
