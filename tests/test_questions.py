"""Contrasts, centrality, paired and named samples, lists, and the refitted precision matrix."""

import io
import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import ggm_uniform as gu
from ggm_uniform.simulate import make_graph

REFERENCE = Path(__file__).parent / "reference"
KINDS = ["expected-influence", "strength", "bridge", "predictability"]


def partials(x):
    """Of one table, or of a stack of them."""
    x = x - x.mean(axis=-2, keepdims=True)
    precision = np.linalg.inv(x.mT @ x)
    scale = np.einsum("...ii->...i", precision) ** -0.5
    return np.eye(x.shape[-1]) - precision * scale[..., None] * scale[..., None, :]


def resampled(n, seed=0):
    return np.random.default_rng(seed).integers(n, size=(1500, n))


def halves(table):
    return {"first": table.columns[:5], "second": table.columns[5:]}


def retest(n=300, p=6, seed=0):
    a, fresh = (make_graph("band", p).sample(n, seed + k) for k in range(2))
    return pd.DataFrame(a), pd.DataFrame(0.8 * a + 0.6 * fresh)


def test_point_estimates_match_qgraph():
    result = gu.infer_edges(np.loadtxt(REFERENCE / "a_data.csv", delimiter=",")[:, :8])
    expected = json.loads((REFERENCE / "a_qgraph.json").read_text())
    for kind in ("expected-influence", "strength"):
        np.testing.assert_allclose(result.centrality(kind).estimate, expected[kind], atol=1e-8)


def test_predictability_and_bridges_match_their_definitions(table):
    result = gu.infer_edges(table)
    shares = [
        sm.OLS(table[c], sm.add_constant(table.drop(columns=c))).fit().rsquared for c in table
    ]
    np.testing.assert_allclose(result.centrality("predictability").estimate, shares)
    bridges = result.centrality("bridge", halves(table)).estimate
    np.testing.assert_allclose(bridges[:5], result.partial_correlations().iloc[:5, 5:].sum(axis=1))


def test_the_bands_of_sums_are_those_of_a_bootstrap_of_rows():
    x = make_graph("band", 6).sample(1500)
    draws = partials(x[resampled(1500)]).sum(axis=2) - partials(x).sum(axis=1)
    cut_off = np.quantile(np.abs(draws / draws.std(axis=0)).max(axis=1), 0.95)
    table = gu.infer_edges(x, n_boot=5000).centrality("expected-influence")
    np.testing.assert_allclose(table.upper - table.estimate, cut_off * draws.std(axis=0), rtol=0.1)


def test_paired_errors_are_those_of_a_bootstrap_of_persons():
    a, b = retest(1500)
    rows = resampled(1500)
    spread = np.std(partials(a.values[rows]) - partials(b.values[rows]), axis=0)
    found = gu.compare_groups(a, b, paired=True).to_frame().std_err
    ratio = found / spread[np.triu_indices(6, 1)]  # each sample's errors are a little cautious
    assert ratio.between(0.95, 1.15).all() and ratio.mean() < 1.05
    assert (gu.compare_groups(a, b).to_frame().std_err > 1.4 * found).all()


