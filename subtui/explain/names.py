"""A short name for each cluster, such as "high water, low protein"."""

import re
from collections import Counter
from dataclasses import replace

from subtui.explain.markers import Marker, sampled_markers
from subtui.geometry.prepare import Prepared
from subtui.model.clustering import Clustering
from subtui.model.table import Table
from subtui.model.text import unused_name

MOST_NAMED = 200  # clusters; nobody reads the names of more
_DECISIVE = 0.47  # the distance of an AUC from 0.5 at which one column is enough
_MOST_WORDS = 3  # columns in a name, where fewer do not tell two clusters apart
_BULK, _THE_BULK = 0.9, "most rows"  # such a share is not "high" or "low": the others are
_CONSIDERED = 12  # markers of a cluster


def default_names(prepared: Prepared, clustering: Clustering) -> list[str]:
    """All differ. A cluster that no column marks strongly is not named after a weak one."""
    markers = sampled_markers(prepared, clustering) if len(clustering) > 1 else None
    strong = [
        [marker for marker in markers.of(i, _CONSIDERED) if marker.is_strong] if markers else []
        for i in range(len(clustering))
    ]
    usual = [_name(own, 1 if own and abs(own[0].auc - 0.5) >= _DECISIVE else 2) for own in strong]
    uses, names = Counter(usual), list[str]()
    for i, (name, own) in enumerate(zip(usual, strong, strict=True)):
        if uses[name] > 1:
            name = _name(own, _MOST_WORDS)
        if len(clustering.clusters[i].rows) >= _BULK * len(clustering.scope):
            name = _THE_BULK
        if not name and markers:
            name = _between(strong, {each.column for each in markers.of(i) if not each.is_thin})
        name = name or f"cluster {i}"
        names.append(unused_name(name.replace("|", "/"), names))  # which parts several labels
    return names


def _name(markers: list[Marker], most: int) -> str:
    return ", ".join(marker.words for marker in markers[:most])


def _between(strong: list[list[Marker]], filled: set[str]) -> str:
    """A cluster that nothing marks lies between others, if one column marks those both ways.

    It has to have cells there: `filled` names the columns in which it has.
    """
    words = {marker.words for own in strong for marker in own}
    columns = (marker.column for own in strong for marker in own if marker.column in filled)
    return next((f"medium {c}" for c in columns if {f"high {c}", f"low {c}"} <= words), "")


def is_default(table: Table, name: str) -> bool:
    """Whether it is of the form that default names have, and so not the user's own."""
    columns = {column.name for column in table.columns}

    def describes(part: str) -> bool:
        level, _, column = part.partition(" ")
        is_level = level in ("high", "low", "medium") and column in columns
        return (
            is_level
            or part == _THE_BULK
            or part.partition(" = ")[0] in columns
            or (level == "cluster" and column.isdecimal())
        )

    return all(map(describes, re.split(", | / ", re.sub(r" \(\d+\)$", "", name))))


def lacks_names(clustering: Clustering) -> bool:
    is_wanted = clustering.is_numbered and len(clustering) <= MOST_NAMED
    return is_wanted and any(name == str(i) for i, name in enumerate(clustering.names))


def named(prepared: Prepared, clustering: Clustering) -> Clustering:
    """With a default name for each cluster that discovery or an algorithm left with a number."""
    if not lacks_names(clustering):
        return clustering
    is_unnamed = [name == str(i) for i, name in enumerate(clustering.names)]
    taken, clusters = set(clustering.names), list(clustering.clusters)
    for i, name in enumerate(default_names(prepared, clustering)):
        if is_unnamed[i]:
            clusters[i] = replace(clusters[i], name=unused_name(name, taken))
    return replace(clustering, clusters=tuple(clusters))
