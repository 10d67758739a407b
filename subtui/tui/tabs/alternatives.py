"""The Alternatives view, which opens first."""

import textwrap
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.discovery.result import DRIFT, NOTHING
from subtui.explain.explanation import Explained, Explanation, explain
from subtui.explain.names import MOST_NAMED
from subtui.export.pictures import clustering_plot
from subtui.export.summaries import finding
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.provenance import Discovered, Evidence
from subtui.model.text import count
from subtui.tui.bindings import view_bindings
from subtui.tui.lines import Line, Span, cut, fit, hanging, width_of
from subtui.tui.pens import BOLD
from subtui.tui.plots.rows import axes_title, draw_scatter
from subtui.tui.studied import SECTIONS, StudiedView
from subtui.tui.widgets.choices import Choices
from subtui.tui.widgets.listing import Heading, Listing, by_row
from subtui.tui.widgets.page import Page
from subtui.tui.widgets.picture import Picture
from subtui.views.alternatives import view_of
from subtui.views.ink import Colouring
from subtui.views.plots import Plot, colour_entry
from subtui.workspace.state import Key, Kind
from subtui.workspace.workbench import DISCOVERING

_VALUE = 20  # cells for a label's value, so that a long one leaves room for the others
_EVIDENCE = {Evidence.SEPARATE: "separate", Evidence.OVERLAPPING: "overlap", Evidence.NONE: "a cut"}


