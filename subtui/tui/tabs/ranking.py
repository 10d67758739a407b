"""The Ranking tab."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Subspace
from subtui.model.text import count
from subtui.subspaces.grouping import Hierarchy
from subtui.tui.canvas import Canvas, Line, bar, fit, width_of
from subtui.tui.dialogs import Picker, Prompt
from subtui.tui.tab import Host, Tab
from subtui.tui.theme import letter
from subtui.tui.widgets.card import Glyph, describe, draw_card, score_text
from subtui.tui.widgets.gallery import Gallery
from subtui.tui.widgets.lister import Lister
from subtui.views.dimensions import column_shares, columns_that_matter
from subtui.views.plots import Plot
from subtui.views.ranking import ColumnFilter, keeps_together
from subtui.workspace.scenery import Scenery
from subtui.workspace.workbench import Needs, Workbench

_ORDERS = {
    "score": "the best first",
    "columns": "the fewest columns first",
    "group": "group by group",
    "marks": "those that keep the marked classes together first",
    "difference": "those whose neighbours differ most from the focused one's first",
}
_passes = lru_cache(4)(ColumnFilter.passes)


class RankingTab(Tab):
    """Every subspace that the search found, best first. The frame has the colour and the letter
    of its group. The glyph above a picture has a place for each column, filled where the subspace
    holds it; the focused subspace's columns are bright on all cards.

    Ordered by marks, the number after the rank says how often a row's neighbours are in its own
    class: 0 is chance and 1 is always. Ordered by difference, it is the share of neighbours in
    common with the subspace that was in focus."""

    name = "ranking"

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.gallery, self.lister, self.as_list = Gallery(), Lister(), False
        self.filter, self.threshold, self.only_representatives = ColumnFilter(), -np.inf, False
        self.order = "score"
        self.unlike: Subspace = ()

    def hints(self) -> str:
        return "inspect filter order layout representatives threshold extend"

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

    def _follow(self) -> None:
        if self.as_list:
            self.gallery.cursor = self.lister.cursor
        if len(listed := self._listed()) and (hierarchy := self.workspace.stage.hierarchy):
            index = listed[min(self.gallery.cursor, len(listed) - 1)]
            self.bench.look(focus=hierarchy.found.subspaces[index])

    def paint(self, canvas: Canvas) -> None:
        if not (hierarchy := self.searched(canvas)):
            return
        heading, canvas = canvas.above(1)
        listed = self._listed()
        heading.line(1, 0, self._heading(hierarchy, len(listed), canvas))
        if not len(listed):
            canvas.notice("No subspace passes. Esc clears the filters.")
            return
        canvas, caption = canvas.above(-1)
        self.gallery.cursor = self.lister.cursor = min(self.gallery.cursor, len(listed) - 1)
        focused = hierarchy.found.subspaces[listed[self.gallery.cursor]]
        if self.as_list and not self.maximised:
            self._paint_list(canvas, hierarchy, listed, focused)
        else:
            self._paint_cards(canvas, hierarchy, listed, focused)
        place = self.lister.place if self.as_list else self.gallery.place
        caption.right(0, place, canvas.theme.accent)
        caption = caption.part(0, 0, caption.width - width_of(place) - 1)
        caption.line(0, 0, describe(self.scenery, focused, canvas))

    def plots(self) -> Sequence[Plot]:
        hierarchy = self.workspace.stage.hierarchy
        if hierarchy is None:
            return []
        shown = (
            range(self.lister.cursor, self.lister.cursor + 1)
            if self.as_list
            else self.gallery.in_view
        )
        listed = self._listed()[shown.start : shown.stop]
        return [self.card_plot(hierarchy.found.subspaces[i]) for i in listed]

    def _heading(self, hierarchy: Hierarchy, listed: int, canvas: Canvas) -> Line:
        found, theme = hierarchy.found, canvas.theme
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
        state = "complete" if found.complete else "B searches on"
        return [
            (f"{count(listed, 'subspace')} {order}", theme.text),
            *((f"  [{text}]", theme.accent) for text in narrowed if text),
            (
                f"  {self.workspace.settings.score.name}: {found.evaluated:,} scored, {state}",
                theme.dim,
            ),
        ]

    def _paint_cards(
        self, canvas: Canvas, hierarchy: Hierarchy, listed: Array, focused: Subspace
    ) -> None:
        workspace = self.workspace
        subspaces = hierarchy.found.subspaces
        measure = self._measure(hierarchy)
        placed = self.gallery.arrange(canvas, len(listed), self.maximised, self._follow)
        shown = [subspaces[listed[index]] for index, _ in placed]
        room = min(place.width for _, place in placed) - 2
        columns = columns_that_matter(workspace.table.features, [column_shares(shown)], room)
        for (index, place), subspace in zip(placed, shown, strict=True):
            tag = f"{index + 1}{letter(workspace.stage.group_numbers[listed[index]])}"
            tag += "" if measure is None else f" {score_text(measure[listed[index]])}"
            glyph = Glyph(columns, dict.fromkeys(subspace, 0.5), focused)
            draw_card(place, self.scenery, subspace, index == self.gallery.cursor, glyph, tag)

    def _paint_list(
        self, canvas: Canvas, hierarchy: Hierarchy, listed: Array, focused: Subspace
    ) -> None:
        workspace, found, theme = self.workspace, hierarchy.found, canvas.theme
        measure, best = self._measure(hierarchy), max(np.nan_to_num(found.scores).max(), 1e-9)
        if canvas.width >= 120:
            canvas, side = canvas.beside(-canvas.width * 2 // 5)
            draw_card(side.part(0, 0, height=side.width * 2 // 5), self.scenery, focused)

        def line(at: int) -> Line:
            index = listed[at]
            group, score = workspace.stage.group_numbers[index], found.scores[index]
            pin = "*" if found.subspaces[index] in workspace.stage.pinned else ""
            return [
                (f"{at + 1:>4}  ", theme.dim),
                (fit(letter(group) + pin, 6), theme.of(group)),
                (fit(score_text(score), 5) + bar(np.nan_to_num(score) / best, 6) + " ", theme.dim),
                ("" if measure is None else fit(score_text(measure[index]), 11), theme.accent),
                (workspace.table.title(found.subspaces[index]), theme.text),
            ]

        extra = (
            "" if measure is None else fit("marks" if self.order == "marks" else "agreement", 11)
        )
        header = f"rank  group score       {extra}columns"
        self.lister.paint(canvas, len(listed), line, header=header, on_pick=self._follow)

    def move(self, across: int, down: int, far: bool = False) -> None:
        self.gallery.count = self.lister.count = len(self._listed())
        self.lister.cursor = self.gallery.cursor
        if self.as_list:
            self.lister.move(down, far)
        else:
            self.gallery.move(across, down, far)
        self._follow()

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
        self.gallery.cursor = self.lister.cursor = 0

    def do_filter(self) -> None:
        def apply(text: str) -> None:
            self._restart(filter=ColumnFilter.parse(self.workspace.table, text))

        about = (
            "Columns that a subspace must hold; with a minus, must lack. As in: fat, vit*, -water"
        )
        self.host.ask(Prompt("filter by columns", apply, self.filter.text, about))

    def do_threshold(self) -> None:
        def apply(text: str) -> None:
            try:
                self._restart(threshold=float(text or "-inf"))
            except ValueError:
                raise InputError(f"{text!r} is not a number") from None

        self.host.ask(Prompt("lowest score", apply, about="Leave it empty to list all."))

    def do_order(self) -> None:
        def apply(order: str) -> None:
            if order == "marks" and not len(self.workspace.marks):
                raise InputError("nothing is marked: select rows in Inspect, then press m")
            self._follow()
            self._restart(order=order, unlike=self.workspace.view.focus)

        self.host.ask(
            Picker("order", [(name, about, name) for name, about in _ORDERS.items()], apply)
        )

    def do_layout(self) -> None:
        self.as_list = not self.as_list

    def do_representatives(self) -> None:
        self._restart(only_representatives=not self.only_representatives)

    def do_inspect(self) -> None:
        self._follow()
        super().do_inspect()

    def do_enter(self) -> None:
        self.do_inspect()

    def do_zoom_in(self) -> None:
        self.gallery.zoom_by(1)

    def do_zoom_out(self) -> None:
        self.gallery.zoom_by(-1)
