"""The loops that treat many edges at once, against numpy on one edge at a time."""

import os
import subprocess
import sys

import numpy as np
import pytest

import ggm_uniform as gu
from ggm_uniform._input.edges import EdgeSet
from ggm_uniform._linear.factors import Spectrum
from ggm_uniform._linear.gram import Gram, eliminate, substitute
from ggm_uniform._nuisance.omitted import doubt_near_misses
from ggm_uniform._nuisance.selection import DoubleSelection
from ggm_uniform._simultaneous.calibration import Bootstrap
from ggm_uniform._utils.compilation import kernel
from ggm_uniform._utils.lanes import as_lanes
from ggm_uniform._utils.workers import Workers


@kernel()
def solve_one(system):
    eliminate(system, 6, 7)
    substitute(system, 6, 6)


@kernel()
def solve_eight(system):
    solve_one(as_lanes(system))


@pytest.mark.parametrize(("lanes", "solve"), [(1, solve_one), (8, solve_eight)])
def test_a_redundant_variable_is_left_out_of_its_own_lane_only(lanes, solve):
    tables = np.random.default_rng(lanes).standard_normal((lanes, 40, 7))
    tables[0, :, 3] = tables[0, :, 0] - 2 * tables[0, :, 1]
    system = np.stack([table[:, :6].T @ table for table in tables], axis=2)
    system = np.ascontiguousarray(system)
    solve(system.reshape(6, -1))
    for table, coef in zip(tables, system[:, 6].T, strict=True):
        x, y = table[:, :6], table[:, 6]
        np.testing.assert_allclose(x @ coef, x @ np.linalg.lstsq(x, y)[0], atol=1e-9)
    assert np.flatnonzero(system[3, 6] == 0).tolist() == [0]


def selected_without(fits, node, other):
    own = range(fits.first[node], fits.first[node + 1])
    fit = next((fit for fit in own if fits.left_out[fit] == other), own[0])
    return fits.support[fits.start[fit] : fits.start[fit + 1]]


@pytest.mark.parametrize("store", [True, False])
@pytest.mark.parametrize("n_factors", [0, 3])
def test_unions_of_every_length_with_factors_and_outlying_rows(n_factors, store):
    rng, (n, p) = np.random.default_rng(5), (90, 120)
    x = gu.simulate.make_graph("random", p, rng).sample(n, rng)
    x += rng.standard_normal((n, n_factors)) @ rng.standard_normal((n_factors, p))
    x[[7, 50], :6] = rng.choice([-9, 9], (2, 6)) * x[:, :6].std(0)
    x = (x - x.mean(0)) / x.std(0)
    gram = Gram.of(x.T, store)
    fit = DoubleSelection.fit(Spectrum(gram, n), EdgeSet(p), Workers())
    source, target = np.array([rng.choice(p, 2, replace=False) for _ in range(150)]).T.copy()
    found = fit.residuals(source, target)

    assert len(fit.factors.variances) == n_factors and {7, 50} <= set(fit.summands.watched)
    assert np.ptp(found.n_controls) > 6
    for i, (j, k) in enumerate(zip(source, target, strict=True)):
        chosen = np.union1d(selected_without(fit.fits, j, k), selected_without(fit.fits, k, j))
        factors = np.delete(x, [j, k], 1) @ np.delete(fit.factors.weights, [j, k], 0)
        design = np.column_stack([np.ones(n), x[:, chosen], factors])
        hat = design @ np.linalg.pinv(design)
        expected = x[:, [j, k]] - hat @ x[:, [j, k]]
        np.testing.assert_allclose([found.source[i], found.target[i]], expected.T, atol=1e-9)
        np.testing.assert_allclose(found.leverage[i], hat.diagonal()[fit.summands.watched])
        assert found.n_controls[i] == design.shape[1] - 1


