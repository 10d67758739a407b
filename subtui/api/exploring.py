"""Opening the terminal application. Nothing heavy is imported before its first frame."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.parallel import plain_libraries

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.tui.app import SubtuiApp
    from subtui.workspace.session import Session
    from subtui.workspace.workspace import Workspace


def make_app(
    data: Any,
    *,
    tab: str | None = None,
    theme: str | None = None,
    ascii: bool = False,
    keys: Mapping[str, str] | None = None,
    cluster: Sequence[str] = (),
    result: Sequence[Any] = (),
    truth: Any = None,
    **options: Any,
) -> "SubtuiApp":
    from subtui.tui.app import Look, SubtuiApp

    def opener(session: "Session") -> Work[Callable[[], "Workspace"]]:
        yield Progress("reading")
        from subtui.api.clustering import algorithms_of
        from subtui.api.given import clusterings_of, truth_of
        from subtui.api.request import Request, is_saved
        from subtui.files.roles import require_features
        from subtui.workspace.workspace import Workspace

        request, algorithms = Request.of(options), algorithms_of(cluster)
        start, session.pool = request.open(data), request.pool(gentle=True)
        if cluster or result or truth:
            require_features(start.table)
        given = (each for one in result for each in clusterings_of(one, start.table))
        start = replace(
            start,
            results=(*start.results, *given),
            truth=truth_of(truth, start.table) or start.truth,
        )
        if request.settings.unlike:
            start.table.find(request.settings.unlike)

        def make() -> Workspace:
            workspace = Workspace(start, session, Path(data) if is_saved(data) else None)
            if algorithms:
                workspace.results.run(workspace.prepared, algorithms)
            return workspace

        return make

    tab = tab or ("clusters" if cluster or result else None)
    plain = ascii or "utf" not in ((sys.__stdout__ and sys.__stdout__.encoding) or "utf").lower()
    return SubtuiApp(opener, Look(tab, theme, plain, keys or {}))


def run_app(data: Any, **options: Any) -> "SubtuiApp":
    piped = isinstance(data, str) and data == "-"
    if piped or not (os.isatty(1) and os.isatty(0)):
        data = _take_keyboard(data, piped, options)
    app = make_app(data, **options)
    with plain_libraries():
        app.run()
    if app.failure:
        raise app.failure
    return app


def explore(data: Any, *results: Any, **options: Any) -> "DataFrame | None":
    """Open a table on screen, with any clusterings that `evaluate` would take.

    Returns each row's marked class when the user quits, or None if nothing was marked.
    """
    options["cluster"] = [spec] if isinstance(spec := options.get("cluster", ()), str) else spec
    app = run_app(data, result=results, **options)
    workspace = app.shell.workspace if app.ready.is_set() else None
    if not workspace or not len(workspace.selection.marks):
        return None
    from subtui.export.tables import identifiers, label_column, to_arrow

    table = workspace.table
    return to_arrow(
        [*identifiers(table), label_column(workspace.selection.marks, table.size)]
    ).to_pandas()


def _take_keyboard(data: Any, piped: bool, options: Mapping[str, Any]) -> Any:
    """Read what is piped in, then make the terminal standard input."""
    from subtui.api.request import Request, source_of

    data = source_of(data) if piped else data
    try:
        if os.isatty(1):
            os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)
            return data
    except OSError:
        pass
    Request.of({k: v for k, v in options.items() if k not in _LOOK}).open(data)  # its faults first
    raise InputError(
        "this needs a terminal; without one use subtui describe, search, discover, cluster, "
        "evaluate or report"
    )


_LOOK = ("tab", "theme", "ascii", "keys", "cluster", "result", "truth")
