"""Whether a table is the one that work was done on; and if it changed, where the rows went."""

import zlib

import numpy as np

from subtui.geometry.prepare import scramble
from subtui.model.arrays import Array
from subtui.model.table import Column, Role, Table, cached_by_table, fingerprint_of
from subtui.workspace.saved.records import Places, Record, rows_record

_MOST_TRIED_CELLS = 3_000_000  # in seeking where a version 1 table ended: a few seconds


@cached_by_table
def signature_of(table: Table) -> Record:
    """Checksums of the searched cells. Those of text only count where there are no numbers."""
    columns = (table.columns[j] for j in table.features or table.texts)
    rows = rows_record(table.rows, table.size)
    return {
        "size": table.size,
        "rows": rows,
        "checksums": {column.name: _checksum(column, rows) for column in columns},
    }


def _checksum(column: Column, rows: Array | slice | None) -> int:
    return (column if rows is None else column.take(rows)).checksum


def has_signature(table: Table, signature: Record, appended: bool = False) -> bool:
    """If `appended`, the table has further rows after those that were signed."""
    size, rows = signature["size"], signature["rows"]
    if table.size <= size if appended else table.size != size:
        return False
    if rows is None and appended:
        rows = slice(size)
    columns = {column.name: column for column in table.columns}
    return all(
        name in columns and _checksum(columns[name], rows) == checksum
        for name, checksum in signature["checksums"].items()
    )


def same_places(about: Record, table: Table) -> Places | None:
    """Where the saved rows are, if this is the table that they were saved from."""
    if about["signature"]:
        return Places(np.arange(table.size)) if has_signature(table, about["signature"]) else None
    if about["fingerprint"] == table.fingerprint:
        return Places(np.arange(table.size))
    if about["fingerprint"] == table.without_blank_rows().fingerprint:
        return Places(table.filled_rows)
    return None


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
        places[keys["rows"]] = _found_by(keys, table, has_shrunk=table.size < signature["size"])
    return Places(places)


def _found_by(keys: Record, table: Table, has_shrunk: bool) -> Array:
    """By a row's cells; where those were edited or do not tell, by its identifier."""
    present = {column.name for column in table.columns}
    by_content, contents = np.full(len(keys["rows"]), -1), None
    if present >= set(keys["columns"]):
        contents, copies = _content_keys(table, tuple(keys["columns"]))
        by_content = _rows_with(keys["contents"] + keys["copies"], contents + copies, table.rows)
    if keys["identifier"] not in present:
        return by_content
    identifiers, are_unique = _identifier_keys(table, keys["identifier"])
    if not are_unique:
        return by_content
    by_name = _rows_with(keys["identifiers"], identifiers, table.rows)
    agrees = np.zeros(len(by_name), bool)
    if contents is not None:
        agrees = (by_name >= 0) & (contents[by_name] == keys["contents"])
    if _counts_rows(table, keys["identifier"]):  # which may have been done afresh
        is_confirmed = agrees.any() and agrees[by_content >= 0].all() and not has_shrunk
        return np.where(agrees | is_confirmed, by_name, by_content)
    return by_name if (by_name >= 0).any() else by_content


def _counts_rows(table: Table, name: str) -> bool:
    column = table.columns[table.find(name)]
    return column.numeric and bool((np.diff(column.values[table.filled_rows]) == 1).all())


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
