"""One HTML page that needs nothing else: no script, no link, and its pictures inside."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from subtui.evaluation.evaluate import Evaluation
from subtui.explain.cross import cross
from subtui.explain.explanation import explain, matching_column
from subtui.explain.outliers import Outliers
from subtui.explain.profile import Profile
from subtui.export import figures, pictures, profiles, summaries
from subtui.export.description import columns_grid, description, headline
from subtui.export.summaries import Grid
from subtui.model.clustering import Clustering, from_column
from subtui.model.text import printable
from subtui.views.plots import Plot
from subtui.views.profiles import distributions, marker_heatmap
from subtui.workspace.command import beyond_options, command_line
from subtui.workspace.stage import Stage
from subtui.workspace.state import Workspace

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1e242b; background: white;
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h2 { border-bottom: 1px solid #ccd; margin-top: 2.5rem }
h3 { margin-top: 2rem } h4 { margin: 1.4rem 0 .3rem } dt { font-weight: 600 }
details { margin-top: .8rem; color: #4a5560 }
p { margin: .3rem 0 } img { max-width: 100%; display: block } div { overflow-x: auto }
table { border-collapse: collapse; margin: .8rem 0; font-size: 14px }
th, td { padding: .2rem .7rem; text-align: left; vertical-align: top }
th { border-bottom: 1px solid #889 } .first td { border-top: 1px solid #e2e5e9 }
.n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
pre { background: #f4f6f8; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere }
</style>"""
# How much of each thing a reader takes in.
_LISTED_COLUMNS, _PICTURED_RESULTS, _MOST_CLUSTERS, _OUTLIERS = 500, 6, 30, 10
_HEATMAP_COLUMNS, _DISTRIBUTIONS, _MARKERS, _CROSSED = 22, 2, 4, 2
_WORDS = {
    "alternative": "One way in which the rows group. Each uses its own columns.",
    "strength, stability": "From 0 to 1: how clear the clusters are, and how well they come back "
    "in other samples of the rows.",
    "precision, recall": "Of the rows that fit a rule, the share that is in the cluster; and of "
    "the cluster, the share that fits the rule.",
    "AUC, d": profiles.AUC_MEANING,
    "NMI, ARI": "How far two groupings agree: 0 is not at all, and 1 is the same.",
}


def _tag(name: str, text: str, numbers: bool = False) -> str:
    return f"<{name}{' class=n' if numbers else ''}>{escape(printable(text))}</{name}>"


def _table(grid: Grid) -> str:
    numbers = [name.startswith(">") for name in grid.header]
    lines = [
        ("th", [name.removeprefix(">") for name in grid.header]),
        *(("td", row) for row in grid.rows),
    ]
    rows = []
    for kind, line in lines:  # one whose first two cells are empty goes on from the one above
        cells = "".join(_tag(kind, *cell) for cell in zip(line, numbers, strict=True))
        rows.append(f"<tr{' class=first' if any(line[:2]) else ''}>{cells}</tr>")
    return f"<div><table>{''.join(rows)}</table></div>"


def _picture(plots: Sequence[Plot]) -> str:
    if not plots:
        return ""
    data = base64.b64encode(figures.rendered(figures.figure(plots), "png", 100)).decode()
    about = escape(printable("; ".join(plot.title for plot in plots)))
    return f'<img alt="{about}" src="data:image/png;base64,{data}">'


def _heading(text: str, stage: Stage) -> str:
    drill = f", in a drill {stage.description} selected rows" if stage.description else ""
    return _tag("h2", text + drill)


