"""From keyword options, as every front takes them, to checked values."""

import codecs
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from subtui.files.options import ReadOptions
from subtui.geometry.transforms import MODES
from subtui.model.errors import InputError, unknown
from subtui.model.spec import parse_spec
from subtui.subspaces.scores.custom import Custom
from subtui.workspace.settings import UNITS, Settings

_LISTS = ("na", "label", "id", "columns", "exclude")
_LEAST = {
    "seed": 0,
    "header": 0,
    "threads": 1,
    "budget": 1,
    "groups": 1,
    "sample": 4,
    "clusters": 2,
}


def parse_options(
    options: Mapping[str, Any], *others: str
) -> tuple[ReadOptions, Settings, dict[str, Any]]:
    """How to read, how to search, and the values of the `others`. None leaves the default."""
    given = {name: _value(name, value) for name, value in options.items() if value is not None}
    parts = [{f.name for f in fields(ReadOptions)}, {f.name for f in fields(Settings)}, set(others)]
    for name in options.keys() - set().union(*parts):
        raise unknown("option", name, sorted(set().union(*parts)))
    read, settings, rest = ({name: given[name] for name in part & given.keys()} for part in parts)
    return ReadOptions(**read), Settings(**settings), rest


def _value(name: str, value: Any) -> Any:
    if name in UNITS and isinstance(value, str):
        return parse_spec(value, UNITS[name], name)
    if name == "score" and callable(value):
        return Custom(value)
    if name in _LISTS:
        return tuple(map(str, value)) if isinstance(value, list | tuple) else (str(value),)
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
        except LookupError:
            raise InputError(f"unknown encoding {value!r}") from None
        return codecs.lookup(value).name
    return value
