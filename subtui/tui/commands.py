"""Commands that work on every tab, once a table is open."""

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import from_column
from subtui.model.errors import InputError
from subtui.model.table import Role
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.subspaces.scores import SCORES
from subtui.subspaces.scores.base import Score
from subtui.tui.dialogs import Picker, Prompt
from subtui.tui.tab import Host, ask_for_unit
from subtui.workspace import edits
from subtui.workspace.selection import Mode
from subtui.workspace.state import MARKS, Key, Kind, Workspace
from subtui.workspace.workbench import SEARCHING, Needs, Workbench

_LISTED = 2000


class Commands:
    def __init__(self, bench: Workbench, host: Host) -> None:
        self.bench, self.host = bench, host

    @property
    def workspace(self) -> Workspace:
        return self.bench.workspace

    def do_colour(self) -> None:
        table = self.workspace.table
        choices: list[tuple[str, str, Key | None]] = [("marks", "your own classes", MARKS)]
        choices += [
            (key.name, count(len(clustering), "cluster"), key)
            for key, clustering in self.workspace.candidates.items()
            if key.kind not in (Kind.MARKS, Kind.COLUMN)
        ]
        for role in Role.LABEL, Role.FEATURE:
            names = table.names(table.having(role))
            choices += [(name, str(role), Key(Kind.COLUMN, name)) for name in names]
        choices.append(("none", "no colours", None))
        self.host.ask(Picker("colour by", choices, lambda key: self.bench.look(colour=key)))

    def do_select_value(self) -> None:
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
            raise InputError("there are no labels or marks; / selects by a filter")
        self.host.ask(Picker(f"select a class ({workspace.view.mode})", choices, self._select))

    def _select(self, rows: Array) -> None:
        if not len(rows):
            raise InputError("no row matches")
        self.bench.edit(edits.select, rows)

    def do_filter(self) -> None:
        about = (
            "As in: fat > 10 and (group = Sweets or name ~ cake). Also: in (a, b), is empty, not."
        )
        title = f"select rows where ({self.workspace.view.mode})"
        self.host.ask(
            Prompt(
                title,
                lambda text: self._select(rows_where(self.workspace.table, text)),
                about=about,
            )
        )

    def do_find(self) -> None:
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
            self.host.ask(Picker(f"rows called {text}", choices, self._show_rows))

        self.host.ask(Prompt("find a row", find, about="Words of its name, or its number."))

    def _show_rows(self, rows: Array) -> None:
        self._select(rows)
        name = self.workspace.table.row_name(rows[0])
        self.host.say(f"{name}{' and others' if len(rows) > 1 else ''}: lit in every plot")

    def do_mode(self) -> None:
        modes = list(Mode)
        self.bench.look(mode=modes[(modes.index(self.workspace.view.mode) + 1) % len(modes)])
        self.host.say(f"new selections {self.workspace.view.mode}")

    def do_invert(self) -> None:
        self.bench.edit(edits.invert)

    def do_clear(self) -> None:
        self.bench.edit(edits.clear)

    def do_undo(self) -> None:
        self.bench.undo()

    def do_redo(self) -> None:
        self.bench.redo()

    def do_mark(self) -> None:
        if not (selected := self.workspace.selection.count):
            raise InputError("select some rows first: in Inspect, or with v or /")
        taken = self.workspace.marks.names
        name = next(f"class {n}" for n in range(1, len(taken) + 2) if f"class {n}" not in taken)
        about = f"An existing name adds to that class: {', '.join(taken)}" if taken else ""

        def mark(text: str) -> None:
            self.bench.edit(edits.mark, text or name)

        self.host.ask(Prompt(f"mark {count(selected, 'row')} as", mark, name, about))

    def do_unmark(self) -> None:
        marks, selection = self.workspace.marks, self.workspace.selection
        if not len(marks):
            raise InputError("nothing is marked")
        choices = [("the selected rows", "", selection.rows)] if selection.count else []
        choices += [(each.name, count(len(each.rows), "row"), each.rows) for each in marks.clusters]
        choices.append(("all marks", "", marks.scope))
        self.host.ask(
            Picker(
                "remove the marks of", choices, lambda chosen: self.bench.edit(edits.unmark, chosen)
            )
        )

    def do_drill_in(self) -> None:
        self.bench.edit(edits.drill, into=True)

    def do_drill_out(self) -> None:
        self.bench.edit(edits.drill, into=False)

    def do_step_back(self) -> None:
        self.bench.edit(edits.step_back)

    def do_score(self) -> None:
        def search_by(score: Score) -> None:
            self.bench.edit(edits.set_score, score)
            self.bench.abandon(SEARCHING)
            self.bench.provide(Needs(search=True))

        ask_for_unit(self.host, "score", SCORES, self.workspace.settings.score, search_by)

    def do_extend(self) -> None:
        self.bench.search_on()
