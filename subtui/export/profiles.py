"""Profiles, cross-tables and outliers as tables of words."""

import math
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

from subtui.explain.cross import Cross
from subtui.explain.markers import Marker
from subtui.explain.outliers import Outlier, Outliers
from subtui.explain.profile import Profile
from subtui.export.summaries import Grid
from subtui.model.text import digits_for, listed, number

if TYPE_CHECKING:
    from pandas import DataFrame

MARKER_FIGURES = [each.name for each in fields(Marker) if each.type is float]
AUC_MEANING = (
    "AUC is the chance that a member's value is above another row's: 1 is always higher, 0 always "
    "lower, and 0.5 no difference. d is the gap between the means, in standard deviations."
)
_NOTABLE = 0.1  # the gap between two sides' shares of zeros or empty cells that is worth a mention


def p_value_text(value: float) -> str:
    if math.isnan(value):
        return ""
    return "<1e-16" if value < 1e-16 else f"{value:.2g}" if value >= 0.001 else f"{value:.0e}"


def sides_of(marker: Marker) -> tuple[str, str]:
    """The two medians; for a category, the two shares that have its value."""
    if marker.values:
        return f"{marker.values[0].inside:.0%}", f"{marker.values[0].outside:.0%}"
    digits = min(6, digits_for(*sorted((marker.median, marker.median_rest))))
    return number(marker.median, digits), number(marker.median_rest, digits)


def remarks_on(marker: Marker) -> str:
    remarks = [f"also {each.value} {each.inside:.0%}" for each in marker.values[1:]]
    if abs(marker.nonzero - marker.nonzero_rest) >= _NOTABLE:
        remarks.append(f"not 0 in {marker.nonzero:.0%} vs {marker.nonzero_rest:.0%}")
    if max(marker.empty, marker.empty_rest) >= _NOTABLE:
        remarks.append(f"empty in {marker.empty:.0%} vs {marker.empty_rest:.0%}")
    if marker.same_as:
        remarks.append(f"same as {listed(marker.same_as, 2)}")
    return "; ".join(remarks)


def markers_grid(markers: Sequence[Marker]) -> Grid:
    """Without the columns that would be empty."""
    header = ["column", "", ">AUC", ">median", ">others'", ">d", ">p", "remarks"]
    rows = [
        [
            marker.title,
            marker.verdict,
            "–" if math.isnan(marker.auc) else f"{marker.auc:.2f}",
            *sides_of(marker),
            "" if marker.values or math.isnan(marker.difference) else f"{marker.difference:+.1f}",
            p_value_text(marker.p_value),
            remarks_on(marker),
        ]
        for marker in markers
    ]
    used = [j for j in range(len(header)) if any(row[j] for row in rows)]
    return Grid([header[j] for j in used], [[row[j] for j in used] for row in rows])


def markers_frame(profile: Profile, most: int | None = None) -> DataFrame:
    """A row for each cluster and column."""
    from pandas import DataFrame

    names = profile.clustering.names
    return DataFrame(
        {"cluster": names[cluster], "column": marker.column}
        | {"value": marker.values[0].value if marker.values else None}
        | {figure: getattr(marker, figure) for figure in MARKER_FIGURES}
        | {"same_as": ", ".join(marker.same_as) or None}
        for line, cluster in enumerate(profile.listed)
        for marker in profile.markers.of(line, most)
    )


def cross_grid(cross: Cross) -> Grid:
    """Each count with its share of the line."""
    rows, (down, across, whole) = [], cross.totals
    for name, counts, shares, total in zip(
        cross.down, cross.counts, cross.shares, down, strict=True
    ):
        cells = (
            f"{n:,} ({share:.0%})" if n else "·" for n, share in zip(counts, shares, strict=True)
        )
        rows.append([name, *cells, f"{total:,}"])
    totals = (f"{total:,}" for total in (*across, whole))
    return Grid(
        [cross.first, *(f">{name}" for name in cross.across), ">all"], [*rows, ["all", *totals]]
    )


def cross_facts(cross: Cross) -> str:
    facts = f"agreement: NMI {cross.nmi:.2f}, ARI {cross.ari:z.2f} (0 is none, and 1 the same)"
    if cross.overlap:
        facts += "; clusters overlap, so a row may count several times"
    return f"{facts}; {cross.left_out:,} without both labels" if cross.left_out else facts


def outliers_verdict(found: Outliers) -> str:
    beyond = int((found.scores > found.bar).sum())
    amount = "No row is" if not beyond else "1 row is" if beyond == 1 else f"{beyond:,} rows are"
    return f"{amount} odder than chance allows, which is a score of {found.bar:.1f}."


def outliers_grid(found: Outliers, oddest: Sequence[Outlier]) -> Grid:
    table = found.prepared.table
    if not table.naming:
        rows = [[str(each.row), f"{each.score:.1f}", found.why(each)] for each in oddest]
        return Grid([">row", ">score", "why"], rows)
    rows = [
        [str(each.row), table.row_name(each.row), f"{each.score:.1f}", found.why(each)]
        for each in oddest
    ]
    return Grid([">row", table.naming.name, ">score", "why"], rows)
