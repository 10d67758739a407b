"""Find, compare and explain the ways a table's rows group. Names load when they are first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subtui.api.applying import apply as apply
    from subtui.api.clustering import cluster as cluster
    from subtui.api.crossing import cross as cross
    from subtui.api.describing import describe as describe
    from subtui.api.discovering import discover as discover
    from subtui.api.editing import edit as edit
    from subtui.api.estimators import *  # noqa: F403
    from subtui.api.evaluating import evaluate as evaluate
    from subtui.api.exploring import explore as explore
    from subtui.api.outlying import outliers as outliers
    from subtui.api.profiling import profile as profile
    from subtui.api.reporting import report as report
    from subtui.api.searching import search as search
    from subtui.model.errors import InputError as InputError

_HOMES = {
    "describe": "api.describing",
    "search": "api.searching",
    "discover": "api.discovering",
    "profile": "api.profiling",
    "cross": "api.crossing",
    "edit": "api.editing",
    "outliers": "api.outlying",
    "cluster": "api.clustering",
    "evaluate": "api.evaluating",
    "apply": "api.applying",
    "report": "api.reporting",
    "explore": "api.exploring",
    "InputError": "model.errors",
    **dict.fromkeys(
        ("Discovery", "Clique", "Subclu", "Inscy", "Proclus", "Doc", "MineClus", "P3C"),
        "api.estimators",
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'subtui' has no attribute {name!r}")
    return getattr(import_module(f"subtui.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
