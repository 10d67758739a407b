"""Results go to standard output; progress and notes to standard error."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from subtui.model.progress import Countdown, Progress, watched_by
from subtui.model.text import count, listed, printable

if TYPE_CHECKING:
    from rich import progress as bars

    from subtui.model.table import Table

_PIPE_CLOSED = 141
_LOG_INTERVAL, _BAR_INTERVAL = 10.0, 0.1  # seconds
_BAR_DELAY = 0.3  # seconds; quicker work shows no bar


def _write(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        raise click.exceptions.Exit(_PIPE_CLOSED) from None


def _render(thing: Any) -> None:
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as captured:
        console.print(thing)
    _write("".join(line.rstrip() + "\n" for line in captured.get().splitlines()))


def print_json(document: Any) -> None:
    _write(json.dumps(document, allow_nan=False) + "\n")


def note(text: str) -> None:
    with suppress(OSError):  # a terminal that has gone must not cost the result
        print(printable(text), file=sys.stderr, flush=True)


def note_reading(table: Table, categories: Sequence[str] = ()) -> None:
    """What was left out of the analysis, and anything odd about the file."""
    unused = (
        each for each in table.columns if each.role != "feature" and each.name not in categories
    )
    others = [f"{column.name} ({column.role})" for column in unused]
    size = f"{len(table.rows):,} rows × {count(len(table.features), 'feature')}"
    if categories:
        size += f" and {count(len(categories), 'text column')}"
    if others:
        size += f"; not searched: {listed(others, 8)}"
    note(f"{table.name}: {size}")
    remarks = [
        f"{column.name}: {text}"
        for column in table.columns
        if not column.is_excluded
        for text in column.notes
    ]
    for text in [*table.notes[1:], *remarks][:10]:
        note(text)


def say(text: str = "", style: str = "") -> None:
    from rich.text import Text

    _render(Text(printable(text), style))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A heading that starts with > is of a column of numbers."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name in header:
        numbers = name.startswith(">")
        title = Text(printable(name.removeprefix(">")))
        table.add_column(
            title, justify="right" if numbers else "left", no_wrap=numbers, overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    _render(table)


class Meter:
    """A bar on a terminal, and a plain line now and then in a log."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (_BAR_DELAY if self._is_terminal else _LOG_INTERVAL)
        self._bar: bars.Progress | None = None
        self._watching, self._clock = watched_by(self), Countdown()

    def __call__(self, progress: Progress) -> None:
        left = self._clock.left(progress, time.monotonic())
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (_BAR_INTERVAL if self._is_terminal else _LOG_INTERVAL)
        if not self._is_terminal:
            note(f"{progress}{left}")
            return
        with suppress(OSError):
            self._bar = self._bar or _started_bar()
            for task in self._bar.task_ids:  # a task that had a total cannot be without one again
                self._bar.remove_task(task)
            text = printable(f"{progress}{left}")
            self._bar.add_task(text, total=progress.total or None, completed=progress.done)

    def __enter__(self) -> Meter:
        self._watching.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._watching.__exit__(None, None, None)
        if self._bar:
            with suppress(OSError):
                self._bar.stop()


def _started_bar() -> bars.Progress:
    from rich import progress as bars
    from rich.console import Console

    bar = bars.Progress(
        bars.BarColumn(20),
        bars.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.start()
    return bar
