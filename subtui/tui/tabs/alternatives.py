"""The Alternatives tab."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from subtui.discovery.alternative import DRIFT, NOTHING, Alternative, Evidence
from subtui.discovery.explanation import Explanation, explain
from subtui.discovery.unlike import known_classes
from subtui.model.agreement import cross_table, nmi
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Role, Table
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
from subtui.views.alternatives import alternative_projection
from subtui.views.ink import Colouring
from subtui.views.plots import Plot, rows_plot
from subtui.workspace.exploration import DISCOVERING
from subtui.workspace.workspace import Workspace

Partner = Alternative | int
"""Another alternative, or a label column."""
_MAX_CLASSES = 200


def _classes(table: Table, partner: Partner) -> tuple[str, Array, Sequence[str]]:
    if isinstance(partner, int):
        return table.columns[partner].name, *table.columns[partner].categories
    return partner.name, partner.labels, list(map(str, range(partner.labels.max() + 1)))


@lru_cache(256)
def _crossed(table: Table, own: Alternative, partner: Partner) -> tuple[Array, float]:
    _, codes, names = _classes(table, partner)
    counts, step = cross_table(own.labels, codes), 1 + table.size // 50_000
    return np.pad(counts, ((0, 0), (0, max(0, len(names) - counts.shape[1])))), nmi(
        own.labels[::step], codes[::step]
    )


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

    def __init__(self, workspace: Workspace, host: Host) -> None:
        super().__init__(workspace, host)
        self.gallery, self.lister, self.cross = Gallery(), Lister(), Cross()
        self.partner: Partner | None = None

    def hints(self) -> str:
        if not self._found:
            return "open_groups open_results"
        return f"enter {'inspect' if self._own.view else ''} compare adopt export unlike next_pane"

    def colouring(self) -> Colouring:
        return Colouring.none(0)

    @property
    def _found(self) -> tuple[Alternative, ...]:
        discovery = self.workspace.exploration.need_discovery()
        return discovery.answers if discovery else ()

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

    def _partners(self) -> list[Partner]:
        """Not the columns that it was built from, which agree with it by construction."""
        table, built_from = self.workspace.table, self._own.labeller.names
        labels = (j for j in self._labels() if table.columns[j].name not in built_from)
        agreeing = sorted(labels, key=lambda j: -_crossed(table, self._own, j)[1])
        return [*(each for each in self._found if each is not self._own), *agreeing]

    def _partner(self) -> Partner | None:
        partners = self._partners()
        return self.partner if self.partner in partners else next(iter(partners), None)

    def paint(self, canvas: Canvas) -> None:
        if not self._found:
            canvas.notice(self._why_empty())
            return
        if warning := self._warning():
            banner, canvas = canvas.above(1)
            banner.line(1, 0, [(fit(warning, banner.width - 1), canvas.theme.accent)])
        wanted = 7 + max(len(each.clustering) for each in self._found)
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
        if self._own.evidence is Evidence.NONE:
            return "Nothing beats chance. These segments are only a cut of one cloud."
        return f"{DRIFT.capitalize()}." if self._own.follows_row_order else ""

    def _why_empty(self) -> str:
        jobs, discovery = self.workspace.session.jobs, self.workspace.exploration.discovery
        if DISCOVERING in jobs.running:
            return "Looking for the ways the rows cluster…\nEsc stops."
        if discovery and discovery.complete:
            return "\n".join([NOTHING, *discovery.notes, "", "0 shows the columns."])
        return f"{jobs.failed.get(DISCOVERING, 'The discovery was stopped.')}\nn runs it again."

    def _paint_cards(self, canvas: Canvas) -> None:
        workspace, found = self.workspace, self._found
        for index, place in self.gallery.arrange(canvas, len(found), self.maximised, lambda: None):
            each, own = found[index], self._own
            figures = (
                ("one cloud" if each.evidence is Evidence.NONE else str(each.evidence))
                if each is own
                else f"NMI {_crossed(workspace.table, own, each)[1]:.2f}"
            )
            top, rest = split_names(
                workspace.table.names(each.telling), place.width - 8, place.width - 8 - len(figures)
            )
            pen = canvas.theme.accent if each is own else None
            inner = place.frame(
                f"{index + 1} {top}", each is own and self.pane == "cards", pen, rest, figures
            )
            draw_rows(
                inner,
                workspace.memo.get(
                    alternative_projection, workspace.prepared, each, workspace.settings.projection
                ),
                workspace.ink(workspace.colouring_of(each.clustering)),
            )

    def _paint_clusters(self, canvas: Canvas) -> None:
        own = self._own
        theme = canvas.theme
        table = self.workspace.table
        active = self.pane == "clusters"
        told = self.workspace.memo.get(explain, self.workspace.prepared, own)
        place = f"{self._found.index(own) + 1} of {len(self._found)}"
        figures = f"strength {own.strength:.2f}, stability {own.stability:.2f}"
        noun = "segment" if own.evidence is Evidence.NONE else f"{own.evidence} cluster"
        title = f"{place}: {count(len(own.clustering), noun)}, {figures}"
        if not told:
            canvas.frame(title, active).notice("…")
            return
        left_out = [f"{told.unclustered:,} in no cluster"] * bool(told.unclustered) + [
            f"{told.not_assessed:,} not assessed"
        ] * bool(told.not_assessed)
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
            "rule": each.rule.spelled(table) * with_rule,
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
        table, active = self.workspace.table, self.pane == "cross"
        if (partner := self._partner()) is None:
            canvas.frame("cross-table", active).notice(
                "There is no other alternative, and no label."
            )
            return
        name, _, names = _classes(table, partner)
        counts, agreement = _crossed(table, self._own, partner)
        inner = canvas.frame(
            f"↓ {self._own.name}  → {name}", active, note=f"NMI {agreement:.2f}", corner="w changes"
        )
        self.cross.paint(inner, counts, list(map(str, range(len(counts)))), names, active)

    def plots(self) -> Sequence[Plot]:
        workspace = self.workspace
        return [
            rows_plot(
                alternative_projection(workspace.prepared, each, workspace.settings.projection),
                workspace.ink(workspace.colouring_of(each.clustering)),
            )
            for each in self._found
        ]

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
            self.lister.move(down * (self.pane == "clusters"), far)
            self.pane = "clusters"

    def back(self) -> bool:
        if super().back():
            return True
        was, self.pane = self.pane, "cards"
        return was != "cards"

    def _rows(self) -> Array:
        labels = self._own.labels
        if self.pane == "cross" and (partner := self._partner()) is not None:
            codes = _classes(self.workspace.table, partner)[1]
            return np.flatnonzero((labels == self.cross.row) & (codes == self.cross.column))
        return self._own.clustering.clusters[
            min(self.lister.cursor, len(self._own.clustering) - 1)
        ].rows

    def do_enter(self) -> None:
        if self.pane == "cards":
            self.pane = "clusters"
        else:
            self.workspace.selection.select(self._rows())

    def do_toggle(self) -> None:
        self.workspace.selection.toggle(self._rows())

    def do_inspect(self) -> None:
        if not self._own.view:
            raise InputError("it lies in text columns, and only numbers can be inspected")
        self.workspace.focus, self.workspace.colour_by = self._own.view, self._own.clustering
        super().do_inspect()

    def do_adopt(self) -> None:
        self.workspace.adopt(self._own.clustering)
        self.workspace.focus = self._own.view or None
        self.host.say(
            f"{count(len(self._own.clustering), 'cluster')} marked; m moves selected rows "
            "into one, u undoes"
        )

    def do_compare(self) -> None:
        table = self.workspace.table
        if not (partners := self._partners()):
            raise InputError("there is no other alternative, and no label")
        choices = [
            (_classes(table, each)[0], f"NMI {_crossed(table, self._own, each)[1]:.2f}", each)
            for each in partners
        ]

        def pick(partner: Partner) -> None:
            self.partner, self.pane = partner, "cross"

        self.host.ask(Picker(f"cross {self._own.name} with", choices, pick))

    def do_unlike(self) -> None:
        table = self.workspace.table
        choices: list[tuple[str, str, str | None]] = [("nothing", "find every grouping", None)]
        choices += [(name, "a known grouping", name) for name in table.names(self._labels())]

        def look(name: str | None) -> None:
            self.workspace.exploration.discover(name and known_classes(table, name)[0])

        self.host.ask(Picker("look for groupings unlike", choices, look))
