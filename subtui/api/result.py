"""What the results of the public functions have in common."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from subtui.export.summaries import Grid
from subtui.files.writing import check_target, replacing
from subtui.model.progress import Progress, Work, finish
from subtui.model.table import Table
from subtui.model.text import printable
from subtui.workspace.snapshot import SUFFIX, Snapshot

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from subtui.views.plots import Plot

Watcher = Callable[[Progress], object]
Value = TypeVar("Value")


class Heading(str):
    """A line of a summary that stands out."""


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    snapshot: Snapshot
    suffixes: ClassVar[tuple[str, ...]] = (SUFFIX, ".json", ".csv", ".svg", ".png")

    @property
    def table(self) -> Table:
        return self.snapshot.table

    @property
    def categories(self) -> Sequence[str]:
        """The text columns that were searched beside the features."""
        return ()

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        raise NotImplementedError

    def to_frame(self) -> "DataFrame":
        raise NotImplementedError

    def summary(self) -> Iterator[str | Grid]:
        """What the command line prints."""
        raise NotImplementedError

    def plots(self) -> "Sequence[Plot]":
        raise NotImplementedError

    def plot(self) -> "Figure":
        from subtui.export.figures import figure

        return figure(self.plots())

    def __repr__(self) -> str:
        return "\n".join(
            printable(part) if isinstance(part, str) else _plain(part) for part in self.summary()
        )

    def save(self, path: "str | os.PathLike[str]", overwrite: bool = False) -> None:
        """In the format that the extension names. A .subtui file can be opened on screen."""
        check_target(path := Path(path), self.snapshot.inputs, overwrite, self.suffixes)
        if path.suffix.lower() == SUFFIX:
            from subtui.workspace.saved import save

            save(self.snapshot, path)
        elif path.suffix.lower() in (".svg", ".png"):
            from subtui.export.figures import write_figure

            with replacing(path) as file:
                write_figure(self.plots(), path.suffix, file)
        else:
            self._write(path)

    def _write(self, path: Path) -> None:
        from subtui.model.text import inert

        with replacing(path) as file:
            if path.suffix.lower() == ".json":
                file.write(json.dumps(self.to_dict(), allow_nan=False).encode() + b"\n")
            else:
                guarded = self.to_frame().map(
                    lambda cell: (
                        inert(", ".join(cell) if isinstance(cell, list) else cell)
                        if isinstance(cell, list | str)
                        else cell
                    )
                )
                guarded.to_csv(file, index=False)


def _plain(grid: Grid) -> str:
    lines = [
        [printable(cell) for cell in line]
        for line in ([name.removeprefix(">") for name in grid.header], *grid.rows)
    ]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    forms = [
        f"{'>' if name.startswith('>') else '<'}{width}"
        for name, width in zip(grid.header, widths, strict=True)
    ]
    return "\n".join("  ".join(map(format, line, forms)).rstrip() for line in lines)


class Interrupted(KeyboardInterrupt):
    """`result` has what was finished."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def run(work: Work[Value], watch: Watcher, so_far: Callable[[list[Any]], Result]) -> Value:
    """Finish the work. If it is interrupted, `so_far` makes a result of its partial ones."""
    partials: list[Any] = []

    def collect(progress: Progress) -> None:
        partials.extend([progress.partial] * (progress.partial is not None))
        watch(progress)

    try:
        return finish(work, collect)
    except KeyboardInterrupt:
        raise Interrupted(so_far(partials)) from None
