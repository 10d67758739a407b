"""Commands that hand results to someone else."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from subtui.export import files
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.text import count, listed
from subtui.tui.dialogs import Picker, Reader
from subtui.tui.keeping import Keeper
from subtui.tui.paths import ask_for_path
from subtui.tui.tab import Host, Tab
from subtui.workspace.command import beyond_options, command_line, left_out
from subtui.workspace.workbench import Workbench

Writer = Callable[[Path], Work[None]]


def _exporting(write: Callable[[], object]) -> Work[None]:
    yield Progress("exporting")
    write()


class Sharing:
    def __init__(
        self, bench: Workbench, host: Host, keeper: Keeper, tab: Callable[[], Tab]
    ) -> None:
        self.bench, self.host, self._keeper, self._tab = bench, host, keeper, tab

    def do_copy(self) -> None:
        if not (text := self._tab().text()):
            raise InputError("there is nothing here to copy")
        self.host.copy(text)

    def do_command(self) -> None:
        workspace = self.bench.workspace
        if not (beyond := beyond_options(workspace)):
            command = command_line(workspace, str(workspace.origin.path or "-"))
            missing = left_out(workspace)
            note = f"It does not give {listed(missing, 3)}; W saves everything." if missing else ""
            self._show_command(command, note)
        elif path := self._keeper.path:
            command = shlex.join(["subtui", str(path.absolute())])
            self._show_command(
                command, f"No option can say {beyond}, so this opens the saved file."
            )
        else:
            choices = [("save the workspace", "and show the command that opens it", None)]
            save = partial(self._keeper.save, self.do_command)
            self.host.ask(Picker(f"no option can say {beyond}", choices, lambda _: save()))

    def _show_command(self, command: str, note: str) -> None:
        command += f" --tab={self.host.current}"
        self.host.copy(command)
        self.host.ask(Reader("the command line (copied)", f"{command}\n\n{note}".strip()))

    def do_export(self) -> None:
        workspace = self.bench.workspace
        offers: list[tuple[str, str, Sequence[str], Writer]] = []
        if selected := workspace.selection.count:
            writer = partial(self._rows, workspace.selection.rows)
            offers.append(
                (f"the {count(selected, 'selected row')}", "-selected", files.TABLES, writer)
            )
        writer = partial(self._rows, workspace.whole.table.rows)
        offers.append(
            ("the table, with a column for each clustering", "-labelled", files.TABLES, writer)
        )
        if self._tab().has_plots:
            offers.append(("this plot", f"-{self.host.current}", files.FIGURES, self._figure))
        offers.append(("a report", "-report", (".html",), self._report))
        if (result := workspace.result) is not None:
            offers.append(
                ("the result in focus", "-result", files.RESULTS, partial(self._result, result))
            )
        choices = [
            (name, " ".join(suffixes[:3]), partial(self._ask, name, ending, suffixes, writer))
            for name, ending, suffixes, writer in offers
        ]
        self.host.ask(Picker("export", choices, lambda ask: ask()))

    def _ask(self, name: str, ending: str, suffixes: Sequence[str], writer: Writer) -> None:
        def start(path: Path) -> None:
            self.bench.session.background.start(
                f"exporting {path.name}", writer(path), lambda _: self.host.say(f"saved {path}")
            )

        workspace = self.bench.workspace
        ask_for_path(self.host, workspace, f"export {name}", ending + suffixes[0], suffixes, start)

    def _rows(self, rows: Array, path: Path) -> Work[None]:
        return _exporting(partial(files.write_rows, self.bench.workspace, rows, path))

    def _figure(self, path: Path) -> Work[None]:
        with self.bench.session.memo.waiting():
            plots = self._tab().plots()
        if not plots:
            raise InputError("there is no plot here yet")
        return _exporting(partial(files.write_plots, plots, path))

    def _report(self, path: Path) -> Work[None]:
        return files.write_report(self.bench.workspace, path, self.bench.session.pool)

    def _result(self, result: Clustering, path: Path) -> Work[None]:
        table = self.bench.workspace.whole.table
        return _exporting(partial(files.write_results, [result], table, path))
