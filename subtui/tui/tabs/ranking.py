"""The Ranking view."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.subspaces.grouping import Hierarchy
from subtui.tui.bindings import view_bindings
from subtui.tui.dialogs import Picker, Prompt
from subtui.tui.lines import Line
from subtui.tui.pens import letter
from subtui.tui.view import View
from subtui.tui.widgets.card import GLYPH_LABEL, Card, Glyph, describe, score_text
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.listing import Heading, Listing, by_row
from subtui.views.dimensions import column_shares, columns_that_matter
from subtui.views.ink import Colouring
from subtui.views.plots import Plot
from subtui.views.ranking import ColumnFilter, keeps_together
from subtui.workspace.workbench import Needs

_ORDERS = {
    "score": "the best first",
    "columns": "the fewest columns first",
    "group": "group by group",
    "marks": "those that keep the marked classes together first",
    "difference": "those whose neighbours differ most from the focused one's first",
}
_MEASURES = {"marks": "marks", "difference": "alike"}
_passes = lru_cache(4)(ColumnFilter.passes)


class RankingView(View):
    """Every subspace that the search found, best first. The frame has the colour and the letter
    of its group. The glyph above a picture has a place for each column, filled where the subspace
    holds it; the focused subspace's columns are bright on all cards.

    Ordered by marks, the number beside the score says how often a row's neighbours are in its own
    class: 0 is chance and 1 is always. Ordered by difference, it is the share of neighbours in
    common with the subspace that was in focus."""

    BINDINGS = view_bindings("ranking", "inspect edit order layout colour zoom_in extend help")
    panes = ("cards",)

    def content(self) -> ComposeResult:
        self.gallery = Gallery("cards", self._follow, self.action_inspect)
        self.table = Listing("table", self._follow_table, self.action_inspect)
        self.preview = Card("preview")
        self.filter, self.threshold, self.only_representatives = ColumnFilter(), -np.inf, False
        self.order = "score"
        self.unlike: Subspace = ()
        yield from (Horizontal(self.gallery, self.table, self.preview), self.caption)

    @property
    def as_list(self) -> bool:
        return self.pane == "table"

    def hints(self) -> str:
        return "inspect edit order layout colour extend zoom_in"

    def colouring(self) -> Colouring:
        return self.scenery.colouring

    def needs(self) -> Needs:
        return Needs(search=True)

    def _measure(self, hierarchy: Hierarchy) -> Array | None:
        """The number that the order goes by, if it is not the score."""
        workspace, found = self.workspace, hierarchy.found
        if self.order == "marks" and len(marks := workspace.marks):
            return self.scenery.memo.get(keeps_together, workspace.prepared, found, marks)
        if self.order == "difference" and self.unlike in found.index:
            agreement = self.scenery.agreement(hierarchy)
            return None if agreement is None else agreement[found.index[self.unlike]]
        return None

    def _listed(self) -> Array:
        stage = self.workspace.stage
        if (hierarchy := stage.hierarchy) is None:
            return np.zeros(0, np.intp)
        found = hierarchy.found
        kept = _passes(self.filter, found) & ~(found.scores < self.threshold)
        if self.only_representatives:
            kept &= np.isin(np.arange(len(found)), [g.representative for g in stage.groups])
        key = np.zeros(len(found))
        if (measure := self._measure(hierarchy)) is not None:
            key = -measure if self.order == "marks" else measure
        elif self.order in ("columns", "group"):
            key = (
                stage.group_numbers
                if self.order == "group"
                else np.array(list(map(len, found.subspaces)))
            )
        order = np.argsort(key, kind="stable")
        return order[kept[order]]

    def _follow_table(self) -> None:
        self.gallery.cursor = self.table.cursor
        self._follow()

    def _follow(self) -> None:
        if len(listed := self._listed()) and (hierarchy := self.workspace.stage.hierarchy):
            index = listed[min(self.gallery.cursor, len(listed) - 1)]
            self.bench.look(focus=hierarchy.found.subspaces[index])

    def show(self) -> None:
        if not (hierarchy := self.searched()):
            return
        if not len(listed := self._listed()):
            self.notice("No subspace passes. Esc clears the filters.")
            return
        self.gallery.cursor = self.table.cursor = min(self.gallery.cursor, len(listed) - 1)
        focused = hierarchy.found.subspaces[listed[self.gallery.cursor]]
        self.lay_out(
            self.gallery if self.as_list else self.table,
            [] if self.as_list and self.is_wide else self.preview,
        )
        if self.as_list:
            self._show_table(hierarchy, listed)
            self.preview.show(self.scenery, focused)
        else:
            self._show_cards(hierarchy, listed, focused)
        place = [] if self.as_list else [(f"{self.gallery.place}  ".lstrip(), self.pens.accent)]
        self.caption.show([*place, *describe(self.scenery, focused, self.pens)])

    def plots(self) -> Sequence[Plot]:
        hierarchy = self.workspace.stage.hierarchy
        if hierarchy is None:
            return []
        shown = (
            range(self.table.cursor, self.table.cursor + 1)
            if self.as_list
            else self.gallery.in_view
        )
        listed = self._listed()[shown.start : shown.stop]
        return [self.card_plot(hierarchy.found.subspaces[i]) for i in listed]

    def heading(self) -> Line:
        if not (hierarchy := self.workspace.stage.hierarchy):
            return []
        found, pens, listed = hierarchy.found, self.pens, len(self._listed())
        order = (
            f"unlike {self.workspace.table.title(self.unlike)}"
            if self.order == "difference"
            else f"by {self.order}"
        )
        if self.order in ("marks", "difference") and self._measure(hierarchy) is None:
            order += " …"
        narrowed = [self.filter.text]
        if self.only_representatives:
            narrowed.append("representatives")
        if np.isfinite(self.threshold):
            narrowed.append(f"score ≥ {self.threshold:g}")
        state = "all" if found.complete else f"{found.evaluated:,}"
        scored = f"  {self.workspace.settings.score.name}: {state} scored"
        filters = [(f"  [{text}]", pens.accent) for text in narrowed if text]
        return [
            (f"{count(listed, 'subspace')} {order}", pens.text),
            *(filters or [(scored, pens.dim)]),
        ]

    def _show_cards(self, hierarchy: Hierarchy, listed: Array, focused: Subspace) -> None:
        workspace, measure = self.workspace, self._measure(hierarchy)
        placed = self.gallery.deal(len(listed), self.maximised)
        shown = [hierarchy.found.subspaces[listed[index]] for index, _ in placed]
        room = self.gallery.size.width // self.gallery.across - 2 - len(GLYPH_LABEL)
        columns = columns_that_matter(workspace.table.features, [column_shares(shown)], room)
        for (index, card), subspace in zip(placed, shown, strict=True):
            tag = f"{index + 1}{letter(workspace.stage.group_numbers[listed[index]])}"
            note = (
                ""
                if measure is None
                else f"{_MEASURES[self.order]} {score_text(measure[listed[index]])}"
            )
            glyph = Glyph(columns, dict.fromkeys(subspace, 0.5), focused)
            card.show(self.scenery, subspace, index == self.gallery.cursor, glyph, tag, note=note)

    def _show_table(self, hierarchy: Hierarchy, listed: Array) -> None:
        workspace, found, pens, measure = (
            self.workspace,
            hierarchy.found,
            self.pens,
            self._measure(hierarchy),
        )

        def row(at: int) -> Line:
            index = listed[at]
            group, subspace = workspace.stage.group_numbers[index], found.subspaces[index]
            return [
                (str(at + 1), pens.dim),
                (
                    letter(group) + ("*" if subspace in workspace.stage.pinned else ""),
                    pens.of(group),
                ),
                (score_text(found.scores[index]), pens.text),
                *([] if measure is None else [(score_text(measure[index]), pens.accent)]),
                (workspace.table.title(subspace), pens.text),
            ]

        extra = [] if measure is None else [Heading(_MEASURES[self.order], 5, True)]
        headings = [
            Heading("rank", 5, True),
            Heading("group", 5),
            Heading("score", 5, True),
            *extra,
        ]
        self.table.show([*headings, Heading("columns", 0)], len(listed), by_row(row))
        self.table.label("subspaces", self.table.place)

    def back(self) -> bool:
        if super().back():
            return True
        narrowed = bool(
            self.filter.text or self.only_representatives or np.isfinite(self.threshold)
        )
        self.filter, self.threshold, self.only_representatives = ColumnFilter(), -np.inf, False
        return narrowed

    def _restart(self, **changes: object) -> None:
        vars(self).update(changes)
        self.gallery.cursor = 0

    def action_edit(self) -> None:
        def apply(text: str) -> None:
            self._restart(filter=ColumnFilter.parse(self.workspace.table, text))

        about = (
            "Columns that a subspace must hold; with a minus, must lack. As in: fat, vit*, -water"
        )
        self.desk.ask(Prompt("filter by columns", apply, self.filter.text, about))

    def action_threshold(self) -> None:
        def apply(text: str) -> None:
            try:
                self._restart(threshold=float(text or "-inf"))
            except ValueError:
                raise InputError(f"{text!r} is not a number") from None

        self.desk.ask(Prompt("lowest score", apply, about="Leave it empty to list all."))

    def action_order(self) -> None:
        def apply(order: str) -> None:
            if order == "marks" and not len(self.workspace.marks):
                raise InputError("nothing is marked: select rows in Inspect, then press m")
            self._follow()
            self._restart(order=order, unlike=self.workspace.view.focus)

        self.desk.ask(
            Picker("order", [(name, about, name) for name, about in _ORDERS.items()], apply)
        )

    def action_layout(self) -> None:
        self.pane = "cards" if self.as_list else "table"

    def action_next_pane(self, step: int = 1) -> None:
        self.action_layout()

    def action_representatives(self) -> None:
        self._restart(only_representatives=not self.only_representatives)

    async def action_inspect(self) -> None:
        self._follow()
        await super().action_inspect()

    def zoom(self, step: int) -> None:
        self.gallery.zoom_by(step)
