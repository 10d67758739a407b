"""A zip of one JSON document and the arrays in it. It holds no pickle, so it can run no code."""

import io
import json
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from subtui.files.options import MAX_UNPACKED
from subtui.model.errors import InputError

_DOCUMENT, _ARRAY = "workspace.json", "$array"


def write_archive(document: Any, file: IO[bytes]) -> None:
    """An array that is in the document several times is stored once."""
    with zipfile.ZipFile(file, "w") as archive:
        names: dict[int, str] = {}

        def stored(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value.item()
            if id(value) not in names:
                names[id(value)] = f"{len(names)}.npy"
                with archive.open(names[id(value)], "w", force_zip64=True) as entry:
                    np.save(entry, value, allow_pickle=False)
            return {_ARRAY: names[id(value)]}

        archive.writestr(_DOCUMENT, json.dumps(document, default=stored))


def read_archive(path: Path, arrays: bool = True) -> Any:
    with zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED >> 30} GiB, the limit")
        loaded: dict[str, Any] = {}

        def resolved(entry: dict[str, Any]) -> Any:
            if not arrays or entry.keys() != {_ARRAY}:
                return entry
            if (name := entry[_ARRAY]) not in loaded:
                loaded[name] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            return loaded[name]

        return json.loads(archive.read(_DOCUMENT), object_hook=resolved)