@pytest.mark.parametrize(("n", "p"), [(60, 300), (1500, 40), (5000, 20)])
def test_tasks_blocks_and_parts_return_each_edge_to_its_row(n, p):
    scan = gu.infer_edges(gu.simulate.make_graph("band", p).sample(n, 6), n_boot=200)._evidence.scan
    estimates, influence = scan.stream.family.evaluate(slice(None))
    draws = scan.stream.calibration.shorten(influence) @ scan.stream.calibration.multipliers
    np.testing.assert_allclose(scan.scores.statistics, estimates, rtol=1e-9, atol=1e-12)
    for stratum, found in enumerate(scan.maxima.max(axis=0)):
        sides = np.vstack([draws, -draws])[estimates.sides.ravel() == stratum]
        np.testing.assert_allclose(found, sides.max(axis=0, initial=0), rtol=1e-5, atol=1e-6)


def test_shared_multipliers_keep_the_correlations():
    rng, n = np.random.default_rng(0), 50_001
    slow = np.sin(np.arange(n) / 900)  # without random signs, neighbours would add up
    influence = np.array([slow, slow + rng.normal(size=n), rng.normal(size=n), -slow])
    influence /= np.linalg.norm(influence, axis=1, keepdims=True)
    bootstrap = Bootstrap.draw(n, 10, False, rng)
    short = bootstrap.shorten(influence)
    np.testing.assert_allclose(short @ short.T, influence @ influence.T, atol=4 / 4096**0.5)
    # Every unit goes to exactly one multiplier, and each multiplier gets 12 or 13, dealt in turn.
    units = np.arange(0, n, 997)
    single = bootstrap.shorten(1.0 * (units[:, None] == np.arange(n)))
    assert np.array_equal(single.sum(axis=1), bootstrap.signs[units])
    assert np.array_equal(np.abs(single).argmax(axis=1), units % 4096)


@pytest.mark.parametrize("store", [True, False])
def test_a_near_miss_is_a_column_that_predicts_the_sum_of_the_residuals(store):
    rng, (n, p) = np.random.default_rng(3), (80, 120)
    x = gu.simulate.make_graph("band", p, rng).sample(n, rng)
    x += rng.standard_normal((n, 2)) @ rng.standard_normal((2, p))
    x = (x - x.mean(0)) / x.std(0)
    fit = DoubleSelection.fit(Spectrum(Gram.of(x.T, store), n), EdgeSet(p), Workers())
    source, target = np.triu_indices(p, 1)
    found = fit.residuals(source, target)
    e, v = (end / end.std(1, keepdims=True) for end in (found.source, found.target))
    r = np.mean(e * v, axis=1)
    df, stratum = np.full(len(r), 2.0 * n), np.sign(r).astype(np.int8)
    doubt_near_misses(fit.gram, fit.factors, found.fits, found.moments, df, stratum)

    sums = e + np.sign(r)[:, None] * v
    with_sums = sums @ x / n / sums.std(1, keepdims=True)
    with_sums[np.arange(len(r)), source] = with_sums[np.arange(len(r)), target] = 0
    strong, predicted = (
        c**2 * df / (1 - c**2) > 2 * np.log(p) for c in (r, np.abs(with_sums).max(1))
    )
    assert len(fit.factors.variances) == 2 and 0 < np.sum(strong & predicted) < strong.sum()
    np.testing.assert_array_equal(stratum == 0, strong & predicted)


def test_the_compiled_lanes_agree_with_their_definitions_on_a_whole_fit():
    script = (
        "import numpy as np, ggm_uniform as gu\n"
        "x = gu.simulate.make_graph('one-factor', 20).sample(45, 0, 't5')\n"
        "x[3, :4] *= 20\n"
        "table = gu.infer_edges(x, gu.edges_of(0, range(20))).to_frame()\n"
        "numbers = table.iloc[:, 2:].to_numpy(float).ravel()\n"
    )
    plain = subprocess.run(
        [sys.executable, "-c", script + "print(*numbers)"],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        check=True,
    )
    exec(script, compiled := {})
    np.testing.assert_allclose(
        np.array(plain.stdout.split(), float), compiled["numbers"], rtol=1e-5
    )
