"""A subspace as a framed thumbnail."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from subtui.model.table import Subspace, Table
from subtui.tui.canvas import Canvas, Line, spark, width_of
from subtui.tui.theme import BOLD, letter
from subtui.tui.widgets.plot import draw_rows
from subtui.views.dimensions import columns_that_matter, log_share
from subtui.views.ink import Ink
from subtui.workspace.scenery import Scenery

SHARE_ROOM = 6


@dataclass(frozen=True)
class Glyph:
    """A bar for each of `columns`; those in `lit` are highlighted. `share` is the orange bar."""

    columns: Sequence[int]
    heights: Mapping[int, float]
    lit: Collection[int] = ()
    share: tuple[int, int] | None = None

    @classmethod
    def of(cls, table: Table, subspace: Subspace, room: int) -> "Glyph":
        return cls(
            columns_that_matter(table.features, [subspace], room), dict.fromkeys(subspace, 0.5)
        )

    def paint(self, canvas: Canvas) -> None:
        theme, room = canvas.theme, canvas.width - (SHARE_ROOM if self.share else 0)
        each = 2 if 2 * len(self.columns) <= room else 1
        for i, column in enumerate(self.columns[: max(room, 0)]):
            height = self.heights.get(column, 0)
            pen = theme.text | BOLD if column in self.lit else theme.faded(theme.dim, 0.25)
            canvas.text(
                each * i, 0, spark([height]) if height else "·", pen if height else theme.line
            )
        if self.share:
            canvas.right(
                0,
                f"{spark([log_share(*self.share)])}{self.share[0]:>{len(str(self.share[1]))}}",
                theme.share,
            )


def split_names(names: Sequence[str], first: int, second: int) -> tuple[str, str]:
    """The names over two lines of those widths; the second counts any that do not fit."""
    on_top = 1
    while on_top < len(names) and width_of(" · ".join(names[: on_top + 1])) <= first:
        on_top += 1
    rest = names[on_top:]
    for shown in range(min(len(rest), 12), 0, -1):
        below = " · ".join(rest[:shown]) + (f" +{len(rest) - shown}" if shown < len(rest) else "")
        if width_of(below) <= second or len(rest) == 1:
            return " · ".join(names[:on_top]), below
    return " · ".join(names[:on_top]), f"+{len(rest)}" if rest else ""


def score_text(score: float | None) -> str:
    return "…" if score is None else "no score" if isnan(score) else f"{score:.2f}"


def draw_card(
    canvas: Canvas,
    scenery: Scenery,
    subspace: Subspace,
    focused: bool = False,
    glyph: Glyph | None = None,
    tag: str | None = None,
    ink: Ink | None = None,
) -> None:
    """The frame has the colour of the subspace's group, and `tag` is by default its letter."""
    stage = scenery.workspace.stage
    group = stage.group_of(subspace)
    if tag is None:
        tag = "" if group is None else letter(group)
    if subspace in stage.pinned:
        tag += "*"
    tag = f"{tag} ".lstrip()
    score = score_text(scenery.score(subspace))
    names = stage.table.names(subspace)
    top, bottom = split_names(names, canvas.width - 3 - len(tag), canvas.width - 5 - len(score))
    if bottom and width_of(tag + top) < canvas.width - 4:
        top += " ·"
    pen = None if group is None else canvas.theme.of(group)
    inner = canvas.frame(tag + top, focused, pen, bottom, score)
    if glyph:
        strip, inner = inner.above(1)
        glyph.paint(strip)
    draw_rows(inner, scenery.projection(subspace), ink or scenery.ink())


def describe(scenery: Scenery, subspace: Subspace, canvas: Canvas) -> Line:
    """A subspace's columns in full, and the rows that its picture shows."""
    projection, theme = scenery.projection(subspace), canvas.theme
    rows = f"  {projection.caption}" if projection else ""
    return [(f" {scenery.workspace.table.title(subspace)}", theme.text | BOLD), (rows, theme.dim)]
