"""The Data tab."""

from functools import lru_cache

import numpy as np

from subtui.geometry.prepare import Prepared
from subtui.geometry.transforms import MODES
from subtui.model.arrays import Array
from subtui.model.errors import InputError
from subtui.model.table import Column, Role
from subtui.model.text import count, number, span
from subtui.tui.canvas import Canvas, Line, fit, spark, width_of
from subtui.tui.dialogs import Picker, Reader
from subtui.tui.tab import Host, Tab
from subtui.tui.theme import letter
from subtui.tui.widgets.lister import Lister
from subtui.views.ink import FIRST_CLASS, SELECTED, Ink
from subtui.views.parallel import densities
from subtui.workspace import edits
from subtui.workspace.scenery import Scenery
from subtui.workspace.workbench import Workbench

_BINS = 12
_TALLEST = 0.75  # which keeps one line's bars clear of the next's


@lru_cache(256)
def _summary(prepared: Prepared, position: int) -> tuple[str, str]:
    """A histogram, and the range or the number of values."""
    column = prepared.table.columns[position]
    values = column.values[prepared.table.rows]
    if column.levels is not None:
        sizes = np.sort(np.bincount(values + 1)[1:])[::-1]
        if column.role is Role.LABEL:
            heights = _TALLEST * sizes[:_BINS] / max(sizes.max(initial=0), 1)
        else:
            heights = np.zeros_like(sizes[:_BINS])
        return spark(heights), count(int(np.count_nonzero(sizes)), "value")
    extent = span(np.fmin.reduce(values), np.fmax.reduce(values))
    return spark(_TALLEST * densities(prepared, [position], _BINS)[0]), extent


