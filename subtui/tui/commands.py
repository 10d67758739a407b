"""Commands that work on every tab, once a table is open."""

import numpy as np

from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.table import Role
from subtui.model.text import count
from subtui.model.where import rows_where
from subtui.subspaces.scores import SCORES
from subtui.tui.dialogs import Picker, Prompt
from subtui.tui.tab import Host, ask_for_unit
from subtui.workspace.selection import Mode
from subtui.workspace.workspace import MARKS, ColourSource, Workspace

_LISTED = 2000


class Commands:
    def __init__(self, workspace: Workspace, host: Host) -> None:
        self.workspace, self.host, self.selection = workspace, host, workspace.selection

    def do_colour(self) -> None:
        table = self.workspace.table
        choices: list[tuple[str, str, ColourSource]] = [("marks", "your own classes", MARKS)]
        choices += [
            (each.name, count(len(each), "cluster"), each) for each in self.workspace.clusterings()
        ]
        for role in Role.LABEL, Role.FEATURE:
            choices += [(table.columns[j].name, str(role), j) for j in table.having(role)]
        choices.append(("none", "no colours", None))
        self.host.ask(
            Picker(
                "colour by", choices, lambda source: setattr(self.workspace, "colour_by", source)
            )
        )

    def do_select_value(self) -> None:
        workspace, table = self.workspace, self.workspace.table
        sources = [self.selection.marks, *workspace.clusterings()]
        labels = (
            j for j in table.having(Role.LABEL) if len(table.columns[j].categories[1]) <= _LISTED
        )
        sources += [Clustering.from_column(table, j) for j in labels]
        choices = [
            (name, f"{source.name}, {count(len(cluster.rows), 'row')}", cluster.rows)
            for source in sources
            for name, cluster in zip(source.names[:_LISTED], source.clusters, strict=False)
        ]
        if not choices:
            raise InputError("there are no labels or marks; / selects by a filter")
        self.host.ask(
            Picker(f"select a class ({self.selection.mode})", choices, self.selection.select)
        )

    def _select(self, rows: Array) -> None:
        if not len(rows):
            raise InputError("no row matches")
        self.selection.select(rows)

    def do_filter(self) -> None:
        about = (
            "As in: fat > 10 and (group = Sweets or name ~ cake). Also: in (a, b), is empty, not."
        )
        title = f"select rows where ({self.selection.mode})"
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
        self.selection.select(rows)
        name = self.workspace.table.row_name(rows[0]) + " and others" * (len(rows) > 1)
        self.host.say(f"{name}: lit in every plot")

    def do_mode(self) -> None:
        modes = list(Mode)
        self.selection.mode = modes[(modes.index(self.selection.mode) + 1) % len(modes)]
        self.host.say(f"new selections {self.selection.mode}")

    def do_invert(self) -> None:
        self.selection.invert(self.workspace.table.rows)

    def do_clear(self) -> None:
        self.selection.clear()

    def do_undo(self) -> None:
        self.selection.undo()

    def do_redo(self) -> None:
        self.selection.redo()

    def do_mark(self) -> None:
        if not self.selection.count:
            raise InputError("select some rows first: in Inspect, or with v or /")
        taken = self.selection.marks.names
        name = next(f"class {n}" for n in range(1, len(taken) + 2) if f"class {n}" not in taken)
        about = f"An existing name adds to that class: {', '.join(taken)}" if taken else ""
        title = f"mark {count(self.selection.count, 'row')} as"
        self.host.ask(Prompt(title, lambda text: self.workspace.mark(text or name), name, about))

    def do_unmark(self) -> None:
        if not len(marks := self.selection.marks):
            raise InputError("nothing is marked")
        choices = [("the selected rows", "", np.flatnonzero(self.selection.mask))] * bool(
            self.selection.count
        )
        choices += [(each.name, count(len(each.rows), "row"), each.rows) for each in marks.clusters]
        choices.append(("all marks", "", np.arange(self.workspace.table.size)))
        self.host.ask(Picker("remove the marks of", choices, self.selection.unmark))

    def do_drill_in(self) -> None:
        self.workspace.drill(into=True)

    def do_drill_out(self) -> None:
        self.workspace.drill(into=False)

    def do_step_back(self) -> None:
        self.workspace.step_back()

    def do_score(self) -> None:
        ask_for_unit(
            self.host, "score", SCORES, self.workspace.settings.score, self.workspace.set_score
        )

    def do_extend(self) -> None:
        self.workspace.exploration.extend()
