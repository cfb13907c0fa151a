"""What holds for every result: invariances, agreement of its parts, and immutability."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor

import ggm_uniform as gu
from ggm_uniform._simultaneous import scan as scanning
from ggm_uniform.simulate import make_graph

VARIANTS = [
    {},
    {"n_boot": 0},
    {"n_folds": 3},
    {"n_folds": 2, "n_repeats": 2, "pooling": "dml1"},
    {"dependence": "serial"},
    {"groups": np.arange(100) // 4},
    {"transform": "rank"},
    {"transform": "robust"},
]


def assert_parts_agree(result):
    table = result.to_frame()
    assert np.isfinite(table.iloc[:, 2:].to_numpy(float)).all()
    for rule in (
        (table.lower > 0) | (table.upper < 0),
        (table.partial_corr_lower > 0) | (table.partial_corr_upper < 0),
        table.p_adjusted <= result.alpha,
    ):
        assert (rule == table.significant).all()
    assert result.p_value == table.p_adjusted.min() == result.test().p_value
    assert result.test().reject == table.significant.any()
    pd.testing.assert_frame_equal(
        result.select("bands"), table[table.significant], check_index_type=False
    )
    assert set(result.select().index) >= set(table.index[table.significant])
    assert (
        result.adjacency().to_numpy().sum()
        == 2 * table.significant.sum()
        == result.degree_bounds().sum()
    )


@pytest.mark.parametrize(
    "options",
    [*VARIANTS, {"nuisance": "post-lasso"}, {"nuisance": "lasso", "dependence": "serial"}],
)
@pytest.mark.parametrize("seed", range(3))
def test_bands_tests_and_p_values_agree(options, seed):
    rng = np.random.default_rng(seed)
    a, b = (make_graph(kind, 14, rng).sample(100, rng, "mixed") for kind in ("chain", "random"))
    alpha = rng.choice([0.01, 0.05, 0.29, 0.7])
    assert_parts_agree(gu.infer_edges(b, alpha=alpha, **options))
    for_both = {key: (value, value) if key == "groups" else value for key, value in options.items()}
    assert_parts_agree(gu.compare_groups(a, b, alpha=alpha, **for_both))


@pytest.mark.parametrize("options", VARIANTS)
@pytest.mark.parametrize(
    ("kind", "p", "noise"),
    [("band", 8, "skewed"), ("hub", 30, "t5"), ("one-factor", 140, "gaussian")],
)
def test_units_offsets_and_column_order_do_not_matter(options, kind, p, noise, same):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(make_graph(kind, p).sample(100, rng, noise)).add_prefix("x")
    other = ((frame + rng.normal(0, 100, p)) * 10.0 ** rng.uniform(-6, 6, p)).iloc[
        :, rng.permutation(p)
    ]
    a, b = gu.infer_edges(frame, **options), gu.infer_edges(other, **options)
    table = b.to_frame()
    same(gu.infer_edges(frame, table[["source", "target"]], **options), b, atol=1.1e-3)
    pd.testing.assert_frame_equal(
        a.partial_correlations(),
        b.partial_correlations().loc[frame.columns, frame.columns],
        atol=1e-8,
    )
    np.testing.assert_allclose(np.sort(a.to_frame().p_value), np.sort(table.p_value), atol=1e-6)
    assert a.critical_value == pytest.approx(b.critical_value, rel=1e-5)


def test_workers_and_block_size_do_not_matter(monkeypatch):
    data = make_graph("band", 220).sample(100)
    one, two = gu.infer_edges(data, n_jobs=1), gu.infer_edges(data, n_jobs=2)
    pd.testing.assert_frame_equal(one.to_frame(), two.to_frame(), check_exact=True)
    monkeypatch.setattr(scanning, "BLOCK", (77, 77))
    pd.testing.assert_frame_equal(one.to_frame(), gu.infer_edges(data).to_frame(), atol=1e-6)
    assert gu.infer_edges(data, random_state=1).critical_value != one.critical_value


def test_a_random_learner_is_seeded_and_left_unfitted(table):
    learner = ExtraTreesRegressor(3)
    a, b = (gu.infer_edges(table, [(0, 1)], nuisance=learner) for _ in range(2))
    assert a.to_frame().equals(b.to_frame())
    assert set(a.folds[0]) == set(range(5))
    assert learner.random_state is None and not hasattr(learner, "estimators_")


@pytest.mark.parametrize("kind", ["band", "one-factor"])
def test_a_short_list_gets_the_estimates_of_all_pairs(kind):
    data, edges = make_graph(kind, 1100).sample(60), [(0, 1), (5, 900), (1098, 1099)]
    few, every = gu.infer_edges(data, edges).to_frame(), gu.infer_edges(data, n_boot=0).to_frame()
    columns = ["coef", "std_err", "p_value"]
    np.testing.assert_allclose(
        few[columns], every.set_index(["source", "target"]).loc[edges, columns], rtol=1e-7
    )


@pytest.mark.parametrize(
    ("shape", "edges"), [((40, 60_000), [(0, 1), (2, 3)]), ((400_000, 12), None)]
)
def test_memory_follows_the_data(shape, edges):
    data = np.random.default_rng(0).standard_normal(shape)
    gu.infer_edges(data[:30, :30])  # compiling is not what is measured
    tracemalloc.start()
    result = gu.infer_edges(data, edges, n_jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * data.nbytes
    assert result.critical_value == pytest.approx(
        gu.infer_edges(data, edges, n_boot=0).critical_value, abs=0.15
    )


def test_result_is_immutable_and_can_be_pickled(table):
    result = gu.infer_edges(table)
    before = result.to_frame().copy()
    for frozen in (result, result.test(), pickle.loads(pickle.dumps(result))):
        for name in [*(name for name in dir(frozen) if not name.startswith("__")), "anything"]:
            with pytest.raises(AttributeError):
                setattr(frozen, name, 0.1)
            with pytest.raises(AttributeError):
                delattr(frozen, name)
    for take in (
        lambda: result.folds,
        result.adjacency,
        result.partial_correlations,
        result.degree_bounds,
        result.select,
    ):
        first, kept = take(), np.array(take())
        getattr(first, "iloc", first)[:] = np.array(kept)[::-1] if hasattr(first, "iloc") else 1
        np.testing.assert_array_equal(take(), kept)
    changed = result.to_frame()
    changed.iloc[:, 2:8] = 0.0
    table.iloc[:] = 0.0
    for copy in (result, pickle.loads(pickle.dumps(result))):
        assert copy.to_frame().equals(before)
        assert copy.test(block_size=3).p_value == result.test(block_size=3).p_value


@pytest.mark.parametrize("compare", [False, True])
def test_null_values_invert_the_bands(table, compare):
    result = gu.compare_groups(table, table.iloc[:60] ** 3) if compare else gu.infer_edges(table)
    frame = result.to_frame()
    assert not result.test(null=frame.coef + 0.999 * (frame.upper - frame.coef)).reject
    assert result.test(null=frame.coef + 1.001 * (frame.lower - frame.coef)).reject
    assert result.test(null=frame.coef, region="shell").reject


def test_a_subset_is_tested_as_if_it_alone_had_been_fitted(table):
    edges = gu.edges_between(["gene9", "gene0"], ["gene3", "gene5"])
    for n_boot in ("auto", 1000):
        whole, alone = (gu.infer_edges(table, some, n_boot=n_boot) for some in (None, edges))
        assert whole.test(edges).p_value == pytest.approx(alone.p_value, rel=1e-12)


def test_group_questions():
    result = gu.infer_edges(make_graph("band", 9, g=1).sample(600))
    table = result.test_groups({"a": [0, 1, 2], "b": [3, 4, 5], "c": [6, 7, 8]})
    assert table.n_significant.tolist() == [1, 0, 1, 2, 2, 2]
    assert table.n_edges.tolist() == [9, 9, 9, 3, 3, 3]
    assert table.equals(result.test_groups(pd.Series(list("aaabbbccc"))))
    assert result.degree_bounds().tolist() == [1, *[2] * 7, 1]
    assert gu.edges_between([0, 1], [0, 1, 2]) == gu.edges_within(range(3))
    assert gu.edges_of("ab", ["ab", "c"]) == gu.edges_between("ab", "c") == [("ab", "c")]


def test_comparison_is_antisymmetric_and_matches_columns_by_name(table):
    other = pd.DataFrame(make_graph("hub", 12).sample(150), columns=table.columns)
    ab, ba = (
        gu.compare_groups(table, other.iloc[:, ::-1] * 1e4).to_frame(),
        gu.compare_groups(other, table).to_frame(),
    )
    apart = (
        gu.infer_edges(table).to_frame().partial_corr
        - gu.infer_edges(other).to_frame().partial_corr
    )
    np.testing.assert_allclose([ab.coef, ab.p_value], [apart, ba.p_value], atol=1e-9)


def test_folds_respect_clusters_and_time(table):
    groups = np.random.default_rng(0).integers(15, size=len(table))
    by_group = gu.infer_edges(table, groups=groups, n_folds=3).folds[0]
    assert pd.Series(by_group).groupby(groups).nunique().max() == 1
    in_time = gu.infer_edges(table, dependence="serial", n_folds=3).folds[0]
    assert np.sum(in_time != np.roll(in_time, 1)) == 3


def test_sorting_rows_by_a_column_is_not_serial_dependence():
    data = make_graph("chain", 10).sample(400)
    assert "independent" in gu.infer_edges(data[np.argsort(data[:, 4])]).summary()
    assert "serial" in gu.infer_edges(gu.datasets.load_fmri()).summary()
