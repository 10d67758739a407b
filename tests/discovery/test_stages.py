"""Each stage of discovery by itself."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from benchmarks import chance, variants
from subtui.api.request import Request
from subtui.discovery import derived
from subtui.discovery.borders import borders_of, depths_of
from subtui.discovery.choose import grains
from subtui.discovery.dips import find_dips
from subtui.discovery.evidence import judge
from subtui.discovery.factors import factors_of
from subtui.discovery.frame import draw_frame
from subtui.discovery.gaps import parts_of, within_gaps
from subtui.discovery.graph import neighbours
from subtui.discovery.labeller import fit_labeller
from subtui.discovery.labels import explained, renumbered, singles_out, variance_explained
from subtui.discovery.partitions import ranked_candidates
from subtui.discovery.plans import carry_out
from subtui.discovery.propose import Family, propose
from subtui.discovery.select import Selection
from subtui.discovery.space import space_of
from subtui.discovery.ties import untie_column
from subtui.discovery.trials import trial_of
from subtui.discovery.views import find_blocks
from subtui.geometry.filling import filled_in
from subtui.geometry.principal import principal
from subtui.model.clustering import NOT_ASSESSED
from subtui.model.progress import finish
from subtui.parallel import Pool

POOL = Pool(1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def frame_of(values):
    return draw_frame(Request.of({}).start(chance.frame(values)).prepared)


def done(plan):
    return carry_out(plan, POOL)


def view_of(values):
    frame = frame_of(values)
    return frame, done(space_of(frame, np.arange(len(frame.columns))))


def in_view(labels, frame, space):
    return labels[frame.rows[space.rows]]


def rings(rng):
    labels, turn = rng.integers(2, size=1000), rng.uniform(0, 2 * np.pi, 1000)
    circle = np.c_[np.cos(turn), np.sin(turn)]
    return circle * (1 + labels[:, None]) + rng.normal(0, 0.08, (1000, 2)), labels


class TestCode:
    def test_skew_is_evened_out_and_the_order_kept(self, rng):
        cells = np.c_[rng.lognormal(0, 2, 900), rng.exponential(size=900).round(1)]
        frame = frame_of(cells)
        assert np.abs(pd.DataFrame(frame.values).skew()).max() < 0.7
        for coded, raw in zip(frame.values.T, cells[frame.rows].T, strict=True):
            assert (np.diff(coded[np.argsort(raw)]) >= 0).all()

    def test_a_category_weighs_as_much_as_a_number(self, rng):
        frame = frame_of(variants.texts(rng.integers([2, 6], size=(900, 2))))
        assert np.bincount(frame.columns).tolist() == [1, 6]
        assert np.bincount(frame.columns, frame.values.var(0)) == pytest.approx([1, 1], abs=0.01)

    def test_far_cells_say_nothing_unless_their_rows_differ_elsewhere(self, rng):
        cells = 50 + rng.normal(size=(1000, 3))
        cells[:100, 0] = cells[100:200, 1] = 0
        cells[100:200, 2] += 3
        assert np.isnan(frame_of(cells).values).sum(axis=0).tolist() == [100, 0, 0]

    @pytest.mark.parametrize(
        "texts",
        [
            ["2027-01-04", "2027-02-11", "2027-03-09"],
            ["4.1.2027", "11.2.2027", "9.3.2027"],
            ["4 Jan 2027", "Feb 11, 2027", "9-Mar-27"],
            ["9:30", "10:15", "17:00"],
            [f"remark number {number}" for number in range(150)],
            [f"{word} customer wrote that the parcel came too late again" for word in ("A", "One")],
        ],
    )
    def test_dates_and_free_text_stay_out(self, rng, texts):
        columns = {"x": rng.normal(size=400), "t": rng.choice(texts, 400)}
        frame = frame_of(pd.DataFrame(columns).assign(colour=rng.choice(["maroon 5", "red"], 400)))
        assert frame.coding.names == ["x", "colour"]

    def test_rounding_is_spread_and_a_limit_is_a_heap(self, rng):
        cells = np.maximum(rng.normal(0, 6, 2000).round(), -3).astype(np.float32)
        spread, heaped = untie_column(cells, rng)
        assert (heaped == (cells == -3)).all() and len(np.unique(spread)) > 1900
        assert np.abs(spread - cells)[np.abs(cells) < 10].max() <= 0.5


class TestSample:
    def test_repeated_rows_count_once_unless_chance_repeats_them(self, rng):
        assert frame_of(np.repeat(rng.normal(size=(100, 5)), 7, axis=0)).size == 100
        assert frame_of(np.repeat(rng.normal(size=(30, 2)), 20, axis=0)).size == 30
        assert frame_of(np.repeat(rng.integers(5, size=(100, 20)), 7, axis=0)).size == 100
        assert frame_of(rng.integers(2, size=(700, 5))).size == 700

    def test_a_rare_far_group_gets_extra_rows(self, rng):
        values = rng.normal(size=(50_000, 3))
        values[:50] += 15
        assert 40 <= np.count_nonzero(frame_of(values).rows < 50) <= 50


class TestViews:
    def test_blocks_follow_trends_shapes_and_parities(self, rng):
        corners = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
        parity = 9 * corners[rng.integers(4, size=1000)] + rng.normal(size=(1000, 3))
        trend = chance.correlated(rng, 4, 0.3, 1000)
        frame = frame_of(chance.beside_noise(rng, np.c_[trend, parity, rings(rng)[0]]))
        blocks = find_blocks(frame, np.arange(14), POOL)
        assert [block.tolist() for block in blocks] == [[0, 1, 2, 3], [4, 5, 6], [7, 8]]

    def test_a_dip_is_two_humps_and_no_heap(self, rng):
        sides = rng.integers(2, size=2000)
        columns = [rng.normal(5 * sides), sides * rng.normal(9, 1, 2000), chance.heaped(rng)[:, 0]]
        (dip,) = done(find_dips(np.array(columns, np.float32).T))
        assert dip.code == 0 and np.mean(dip.sides == sides) > 0.98

    @pytest.mark.parametrize("shape", [(300, 8), (40, 600), (400, 500)])
    def test_the_principal_axes_are_those_of_an_svd(self, rng, shape):
        values = rng.normal(size=shape) + rng.normal(size=(shape[0], 2)) @ rng.normal(
            size=(2, shape[1])
        )
        _, sizes, axes = np.linalg.svd(values - values.mean(0), full_matrices=False)
        variances, found = principal(values.astype(np.float32), 6)
        assert variances[:2] == pytest.approx(sizes[:2] ** 2 / len(values), rel=1e-3)
        assert np.abs(np.diag(axes[:2] @ found)) == pytest.approx([1, 1], abs=1e-3)

    def test_an_empty_cell_is_filled_from_its_own_cluster(self, rng):
        whole = rng.normal(10 * rng.integers(2, size=(400, 1)), 1, (400, 4)).astype(np.float32)
        holed = whole.copy()
        holed[np.arange(200), rng.integers(4, size=200)] = np.nan
        assert np.abs(filled_in(holed) - whole).max() < 6


class TestProposeAndChoose:
    def test_every_family_proposes_plain_clusters(self, rng):
        values, labels = chance.rotated(rng, 9, 4, 600)
        frame, space = view_of(values)
        truth = in_view(labels, frame, space)
        right = {
            each.family
            for each in propose(space, 0.0, (2, 3, 5))
            if adjusted_rand_score(truth, each.labels) == 1
        }
        assert right == set(Family)

    def test_the_best_candidate_is_right_and_its_grains_differ(self, rng):
        values, labels = chance.rotated(rng, 5, 4, 600)
        frame, space = view_of(values)
        ranking = done(ranked_candidates(space))
        best = ranking.candidates[0].labels
        assert adjusted_rand_score(in_view(labels, frame, space), best) > 0.9
        counts = [each.max() + 1 for each in grains(ranking, [best])]
        assert len(counts) == 5 and counts == sorted(set(counts)) and 3 in counts

    def test_stretches_of_rings_are_joined(self, rng):
        values, labels = rings(rng)
        frame, space = view_of(values)
        parts = parts_of(space.points, neighbours(space.points, 30))
        halves = (space.points[:, 0] > 0) + 2 * (space.points[:, 1] > 0)
        joined = within_gaps(space.points, space.close, halves, parts)
        assert (
            parts.is_curve.all() and adjusted_rand_score(in_view(labels, frame, space), joined) == 1
        )

    @pytest.mark.parametrize(("gap", "low", "high"), [(0, 0, 0.1), (4, 0.6, 0.8), (9, 0.99, 1)])
    def test_a_border_is_as_deep_as_the_density_falls(self, rng, gap, low, high):
        points = np.c_[rng.normal(gap * rng.integers(2, size=8000)), rng.normal(size=8000)]
        points, labels = points.astype(np.float32), (points[:, 0] > gap / 2).astype(int)
        assert low <= depths_of(points, labels)[0, 1] <= high
        assert (borders_of(points, labels).z[0, 1] > 3) == (gap > 0)


class TestTest:
    def test_a_twin_keeps_heaps_and_correlations_but_no_valley(self, rng):
        sides = rng.integers(2, size=(2000, 1))
        values = np.c_[rng.normal(8 * sides), np.maximum(rng.normal(sides), 0)]
        trial = done(trial_of(*view_of(values)))
        twin = trial.twins.draw(rng)
        assert done(find_dips(trial.values)) and not done(find_dips(twin))
        assert np.corrcoef(twin.T)[0, 1] == pytest.approx(
            np.corrcoef(trial.values.T)[0, 1], abs=0.05
        )
        at_the_limit = twin[:, 1] < twin[:, 1].min() + 0.01
        assert at_the_limit.mean() == pytest.approx(np.mean(values[:, 1] == 0), abs=0.01)

    def test_a_twin_gives_each_row_one_value_of_a_category(self, rng):
        frame, space = view_of(variants.texts(rng.integers(3, size=(900, 3))))
        twin = done(trial_of(frame, space)).twins.draw(rng)
        for codes in np.split(twin, 3, axis=1):
            true = codes > codes.min(axis=0) + np.ptp(codes, axis=0) / 2
            assert np.mean(true.sum(axis=1) == 1) > 0.99

    @pytest.mark.parametrize(("gap", "beats"), [(0, False), (4.5, True)])
    def test_clusters_beat_their_twins(self, rng, gap, beats):
        frame, space = view_of(chance.rotated(rng, gap, 5, 600)[0])
        assert done(judge(frame, space, 1)).beats_chance == beats

    def test_derived_columns_are_told_from_measured_ones(self, rng):
        visits, x = rng.poisson(4, 1000) + 1.0, rng.uniform(1, 3, 1000)
        rate = rng.binomial(visits.astype(int), 0.4) / visits
        cells = np.c_[visits, x, x * visits, rate, chance.heaped(rng)[:1000, 0]]
        assert derived.calculated(cells).sum() == 1 and not derived.calculated(cells)[0]
        assert derived.are_fractions(cells).tolist() == [False, False, False, True, False]
        values = np.c_[x, np.sin(6 * x), x > 2, 2 * x + rng.normal(0, 0.1, 1000)].astype(np.float32)
        kept = derived.independent(values, list(np.arange(4)[:, None]))
        assert np.concatenate(kept).tolist() == [0, 3]

    def test_dummies_are_one_variable_and_shares_one_total(self, rng):
        flags = np.c_[np.eye(4)[rng.integers(4, size=500)][:, 1:], rng.integers(2, size=500)]
        assert [each.tolist() for each in derived.variables_of(flags, np.arange(4))] == [
            [0, 1, 2],
            [3],
        ]
        cells = np.c_[100 * rng.dirichlet([1, 1, 1], 500), rng.random(500)]
        assert derived.shares_of_a_total(cells) == pytest.approx([0.01, 0.01, 0.01, 0])
        assert not derived.shares_of_a_total(cells[:, 1:]).any()


class TestSelect:
    def test_a_grid_gives_way_to_its_factors_and_other_clusters_do_not(self, rng):
        a, b = rng.integers(3, size=900), rng.integers(2, size=900)
        noise, cells = rng.normal(size=(900, 4)), 2 * a + b
        grid = (np.c_[9 * a, 9 * (a == 1), 9 * b, -9 * b] + noise).astype(np.float32)
        found = sorted(factors_of(grid, cells), key=np.max)
        assert [adjusted_rand_score(*pair) for pair in zip(found, (b, a), strict=True)] == [1, 1]
        scattered = (rng.uniform(0, 40, (6, 4))[cells] + noise).astype(np.float32)
        assert len(factors_of(scattered, cells)) == 1

    @pytest.mark.parametrize("seed", range(5))
    def test_clusters_within_clusters_are_no_grid(self, seed):
        rng = np.random.default_rng(seed)
        cells = rng.integers(6, size=900)
        centres = rng.normal(0, 20, (2, 30)).repeat(3, axis=0) + rng.normal(0, 3, (6, 30))
        values = (centres[cells] + rng.normal(size=(900, 30))).astype(np.float32)
        assert len(factors_of(values, cells)) == 1

    def test_a_second_clustering_in_the_same_columns_is_found_across_the_first(self, rng):
        a, b = rng.integers(4, size=400), rng.integers(2, size=400)
        effects = rng.normal(size=(4, 200))[a] + 0.2 * rng.choice([-1, 1], (2, 200))[b]
        frame = frame_of(effects + rng.normal(size=(400, 200)))
        found = finish(Selection(frame, POOL).run())
        assert len(found) == 2
        for each, truth in zip(found, (a, b), strict=True):
            assert adjusted_rand_score(truth[frame.rows], each.in_frame) > 0.8

    @given(st.integers(0, 999))
    def test_what_labels_explain(self, seed):
        rng = np.random.default_rng(seed)
        fine, other = rng.integers(6, size=(2, 600))
        assert explained(fine // 2, fine) == pytest.approx(1) and explained(fine, other) < 0.05
        shown = variance_explained(np.c_[fine, other].astype(np.float32), fine)
        assert shown[0] > 0.999 and shown[1] < 0.05
        assert singles_out(np.sign(fine), fine) and not singles_out(fine // 3, fine)
        assert (np.diff(np.bincount(renumbered(fine))) <= 0).all()


class TestLabel:
    def test_a_model_follows_curved_clusters(self, rng):
        values, labels = rings(rng)
        frame, space = view_of(values)
        labeller = done(fit_labeller(frame, space, in_view(labels, frame, space)))
        new, truth = rings(rng)
        table = Request.of({}).start(chance.frame(new)).table
        assert adjusted_rand_score(truth, labeller.label(table, table.rows)) > 0.97

    def test_a_row_is_judged_by_its_filled_cells_if_they_tell(self, rng):
        values, labels = chance.blobs(rng, np.array([[0, 0], [9, 9]]), 400)
        frame, space = view_of(values[:, :3])
        labeller = done(fit_labeller(frame, space, in_view(labels, frame, space)))
        rows = np.array([[9, 9, 0], [9, np.nan, 0], [0, 0, 1], [np.nan, np.nan, 0], [90, -90, 0]])
        table = Request.of({}).start(chance.frame(rows)).table
        high, partly, low, unknown, far = labeller.label(table, table.rows)
        assert high == partly == 1 - low and (unknown, far) == (NOT_ASSESSED, -1)
