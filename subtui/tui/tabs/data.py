"""The Data view."""

from collections.abc import Callable, Sequence

import numpy as np
from textual.app import ComposeResult

from subtui.explain.outliers import Outlier, Outliers
from subtui.export.profiles import outliers_verdict
from subtui.geometry.scales import Scale
from subtui.geometry.transforms import MODES
from subtui.model.arrays import Array
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.table import Table, cached_by_table
from subtui.model.text import count
from subtui.tui.bindings import view_bindings
from subtui.tui.dialogs import Picker, Reader
from subtui.tui.facts.column import (
    BINS,
    column_width,
    empty_share,
    listable_rows,
    shape_and_range,
    sorted_rows,
)
from subtui.tui.facts.row import row_reader, short_cell
from subtui.tui.lines import Line, Span, width_of
from subtui.tui.pens import BOLD
from subtui.tui.view import View
from subtui.tui.widgets.listing import Heading, Listing, by_row
from subtui.views.ink import Colouring
from subtui.workspace import edits
from subtui.workspace.selection import Mode

_OUTLIERS = 100
_ROLES = {
    Role.FEATURE: "searched",
    Role.LABEL: "explains groups",
    Role.ID: "names rows",
    Role.IGNORED: "left alone",
}


def _oddest(found: Outliers) -> list[tuple[Outlier, str]]:
    return [(each, found.why(each)) for each in found.oddest(_OUTLIERS)]


class _Lazy(Sequence[Heading]):
    """The headings of a table that may have a hundred thousand."""

    def __init__(self, length: int, heading: Callable[[int], Heading]) -> None:
        self._length, self._heading = length, heading

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Heading:  # type: ignore[override]
        return self._heading(index)


