"""The plots that stand for each kind of result."""

import numpy as np

from subtui.discovery.alternative import Alternative
from subtui.evaluation.criteria import Quality
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import project
from subtui.views.alternatives import alternative_projection
from subtui.views.cluster_maps import cluster_maps
from subtui.views.coverage import COLUMNS, OBJECTS, chart_of
from subtui.views.ink import Colouring, Ink
from subtui.views.own import own_colouring
from subtui.views.plots import Bars, Plot, map_plots, rows_plot
from subtui.workspace.snapshot import Stage


def group_plots(stage: Stage) -> list[Plot]:
    if not (hierarchy := stage.hierarchy):
        return []
    groups = hierarchy.cut(hierarchy.level(stage.settings.groups))[:24]
    subspaces = (hierarchy.found.subspaces[group.representative] for group in groups)
    return [
        rows_plot(
            project(stage.prepared, each, stage.settings.projection),
            Ink(own_colouring(stage.prepared, each)),
        )
        for each in subspaces
    ]


def alternative_plot(stage: Stage, alternative: Alternative) -> Plot:
    table = stage.prepared.table
    projection = alternative_projection(stage.prepared, alternative, stage.settings.projection)
    title = f"{alternative.name}: {table.title(alternative.telling[:3])}" + " …" * (
        len(alternative.telling) > 3
    )
    return rows_plot(projection, Ink(Colouring.of(alternative.clustering, table.size)), title)


def quality_plots(prepared: Prepared, quality: Quality) -> list[Plot]:
    if not len(quality.clustering):
        return []
    maps = cluster_maps(quality, prepared, np.arange(len(quality.clustering)), None, "jaccard")
    titles = {
        OBJECTS: "rows, by the share of the clusters they are in",
        COLUMNS: "clusters that have each column",
    }
    charts = {title: chart_of(quality, name, ()) for name, title in titles.items()}
    bars = [
        Bars(title, [bar.label for bar in each.bars], each.counts) for title, each in charts.items()
    ]
    return [*map_plots(maps, quality.by_cluster["size"]), *bars]
