"""The Coverage tab."""

from collections.abc import Sequence

import numpy as np

from subtui.model.clustering import Cluster
from subtui.model.errors import InputError
from subtui.tui.canvas import Canvas, Line, fit, width_of
from subtui.tui.studying import StudyTab
from subtui.tui.tab import Host
from subtui.tui.widgets.cluster_facts import HEADER, list_line
from subtui.tui.widgets.lister import Lister
from subtui.views.coverage import (
    CHARTS,
    COLUMNS,
    OBJECTS,
    SIZES,
    WIDTHS,
    Bar,
    chart_of,
    passing,
    row_bars,
)
from subtui.views.plots import Bars, Plot
from subtui.workspace.scenery import Scenery
from subtui.workspace.selection import Mode
from subtui.workspace.study import Probe, Study
from subtui.workspace.workbench import Workbench

_TITLES = {
    SIZES: "clusters by their rows",
    WIDTHS: "clusters by their columns",
    OBJECTS: "rows, in what share of the clusters",
    COLUMNS: "clusters that have each column",
}


class CoverageTab(StudyTab):
    """How large the clusters and their subspaces are, and how much of the table they cover. Many
    rows in a large share of the clusters means heavy overlap. A column that no cluster has may hold
    structure that the algorithm missed.

    Space makes a bar a filter for the other charts and tabs: the tall part of each bar is what
    passes, and the rest is the whole result. Filtering by a column turns that chart into the
    columns that occur with it. A bar of rows keeps the clusters that hold any of them."""

    name = "coverage"
    panes = CHARTS

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.listers = {name: Lister() for name in CHARTS}

    def hints(self) -> str:
        return "toggle enter unfilter next_pane maximise next"

    def paint_study(self, canvas: Canvas, study: Study) -> None:
        places = canvas.tiles(2, 2) if canvas.width >= 56 and canvas.height >= 12 else []
        if places and canvas.height >= 36:
            left, right = canvas.tiles(2, 1)
            right, listed = right.above(
                min(len(study.quality.table.features) + 2, right.height * 2 // 3)
            )
            places = [*left.tiles(1, 3), right]
            if not self.maximised:
                self._paint_passing(listed, study)
        for name, place in self.arrange(canvas, **dict(zip(CHARTS, places, strict=False))).items():
            self._paint_chart(place, study, name)

    @staticmethod
    def _paint_passing(canvas: Canvas, study: Study) -> None:
        inner = canvas.frame(
            "the largest clusters that pass" if study.filters else "the largest clusters"
        )
        inner.text(0, 0, HEADER, canvas.theme.dim)
        for y, cluster in enumerate(study.by_size[: inner.height], 1):
            inner.line(0, y, list_line(study, cluster, canvas))

    def _paint_chart(self, canvas: Canvas, study: Study, name: str) -> None:
        chart = chart_of(study.quality, name, study.filters)
        theme = canvas.theme
        lister = self.listers[name]
        chosen = [each.label for each in study.filters if each.chart == COLUMNS == name]
        title = f"columns that occur with {', '.join(chosen)}" if chosen else _TITLES[name]
        covered = study.quality.overall[
            "object_coverage" if name == OBJECTS else "dimension_coverage"
        ]
        note = f"{covered:.0%} covered" if name in (OBJECTS, COLUMNS) else ""
        lister.resize(len(chart.bars))
        inner = canvas.frame(
            title,
            self.pane == name,
            note=note,
            corner=lister.place if len(chart.bars) > canvas.height - 2 else "",
        )
        lead = min(inner.width // 3, max(width_of(each.label) for each in chart.bars[:200]))
        most = int(max(chart.totals.max(), chart.counts.max(), 1))
        digits = len(f"{most:,}")
        room = max(1, inner.width - lead - digits - 5)

        def line(at: int) -> Line:
            own, unused = chart.bars[at], name == OBJECTS and at == 0
            passed, whole = (
                -(-room * int(each[at]) // most) for each in (chart.counts, chart.totals)
            )
            bright, rest = "▆" * passed, "▂" * (whole - passed)
            pen = (
                theme.selected if own in study.filters else theme.share if unused else theme.accent
            )
            label = (
                f"{'●' if own in study.filters else ' '}{fit(own.label, lead, True)} "
                f"{chart.counts[at]:>{digits},} "
            )
            return [
                (label, theme.text if chart.counts[at] else theme.dim),
                (bright, pen),
                (rest, theme.line),
            ]

        lister.paint(inner, len(chart.bars), line, self.pane == name)

    def plots(self) -> Sequence[Plot]:
        charts = {name: chart_of(self.study.quality, name, self.study.filters) for name in CHARTS}
        return [
            Bars(_TITLES[name], [each.label for each in chart.bars], chart.counts)
            for name, chart in charts.items()
        ]

    def _bar(self) -> tuple[Bar, int]:
        """The bar under the cursor, and its height in the whole result."""
        chart = chart_of(self.study.quality, self.pane, self.study.filters)
        lister = self.listers[self.pane]
        lister.resize(len(chart.bars))
        return chart.bars[lister.cursor], chart.totals[lister.cursor]

    def move(self, across: int, down: int, far: bool = False) -> None:
        self._bar()
        self.listers[self.pane].move(down, far)
        self.do_next_pane(across)

    def back(self) -> bool:
        if super().back():
            return True
        if isinstance(study := self._study(), Study) and study.filters:
            study.toggle_filter(study.filters[-1])
            return True
        return False

    def do_toggle(self) -> None:
        own, study = self._bar()[0], self.study
        if own.chart == OBJECTS and own not in study.filters:
            rows = study.quality.table.rows[row_bars(study.quality) == own.index]
            self.select(rows, Mode.REPLACE)
        if (own.chart, own.index) != (OBJECTS, 0):
            study.toggle_filter(own)

    def do_enter(self) -> None:
        (own, total), study = self._bar(), self.study
        table = study.quality.table
        if own.chart == COLUMNS and not total:
            study.probe = Probe(
                f"{own.label}, which no cluster has", Cluster(table.rows, (own.index,))
            )
        elif not total:
            raise InputError("this bar is empty")
        elif own.chart == OBJECTS:
            rows = table.rows[row_bars(study.quality) == own.index]
            study.probe = Probe(f"the {len(rows):,} {own} of the clusters", Cluster(rows, ()))
        else:
            study.choose(np.flatnonzero(passing(study.quality, [own])))
        self.host.open("dna")
