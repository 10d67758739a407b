"""The one module that calls plotext. It gives characters, which are coloured afterwards.

plotext aborts the process on a value that is not finite, so it gets only places from 0 to 1.
"""

from typing import Any, NamedTuple

import numpy as np
import plotext

from subtui.geometry.scales import Tick
from subtui.model.arrays import Array
from subtui.tui.plots.canvas import SPACE

BRAILLE = 0x2800
_RULED_FROM = 12  # lines; a lower plot cannot spare one for the axis under it


class Frame(NamedTuple):
    """The size of a plot with its ticks, whose texts have to be ASCII. It may lack either kind."""

    width: int
    height: int
    across: tuple[Tick, ...] = ()
    up: tuple[Tick, ...] = ()

    @property
    def left(self) -> int:
        return max(len(tick.text) for tick in self.up) + 1 if self.up else 0

    @property
    def is_ruled(self) -> bool:
        return bool(self.across) and self.height >= _RULED_FROM

    @property
    def inside(self) -> tuple[int, int]:
        """The width and height of what is plotted."""
        return self.width - self.left, self.height - bool(self.across) - self.is_ruled


def _figure(frame: Frame) -> Any:
    plotext.terminal.limit(False, False)
    figure = type(plotext.figure)(plotext.terminal).plot_size(frame.width, frame.height)
    figure.theme("colorless").axes(False)
    figure.ruler("both").lim(0, 1).alignment(lim="edge").frequency(0)
    for name, ticks in ("x", frame.across), ("y", frame.up):
        if ticks:
            places = [min(max(tick.place, 1e-4), 1 - 1e-4) for tick in ticks]
            figure.ruler(name).ticks(places, [tick.text for tick in ticks])
    figure.axes(frame.is_ruled, axis="x", side="lower").axes(bool(frame.up), axis="y", side="left")
    return figure


def _characters(figure: Any, frame: Frame) -> Array:
    text = figure.build().string(colorless=True).replace("\n", "")
    chars = np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(frame.height, frame.width)
    return np.where(chars == BRAILLE, SPACE, chars).astype(np.uint32)


def scatter(lit: Array, frame: Frame | None = None) -> Array:
    """Braille for the dots that are `lit`, 2 × 4 to a cell, inside the frame if there is one."""
    lines, dots = lit.shape
    frame = frame or Frame(dots // 2, lines // 4)
    figure, (y, x) = _figure(frame), np.nonzero(lit[::-1])
    if len(x):
        places = ((x + 0.5) / dots).tolist(), ((y + 0.5) / lines).tolist()
        figure.draw(figure.signal(*places, marker="braille"))
    return _characters(figure, frame)


def curve(points: Array, frame: Frame) -> Array:
    """A line through the points, which are 2 × points."""
    figure = _figure(frame)
    x, y = np.nan_to_num(points).clip(1e-4, 1 - 1e-4).tolist()
    figure.draw(figure.signal(x, y, marker="braille").lines())
    return _characters(figure, frame)


def bars(shares: Array, width: int, marker: str = "▆") -> list[str]:
    """A line for each share of the width. Any share above 0 is visible."""
    if not len(shares) or width < 1:
        return [""] * len(shares)
    frame, lengths = Frame(width, len(shares)), np.nan_to_num(shares).clip(0, 1 - 1e-4)
    figure, filled = _figure(frame), np.flatnonzero(lengths)
    if len(filled):
        places = (1 - (filled + 0.5) / len(shares)).tolist()
        figure.draw(
            figure.bar(places, lengths[filled].tolist(), orientation="h", width=1e-3, marker=marker)
        )
        figure.ruler("both").ticks([], []).frequency(0)
    return [line.tobytes().decode("utf-32-le").rstrip() for line in _characters(figure, frame)]


def overlaid(first: Array, second: Array) -> Array:
    """The dots of both, where each has braille or nothing."""
    return np.where(first == SPACE, second, np.where(second == SPACE, first, first | second))
