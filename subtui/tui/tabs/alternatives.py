"""The Alternatives tab."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from subtui.discovery.result import DRIFT, NOTHING, Alternative
from subtui.discovery.unlike import known_classes
from subtui.explain.explanation import Explanation, explain, witnesses
from subtui.export.pictures import clustering_plot
from subtui.model.agreement import cross_table, nmi
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering, from_column
from subtui.model.errors import InputError
from subtui.model.provenance import Evidence
from subtui.model.table import Role, Subspace
from subtui.model.text import count
from subtui.tui.canvas import Canvas, Line, fit, width_of
from subtui.tui.dialogs import Picker
from subtui.tui.tab import Host, Tab
from subtui.tui.theme import BOLD, letter
from subtui.tui.widgets.card import split_names
from subtui.tui.widgets.cross import Cross
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.lister import Lister, hanging
from subtui.tui.widgets.plot import draw_rows
from subtui.views.alternatives import clustering_projection, view_of
from subtui.views.ink import Colouring, Ink
from subtui.views.plots import Plot
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.workbench import DISCOVERING, Needs, Workbench

_MAX_CLASSES = 200  # of a label column; more make no cross-table
_NMI_ROWS = 50_000  # more would not change its two decimals


@lru_cache(256)
def _crossed(own: Clustering, partner: Clustering) -> tuple[Array, float]:
    """The rows in each pair of clusters, and the NMI."""
    counts, step = np.zeros((len(own), len(partner)), int), 1 + own.size // _NMI_ROWS
    found = cross_table(own.labels, partner.labels)
    counts[: len(found), : found.shape[1]] = found
    return counts, nmi(own.labels[::step], partner.labels[::step])


class AlternativesTab(Tab):
    """The different ways in which the rows cluster, best first, each drawn in its own columns.
    Separate clusters have gaps between them; overlapping ones touch, but beat chance. If nothing
    does, the segments are a cut of one cloud. Strength is how empty the valleys between the
    clusters are, and stability how well they come back in other samples of the rows. 1 is best.

    Many columns, or categories, are drawn on the two axes that part the clusters best.

    Each cluster has a rule in the file's units. Of the rows that fit the rule, P (precision) are in
    the cluster; R (recall) of the cluster's rows fit it.

    The cross-table counts the rows in each pair of clusters, and its cells select them. NMI is 0
    for unrelated clusterings and 1 for the same; each card has its NMI with the one in focus."""

    name = "alternatives"
    panes = ("cards", "clusters", "cross")

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.gallery, self.lister, self.cross = Gallery(), Lister(), Cross()
        self.partner: Clustering | None = None

    def hints(self) -> str:
        if not self._found:
            return "open_groups open_results"
        return f"enter {'inspect' if self._view else ''} compare adopt export unlike next_pane"

    def colouring(self) -> Colouring:
        return Colouring.none(0)

    def needs(self) -> Needs:
        return Needs(discovery=True)

    @property
    def _found(self) -> tuple[Alternative, ...]:
        return self.workspace.stage.answers

    @property
    def _view(self) -> Subspace:
        return view_of(self.workspace.prepared, self._own)

    @property
    def _own(self) -> Alternative:
        if not (found := self._found):
            raise InputError("there is no alternative")
        return found[min(self.gallery.cursor, len(found) - 1)]

    def _labels(self) -> list[int]:
        table = self.workspace.table
        return [
            j
            for j in table.having(Role.LABEL)
            if 1 < len(table.columns[j].categories[1]) <= _MAX_CLASSES
        ]

    def _partners(self) -> list[Clustering]:
        """Not the columns that it was built from, which agree with it by construction."""
        table, others = self.workspace.table, witnesses(self.workspace.table, self._own)
        labels = filter(len, (from_column(table, j) for j in self._labels() if j in others))
        agreeing = sorted(labels, key=lambda label: -_crossed(self._own, label)[1])
        return [*(each for each in self._found if each is not self._own), *agreeing]

    def _partner(self) -> Clustering | None:
        partners = self._partners()
        return self.partner if self.partner in partners else next(iter(partners), None)

    def paint(self, canvas: Canvas) -> None:
        if not self._found:
            canvas.notice(self._why_empty())
            return
        if warning := self._warning():
            banner, canvas = canvas.above(1)
            banner.line(1, 0, [(fit(warning, banner.width - 1), canvas.theme.accent)])
        wanted = 7 + max(len(each) for each in self._found)
        lower = 18 if canvas.height >= 36 else min(wanted, canvas.height - 9)
        cards, below = canvas.above(-lower if canvas.height >= 18 else canvas.height)
        clusters, cross = below.beside(-below.width * 2 // 5 if below.width >= 130 else below.width)
        if self.pane == "cross" and not cross:
            clusters, cross = cross, clusters
        painters = {
            "cards": self._paint_cards,
            "clusters": self._paint_clusters,
            "cross": self._paint_cross,
        }
        for name, place in self.arrange(
            canvas, cards=cards, clusters=clusters, cross=cross
        ).items():
            painters[name](place)

    def _warning(self) -> str:
        if self._own.provenance.evidence is Evidence.NONE:
            return "Nothing beats chance. These segments are only a cut of one cloud."
        return f"{DRIFT.capitalize()}." if self._own.provenance.follows_row_order else ""

    def _why_empty(self) -> str:
        background, discovery = self.bench.session.background, self.workspace.stage.discovery
        if DISCOVERING in background.running:
            return "Looking for the ways the rows cluster…\nEsc stops."
        if discovery and discovery.complete:
            return "\n".join([NOTHING, *discovery.notes, "", "0 shows the columns."])
        return (
            f"{background.failed.get(DISCOVERING, 'The discovery was stopped.')}\nn runs it again."
        )

    def _paint_cards(self, canvas: Canvas) -> None:
        workspace, found = self.workspace, self._found
        for index, place in self.gallery.arrange(canvas, len(found), self.maximised, lambda: None):
            each, own = found[index], self._own
            figures = (
                (
                    "one cloud"
                    if each.provenance.evidence is Evidence.NONE
                    else str(each.provenance.evidence)
                )
                if each is own
                else f"NMI {_crossed(own, each)[1]:.2f}"
            )
            top, rest = split_names(
                each.provenance.telling, place.width - 8, place.width - 8 - len(figures)
            )
            pen = canvas.theme.accent if each is own else None
            inner = place.frame(
                f"{index + 1} {top}", each is own and self.pane == "cards", pen, rest, figures
            )
            draw_rows(
                inner,
                self.scenery.memo.get(
                    clustering_projection, workspace.prepared, each, workspace.settings.projection
                ),
                self._ink(each),
            )

    def _paint_clusters(self, canvas: Canvas) -> None:
        own = self._own
        theme = canvas.theme
        table = self.workspace.table
        active = self.pane == "clusters"
        told = self.scenery.memo.get(explain, self.workspace.prepared, own)
        place = f"{self._found.index(own) + 1} of {len(self._found)}"
        figures = (
            f"strength {own.provenance.strength:.2f}, stability {own.provenance.stability:.2f}"
        )
        noun = (
            "segment"
            if own.provenance.evidence is Evidence.NONE
            else f"{own.provenance.evidence} cluster"
        )
        title = f"{place}: {count(len(own), noun)}, {figures}"
        if not told:
            canvas.frame(title, active).notice("…")
            return
        amounts = {"in no cluster": told.unclustered, "not assessed": told.not_assessed}
        left_out = [f"{amount:,} {words}" for words, amount in amounts.items() if amount]
        agrees = ", ".join(f"{table.columns[j].name} {value:.2f}" for j, value in told.agrees[:3])
        inner = canvas.frame(
            title, active, note=agrees and f"NMI with {agrees}", corner=", ".join(left_out)
        )
        self.lister.resize(len(told.clusters))
        rules = [each.rule.spelled(table) for each in told.clusters]
        room = min(inner.width - 23, max(map(width_of, rules)) + 1)
        about = self._about(told, inner, width_of(rules[self.lister.cursor]) > room)
        listed, below = inner.above(
            min(len(told.clusters) + 1 + (inner.height > 12), max(4, inner.height - len(about)))
        )

        def line(at: int) -> Line:
            each = told.clusters[at]
            tag = letter(each.label).lower() if theme.mono else "■"
            figures = f" {each.rule.precision:.2f} {each.rule.recall:.2f}"
            return [
                (f"{tag}{each.label:<2}{each.size:>7,} ", theme.of(each.label)),
                (fit(rules[at], room), theme.text),
                (figures, theme.dim),
            ]

        self.lister.paint(
            listed, len(told.clusters), line, active, f"      rows {fit('rule', room)}    P    R"
        )
        for y, text in enumerate(about):
            below.line(1, y, text)

    def _about(self, told: Explanation, canvas: Canvas, with_rule: bool) -> list[Line]:
        each, table, theme = told.clusters[self.lister.cursor], self.workspace.table, canvas.theme
        rich = [
            f"{e.value} ({e.inside:.0%})"
            if len(e.value) > 7
            else f"{table.columns[e.column].name} = {e.value} ({e.inside:.0%})"
            for e in each.rich_in
        ]
        parts = {
            "rule": each.rule.spelled(table) if with_rule else "",
            "rich in": ", ".join(rich),
            "typical": "; ".join(map(table.row_name, each.typical)),
        }
        most = 2 if canvas.height < 14 else 5
        lead = theme.of(each.label) | BOLD
        return [
            line
            for name, text in parts.items()
            if text
            for line in hanging((name.ljust(8), lead), text, canvas.width - 2, theme.text)[:most]
        ]

    def _paint_cross(self, canvas: Canvas) -> None:
        active = self.pane == "cross"
        if (partner := self._partner()) is None:
            canvas.frame("cross-table", active).notice(
                "There is no other alternative, and no label."
            )
            return
        counts, agreement = _crossed(self._own, partner)
        inner = canvas.frame(
            f"↓ {self._own.name}  → {partner.name}",
            active,
            note=f"NMI {agreement:.2f}",
            corner="w changes",
        )
        self.cross.paint(inner, counts, self._own.names, partner.names, active)

    def plots(self) -> Sequence[Plot]:
        shown = self._found[self.gallery.in_view.start : self.gallery.in_view.stop]
        return [clustering_plot(self.workspace.stage, each, self._ink(each)) for each in shown]

    def _ink(self, alternative: Alternative) -> Ink:
        return self.scenery.ink(self.scenery.colouring_of(alternative))

    def text(self) -> str:
        clusters = explain(self.workspace.prepared, self._own).clusters
        shown = clusters[self.lister.cursor :][:1] if self.pane == "clusters" else clusters
        return "\n".join(each.rule.spelled(self.workspace.table) for each in shown)

    def move(self, across: int, down: int, far: bool = False) -> None:
        if self.pane == "cross":
            self.cross.move(across, down)
        elif across or (self.pane == "cards" and self.gallery.down > 1):
            self.gallery.move(across, down, far)
            self.lister.cursor = 0
        else:
            self.lister.move(down if self.pane == "clusters" else 0, far)
            self.pane = "clusters"

    def back(self) -> bool:
        if super().back():
            return True
        was, self.pane = self.pane, "cards"
        return was != "cards"

    def _rows(self) -> Array:
        labels = self._own.labels
        if self.pane == "cross" and (partner := self._partner()) is not None:
            return np.flatnonzero(
                (labels == self.cross.row) & (partner.labels == self.cross.column)
            )
        return self._own.clusters[min(self.lister.cursor, len(self._own) - 1)].rows

    def do_enter(self) -> None:
        if self.pane == "cards":
            self.pane = "clusters"
        else:
            self.select(self._rows())

    def do_toggle(self) -> None:
        self.bench.edit(edits.toggle, self._rows())

    def do_inspect(self) -> None:
        if not self._view:
            raise InputError("it lies in text columns, and only numbers can be inspected")
        self.bench.look(focus=self._view, colour=self.workspace.key_of(self._own))
        super().do_inspect()

    def do_adopt(self) -> None:
        self.bench.edit(edits.adopt, self._own)
        self.bench.look(focus=self._view)
        self.host.say(
            f"{count(len(self._own), 'cluster')} marked; m moves selected rows into one, u undoes"
        )

    def do_compare(self) -> None:
        if not (partners := self._partners()):
            raise InputError("there is no other alternative, and no label")
        choices = [
            (each.name, f"NMI {_crossed(self._own, each)[1]:.2f}", each) for each in partners
        ]

        def pick(partner: Clustering) -> None:
            self.partner, self.pane = partner, "cross"

        self.host.ask(Picker(f"cross {self._own.name} with", choices, pick))

    def do_unlike(self) -> None:
        table = self.workspace.table
        choices: list[tuple[str, str, str | None]] = [("nothing", "find every grouping", None)]
        choices += [(name, "a known grouping", name) for name in table.names(self._labels())]

        def look(name: str | None) -> None:
            self.bench.edit(edits.set_unlike, name and known_classes(table, name)[0])
            self.bench.abandon(DISCOVERING)

        self.host.ask(Picker("look for groupings unlike", choices, look))
