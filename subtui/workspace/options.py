"""From keyword options, as every front takes them, to checked values."""

import codecs
import os
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from subtui.files.options import ReadOptions
from subtui.geometry.transforms import MODES
from subtui.model.errors import InputError, unknown
from subtui.model.spec import parse_spec
from subtui.subspaces.scores.custom import Custom
from subtui.workspace.settings import UNITS, Settings

_LISTS = ("na", "label", "id", "columns", "exclude", "derive", "file_columns", "file_exclude")
_LEAST = {
    "seed": 0,
    "header": 0,
    "threads": 1,
    "budget": 1,
    "groups": 1,
    "sample": 4,
    "clusters": 2,
}


def read_options_from(options: Mapping[str, Any]) -> ReadOptions:
    """Under `transpose`, a user's `columns` and `exclude` are about the file's own columns."""
    read = ReadOptions(**_checked_fields(ReadOptions, options))
    if read.transpose and "file_columns" not in options:
        return replace(
            read, columns=(), exclude=(), file_columns=read.columns, file_exclude=read.exclude
        )
    return read


def settings_from(options: Mapping[str, Any]) -> Settings:
    return Settings(**_checked_fields(Settings, options))


def _checked_fields(
    kind: type[ReadOptions | Settings], options: Mapping[str, Any]
) -> dict[str, Any]:
    """Those of the options that are its fields. None leaves the default."""
    names = (each.name for each in fields(kind))
    return {name: checked(name, options[name]) for name in names if options.get(name) is not None}


def _full_path(given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"with_ takes the path of a file, not a {type(given).__name__}")
    return str(Path(given).absolute())


def checked(name: str, value: Any) -> Any:
    """An option's value in the type that it is kept in."""
    if name in UNITS and isinstance(value, str):
        return parse_spec(value, UNITS[name], name)
    if name == "score" and callable(value):
        return Custom(value)
    if name in _LISTS:
        return tuple(map(str, value)) if isinstance(value, list | tuple) else (str(value),)
    if name == "with_":
        return tuple(map(_full_path, value if isinstance(value, list | tuple) else [value]))
    if name == "sheet":
        return str(value)
    if name in ("keep_codes", "transpose"):
        return bool(value)
    if name == "sample" and str(value).lower() == "all":
        return 0
    if name == "header" and str(value).lower() in ("none", "no", "false"):
        return 0
    if name in _LEAST:
        if not str(value).isdecimal() or len(str(value)) > 18 or int(value) < _LEAST[name]:
            raise InputError(f"{name} must be a whole number from {_LEAST[name]}, not {value!r}")
        return int(value)
    if name == "prepare" and value not in MODES:
        raise unknown("preparation", value, MODES)
    if name == "decimal" and value not in (".", ","):
        raise InputError(f"the decimal mark is . or , and not {value!r}")
    if name == "encoding":
        try:
            "".encode(value)
        except LookupError, ValueError:
            raise InputError(f"unknown encoding {value!r}") from None
        return codecs.lookup(value).name
    return value
