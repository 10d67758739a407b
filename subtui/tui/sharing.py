"""Commands that hand results to someone else."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from subtui.export.files import FIGURES, RESULTS, TABLES, write_report, write_results
from subtui.files.writing import replacing
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.text import count
from subtui.tui.dialogs import Picker, Reader
from subtui.tui.paths import ask_for_path
from subtui.tui.tab import Host, Tab
from subtui.workspace.workspace import Workspace

Writer = Callable[[Path], Work[None]]


def _into(path: Path, write: Callable[[str, IO[bytes]], object]) -> Work[None]:
    yield Progress("exporting")
    with replacing(path) as file:
        write(path.suffix, file)


class Sharing:
    def __init__(self, workspace: Workspace, host: Host, tab: Callable[[], Tab]) -> None:
        self.workspace, self.host, self._tab = workspace, host, tab

    def do_copy(self) -> None:
        if not (text := self._tab().text()):
            raise InputError("there is nothing here to copy")
        self.host.copy(text)

    def do_command(self) -> None:
        snapshot = self.workspace.snapshot()
        command = f"{snapshot.command()} --tab={self.host.current}"
        by_hand = len(snapshot.stages) > 1 or len(snapshot.marks) or snapshot.stage.prepared.modes
        note = "\n\nMarks, drills and single columns' preparations are not in it; W saves those."
        self.host.copy(command)
        self.host.ask(Reader("the command line (copied)", command + note * bool(by_hand)))

    def do_export(self) -> None:
        workspace, selected = self.workspace, self.workspace.selection.count
        rows, labelled = partial(self._rows, True), partial(self._rows, False)
        offers: list[tuple[str, str, Sequence[str], Writer]] = [
            ("the table, with a column for each clustering", "-labelled", TABLES, labelled),
            ("this plot", f"-{self.host.current}", FIGURES, self._figure),
            ("a report", "-report", (".html",), self._report),
        ]
        if selected:
            offers.insert(0, (f"the {count(selected, 'selected row')}", "-selected", TABLES, rows))
        if workspace.result is not None:
            offers.append(("the result in focus", "-result", RESULTS, self._result))
        choices = [
            (name, " ".join(suffixes[:3]), partial(self._ask, name, ending, suffixes, writer))
            for name, ending, suffixes, writer in offers
        ]
        self.host.ask(Picker("export", choices, lambda ask: ask()))

    def _ask(self, name: str, ending: str, suffixes: Sequence[str], writer: Writer) -> None:
        def start(path: Path) -> None:
            self.workspace.session.jobs.start(
                f"exporting {path.name}", writer(path), lambda _: self.host.say(f"saved {path}")
            )

        ask_for_path(
            self.host, self.workspace, f"export {name}", ending + suffixes[0], suffixes, start
        )

    def _rows(self, only_selected: bool, path: Path) -> Work[None]:
        snapshot = self.workspace.snapshot()
        table = snapshot.table

        def write(suffix: str, file: IO[bytes]) -> None:
            from subtui.export.tables import label_columns, row_numbers, write_table

            rows = (
                snapshot.selected if only_selected and snapshot.selected is not None else table.rows
            )
            labels = label_columns(snapshot.clusterings, snapshot.stage.discovery, table.size)
            numbers = [row_numbers(table)] * (len(rows) < table.size)
            write_table([*numbers, *table.columns, *labels], suffix, file, rows)

        return _into(path, write)

    def _figure(self, path: Path) -> Work[None]:
        if not (plots := self._tab().plots()):
            raise InputError("there is no plot here yet")

        def write(suffix: str, file: IO[bytes]) -> None:
            from subtui.export.figures import write_figure

            write_figure(plots, suffix, file)

        return _into(path, write)

    def _report(self, path: Path) -> Work[None]:
        return write_report(self.workspace.snapshot(), path, self.workspace.session.pool)

    def _result(self, path: Path) -> Work[None]:
        result, table = self.workspace.result, self.workspace.whole.table
        yield Progress("exporting")
        write_results([] if result is None else [result], table, path)
