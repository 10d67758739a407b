"""The plots that stand for each kind of result."""

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.explain.explanation import telling_columns
from subtui.geometry.prepare import Prepared
from subtui.model.clustering import Clustering
from subtui.views.alternatives import clustering_projection
from subtui.views.cluster_maps import cluster_maps
from subtui.views.coverage import COLUMNS, OBJECTS, chart_of
from subtui.views.ink import Colouring, Ink
from subtui.views.own import own_colouring
from subtui.views.plots import Bars, Plot, map_plots, rows_plot, short_title
from subtui.views.projector import Projector
from subtui.workspace.stage import Stage

_MOST_GROUPS = 24  # more would be too small to read on a page


def group_plots(stage: Stage) -> list[Plot]:
    """Each group's representative, coloured by its own clusters."""
    projector, method = Projector(stage.prepared), stage.settings.projection
    return [
        rows_plot(
            projector.project(subspace, method, stage.hierarchy),
            Ink(own_colouring(stage.prepared, subspace)),
        )
        for subspace in stage.representatives[:_MOST_GROUPS]
    ]


def clustering_plot(stage: Stage, clustering: Clustering, ink: Ink | None = None) -> Plot:
    """In its own columns, and by default in its own colours."""
    projection = clustering_projection(stage.prepared, clustering, stage.settings.projection)
    names = stage.table.names(telling_columns(stage.table, clustering))
    title = f"{clustering.name}: {short_title(names, 3)}"
    return rows_plot(projection, ink or Ink(Colouring.of(clustering)), title)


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
