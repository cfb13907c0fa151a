"""Gaps, ordinal items, compositions and sampling weights."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm

import ggm_uniform as gu
from ggm_uniform.simulate import make_graph

REFERENCE = Path(__file__).parent / "reference"
EXPECTED = json.loads((REFERENCE / "partial_correlations.json").read_text())


def with_gaps(x, share=0.1):
    return np.where(np.random.default_rng(1).random(x.shape) < share, np.nan, x)


def as_items(x):
    return np.digitize(x, [0, 0.7, 1.3]).astype(float)


def as_counts(x, depth):
    amounts = np.exp(x + np.linspace(0, 3, x.shape[1]))
    rng = np.random.default_rng(2)
    sizes = rng.integers(depth, 8 * depth, len(x))
    return rng.multinomial(sizes, amounts / amounts.sum(axis=1, keepdims=True))


ROUTES = {
    "gaps": lambda x: (with_gaps(x), {"missing": "keep"}),
    "latent": lambda x: (with_gaps(as_items(x)), {"missing": "keep", "transform": "latent"}),
    "log-ratio": lambda x: (np.exp(x), {"transform": "log-ratio"}),
    "weights": lambda x: (x, {"weights": 1 + np.arange(len(x)) % 4}),
}


@pytest.mark.parametrize(
    ("peer", "file", "options", "atol"),
    [
        ("lavaan", "a_gaps", {"missing": "keep"}, 1e-4),
        ("psych", "c_items", {"transform": "latent"}, 2e-3),
    ],
)
def test_estimates_match_r(peer, file, options, atol):
    found = gu.infer_edges(np.loadtxt(REFERENCE / f"{file}.csv", delimiter=","), **options)
    np.testing.assert_allclose(found.to_frame().partial_corr, EXPECTED[peer], atol=atol)


@pytest.mark.parametrize("clustered", [False, True])
def test_weights_match_statsmodels(clustered):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(make_graph("band", 4).sample(3000), columns=list("abcd"))
    frame = frame.assign(age=rng.normal(size=3000), site=rng.choice(list("xyz"), 3000))
    frame = frame.assign(a=frame.a + frame.age, sex=rng.choice(list("fm"), 3000))
    weights, units = np.exp(frame.b / 2), np.arange(3000) // 5
    errors = (
        {"cov_type": "cluster", "cov_kwds": {"groups": units}} if clustered else {"cov_type": "HC3"}
    )
    model = sm.WLS.from_formula("a ~ b + c + d + age + site + sex", frame, weights=weights).fit(
        **errors
    )
    found = gu.infer_edges(
        frame,
        covariates=["age", "site", "sex"],
        weights=7 * weights,
        groups=units if clustered else None,
    ).to_frame()[:3]
    np.testing.assert_allclose(found.coef, model.params[list("bcd")])
    np.testing.assert_allclose(found.std_err, model.bse[list("bcd")], rtol=0.06)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("n", [70, 900])
def test_column_order_and_workers_do_not_matter(route, n):
    x, options = ROUTES[route](make_graph("chain", 24, rho=0.6).sample(n))
    frame = pd.DataFrame(x).add_prefix("v")
    a, b = (
        gu.infer_edges(table, n_jobs=jobs, **options)
        .partial_correlations()
        .loc[frame.columns, frame.columns]
        for table, jobs in ((frame, 2), (frame.iloc[:, ::-1], 1))
    )
    np.testing.assert_allclose(a, b, atol=2e-4)


@pytest.mark.parametrize("route", ROUTES)
def test_each_route_finds_a_chain_beside_covariates_and_clusters(route):
    truth = make_graph("chain", 14, rho=0.6)
    age = np.random.default_rng(3).exponential(size=(1200, 1))
    x, options = ROUTES[route](truth.sample(1200) + age * np.linspace(0, 1, 14))
    result = gu.infer_edges(x, covariates=age, groups=np.arange(1200) // 3, **options)
    assert np.array_equal(result.adjacency(), truth.adjacency)
    bands = result.centrality("expected-influence")
    influence = truth.partial_correlations.sum(axis=1) - 1
    assert (bands.lower < influence).all() and (influence < bands.upper).all()
    assert np.linalg.eigvalsh(result.precision())[0] > 0


def test_keeping_gaps_in_a_wide_table_and_in_a_complete_one(same):
    truth = make_graph("chain", 130)
    x = truth.sample(120)
    found = gu.infer_edges(with_gaps(x), missing="keep").adjacency().to_numpy()
    assert not found[~truth.adjacency].any() and found[truth.adjacency].mean() > 0.4
    same(gu.infer_edges(x, missing="keep"), gu.infer_edges(x))


def test_coefficients_with_gaps_are_in_the_units_of_the_data():
    x = with_gaps(make_graph("chain", 4).sample(300))
    plain, scaled = (
        gu.infer_edges(t, missing="keep").to_frame() for t in (x, x * [1e6, 1, 1, 1] + 1e3)
    )
    np.testing.assert_allclose(scaled.coef[:3], 1e6 * plain.coef[:3], rtol=1e-5)
    np.testing.assert_allclose(scaled.p_value, plain.p_value, rtol=1e-3)


@pytest.mark.parametrize("transform", [None, "latent"])
def test_a_pair_that_was_never_seen_together_gets_no_verdict(transform):
    truth = make_graph("chain", 6, rho=0.6)
    x = truth.sample(1500)
    x[::2, 0] = x[1::2, 5] = np.nan
    result = gu.infer_edges(x, missing="keep", transform=transform)
    assert np.flatnonzero(np.isinf(result.to_frame().std_err)).tolist() == [4]
    assert np.array_equal(result.adjacency(), truth.adjacency)
    assert "1,500 of 9,000 cells" in result.summary() and "No verdict" in result.summary()


def test_ordered_categories_and_any_recoding_give_the_same_latent_network(same):
    codes = as_items(make_graph("chain", 4).sample(400))
    levels = ["never", "rarely", "often", "always"]
    words = {f"q{j}": np.array(levels)[column.astype(int)] for j, column in enumerate(codes.T)}
    expected = gu.infer_edges(codes, transform="latent")
    for table in (
        np.exp(codes),
        pd.DataFrame(words).astype(pd.CategoricalDtype(levels, ordered=True)),
        pl.DataFrame(words).cast(pl.Enum(levels)),
    ):
        same(gu.infer_edges(table, transform="latent"), expected)
    assert 'transform="latent"' in gu.infer_edges(codes).summary()
    assert 'transform="latent"' not in expected.summary()


def test_empty_cells_give_finite_bands_and_no_false_edge():
    rare = np.random.default_rng(0).random((150, 12)) < 0.06
    table = gu.infer_edges(rare, transform="latent").to_frame()
    assert (rare.T.astype(int) @ rare == 0).sum() > 50
    assert np.isfinite(table[["partial_corr_lower", "partial_corr_upper"]]).all(axis=None)
    assert not table.significant.any()


def test_counts_shares_and_log_ratios_are_one_composition(same):
    x = make_graph("chain", 12, rho=0.5).sample(300)
    deep, shallow = as_counts(x, 10**5), as_counts(x, 100)
    ratios = np.log(deep) - np.log(deep).mean(axis=1, keepdims=True)
    for counts, other in [
        (deep, ratios),
        (shallow, 100 * shallow / shallow.sum(axis=1, keepdims=True)),
    ]:
        same(*(gu.infer_edges(table, transform="log-ratio") for table in (counts, other)), 1e-5)
    assert deep.all() and not shallow.all()


@pytest.mark.parametrize(("n", "p"), [(1500, 6), (60, 90)])
def test_independent_taxa_with_zeros_have_no_edges(n, p):
    counts = as_counts(make_graph("independent", p).sample(n), 5 * p)
    result = gu.infer_edges(counts, transform="log-ratio")
    assert result.p_value > 0.05 and "are zero" in result.summary()


def test_refusals_name_their_cause():
    x = make_graph("chain", 8).sample(300)
    gappy, ones = with_gaps(x), np.ones(300)
    selected = as_items(x)
    selected[x[:, 0] > 0, 1] = np.nan
    for table, options, message in [
        (gappy, {}, 'missing="keep"'),
        (np.exp(x) / np.exp(x).sum(axis=1, keepdims=True), {}, 'transform="log-ratio"'),
        (
            pd.DataFrame(as_items(x)).astype("category"),
            {"transform": "latent"},
            "ordered categorical",
        ),
        (gappy, {"missing": "keep", "transform": "rank"}, 'with transform="rank"'),
        (gappy, {"missing": "keep", "n_folds": 2}, "n_folds"),
        (x, {"transform": "latent", "nuisance": "lasso"}, "nuisance="),
        (gappy, {"missing": "keep", "weights": ones}, "weights= cannot"),
        (x, {"weights": -ones}, "not negative"),
        (x, {"weights": np.r_[1e6, ones[1:]]}, "so unequal"),
        (x, {"weights": ones.astype(str)}, "not numeric"),
        (np.c_[gappy, np.full(300, np.nan)], {"missing": "keep"}, "Too few values"),
        (np.c_[gappy, gappy[:, :3].sum(axis=1)], {"missing": "keep"}, "linearly dependent"),
        (gappy, {"missing": "keep", "covariates": (np.arange(300) // 3).astype(str)}, "at most 50"),
        (gappy + np.arange(300)[:, None] / 50, {"missing": "keep"}, "share a trend"),
        (selected, {"missing": "keep", "transform": "latent"}, "depends on"),
        (np.random.default_rng(0).random((20, 1001)), {"transform": "latent"}, "limited to 1,000"),
        (x, {"transform": "log-ratio"}, "not their logarithms"),
        (np.exp(x[:, :3]), {"transform": "log-ratio"}, "from 5"),
        (
            np.c_[np.exp(x), np.exp(x).sum(axis=1)],
            {"transform": "log-ratio"},
            "without their total",
        ),
        (np.exp(make_graph("chain", 6).sample(3000)[:, :5]), {"transform": "log-ratio"}, "sparse"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            gu.infer_edges(table, **options)
