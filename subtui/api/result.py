"""What the results of the public functions have in common."""

import json
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from subtui.api.options import File
from subtui.explain.explanation import Explained
from subtui.export.files import FIGURES, guarding_note, write_frame, write_labels, write_plots
from subtui.export.summaries import Grid
from subtui.files.writing import check_target, replacing
from subtui.model.clustering import Clustering
from subtui.model.column import Column
from subtui.model.table import Table
from subtui.model.text import printable
from subtui.workspace import saved
from subtui.workspace.state import SUFFIX, Workspace

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from subtui.views.plots import Plot


class Heading(str):
    """A line of a summary that stands out."""


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    workspace: Workspace
    suffixes: ClassVar[tuple[str, ...]] = (SUFFIX, ".json", ".csv", ".svg", ".png")

    @property
    def table(self) -> Table:
        return self.workspace.whole.table

    @property
    def clusterings(self) -> Sequence[Clustering]:
        return self.workspace.clusterings

    @property
    def categories(self) -> Sequence[str]:
        """The text columns that were searched beside the features."""
        return ()

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        raise NotImplementedError

    def to_frame(self) -> DataFrame:
        raise NotImplementedError

    def summary(self) -> Iterator[str | Grid]:
        """What the command line prints."""
        raise NotImplementedError

    def plots(self) -> Sequence[Plot]:
        raise NotImplementedError

    def plot(self) -> Figure:
        from subtui.export.figures import figure

        return figure(self.plots())

    def __repr__(self) -> str:
        return "\n".join(
            printable(part) if isinstance(part, str) else _plain(part) for part in self.summary()
        )

    def save(self, path: File, overwrite: bool = False, model_only: bool = False) -> None:
        """In the format that the extension names. A .subtui file can be opened on screen.

        If it is `model_only`, it serves `apply` alone, and holds nothing of any row.
        It warns if cells had to be guarded against a spreadsheet.
        """
        if note := self.write(Path(path), overwrite, model_only):
            warnings.warn(note, stacklevel=2)

    def write(self, path: Path, overwrite: bool, model_only: bool) -> str:
        """As `save`, but returns what that warns of."""
        check_target(
            path, self.workspace.inputs, overwrite, (SUFFIX,) if model_only else self.suffixes
        )
        if model_only:
            saved.save_models(self.workspace, path)
        elif path.suffix.lower() == SUFFIX:
            saved.save(self.workspace, path)
        elif path.suffix.lower() in FIGURES:
            write_plots(self.plots(), path)
        elif path.suffix.lower() == ".json":
            with replacing(path) as file:
                file.write(json.dumps(self.to_dict(), allow_nan=False).encode() + b"\n")
        else:
            return guarding_note(self._write_table(path))
        return ""

    def _write_table(self, path: Path) -> int:
        return write_frame(self.to_frame(), path)


class LabelledResult(Result):
    """Has a label for each row, in one or more ways."""

    def label_columns(self) -> list[Column]:
        from subtui.export.tables import label_columns

        return label_columns(self.clusterings)

    def to_frame(self) -> DataFrame:
        """The identifiers and the labels, under the index of the frame that was given.

        -1 is in no cluster. A row that was filtered out or could not be assessed is empty.
        """
        from subtui.export.tables import to_frame

        return to_frame(self.table, self.label_columns())

    def _write_table(self, path: Path) -> int:
        return write_labels(self.table, self.label_columns(), path)


def labels_document(clustering: Clustering) -> dict[str, list[int]]:
    return {"labels": clustering.labels.tolist(), "unlabelled": clustering.unlabelled.tolist()}


def cluster_document(table: Table, told: Explained) -> dict[str, Any]:
    columns, rule = table.columns, told.rule
    return {
        "label": told.label,
        "size": told.size,
        "rule": rule.spelled(table),
        "conditions": [
            {"column": columns[c.column].name, "operator": c.operator, "value": c.value}
            for c in rule.conditions
        ],
        "precision": rule.precision,
        "recall": rule.recall,
        "typical_rows": told.typical,
        "rich_in": [
            {"column": columns[e.column].name, "value": e.value, "share": e.inside}
            for e in told.rich_in
        ],
    }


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
    return "\n".join("  ".join(map(format, line, forms, strict=True)).rstrip() for line in lines)
