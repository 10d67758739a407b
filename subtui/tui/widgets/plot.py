"""Points in braille, in the colours of their classes."""

from functools import lru_cache

import numpy as np

from subtui.geometry.projection import Projection
from subtui.model.arrays import Array
from subtui.tui.canvas import BRAILLE, SPACE, Canvas
from subtui.tui.theme import LETTERS, Pen, Theme, ink_pens
from subtui.tui.widgets.plotext_glyphs import scatter_glyphs
from subtui.views.dots import Dots, Window, braille, grid_places, ink_cells
from subtui.views.ink import FIRST_CLASS, Ink

_THUMBNAIL_FILL, _LARGE_FILL = 0.26, 0.45
_WHOLE = Window()


def inked(
    dots: Dots, codes: Array, ink: Ink, theme: Theme, glyphs: Array | None = None
) -> tuple[Array, Array]:
    """Characters and pens. Without colours, a cell of one class shows the class's letter."""
    cells = ink_cells(dots, codes, ink.size)
    forced = np.zeros(dots.lit.size, bool)
    forced[cells.forced] = True
    bits = braille(dots.lit) if glyphs is None else np.where(glyphs == SPACE, 0, glyphs - BRAILLE)
    bits |= braille(forced.reshape(dots.lit.shape))
    chars = BRAILLE + bits
    if theme.mono:
        letters = np.array(
            [0] * FIRST_CLASS
            + [ord(LETTERS[i % len(LETTERS)].lower()) for i in ink.colouring.colours]
        )
        chars = np.where(
            (cells.code >= FIRST_CLASS) & ~cells.mixed & (bits > 0), letters[cells.code], chars
        )
    pens = ink_pens(theme, ink.colouring, ink.selected is not None)
    return chars, np.where(
        bits > 0, pens[cells.code, cells.mixed.astype(int), dots.shade], theme.text
    )


@lru_cache(128)
def _dots(
    projection: Projection, width: int, height: int, window: Window | None
) -> tuple[Dots, Array | None]:
    if window is None:
        dots = Dots.of(projection.points, width, height, _THUMBNAIL_FILL)
        return dots, scatter_glyphs(dots.lit)
    return Dots.of(window.view(projection.points), width, height, _LARGE_FILL), None


@lru_cache(256)
def _picture(
    projection: Projection, width: int, height: int, window: Window | None, ink: Ink, theme: Theme
) -> tuple[Array, Array]:
    dots, glyphs = _dots(projection, width, height, window)
    rows = projection.rows
    if projection.sampled and len(extra := ink.rare_rows):
        extra = extra[np.isin(extra, projection.prepared.table.rows, kind="table")]
        dots = dots.plus((window or _WHOLE).view(projection.place(extra)), len(rows))
        rows = np.concatenate([rows, extra])
    return inked(dots, ink.codes(rows), ink, theme, glyphs)


def draw_rows(
    canvas: Canvas, projection: Projection | None, ink: Ink, window: Window | None = None
) -> None:
    """A thumbnail; or, given a window, a large plot that can be panned and zoomed."""
    if projection is None or not len(projection.rows):
        canvas.notice("no complete rows" if projection else "…")
    elif canvas:
        size = canvas.width, canvas.height
        canvas.chars[:], canvas.pens[:] = _picture(projection, *size, window, ink, canvas.theme)


def draw_points(canvas: Canvas, points: Array, pen: Pen, merge: bool = False) -> None:
    """Dots over whatever is there; with `merge`, other dots in their cells stay."""
    if canvas:
        lit = np.zeros((4 * canvas.height, 2 * canvas.width), bool)
        _, x, y = grid_places(points, 2 * canvas.width, 4 * canvas.height)
        lit[y, x] = True
        bits = braille(lit)
        kept = np.where(merge & (canvas.chars >> 8 == BRAILLE >> 8), canvas.chars, BRAILLE)
        canvas.chars[bits > 0], canvas.pens[bits > 0] = (kept | bits)[bits > 0], pen
