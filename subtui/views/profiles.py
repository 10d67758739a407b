"""Pictures of what sets clusters apart."""

from collections.abc import Iterable, Sequence

import numpy as np

from subtui.explain.cross import Cross
from subtui.explain.markers import STRONG, Markers, compared_rows
from subtui.explain.profile import Profile
from subtui.geometry.categories import common_codes
from subtui.geometry.prepare import Prepared
from subtui.geometry.scales import Axis, Scale
from subtui.model.arrays import Array
from subtui.model.clustering import Clustering
from subtui.model.errors import InputError
from subtui.views.ink import Colouring
from subtui.views.plots import Distributions, Heatmap, colour_of

_MOST_CLUSTERS = 40  # in one picture: the largest
_FEWEST_MARKERS = 8  # in a heatmap, even if they are weak: that they are is worth seeing
_MOST_VALUES = 12  # of a category
_BINS, _ROWS = 48, 20_000  # of one cluster's histogram
_SHARES = "0", "half", "all"


def _largest(clustering: Clustering, among: Sequence[int], most: int = _MOST_CLUSTERS) -> list[int]:
    by_size = sorted(among, key=lambda i: -len(clustering.clusters[i].rows))
    return sorted(by_size[:most])


def heatmap_order(
    profile: Profile, most: int, clusters: int = _MOST_CLUSTERS
) -> tuple[list[int], list[int]]:
    """Lines of the markers, alike ones together; and `most` variables, beside what they mark."""
    markers, listed = profile.markers, list(profile.listed)
    lines = [listed.index(i) for i in _largest(profile.clustering, listed, clusters)]
    chosen: dict[int, None] = {}
    for turn in zip(*(markers.ranking(line)[:most] for line in lines), strict=True):
        for line, variable in zip(lines, turn, strict=True):
            if markers.merit[line, variable] >= STRONG or len(chosen) < _FEWEST_MARKERS:
                chosen[variable] = None
    variables = np.array(_without_mirrors(markers, chosen)[:most])
    gaps = np.nan_to_num(markers.auc[lines][:, variables] - 0.5)
    if len(lines) > 2:
        from scipy.cluster.hierarchy import leaves_list, linkage

        order = leaves_list(linkage(gaps, "average", optimal_ordering=True))
        lines, gaps = [lines[i] for i in order], gaps[order]
    order = np.lexsort((-gaps.max(axis=0), gaps.argmax(axis=0)))
    return lines, variables[order].tolist()


def _without_mirrors(markers: Markers, variables: Iterable[int]) -> list[int]:
    """Of a category with two values, the second says nothing new."""
    kept: dict[tuple[int, int | None], int] = {}
    for i in variables:
        column, code = markers.variables[i].column, markers.variables[i].code
        has_more = code is not None and len(markers.table.columns[column].categories[1]) > 2
        kept.setdefault((column, code if has_more else None), i)
    return list(kept.values())


def _part(shown: int, total: int) -> str:
    return f" (the {shown} largest of {total:,})" if shown < total else ""


def marker_heatmap(profile: Profile, most: int = 30) -> Heatmap:
    markers, titles = profile.markers, profile.clustering.titles
    lines, variables = heatmap_order(profile, most)
    name = profile.clustering.name + _part(len(lines), len(profile.listed))
    return Heatmap(
        title=f"{name}: each cluster against {profile.compared_with}",
        down=[titles[profile.listed[line]] for line in lines],
        across=[markers.variables[i].name(markers.table) for i in variables],
        values=markers.telling_auc[np.ix_(lines, variables)],
        key="AUC",
        ends=("0 always lower", "0.5 alike", "1 always higher"),
        diverges=True,
    )


def cross_heatmap(cross: Cross) -> Heatmap:
    title = f"{cross.first} (down) by {cross.second} (across)"
    return Heatmap(title, cross.down, cross.across, cross.shares, "of its line", _SHARES, False)


def distributions(
    prepared: Prepared, clustering: Clustering, position: int, scale: Scale = Scale.AUTO
) -> Distributions | Heatmap:
    """One column in each cluster, and in the rows that are in none. A category gives a heatmap."""
    table, column = prepared.table, prepared.table.columns[position]
    shown, titles = _largest(clustering, range(len(clustering))), clustering.titles
    is_compared, colouring = compared_rows(table, clustering), Colouring.of(clustering)
    sets = [clustering.clusters[i].rows for i in shown]
    sets = [rows[is_compared[rows]] for rows in sets]
    legend = [(titles[i], colour_of(colouring, rows)) for i, rows in zip(shown, sets, strict=True)]
    if len(rest := np.flatnonzero(is_compared & (clustering.labels < 0))):
        sets.append(rest)
        legend.append(("the rest", colour_of(colouring, rest)))
    title = f"{column.name} by {clustering.name}{_part(len(shown), len(clustering))}"
    if column.numeric:
        axis = Axis.of(prepared, position, scale)
        heights, quantiles = zip(*(_along(axis, rows) for rows in sets), strict=True)
        return Distributions(title, axis, legend, np.array(heights), np.array(quantiles))
    codes, values = column.categories
    if not (common := common_codes(column, table.rows)[:_MOST_VALUES]):
        raise InputError(f"no value of {column.name!r} recurs, so it has no distribution")
    counts = np.array([np.bincount(codes[rows] + 1, minlength=len(values) + 1) for rows in sets])
    shares = counts[:, 1:][:, common] / np.maximum(counts[:, 1:].sum(axis=1, keepdims=True), 1)
    down, across = [name for name, _ in legend], [values[code] for code in common]
    return Heatmap(title, down, across, shares, "of the cluster", _SHARES, False)


def _along(axis: Axis, rows: Array) -> tuple[Array, Array]:
    """A line of each of the arrays of `Distributions`."""
    rows = axis.prepared.sample_among(rows)
    values = axis.prepared.table.columns[axis.position].store[rows]
    if np.isnan(values).all():
        return np.zeros(_BINS), np.full(5, np.nan)
    places = axis.places(rows[:: 1 + len(rows) // _ROWS])
    counts = np.histogram(places[~np.isnan(places)], _BINS, (0, 1))[0]
    heights = np.convolve(counts, [1, 2, 1], "same")
    quantiles = np.nanquantile(values, [0.05, 0.25, 0.5, 0.75, 0.95])
    return heights / max(heights.max(), 1), axis.places_of(quantiles)
