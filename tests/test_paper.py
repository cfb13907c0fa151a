"""The book's own implementation: against R, and as the oracle of the engine's kernels."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ggm_uniform as gu
from ggm_uniform import paper

REFERENCE = Path(__file__).parent / "reference"
FITS = ["lasso", "post-lasso", "sqrt-lasso"]
BANDS = ["coef", "std_err", "lower", "upper"]


def data(letter):
    return np.loadtxt(REFERENCE / f"{letter}_data.csv", delimiter=",")


@pytest.mark.parametrize("letter", "ab")
@pytest.mark.parametrize("nuisance", ["lasso", "post-lasso"])
def test_infer_matches_ggmtest(letter, nuisance):
    x, blocks = data(letter), pd.read_csv(REFERENCE / f"{letter}_ggmtest2.csv")
    expected = blocks[(blocks.nuisance == nuisance) & (blocks.method == "robust")]
    table = paper.infer(x, expected[["j", "k"]], nuisance)
    np.testing.assert_allclose(table.coef, expected.estimate, atol=1e-4)
    np.testing.assert_allclose(table.std_err * len(x) ** 0.5, expected.sigma_est, atol=1e-4)


@pytest.mark.parametrize("letter", "ab")
def test_the_square_root_lasso_is_the_exact_minimiser(letter):
    x = data(letter) - data(letter).mean(axis=0)
    fits = pd.read_csv(REFERENCE / f"{letter}_sqrtlasso_fit.csv").set_index(["response", "rule"])
    stored = pd.read_csv(REFERENCE / f"{letter}_sqrtlasso_coef.csv")
    for (j, rule), expected in stored.groupby(["response", "rule"]):
        b = paper.lassos.sqrt_lasso(np.delete(x, j, 1), x[:, j], fits["lambda"][j, rule])
        np.testing.assert_allclose(b, expected.coef_exact, atol=1e-6)


@pytest.mark.parametrize("nuisance", FITS)
@pytest.mark.parametrize(("n_folds", "pooling"), [(1, "dml2"), (3, "dml2"), (4, "dml1")])
@pytest.mark.parametrize(("n", "p"), [(151, 7), (60, 90), (40, 2)])
def test_the_engine_gives_the_same_bands(nuisance, n_folds, pooling, n, p):
    x = gu.simulate.make_graph("chain", p, rho=0.7).sample(n, 4) * np.arange(1, p + 1) + 5
    edges = [*gu.edges_within(range(min(p, 5))), (1, 0)]
    options = {"nuisance": nuisance, "n_folds": n_folds, "pooling": pooling, "random_state": 3}
    plain, fast = (
        paper.infer(x, edges, **options),
        gu.infer_edges(x, edges, n_boot=1000, **options).to_frame(),
    )
    np.testing.assert_allclose(fast[BANDS], plain[BANDS], atol=1e-4)
    np.testing.assert_allclose(fast.p_adjusted, plain.p_adjusted, atol=2e-3)


@pytest.mark.parametrize("nuisance", FITS)
def test_repeated_splits_are_combined_by_the_median(nuisance):
    x = gu.simulate.make_graph("chain", 7, rho=0.7).sample(151, 4)
    result = gu.infer_edges(x, [(0, 1), (2, 4)], nuisance=nuisance, n_folds=3, n_repeats=3)
    for row in result.to_frame().itertuples():
        parts = np.stack(
            [
                paper.crossfitting.cross_fitted_residuals(x, row.source, row.target, f, nuisance, 2)
                for f in result.folds
            ],
            axis=1,
        )
        theta = paper.score.solve_score(*parts)
        std_err = paper.score.standard_error(paper.score.influence_values(*parts, theta))
        variance = np.median(std_err**2 + (theta - np.median(theta)) ** 2)
        assert [row.coef, row.std_err] == pytest.approx([np.median(theta), variance**0.5], abs=2e-5)


@pytest.mark.parametrize("seed", range(5))
def test_the_compiled_lassos_match_the_plain_ones(seed):
    rng = np.random.default_rng(seed)
    x = gu.simulate.make_graph("random", 80, rng).sample(60, rng, "t5") * rng.lognormal(size=80)
    x -= x.mean(axis=0)
    y = x[:, :3] @ (2 / x[:, :3].std(axis=0)) + x[:, -1] / x[:, -1].std()
    x, level = x[:, :-1], paper.lassos.penalty_level(60, 79)
    for post in (False, True):
        plain = paper.lassos.lasso_with_loadings(x, y, level, post)
        np.testing.assert_allclose(gu.RigorousLasso(post=post).fit(x, y).coef_, plain, atol=1e-6)
    plain = paper.lassos.sqrt_lasso(x, y, level / 2)
    assert plain.any()
    np.testing.assert_allclose(gu.SqrtLasso(level / 2).fit(x, y).coef_, plain, atol=1e-6)


def test_labels_and_all_pairs():
    cells = gu.datasets.load_sachs().iloc[:200, :4]
    table = paper.infer(cells, None)
    assert list(zip(table.source, table.target, strict=True)) == gu.edges_within(cells.columns)
    by_position = paper.infer(cells.to_numpy(), gu.edges_within(range(4)))
    np.testing.assert_allclose(table[BANDS], by_position[BANDS])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"edges": [(0, 0)]}, "two different columns"),
        ({"edges": [(0, 9)]}, "two different columns"),
        ({"edges": []}, "two different columns"),
        ({"x": np.ones((30, 3))}, "constant"),
        ({"x": np.full((30, 3), np.nan)}, "missing"),
        ({"nuisance": "ridge"}, "nuisance must be"),
        ({"n_folds": 0}, "n_folds"),
        ({"alpha": 1e-5}, "n_boot"),
    ],
)
def test_bad_input_is_named(change, message):
    x = np.random.default_rng(0).standard_normal((30, 3))
    with pytest.raises(ValueError, match=message):
        paper.infer(**{"x": x, "edges": [(0, 1)]} | change)
