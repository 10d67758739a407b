"""Which reader takes a file. It goes by the first bytes, so that standard input works too."""

from subtui.files import typed
from subtui.files.arff import is_arff, read_arff
from subtui.files.delimited import head, read_delimited
from subtui.files.fields import Cells
from subtui.files.h5ad import read_h5ad
from subtui.files.json_lines import is_json, read_json_lines
from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.workbook import read_workbook
from subtui.model.errors import InputError
from subtui.parallel import Pool

_READERS = {
    b"\x93NUMPY": typed.read_npy,
    b"ARROW1\0\0": typed.read_feather,
    b"\xff\xff\xff\xff": typed.read_feather,
    b"\x89HDF": read_h5ad,
    b"PK\3\4": read_workbook,
}
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file; save it as xlsx or CSV",
    b"FEA1\0": "Feather of version 1; save it again with a newer Arrow",
}


def read_cells(source: Source, options: ReadOptions, pool: Pool) -> Cells:
    if source.is_folder:
        return typed.read_parquet_folder(source, options, pool)
    source = source.ready()
    with source.open() as stream:
        start = stream.read(8)
    for mark, what in _REFUSED.items():
        if start.startswith(mark):
            raise InputError(f"it is {what}")
    for mark, reader in _READERS.items():
        if start.startswith(mark):
            return reader(source, options)
    # PAR1 is also a gene, which a text file may begin with.
    if start.startswith(b"PAR1") and (source.suffix in typed.PARQUET_SUFFIXES or start[4:5] < b" "):
        return typed.read_parquet(source, options, pool)
    lines = head(source, options.encoding)
    if (source.suffix == ".arff" and lines) or is_arff(lines):
        return read_arff(source, options)
    if is_json(lines) and not options.sep:
        return read_json_lines(source, options)
    return read_delimited(source, lines, options)
