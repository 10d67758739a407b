"""Asking where to write."""

import os
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from subtui.files.writing import ExistsError, Stamp, check_target
from subtui.tui.dialogs import Picker, Prompt

if TYPE_CHECKING:
    from subtui.tui.desk import Desk


def ask_for_path(
    desk: Desk,
    title: str,
    ending: str,
    suffixes: Sequence[str],
    write: Callable[[Path], object],
    own: Stamp | None = None,
) -> None:
    """Offers the table's name with this ending.

    Only `own` is replaced without a question, and only if nobody else has written it since.
    """

    def ask(name: str) -> None:
        desk.ask(Prompt(title, chosen, name, f"As {' or '.join(suffixes)}."))

    def chosen(text: str) -> None:
        path = Path(os.path.expanduser(text))
        path = path if path.suffix else Path(f"{path}{suffixes[0]}")
        is_own = own is not None and own.path.resolve() == path.resolve()
        try:
            check_target(
                path,
                desk.workspace.inputs,
                own is not None and is_own and not own.is_stale,
                suffixes,
            )
        except ExistsError:
            choices: list[tuple[str, str, Callable[[], object]]] = [
                ("keep it", "and choose another name", lambda: ask(str(_unused(path)))),
                ("replace it", "and lose what is in it", lambda: write(path)),
            ]
            problem = "was changed by another program" if is_own else "exists"
            desk.ask(Picker(f"{path.name} {problem}", choices, lambda action: action()))
        else:
            write(path)

    ask(str(own.path if own else desk.workspace.table.name.split(".")[0] + ending))


def _unused(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{copy}") for copy in count(2))
    return next(name for name in names if not os.path.lexists(name))
