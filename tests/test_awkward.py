"""Ordinary tables that could get a false network, or lose a real one."""

import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import binom

import ggm_uniform as gu
from ggm_uniform.simulate import make_graph, serial_noise

sys.path.append(str(Path(__file__).parents[1] / "nbs" / "studies"))
import awkward


def rng(seed=0):
    return np.random.default_rng([11, seed])


def assert_rate(trial, runs, rate=0.05, **design):
    """The limit is the 99.9% point for the given true rate."""
    false = sum(trial(rng(run), **design)["false_edge"] for run in range(runs))
    assert false <= binom.ppf(0.999, runs, rate)


@pytest.mark.parametrize(
    ("n", "p", "causes", "among", "rate"),
    [
        (600, 100, 80, "independent", 0.05),
        (200, 100, 60, "band", 0.05),
        (200, 300, 40, "independent", 0.15),
    ],
)
def test_sums_of_the_same_causes_are_not_linked(n, p, causes, among, rate):
    assert_rate(
        awkward.causes_trial, 40, rate, n=n, p=p, causes=causes, sums=2, among=among, n_boot=0
    )


@pytest.mark.parametrize("hidden", [False, True])
def test_a_corrected_edge_is_that_of_least_squares(hidden):
    x = rng().standard_normal((600, 100))
    causes = x[:, 2:82].sum(axis=1) / 80**0.5
    x[:, 1] += causes - hidden * x[:, 0]
    x[:, 0] += causes
    inverse = np.linalg.inv(np.cov(x.T))
    edge = gu.infer_edges(x, [(0, 1)]).to_frame().iloc[0]
    assert edge.coef == pytest.approx(-inverse[0, 1] / inverse[0, 0]) and edge.significant == hidden


@pytest.mark.parametrize(
    "rows", [name for name in [*awkward.ROWS, *awkward.PATTERNS] if "10, a tenth" not in name]
)
def test_dependent_rows_keep_the_level(rows):
    assert_rate(awkward.rows_trial, 30, rows=rows, graph="independent")


@pytest.mark.parametrize("order", awkward.ORDERS)
def test_an_order_of_independent_rows_costs_no_power(order):
    given, shuffled = np.mean(
        [[line["power"] for line in awkward.order_trial(rng(run), order)] for run in range(15)], 0
    )
    assert given > 0.95 * shuffled > 0.4


def test_the_summary_names_what_the_rows_are():
    x, time = make_graph("chain", 6).sample(400), np.arange(400)[:, None]
    for table, words in [
        (x + time / 100, "shared trend"),
        ((x + 0.5).cumsum(axis=0), "shared trend"),
        (x + 2 * np.sin(2 * np.pi * time / 7), "shared cycle of about 7 rows"),
        (x[np.lexsort([x[:, 4], x[:, 1].round()])].round(), "independent, sorted by 1, 4"),
        (np.vstack([x, x[:40]]), "dropped 40 of 440 rows as duplicates"),
    ]:
        assert words in gu.infer_edges(table).summary()
    assert "shared" not in gu.infer_edges(serial_noise(0.7)(rng(), 400, 6)).summary()


def test_a_trend_is_taken_out_as_a_covariate_would_be():
    x = make_graph("chain", 5, rho=0.5).sample(500) + np.arange(500)[:, None] / 50
    cubic = np.vander(np.linspace(-1, 1, 500), 4)
    auto, declared = gu.infer_edges(x).to_frame(), gu.infer_edges(x, covariates=cubic).to_frame()
    np.testing.assert_allclose(auto.coef, declared.coef)
    assert auto.significant.equals(declared.significant) and auto.significant.sum() == 4


