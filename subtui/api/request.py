"""From the keyword options that every function takes to a table, settings and a pool."""

import codecs
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from subtui.files.options import ReadOptions
from subtui.files.source import Source
from subtui.files.tables import configure, read_table, reading
from subtui.geometry.methods import METHODS
from subtui.geometry.prepare import Prepared
from subtui.geometry.transforms import MODES
from subtui.model.errors import InputError, unknown
from subtui.model.spec import parse_spec
from subtui.model.table import Table
from subtui.parallel import Pool
from subtui.subspaces.scores import SCORES
from subtui.subspaces.similarity import SIMILARITIES
from subtui.workspace.settings import Settings

_SPECS: dict[str, Any] = {"score": SCORES, "similarity": SIMILARITIES, "projection": METHODS}
_LISTS = ("na", "label", "id", "columns", "exclude")
_LEAST = {"seed": 0, "header": 0, "threads": 1, "budget": 1, "groups": 1, "sample": 4}


@dataclass(frozen=True)
class Request:
    read: ReadOptions
    settings: Settings
    threads: int | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Request":
        given = {name: _value(name, value) for name, value in options.items() if value is not None}
        parts = [{f.name for f in fields(kind)} for kind in (ReadOptions, Settings)]
        known = parts[0] | parts[1] | {"threads"}
        for name in given.keys() - known:
            raise unknown("option", name, sorted(known))
        read, settings = ({name: given[name] for name in part & given.keys()} for part in parts)
        return cls(ReadOptions(**read), Settings(**settings), given.get("threads"))

    def pool(self) -> Pool:
        return Pool(self.threads)

    def table(self, data: Any) -> Table:
        if isinstance(data, Table):
            return configure(data, self.read)
        return read_table(data if isinstance(data, Source) else source_of(data), self.read)

    def prepared(self, data: Any) -> Prepared:
        return Prepared(self.table(data), self.settings.prepare, self.settings.seed)


def source_of(path: "str | os.PathLike[str]") -> Source:
    with reading(path):
        return Source.piped(sys.stdin.buffer) if path == "-" else Source.at(Path(path))


def _value(name: str, value: Any) -> Any:
    if name in _SPECS and isinstance(value, str):
        return parse_spec(value, _SPECS[name], name)
    if name in _LISTS:
        return tuple(map(str, value)) if isinstance(value, list | tuple) else (str(value),)
    if name == "sample" and str(value).lower() == "all":
        return 0
    if name == "header" and str(value).lower() in ("none", "no", "false"):
        return 0
    if name in _LEAST:
        if not str(value).isdecimal() or int(value) < _LEAST[name]:
            raise InputError(f"{name} must be a whole number from {_LEAST[name]}, not {value!r}")
        return int(value)
    if name == "prepare" and value not in MODES:
        raise unknown("preparation", value, MODES)
    if name == "decimal" and value not in (".", ","):
        raise InputError(f"the decimal mark is . or , and not {value!r}")
    if name == "encoding":
        try:
            "".encode(value)
        except LookupError:
            raise InputError(f"unknown encoding {value!r}") from None
        return codecs.lookup(value).name
    return value
