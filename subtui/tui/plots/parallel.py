"""Parallel coordinates over each column's density, with a cursor that brushes ranges."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.model.arrays import Array
from subtui.model.text import digits_for, number, span
from subtui.tui.lines import cut
from subtui.tui.pens import BOLD, REVERSE, Pens
from subtui.tui.plots import plotting
from subtui.tui.plots.canvas import Canvas
from subtui.tui.plots.rows import inked
from subtui.views.dots import Dots
from subtui.views.ink import PLAIN, Ink
from subtui.views.parallel import along_lines, densities, lines_to_draw

_HEAT = "│░▒▓█"


@lru_cache(8)
def _picture(
    prepared: Prepared,
    columns: tuple[int, ...],
    width: int,
    height: int,
    ink: Ink,
    others: bool,
    pens: Pens,
) -> tuple[Array, Array]:
    rows = lines_to_draw(prepared.shown, ink, 4 + 3 * height // 2)
    rows = rows if others else rows[ink.codes(rows) != PLAIN]
    xs = _axis_places(len(columns), width)
    points = along_lines(
        prepared.matrix(columns, rows), (xs + 0.5) / width, max(4 * height, 2 * width // len(xs))
    )
    codes = np.resize(ink.codes(rows), points.shape[1])
    dots = Dots.of(points, width, height)
    chars, inks = inked(dots, plotting.scatter(dots.lit), codes, ink, pens)
    heat = np.ceil(np.sqrt(densities(prepared, columns, height)) * 4).astype(int)[:, ::-1].T
    chars[:, xs] = np.array(list(map(ord, _HEAT)))[heat]
    return chars, inks


def _axis_places(count: int, width: int) -> Array:
    return ((np.arange(count) + 0.5) * width / count).astype(int)


@dataclass
class Parallel:
    """`on_range` gets a column and the ends of a brushed range, in the file's units."""

    on_range: Callable[[int, float, float], object]
    axis: int = 0
    level: float = 0.5
    anchor: float | None = None
    _first: int = 0
    _top: int = 0
    _lines: int = 8
    _places: Sequence[int] = ()
    _columns: Sequence[int] = ()
    _prepared: Prepared | None = None

    @property
    def column(self) -> int | None:
        return self._columns[self.axis] if self._columns else None

    def move(self, across: int, down: int, far: bool = False) -> None:
        if across:
            self.axis = max(0, min(len(self._columns) - 1, self.axis + across * (5 if far else 1)))
            self.anchor = None
        self.level = min(0.999, max(0.0, self.level - down * (0.25 if far else 1 / self._lines)))

    def _range(self) -> tuple[float, float]:
        """Of the brush, or else of the cursor's cell."""
        assert self._prepared and self.column is not None
        ends = sorted(
            int(at * self._lines)
            for at in (self.level, self.level if self.anchor is None else self.anchor)
        )
        low, high = self._prepared.transform(self.column).invert(
            np.array([ends[0], ends[1] + 1]) / self._lines
        )
        return -np.inf if ends[0] == 0 else low, np.inf if ends[1] == self._lines - 1 else high

    def toggle_brush(self) -> None:
        if self.anchor is None:
            self.anchor = self.level
        elif self.column is not None:
            ends, self.anchor = self._range(), None
            self.on_range(self.column, *ends)

    def back(self) -> bool:
        was, self.anchor = self.anchor is not None, None
        return was

    @property
    def caption(self) -> str:
        if not self._prepared or self.column is None:
            return ""
        (low, high), name = self._range(), self._prepared.table.columns[self.column].name
        if np.isfinite(low) and np.isfinite(high):
            return f"{name} {span(low, high)}"
        return f"{name} ≥ {number(low)}" if np.isfinite(low) else f"{name} ≤ {number(high)}"

    def paint(
        self,
        canvas: Canvas,
        prepared: Prepared,
        leading: Collection[int],
        ink: Ink,
        active: bool,
        notes: Mapping[int, tuple[str, int]] | None = None,
    ) -> None:
        """The `leading` columns come first. With `notes` under the axes, only classes get lines."""
        pens, rest = canvas.pens, set(leading)
        self._prepared = prepared
        self._columns = [*leading, *(j for j in prepared.table.features if j not in rest)]
        self.axis = min(self.axis, len(self._columns) - 1)
        shown = max(1, min(len(self._columns), canvas.width // (8 if notes else 11)))
        self._first = max(
            0, self.axis - shown + 1, min(self._first, self.axis, len(self._columns) - shown)
        )
        columns = tuple(self._columns[self._first :][:shown])
        ends = 1 if canvas.height >= 11 else 0
        plot = canvas.part(0, ends, height=canvas.height - 1 - 2 * ends - bool(notes))
        if not plot or not columns:
            return
        self._lines = plot.height
        plot.chars[:], plot.inks[:] = _picture(
            prepared, columns, plot.width, plot.height, ink, not notes, pens
        )
        xs = _axis_places(shown, plot.width)
        self._top, self._places = plot.y, xs.tolist()
        for i, (column, place) in enumerate(zip(columns, canvas.columns(shown), strict=True)):
            pen = pens.accent if column in rest else pens.dim
            plot.inks[:, xs[i]] = pen
            name = ("*" if pens.mono and column in rest else "") + prepared.table.columns[
                column
            ].name
            name_pen = pen | BOLD if column in rest else pen
            if active and self._first + i == self.axis:
                name_pen |= REVERSE
            place.centre(ends * 2 + plot.height, cut(name, place.width - 1), name_pen)
            if notes and column in notes:
                place.centre(canvas.height - 1, *notes[column])
            if ends:
                low, high = prepared.transform(column).invert(np.array([0.0, 1.0]))
                place.centre(0, number(high, digits_for(low, high)), pens.dim)
                place.centre(plot.height + 1, number(low, digits_for(low, high)), pens.dim)
        if active:
            marks = sorted(
                plot.height - 1 - int(at * plot.height)
                for at in (self.level, self.level if self.anchor is None else self.anchor)
            )
            for y in range(marks[0], marks[1] + 1):
                plot.text(max(0, xs[self.axis - self._first] - 1), y, "▶█◀", pens.selected)

    def point(self, kind: str, x: int, y: int) -> None:
        """Follow the mouse. A drag along an axis brushes it."""
        before, self.level = self.level, min(0.999, max(0, 1 - (y - self._top + 0.5) / self._lines))
        if kind == "down" and len(self._places):
            self.axis, self.anchor = (
                self._first + int(np.abs(np.array(self._places) - x).argmin()),
                None,
            )
        elif kind == "drag" and self.anchor is None:
            self.anchor = before
        elif kind == "up" and self.anchor is not None:
            self.toggle_brush()

    def turn_wheel(self, turn: int) -> None:
        self.move(turn, 0)

    @property
    def place(self) -> str:
        return f"column {self.axis + 1}/{len(self._columns)}"
