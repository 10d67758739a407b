"""Results as tables of words, which the command line prints and the report lays out.

A heading that starts with > is of a column of numbers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from subtui.discovery.result import DRIFT, NOTHING, SEGMENTS, Alternative, Discovery
from subtui.evaluation.evaluate import Evaluation
from subtui.evaluation.external import MEASURES
from subtui.explain.explanation import explain
from subtui.geometry.prepare import Prepared
from subtui.model.agreement import nmi
from subtui.model.provenance import Evidence
from subtui.model.table import Role, Table
from subtui.model.text import count, figure, listed
from subtui.subspaces.grouping import Hierarchy

_SAMPLE = 20_000


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def groups_grid(table: Table, hierarchy: Hierarchy, level: int) -> Grid:
    found = hierarchy.found
    rows = [
        [
            str(number),
            f"{len(group.members):,}",
            f"{found.scores[group.representative]:.3f}",
            table.title(found.subspaces[group.representative]),
            table.title(found.subspaces[group.members[0]]),
        ]
        for number, group in enumerate(hierarchy.cut(level))
    ]
    return Grid([">group", ">size", ">score", "representative", "best member"], rows)


def verdict(discovery: Discovery) -> list[str]:
    """What has to be said before the answers, if they are no alternatives."""
    if discovery.alternatives:
        return []
    if not discovery.complete:
        return ["Stopped before anything was found."]
    return [NOTHING, SEGMENTS] if discovery.segments else [NOTHING]


def alternative_facts(prepared: Prepared, alternative: Alternative) -> list[str]:
    """Lines of text. The first says how many clusters there are, and where."""
    table, told, found = prepared.table, explain(prepared, alternative), alternative.provenance
    evidence = found.evidence
    noun = "segment" if evidence is Evidence.NONE else f"{evidence} cluster"
    columns = listed(found.telling, 8)
    figures = [
        evidence.meaning,
        f"strength {found.strength:.2f}",
        f"stability {found.stability:.2f}",
    ]
    left_out = []
    if told.unclustered:
        left_out.append(f"{count(told.unclustered, 'row')} in no cluster")
    if told.not_assessed:
        left_out.append(f"{told.not_assessed:,} not assessed (empty cells)")
    lines = [f"{count(len(told.clusters), noun)} in {columns}", "; ".join(figures)]
    if left_out:
        lines.append("; ".join(left_out))
    if told.agrees:
        agrees = (f"{table.columns[j].name} (NMI {value:.2f})" for j, value in told.agrees)
        lines.append(f"agrees with {', '.join(agrees)}")
    if found.follows_row_order:
        lines.append(DRIFT)
    if others := [str(each.count) for each in found.levels if each.count != len(alternative)]:
        lines.append(f"other levels: {', '.join(others)} clusters (--clusters K gives one)")
    return lines


def clusters_grid(prepared: Prepared, alternative: Alternative) -> Grid:
    table, rows = prepared.table, []
    for each in explain(prepared, alternative).clusters:
        rich, named = [], None
        for value in each.rich_in[:2]:
            name = "" if value.column == named else f"{table.columns[value.column].name} = "
            rich.append(f"{name}{value.value} ({value.inside:.0%})")
            named = value.column
        figures = f"{each.rule.precision:.2f}", f"{each.rule.recall:.2f}"
        rows.append([str(each.label), f"{each.size:,}", each.rule.spelled(table), *figures])
        typical = f"e.g. {table.row_name(each.typical[0])}" if table.having(Role.ID) else ""
        rows += [["", "", f"  {text}", "", ""] for text in ("; ".join(rich), typical) if text]
    return Grid([">", ">rows", "rule", ">precision", ">recall"], rows)


def agreement(prepared: Prepared, alternatives: Sequence[Alternative]) -> list[list[float]]:
    """The NMI of each pair."""
    labels = [each.labels[prepared.order[:_SAMPLE]] for each in alternatives]
    return [[nmi(a, b) for b in labels] for a in labels]


def agreement_grid(prepared: Prepared, alternatives: Sequence[Alternative]) -> Grid:
    rows = zip(alternatives, agreement(prepared, alternatives), strict=True)
    header = ["agreement (NMI)", *(f">{i}" for i in range(1, len(alternatives) + 1))]
    return Grid(header, [[each.name, *(f"{value:.2f}" for value in line)] for each, line in rows])


def comparison_grid(evaluations: Sequence[Evaluation]) -> Grid:
    """A column for each result; past four results, a row for each."""
    figures = [
        {"clusters": len(e.quality.clustering), **e.quality.overall, **e.external}
        for e in evaluations
    ]
    names = [
        name
        for name in figures[0]
        if name != "coverage" and any(each[name] is not None for each in figures)
    ]
    if len(evaluations) <= 4:
        header = ["", *(f">{i}" for i in range(1, len(evaluations) + 1))]
        return Grid(
            header,
            [[name.replace("_", " "), *(figure(each[name]) for each in figures)] for name in names],
        )
    names = [
        name
        for name in names
        if name in ("clusters", "redundancy", "object_coverage", "compactness", *MEASURES)
    ]
    rows = [[str(i), *(figure(each[name]) for name in names)] for i, each in enumerate(figures, 1)]
    return Grid([">", *(f">{name.removeprefix('object_')[:8]}" for name in names)], rows)
