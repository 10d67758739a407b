"""Plotting, colouring, selecting, marking and drilling."""

from functools import partial

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import from_column
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.tui.desk import Desk
from subtui.tui.dialogs import Picker, Prompt
from subtui.workspace import edits
from subtui.workspace.selection import Mode
from subtui.workspace.state import MARKS, Key, Kind

_LISTED = 2000  # classes of a column, or rows of a name; more are no choice


class RowActions(Desk):
    def action_x(self, side: int = 0) -> None:
        table, focus = self.workspace.table, self.workspace.view.focus
        choices: list[tuple[str, str, int | None]] = [
            (column.name, f"= {column.formula}" if column.formula else "", j)
            for j, column in enumerate(table.columns)
            if column.numeric and not column.is_excluded and column.missing < table.size
        ]
        if not choices:
            raise InputError("this table has no numbers to plot")
        if side and len(focus) == 2:
            choices.append(("nothing", "show the distribution of the other", None))
        self.ask(Picker(f"plot {'up' if side else 'across'}", choices, partial(self._plot, side)))

    def action_y(self) -> None:
        self.action_x(1)

    def _plot(self, side: int, position: int | None) -> None:
        """The other side keeps its column; if that is this one, the two change places."""
        before = self.workspace.view.focus or self.workspace.subspace or ()
        others = [j for j in (*before[1 - side : 2 - side], *before) if j != position]
        if position is None:
            focus = before[:1]
        else:
            focus = (*others[:1], position) if side else (position, *others[:1])
        self.bench.look(focus=focus)
        self.open_soon("inspect")

    def action_derive(self) -> None:
        def derive(text: str) -> None:
            self.bench.edit(edits.derive, text)
            columns = self.workspace.table.columns
            added = f"added {columns[-1].name}, so the groups are sought anew"
            self.say("; ".join([added, *columns[-1].notes]))
            self.view.show_column(len(columns) - 1)

        about = "As in: colour = B - V. It takes + - * / ^, log, log10, sqrt and abs."
        names = ", ".join(self.workspace.table.names(self.workspace.table.features[:20]))
        self.ask(Prompt("a new column", derive, about=f"{about} Columns: {names[:300]}"))

    async def action_outliers(self) -> None:
        await self.open("data")
        self.view.pane = "outliers"

    def action_colour(self) -> None:
        workspace, table = self.workspace, self.workspace.table
        choices: list[tuple[str, str, Key | None]] = [
            (key.name, count(len(clustering), "cluster"), key)
            for key, clustering in workspace.candidates.items()
            if key.kind is not Kind.COLUMN
        ]
        for role, detail in (Role.LABEL, "classes"), (Role.FEATURE, "numbers"):
            choices += [
                (name, detail, Key(Kind.COLUMN, name)) for name in table.names(table.having(role))
            ]
        if not len(workspace.marks):
            choices.append(
                ("as at first", "the clustering under study, or a view's own clusters", MARKS)
            )
        choices.append(("none", "no colours", None))

        def colour(key: Key | None) -> None:
            self.bench.look(colour=key)
            if self.view.colouring() is None:
                self.open_soon("inspect")

        self.ask(Picker("colour by", choices, colour))

    def action_select_value(self) -> None:
        workspace, table = self.workspace, self.workspace.table
        made = (each for key, each in workspace.candidates.items() if key.kind is not Kind.COLUMN)
        labels = (
            from_column(table, j)
            for j in table.having(Role.LABEL)
            if len(table.columns[j].categories[1]) <= _LISTED
        )
        choices = [
            (name, f"{source.name}, {count(len(cluster.rows), 'row')}", cluster.rows)
            for source in dict.fromkeys([workspace.marks, *made, *labels])
            for name, cluster in zip(source.names[:_LISTED], source.clusters, strict=False)
        ]
        if not choices:
            raise InputError(
                f"there are no labels or marks; {self.key_for('filter')} selects by a filter"
            )
        self.ask(Picker(f"select a class ({workspace.view.mode})", choices, self._select))

    def _select(self, rows: Array) -> None:
        if not len(rows):
            raise InputError("no row matches")
        self.bench.edit(edits.select, rows)

    def action_filter(self) -> None:
        def select(text: str) -> None:
            self._select(rows_where(self.workspace.table, text))

        about = (
            "As in: fat > 10 and (group = Sweets or name ~ cake). Also: in (a, b), is empty, not."
        )
        self.ask(Prompt(f"select rows where ({self.workspace.view.mode})", select, about=about))

    def action_find(self) -> None:
        table = self.workspace.table

        def find(text: str) -> None:
            if not len(rows := table.rows_named(text)):
                raise InputError(f"no row is called {text!r}")
            if len(rows) == 1:
                self._show_rows(rows)
                return
            choices = [
                (table.row_name(row), f"row {row}", np.array([row])) for row in rows[:_LISTED]
            ]
            choices.append((f"all {len(rows):,}", "", rows))
            self.ask(Picker(f"rows called {text}", choices, self._show_rows))

        self.ask(Prompt("find a row", find, about="Words of its name, or its number."))

    def _show_rows(self, rows: Array) -> None:
        self._select(rows)
        name = self.workspace.table.row_name(rows[0])
        self.say(f"{name}{' and others' if len(rows) > 1 else ''}: lit in every plot")
        self.view.show_row(int(rows[0]))

    def action_mode(self) -> None:
        modes = list(Mode)
        self.bench.look(mode=modes[(modes.index(self.workspace.view.mode) + 1) % len(modes)])
        self.say(f"new selections {self.workspace.view.mode}")

    def action_invert(self) -> None:
        self.bench.edit(edits.invert)

    def action_clear(self) -> None:
        self.bench.edit(edits.clear)
        self.view.let_go()

    def action_mark(self) -> None:
        if not (selected := self.workspace.selection.count):
            raise InputError(
                f"select some rows first: in Inspect, or with {self.key_for('filter')}"
            )
        taken = self.workspace.marks.names
        name = next(f"class {n}" for n in range(1, len(taken) + 2) if f"class {n}" not in taken)
        about = f"An existing name adds to that class: {', '.join(taken[:20])}" if taken else ""

        def mark(text: str) -> None:
            self.bench.edit(edits.mark, text or name)

        self.ask(Prompt(f"mark {count(selected, 'row')} as", mark, name, about))

    def action_unmark(self) -> None:
        marks, selection = self.workspace.marks, self.workspace.selection
        if not len(marks):
            raise InputError("nothing is marked")
        choices = [("the selected rows", "", selection.rows)] if selection.count else []
        choices += [(each.name, count(len(each.rows), "row"), each.rows) for each in marks.clusters]
        choices.append(("all marks", "", marks.scope))

        def unmark(rows: Array) -> None:
            self.bench.edit(edits.unmark, rows)

        self.ask(Picker("remove the marks of", choices, unmark))

    def action_drill_in(self) -> None:
        self.bench.edit(edits.drill, into=True)

    def action_drill_out(self) -> None:
        self.bench.edit(edits.drill, into=False)

    def action_step_back(self) -> None:
        workspace = self.workspace
        if len(workspace.stages) > 1:
            self.bench.edit(edits.step_back)
        elif workspace.settings.clusters:
            self.bench.edit(edits.set_clusters, None)
        elif workspace.settings.unlike:
            self.bench.edit(edits.set_unlike, None)
        elif workspace.table.kept is not None:
            self.bench.edit(edits.lift_filter)
        else:
            raise InputError("there is no drill or filter to lift")
