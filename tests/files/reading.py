import csv

from subtui.api.request import Request
from subtui.export.files import write_rows


def opened(tmp_path, content, name="t.csv", **options):
    path = tmp_path / name
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Request.of(options).start(path)


def read(tmp_path, content, name="t.csv", **options):
    return opened(tmp_path, content, name, **options).table


def cells(table, name):
    column = table.columns[table.find(name)]
    return [column.cell(row) for row in range(table.size)]


def names(table):
    return [column.name for column in table.columns]


def exported(workspace, tmp_path):
    """The table's own columns, as lines of text under their names."""
    write_rows(workspace, workspace.table.rows, path := tmp_path / "exported.csv")
    with path.open(newline="") as file:
        lines = list(csv.reader(file))
    start = 0 if len(workspace.table.rows) == workspace.table.size else 1
    return [line[start : start + len(workspace.table.columns)] for line in lines]
