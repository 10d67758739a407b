"""The Inspect view."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from subtui.geometry.blobs import Blobs, find_blobs
from subtui.geometry.projection import Projection
from subtui.geometry.scales import Scale
from subtui.geometry.shapes import Point, inside
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Subspace
from subtui.model.text import count, number
from subtui.tui.actions.subspace import SubspaceActions
from subtui.tui.bindings import view_bindings
from subtui.tui.facts.row import row_reader, short_cell
from subtui.tui.facts.selection import contrast_lines
from subtui.tui.lines import Line, cut, hanging, heading, title_for
from subtui.tui.pens import BOLD
from subtui.tui.plots.cursor import Cursor
from subtui.tui.plots.parallel import Parallel
from subtui.tui.plots.rows import axes_title, draw_directions, draw_scatter
from subtui.tui.widgets.card import score_text, tag_of
from subtui.tui.widgets.page import Page
from subtui.tui.widgets.picture import Picture
from subtui.views.alternatives import view_of
from subtui.views.dots import Window
from subtui.views.ink import Colouring
from subtui.views.palette import RAMP
from subtui.views.plots import Plot, parallel_plot, rows_plot
from subtui.workspace import edits

_GUIDE = {
    "next_blob": "jump to the next blob",
    "toggle": "select the blob",
    "box": "a box: at both corners",
    "lasso": "a lasso: at each corner, then enter",
    "filter": "select by a filter",
    "find": "find a row by name",
    "mark": "mark them as a class",
}
_NEXT_SCALE = {Scale.AUTO: Scale.LOG, Scale.LOG: Scale.LINEAR, Scale.LINEAR: Scale.AUTO}
_SCALES = {
    Scale.AUTO: "as prepared: skew evened out, ties spread",
    Scale.LOG: "log",
    Scale.LINEAR: "linear",
}
_REACH = 1.5  # cells from the cursor, within which a row is under it


@lru_cache(8)
def _blobs(projection: Projection) -> Blobs:
    return find_blobs(projection.points, len(projection.subspace) == 1)


@lru_cache(4)
def _blob_rows(projection: Projection, blob: int) -> Array:
    rows, points = projection.everything
    return rows[_blobs(projection).at(points) == blob]


@lru_cache(2)
def _stress_colouring(projection: Projection) -> Colouring:
    labels = np.full(projection.prepared.table.size, -1, np.int8)
    labels[projection.rows] = np.searchsorted([0.1, 0.2], projection.stress[1])
    names = ["under 0.1", "0.1 to 0.2", "over 0.2"]
    return Colouring("stress", labels, names, [RAMP, RAMP + 3, RAMP + 5])


class InspectView(SubspaceActions):
    """Any columns, large, for looking and selecting. One column is a distribution, and two are
    plain axes in the file's units. With more, each is named at the edge towards which it grows;
    a stress under 0.1 is a faithful picture. The row under the cursor is named below the plot.

    The parallel coordinates draw a sample of the rows as lines, over each column's density. Tab
    to them, and press Space at both ends of a range.

    Once rows are selected, the side pane has the columns in which they differ most, with the
    ranges that hold the middle 80% of them and of the rest."""

    BINDINGS = view_bindings(
        "inspect",
        "enter back mark clear drill_in move x y colour scale_x scale_y "
        "toggle box lasso next_blob edit method next_pane help",
    )
    panes = ("plot", "parallel", "details")
    is_detour = True

    def content(self) -> ComposeResult:
        self.cursor, self.brush = Cursor(self._select_shape), Parallel(self.select_range)
        self.plot = Picture("plot", self.cursor.point, self.cursor.turn_wheel, self.cursor.move)
        self.parallel = Picture(
            "parallel", self.brush.point, self.brush.turn_wheel, self.brush.move
        )
        self.details, self.stress = Page("details"), False
        self._shown: Subspace | None = None
        self._sought: int | None = None
        yield from (Horizontal(Vertical(self.plot, self.parallel), self.details), self.caption)

    def hints(self) -> str:
        if self.cursor.drawing:
            return "enter back lasso" if self.cursor.corners else "enter back"
        if self.pane == "parallel":
            return "toggle next_pane"
        if self.workspace.selection.count:
            return "mark clear drill_in move toggle box next_blob next_pane"
        more = "method edit" if len(self.workspace.subspace or ()) > 2 else "scale_x scale_y"
        return f"x y colour toggle box {more} next_pane next_blob lasso edit"

    def opened(self) -> None:
        """With nothing in focus, start from the clustering under study, or the first columns."""
        workspace, result = self.workspace, self.workspace.result
        if not workspace.subspace:
            picture = self.scenery.picture_of(result) if result else None
            own = picture.subspace if picture and picture.axes else ()
            own = own or (view_of(workspace.prepared_for(result), result) if result else ())
            self.bench.look(focus=own or workspace.table.features[:2])

    def colouring(self) -> Colouring:
        projection = self._projection()
        return (
            _stress_colouring(projection) if self.stress and projection else self.scenery.colouring
        )

    def _projection(self) -> Projection | None:
        if self._subspace != self._shown:
            self._shown, self.cursor.window, self.brush.axis = self._subspace, Window(), 0
        return self.scenery.projection(self._subspace, self._method, self.workspace.view.scales)

    def _required(self) -> Projection:
        """The picture, waited for if a key came before it."""
        self.bench.look(focus=self._subspace)
        with self.scenery.memo.waiting():
            projection = self._projection()
        if not projection or not len(projection.rows):
            raise InputError("no row can be drawn in these columns")
        return projection

    def show(self) -> None:
        is_roomy = self.is_wide and self.is_tall
        has_details = is_roomy or self.workspace.selection.count or self.pane == "details"
        has_parallel = self.is_tall or self.pane == "parallel"
        self.lay_out([] if has_details else self.details, [] if has_parallel else self.parallel)
        self._show_plot()
        if self.parallel.display:
            is_active = self.pane == "parallel"
            with self.parallel.drawing() as canvas:
                self.brush.paint(
                    canvas, self.workspace.prepared, self._subspace, self.scenery.ink(), is_active
                )
            self.parallel.label(
                "parallel coordinates",
                f"{self.brush.caption if is_active else ''}  {self.brush.place}".strip(),
            )
        if self.details.display:
            self._show_details()

    def _show_plot(self) -> None:
        projection, window, width = self._projection(), self.cursor.window, self.plot.size.width
        with self.plot.drawing() as canvas:
            dots = draw_scatter(canvas, projection, self.scenery.ink(self.colouring()), window)
            if projection and dots:
                draw_directions(dots, projection)
                self.cursor.paint(dots, self.pane == "plot")
        title = axes_title(projection, width - 14) if projection else "…"
        if projection and not projection.axes:
            names = title_for(self.workspace.table.names(self._subspace), width - len(title) - 22)
            title = f"{names}: {title}"
        if self.workspace.stage.searched and (subspace := self._scored()):
            score = score_text(self.scenery.score(subspace))
            title = f"{tag_of(self.scenery, subspace)}{title}  score {score}"
        zoom = f"zoom ×{window.zoom:g}; " if window.zoom > 1 else ""
        self.plot.label(title, zoom + projection.caption if projection else "")
        self.caption.show(self._under_cursor(projection) if projection else [])

    def _row_here(self, projection: Projection) -> int | None:
        rows, points = projection.rows, projection.points
        if self._sought is not None:
            sought = np.array([self._sought])
            rows, points = np.append(sought, rows), np.hstack([projection.place(sought), points])
        cells = np.array(self.cursor.size)[:, None] * self.cursor.window.zoom
        distances = np.hypot(*((points - np.array(self.cursor.at)[:, None]) * cells * [[1], [2]]))
        distances = np.nan_to_num(distances, nan=np.inf)
        return int(rows[distances.argmin()]) if len(rows) and distances.min() <= _REACH else None

    def _under_cursor(self, projection: Projection) -> Line:
        table, pens, colouring = self.workspace.table, self.pens, self.colouring()
        if (row := self._row_here(projection)) is None:
            pairs = zip(projection.axes, self.cursor.at, strict=False)
            at = ", ".join(
                f"{axis.name} {number(axis.values_at(np.array(place)).item())}"
                for axis, place in pairs
            )
            return [(f"no row under the cursor{at and f', at {at}'}", pens.dim)]
        cells = (
            f"{table.columns[j].name} {short_cell(table.columns[j], row) or 'empty'}"
            for j in self._subspace[:6]
        )
        label = colouring.labels[row]
        own = (
            [(f"  {colouring.names[label]}", pens.of(colouring.colours[label]))]
            if label >= 0
            else []
        )
        name = cut(table.row_name(row), self.size.width // 2)
        return [(name, pens.text | BOLD), (f"  {', '.join(cells)}", pens.text), *own]

    def _show_details(self) -> None:
        workspace, pens, room = self.workspace, self.pens, self.details.room
        selected = workspace.selection.count
        self.details.label(f"{count(selected, 'row')} selected" if selected else "nothing selected")
        if selected:
            found, height = self.scenery.contrast(), self.details.size.height
            self.details.show(
                contrast_lines(workspace.table, found, pens, room, height) if found else []
            )
            return
        lines = [heading("Select rows to see what they are", pens)]
        for action, text in _GUIDE.items():
            lines += hanging(
                (f"{self.desk.key_for(action):<7}", pens.text | BOLD), text, room, pens.dim
            )
        self.details.show(lines)

    def plots(self) -> Sequence[Plot]:
        projection, ink = self._required(), self.scenery.ink(self.colouring())
        plots: list[Plot] = [rows_plot(projection, ink, window=self.cursor.window)]
        if self.parallel.display:
            plots.append(
                parallel_plot(self.workspace.prepared, projection.subspace, self.scenery.ink())
            )
        return plots

    def show_row(self, row: int) -> None:
        x, y = self._required().place(np.array([row]))[:, 0].tolist()
        if np.isnan(x):
            self.desk.say(f"{self.workspace.table.row_name(row)} has no place in this plot")
        else:
            self._sought, self.pane = row, "plot"
            self.cursor.go_to(x, y)

    def back(self) -> bool:
        return self.brush.back() or self.cursor.back() or super().back()

    def zoom(self, step: int) -> None:
        self.cursor.zoom(2.0**step)

    def _select_shape(self, outline: list[Point]) -> None:
        rows, points = self._required().everything
        self.select(rows[inside(points, outline)])

    def action_pick(self) -> None:
        if self.pane == "parallel":
            self.brush.toggle_brush()
            return
        projection = self._required()
        self.bench.edit(
            edits.toggle, _blob_rows(projection, _blobs(projection).near(*self.cursor.at))
        )

    def action_next_blob(self, step: int = 1) -> None:
        blobs, self.pane = _blobs(self._required()), "plot"
        here, total = blobs.near(*self.cursor.at), blobs.peaks.shape[1]
        on_peak = tuple(blobs.peaks[:, here]) == self.cursor.at
        target = (here + step) % total if on_peak else 0
        self.cursor.go_to(*blobs.peaks[:, target])
        self.desk.say(f"blob {target + 1} of {total}; {self.desk.key_for('toggle')} selects it")

    def action_previous_blob(self) -> None:
        self.action_next_blob(-1)

    def action_box(self) -> None:
        if self.pane == "parallel":
            self.brush.toggle_brush()
        else:
            self.pane = "plot"
            self.cursor.toggle_box()

    def action_lasso(self) -> None:
        self.pane = "plot"
        self.cursor.add_corner()

    async def action_enter(self) -> None:
        if self.brush.anchor is not None:
            self.brush.toggle_brush()
        elif self.cursor.drawing:
            self.cursor.finish()
        elif (row := self._row_here(self._required())) is not None:
            self.desk.ask(row_reader(self.workspace.table, row))

    def action_scale_x(self, side: int = 0) -> None:
        if not side < len(self._subspace) <= 2:
            raise InputError(f"that side is no column; {self.desk.key_for('xy'[side])} chooses one")
        scales = list(self.workspace.view.scales)
        scales[side] = _NEXT_SCALE[scales[side]]
        self.bench.look(scales=tuple(scales))
        self.desk.say(
            f"{self.workspace.table.columns[self._subspace[side]].name}: {_SCALES[scales[side]]}"
        )

    def action_scale_y(self) -> None:
        self.action_scale_x(1)

    def action_stress(self) -> None:
        self.stress = not self.stress