def test_pairs_are_matched_by_index_and_clusters_by_label(same):
    a, b = retest()
    paired = gu.compare_groups(a, b, paired=True)
    same(paired, gu.compare_groups(a, b.sample(frac=1, random_state=0), paired=True), 1e-5)
    assert "250 of 300 rows" in gu.compare_groups(a[:280], b[30:], paired=True).summary()
    a, b = (each.assign(family=each.index // 3) for each in (a, b))
    shared = gu.compare_groups(a, b[::-1], groups="family").to_frame()
    apart = gu.compare_groups(a, b.assign(family=b.family + 100), groups="family").to_frame()
    assert shared.std_err.mean() < 0.7 * apart.std_err.mean()
    assert not gu.compare_groups(a, a, paired=True).to_frame().significant.any()


@pytest.mark.parametrize("seed", range(4))
def test_paired_bands_agree_with_their_tests_in_tiny_samples(seed):
    a, b = (each**3 for each in retest(14, 8, seed))
    table = gu.compare_groups(a, b, paired=True, alpha=0.5).to_frame()
    assert table.coef.between(table.lower, table.upper).all()
    assert table.significant.equals((table.lower > 0) | (table.upper < 0))


def test_named_samples_hold_every_pairwise_comparison(table, tmp_path):
    others = [
        pd.DataFrame(make_graph(g, 12).sample(200), columns=table.columns) for g in ("hub", "chain")
    ]
    samples = dict(zip(["a", ("b", 1), 3], [table, *others], strict=True))
    result = gu.compare_groups(samples)
    frame = result.to_frame()
    for name, sample in samples.items():
        np.testing.assert_allclose(frame[name][::3], gu.infer_edges(sample).to_frame().partial_corr)
    pair = gu.compare_groups(table, others[1]).to_frame()
    np.testing.assert_allclose(
        frame.query("sample_a == 'a' and sample_b == 3").p_value, pair.p_value
    )
    assert result.p_value == frame.p_adjusted.min() and len(result.test([(1, 0)]).blocks) == 3
    assert result.partial_correlations().iloc[0, 1] == max(frame.coef[:3], key=abs)
    sums = result.contrasts({"one": {(0, 1): 1}})
    np.testing.assert_allclose(sums.estimate, frame.coef[:3])
    result.save(tmp_path / "file")
    pd.testing.assert_frame_equal(gu.load(tmp_path / "file").to_frame(), frame)
    for draw in (result.plot_bands, result.plot_graph, result.plot_matrix):
        assert draw().has_data()
    assert (
        result.plot_centrality("strength").has_data()
        and result.plot_groups(halves(table)).has_data()
    )


def test_overall_strength_sees_a_weaker_network_but_not_a_reversed_item():
    x, y = (make_graph("chain", 10, rho=0.5).sample(n, n) for n in (1500, 300))
    assert not gu.compare_groups(x, y * np.r_[1, 1, -1, [1] * 7]).test_strength().significant[0]
    weaker = make_graph("chain", 10, rho=0.3).sample(300)
    assert gu.compare_groups(x, weaker).test_strength().lower[0] > 0


@pytest.mark.parametrize("p", [12, 60])
def test_significance_bands_and_p_values_agree(p):
    table = pd.DataFrame(make_graph("band", p, g=1).sample(300))
    result = gu.infer_edges(table)
    for frame in (
        result.differences(gu.edges_within(table.columns[:6])),
        result.contrasts({k: {(0, 1): 1e-30, (k, k + 2): -1e-30} for k in range(9)}),
        result.test_groups(halves(table)),
        result.test_groups(halves(table), "mean"),
    ):
        assert frame.significant.equals((frame.lower > 0) | (frame.upper < 0))
        assert frame.significant.equals(frame.p_adjusted <= 0.05) and frame.significant.any()


@pytest.mark.parametrize("kind", KINDS)
def test_units_order_and_workers_do_not_change_a_centrality(table, kind):
    a = gu.infer_edges(table).centrality(kind, halves(table))
    b = gu.infer_edges(table.iloc[:, ::-1] * 7 + 1, n_jobs=1).centrality(kind, halves(table))
    pd.testing.assert_frame_equal(a, b[::-1], atol=1e-4)


def test_a_block_test_depends_on_its_own_edges_alone(table):
    edges = gu.edges_between(table.columns[:5], table.columns[5:])
    alone, among_all = gu.infer_edges(table, edges[::-1]), gu.infer_edges(table)
    reseeded = gu.infer_edges(table, random_state=1)
    a, b, c = (fit.test(edges, block_size=5, exponent=2) for fit in (alone, among_all, reseeded))
    assert a.blocks == b.blocks == c.blocks and a.p_value == b.p_value
    own = [fit.test_groups(halves(table)).p_value[0] for fit in (alone, among_all, reseeded)]
    assert own == pytest.approx([own[0]] * 3)


def test_precision_solves_the_likelihood_equations_with_more_columns_than_rows():
    x = make_graph("chain", 90).sample(70) * np.geomspace(0.1, 10, 90)
    result = gu.infer_edges(x)
    precision = result.precision().to_numpy()
    free = result.adjacency("fdr").to_numpy() | np.eye(90, dtype=bool)
    assert np.linalg.eigvalsh(precision)[0] > 0 and np.array_equal(precision != 0, free)
    np.testing.assert_allclose(np.linalg.inv(precision)[free], np.cov(x.T, ddof=0)[free], rtol=1e-6)


def test_the_fdr_list_holds_the_bands_even_where_the_draws_gain_most():
    x = make_graph("chain", 3, rho=0.12).sample(300)
    result = gu.infer_edges(x, [(0, 1)] * 40 + [(0, 2)] * 400, nuisance="lasso")
    level = result.p_value * 1.01
    listed = result.select("fdr", level)
    assert set(result.select("bands", level).index) <= set(listed.index) and len(listed)
    assert listed.significant.all() and (listed.q_value <= level).all()


def test_any_list_is_exported_with_the_attributes_of_its_nodes(table):
    result = gu.infer_edges(table)
    file = io.BytesIO()
    nx.write_graphml(result.to_networkx("fdr", result.centrality("strength")), file)
    graph = nx.parse_graphml(file.getvalue())
    assert len(nx.get_edge_attributes(graph, "q_value")) == len(result.select("fdr"))
    assert graph.nodes["gene3"]["upper"] == result.centrality("strength").upper["gene3"]


def test_refusals_name_their_cause():
    a, b = retest()
    result = gu.infer_edges(a)
    for ask, message in [
        (lambda: result.centrality("closeness"), "kind must be"),
        (lambda: result.centrality("bridge"), "node_groups must"),
        (lambda: result.centrality("bridge", {"a": [0, 1], "b": [1]}), "in two"),
        (lambda: gu.infer_edges(a[:11]).centrality("predictability"), "two independent rows"),
        (lambda: gu.infer_edges(a, [(0, 1)]).centrality("strength"), "without edges="),
        (lambda: gu.infer_edges(a, [(0, 1)]).precision(), "without edges="),
        (lambda: result.contrasts({("a", "b"): 1}), "must map names"),
        (lambda: result.contrasts({"c": {(0, 1): np.nan}}), "finite"),
        (lambda: result.contrasts({"c": {(0, 1): 1, (1, 0): -1}}), "cancel"),
        (lambda: result.differences([(0, 1), (1, 0)]), "there are 1"),
        (result.test_strength, "compares samples"),
        (lambda: gu.compare_groups(a, b).precision(), "one table"),
        (lambda: gu.compare_groups(a), "two tables"),
        (lambda: gu.compare_groups({"a": a}), "from 2"),
        (lambda: gu.compare_groups({"a": a, "b": b}, [(0, 1)]), "edges= by name"),
        (lambda: gu.compare_groups({"lower": a, "upper": b}), "another name"),
        (lambda: gu.compare_groups({"a": a, "b": b[:5]}), "In b"),
        (lambda: gu.compare_groups(a[:99], b[99:], paired=True), "same label"),
        (lambda: gu.compare_groups(a.values, b.values[1:], paired=True), "lengths"),
        (lambda: gu.compare_groups(a, b.set_axis(b.index // 2), paired=True), "repeated"),
        (lambda: gu.compare_groups(a.cumsum(), b, paired=True), "serial"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            ask()