class DataView(View):
    """The columns, the rows and the outliers. Only features are searched; any other column can
    still colour, filter and explain. A column's shape is as the search sees it, after its
    preparation. Changing a role or a preparation starts a new search, and keeps the marks.

    Rows are numbered from 0, by their place in the file. A selected row has a dot, and a row in a
    class has its colour. Left and right choose a column to sort by.

    An outlier's score is in standard deviations of a normal value, in the columns that make it
    odd."""

    BINDINGS = view_bindings(
        "data", "enter order derive outliers next_pane only_selected toggle find filter help"
    )
    panes = ("rows", "columns", "outliers")
    has_plots = False

    def content(self) -> ComposeResult:
        self.columns = Listing("columns", on_open=self.action_enter)
        self.rows = Listing("rows", on_open=self.action_enter, on_sort=self._sort_by, fixed=1)
        self.outliers = Listing("outliers", on_open=self.action_enter)
        self.only_selected = False
        self._sought: int | None = None
        self.order: tuple[str, bool] | None = None
        yield from (self.columns, self.outliers, self.rows, self.caption)

    def hints(self) -> str:
        own = "order only_selected toggle find filter" if self.pane == "rows" else "find filter"
        return f"enter {own.split()[0]} derive outliers next_pane {own}"

    def colouring(self) -> Colouring:
        return self.scenery.colouring

    def opened(self) -> None:
        self._sought = None
        self.only_selected = bool(self.workspace.selection.count) and self.pane == "rows"

    def _positions(self) -> Sequence[int]:
        """The columns in the order in which the rows show them: the name first."""
        return _shown_order(self.workspace.table)

    def _listed(self) -> Array:
        rows, table = self._in_order(), self.workspace.table
        is_sample = self.workspace.prepared.at_hand is not table.rows
        if is_sample and self._sought is not None and self._sought not in rows:
            return np.append(self._sought, rows)
        return rows

    def _seek(self, row: int) -> None:
        """Puts the cursor on it. A row outside the sample is listed first."""
        self._sought = row
        self.rows.cursor = int(np.argmax(self._listed() == row))

    def _in_order(self) -> Array:
        workspace, table = self.workspace, self.workspace.table
        selection = (
            workspace.selection if self.only_selected and workspace.selection.count else None
        )
        if self.order and any(column.name == self.order[0] for column in table.columns):
            given = workspace.prepared, selection, table.find(self.order[0]), self.order[1]
            if (rows := self.scenery.memo.get(sorted_rows, *given)) is not None:
                return rows
        return listable_rows(workspace.prepared, selection)

    def _outliers(self) -> list[tuple[Outlier, str]]:
        found = self.scenery.outliers()
        return (
            self.scenery.memo.get(_oddest, found) if isinstance(found, Outliers) else None
        ) or []

    def show(self) -> None:
        is_odd = self.pane == "outliers"
        self.lay_out(self.columns if is_odd else self.outliers)
        self.columns.styles.max_height = len(self.workspace.table.columns) + 3
        self.caption.show([("; ".join(self.workspace.table.notes), self.pens.dim)])
        if is_odd:
            self._show_outliers()
        else:
            self._show_columns()
        self._show_rows()

    def _remark(self, position: int) -> str:
        column, prepared = self.workspace.table.columns[position], self.workspace.prepared
        is_prepared = column.role is Role.FEATURE and not column.formula
        return prepared.transform(position).description if is_prepared else column.reason

    def _show_columns(self) -> None:
        table, prepared, pens = self.workspace.table, self.workspace.prepared, self.pens

        def row(position: int) -> Line:
            column, (histogram, extent) = (
                table.columns[position],
                shape_and_range(prepared, position),
            )
            is_feature = column.role is Role.FEATURE
            pen = pens.text if is_feature else pens.dim
            empty = empty_share((column.missing - len(table.blank)) / len(table.filled_rows))
            remark = "; ".join([*(f"! {note}" for note in column.notes), self._remark(position)])
            return [
                (column.name, pen),
                (column.role, pen),
                (histogram, pens.accent if is_feature else pens.dim),
                (empty, pen),
                (extent, pen),
                (remark, pens.share if column.notes else pens.dim),
            ]

        names = min(
            28, self.size.width // 5, max(6, *(width_of(c.name) for c in table.columns[:300]))
        )
        headings = [
            Heading("name", max(names, 1)),
            Heading("role", 7),
            Heading("shape", BINS, bars=True),
        ]
        headings += [Heading("empty", 5, True), Heading("range", 15), Heading("preparation", 0)]
        self.columns.show(headings, len(table.columns), by_row(row))
        title = f"{count(len(table.columns), 'column')}, {len(table.features):,} searched"
        self.columns.label(title, self.columns.place)
        if self.pane == "columns":
            own = row(self.columns.cursor)
            self.caption.show([(f"{own[0][0]}: ", pens.text | BOLD), own[-1]])

    def _show_rows(self) -> None:
        workspace, pens, listed, positions = (
            self.workspace,
            self.pens,
            self._listed(),
            self._positions(),
        )
        table, colouring, selection = workspace.table, self.scenery.colouring, workspace.selection
        digits = max(3, len(str(table.size)))

        def heading(at: int) -> Heading:
            if not at:
                return Heading("row", digits + 3, True)
            column = table.columns[positions[at - 1]]
            arrow = (
                ("▼" if self.order[1] else "▲")
                if self.order and self.order[0] == column.name
                else ""
            )
            return Heading(
                arrow + column.name,
                column_width(workspace.prepared, positions[at - 1]),
                column.numeric,
            )

        def cell(at: int, place: int) -> Span:
            row = int(listed[at])
            label, is_selected = colouring.labels[row], selection.count and selection.mask[row]
            entry = colouring.colours[label] if label >= 0 else None
            if place:
                return short_cell(
                    table.columns[positions[place - 1]], row
                ), pens.selected if is_selected else pens.text
            tag = ("●" if is_selected else " ") + (" " if entry is None else pens.key(entry))
            return f"{tag} {row:>{digits}}", pens.dim if entry is None else pens.of(entry)

        if self.pane == "outliers" and (oddest := self._outliers()):
            row = oddest[min(self.outliers.cursor, len(oddest) - 1)][0].row
            self._seek(row)
            listed = self._listed()
        self.rows.show(_Lazy(len(positions) + 1, heading), len(listed), cell)
        is_all = not (self.only_selected and selection.count)
        total = len(table.rows) if is_all else selection.count
        title = count(total, "row" if is_all else "selected row")
        title = title if len(listed) == total else f"a sample of {len(listed):,} of {title}"
        self.rows.label(title, self.rows.place)

    def _show_outliers(self) -> None:
        found, oddest, table, pens = (
            self.scenery.outliers(),
            self._outliers(),
            self.workspace.table,
            self.pens,
        )

        def row(at: int) -> Line:
            outlier, why = oddest[at]
            pen = (
                pens.text if isinstance(found, Outliers) and outlier.score > found.bar else pens.dim
            )
            return [(table.row_name(outlier.row), pen), (f"{outlier.score:.1f}", pen), (why, pen)]

        names = min(
            self.size.width // 4,
            max([3, *(width_of(table.row_name(each.row)) for each, _ in oddest)]),
        )
        headings = [Heading("row", max(names, 1)), Heading("score", 5, True), Heading("why", 0)]
        waiting = str(found) if isinstance(found, InputError) else "Looking for odd rows…"
        self.outliers.show(headings, len(oddest), by_row(row), waiting)
        self.outliers.label("the oddest rows", self.outliers.place)
        if oddest and isinstance(found, Outliers):
            why = oddest[self.outliers.cursor][1]
            is_cut = width_of(why) > self.outliers.width_of(2)
            self.caption.show([(why if is_cut else outliers_verdict(found), pens.text)])

    def show_column(self, position: int) -> None:
        self.columns.cursor, self.rows.column = position, self._positions().index(position) + 1
        self.bench.look(focus=(position,))

    def show_row(self, row: int) -> None:
        self.pane, self.only_selected = "rows", self.workspace.selection.count > 1
        self._seek(row)

    def _position(self) -> int:
        """The column in focus."""
        if self.pane == "columns":
            return self.columns.cursor
        return self._positions()[max(0, self.rows.column - 1)]

    def _sort_by(self, place: int) -> None:
        name = self.workspace.table.columns[self._positions()[place - 1]].name if place else None
        was = self.order[1] if self.order and self.order[0] == name else None
        self.order = None if not name or was is False else (name, was is None)
        self.rows.cursor, self.rows.column = 0, max(place, 1)

    def action_order(self) -> None:
        self._sort_by(self._positions().index(self._position()) + 1)

    def action_role(self) -> None:
        at, choices = self._position(), [(str(role), text, role) for role, text in _ROLES.items()]
        title = f"role of {self.workspace.table.columns[at].name}"
        self.desk.ask(
            Picker(title, choices, lambda role: self.bench.edit(edits.set_role, at, role))
        )

    def action_preparation(self) -> None:
        if (at := self._position()) not in self.workspace.table.features:
            raise InputError("only a feature is prepared; change this column's role first")
        choices = [(mode, about, mode) for mode, about in MODES.items()]
        title = f"preparation of {self.workspace.table.columns[at].name}"
        self.desk.ask(
            Picker(title, choices, lambda mode: self.bench.edit(edits.set_preparation, at, mode))
        )

    def action_notes(self) -> None:
        table, found = self.workspace.table, self.workspace.stage.found
        notes = [f"{column.name}: {note}" for column in table.columns for note in column.notes]
        lines = [*table.notes, *notes, *(found.notes if found else ())]
        self.desk.ask(Reader(f"notes on {table.name}", "\n".join(lines) or "None."))

    def action_only_selected(self) -> None:
        if not self.workspace.selection.count:
            raise InputError("no row is selected")
        self.only_selected, self.pane, self.rows.cursor = not self.only_selected, "rows", 0

    def _row(self) -> int:
        listed = self._listed()
        return int(listed[min(self.rows.cursor, len(listed) - 1)])

    def action_pick(self) -> None:
        if self.pane != "columns":
            self.only_selected = self.only_selected and self.workspace.selection.count > 1
            self.bench.edit(edits.toggle, np.array([self._row()]))

    def _plot_column(self) -> None:
        column = self.workspace.table.columns[self._position()]
        if not column.numeric or column.is_excluded:
            raise InputError("only a column of numbers that is not left out can be plotted")
        self.bench.look(focus=(self._position(),))
        self.desk.open_soon("inspect")

    async def action_inspect(self) -> None:
        if self.pane != "outliers":
            self._plot_column()
        elif oddest := self._outliers():
            outlier = oddest[self.outliers.cursor][0]
            self.select(np.array([outlier.row]), Mode.REPLACE)
            self.bench.look(focus=outlier.columns, scales=(Scale.LINEAR, Scale.LINEAR))
            await self.desk.open("inspect")
            self.desk.view.show_row(outlier.row)

    async def action_enter(self) -> None:
        if self.pane == "outliers":
            await self.action_inspect()
        elif self.pane == "rows":
            self.desk.ask(row_reader(self.workspace.table, self._row()))
        else:
            choices: list[tuple[str, str, Callable[[], object]]] = [
                ("plot it", "in Inspect", self._plot_column),
                ("sort the rows by it", "", self.action_order),
                ("role", "searched, a label, a name, or left out", self.action_role),
                ("preparation", "how it is scaled for the search", self.action_preparation),
                ("notes", "on how the file was read", self.action_notes),
            ]
            name = self.workspace.table.columns[self._position()].name
            self.desk.ask(Picker(name, choices, lambda action: action()))


@cached_by_table
def _shown_order(table: Table) -> list[int]:
    return sorted(range(len(table.columns)), key=lambda j: table.columns[j] is not table.naming)
