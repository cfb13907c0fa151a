"""The shared, streamed and compiled code against slow edge-by-edge versions of the same formulas."""

import numpy as np
import pytest
from scipy.stats import false_discovery_control, norm

import ggm_uniform as gu
from ggm_uniform._simultaneous import scan as scanning


def residual(y, controls):
    return y - controls @ np.linalg.lstsq(controls, y, rcond=None)[0]


def two_round_selection(x, trimmed, j, k):
    """Unpenalised variables are projected out, which leaves an ordinary square-root lasso."""
    (n, p), rest = x.shape, np.delete(np.arange(x.shape[1]), [j, k])
    free = [] if trimmed is x else [rest[np.abs(x[:, j] @ x[:, rest]).argmax()]]
    weights = np.sqrt(2 * np.log(p) / n) * trimmed.std(0)
    for _ in range(2):
        others = np.setdiff1d(rest, free)
        y, z = (
            residual(trimmed[:, j], trimmed[:, free]),
            residual(trimmed[:, others], trimmed[:, free]),
        )
        coef = np.zeros(len(others))
        for _ in range(300):
            for a, column in enumerate(z.T):
                pull = column @ (y + column * coef[a]) / n
                new = (
                    np.sign(pull) * max(abs(pull) - y.std() * weights[others[a]], 0) / column.var()
                )
                y, coef[a] = y + column * (coef[a] - new), new
        free = [*free, *others[coef != 0]]
    return free


@pytest.mark.parametrize(("kind", "n_factors"), [("band", 0), ("one-factor", 1)])
def test_double_selection(kind, n_factors):
    x = gu.simulate.make_graph(kind, 14).sample(120, 2)
    x = (x - x.mean(0)) / x.std(0)
    u, s, vt = np.linalg.svd(x, full_matrices=False)
    trimmed = (u * np.r_[np.sqrt(np.mean(s[1:] ** 2)), s[1:]]) @ vt if n_factors else x
    result = gu.infer_edges(x)
    assert ("1 common factor" in result.summary()) == bool(n_factors)
    for row in result.to_frame().iloc[[0, 1, 5, 13, 40, 90]].itertuples():
        j, k = row.source, row.target
        chosen = sorted(
            {*two_round_selection(x, trimmed, j, k), *two_round_selection(x, trimmed, k, j)}
        )
        factors = np.delete(x, [j, k], 1) @ np.delete(vt[:n_factors], [j, k], 1).T
        e, v = residual(x[:, [j, k]], np.column_stack([x[:, chosen], factors])).T
        assert [row.coef, row.partial_corr] == pytest.approx(
            [e @ v / (v @ v), np.corrcoef(e, v)[0, 1]]
        )


@pytest.fixture
def fit_and_draws(monkeypatch):
    monkeypatch.setattr(scanning, "BLOCK", (16, 16))
    result = gu.infer_edges(gu.simulate.make_graph("band", 15, g=3).sample(700, 3), n_boot=499)
    stream = result._evidence.scan.stream
    _, influence = stream.family.evaluate(slice(None))
    draws = influence @ stream.calibration.multipliers
    sizes = stream.calibration.to_scores(draws)
    table = result.to_frame()
    z = norm.isf(table.p_value / 2)
    up, down = plain_factors(result._findings.scores.statistics.stratum, 15)
    weighted = sizes * np.where(draws > 0, up[:, None], down[:, None])
    return result, (z * np.where(table.coef > 0, up, down), weighted), (z, sizes)


def plain_factors(stratum, p):
    """Rank every side, average the weights of tied ones, and turn each into a cut-off."""
    sides = np.maximum(np.r_[stratum, -stratum], 0)
    edges = np.arange(len(sides) + 1) + 1.5 * p
    by_rank = (1 / edges[:-1] - 1 / edges[1:])[np.argsort(np.argsort(-sides))]
    weights = 0.3 + 0.7 * np.array([by_rank[sides == s].mean() for s in sides]) / by_rank.mean()
    tail = (1 - 0.95 ** (1 / len(stratum))) / 2
    return (norm.isf(tail) / norm.isf(weights * tail)).reshape(2, -1)


