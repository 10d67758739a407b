"""The list of a clustering's clusters, and what there is to say about one."""

import numpy as np

from subtui.evaluation.diagnoses import odd_columns
from subtui.model.text import count, figure, listed
from subtui.tui.lines import Line, hanging, width_of
from subtui.tui.pens import BOLD, Pens
from subtui.tui.widgets.listing import Heading
from subtui.workspace.study import Study

_LABELS = {
    "compactness": "compactness",
    "separability": "separability",
    "redundancy": "same cells",
    "member_redundancy": "same rows",
    "dimension_redundancy": "same columns",
    "split_up": "split-up",
}


def list_line(study: Study, cluster: int, pens: Pens) -> Line:
    """The cells under `list_headings`."""
    figures, own = study.quality.by_cluster, study.clusters[cluster]
    is_chosen = study.chosen[cluster]
    return [
        (
            f"{'●' if is_chosen else ''}{study.names[cluster]}",
            pens.selected if is_chosen else pens.text,
        ),
        (f"{len(own.rows):,}", pens.text),
        (f"{figures['compactness'][cluster]:.2f}", pens.text),
        (f"{figures['redundancy'][cluster]:.2f}", pens.text),
        (" ".join(study.quality.table.names(own.columns[:30])), pens.dim),
    ]


def list_headings(study: Study) -> list[Heading]:
    names = min(12, 1 + max(3, *map(width_of, study.names[-100:])))
    rows = max(4, len(f"{study.quality.table.size:,}"))
    figures = Heading("compact", 7, True), Heading("redundant", 9, True)
    return [Heading("name", names), Heading("rows", rows, True), *figures, Heading("columns", 0)]


def column_remarks(study: Study, cluster: int) -> dict[str, str]:
    """The columns that its subspace should perhaps lack, or have."""
    found = zip(("not compact", "left out"), odd_columns(study.quality, cluster), strict=True)
    return {
        kind: listed(study.quality.table.names(np.flatnonzero(marked)), 6)
        for kind, marked in found
        if marked.any()
    }


def fact_lines(study: Study, cluster: int, pens: Pens, width: int) -> list[Line]:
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
    return [
        line
        for name, text in (facts | column_remarks(study, cluster)).items()
        for line in hanging((f"{name:<13}", pens.dim), text, width, pens.text)
    ]


def fact_line(study: Study, cluster: int, pens: Pens) -> Line:
    own = study.clusters[cluster]
    columns = study.quality.table.title(own.columns[:12])
    remarks = "; ".join(
        f"{kind}: {names}" for kind, names in column_remarks(study, cluster).items()
    )
    return [
        (f"cluster {study.names[cluster]}: ", pens.selected),
        (f"{count(len(own.rows), 'row')} in {columns}  ", pens.text | BOLD),
        (remarks, pens.dim),
    ]
