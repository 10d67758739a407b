"""Axes, the neighbour embedding, and the picture of a clustering."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.manifold import trustworthiness

import subtui
from subtui import kernels
from subtui.api.request import Request
from subtui.geometry.methods import Mds, Umap
from subtui.geometry.projection import project
from subtui.geometry.scales import Axis, Scale
from subtui.views.alternatives import clarity, clustering_projection


def prepared_of(frame):
    return Request.of({}).start(frame).prepared


@given(st.integers(0, 99), st.sampled_from(list(Scale)), st.integers(-6, 6), st.booleans())
def test_ticks_are_round_and_stand_at_their_values(seed, scale, power, is_skewed):
    values = np.random.default_rng(seed).normal(5, 1, 300)
    values = (np.exp(values) if is_skewed else values) * 10.0**power
    axis = Axis.of(prepared_of(values[:, None]), 0, scale)
    places, texts = zip(*axis.ticks(6), strict=True)
    assert 2 <= len(places) <= 10
    np.testing.assert_allclose(axis.values_at(np.array(places)), list(map(float, texts)), rtol=1e-5)
    assert all(float(f"{float(text):.2g}") == float(text) for text in texts)


@pytest.mark.parametrize("scale", list(Scale))
def test_no_point_is_drawn_at_a_false_value(scale):
    frame = pd.DataFrame(np.random.default_rng(0).normal(10, 1.5, (5000, 2)), columns=["x", "y"])
    frame.loc[:2, "x"] = 2.5, 9999, np.nan
    projection = project(prepared_of(frame), (0, 1), Mds(), scales=[scale] * 2)
    shown = projection.axes[0].values_at(projection.points[0].astype(float))
    np.testing.assert_allclose(shown, frame["x"][projection.rows], rtol=1e-3)
    assert 0 in projection.rows and "1 with an empty cell" in projection.caption
    assert ("1 off the axes" in projection.caption) == (scale is Scale.AUTO)


def test_the_layout_kernel_follows_a_plain_account_of_its_forces():
    rng = np.random.default_rng(0)
    edges = kernels.embedding.Edges(
        *rng.integers(9, size=(2, 30), dtype=np.int32), rng.random(30, np.float32)
    )
    points = rng.normal(0, 5, (9, 2)).astype(np.float32)
    naive, due, state = points.astype(float), np.zeros(30), 0x9E3779B97F4A7C15
    for rate in 2, 1:
        due += edges.weights
        for edge in np.flatnonzero(due >= 1):
            due[edge] -= 1
            own, other = edges.starts[edge], edges.ends[edge]
            gap, pushes = naive[own] - naive[other], np.zeros(2)
            naive[other] += rate * gap / (1 + gap @ gap)
            place = naive[own] - rate * gap / (1 + gap @ gap)
            for _ in range(5):
                state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
                gap = place - naive[other := (state >> 32) * 9 >> 32]
                if other != own:
                    pushes += np.clip(2 * gap / ((0.001 + gap @ gap) * (1 + gap @ gap)), -4, 4)
            naive[own] = place + rate / 2 * pushes
    kernels.embedding.lay_out(edges, points, 2)
    np.testing.assert_allclose(points, naive, atol=1e-3)


def blobs(seed, rows=1500):
    rng = np.random.default_rng(seed)
    labels = rng.integers(12, size=rows)
    return rng.normal(rng.normal(0, 1.6, (12, 30))[labels]), labels


@pytest.mark.parametrize("seed", range(2))
def test_the_embedding_keeps_groups_apart_and_places_further_rows(seed):
    values, labels = blobs(seed)
    points = Umap(landmarks=700).fit(values.T.astype(np.float32))(values.T.astype(np.float32))
    assert clarity(points, labels) > 0.99 and trustworthiness(values, points.T) > 0.95


def test_a_clustering_is_drawn_in_what_shows_it_best():
    values, labels = blobs(0)
    result = subtui.edit(values, labels)
    assert result.plots()[0].note.startswith("UMAP")
    values[:, 4], values[:, 9] = values[:, 4] + 30 * (labels % 4), values[:, 9] + 30 * (labels // 4)
    result = subtui.edit(values, labels)
    assert set(
        clustering_projection(result.workspace.whole, result.clustering, Mds()).subspace
    ) == {4, 9}


def test_empty_cells_do_not_empty_a_picture():
    values, labels = blobs(0)
    values[np.random.default_rng(0).random(values.shape) < 0.3] = np.nan
    projection = project(prepared_of(values), tuple(range(30)), Umap())
    assert len(projection.rows) == 1500 and "1,500 partly empty" in projection.caption
    assert clarity(projection.points, labels[projection.rows]) > 0.9


def test_the_galaxies_are_drawn(shared):
    result = subtui.discover(shared / "data/openngc.csv")
    labelled = len(result.table.rows) - len(result.alternatives[0].unlabelled)
    assert result.plots()[0].points.shape[1] > 0.8 * min(labelled, 10_000)