def test_strata_are_the_rounded_promise():
    x = gu.simulate.make_graph("band", 6).sample(300)
    x = (x - x.mean(0)) / x.std(0)
    strata = gu.infer_edges(x)._findings.scores.statistics.stratum
    for stratum, j, k in zip(strata, *np.triu_indices(6, 1), strict=True):
        a, b = (x[:, [j, k]] - residual(x[:, [j, k]], np.delete(x, [j, k], 1))).T / 300**0.5
        h = a @ b / (a @ a * (b @ b)) ** 0.25
        assert stratum == np.sign(h) * max(round(24 + 5 * np.log(abs(h) / (1 - abs(h)))), 0)


def test_weighted_lists_without_draws():
    result = gu.infer_edges(gu.simulate.make_graph("band", 15, g=3).sample(120, 3), n_boot=0)
    table = result.to_frame()
    factors = plain_factors(result._findings.scores.statistics.stratum, 15)
    own = np.where(table.coef > 0, *factors)
    scores = norm.isf(table.p_value / 2) * own
    below = np.sqrt(1 - 2 * norm.sf(scores[:, None, None] / factors)).prod(axis=1)
    np.testing.assert_allclose(table.p_adjusted, 1 - below.prod(axis=1), atol=1e-9)
    assert result.critical_value == pytest.approx(norm.isf((1 - 0.95 ** (1 / 105)) / 2), abs=0.01)

    order = np.argsort(-scores)
    nested = [1 - below[row, order[place:]].prod() for place, row in enumerate(order)]
    expected = order[np.maximum.accumulate(nested) <= 0.3]
    assert result.select(alpha=0.3).index.tolist() == sorted(expected)

    tail = (1 - 0.95 ** (1 / 105)) / 2
    weighted = table.p_value * tail / norm.sf(norm.isf(tail) / own)
    expected = np.flatnonzero(false_discovery_control(weighted.clip(0, 1)) <= 0.05)
    assert result.select("fdr").index.tolist() == expected.tolist()


def test_streamed_bootstrap(fit_and_draws):
    result, (scores, draws), (_, sizes) = fit_and_draws
    expected = gu.paper.bootstrap.adjusted_p_values(scores, draws.max(axis=0))
    np.testing.assert_allclose(result.to_frame().p_adjusted, expected)
    assert np.mean(sizes**2) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("alpha", [0.05, 0.3, 0.9])
def test_step_down(fit_and_draws, alpha):
    result, (scores, draws), _ = fit_and_draws
    order = np.argsort(scores)
    p_values = (
        1 + np.sum(np.maximum.accumulate(draws[order]) >= scores[order, None], axis=1)
    ) / 500
    expected = order[::-1][np.maximum.accumulate(p_values[::-1]) <= alpha]
    assert result.select(alpha=alpha).index.tolist() == sorted(expected)


@pytest.mark.parametrize(("size", "exponent"), [(1, 2), (4, 1), (40, 2), (1000, 1)])
def test_block_regions(fit_and_draws, size, exponent):
    result, weighted, unweighted = fit_and_draws
    scores, draws = weighted if size == 1 else unweighted
    test = result.test(block_size=size, exponent=exponent)
    row_of = {pair: row for row, pair in enumerate(zip(*np.triu_indices(15, 1), strict=True))}
    blocks = [[row_of[edge] for edge in block] for block in test.blocks]
    assert sorted(np.concatenate(blocks)) == list(range(105))
    assert test.statistic == pytest.approx(
        max(np.sum(scores[block] ** exponent) for block in blocks)
    )
    null = gu.paper.regions.block_statistic(draws[np.concatenate(blocks)], size, exponent)
    assert test.upper == pytest.approx(np.sort(null)[-25], rel=1e-4)


def test_volume_of_an_ellipse_and_a_diamond():
    result = gu.infer_edges(
        gu.simulate.make_graph("band", 5).sample(200), [(0, 1), (2, 4)], nuisance="lasso"
    )
    area = result.to_frame().std_err.prod()
    ring, diamond = result.test(region="shell", block_size=2, exponent=2), result.test(block_size=2)
    assert np.exp(ring.log_volume) == pytest.approx(np.pi * (ring.upper - ring.lower) * area)
    assert np.exp(diamond.log_volume) == pytest.approx(2 * diamond.upper**2 * area)