def _percent(share: float) -> str:
    """Only none is blank, and only all is 100%."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}" if share else ""


def _short(column: Column, row: int) -> str:
    text = column.cell(row)
    return number(column.values[row], 5) if column.numeric and len(text) > 8 else text


class DataTab(Tab):
    """How the file was read. Only features are searched; a label or any other column can still
    colour, filter and explain. The histogram shows a column as the search sees it, after its
    preparation. Changing a role or a preparation starts a new search, and keeps the marks.

    The rows are numbered from 0, by their position among the file's data rows. A selected row has
    a dot, and a row in a class has its letter. Left and right scroll the columns."""

    name = "data"
    panes = ("columns", "rows")
    has_plots = False

    def __init__(self, bench: Workbench, scenery: Scenery, host: Host) -> None:
        super().__init__(bench, scenery, host)
        self.columns, self.rows = Lister(count=len(self.workspace.table.columns)), Lister()
        self.first, self.only_selected = 0, False

    def hints(self) -> str:
        if self.pane == "columns":
            return "role preparation enter notes next_pane maximise"
        return "only_selected toggle enter find filter next_pane"

    def opened(self) -> None:
        self.only_selected = bool(self.workspace.selection.count)

    def _listed(self) -> Array:
        if self.only_selected and self.workspace.selection.count:
            return self.workspace.selection.rows
        return self.workspace.table.rows

    def paint(self, canvas: Canvas) -> None:
        wanted = min(len(self.workspace.table.columns) + 3, canvas.height * 11 // 20)
        top, bottom = canvas.above(wanted if canvas.height >= 14 else canvas.height)
        for name, place in self.arrange(canvas, columns=top, rows=bottom).items():
            (self._paint_columns if name == "columns" else self._paint_rows)(place)

    def _remark(self, position: int) -> str:
        column = self.workspace.table.columns[position]
        searched = column.role is Role.FEATURE
        return (
            self.workspace.prepared.transform(position).description if searched else column.reason
        )

    def _paint_columns(self, canvas: Canvas) -> None:
        table, theme, active = self.workspace.table, canvas.theme, self.pane == "columns"
        width = (
            min(28, canvas.width // 5, max(6, *(width_of(c.name) for c in table.columns[:300]))) + 1
        )

        def line(position: int) -> Line:
            column = table.columns[position]
            histogram, extent = _summary(self.workspace.prepared, position)
            pen = theme.text if column.role is Role.FEATURE else theme.dim
            share = (column.missing - len(table.blank)) / len(table.filled_rows)
            empty = _percent(share)
            return [
                (fit(column.name, width - 1) + " " + fit(column.role, 8), pen),
                (
                    fit(histogram, _BINS),
                    theme.accent if column.role is Role.FEATURE else theme.line,
                ),
                (f"{empty:>6} {fit(extent, 15)} ", pen),
                ("".join(f"! {note}; " for note in column.notes), theme.share),
                (self._remark(position), theme.dim),
            ]

        at = self.columns.cursor
        note = "; ".join([*table.columns[at].notes, self._remark(at)] if active else table.notes)
        title = f"{count(len(table.columns), 'column')}, {len(table.features):,} searched"
        inner = canvas.frame(title, active, note=note, corner=self.columns.place)
        header = (
            fit("name", width)
            + fit("role    shape", 8 + _BINS)
            + " empty range           preparation"
        )
        self.columns.paint(inner, len(table.columns), line, active, header)

    def _paint_rows(self, canvas: Canvas) -> None:
        workspace, theme, listed = self.workspace, canvas.theme, self._listed()
        table, ink, active = workspace.table, self.scenery.ink(), self.pane == "rows"
        self.rows.resize(len(listed))
        title = count(len(listed), "row" if listed is table.rows else "selected row")
        inner = canvas.frame(title, active, corner=self.rows.place)
        digits = max(3, len(str(table.size)))
        widths = self._widths(listed, inner.width - digits - 5)

        def line(at: int) -> Line:
            row = int(listed[at])
            cells = " ".join(
                fit(_short(column, row), width, column.numeric) for column, width in widths
            )
            tag, pen = self._tag(ink, row, canvas)
            return [(f"{tag} ", pen), (f"{row:>{digits}} ", theme.dim), (cells, pen)]

        names = " ".join(fit(column.name, width, column.numeric) for column, width in widths)
        self.rows.paint(inner, len(listed), line, active, f"   {'row':>{digits}} {names}")

    def _widths(self, listed: Array, room: int) -> list[tuple[Column, int]]:
        """The name, and as many whole columns as fit after it."""
        table = self.workspace.table
        others = [column for column in table.columns if column is not table.naming]
        self.first = max(0, min(self.first, len(others) - 1))
        near = listed[max(0, self.rows.cursor - self.rows.page) :][: 2 * self.rows.page + 40]
        widths: list[tuple[Column, int]] = []
        for column in filter(None, [table.naming, *others[self.first :][:room]]):
            most = room * 2 // 5 if column is table.naming else 14
            cells = max(width_of(_short(column, row)) for row in near)
            width = max(
                min(width_of(column.name), 14), cells if column.numeric else min(cells, most)
            )
            room -= width + 1
            if room < -1 and widths:
                break
            widths.append((column, width))
        return widths

    @staticmethod
    def _tag(ink: Ink, row: int, canvas: Canvas) -> tuple[str, int]:
        label, selected = ink.colouring.labels[row], ink.codes(np.array([row]))[0] == SELECTED
        colour = ink.colouring.colours[label] if 0 <= label < ink.size - FIRST_CLASS else None
        tag = ("●" if selected else " ") + (" " if colour is None else letter(colour).lower())
        plain = canvas.theme.text if colour is None else canvas.theme.of(colour)
        return tag, canvas.theme.selected if selected else plain

    def move(self, across: int, down: int, far: bool = False) -> None:
        self.rows.resize(len(self._listed()))
        (self.columns if self.pane == "columns" else self.rows).move(down, far)
        self.first += across * (5 if far else 1)

    def do_role(self) -> None:
        at = self.columns.cursor
        about = {
            Role.FEATURE: "searched",
            Role.LABEL: "explains groups",
            Role.ID: "names rows",
            Role.IGNORED: "left alone",
        }
        choices = [(str(role), text, role) for role, text in about.items()]
        title = f"role of {self.workspace.table.columns[at].name}"
        self.host.ask(
            Picker(title, choices, lambda chosen: self.bench.edit(edits.set_role, at, chosen))
        )

    def _feature(self) -> int:
        if self.columns.cursor not in self.workspace.table.features:
            raise InputError("this column is not a feature; r changes its role")
        return self.columns.cursor

    def do_preparation(self) -> None:
        at = self._feature()
        choices = [(mode, about, mode) for mode, about in MODES.items()]
        title = f"preparation of {self.workspace.table.columns[at].name}"
        self.host.ask(
            Picker(
                title, choices, lambda chosen: self.bench.edit(edits.set_preparation, at, chosen)
            )
        )

    def do_notes(self) -> None:
        table = self.workspace.table
        found = self.workspace.stage.found
        notes = [f"{column.name}: {note}" for column in table.columns for note in column.notes]
        lines = [*table.notes, *notes, *(found.notes if found else ())]
        self.host.ask(Reader(f"notes on {table.name}", "\n".join(lines) or "None."))

    def do_only_selected(self) -> None:
        self.only_selected, self.pane, self.rows.cursor = not self.only_selected, "rows", 0

    def _row(self) -> int:
        self.rows.resize(len(listed := self._listed()))
        return int(listed[self.rows.cursor])

    def do_toggle(self) -> None:
        if self.pane == "rows":
            self.only_selected = self._listed() is not self.workspace.table.rows
            self.bench.edit(edits.toggle, np.array([self._row()]))

    def do_enter(self) -> None:
        table = self.workspace.table
        if self.pane == "columns":
            self.bench.look(focus=(self._feature(),))
            self.host.open("inspect")
        else:
            cells = (f"{column.name}: {column.cell(self._row())}" for column in table.columns)
            self.host.ask(
                Reader(table.row_name(self._row()), "\n".join(c.replace("\n", " ") for c in cells))
            )
