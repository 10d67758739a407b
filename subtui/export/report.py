"""One HTML page that needs nothing else: no script, no link, and its pictures inside."""

import base64
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from subtui.evaluation.evaluate import Evaluation
from subtui.export import figures, pictures, summaries
from subtui.export.description import columns_grid, description, headline
from subtui.export.summaries import Grid
from subtui.model.text import printable
from subtui.views.plots import Plot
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
p { margin: .3rem 0 } img { max-width: 100%; display: block } div { overflow-x: auto }
table { border-collapse: collapse; margin: .8rem 0; font-size: 14px }
th, td { padding: .2rem .7rem; text-align: left; vertical-align: top }
th { border-bottom: 1px solid #889 } tr:nth-child(even) { background: #f4f6f8 }
.n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
pre { background: #f4f6f8; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere }
</style>"""
_LISTED_COLUMNS, _PICTURED_RESULTS = 500, 6


def _tag(name: str, text: str, numbers: bool = False) -> str:
    return f"<{name}{' class=n' if numbers else ''}>{escape(printable(text))}</{name}>"


def _table(grid: Grid) -> str:
    numbers = [name.startswith(">") for name in grid.header]
    lines = [
        ("th", [name.removeprefix(">") for name in grid.header]),
        *(("td", row) for row in grid.rows),
    ]
    rows = (
        "".join(_tag(kind, *cell) for cell in zip(line, numbers, strict=True))
        for kind, line in lines
    )
    return f"<div><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table></div>"


def _picture(plots: Sequence[Plot]) -> str:
    if not plots:
        return ""
    data = base64.b64encode(figures.rendered(figures.figure(plots), "png", 100)).decode()
    about = escape(printable("; ".join(plot.title for plot in plots)))
    return f'<img alt="{about}" src="data:image/png;base64,{data}">'


def _heading(text: str, stage: Stage) -> str:
    drill = f", in a drill {stage.description} selected rows" if stage.description else ""
    return _tag("h2", text + drill)


def _alternatives(stage: Stage) -> Iterator[str]:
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
        yield _picture([pictures.clustering_plot(stage, each)])
        yield _table(summaries.clusters_grid(stage.prepared, each))
    if len(found.alternatives) > 1:
        yield _table(summaries.agreement_grid(stage.prepared, found.alternatives))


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
        yield _tag("p", evaluations[0].standard.caption)
    for number, each in enumerate(evaluations, 1):
        yield _tag("h3", f"{number}. {each.quality.clustering.name}")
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


def page(workspace: Workspace, evaluations: Sequence[Evaluation]) -> str:
    found = description(workspace.whole)
    parts = [
        _HEAD,
        _tag("title", f"subtui: {found['name']}"),
        _tag("h1", found["name"]),
        _tag("p", headline(found) + ("; partial results" if workspace.partial else "")),
    ]
    if workspace.carried:
        parts.append(_tag("p", f"{workspace.carried.capitalize()}."))
    for stage in workspace.stages:
        parts += [*_alternatives(stage), *_groups(stage)]
    parts += _evaluation(workspace.stages[0], evaluations)
    parts += _reading(found, is_filtered=workspace.whole.table.kept is not None)
    parts += _settings(workspace)
    return "\n".join(parts) + "\n</html>\n"