class AlternativesView(StudiedView):
    """How the rows group. The list has what discovery found, the table's own label columns, and
    your marks and runs. Left and right choose one, and up and down a cluster.

    Separate groups have gaps between them. Overlapping ones touch, but beat chance. If nothing
    does, the segments only cut one cloud. Each clustering is drawn in what shows it best.

    A cluster is named after the columns that mark it, and has a rule in the file's units. The
    rule fits that share of the cluster's rows; of all rows that fit it, the share under "pure"
    are in the cluster. Strength and stability run from 0 to 1, which is best."""

    BINDINGS = view_bindings(
        "alternatives",
        "fewer more count enter rename merge split export derive outliers toggle unlike run "
        "palette help",
    )
    panes = ("clusters", "clusterings", "plot", "about")

    def content(self) -> ComposeResult:
        self.clusterings = Choices("clusterings", self._pick)
        self.plot = Picture("plot", wheel=lambda turn: self.clusters.move(0, turn))
        self.clusters, self.about = (
            Listing("clusters", self._follow, self.action_enter),
            Page("about"),
        )
        self._listed: list[Key | None] = []
        self.below = Horizontal(self.clusters, self.about)
        yield from (Horizontal(self.clusterings, self.plot), self.below, self.caption)

    def hints(self) -> str:
        if not self.studied:
            return "count unlike run derive outliers"
        return (
            "fewer more count rename merge split export enter derive outliers toggle unlike run "
            "palette"
        )

    def heading(self) -> Line:
        pens, own = self.pens, self.studied
        if own is None:
            return [(self._why_none(), pens.text)]
        if not len(own):
            return [(f"{own.name} has no cluster.", pens.text)]
        sentence = self.scenery.memo.get(finding, self.workspace.prepared_for(own), own)
        line = [(sentence or "…", pens.text | BOLD)]
        if isinstance(own.provenance, Discovered):
            if own.provenance.follows_row_order:
                line.append((f" {DRIFT.capitalize()}.", pens.share))
            if self.bench.is_running(DISCOVERING):
                line.append((" Looking further…", pens.dim))
        return line

    def _why_none(self) -> str:
        background, discovery = self.bench.session.background, self.workspace.stage.discovery
        if DISCOVERING in background.running:
            return "Looking for the ways in which the rows group…"
        if discovery and discovery.complete:
            return " ".join([NOTHING, *(f"{note.capitalize()}." for note in discovery.notes)])
        why = background.failed.get(DISCOVERING, "the search for groups was stopped")
        return f"{why[0].upper()}{why[1:]}; {self.desk.key_for('count')} starts it again."

    def show(self) -> None:
        own = self.studied
        has_about = self.is_wide or self.pane == "about"
        self.lay_out([] if has_about else self.about)
        self.caption.display = bool(own) and not has_about
        most = 14 if self.is_tall else 6
        self.set_height(self.below, 3 + max(8 if has_about else 1, min(len(own or ()), most)))
        self._show_list(own)
        self._show_plot(own)
        self._show_clusters(own)

    def _show_list(self, own: Clustering | None) -> None:
        workspace, pens, keys = self.workspace, self.pens, self.keys
        self._listed, lines = [], list[Line]()
        for title, kinds in SECTIONS.items():
            if section := [key for key in keys if key.kind in kinds]:
                self._listed += [None, *section]
                lines += [[(title, pens.dim)], *map(self._entry, section)]
        key = None if own is None else workspace.key_of(own)
        titles = [i for i, each in enumerate(self._listed) if each is None]
        self.clusterings.show(lines, self._listed.index(key) if key in keys else None, titles)
        self.clusterings.label("groupings ←→")

    def _entry(self, key: Key) -> Line:
        width, table = self.clusterings.size.width - 1, self.workspace.table
        if key.kind is Kind.COLUMN:
            name, detail = key.name, f"{len(table.columns[table.find(key.name)].categories[1])}"
        else:
            clustering = self.workspace.candidates[key]
            name, detail, found = key.name, f"{len(clustering):,}", clustering.provenance
            if key.kind is Kind.FOUND and isinstance(found, Discovered):
                number = name.replace("alternative_", "").replace("segments", "").replace("_", " ")
                name = f"{number}: {count(len(clustering), 'group')}".strip(": ")
                detail = "changed" if clustering.is_corrected else _EVIDENCE[found.evidence]
                return [(f"{fit(name, width - len(detail) - 2)} {detail}", 0)]
        detail += " groups" if width > 30 else ""
        return [(f"{fit(name, width - len(detail) - 2)} {detail}", 0)]

    def _show_plot(self, own: Clustering | None) -> None:
        if own:
            projection = self.scenery.picture_of(own)
            ink = self.scenery.ink(self.scenery.colouring_of(own))
        else:
            projection = self.scenery.overview() if self.workspace.table.features else None
            ink = self.scenery.ink(self.scenery.plain)
        with self.plot.drawing() as canvas:
            draw_scatter(canvas, projection, ink)
        title = axes_title(projection, self.plot.size.width) if projection else ""
        self.plot.label(title, projection.caption if projection else "")

    def _show_clusters(self, own: Clustering | None) -> None:
        if not own:
            self.clusters.show(
                [], 0, by_row(lambda _: []), "No cluster yet." if own is None else ""
            )
            self.clusters.label("clusters")
            self.about.show([])
            return
        pens, titles, table = self.pens, self.scenery.named(own).titles, self.workspace.table
        told = self.scenery.explanation(own) if len(own) <= MOST_NAMED else None
        colouring = self.scenery.colouring_of(own)

        def row(at: int) -> Line:
            entry = colour_entry(colouring, own.clusters[at].rows)
            key, pen = ("·", pens.text) if entry is None else (pens.key(entry), pens.of(entry))
            size = f"{len(own.clusters[at].rows):,}"
            cells = [(key, pen), (titles[at], pen), (size, pens.text)]
            if not told or not (rule := told.clusters[at].rule).conditions:
                columns = (
                    table.title(own.clusters[at].columns[:12]) if len(own) > MOST_NAMED else ""
                )
                return [*cells, (columns, pens.dim), ("", 0), ("", 0)]
            shares = (f"{share:.0%}" for share in (rule.recall, rule.precision))
            return [
                *cells,
                (rule.spelled(table), pens.text),
                *((each, pens.dim) for each in shares),
            ]

        names = min(self.clusters.size.width * 2 // 5, max(4, *map(width_of, titles[:MOST_NAMED])))
        sizes = max(4, len(f"{max(len(each.rows) for each in own.clusters[:MOST_NAMED]):,}"))
        shares = Heading("fits", 4, True), Heading("pure", 4, True)
        self.clusters.cursor = at = self.cluster_in_focus() or 0
        leading = Heading("", 1, bars=True), Heading("name", names), Heading("rows", sizes, True)
        self.clusters.show([*leading, Heading("rule", 0), *shares], len(own), by_row(row))
        self.clusters.label(
            f"clusters of {own.name}",
            " ".join(filter(None, [self._left_out(told), self.clusters.place])),
        )
        parts = self._facts(own, told.clusters[at]) if told else {}
        self.about.label(cut(titles[at], self.about.size.width - 4))
        self.about.show(
            [
                line
                for name, text in parts.items()
                for line in hanging((f"{name:<10}", pens.dim), text, self.about.room, pens.text)
            ]
        )
        is_cut = width_of(parts.get("rule", "")) > self.clusters.width_of(3)
        self.caption.show(self._caption(parts, is_cut))

    def _caption(self, facts: dict[str, str], has_rule: bool) -> Line:
        """As many of the facts as fit whole on two lines; the first is cut if need be."""
        line, width = list[Span](), self.size.width - 2
        for name, text in facts.items():
            said = "".join(part for part, _ in line)
            fits = len(textwrap.wrap(f"{said}{name} {text}", max(width, 1))) <= 2
            if (name != "rule" or has_rule) and (fits or not line):
                shown = text if fits else cut(text, 3 * width // 2)
                line += [(f"{name} ", self.pens.dim), (f"{shown}  ", self.pens.text)]
        return line

    @staticmethod
    def _left_out(told: Explanation | None) -> str:
        amounts = (
            {"in no cluster": told.unclustered, "not assessed": told.not_assessed} if told else {}
        )
        return ", ".join(
            f"{count(amount, 'row')} {words}" for words, amount in amounts.items() if amount
        )

    def _facts(self, own: Clustering, told: Explained) -> dict[str, str]:
        table, found = self.workspace.table, own.provenance
        rich = (
            f"{table.columns[each.column].name} = {cut(each.value, _VALUE)} ({each.inside:.0%})"
            for each in told.rich_in[:3]
            if len(each.value) <= 2 * _VALUE  # a longer one is a note, and no class
        )
        facts = {
            "rule": told.rule.spelled(table),
            "rich in": ", ".join(rich),
            "typical": "; ".join(map(table.row_name, told.typical[:3])),
        }
        if isinstance(found, Discovered) and found.evidence is not Evidence.NONE:
            figures = f"strength {found.strength:.2f}, stability {found.stability:.2f}"
            facts["evidence"] = "" if own.is_corrected else figures
        return {name: text for name, text in facts.items() if text}

    def plots(self) -> Sequence[Plot]:
        own = self.required
        ink = self.scenery.ink(Colouring.of(self.scenery.named(own)))
        return [clustering_plot(self.workspace.stage_of(own), own, ink)]

    def text(self) -> str:
        told = explain(self.workspace.prepared_for(self.required), self.required)
        return told.clusters[self.cluster_in_focus() or 0].rule.spelled(self.workspace.table)

    def _pick(self, line: int) -> None:
        self.bench.look(result=self._listed[line], cluster=0)

    def _follow(self) -> None:
        self.bench.look(cluster=self.clusters.cursor)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if across:
            self.action_next(across)
        else:
            (self.clusters if self.pane == "plot" else self.pane_in_focus).move(0, down, far)

    def action_fewer(self) -> None:
        self.desk.step_level(-1)

    def action_more(self) -> None:
        self.desk.step_level(1)

    async def action_enter(self) -> None:
        if self.pane == "clusterings":
            self.pane = "clusters"
        else:
            await self.desk.open("profile")

    async def action_inspect(self) -> None:
        own = self.required
        if not (columns := view_of(self.workspace.prepared_for(own), own)):
            raise InputError("it lies in text columns, and only numbers can be inspected")
        picture = self.scenery.picture_of(own)
        self.bench.look(focus=picture.subspace if picture and picture.axes else columns)
        self.colour_by_it()
        await super().action_inspect()
