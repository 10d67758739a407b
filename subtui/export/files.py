"""Work written to a file, in the format that the extension names."""

from collections.abc import Sequence
from pathlib import Path

from subtui.evaluation.evaluate import Evaluation, Standard, evaluate
from subtui.files.peers import write_opensubspace
from subtui.files.results import write_json
from subtui.files.writing import replacing
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.model.progress import Progress, Work
from subtui.model.table import Table
from subtui.parallel import Pool
from subtui.workspace.snapshot import Snapshot

TABLES, FIGURES = (".csv", ".tsv", ".parquet"), (".svg", ".png")
RESULTS = (".json", ".txt", ".true", *TABLES)


def write_results(clusterings: Sequence[Clustering], table: Table, path: Path) -> None:
    suffix = path.suffix.lower()
    with replacing(path) as file:
        if suffix == ".json":
            write_json(clusterings, table, file)
        elif suffix in TABLES:
            from subtui.export.tables import identifiers, label_columns, write_table

            write_table(
                [*identifiers(table), *label_columns(clusterings, None, table.size)], suffix, file
            )
        elif len(clusterings) == 1:
            write_opensubspace(clusterings[0], table, file, true=suffix == ".true")
        else:
            raise InputError(
                f"{path.name}: OpenSubspace's format holds one result; use .json or .subtui"
            )


def write_report(snapshot: Snapshot, path: Path, pool: Pool) -> Work[None]:
    from subtui.export.report import page

    standard, evaluations = Standard.of(snapshot.table, snapshot.truth), list[Evaluation]()
    for each in (*snapshot.results, *filter(None, [snapshot.marks])):
        evaluations.append((yield from evaluate(snapshot.table, each, standard, pool)))
    yield Progress("drawing")
    text = page(snapshot, evaluations)
    with replacing(path) as file:
        file.write(text.encode())
