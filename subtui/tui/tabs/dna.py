"""The DNA view."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.evaluation.diagnoses import COMPACT, LOOSE
from subtui.evaluation.sets import jaccard
from subtui.model.clustering import Cluster, memberships
from subtui.model.table import Subspace, Table
from subtui.model.text import count, span
from subtui.tui.bindings import view_bindings
from subtui.tui.facts import cluster as cluster_facts
from subtui.tui.judging import JudgingView
from subtui.tui.lines import Span, title_for
from subtui.tui.pens import BOLD, Pen
from subtui.tui.plots.canvas import Canvas
from subtui.tui.plots.parallel import Parallel
from subtui.tui.plots.rows import draw_thumbnail
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.listing import Heading, Listing
from subtui.tui.widgets.picture import Picture
from subtui.views.dimensions import columns_that_matter
from subtui.views.ink import Colouring, Ink
from subtui.views.plots import Plot, parallel_plot
from subtui.workspace.study import Study

_MOST = 12  # clusters drawn together
_CARD = 40, 9  # the least room for two plots side by side


@lru_cache(32)
def _ink(size: int, clusters: tuple[Cluster, ...], names: tuple[str, ...], first: int = 0) -> Ink:
    """A row that is in several of the clusters is drawn as mixed."""
    labels = memberships(clusters, size)
    return Ink(Colouring("clusters", labels, names, range(first, first + len(names))))


@lru_cache(64)
def _middle(table: Table, cluster: Cluster, column: int) -> str:
    values = table.columns[column].store[cluster.rows[:: 1 + len(cluster.rows) // 20_000]]
    return (
        span(*np.quantile(filled, [0.05, 0.95]))
        if len(filled := values[~np.isnan(values)])
        else "empty"
    )


class DnaView(JudgingView):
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

    BINDINGS = view_bindings(
        "dna", "next_here alike toggle inspect next_pane maximise clear next help"
    )
    panes = ("cards", "dimensions", "shared")
    is_detour = True

    def content(self) -> ComposeResult:
        self.brush = Parallel(self.select_range)
        self.gallery, self.shared = Gallery("cards", self._follow), Listing("shared")
        self.dimensions = Picture("dimensions", self.brush.point, self.brush.turn_wheel)
        yield from (self.gallery, Horizontal(self.dimensions, self.shared))

    def hints(self) -> str:
        return "next_here alike toggle inspect next_pane maximise clear next"

    def opened(self) -> None:
        if isinstance(study := self._study(), Study):
            self.pane = "dimensions" if study.probe else "cards"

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

    def show_study(self, study: Study) -> None:
        shown = self._shown(study)
        if study.probe:
            self.lay_out(self.gallery, self.shared)
        elif self.pane == "shared":
            self.lay_out([] if self.is_wide else self.dimensions)
        else:
            self.lay_out([] if self.is_wide and len(shown) > 1 else self.shared)
        self._show_cards(study, shown)
        self._show_dimensions(study, shown)
        self._show_shared(study, shown)

    def _show_cards(self, study: Study, shown: list[int]) -> None:
        superspace, pens, table = self._superspace(study, shown), self.pens, study.quality.table
        self.gallery.cursor = shown.index(study.focus)
        for at, card in self.gallery.deal(len(shown), smallest=_CARD):
            i, rows = shown[at], study.clusters[study.focus].rows
            cluster = study.clusters[i]
            common = study.quality.cells.rows.touching(rows, [i])[0] / len(cluster.rows)
            note = (
                f"{at + 1} of {len(shown)}"
                if i == study.focus
                else f"{common:.0%} in {study.names[study.focus]}"
            )
            names = title_for(
                table.names(cluster.columns), card.size.width - 6 - len(study.names[i])
            )
            card.frame(pens.of(at), i == study.focus and self.pane == "cards")
            card.label(f"{study.names[i]}: {names}", f"{count(len(cluster.rows), 'row')}; {note}")
            with card.drawing() as canvas:
                spaces = self._spaces(study, shown, i).items()
                for (name, space), part in zip(spaces, canvas.columns(2), strict=True):
                    strip, plot = part.part(0, 0, part.width - 1).above(1)
                    x = strip.text(0, 0, f"{name} ", pens.dim)
                    if name == "own":
                        self._paint_glyph(
                            strip.part(x, 0), study, cluster.columns, superspace, pens.of(at)
                        )
                    projection = self.scenery.projection(space) if space else None
                    draw_thumbnail(plot, projection, self._ink_of(study, [i], at))

    def _follow(self) -> None:
        shown = self._shown(self.study)
        self.study.focus = shown[min(self.gallery.cursor, len(shown) - 1)]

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
                pen if j in own else canvas.pens.dim,
            )

    def _show_dimensions(self, study: Study, shown: list[int]) -> None:
        table = study.quality.table
        pens = self.pens
        active = self.pane == "dimensions" or bool(study.probe)
        cluster = study.probe.cluster if study.probe else study.clusters[study.focus]
        notes = {-1: ("", pens.dim)}
        if study.probe:
            title, ink = study.probe.title, _ink(table.size, (cluster,), ("rows",))
        else:
            remarks = "; ".join(
                f"{kind}: {names}"
                for kind, names in cluster_facts.column_remarks(study, study.focus).items()
            )
            title = f"compactness of {study.names[study.focus]}"
            if remarks:
                title += f"; {remarks}"
            ink = self._ink_of(study, shown)
            for j, tight in enumerate(np.nan_to_num(study.quality.tightness[study.focus]).tolist()):
                if j in cluster.columns:
                    flag = "!" if tight < LOOSE else ""
                    pen = pens.text
                else:
                    flag = "+" if tight >= COMPACT else ""
                    pen = pens.dim
                notes[j] = (f"{tight:.2f}{flag}", pens.share | BOLD if flag else pen)
        with self.dimensions.drawing() as canvas:
            self.brush.paint(canvas, self.workspace.whole, cluster.columns, ink, active, notes)
        note = self.brush.caption if self.brush.anchor is not None else ""
        if not note and (column := self.brush.column) is not None:
            note = f"{table.columns[column].name}: {_middle(table, cluster, column)}"
        self.dimensions.label(title, f"{note}; {self.brush.place}")

    def _show_shared(self, study: Study, shown: list[int]) -> None:
        rows, pens = study.quality.cells.rows, self.pens
        shares = rows.common(rows, np.array(shown), np.array(shown)) / rows.sizes[shown, None]

        def cell(row: int, column: int) -> Span:
            if not column:
                return study.names[shown[row]], pens.of(row)
            share = shares[row, column - 1]
            return (
                "·" if row == column - 1 else f"{share:.0%}",
                pens.text | BOLD if share >= 0.8 else pens.dim,
            )

        self.shared.cursor = shown.index(study.focus)
        headings = [Heading(study.names[i], 4, True) for i in shown]
        self.shared.show([Heading("", 6, True), *headings], len(shown), cell)
        self.shared.label("share of each one's rows in another")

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
            self.brush.move(across, down, far)
        else:
            self.action_next_here(int(np.sign(across + down)))

    def back(self) -> bool:
        if self.brush.back() or super().back():
            return True
        if isinstance(study := self._study(), Study) and study.probe:
            study.probe = None
            self.desk.open_soon("coverage")
            return True
        return False

    def action_next_here(self, step: int = 1) -> None:
        """Among the chosen if there are several, and else among all, from the largest."""
        study = self.study
        if order := (study.examined if study.chosen.sum() > 1 else study.by_size).tolist():
            at = order.index(study.focus) + step if study.focus in order else 0
            study.focus, study.probe = order[at % len(order)], None

    def action_previous_here(self) -> None:
        self.action_next_here(-1)

    def action_pick(self) -> None:
        if self.pane == "dimensions" or self.study.probe:
            self.brush.toggle_brush()
        else:
            self.study.toggle(np.array([self.study.focus]))

    def action_alike(self) -> None:
        study, cells = self.study, self.study.quality.cells
        own = np.array([study.focus])
        alike = jaccard(cells.common(cells, own), cells.sizes, cells.sizes[own])[study.visible, 0]
        study.choose(np.append(own, study.visible[np.argsort(-alike, kind="stable")[:4]]))
