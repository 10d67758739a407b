"""Where a saved workspace's table is now."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.tables import read_table
from subtui.model.errors import InputError
from subtui.model.table import Table
from subtui.workspace.saved.identity import same_places
from subtui.workspace.saved.records import Record
from subtui.workspace.saved.tables import table_from
from subtui.workspace.state import Origin

_MOST_HEADERS = 3  # lines that are tried


def paths_record(source: Path | None, workspace: Path) -> list[str]:
    """From the workspace's folder, and in full."""
    if source is None:
        return []
    relative = os.path.relpath(source.parent.resolve() / source.name, workspace.resolve().parent)
    return [relative, str(source)]


def _present(paths: list[str], what: str, folder: Path) -> list[Path]:
    """By its path from the workspace's folder, by its full path, or by its name in that folder."""
    name = Path(paths[-1]).name
    places = (Path(os.path.normpath(folder / each)) for each in (*paths, name))
    if not (present := [each for each in dict.fromkeys(places) if each.is_file() or each.is_dir()]):
        raise InputError(f"its {what} {name} is not at {paths[-1]}; put it beside the workspace")
    return present


def find_table(document: Record, read: ReadOptions, folder: Path) -> tuple[Table, Origin]:
    """The first that is unchanged, or else the first."""
    about = document["table"]
    if about["cells"]:
        return table_from(about), Origin(None, read)
    sheets = (_present(paths, "sheet of annotations", folder)[0] for paths in about["sheets"])
    read = replace(read, with_=tuple(map(str, sheets)))
    first: tuple[Table, Origin] | InputError | None = None
    for path in _present(about["paths"], "table", folder):
        for options in _readings(document, read, path):
            try:
                table = read_table(Source(path), options)
            except InputError as error:
                first = first or error
                continue
            if same_places(about, table):
                return table, Origin(path, options)
            first = first or (table, Origin(path, options))
    if isinstance(first, tuple):
        return first
    raise first or InputError("it names no table")


def _readings(document: Record, read: ReadOptions, path: Path) -> Iterator[ReadOptions]:
    """Version 1 may have guessed at another decimal mark or header."""
    yield read
    if document["table"]["signature"]:
        return
    from subtui.files.delimited import head

    if read.decimal is None:
        yield from (replace(read, decimal=mark) for mark in ".,")
    names = [re.sub(r"_\d+$", "", name) for name, _, _ in document["stages"][0]["roles"][1:4]]
    lines: list[str] = []
    with suppress(InputError, UnicodeError, OSError):
        lines = head(Source(path).ready(), read.encoding)
    headers = [n for n, line in enumerate(lines, 1) if all(name in line for name in names)]
    if read.header is None:
        yield from (replace(read, header=line) for line in (*headers[:_MOST_HEADERS], 0))
