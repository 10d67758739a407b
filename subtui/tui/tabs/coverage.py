"""The Coverage view."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from subtui.model.clustering import Cluster
from subtui.model.errors import InputError
from subtui.tui.bindings import view_bindings
from subtui.tui.facts import cluster as cluster_facts
from subtui.tui.judging import JudgingView
from subtui.tui.lines import Line, width_of
from subtui.tui.plots import plotting
from subtui.tui.widgets.listing import Heading, Listing, by_row
from subtui.views.coverage import (
    CHARTS,
    COLUMNS,
    OBJECTS,
    SIZES,
    WIDTHS,
    Bar,
    Chart,
    chart_of,
    passing,
    row_bars,
)
from subtui.views.plots import Bars, Plot
from subtui.workspace.selection import Mode
from subtui.workspace.study import Probe, Study

_TITLES = {
    SIZES: "clusters by their rows",
    WIDTHS: "clusters by their columns",
    OBJECTS: "rows by their share of clusters",
    COLUMNS: "clusters that have each column",
}
_HEADERS = {
    SIZES: ("rows", "clusters"),
    WIDTHS: ("columns", "clusters"),
    OBJECTS: ("in clusters", "rows"),
    COLUMNS: ("column", "clusters"),
}
_IDS = {name: name.replace(" ", "-") for name in CHARTS}
_BARS_AT_ONCE = 50  # about a screen of them


@lru_cache(16)
def _bars(chart: Chart, width: int, page: int) -> list[str]:
    """What passes the filters is tall, and the rest of the whole result is low."""
    most, own = (
        max(chart.totals.max(), chart.counts.max(), 1),
        slice(page * _BARS_AT_ONCE, (page + 1) * _BARS_AT_ONCE),
    )
    passed = plotting.bars(chart.counts[own] / most, width)
    if (chart.counts[own] >= chart.totals[own]).all():
        return passed
    whole = plotting.bars(chart.totals[own] / most, width, "▂")
    return [tall + low[len(tall) :] for tall, low in zip(passed, whole, strict=True)]


class CoverageView(JudgingView):
    """How large the clusters and their subspaces are, and how much of the table they cover. Many
    rows in a large share of the clusters means heavy overlap. A column that no cluster has may hold
    structure that the algorithm missed.

    Space makes a bar a filter for the other charts and views: the tall part of each bar is what
    passes, and the rest is the whole result. Filtering by a column turns that chart into the
    columns that occur with it. A bar of rows keeps the clusters that hold any of them."""

    BINDINGS = view_bindings("coverage", "toggle enter unfilter next_pane maximise next help")
    panes = tuple(_IDS.values())

    def content(self) -> ComposeResult:
        self.charts = {name: Listing(id, on_open=self.action_pick) for name, id in _IDS.items()}
        self.largest = Listing("largest")
        sizes, widths, rows, columns = self.charts.values()
        yield Horizontal(Vertical(sizes, rows), Vertical(widths, columns), self.largest)

    def hints(self) -> str:
        return "toggle enter unfilter next_pane maximise next"

    def show_study(self, study: Study) -> None:
        self.lay_out([] if self.is_wide else self.largest)
        for name in CHARTS:
            self._show_chart(study, name)
        listed, pens = study.by_size, self.pens
        cells = by_row(lambda at: cluster_facts.list_line(study, listed[at], pens))
        self.largest.show(cluster_facts.list_headings(study), len(listed), cells)
        self.largest.label(
            "the largest clusters that pass" if study.filters else "the largest clusters"
        )

    def _show_chart(self, study: Study, name: str) -> None:
        chart, pens, listing = (
            chart_of(study.quality, name, study.filters),
            self.pens,
            self.charts[name],
        )
        what, counted = _HEADERS[name]
        lead = min(
            listing.size.width // 3,
            max(len(what), *(width_of(each.label) + 1 for each in chart.bars[:200])),
        )
        digits = max(len(counted), len(f"{chart.totals.max():,}"))
        room = listing.size.width - lead - digits - 5

        def row(at: int) -> Line:
            own, is_unused = chart.bars[at], name == OBJECTS and at == 0
            is_chosen, text = own in study.filters, pens.text if chart.counts[at] else pens.dim
            pen = pens.selected if is_chosen else pens.share if is_unused else pens.accent
            bar = _bars(chart, room, at // _BARS_AT_ONCE)[at % _BARS_AT_ONCE]
            return [
                (f"{'●' if is_chosen else ''}{own.label}", text),
                (f"{chart.counts[at]:,}", text),
                (bar, pen),
            ]

        headings = [
            Heading(what, max(lead, 1), True),
            Heading(counted, digits, True),
            Heading("", 0, bars=True),
        ]
        listing.show(headings, len(chart.bars), by_row(row))
        chosen = [each.label for each in study.filters if each.chart == COLUMNS == name]
        covered = study.quality.overall[
            "object_coverage" if name == OBJECTS else "dimension_coverage"
        ]
        note = f"{covered:.0%} covered" if name in (OBJECTS, COLUMNS) else ""
        title = f"columns that occur with {', '.join(chosen)}" if chosen else _TITLES[name]
        listing.label(title, f"{note} {listing.place}".strip())

    def plots(self) -> Sequence[Plot]:
        charts = {name: chart_of(self.study.quality, name, self.study.filters) for name in CHARTS}
        return [
            Bars(_TITLES[name], [each.label for each in chart.bars], chart.counts)
            for name, chart in charts.items()
        ]

    def _bar(self) -> tuple[Bar, int]:
        """The bar under the cursor, and its height in the whole result."""
        name = CHARTS[self.panes.index(self.pane)]
        chart = chart_of(self.study.quality, name, self.study.filters)
        at = min(self.charts[name].cursor, len(chart.bars) - 1)
        return chart.bars[at], chart.totals[at]

    def move(self, across: int, down: int, far: bool = False) -> None:
        super().move(0, down, far)
        self.action_next_pane(across)

    def back(self) -> bool:
        if super().back():
            return True
        if isinstance(study := self._study(), Study) and study.filters:
            study.toggle_filter(study.filters[-1])
            return True
        return False

    def action_pick(self) -> None:
        own, study = self._bar()[0], self.study
        if own.chart == OBJECTS and own not in study.filters:
            rows = study.quality.table.rows[row_bars(study.quality) == own.index]
            self.select(rows, Mode.REPLACE)
        if (own.chart, own.index) != (OBJECTS, 0):
            study.toggle_filter(own)

    async def action_enter(self) -> None:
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
        await self.desk.open("dna")
