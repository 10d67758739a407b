"""Results as tables of words, which the command line prints and the report lays out.

A heading that starts with > is of a column of numbers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from subtui.discovery.result import DRIFT, NOTHING, SEGMENTS, Alternative, Discovery
from subtui.evaluation.evaluate import Evaluation
from subtui.evaluation.external import MEASURES
from subtui.explain.explanation import explain, leading_columns, matching_column
from subtui.explain.markers import witnesses
from subtui.explain.names import named
from subtui.explain.rules import Rule
from subtui.geometry.prepare import Prepared
from subtui.model.agreement import nmi
from subtui.model.clustering import Clustering
from subtui.model.column import Role
from subtui.model.provenance import Discovered, Evidence
from subtui.model.table import Table
from subtui.model.text import count, figure, listed
from subtui.subspaces.grouping import Hierarchy

_SAMPLE = 20_000
_MATCHES, _FOLLOWS = 0.92, 0.6  # NMI: the same but for a few rows; but for a group or two
_STABLE = 0.5  # the stability under which an alternative is only a hint
_SURENESS = {
    Evidence.SEPARATE: "beyond chance, with clear gaps",
    Evidence.OVERLAPPING: "beyond chance, without gaps",
}
_BASELINES = "in brackets, the same clusters on shuffled rows; trivial is one cluster of everything"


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


def finding(prepared: Prepared, clustering: Clustering) -> str:
    """What was found, how sure that is, and which known column it matches."""
    table, found, size = prepared.table, clustering.provenance, len(clustering)
    rows = f"The {len(table.rows):,} rows"
    numbers = [j for j in leading_columns(prepared, clustering) if table.columns[j].numeric]
    leading = table.names(numbers or leading_columns(prepared, clustering))
    by = " and ".join(leading) if len(leading) < 3 else f"{leading[0]}, {leading[1]} and others"
    if not isinstance(found, Discovered):
        sentence = f"{clustering.name} has {count(size, 'group')}, which differ most in {by}."
    elif clustering.is_corrected:
        sentence = f"{rows} are in {count(size, 'group')} as you changed them, by {by}."
    elif found.evidence is Evidence.NONE:
        sentence = f"Nothing beats chance. These {size} segments only cut one cloud, by {by}."
    else:
        sure = _SURENESS[found.evidence] + ("" if found.stability >= _STABLE else "; may not recur")
        sentence = f"{rows} fall into {size} {found.evidence} groups by {by} ({sure})."
    if match := matching_column(prepared, clustering):
        verb = "largely follow" if match[1] >= _FOLLOWS else "partly follow"
        verb = "match" if match[1] >= _MATCHES else verb
        is_input = match[0] not in witnesses(table, clustering)
        remark = ", which they were made from" if is_input else ""
        sentence += f" They {verb} {table.columns[match[0]].name}{remark}."
    return sentence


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


def rule_sentence(table: Table, rule: Rule) -> str:
    figures = f"fits {rule.recall:.0%} of them, and {rule.precision:.0%} of what it fits is theirs"
    return f"{rule.spelled(table)}  ({figures})"


def clusters_grid(prepared: Prepared, clustering: Clustering) -> Grid:
    """Each cluster's name, and under it its rule, the labels that it is rich in, and a member."""
    table, rows = prepared.table, []
    names = named(prepared, clustering).names
    for each in explain(prepared, clustering).clusters:
        rich, column = [], None
        for value in each.rich_in[:2]:
            name = "" if value.column == column else f"{table.columns[value.column].name} = "
            rich.append(f"{name}{value.value} ({value.inside:.0%})")
            column = value.column
        number = str(each.label) if clustering.is_numbered else ""
        rows.append([number, f"{each.size:,}", names[each.label], "", ""])
        if each.rule.conditions:
            figures = f"{each.rule.precision:.2f}", f"{each.rule.recall:.2f}"
            rows.append(["", "", f"  {each.rule.spelled(table)}", *figures])
        is_named = table.having(Role.ID) and each.typical
        typical = f"e.g. {table.row_name(each.typical[0])}" if is_named else ""
        rows += [["", "", f"  {text}", "", ""] for text in ("; ".join(rich), typical) if text]
    return Grid([">", ">rows", "name and rule", ">precision", ">recall"], rows)


def agreement(prepared: Prepared, alternatives: Sequence[Alternative]) -> list[list[float]]:
    """The NMI of each pair."""
    labels = [each.labels[prepared.order[:_SAMPLE]] for each in alternatives]
    return [[nmi(a, b) for b in labels] for a in labels]


def agreement_grid(prepared: Prepared, alternatives: Sequence[Alternative]) -> Grid:
    rows = zip(alternatives, agreement(prepared, alternatives), strict=True)
    header = ["agreement (NMI)", *(f">{i}" for i in range(1, len(alternatives) + 1))]
    return Grid(header, [[each.name, *(f"{value:.2f}" for value in line)] for each, line in rows])


def comparison_notes(evaluations: Sequence[Evaluation]) -> list[str]:
    standard = evaluations[0].standard
    return (
        [standard.caption, _BASELINES] if standard.truth or standard.classes else [standard.caption]
    )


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
    columns = {
        str(i): {name: figure(each[name]) for name in names} for i, each in enumerate(figures, 1)
    }
    if measured := [name for name in names if name in MEASURES]:
        for cells, each in zip(columns.values(), evaluations, strict=True):
            for name in measured:
                if (shuffled := each.shuffled[name]) is not None:
                    cells[name] += f" ({figure(max(shuffled, 0.0))})"
        columns["trivial"] = {name: figure(evaluations[0].trivial[name]) for name in measured}
    if len(evaluations) <= 4:
        rows = [
            [name.replace("_", " "), *(each.get(name, "") for each in columns.values())]
            for name in names
        ]
        return Grid(["", *(f">{title}" for title in columns)], rows)
    kept = "clusters", "redundancy", "object_coverage", "compactness", *measured
    names = [name for name in names if name in kept]
    rows = [[title, *(each.get(name, "") for name in names)] for title, each in columns.items()]
    return Grid([">", *(f">{name.removeprefix('object_')[:8]}" for name in names)], rows)
