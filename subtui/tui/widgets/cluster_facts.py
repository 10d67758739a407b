"""The list of a clustering's clusters, and what there is to say about one."""

import numpy as np

from subtui.evaluation.diagnoses import odd_columns
from subtui.model.text import count, figure, listed
from subtui.tui.canvas import Canvas, Line, fit
from subtui.tui.theme import BOLD
from subtui.tui.widgets.lister import hanging
from subtui.workspace.study import Study

HEADER = "   name   rows  cmp  red columns"
_LABELS = {
    "compactness": "compactness",
    "separability": "separability",
    "redundancy": "same cells",
    "member_redundancy": "same rows",
    "dimension_redundancy": "same columns",
    "split_up": "split-up",
}


def list_line(study: Study, cluster: int, canvas: Canvas) -> Line:
    figures, theme, own = study.quality.by_cluster, canvas.theme, study.clusters[cluster]
    numbers = (
        f"{len(own.rows):>7,} {figures['compactness'][cluster]:.2f} "
        f"{figures['redundancy'][cluster]:.2f} "
    )
    return [
        ("●" if study.chosen[cluster] else " ", theme.selected),
        (fit(study.names[cluster], 6, True) + numbers, theme.text),
        (" ".join(study.quality.table.names(own.columns[:30])), theme.dim),
    ]


def column_remarks(study: Study, cluster: int) -> dict[str, str]:
    """The columns that its subspace should perhaps lack, or have."""
    found = zip(("not compact", "left out"), odd_columns(study.quality, cluster), strict=True)
    return {
        kind: listed(study.quality.table.names(np.flatnonzero(marked)), 6)
        for kind, marked in found
        if marked.any()
    }


def fact_lines(study: Study, cluster: int, canvas: Canvas) -> list[Line]:
    quality, own = study.quality, study.clusters[cluster]
    facts = {
        "columns": listed(quality.table.names(own.columns), 12),
        "rows": f"{len(own.rows):,} ({quality.by_cluster['object_coverage'][cluster]:.0%})",
    }
    for name, label in _LABELS.items():
        value, partners = quality.by_cluster[name][cluster], quality.partners.get(name)
        other = (
            f" with {study.names[partners[cluster]]}"
            if partners is not None and partners[cluster] >= 0 and value
            else ""
        )
        facts[label] = figure(float(value)) + other
    theme = canvas.theme
    return [
        line
        for name, text in (facts | column_remarks(study, cluster)).items()
        for line in hanging((f" {name:<13}", theme.dim), text, canvas.width, theme.text)
    ]


def fact_line(study: Study, cluster: int, canvas: Canvas) -> Line:
    own, theme = study.clusters[cluster], canvas.theme
    columns = study.quality.table.title(own.columns[:12])
    remarks = "; ".join(
        f"{kind}: {names}" for kind, names in column_remarks(study, cluster).items()
    )
    return [
        (f" {study.names[cluster]}: ", theme.selected),
        (f"{count(len(own.rows), 'row')} in {columns}  ", theme.text | BOLD),
        (remarks, theme.dim),
    ]
