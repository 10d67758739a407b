"""The result files of OpenSubspace, R's subspace and ELKI. They give columns by position."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from subtui.files.fitting import fitted
from subtui.model.clustering import Cluster, Clustering
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.table import Subspace, Table
from subtui.model.text import printable

_CLUSTER = re.compile(r"SC_\d+:\s*\[([01\s]*)\]\s*#(\d{1,18})\s*\{([\d\s]*)\}")
_NUMBERS = re.compile(r"[01](\s+\d+)+")
_FIRST_COLUMNS = 5  # among which the first that ELKI read is sought


def _dimensions(table: Table, count: int) -> Subspace:
    """The columns that so many flags stand for."""
    numeric = [
        j for j, column in enumerate(table.columns) if column.numeric and not column.declared
    ]
    measured = [j for j in numeric if table.columns[j].role in (Role.FEATURE, Role.IGNORED)]
    for columns in table.features, measured, numeric:
        if len(columns) == count:
            return tuple(columns)
    raise InputError(f"it is of {count} columns, but the table has {len(table.features)} features")


def _flagged(table: Table, flags: list[str], rows: list[str]) -> Cluster:
    if set(flags) - {"0", "1"} or "1" not in flags or any(len(row) > 18 for row in rows):
        raise InputError(f"its lines do not start with a 0 or 1 for each of {len(flags)} columns")
    columns = (
        j for j, flag in zip(_dimensions(table, len(flags)), flags, strict=True) if flag == "1"
    )
    return fitted(table, list(map(int, rows)), columns)


def read_text(text: str, table: Table, suffix: str) -> Iterator[Cluster] | None:
    """None if it is none of these formats."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if any(re.match(r"SC_\d+:|Scheme:", line) for line in lines[:20]):
        return _opensubspace(lines, table)
    declared = re.match(r"DIM=(\d{1,9})", lines[0]) if lines else None
    headed = (
        len(lines) > 1
        and not _NUMBERS.fullmatch(lines[0])
        and len(lines[1].split()) > max(len(lines[0].split()), len(table.features))
    )
    if declared or suffix == ".true" or (headed and _NUMBERS.fullmatch(lines[1])):
        return _flag_lines(
            lines[1:], table, int(declared[1]) if declared else None, suffix == ".true"
        )
    return None


def _opensubspace(lines: list[str], table: Table) -> Iterator[Cluster]:
    for line in filter(re.compile(r"SC_\d+:").match, lines):
        if not (found := _CLUSTER.fullmatch(line)) or int(found[2]) != len(found[3].split()):
            raise InputError(f"the line of {line.split(':')[0]} is damaged or cut off")
        yield _flagged(table, found[1].split(), found[3].split())


def _flag_lines(lines: list[str], table: Table, width: int | None, true: bool) -> Iterator[Cluster]:
    """Flags, then rows. A `.true` file has their count between, and R's has not."""
    if damaged := [line for line in lines if not _NUMBERS.fullmatch(line)]:
        raise InputError(f"the line {damaged[0][:30]!r} is not flags and rows")
    cells = [line.split() for line in lines]

    def counted(at: int) -> bool:
        return all(line[at : at + 1] == [str(len(line) - at - 1)] for line in cells)

    widths = [width] if width else [len(table.features), *range(1, len(table.columns) + 1)]
    found = next(filter(counted, widths), None)
    if found is None and (true or not width):
        raise InputError(
            "its counts of rows are wrong: it is cut off, or of a table with other columns"
        )
    width = found or widths[0]
    return (_flagged(table, line[:width], line[width + bool(found) :]) for line in cells)


def _first_id(text: str, table: Table) -> int:
    """ELKI counts rows from 0 or from 1. The ids may tell which, and else the cells beside them."""
    lines = re.findall(r"^ID=(\d{1,18})(?: +(-?\d+\.?\d*(?:E-?\d+)?)\b)?", text, re.M)
    ids = np.array([int(each) for each, _ in lines], np.int64)
    if not len(ids) or ids.max() >= table.size:
        return 1
    if ids.min() == 0:
        return 0
    cells = np.array([float(cell or "nan") for _, cell in lines])
    numeric = [column for column in table.columns if column.numeric][:_FIRST_COLUMNS]

    def agreeing(first: int) -> int:
        return max((np.isclose(c.store[ids - first], cells).sum() for c in numeric), default=0)

    return max(1, 0, key=agreeing)


def read_elki(folder: Path, table: Table) -> Iterator[Cluster]:
    """Its dimensions count from 1."""
    texts = (
        path.read_text()
        for path in sorted(folder.glob("*.txt"), key=lambda p: (len(p.name), p.name))
    )
    if not (clusters := [text for text in texts if text.startswith("# Cluster")]):
        raise InputError("the folder holds no cluster files of ELKI")
    first_id = _first_id("\n".join(clusters), table)
    for text in clusters:
        rows, size = (
            re.findall(r"^ID=(\d{1,18})", text, re.M),
            re.search(r"^# Cluster size: (\d{1,18})", text, re.M),
        )
        if size and int(size[1]) != len(rows):
            raise InputError(f"a cluster of {size[1]} rows lists {len(rows)}")
        if "# Cluster noise flag: true" not in text:
            mean = re.search(r"^# Cluster Mean: (.*)", text, re.M)
            known = _dimensions(table, mean[1].count(",") + 1) if mean else table.features
            listed = re.search(r"^# Subspace: Dimensions: \[(.*?)\]", text, re.M)
            places = [int(each) for each in re.findall(r"\d{1,9}", listed[1] if listed else "")]
            if wrong := [each for each in places if not 1 <= each <= len(known)]:
                raise InputError(
                    f"it has dimension {wrong[0]}, but the table has {len(known)} features"
                )
            yield fitted(
                table, [int(row) - first_id for row in rows], (known[each - 1] for each in places)
            )


def write_opensubspace(
    clustering: Clustering, table: Table, file: IO[bytes], true: bool = False
) -> None:
    head = (
        f"DIM={len(table.features)};"
        if true
        else f"Scheme: {printable(clustering.name)}\nRelation: {printable(table.name)}"
    )
    file.write(f"{head}\n".encode())
    for i, cluster in enumerate(clustering.clusters):
        flags = " ".join("01"[j in cluster.columns] for j in table.features)
        rows, size = " ".join(map(str, cluster.rows.tolist())), len(cluster.rows)
        file.write(
            (
                f"{flags} {size} {rows}\n" if true else f"SC_{i}: [{flags} ] #{size} {{{rows} }}\n"
            ).encode()
        )
