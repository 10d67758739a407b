"""Whether a table is the one that work was done on; and if it changed, where the rows went."""

import zlib
from collections.abc import Container, Iterable

import numpy as np

from subtui.files.version1 import rows_as_first_read
from subtui.geometry.prepare import scramble
from subtui.model.arrays import Array
from subtui.model.column import Role
from subtui.model.table import Table, cached_by_table, fingerprint_of
from subtui.workspace.saved.records import Places, Record, rows_record

_MOST_TRIED_CELLS = 3_000_000  # in seeking where a version 1 table ended: a few seconds


@cached_by_table
def signature_of(table: Table) -> Record:
    """Checksums of the searched numbers; and of names and text in the rows that tie in those."""
    rows, tied = rows_record(table.rows, table.size), _tied_rows(table)
    names = [*table.texts, *table.having(Role.ID)] if len(tied) else []
    return {
        "size": table.size,
        "rows": rows,
        "checksums": _checksums(table, table.features, rows),
        "tied": tied,
        "tied_checksums": _checksums(table, names, tied),
    }


def _tied_rows(table: Table) -> Array:
    """Those that have the same numbers as another row."""
    rows, keys = table.rows, np.zeros(len(table.rows), np.uint64)
    for j in table.features:
        keys = scramble(keys ^ table.columns[j].take(rows).comparable.view(np.uint64))
        ordered = np.sort(keys)
        is_tied = np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]])
        rows, keys = rows[is_tied], keys[is_tied]
        if not len(rows):
            break
    return rows


def _checksums(
    table: Table, positions: Iterable[int], rows: Array | slice | None
) -> dict[str, int]:
    columns = (table.columns[j] for j in positions)
    return {each.name: (each if rows is None else each.take(rows)).checksum for each in columns}


def has_signature(table: Table, signature: Record, appended: bool = False) -> bool:
    """If `appended`, the table has further rows after those that were signed."""
    size, rows = signature["size"], signature["rows"]
    if table.size <= size if appended else table.size != size:
        return False
    if rows is None and appended:
        rows = slice(size)
    numbers, texts = signature["checksums"], signature["tied_checksums"]

    def present(names: Container[str]) -> list[int]:
        return [j for j, column in enumerate(table.columns) if column.name in names]

    texts_now = _checksums(table, present(texts), signature["tied"])
    has_texts = texts_now.items() <= texts.items() and bool(numbers or texts_now)
    return has_texts and _checksums(table, present(numbers), rows) == numbers


def same_places(about: Record, table: Table) -> Places | None:
    """Where the saved rows are, if this is the table that they were saved from."""
    if about["signature"]:
        return Places(np.arange(table.size)) if has_signature(table, about["signature"]) else None
    if about["fingerprint"] == table.fingerprint:
        return Places(np.arange(table.size))
    if about["fingerprint"] == table.filled_fingerprint:
        return Places(table.filled_rows)
    rows = rows_as_first_read(table, about["fingerprint"])
    return None if rows is None else Places(rows, is_reread=True)


def keys_record(table: Table, rows: Array) -> Record | None:
    """Hashes by which these rows can be found again in a changed table."""
    if not len(rows):
        return None
    names = tuple(table.names([*table.features, *table.having(Role.LABEL)]))
    contents, copies = _content_keys(table, names)
    identifiers = (table.columns[j] for j in table.having(Role.ID))
    own = next((each for each in identifiers if _identifier_keys(table, each.name)[1]), None)
    return {
        "rows": rows,
        "columns": names,
        "contents": contents[rows],
        "copies": copies[rows],
        "identifier": own and own.name,
        "identifiers": own and _identifier_keys(table, own.name)[0][rows],
    }


@cached_by_table
def _content_keys(table: Table, names: tuple[str, ...]) -> tuple[Array, Array]:
    """For each row a uint64 hash of these cells, and how many equal `rows` come before it."""
    keys = np.zeros(table.size, np.uint64)
    for j in table.positions(names):
        keys = scramble(keys ^ table.columns[j].comparable.view(np.uint64))
    order = table.rows[np.argsort(keys[table.rows], kind="stable")]
    copies = np.zeros(table.size, np.uint32)
    copies[order] = np.arange(len(order)) - np.searchsorted(keys[order], keys[order])
    return keys, copies


