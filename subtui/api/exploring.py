"""Opening the terminal application. Nothing heavy is imported before its first frame."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subtui.api.options import Data, Files, Frame, Given, Names, Scheduler, Scoring, listed, public
from subtui.model.errors import InputError, unknown
from subtui.parallel import Pool, plain_libraries
from subtui.tui.keymap import TABS, VIEWS

if TYPE_CHECKING:
    from subtui.tui.app import SubtuiApp
    from subtui.tui.opening import Opening
    from subtui.workspace.state import Workspace


def opening(data: Data, options: Mapping[str, Any]) -> Opening:
    """Read what the screen is to show. `options` are those of `explore`."""
    from subtui.algorithms import algorithms_of
    from subtui.api.given import with_given
    from subtui.api.request import Request, is_saved
    from subtui.files.writing import Stamp
    from subtui.tui.opening import Opening
    from subtui.workspace.jobs import require_numbers

    request, algorithms = Request.of(options), algorithms_of(listed(options.get("cluster", ())))
    file = Stamp.of(Path(data)) if is_saved(data) else None
    workspace = with_given(request.open(data), options.get("result", ()), options.get("truth"))
    if algorithms:
        require_numbers(workspace)
    if request.settings.unlike:
        workspace.table.find(request.settings.unlike)
    pool = request.pool(gentle=True)
    return Opening(_looking_at(workspace, options, pool), pool, algorithms, file)


def _looking_at(workspace: Workspace, options: Mapping[str, Any], pool: Pool) -> Workspace:
    from subtui.api.choosing import choose
    from subtui.workspace.state import Key, Kind

    if options.get("result"):
        workspace = workspace.with_view(result=workspace.key_of(workspace.results[0]))
    if options.get("by") is not None:
        workspace, key = choose(workspace, options["by"], pool, None)
        workspace = workspace.with_view(result=key, colour=key)
    table = workspace.table
    if colour := options.get("colour"):
        if colour.casefold() in (column.name.casefold() for column in table.columns):
            key = Key(Kind.COLUMN, table.columns[table.find(colour)].name)
        else:
            workspace, key = choose(workspace, colour, pool, None)
        workspace = workspace.with_view(colour=key)
    if focus := table.positions(filter(None, (options.get("x"), options.get("y")))):
        if texts := [j for j in focus if not table.columns[j].numeric]:
            raise InputError(f"{table.title(texts)} holds text, and an axis needs numbers")
        workspace = workspace.with_view(focus=focus)
    return workspace


def _first_view(options: Mapping[str, Any]) -> str | None:
    if tab := options.get("tab"):
        if (view := TABS.get(tab.lower(), (tab.lower(),))[0]) not in VIEWS:
            raise unknown("tab", tab, VIEWS)
        return view
    if options.get("x") or options.get("y"):
        return "inspect"
    return "clusters" if options.get("cluster") or options.get("result") else None


def make_app(data: Data, options: Mapping[str, Any]) -> SubtuiApp:
    from subtui.tui.app import Look, SubtuiApp

    encoding = (sys.__stdout__ and sys.__stdout__.encoding) or "utf-8"
    look = Look(
        view=_first_view(options),
        theme=options.get("theme"),
        ascii=bool(options.get("ascii")) or "utf" not in encoding.lower(),
        keys=options.get("keys") or {},
    )
    return SubtuiApp(partial(opening, data, options), look)


@contextmanager
def _drawing_on_standard_output() -> Iterator[None]:
    """Textual draws on standard error, which may have been sent to a log."""
    before = sys.__stderr__
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    try:
        yield
    finally:
        sys.__stderr__ = before  # type: ignore[misc]


def run_app(data: Data, options: Mapping[str, Any]) -> SubtuiApp:
    is_piped = isinstance(data, str) and data == "-"
    if is_piped or not (os.isatty(1) and os.isatty(0)):
        data = _take_keyboard(data, is_piped, options)
    app = make_app(data, options)
    with plain_libraries(), _drawing_on_standard_output():
        app.run()
    if app.failure:
        raise app.failure
    return app


@public
def explore(
    data: Data,
    *results: Given,
    by: Given | None = None,
    x: str | None = None,
    y: str | None = None,
    colour: str | None = None,
    tab: str | None = None,
    theme: str | None = None,
    ascii: bool = False,
    keys: Mapping[str, str] | None = None,
    cluster: Names = (),
    result: Sequence[Given] = (),
    truth: Given | None = None,
    unlike: str | None = None,
    clusters: int | None = None,
    score: Scoring | None = None,
    budget: int | None = None,
    sample: int | str | None = None,
    groups: int | None = None,
    similarity: str | None = None,
    projection: str | None = None,
    label: Names | None = None,
    id: Names | None = None,
    columns: Names | None = None,
    exclude: Names | None = None,
    where: str | None = None,
    derive: Names | None = None,
    replicates: str | None = None,
    prepare: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | str | None = None,
    na: Names | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    keep_codes: bool = False,
    transpose: bool = False,
    with_: Files | None = None,
) -> Frame | None:
    """Open a table on screen, with any clusterings that `evaluate` would take.

    Returns each row's marked class when the user quits, or None if nothing was marked. `tab` is the
    first tab, `theme` the colours, and `keys` gives actions other keys. `ascii` avoids braille.
    With `x` and `y` it opens on a plot of those columns, in the `colour` of another.
    """
    app = run_app(data, locals() | {"result": [*results, *listed(result)]})
    bench = app.desk and app.desk.bench
    if not bench or not len(bench.workspace.marks):
        return None
    from subtui.export.tables import label_columns, to_frame

    return to_frame(bench.workspace.whole.table, label_columns([bench.workspace.marks]))


def _take_keyboard(data: Data, is_piped: bool, options: Mapping[str, Any]) -> Data:
    """Read what is piped in, then make the terminal standard input."""
    from subtui.api.request import Request, source_of

    data = source_of(data) if is_piped else data
    with suppress(OSError):
        if os.isatty(1):
            os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)
            return data
    Request.of(options).open(data)  # a fault of the file is the more useful message
    raise InputError(
        "this needs a terminal; without one use subtui describe, search, discover, cluster, "
        "evaluate or report"
    )
