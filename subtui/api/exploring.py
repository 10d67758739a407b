"""Opening the terminal application. Nothing heavy is imported before its first frame."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.parallel import plain_libraries

if TYPE_CHECKING:
    from subtui.tui.app import SubtuiApp
    from subtui.workspace.workspace import Session, Workspace


def make_app(
    data: Any,
    *,
    tab: str | None = None,
    theme: str | None = None,
    ascii: bool = False,
    keys: Mapping[str, str] | None = None,
    **options: Any,
) -> "SubtuiApp":
    from subtui.tui.app import Look, SubtuiApp

    def opener(session: "Session") -> Work[Callable[[], "Workspace"]]:
        yield Progress("reading")
        from subtui.api.request import Request
        from subtui.workspace.workspace import Workspace

        request = Request.of(options)
        table, session.pool = request.table(data), request.pool()
        return lambda: Workspace(table, request.settings, session)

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
    Request.of({k: v for k, v in options.items() if k not in _LOOK}).table(data)  # its faults first
    raise InputError(
        "this needs a terminal; without one use subtui describe, search, discover, cluster, "
        "evaluate or report"
    )


_LOOK = ("tab", "theme", "ascii", "keys")
