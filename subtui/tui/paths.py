"""Asking where to write."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from subtui.files.writing import ExistsError, check_target
from subtui.tui.dialogs import Picker, Prompt
from subtui.tui.tab import Host
from subtui.workspace.workspace import Workspace


def ask_for_path(
    host: Host,
    workspace: Workspace,
    title: str,
    ending: str,
    suffixes: Sequence[str],
    write: Callable[[Path], object],
    own: Path | None = None,
) -> None:
    """Offers the table's name with this ending. Only `own` is replaced without a question."""

    def chosen(text: str) -> None:
        path = Path(os.path.expanduser(text))
        path = path if path.suffix else Path(f"{path}{suffixes[0]}")
        try:
            check_target(path, workspace.snapshot().inputs, path == own, suffixes)
        except ExistsError:
            choices = [("keep it", "and write nothing", False), ("replace it", "", True)]
            host.ask(Picker(f"{path.name} exists", choices, lambda yes: yes and write(path)))
        else:
            write(path)

    name = str(own or workspace.table.name.split(".")[0] + ending)
    host.ask(Prompt(title, chosen, name, f"As {' or '.join(suffixes)}."))
