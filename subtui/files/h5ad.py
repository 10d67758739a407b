"""AnnData's files: the matrix X, with `obs` as labels and `obs_names` as identifiers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from subtui.files import sparse
from subtui.files.arrow import Arrow, from_numpy, from_texts
from subtui.files.fields import Cells, Field
from subtui.files.frames import INDEX
from subtui.files.options import ReadOptions, check_size
from subtui.files.source import Source
from subtui.model.column import Role
from subtui.model.errors import InputError
from subtui.model.text import listed

_ANNOTATION = Role.LABEL, "in obs"
_DAMAGE = KeyError, ValueError, TypeError, IndexError, AttributeError, pa.ArrowException


def read_h5ad(source: Source, options: ReadOptions) -> Cells:
    """Transposed, its rows are the variables, and `var` has their labels."""
    import h5py

    down, across = ("var", "obs") if options.transpose else ("obs", "var")
    try:
        with source.seekable() as stream, h5py.File(stream) as file:
            if not all(isinstance(file.get(k), h5py.Group) for k in (down, across)):
                raise InputError("it is HDF5, but lacks the X, obs and var of AnnData 0.7 or later")
            if "X" not in file:
                layers = listed(list(file.get("layers", ())), 5)
                advice = f"; save one of its layers ({layers}) as X" if layers else ""
                raise InputError(f"it has no matrix X{advice}")
            _require_self_contained(file)
            names = _array(file[across][_texts(file[across], "_index")[0]]).to_pylist()
            columns = _matrix(file["X"], options.transpose)
            index, *labels = _annotations(file[down], f"{down}_names")
            fields = [index, *map(Field, map(str, names), columns, strict=True), *labels]
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"it is not a sound .h5ad file: {error}") from None
    if len(names) != len(columns) or len({len(field.array) for field in fields}) > 1:
        raise InputError("it is not a sound .h5ad file: obs and var do not fit X")
    return Cells(fields, ["AnnData's X"], is_turned=options.transpose)


def _require_self_contained(file: Any) -> None:
    """HDF5 lets a dataset take its bytes from any other file, which an export would then show."""

    def is_external(_: str, item: Any) -> bool | None:
        return bool(getattr(item, "external", None) or getattr(item, "is_virtual", False)) or None

    if file.visititems(is_external):
        raise InputError("it keeps some of its data in other files, which subtui does not follow")


def _texts(item: Any, attribute: str) -> list[str]:
    """HDF5 has text of fixed and of any length, alone or in arrays, and writers differ."""
    values = np.ravel(item.attrs[attribute])
    return [v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values]


def _matrix(matrix: Any, is_transposed: bool) -> list[Any]:
    if hasattr(matrix, "shape"):
        check_size(*matrix.shape[:: -1 if is_transposed else 1])
        values = matrix[()]
        return list(map(from_numpy, values if is_transposed else np.ascontiguousarray(values.T)))
    is_early = "h5sparse_format" in matrix.attrs  # as the first versions of AnnData wrote it
    [kind] = _texts(matrix, "h5sparse_format" if is_early else "encoding-type")
    if not kind.startswith(("csr", "csc")):
        raise InputError(f"its X is a {kind!r}, and not a dense, CSR or CSC matrix")
    shape = matrix.attrs["h5sparse_shape" if is_early else "shape"]
    size, width = map(int, shape[:: -1 if is_transposed else 1])
    places, data = matrix["indices"], matrix["data"]
    check_size(size, width, cells=len(data))
    starts = matrix["indptr"][()].astype(np.int64)
    if kind.startswith("csr") != is_transposed:
        return sparse.from_rows(starts, width, lambda span: (places[span], data[span]))
    return sparse.from_columns(size, starts, places[()], data[()])


def _annotations(frame: Any, index_name: str) -> Iterator[Field]:
    [key] = _texts(frame, "_index")
    yield Field(index_name if key == "_index" else key, _array(frame[key]), role=INDEX)
    for name in _texts(frame, "column-order") if "column-order" in frame.attrs else ():
        if name != key:
            array = _array(frame[name])
            is_declared = pa.types.is_dictionary(array.type)
            declared = list(map(str, array.dictionary.to_pylist())) if is_declared else ()
            yield Field(name, array, role=_ANNOTATION, declared=declared)


def _array(item: Any, empty: Any = None) -> Arrow:
    if not hasattr(item, "shape"):
        if "codes" in item:
            return _categories(item["codes"], item["categories"])
        return _array(item["values"], item["mask"][()].astype(bool))
    check_size(len(item), 1)
    if "categories" in item.attrs:  # as AnnData 0.7 wrote them
        return _categories(item, item.file[item.attrs["categories"]])
    if item.dtype.kind in "fiub":
        return from_numpy(item[()], empty)
    return from_texts(item.asstr("utf-8", "replace")[()], empty)


def _categories(codes: Any, categories: Any) -> Arrow:
    values = codes[()]
    return pa.DictionaryArray.from_arrays(from_numpy(values, values < 0), _array(categories))
