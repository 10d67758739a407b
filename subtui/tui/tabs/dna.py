"""The DNA tab."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from subtui.evaluation.diagnoses import COMPACT, LOOSE
from subtui.evaluation.sets import jaccard
from subtui.model.clustering import Cluster, memberships
from subtui.model.table import Subspace, Table
from subtui.model.text import count, span
from subtui.tui.canvas import Canvas, fit
from subtui.tui.studying import StudyTab
from subtui.tui.tab import Host
from subtui.tui.theme import BOLD, REVERSE, Pen
from subtui.tui.widgets.cluster_facts import column_remarks
from subtui.tui.widgets.parallel import Parallel
from subtui.tui.widgets.plot import draw_rows
from subtui.views.dimensions import columns_that_matter
from subtui.views.ink import Colouring, Ink
from subtui.views.plots import Plot, parallel_plot
from subtui.workspace.scenery import Scenery
from subtui.workspace.study import Study
from subtui.workspace.workbench import Workbench

_MOST = 12  # clusters drawn together


@lru_cache(32)
def _ink(size: int, clusters: tuple[Cluster, ...], names: tuple[str, ...], first: int = 0) -> Ink:
    """A row that is in several of the clusters is drawn as mixed."""
    labels = memberships(clusters, size)
    return Ink(Colouring("clusters", labels, names, range(first, first + len(names))))


@lru_cache(64)
def _middle(table: Table, cluster: Cluster, column: int) -> str:
    values = table.columns[column].values[cluster.rows[:: 1 + len(cluster.rows) // 20_000]]
    return (
        span(*np.quantile(filled, [0.05, 0.95]))
        if len(filled := values[~np.isnan(values)])
        else "empty"
    )


class DnaTab(StudyTab):
    """ClustDNA draws all rows twice for each chosen cluster, with its members in colour: in the
    SuperSpace, which is all the chosen clusters' columns together, and in its own subspace. In the
    glyph above, █ is a column of its own and ▄ one of the SuperSpace. Clusters that light up the
    same rows in pictures that look alike are redundant. The table has the share of each cluster's
    rows (down) that are also in each other one (across).

    DimensionDNA draws the members as lines over each column's density, the subspace's columns
    first. Under each axis is the compactness of the cluster in focus: 0 is as spread as the whole
    table, 1 a single value. ! marks a subspace column that is not compact, and + a compact column
    that was left out. The frame has the range of the middle 90% of the members on the cursor's
    axis."""

    name = "dna"
    panes = ("clusters", "dimensions", "shared")

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.parallel = Parallel(self.select_range)

    def hints(self) -> str:
        return "next_here alike toggle inspect next_pane maximise clear"

    @staticmethod
    def _shown(study: Study) -> list[int]:
        """A page of the chosen clusters, which has the focus."""
        examined = study.examined.tolist()
        if study.focus not in examined:
            examined.append(study.focus)
        return examined[examined.index(study.focus) // _MOST * _MOST :][:_MOST]

    def _ink_of(self, study: Study, shown: list[int], first: int = 0) -> Ink:
        clusters = tuple(study.clusters[i] for i in shown)
        return _ink(study.quality.table.size, clusters, tuple(study.names[i] for i in shown), first)

    @staticmethod
    def _superspace(study: Study, shown: list[int]) -> Subspace:
        return tuple(np.flatnonzero(study.quality.held[shown].any(0)).tolist())

    def _spaces(self, study: Study, shown: list[int], cluster: int) -> dict[str, Subspace]:
        """The two that a cluster is drawn in. One alone has no SuperSpace but its own columns."""
        own = study.clusters[cluster].columns
        if len(shown) > 1:
            return {"SuperSpace": self._superspace(study, shown), "own": own}
        return {"all": study.quality.table.features[:40], "own": own}

    def paint_study(self, canvas: Canvas, study: Study) -> None:
        if study.probe:
            self._paint_dimensions(canvas, study, [])
            return
        shown = self._shown(study)
        top, bottom = canvas.above(
            canvas.height * 9 // 20 if canvas.height >= 18 else canvas.height
        )
        wide = canvas.width >= 130 and len(shown) > 1
        bottom, shared = bottom.beside(
            -max(24, 9 + 5 * min(len(shown), 8)) if wide else bottom.width
        )
        if self.pane == "shared" and not shared:
            bottom, shared = shared, bottom
        painters = {
            "clusters": self._paint_clusters,
            "dimensions": self._paint_dimensions,
            "shared": self._paint_shared,
        }
        for name, place in self.arrange(
            canvas, clusters=top, dimensions=bottom, shared=shared
        ).items():
            painters[name](place, study, shown)

    def _paint_clusters(self, canvas: Canvas, study: Study, shown: list[int]) -> None:
        across = max(1, min(len(shown), canvas.width // 40))
        down = max(1, min(-(-len(shown) // across), canvas.height // 9))
        first = shown.index(study.focus) // (across * down) * across * down
        superspace, theme = self._superspace(study, shown), canvas.theme
        for (at, i), place in zip(
            list(enumerate(shown))[first:], canvas.tiles(across, down), strict=False
        ):
            cluster, focused = study.clusters[i], i == study.focus
            place.on_click(lambda i=i: setattr(study, "focus", i))  # type: ignore[misc]
            common = study.quality.cells.rows.touching(study.clusters[study.focus].rows, [i])[
                0
            ] / len(cluster.rows)
            corner = (
                f"{at + 1}/{len(shown)}"
                if focused
                else f"{common:.0%} in {study.names[study.focus]}"
            )
            title = f"{study.names[i]}: {study.quality.table.title(cluster.columns[:12])}"
            inner = place.frame(
                title,
                focused and self.pane == "clusters",
                theme.of(at),
                count(len(cluster.rows), "row"),
                corner,
            )
            spaces = self._spaces(study, shown, i)
            for (name, space), part in zip(spaces.items(), inner.tiles(2, 1), strict=True):
                strip, plot = part.part(0, 0, part.width - 1).above(1)
                x = strip.text(0, 0, f"{name} ", theme.dim)
                if name == "own":
                    self._paint_glyph(
                        strip.part(x, 0), study, cluster.columns, superspace, theme.of(at)
                    )
                draw_rows(plot, self.scenery.projection(space), self._ink_of(study, [i], at))

    @staticmethod
    def _paint_glyph(
        canvas: Canvas, study: Study, own: Subspace, superspace: Subspace, pen: Pen
    ) -> None:
        for x, j in enumerate(
            columns_that_matter(study.quality.table.features, [superspace], canvas.width)
        ):
            canvas.text(
                x,
                0,
                "█" if j in own else "▄" if j in superspace else "·",
                pen if j in own else canvas.theme.dim,
            )

    def _paint_dimensions(self, canvas: Canvas, study: Study, shown: list[int]) -> None:
        table = study.quality.table
        theme = canvas.theme
        active = self.pane == "dimensions" or bool(study.probe)
        cluster = study.probe.cluster if study.probe else study.clusters[study.focus]
        notes = {-1: ("", theme.dim)}
        if study.probe:
            title, ink = study.probe.title, _ink(table.size, (cluster,), ("rows",))
        else:
            remarks = "; ".join(
                f"{kind}: {names}" for kind, names in column_remarks(study, study.focus).items()
            )
            title = f"{study.names[study.focus]} by column"
            if remarks:
                title += f"; {remarks}"
            ink = self._ink_of(study, shown)
            for j, tight in enumerate(np.nan_to_num(study.quality.tightness[study.focus]).tolist()):
                if j in cluster.columns:
                    flag = "!" if tight < LOOSE else ""
                    pen = theme.text
                else:
                    flag = "+" if tight >= COMPACT else ""
                    pen = theme.dim
                notes[j] = (f"{tight:.2f}{flag}", theme.share | BOLD if flag else pen)
        inner = canvas.part(1, 1, canvas.width - 2, canvas.height - 2)
        self.parallel.paint(inner, self.workspace.whole, cluster.columns, ink, active, notes)
        column = self.parallel.column
        note = (
            ""
            if column is None
            else f"{table.columns[column].name}: {_middle(table, cluster, column)}"
        )
        canvas.frame(
            title,
            active,
            note=self.parallel.caption if self.parallel.anchor is not None else note,
            corner=self.parallel.place,
        )

    def _paint_shared(self, canvas: Canvas, study: Study, shown: list[int]) -> None:
        rows, theme = study.quality.cells.rows, canvas.theme
        inner = canvas.frame("% of rows shared", self.pane == "shared")
        shares = rows.common(rows, np.array(shown), np.array(shown)) / rows.sizes[shown, None]
        for a, i in enumerate(shown):
            inner.text(7 + 5 * a, 0, fit(study.names[i], 4, True), theme.of(a))
            pen = theme.of(a) | REVERSE if i == study.focus else theme.of(a)
            inner.text(0, a + 1, fit(study.names[i], 6, True), pen)
            for b, share in enumerate(shares[a]):
                inner.text(
                    7 + 5 * b,
                    a + 1,
                    "   ·" if a == b else f"{100 * share:4.0f}",
                    theme.text | BOLD if share >= 0.8 else theme.dim,
                )

    def plots(self) -> Sequence[Plot]:
        study, workspace = self.study, self.workspace
        if probe := study.probe:
            ink = _ink(workspace.table.size, (probe.cluster,), ("rows",))
            return [parallel_plot(workspace.whole, probe.cluster.columns, ink, probe.title)]
        shown, plots = self._shown(study), list[Plot]()
        for at, i in enumerate(shown[:4]):
            for name, space in self._spaces(study, shown, i).items():
                title = f"{study.names[i]} in {name} columns"
                plots.append(self.card_plot(space, self._ink_of(study, [i], at), title))
        return [
            *plots,
            parallel_plot(
                workspace.whole, study.clusters[study.focus].columns, self._ink_of(study, shown)
            ),
        ]

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pane == "dimensions" or self.study.probe:
            self.parallel.move(across, down, far)
        else:
            self.do_next_here(int(np.sign(across + down)))

    def back(self) -> bool:
        if self.parallel.back() or super().back():
            return True
        if isinstance(study := self._study(), Study) and study.probe:
            study.probe = None
            self.host.open("coverage")
            return True
        return False

    def do_next_here(self, step: int = 1) -> None:
        """Among the chosen if there are several, and else among all, from the largest."""
        study = self.study
        if order := (study.examined if study.chosen.sum() > 1 else study.by_size).tolist():
            at = order.index(study.focus) + step if study.focus in order else 0
            study.focus, study.probe = order[at % len(order)], None

    def do_previous_here(self) -> None:
        self.do_next_here(-1)

    def do_toggle(self) -> None:
        if self.pane == "dimensions" or self.study.probe:
            self.parallel.toggle_brush()
        else:
            self.study.toggle(np.array([self.study.focus]))

    def do_alike(self) -> None:
        study, cells = self.study, self.study.quality.cells
        own = np.array([study.focus])
        alike = jaccard(cells.common(cells, own), cells.sizes, cells.sizes[own])[study.visible, 0]
        study.choose(np.append(own, study.visible[np.argsort(-alike, kind="stable")[:4]]))
