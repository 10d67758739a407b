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
    with zipfile.ZipFile(file, "w") as archive:

        def stored(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value.item()
            with archive.open(
                name := f"{len(archive.filelist)}.npy", "w", force_zip64=True
            ) as entry:
                np.save(entry, value, allow_pickle=False)
            return {_ARRAY: name}

        archive.writestr(_DOCUMENT, json.dumps(document, default=stored))


def read_archive(path: Path, arrays: bool = True) -> Any:
    with zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED >> 30} GiB, the limit")

        def loaded(entry: dict[str, Any]) -> Any:
            if arrays and entry.keys() == {_ARRAY}:
                return np.load(io.BytesIO(archive.read(entry[_ARRAY])), allow_pickle=False)
            return entry

        return json.loads(archive.read(_DOCUMENT), object_hook=loaded)
