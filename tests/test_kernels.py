"""The loops that treat many edges at once, against numpy on one edge at a time."""

import numpy as np
import pytest

import ggm_uniform as gu
from ggm_uniform._input.edges import EdgeSet
from ggm_uniform._linear.factors import Spectrum
from ggm_uniform._linear.gram import Gram, eliminate, substitute
from ggm_uniform._nuisance.selection import DoubleSelection
from ggm_uniform._simultaneous.calibration import Bootstrap
from ggm_uniform._utils.workers import Workers


@pytest.mark.parametrize("lanes", [1, 7, 64])
def test_a_redundant_variable_is_left_out_of_its_own_lane_only(lanes):
    tables = np.random.default_rng(lanes).standard_normal((lanes, 40, 7))
    tables[0, :, 3] = tables[0, :, 0] - 2 * tables[0, :, 1]
    system = np.stack([table[:, :6].T @ table for table in tables], axis=2)
    eliminate(system, 6)
    substitute(system, 6, 6)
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

    assert len(fit.factors.variances) == n_factors and {7, 50} <= set(fit.watched)
    assert np.ptp(found.n_controls) > 6
    for i, (j, k) in enumerate(zip(source, target, strict=True)):
        chosen = np.union1d(selected_without(fit.fits, j, k), selected_without(fit.fits, k, j))
        factors = np.delete(x, [j, k], 1) @ np.delete(fit.factors.weights, [j, k], 0)
        design = np.column_stack([np.ones(n), x[:, chosen], factors])
        hat = design @ np.linalg.pinv(design)
        expected = x[:, [j, k]] - hat @ x[:, [j, k]]
        np.testing.assert_allclose([found.source[i], found.target[i]], expected.T, atol=1e-9)
        np.testing.assert_allclose(found.leverage[i, fit.watched], hat.diagonal()[fit.watched])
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
