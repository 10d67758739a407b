"""The plots that stand for each kind of result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from subtui.evaluation.criteria import Quality
from subtui.explain.outliers import Outlier
from subtui.geometry.methods import Mds
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import project
from subtui.geometry.scales import Scale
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
_MOST_OUTLIERS = 6  # two lines of plots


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
    names = stage.table.names(projection.subspace)
    title = f"{clustering.name}: {short_title(names, 3)}" if names else clustering.name
    return rows_plot(projection, ink or Ink(Colouring.of(clustering)), title)


def outlier_plots(stage: Stage, outliers: Sequence[Outlier]) -> list[Plot]:
    """The oddest rows, each among the others in the columns that make it odd."""
    plots: list[Plot] = []
    for outlier in outliers[:_MOST_OUTLIERS]:
        projection = project(stage.prepared, outlier.columns, Mds(), scales=[Scale.LINEAR] * 2)
        plot = rows_plot(projection, Ink(Colouring.none(stage.table.size)))
        title = f"{stage.table.row_name(outlier.row)}: {plot.title}"
        plots.append(replace(plot, title=title, ringed=projection.place(np.array([outlier.row]))))
    return plots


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
