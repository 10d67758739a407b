"""Results of one algorithm that differ in one parameter."""

import re
from collections.abc import Sequence

from subtui.model.clustering import Clustering
from subtui.model.provenance import Pruned, run_of


def _spec(result: Clustering) -> str:
    run = run_of(result.provenance)
    return run.spec if run else ""


def _parameters(result: Clustering) -> dict[str, str]:
    """By key; "" has the algorithm's name, and "in" what else has to match within a sweep."""
    name, _, values = _spec(result).partition(":")
    run, is_pruned = run_of(result.provenance), isinstance(result.provenance, Pruned)
    where = {"": name, "in": str([run and (run.columns, run.seed), is_pruned, len(result.scope)])}
    return where | {
        key: value for key, _, value in (each.partition("=") for each in values.split(","))
    }


def short_names(results: Sequence[Clustering]) -> list[str]:
    """An algorithm that was run several times is named by the parameters that differ."""
    parameters, names = list(map(_parameters, results)), []
    for result, own in zip(results, parameters, strict=True):
        kin = [each for each in parameters if each[""] == own[""]]
        differing = [
            f"{key}={value}"
            for key, value in own.items()
            if key != "in" and any(each.get(key) != value for each in kin)
        ]
        spec = _spec(result)
        names.append(
            result.name.replace(spec, " ".join([own[""], *differing])) if spec else result.name
        )
    return names


def sweep_through(
    result: Clustering, results: Sequence[Clustering]
) -> tuple[str, list[tuple[float, Clustering]]]:
    """The parameter along which most results differ from this one, and those results in order."""
    own, parameters = _parameters(result), list(map(_parameters, results))
    best: tuple[str, list[tuple[float, Clustering]]] = "", []
    for key in (key for key, value in own.items() if _is_number(value)):
        line = {
            float(p[key]): each
            for each, p in zip(results, parameters, strict=True)
            if p | {key: ""} == own | {key: ""} and _is_number(p.get(key, ""))
        }
        if len(line) > max(1, len(best[1])):
            best = key, sorted(line.items())
    return best


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d*)?(e[-+]?\d\d?)?", text))