def _clustering(stage: Stage, profile: Profile) -> Iterator[str]:
    """Its picture, its clusters, what marks them, and the known classes that they match."""
    prepared, clustering, markers = profile.prepared, profile.clustering, profile.markers
    yield _picture([pictures.clustering_plot(stage, clustering)])
    if len(clustering) > _MOST_CLUSTERS:
        yield _tag("p", f"It has too many clusters to list: {len(clustering):,}.")
        return
    yield _table(summaries.clusters_grid(prepared, clustering))
    yield _tag("h4", "What marks each cluster")
    yield _picture([marker_heatmap(profile, _HEATMAP_COLUMNS)])
    firsts = (
        markers.variables[i] for line in range(len(clustering)) for i in markers.ranking(line)[:3]
    )
    columns = list(dict.fromkeys(each.column for each in firsts if each.code is None))
    step = max(1, len(columns) // _DISTRIBUTIONS)
    yield _picture(
        [distributions(prepared, clustering, j) for j in columns[::step][:_DISTRIBUTIONS]]
    )
    listed = [markers.of(line, _MARKERS) for line in range(len(clustering))]
    header, rows = profiles.markers_grid([marker for own in listed for marker in own])
    titles = [
        title if not place else ""
        for title, own in zip(clustering.titles, listed, strict=True)
        for place in range(len(own))
    ]
    yield _table(
        Grid(["cluster", *header], [[title, *row] for title, row in zip(titles, rows, strict=True)])
    )
    yield _tag("p", profile.about_p_values)
    alike = [matching_column(prepared, clustering), *explain(prepared, clustering).agrees]
    for position in list(dict.fromkeys(each[0] for each in alike if each))[:_CROSSED]:
        known = from_column(prepared.table, position)
        if len(known) <= _MOST_CLUSTERS:
            crossed = cross(clustering, known)
            yield _tag("h4", f"Beside {known.name}")
            yield _table(profiles.cross_grid(crossed))
            yield _tag("p", profiles.cross_facts(crossed))


def _alternatives(stage: Stage, profiled: Mapping[Clustering, Profile]) -> Iterator[str]:
    if not (found := stage.discovery):
        return
    yield _heading("How the rows group", stage)
    notes = [*summaries.verdict(found), *found.notes]
    if found.alternatives and not found.complete:
        notes.append("This run was stopped early.")
    yield from (_tag("p", text) for text in notes)
    for each in found.answers:
        yield _tag("h3", each.name)
        yield from (_tag("p", text) for text in summaries.alternative_facts(stage.prepared, each))
        if each in profiled:
            yield from _clustering(stage, profiled[each])
    if len(found.alternatives) > 1:
        yield _tag("h3", "How far they agree")
        yield _table(summaries.agreement_grid(stage.prepared, found.alternatives))


def _others(workspace: Workspace, profiled: Mapping[Clustering, Profile]) -> Iterator[str]:
    others = [each for each in profiled if each not in workspace.alternatives]
    if others:
        yield _tag("h2", "Other groupings")
    for each in others:
        yield _tag("h3", each.name)
        yield from _clustering(workspace.stage_of(each), profiled[each])


def _outliers(found: Outliers | None) -> Iterator[str]:
    if found:
        yield _tag("h2", "The oddest rows")
        yield _tag("p", profiles.outliers_verdict(found))
        yield _table(profiles.outliers_grid(found, found.oddest(_OUTLIERS)))


def _in_short(workspace: Workspace) -> Iterator[str]:
    """A sentence on each answer, and what the page's words mean."""
    for stage in workspace.stages:
        for each in stage.answers:
            yield _tag("p", f"{each.name}: {summaries.finding(stage.prepared, each)}")
    if workspace.alternatives:
        meanings = "".join(_tag("dt", word) + _tag("dd", text) for word, text in _WORDS.items())
        yield f"<details open><summary>What the figures mean</summary><dl>{meanings}</dl></details>"


def _groups(stage: Stage) -> Iterator[str]:
    if hierarchy := stage.hierarchy:
        yield _heading("Different views of the table", stage)
        yield _tag(
            "p", "One subspace for each group of similar ones, coloured by its own clusters."
        )
        yield _picture(pictures.group_plots(stage))
        yield _table(summaries.groups_grid(stage.table, hierarchy, len(stage.groups)))


def _evaluation(stage: Stage, evaluations: Sequence[Evaluation]) -> Iterator[str]:
    if evaluations:
        yield _tag("h2", "Evaluation")
        yield _table(summaries.comparison_grid(evaluations))
        yield from (_tag("p", text) for text in summaries.comparison_notes(evaluations))
    for number, each in enumerate(evaluations, 1):
        yield _tag("h3", f"{number}. {each.quality.clustering.name}")
        yield from (_tag("p", warning) for warning in each.warnings)
        yield from (_tag("p", diagnosis.sentence) for diagnosis in each.diagnoses)
        if number <= _PICTURED_RESULTS:
            yield _picture(pictures.quality_plots(stage.prepared, each.quality))


def _reading(found: dict[str, Any], is_filtered: bool) -> Iterator[str]:
    if is_filtered:  # a column's notes quote cells of any row
        found = found | {"columns": [column | {"notes": []} for column in found["columns"]]}
    header, columns = columns_grid(found)
    yield _tag("h2", "How the table was read")
    yield from (_tag("p", note) for note in found["notes"])
    yield _table(Grid(header, columns[:_LISTED_COLUMNS]))
    if len(columns) > _LISTED_COLUMNS:
        yield _tag("p", f"The first {_LISTED_COLUMNS} columns are listed.")


def _settings(workspace: Workspace) -> Iterator[str]:
    settings = [
        [name, str("auto" if value is None else value)]
        for name, value in workspace.settings.spelled().items()
        if name != "unlike" or value
    ]
    yield _tag("h2", "Settings")
    yield _table(Grid(["option", "value"], settings))
    if beyond := beyond_options(workspace):
        yield _tag("p", f"No command line gives these results, since they depend on {beyond}.")
    else:
        data = workspace.table.name if workspace.origin.path else "-"  # the page is handed on
        yield _tag("pre", command_line(workspace, data))


def page(
    workspace: Workspace,
    profiled: Mapping[Clustering, Profile],
    outliers: Outliers | None,
    evaluations: Sequence[Evaluation],
) -> str:
    found = description(workspace.whole)
    parts = [
        _HEAD,
        _tag("title", f"subtui: {found['name']}"),
        _tag("h1", found["name"]),
        _tag("p", headline(found) + ("; partial results" if workspace.partial else "")),
    ]
    if remark := workspace.carried or workspace.reread:
        parts.append(_tag("p", f"{remark.capitalize()}."))
    parts += _in_short(workspace)
    for stage in workspace.stages:
        parts += _alternatives(stage, profiled)
    parts += [*_others(workspace, profiled), *_outliers(outliers)]
    for stage in workspace.stages:
        parts += _groups(stage)
    parts += _evaluation(workspace.stages[0], evaluations)
    parts += _reading(found, is_filtered=workspace.whole.table.kept is not None)
    parts += _settings(workspace)
    return "\n".join(parts) + "\n</html>\n"
