"""Handing results to someone else."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from subtui.explain.names import MOST_NAMED, named
from subtui.explain.profile import Profile
from subtui.export import files
from subtui.export.profiles import markers_frame
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.text import count, listed
from subtui.tui.actions.paths import ask_for_path
from subtui.tui.desk import Desk
from subtui.tui.dialogs import Picker, Reader
from subtui.views.profiles import marker_heatmap
from subtui.workspace import jobs
from subtui.workspace.command import beyond_options, command_line, left_out

_CLIPBOARD = 74_000  # bytes; more are lost in some terminals


class _Offer(NamedTuple):
    """`ending` follows the table's name in that of the file."""

    name: str
    ending: str
    suffixes: Sequence[str]
    writer: Callable[[Path], Work[int | None]]
    """A table's gives the number of guarded cells."""


def _exporting(write: Callable[[], int | None]) -> Work[int | None]:
    yield Progress("exporting")
    return write()


class SharingActions(Desk):
    def _copy(self, text: str) -> None:
        if len(text.encode(errors="replace")) > _CLIPBOARD:
            key = self.key_for("export")
            raise InputError(f"that is more than a terminal's clipboard takes; {key} exports it")
        self.app.copy_to_clipboard(text)
        self.say(
            f"copied {count(lines, 'line') if (lines := len(text.splitlines())) > 1 else text}"
        )

    def action_copy(self) -> None:
        if not (text := self.view.text()):
            raise InputError("there is nothing here to copy")
        self._copy(text)

    def action_command(self) -> None:
        workspace = self.workspace
        if not (beyond := beyond_options(workspace)):
            command = command_line(workspace, str(workspace.origin.path or "-"))
            missing, save = listed(left_out(workspace), 3), self.key_for("save")
            self._show_command(
                command, missing and f"It does not give {missing}; {save} saves everything."
            )
        elif path := self.keeper.path:
            command = shlex.join(["subtui", str(path.absolute())])
            self._show_command(
                command, f"No option can say {beyond}, so this opens the saved file."
            )
        else:
            choices = [
                ("save the workspace", "and show the command that opens it", self.action_command)
            ]
            self.ask(Picker(f"no option can say {beyond}", choices, self.keeper.save))

    def _show_command(self, command: str, note: str) -> None:
        command += f" --tab={self.current}"
        self._copy(command)
        self.ask(Reader("the command line (copied)", f"{command}\n\n{note}".strip()))

    def _offers(self) -> Iterator[_Offer]:
        """What the view shows comes first."""
        workspace, result = self.workspace, self.workspace.result
        markers = []
        if result is not None and 0 < len(result) <= MOST_NAMED:
            markers = [
                _Offer(
                    "the marker table", "-markers", files.TABLES, partial(self._markers, result)
                ),
                _Offer("the heatmap", "-heatmap", files.FIGURES, partial(self._heatmap, result)),
            ]
        if self.current == "profile":
            yield from markers
        if selected := workspace.selection.count:
            writer = partial(self._rows, workspace.selection.rows)
            yield _Offer(
                f"the {count(selected, 'selected row')}", "-selected", files.TABLES, writer
            )
        writer = partial(self._rows, workspace.whole.table.rows)
        yield _Offer(
            "the table, with the labels of each clustering", "-labelled", files.TABLES, writer
        )
        if self.view.has_plots:
            yield _Offer("this plot", f"-{self.current}", files.FIGURES, self._figure)
        if self.current != "profile":
            yield from markers
        yield _Offer("a report", "-report", (".html",), self._report)
        if result is not None:
            yield _Offer(
                "this result alone", "-result", files.RESULTS, partial(self._result, result)
            )

    def action_export(self) -> None:
        choices = [(offer.name, " ".join(offer.suffixes[:3]), offer) for offer in self._offers()]
        self.ask(Picker("export", choices, self._ask_where))

    def _ask_where(self, offer: _Offer) -> None:
        def start(path: Path) -> None:
            def report(guarded: int | None) -> None:
                remark = files.guarding_note(guarded or 0)
                self.say("; ".join(filter(None, [f"saved {path}", remark])))

            self.session.background.start(f"exporting {path.name}", offer.writer(path), report)

        ask_for_path(
            self, f"export {offer.name}", offer.ending + offer.suffixes[0], offer.suffixes, start
        )

    def _rows(self, rows: Array, path: Path) -> Work[int | None]:
        return _exporting(partial(files.write_rows, self.workspace, rows, path))

    def _figure(self, path: Path) -> Work[int | None]:
        with self.session.memo.waiting():
            plots = self.view.plots()
        if not plots:
            raise InputError("there is no plot here yet")
        return _exporting(partial(files.write_plots, plots, path))

    def _profiling(
        self, result: Clustering, write: Callable[[Profile], int | None]
    ) -> Work[int | None]:
        job = jobs.profile(self.workspace, self.session.pool, result, *self.view.compared_with())

        def work() -> Work[int | None]:
            return write((yield from job))

        return work()

    def _markers(self, result: Clustering, path: Path) -> Work[int | None]:
        return self._profiling(
            result, lambda profile: files.write_frame(markers_frame(profile), path)
        )

    def _heatmap(self, result: Clustering, path: Path) -> Work[int | None]:
        return self._profiling(
            result, lambda profile: files.write_plots([marker_heatmap(profile)], path)
        )

    def _report(self, path: Path) -> Work[int | None]:
        return files.write_report(self.workspace, path, self.session.pool)

    def _result(self, result: Clustering, path: Path) -> Work[int | None]:
        table, prepared = self.workspace.whole.table, self.workspace.prepared_for(result)
        return _exporting(lambda: files.write_results([named(prepared, result)], table, path))
