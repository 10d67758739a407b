"""Clusters as glyphs on a map."""

from dataclasses import dataclass

import numpy as np

from subtui.model.arrays import Array
from subtui.tui.pens import BOLD, REVERSE, UNDERLINE
from subtui.tui.plots.canvas import Canvas
from subtui.views.dots import grid_places

_GLYPHS = np.array([[ord(c) for c in pair] for pair in ("∘•", "○◉", "○◉")])
_COUNTS = np.array([ord(c) for c in "  23456789#"])
_COMPACT = 0.6


@dataclass(frozen=True, eq=False)
class Glyphs:
    """One entry for each place. `sizes` runs from 0 to 1. Further `points` are the truth's."""

    points: Array
    pens: Array
    sizes: Array
    compactness: Array
    chosen: Array

    def spots(self, width: int, height: int) -> Array:
        """Each place's cell, or -1 if it is out of view."""
        seen, x, y = grid_places(self.points[:, : len(self.sizes)], max(1, width - 2), height)
        spots = np.full(len(self.sizes), -1)
        spots[seen] = y * width + x + 1
        return spots

    def paint(self, canvas: Canvas, focus: int | None, near: list[int]) -> None:
        if canvas.width < 3 or not canvas:
            return
        pens, spots = canvas.pens, self.spots(canvas.width, canvas.height)
        order = np.flatnonzero(spots >= 0)
        order = order[np.argsort(self.sizes[order] + self.chosen[order], kind="stable")]
        top = np.full(canvas.chars.size, -1)
        top[spots[order]] = order  # the largest on each spot
        crowd, cells = np.bincount(spots[order], minlength=len(top)), np.flatnonzero(top >= 0)
        places, (y, x) = top[cells], np.divmod(cells, canvas.width)
        grade = np.searchsorted([0.15, 0.55], self.sizes[places])
        inks = self.pens[places] | np.where(self.chosen[places], REVERSE, 0)
        for step, bracket in (-1, "("), (1, ")"):
            beside = y[grade == 2], x[grade == 2] + step
            canvas.chars[beside], canvas.inks[beside] = ord(bracket), inks[grade == 2]
        alone = _GLYPHS[grade, (self.compactness[places] >= _COMPACT).astype(int)]
        canvas.chars[y, x] = np.where(
            crowd[cells] > 1, _COUNTS[np.minimum(crowd[cells], 10)], alone
        )
        canvas.inks[y, x] = inks
        _, xs, ys = grid_places(self.points[:, len(self.sizes) :], canvas.width - 2, canvas.height)
        canvas.chars[ys, xs + 1], canvas.inks[ys, xs + 1] = ord("◆"), pens.text | BOLD
        for place in near:
            if spots[place] >= 0:
                canvas.inks[divmod(spots[place], canvas.width)] |= UNDERLINE
        if focus is not None and spots[focus] >= 0:
            down, across = divmod(int(spots[focus]), canvas.width)
            canvas.text(across - 1, down, "▶", pens.selected)
            canvas.text(across + 1, down, "◀", pens.selected)


def draw_colour_key(canvas: Canvas) -> None:
    """The other map in miniature."""
    x, y = np.meshgrid(np.linspace(0, 1, canvas.width), np.linspace(1, 0, canvas.height))
    if canvas and not canvas.pens.mono:
        canvas.chars[:] = ord("█")
        canvas.inks[:] = canvas.pens.plane(np.array([x.ravel(), y.ravel()])).reshape(x.shape)
