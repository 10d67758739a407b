"""A subspace as a framed thumbnail."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from subtui.model.table import Subspace
from subtui.tui.lines import Line, title_for
from subtui.tui.pens import BOLD, Pen, Pens, colour_of, letter
from subtui.tui.plots.canvas import Canvas, spark
from subtui.tui.plots.rows import draw_thumbnail
from subtui.tui.widgets.picture import Picture
from subtui.views.ink import Ink
from subtui.workspace.scenery import Scenery

GLYPH_LABEL = "columns "


@dataclass(frozen=True)
class Glyph:
    """A bar for each of `columns`; those in `lit` are highlighted."""

    columns: Sequence[int]
    heights: Mapping[int, float]
    lit: Collection[int] = ()

    def paint(self, canvas: Canvas) -> None:
        pens, start = canvas.pens, canvas.text(0, 0, GLYPH_LABEL, canvas.pens.dim)
        each = 2 if 2 * len(self.columns) <= canvas.width - start else 1
        for i, column in enumerate(self.columns):
            height = self.heights.get(column, 0)
            pen = pens.text | BOLD if column in self.lit else pens.faded(pens.dim, 0.25)
            canvas.text(
                start + each * i,
                0,
                spark([height]) if height else "·",
                pen if height else pens.line,
            )


def score_text(score: float | None) -> str:
    return "…" if score is None else "none" if isnan(score) else f"{score:.2f}"


def tag_of(scenery: Scenery, subspace: Subspace, tag: str | None = None) -> str:
    """By default its group's letter; with a star if it is pinned."""
    stage, subspace = scenery.workspace.stage, tuple(sorted(subspace))
    if tag is None:
        tag = "" if (group := stage.group_of(subspace)) is None else letter(group)
    return f"{tag}{'*' if subspace in stage.pinned else ''} ".lstrip()


class Card(Picture, can_focus=False):
    """Its gallery has the focus for it."""

    _frame: object = None

    def frame(self, pen: Pen, is_current: bool) -> None:
        if (frame := (pen, is_current, self.pens)) != self._frame:
            self._frame, styles = frame, self.styles
            line = pen if is_current else self.pens.faded(pen, 0.35)
            styles.border = ("heavy" if is_current else "round", colour_of(line))
            styles.border_title_color = colour_of(pen)
            styles.border_title_style = "bold reverse" if is_current else "none"

    def show(
        self,
        scenery: Scenery,
        subspace: Subspace,
        is_current: bool = False,
        glyph: Glyph | None = None,
        tag: str | None = None,
        ink: Ink | None = None,
        note: str = "",
    ) -> None:
        """The frame has the colour of the subspace's group. The `note` goes before the score."""
        stage, tag = scenery.workspace.stage, tag_of(scenery, subspace, tag)
        group = stage.group_of(subspace)
        self.frame(self.pens.dim if group is None else self.pens.of(group), is_current)
        title = tag + title_for(stage.table.names(subspace), self.size.width - 4 - len(tag))
        self.label(title, f"{note} score {score_text(scenery.score(subspace))}".strip())
        with self.drawing() as canvas:
            if glyph:
                strip, canvas = canvas.above(1)
                glyph.paint(strip)
            draw_thumbnail(canvas, scenery.projection(subspace), ink or scenery.ink())


def describe(scenery: Scenery, subspace: Subspace, pens: Pens) -> Line:
    """A subspace's columns in full, and the rows that its picture shows."""
    projection = scenery.projection(subspace)
    rows = f"  {projection.caption}" if projection else ""
    return [(scenery.workspace.table.title(subspace), pens.text | BOLD), (rows, pens.dim)]