def test_real_memory_shows_beside_a_sort_key_or_persons():
    series = serial_noise(0.7)(rng(), 600, 6)
    assert "serial" in gu.infer_edges(np.c_[np.arange(600) // 50, series]).summary()
    assert (
        "serial"
        in gu.infer_edges(series, covariates=pd.Categorical(np.arange(600) // 20)).summary()
    )


@pytest.mark.parametrize("coarse", [False, True])
def test_a_table_entered_twice_gives_the_answer_of_one(coarse, same):
    x = make_graph("chain", 4).sample(300)
    x = x.round() if coarse else x
    twice, once = (gu.infer_edges(rows, n_boot=0) for rows in (np.vstack([x, x]), x))
    np.testing.assert_allclose(twice.to_frame().p_value, once.to_frame().p_value, rtol=1e-6)
    assert "duplicates" not in once.summary()


def test_rows_of_zeros_and_straight_liners_are_not_copies():
    answers = rng().integers(1, 6, (300, 25))
    answers[:40] = np.arange(40)[:, None] % 5 + 1
    assert "300 rows used" in gu.infer_edges(rng().permutation(answers)).summary()


@pytest.mark.parametrize(
    ("covariate", "count"), [("uniform", 1), ("lognormal", 1), ("lognormal", 2)]
)
def test_ranks_with_covariates_that_are_not_normal(covariate, count):
    assert_rate(awkward.ranks_trial, 40, covariate=covariate, count=count, graph="independent")


def test_crossed_and_nested_categories_match_statsmodels():
    r = rng()
    table = pd.DataFrame(make_graph("chain", 3).sample(400), columns=["x", "y", "z"])
    table = table.assign(
        person=r.integers(150, size=400), day=r.integers(20, size=400), age=r.random(400)
    )
    table["school"] = table.person // 10
    ols = smf.ols("x ~ y + z + age + C(person) + C(day)", table).fit()
    names = ["person", "day", "school"]
    result = gu.infer_edges(
        table.astype(dict.fromkeys(names, "category")), covariates=[*names, "age"]
    )
    edge = result.to_frame().iloc[0]
    assert edge.coef == pytest.approx(ols.params.y) and "alone in its category" in result.summary()
    assert 0.999 * ols.bse.y < edge.std_err < 1.25 * ols.bse.y


@pytest.mark.parametrize("visits", [2, 5])
def test_the_within_person_network(visits):
    person = np.repeat(np.arange(3000), visits)
    table = pd.DataFrame(
        make_graph("chain", 3).sample(3000)[person] + rng().normal(size=(len(person), 3))
    )
    within = np.linalg.inv((table - table.groupby(person).transform("mean")).corr())
    table = table.add_prefix("v").assign(person=person)
    result = gu.infer_edges(table, covariates="person", groups="person")
    edge = result.to_frame().iloc[0]
    assert edge.partial_corr == pytest.approx(-within[0, 1] / np.sqrt(within[0, 0] * within[1, 1]))
    assert edge.std_err == pytest.approx((3000 * (visits - 1)) ** -0.5, rel=0.07)
    assert "within 'person'" in result.summary()
    mixed = gu.infer_edges(table, groups="person").summary()
    assert "between and within 'person'" in mixed and "do not remove it beforehand" in mixed


def test_memory_does_not_grow_with_the_levels():
    x, peaks = rng().normal(size=(60_000, 5)), []
    for levels in (50, 50, 20_000):
        site = pd.Categorical(np.arange(60_000) % levels)
        tracemalloc.start()
        gu.infer_edges(x, covariates=site, n_boot=0, n_jobs=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 20 * x.nbytes


@pytest.mark.parametrize("shape", [(40, 100), (100, 40), (600, 30)])
@pytest.mark.parametrize("options", [{}, {"n_boot": 0}, {"transform": "rank"}, {"n_folds": 5}])
def test_rare_columns_that_coincide_do_not_stop_the_others(shape, options):
    n, p = shape
    x = make_graph("chain", p, rho=0.95).sample(n)
    x[:, 1], x[:, -5:] = x[:, 0] + 0.1 * rng().normal(size=n), 0
    x[3, -5:-2], x[8, -3:], x[9, -1] = (1, 2, 1), 1, 4  # two twins, and a sum
    result = gu.infer_edges(x, **options)
    table = result.to_frame()
    assert table.significant[0] and not table.significant[table.target >= p - 5].any()
    assert table.notna().all().all() and np.isfinite(table.upper[table.target < p - 5]).all()
    undefined = table[np.isinf(table.std_err)]
    assert (
        (undefined[["partial_corr_lower", "partial_corr_upper", "p_value"]] == [-1, 1, 1])
        .all()
        .all()
    )
    assert "n_folds" in options or f"No verdict  {len(undefined):,} of" in result.summary()
    difference = gu.compare_groups(x, make_graph("chain", p).sample(n), **options).to_frame()
    assert difference.notna().all().all()


def test_one_degenerate_pair_does_not_void_the_cut_off():
    for seed in range(30):
        z = rng(seed).normal(size=(20, 1))
        binary = rng(seed + 47).random((20, 30)) < 0.3
        pair = z + 0.03 * rng(99).normal(size=(20, 2))
        result = gu.infer_edges(np.c_[binary[:, binary.any(axis=0)], pair])
        assert 3 < result.critical_value < 4.2 and result.to_frame().notna().all().all()


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("n", "p", "cut"), [(60, 100, 0.3), (30, 60, 0.0), (50, 80, 1.2)])
def test_column_order_in_a_binary_table(seed, n, p, cut):
    x = pd.DataFrame(make_graph("chain", p, rho=0.6).sample(n, seed) > cut)
    x = x.loc[:, x.any()]
    a, b = (gu.infer_edges(table, n_boot=0) for table in (x, x.iloc[:, ::-1] * 7.3 + 1))
    assert (a.partial_correlations() - b.partial_correlations()).abs().max().max() < 1e-6
    np.testing.assert_allclose(
        np.sort(a.to_frame().p_value), np.sort(b.to_frame().p_value), atol=1e-6
    )


@pytest.mark.parametrize("options", [{}, {"nuisance": "post-lasso"}, {"edges": [(1, 0), (2, 4)]}])
@pytest.mark.parametrize("p", [5, 80])
def test_variance_inflation_of_a_near_duplicate(p, options):
    x = rng().normal(size=(500, p))
    x[:, 1] = x[:, 0] + 0.1 * x[:, 1]
    got = gu.diagnostics.check_assumptions(gu.infer_edges(x, **options)).variance_inflation
    exact = np.diag(np.linalg.inv(np.corrcoef(x[:, :5].T)))
    np.testing.assert_allclose(got[[0, 1, 2, 4]], exact[[0, 1, 2, 4]], rtol=0.05)


@pytest.mark.parametrize("p", [100, 300])
def test_the_verdict_predicts_false_edges(p):
    lasso, default = (
        awkward.verdict_trial(rng(), "band", p, name) for name in ("lasso", "double-selection")
    )
    assert lasso["alarm"] and lasso["false_edges"] > 5
    assert not default["alarm"] and not default["false_edges"]


def test_long_memory_is_not_taken_for_omitted_causes():
    # Thirty slow columns fit a large share of any other by chance, as they would in 55 rows.
    graph, noise = gu.simulate.make_graph("independent", 30), gu.simulate.serial_noise(0.9)
    fits = [gu.infer_edges(graph.sample(500, seed, noise), n_boot=0) for seed in range(30)]
    assert sum(fit.p_value <= 0.05 for fit in fits) <= 3


def test_a_table_that_is_sorted_by_all_its_columns():
    answers = rng().integers(1, 6, (300, 2)).astype(float)
    assert "independent, sorted by 1, 0" in gu.infer_edges(answers[np.lexsort(answers.T)]).summary()
