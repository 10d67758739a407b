"""The Inspect tab."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from subtui.algorithms import BASELINES
from subtui.algorithms.base import Algorithm
from subtui.algorithms.baselines import Hdbscan
from subtui.evaluation.matching import residents
from subtui.geometry.blobs import Blobs, find_blobs
from subtui.geometry.methods import METHODS, Method
from subtui.geometry.projection import Projection
from subtui.geometry.shapes import Point, inside
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.tui.canvas import Canvas, Line
from subtui.tui.dialogs import Checklist, Picker
from subtui.tui.tab import Host, Tab, ask_for_unit
from subtui.tui.theme import BOLD, letter
from subtui.tui.widgets.axes import axis_caption, draw_axes, draw_directions
from subtui.tui.widgets.card import score_text, split_names
from subtui.tui.widgets.cursor import Cursor
from subtui.tui.widgets.details import contrast_lines, heading
from subtui.tui.widgets.lister import Page, hanging
from subtui.tui.widgets.parallel import Parallel
from subtui.tui.widgets.plot import draw_rows
from subtui.views.dots import Window
from subtui.views.ink import Colouring
from subtui.views.plots import Plot, parallel_plot, rows_plot
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.workbench import Needs, Workbench

_GUIDE = {
    "n      ": "jump to the next blob",
    "space  ": "select the blob",
    "b … b  ": "select a box",
    "o o …  ": "lasso corners, then enter",
    "v  /  f": "by a label, a filter, a name",
    "m      ": "mark them as a class",
}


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
    return Colouring("stress", labels, ["under 0.1", "0.1 to 0.2", "over 0.2"], [0, 5, 1])


class InspectTab(Tab):
    """One subspace, large, for selecting rows. With one or two columns the ticks are in the
    file's units; a skewed column's ticks are unevenly spaced. With more, each column is named at
    the edge towards which it grows, and the stress says how far the picture's distances are from
    the true ones: under 0.1 is faithful.

    The parallel coordinates draw a sample of the rows as lines, over each column's density. The
    subspace's columns come first, in colour. Tab to them, and press Space at both ends of a range.

    The side pane says what sets the selection apart: the columns that differ most, with the
    ranges that hold the middle 80% of the selected rows and of the rest."""

    name = "inspect"
    panes = ("plot", "parallel", "details")

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.cursor, self.parallel = Cursor(self._select_shape), Parallel(self.select_range)
        self.page, self.stress = Page(), False
        self._shown: Subspace | None = None

    def hints(self) -> str:
        if self.cursor.drawing:
            return "enter back lasso" if self.cursor.corners else "enter back"
        if self.pane == "parallel":
            return "box mode next_pane maximise"
        if self.workspace.selection.count:
            return "mark clear drill_in next_blob toggle box lasso next_pane"
        return "next_blob toggle box lasso cluster edit next_pane colour"

    def needs(self) -> Needs:
        return Needs(search=not self.workspace.view.focus)

    @property
    def _method(self) -> Method:
        return self.workspace.view.projection or self.workspace.settings.projection

    def colouring(self) -> Colouring:
        projection = self._projection()
        return _stress_colouring(projection) if self.stress and projection else super().colouring()

    def _projection(self) -> Projection | None:
        subspace = self.workspace.subspace
        if subspace != self._shown:
            self._shown, self.cursor.window, self.parallel.axis = subspace, Window(), 0
        return self.scenery.projection(subspace, self._method) if subspace else None

    def _required(self) -> Projection:
        """The picture, waited for if a key came before it."""
        workspace = self.workspace
        if not (subspace := workspace.subspace):
            raise InputError("there is no subspace yet; w builds one")
        self.bench.look(focus=subspace)
        with self.scenery.memo.waiting():
            projection = self._projection()
        if not projection or not len(projection.rows):
            raise InputError("no row is complete in these columns")
        return projection

    def paint(self, canvas: Canvas) -> None:
        if not (subspace := self.workspace.subspace):
            self.searched(canvas)
            return
        left, side = canvas.beside(
            -min(50, max(32, canvas.width // 3)) if canvas.width >= 76 else canvas.width
        )
        plot, below = left.above(-max(7, left.height // 3) if left.height >= 19 else left.height)
        for name, place in self.arrange(canvas, plot=plot, parallel=below, details=side).items():
            if name == "plot":
                self._paint_plot(place, subspace)
            elif name == "parallel":
                active = self.pane == "parallel"
                inner = place.part(1, 1, place.width - 2, place.height - 2)
                self.parallel.paint(
                    inner, self.workspace.prepared, subspace, self.scenery.ink(), active
                )
                place.frame(
                    "parallel coordinates",
                    active,
                    note=self.parallel.caption if active else "",
                    corner=self.parallel.place,
                )
            else:
                self._paint_details(place)

    def _paint_plot(self, canvas: Canvas, subspace: Subspace) -> None:
        workspace, projection, window = self.workspace, self._projection(), self.cursor.window
        group = workspace.stage.group_of(subspace)
        tag = "" if group is None else letter(group)
        if subspace in workspace.stage.pinned:
            tag += "*"
        names, rest = split_names(workspace.table.names(subspace), canvas.width - 18, 0)
        rest = f" +{len(subspace) - names.count(' · ') - 1}" if rest else ""
        title = f"{tag} {names}{rest}  {score_text(self.scenery.score(subspace))}".strip()
        zoom = f"×{window.zoom:g}  " if window.zoom > 1 else ""
        note, corner = (
            (axis_caption(projection), zoom + projection.caption) if projection else ("", "")
        )
        pen = None if group is None else canvas.theme.of(group)
        inner = canvas.frame(title, self.pane == "plot", pen, note, corner)
        if projection and len(projection.rows):
            inner = draw_axes(inner, projection, window)
        draw_rows(inner, projection, self.scenery.ink(self.colouring()), window)
        if projection and len(projection.rows):
            draw_directions(inner, projection)
            self.cursor.paint(inner, self.pane == "plot")

    def plots(self) -> Sequence[Plot]:
        projection, workspace = self._required(), self.workspace
        return [
            rows_plot(projection, self.scenery.ink(self.colouring()), window=self.cursor.window),
            parallel_plot(workspace.prepared, projection.subspace, self.scenery.ink()),
        ]

    def _paint_details(self, canvas: Canvas) -> None:
        workspace, theme = self.workspace, canvas.theme
        selected = workspace.selection.count
        title = f"{count(selected, 'row')} selected" if selected else "nothing selected"
        inner = canvas.frame(title, self.pane == "details")
        if selected:
            found = self.scenery.contrast()
            self.page.paint(inner, contrast_lines(workspace.table, found, inner) if found else [])
            return
        lines: list[Line] = []
        if inner.width >= 32:
            lines.append(heading("Select rows to see what they are", theme))
        for keys, text in _GUIDE.items():
            lines += hanging((keys.ljust(8), theme.text | BOLD), text, inner.width, theme.dim)
        if len(marks := workspace.marks):
            lines += [[], heading("Marks (v selects one)", theme)]
            for cluster, colour in zip(marks.clusters, marks.provenance.colours, strict=True):
                lines.append(
                    [
                        (f"{letter(colour).lower()} {cluster.name}", theme.of(colour)),
                        (f"  {len(cluster.rows):,}", theme.dim),
                    ]
                )
        self.page.paint(inner, lines)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pane == "details":
            self.page.move(down, far)
        else:
            (self.cursor if self.pane == "plot" else self.parallel).move(across, down, far)

    def back(self) -> bool:
        return self.parallel.back() or self.cursor.back() or super().back()

    def _select_shape(self, outline: list[Point]) -> None:
        rows, points = self._required().everything
        self.select(rows[inside(points, outline)])

    def do_toggle(self) -> None:
        if self.pane == "parallel":
            self.parallel.toggle_brush()
            return
        projection = self._required()
        self.bench.edit(
            edits.toggle, _blob_rows(projection, _blobs(projection).near(*self.cursor.at))
        )

    def do_next_blob(self, step: int = 1) -> None:
        blobs, self.pane = _blobs(self._required()), "plot"
        here, total = blobs.near(*self.cursor.at), blobs.peaks.shape[1]
        on_peak = tuple(blobs.peaks[:, here]) == self.cursor.at
        target = (here + step) % total if on_peak else 0
        self.cursor.go_to(*blobs.peaks[:, target])
        self.host.say(f"blob {target + 1} of {total}; space selects it")

    def do_previous_blob(self) -> None:
        self.do_next_blob(-1)

    def do_box(self) -> None:
        if self.pane == "parallel":
            self.parallel.toggle_brush()
        else:
            self.pane = "plot"
            self.cursor.toggle_box()

    def do_lasso(self) -> None:
        self.pane = "plot"
        self.cursor.add_corner()

    def do_enter(self) -> None:
        if self.parallel.anchor is not None:
            self.parallel.toggle_brush()
        self.cursor.finish()

    def do_zoom_in(self) -> None:
        self.cursor.zoom(2)

    def do_zoom_out(self) -> None:
        self.cursor.zoom(0.5)

    def do_next(self, step: int = 1) -> None:
        self.bench.provide(Needs(search=True))
        if hierarchy := self.workspace.stage.hierarchy:
            found = hierarchy.found
            at = (found.index.get(self.workspace.subspace or (), -step) + step) % len(found)
            self.bench.look(focus=found.subspaces[at])
            self.host.say(f"subspace {at + 1:,} of {len(found):,}")

    def do_previous(self) -> None:
        self.do_next(-1)

    def do_method(self) -> None:
        def project_by(method: Method) -> None:
            self.bench.look(projection=method)

        ask_for_unit(self.host, "projection", METHODS, self._method, project_by)

    def do_stress(self) -> None:
        self.stress = not self.stress

    def _show(self, columns: list[int]) -> None:
        if not columns:
            raise InputError("tick at least one column")
        self.bench.look(focus=tuple(sorted(set(columns))))

    def do_edit(self) -> None:
        table, held = self.workspace.table, self.workspace.subspace or ()
        ordered = [*held, *(j for j in table.features if j not in held)]
        choices = [(table.columns[j].name, "", j) for j in ordered]
        self.host.ask(Checklist("columns of the subspace", choices, held, self._show))

    def do_merge(self) -> None:
        workspace, held = self.workspace, self._required().subspace
        found = workspace.stage.hierarchy.found.subspaces if workspace.stage.hierarchy else ()
        others = dict.fromkeys([*workspace.stage.representatives, *found])
        choices = [(workspace.table.title(other), "", [*held, *other]) for other in others]
        self.host.ask(Picker("merge with", choices, self._show))

    def do_pin(self) -> None:
        subspace = self._required().subspace
        if (score := self.scenery.score(subspace)) is None:
            raise InputError("it is still being scored")
        self.bench.edit(edits.toggle_pin, subspace, score)
        self.host.say("pinned" if subspace in self.workspace.stage.pinned else "unpinned")

    def do_cluster(self) -> None:
        subspace = self._required().subspace

        def run(algorithm: Algorithm) -> None:
            self.bench.cluster([algorithm], subspace)

        ask_for_unit(self.host, "clustering", BASELINES, Hdbscan(), run)

    def do_residents(self) -> None:
        workspace = self.workspace
        if not (found := residents(workspace.candidates.values(), self._required().subspace)):
            raise InputError(
                "no cluster lives here or near; tab 6 runs algorithms, and C clusters this view"
            )
        choices = [
            (
                f"{alike:.0%} {workspace.table.title(each.clusters[i].columns)}",
                f"{count(len(each.clusters[i].rows), 'row')}, {each.name}",
                (each, i),
            )
            for alike, each, i in found
        ]

        def show(choice: tuple[Clustering, int]) -> None:
            self.bench.look(result=self.workspace.key_of(choice[0]))
            self.bench.studies.single_out(*choice)
            self.host.open("dna")

        self.host.ask(Picker("clusters, by the share of columns in common", choices, show))