@cached_by_table
def _identifier_keys(table: Table, name: str) -> tuple[Array, bool]:
    """For each row a uint64 hash of its identifier, and whether those tell all `rows` apart."""
    column = table.columns[table.find(name)]
    if column.levels is None:
        keys = column.comparable.view(np.uint64)
    else:  # two sums, since 32 bits would collide among a million names
        texts = [level.encode(errors="replace") for level in column.levels]
        sums = [zlib.crc32(text) << 32 | zlib.crc32(text[::-1]) for text in texts]
        keys = np.array([*sums, 0], np.uint64)[column.values]
    return scramble(keys), len(np.unique(keys[table.rows])) == len(table.rows)


def _rows_with(wanted: Array, keys: Array, rows: Array) -> Array:
    """For each wanted key the one of `rows` that has it, or -1."""
    order = rows[np.argsort(keys[rows])]
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(order) - 1)]
    return np.where(keys[found] == wanted, found, -1)


def changed_places(about: Record, table: Table, marked: Array) -> Places:
    """Where the `marked` rows are in a table that has changed."""
    places = np.full(int(marked.max()) + 1, -1)
    signature, keys = about["signature"], about["keys"]
    if not signature:
        if _begins_with(table.without_blank_rows(), about["fingerprint"], len(places)):
            places = table.filled_rows
    elif has_signature(table, signature, appended=True):
        places = np.arange(signature["size"])
    elif keys:
        places[keys["rows"]] = _found_by(keys, table)
    return Places(places)


def _found_by(keys: Record, table: Table) -> Array:
    """By a row's identifier, unless the cells show that the rows have been named afresh."""
    by_cells, contents = _found_by_cells(keys, table)
    by_name = _found_by_name(keys, table)
    agrees = (by_name >= 0) & (contents[by_name] == keys["contents"])
    contradicts = ~agrees & (by_cells >= 0)
    if contradicts.sum() > agrees.sum() or (by_name < 0).all():
        return np.where(agrees, by_name, by_cells)
    if _counts_rows(table, keys["identifier"]):  # it holds only as far as a later row bears it out
        is_borne_out = np.logical_or.accumulate(agrees[::-1])[::-1] & ~contradicts
        return np.where(is_borne_out, by_name, by_cells)
    return by_name


def _found_by_cells(keys: Record, table: Table) -> tuple[Array, Array]:
    """The row of each key, or -1; and each row's hash."""
    if not {column.name for column in table.columns} >= set(keys["columns"]):
        return np.full(len(keys["rows"]), -1), np.zeros(table.size, np.uint64)
    contents, copies = _content_keys(table, tuple(keys["columns"]))
    return _rows_with(keys["contents"] + keys["copies"], contents + copies, table.rows), contents


def _found_by_name(keys: Record, table: Table) -> Array:
    if any(column.name == keys["identifier"] for column in table.columns):
        identifiers, are_unique = _identifier_keys(table, keys["identifier"])
        if are_unique:
            return _rows_with(keys["identifiers"], identifiers, table.rows)
    return np.full(len(keys["rows"]), -1)


def _counts_rows(table: Table, name: str) -> bool:
    column = table.columns[table.find(name)]
    return column.numeric and bool((np.diff(column.store[table.filled_rows]) == 1).all())


def _begins_with(table: Table, fingerprint: str, least: int) -> bool:
    """Whether some `least` or more first rows have this fingerprint."""
    columns = {column.name: column.comparable for column in table.columns if column.numeric}
    first = max(least, table.size - _MOST_TRIED_CELLS // max(len(columns), 10))
    sums = {name: zlib.crc32(values[:first].data) for name, values in columns.items()}
    for size in range(first, table.size):
        if fingerprint_of(size, sums) == fingerprint:
            return True
        for name, values in columns.items():
            sums[name] = zlib.crc32(values[size : size + 1].data, sums[name])
    return False
