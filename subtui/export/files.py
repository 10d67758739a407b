"""Work written to a file, in the format that the extension names."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from subtui.explain.names import named
from subtui.files.documents import write_json
from subtui.files.peers import write_opensubspace
from subtui.files.writing import replacing
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.column import Column
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Table
from subtui.model.text import count
from subtui.parallel import Pool
from subtui.workspace import jobs
from subtui.workspace.state import Workspace

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    from subtui.views.plots import Plot

TABLES, FIGURES = (".csv", ".tsv", ".parquet"), (".svg", ".png")
RESULTS = (".json", ".txt", ".true", *TABLES)
_MOST_PROFILED = 6  # in a report, beside the alternatives; the user's own come last, and are kept


def guarding_note(cells: int) -> str:
    """For the number that the writers of tables return."""
    if not cells:
        return ""
    guarded = f"guarded {count(cells, 'cell')} that a spreadsheet or terminal would run"
    return f"{guarded}; a .parquet file keeps them as they are"


def write_labels(table: Table, labels: Sequence[Column], path: Path) -> int:
    """Beside the rows' identifiers."""
    from subtui.export.tables import identifiers, write_table

    with replacing(path) as file:
        return write_table([*identifiers(table), *labels], path.suffix, file)


def write_results(clusterings: Sequence[Clustering], table: Table, path: Path) -> int:
    suffix = path.suffix.lower()
    if suffix in TABLES:
        from subtui.export.tables import label_columns

        return write_labels(table, label_columns(clusterings), path)
    with replacing(path) as file:
        if suffix == ".json":
            write_json(clusterings, table, file)
        elif len(clusterings) == 1:
            write_opensubspace(clusterings[0], table, file, true=suffix == ".true")
        else:
            raise InputError(
                f"{path.name}: OpenSubspace's format holds one result; use .json or .subtui"
            )
    return 0


def write_rows(workspace: Workspace, rows: Array, path: Path) -> int:
    """Some rows of the table, with a column for each clustering."""
    from subtui.export.tables import label_columns, row_numbers, write_table

    table = workspace.whole.table
    clusterings = (named(workspace.prepared_for(each), each) for each in workspace.clusterings)
    columns = [*table.columns, *label_columns(clusterings)]
    if len(rows) < table.size:
        columns.insert(0, row_numbers(table))
    with replacing(path) as file:
        return write_table(columns, path.suffix, file, rows)


def write_frame(frame: DataFrame, path: Path) -> int:
    """A table of results, as Parquet or as text that no spreadsheet runs."""
    from subtui.export.delimited import write_delimited
    from subtui.files.frames import field_of

    with replacing(path) as file:
        if path.suffix.lower() == ".parquet":
            frame.to_parquet(file, index=False)
            return 0
        arrays = [field_of("", _flat(column)).array for _, column in frame.items()]
        return write_delimited(list(frame.columns), [arrays], path.suffix, file)


def _flat(column: Series) -> Series:
    if column.dtype != object:
        return column
    return column.map(lambda cell: ", ".join(cell) if isinstance(cell, list) else cell)


def write_plots(plots: Sequence[Plot], path: Path) -> None:
    from subtui.export.figures import write_figure

    with replacing(path) as file:
        write_figure(plots, path.suffix, file)


def write_report(workspace: Workspace, path: Path, pool: Pool) -> Work[None]:
    from subtui.export.report import page

    judged = [*workspace.results, workspace.marks] if len(workspace.marks) else workspace.results
    evaluations = []
    for clustering in judged if workspace.table.features else ():
        evaluations.append((yield from jobs.evaluate(workspace, pool, clustering)))
    profiled, outliers = {}, None
    others = [each for each in workspace.candidates.values() if each not in workspace.alternatives]
    for clustering in [*workspace.alternatives, *others[-_MOST_PROFILED:]]:
        with suppress(InputError):  # it has too many clusters, or nothing to be compared with
            profiled[clustering] = yield from jobs.profile(workspace, pool, clustering)
    with suppress(InputError):  # there are too few rows or numbers
        outliers = yield from jobs.outliers(workspace, pool)
    yield Progress("drawing")
    text = page(workspace, profiled, outliers, evaluations)
    with replacing(path) as file:
        file.write(text.encode())
