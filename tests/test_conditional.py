"""The default cut-off, against closed forms and plain draws."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from sklearn.dummy import DummyRegressor

import ggm_uniform as gu
from ggm_uniform._score.estimates import Estimates
from ggm_uniform._simultaneous import pilot, reinforcement, scan
from ggm_uniform._simultaneous.calibration import Bootstrap
from ggm_uniform._simultaneous.pivots import Rivalry, choose_pivots, compete
from ggm_uniform._simultaneous.weights import Weights
from ggm_uniform.simulate import make_graph


def equally_correlated(correlation, d):
    """A fit whose d influence vectors have exactly this correlation."""
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(stats.zscore(rng.standard_normal((500, d + 1))))[0]
    copies = correlation**0.5 * basis[:, :1] + (1 - correlation) ** 0.5 * basis[:, 1:]
    table = np.column_stack([rng.choice([-1.0, 1.0], 500), copies])
    return gu.infer_edges(
        table,
        gu.edges_of(0, range(d + 1)),
        nuisance=DummyRegressor(strategy="constant", constant=0),
    )


@pytest.mark.parametrize("correlation", [0.0, 0.5, 0.8])
def test_the_tail_is_that_of_equally_correlated_normals(correlation):
    def exact(t):
        def inside(z):
            ends = (np.array([-t, t]) - correlation**0.5 * z) / (1 - correlation) ** 0.5
            outside = min(stats.norm.cdf(ends[0]) + stats.norm.sf(ends[1]), 1 - 1e-12)
            return -np.expm1(30 * np.log1p(-outside))

        return integrate.quad(
            lambda z: stats.norm.pdf(z) * inside(z), -8, 8, epsabs=1e-14, limit=200
        )[0]

    null = equally_correlated(correlation, 30)._findings.null
    for level in (1e-6, 1e-3, 0.05):
        assert exact(null.upper(level)) == pytest.approx(level, rel=0.12)
    assert exact(null.upper(0.5)) == pytest.approx(0.5, abs=0.03)


def test_one_edge_keeps_its_own_p_value_however_often_it_is_listed():
    x = make_graph("chain", 8, rho=0.3).sample(300)
    for edges in ([(0, 1)], [(0, 1), (1, 0), (0, 1)], [(0, 3)] * 2):
        table = gu.infer_edges(x, edges).to_frame()
        np.testing.assert_allclose(table.p_adjusted, table.p_value, rtol=0.02)


@pytest.mark.parametrize("n_samples", [1, 2])
def test_a_pilot_gives_the_same_cut_off_in_any_column_order(n_samples, monkeypatch):
    frames = [
        pd.DataFrame(make_graph("band", 130).sample(100, k)).add_prefix("v")
        for k in range(n_samples)
    ]
    fit = gu.infer_edges if n_samples == 1 else gu.compare_groups
    whole = fit(*frames).critical_value
    monkeypatch.setattr(pilot, "HELD", 0)
    piloted = fit(*frames).critical_value
    reordered = fit(*(frame.iloc[:, ::-1] for frame in frames), n_jobs=1).critical_value
    assert piloted != whole and piloted == pytest.approx(whole, abs=0.01)
    assert reordered == pytest.approx(piloted, abs=1e-5)


def test_the_seed_hardly_moves_the_level_and_the_summary_says_by_how_much():
    x = gu.datasets.load_fmri()
    truth = gu.infer_edges(x, n_boot=40_000)._findings.null
    fits = [gu.infer_edges(x, random_state=seed) for seed in range(10)]
    levels = truth.p_upper([fit.critical_value for fit in fits])
    assert abs(levels.mean() - 0.05) < 0.004 and levels.std() < 0.0015
    assert "off by about 0.000" in fits[0].summary() and fits[0].p_value < 1e-6


def test_many_plain_draws_take_bounded_memory():
    result = gu.infer_edges(make_graph("chain", 3).sample(5000), n_boot=30_000)
    assert result._evidence.scan.stream.calibration.multipliers.nbytes <= 2**28


@pytest.mark.parametrize(
    ("table", "adds_plain_draws"),
    [(make_graph("random", 60).sample(150), False), (gu.datasets.load_sachs()[:200], True)],
)
def test_every_adjusted_p_value_is_within_two_hundredths(table, adds_plain_draws):
    truth = gu.infer_edges(table, n_boot=60_000)._findings.null
    levels = np.linspace(0.01, 0.99, 50)
    scores = np.quantile(truth.draws, 1 - levels)
    for seed in range(4):
        result = gu.infer_edges(table, random_state=seed)
        assert np.abs(result._findings.null.p_upper(scores) - levels).max() < 0.02
        assert ("plain ones" in result.summary()) == adds_plain_draws


def test_plain_draws_wait_for_a_large_p_value_and_change_no_other_answer(monkeypatch, tmp_path):
    x = gu.datasets.load_sachs().to_numpy()[:200]
    eager = gu.infer_edges(x)
    table = eager.to_frame()
    result = gu.infer_edges(x)
    with monkeypatch.context() as patch:
        patch.delattr(reinforcement, "_maxima")
        assert result.summary() == eager.summary() and result.select().equals(eager.select())
        assert result.select("bands").equals(table[table.significant])
        assert result.adjacency("fdr").equals(eager.adjacency("fdr"))
        with pytest.raises(NameError):
            result.to_frame()
    assert pickle.loads(pickle.dumps(result)).to_frame().equals(table)
    result.save(tmp_path / "result")
    assert gu.load(tmp_path / "result").to_frame().equals(table)


@pytest.mark.parametrize("alpha", [0.01, 0.09, 0.1, 0.11, 0.3, 0.9])
def test_the_cut_off_has_its_own_p_value_on_both_sides_of_the_plain_draws(alpha):
    null = gu.infer_edges(gu.datasets.load_sachs()[:200])._findings.null
    assert null.p_upper(null.upper(alpha)) == pytest.approx(alpha)
    assert np.all(np.diff(null.finished.log_p) < 0)


@pytest.mark.parametrize(("unit", "dtype"), [(1e6, np.float32), (1e40, np.float64)])
def test_a_huge_family_keeps_seven_digits_in_any_units(unit, dtype, monkeypatch, tmp_path):
    x = make_graph("band", 130).sample(100) * np.r_[unit, np.ones(129)]
    monkeypatch.setattr(pilot, "HELD", 0)
    whole = gu.infer_edges(x).to_frame()
    monkeypatch.setattr(scan, "_HUGE", 0)
    result = gu.infer_edges(x)
    assert result._findings.scores.statistics.coef.dtype == dtype
    pd.testing.assert_frame_equal(result.to_frame(), whole, rtol=1e-3, atol=1e-6)
    result.save(tmp_path / "result")
    pd.testing.assert_frame_equal(gu.load(tmp_path / "result").to_frame(), result.to_frame())


def test_the_kernel_gives_the_least_values_of_the_chapter():
    chapter = Path(__file__).parents[1] / "nbs/method/18_conditional_draws.ipynb"
    cells = ("".join(cell["source"]) for cell in json.loads(chapter.read_text("utf-8"))["cells"])
    exec(next(cell for cell in cells if cell.startswith("def least_value")), book := {"np": np})

    rng = np.random.default_rng(0)
    influence = rng.standard_normal((3000, 40), np.float32) + np.float32(0.3)
    influence /= np.linalg.norm(influence, axis=1, keepdims=True)
    members = Estimates.plain(rng.standard_normal(3000), *np.ones((3, 3000)))
    bootstrap, even = Bootstrap.draw(40, 64, False, rng), Weights.of(np.array([6000]), 1)
    pivots, vectors = choose_pivots(members, influence, even, bootstrap, 16, rng)
    rivalry = Rivalry.before(np.zeros((64, 16), np.float32))
    draws = influence @ np.hstack([bootstrap.multipliers, vectors.T])
    for block in (slice(1000), slice(1000, None)):  # the second block meets the bound
        compete(pivots, draws[block], members.sides[:, block], rivalry)

    for vector, found in zip(vectors, rivalry.least.T, strict=True):
        pivot = np.abs(influence @ vector).argmax()
        signed = influence * np.sign(influence[pivot] @ vector)
        expected = [book["least_value"](signed, pivot, draw) for draw in bootstrap.multipliers.T]
        np.testing.assert_allclose(found, expected, rtol=1e-4)
