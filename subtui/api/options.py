"""The options that the public functions share: their types, and their documentation."""

import inspect
import os
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

from subtui.model.errors import InputError, unknown
from subtui.model.progress import Progress

if TYPE_CHECKING:
    from pandas import DataFrame

    from subtui.model.arrays import Array
    from subtui.subspaces.scores.base import Score

type Data = Any
"""A frame, an array, a dict of columns, or the path of a table or a workspace."""
type Given = Any
"""A clustering from elsewhere, in any form that `evaluate` takes."""
type File = str | os.PathLike[str]
type Files = File | Sequence[File]
type Names = str | Sequence[str]
type Frame = DataFrame
"""An alias is resolved late, so `inspect.signature` works without loading pandas."""
type Scoring = str | Score | Callable[[Array], float]
type Scheduler = Any
"""An address, the path of a scheduler file, or a Dask client or cluster."""
type Watcher = Callable[[Progress], object]

_DOCUMENTATION = {
    "data": "A frame, an array, a dict of columns, a result, or a table's or workspace's path.",
    "by": "A column, an alternative, a saved clustering, a SPEC, or whatever `evaluate` takes; "
    "by default the first alternative.",
    "cluster": "SPECs of algorithms to run.",
    "result": "Clusterings from elsewhere, in any form that `evaluate` takes.",
    "truth": "The true clusters, in any such form. Every value of a column or array is a class.",
    "prune": "Reduce each result to a few clusters that keep this share of its coverage.",
    "unlike": "A column whose grouping is known, and is to be looked past.",
    "clusters": "Every answer of discovery has exactly this many.",
    "score": "A SPEC, or a function of a subspace's rows × columns; by default `structure`.",
    "budget": "Score at most this many subspaces.",
    "sample": 'Score on this many rows, or "all"; by default 1,500.',
    "groups": "The number of groups of subspaces; by default up to 12.",
    "similarity": "The SPEC of what groups subspaces; by default `topology`.",
    "projection": "The SPEC of what draws three or more columns; by default `mds`.",
    "label": "Columns of known classes, which are not searched. Globs are allowed.",
    "id": "Columns that name the rows.",
    "columns": "Search only these.",
    "exclude": "Leave these out.",
    "where": 'Keep the rows that pass a filter, such as "fat > 10 and kind = nut".',
    "derive": 'Further columns, such as "colour = B - V".',
    "replicates": "A column that names the unit, such as the animal, that each row measures.",
    "prepare": "How columns are scaled: auto, minmax, rank or none.",
    "seed": "Results depend on this alone.",
    "threads": "By default, all permitted cores.",
    "scheduler": "A Dask client or cluster to work on, its address, or its scheduler file.",
    "sep": 'The separator of a text file, or "tab" or "whitespace".',
    "decimal": "Its decimal mark.",
    "header": 'The line that has its column names, or "none".',
    "na": "Further spellings of an empty cell.",
    "encoding": "By default UTF-8.",
    "sheet": "Which sheet of a workbook.",
    "keep_codes": "Take 99, -999 and the like as numbers, even where they lie far from the rest.",
    "transpose": "The samples are its columns. `columns` and `exclude` then choose among those.",
    "with_": "Files of annotations, which are joined by identifier, as labels.",
    "progress": "Is called with each step of the work.",
}


class ForeignOptionError(InputError, TypeError):
    """A keyword that the function does not take."""


def public[**Arguments, Value](function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Documents a function's shared options, and corrects a keyword that it does not take."""
    names = list(inspect.signature(function).parameters)

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        for name in kwargs.keys() - names:
            if name in _DOCUMENTATION:
                raise ForeignOptionError(f"{function.__name__} has no option {name!r}")
            raise ForeignOptionError(unknown("option", name, names))
        return function(*args, **kwargs)

    shared = (f"{name}\n    {_DOCUMENTATION[name]}" for name in names if name in _DOCUMENTATION)
    checked.__doc__ = "\n".join(
        [inspect.getdoc(function) or "", "", "Parameters", "-" * 10, *shared]
    )
    return checked


def listed(given: Any) -> Sequence[Any]:
    """One thing, or a list or tuple of them."""
    return given if isinstance(given, list | tuple) else [given]


def checked_top(top: int | str | None) -> int | None:
    if top is not None and (not str(top).isdecimal() or not 0 < len(str(top).lstrip("0")) < 18):
        raise InputError(f"top must be a whole number from 1, not {top!r}")
    return None if top is None else int(top)
