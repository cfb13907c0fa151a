"""The graph generators, the study runner and the diagnostics."""

from functools import partial

import numpy as np
import pytest

import ggm_uniform as gu
from ggm_uniform.diagnostics import check_orthogonality, naive_psi, orthogonal_psi, true_parameters
from ggm_uniform.simulate import GRAPHS, NOISES, grid, make_graph, run_study


@pytest.mark.parametrize("kind", GRAPHS)
def test_true_coefficients_are_those_of_a_large_sample(kind):
    truth = make_graph(kind, 12)
    data = truth.sample(100_000)
    np.testing.assert_allclose(np.diag(truth.covariance), 1)
    np.testing.assert_allclose(
        np.linalg.lstsq(data[:, 1:], data[:, 0])[0], truth.coefficients[0, 1:], atol=0.02
    )


@pytest.mark.parametrize(
    ("kind", "count"), [("independent", 0), ("band", 77), ("hub", 38), ("scale-free", 39)]
)
def test_edge_counts(kind, count):
    assert make_graph(kind, 40).adjacency.sum() == 2 * count


@pytest.mark.parametrize("noise", NOISES)
def test_every_noise_keeps_the_covariance(noise):
    truth = make_graph("band", 6)
    np.testing.assert_allclose(
        np.cov(truth.sample(200_000, 0, noise).T), truth.covariance, atol=0.08
    )


def coin(rng, chance):
    return {"heads": rng.random() < chance}


def test_study_reports_means_and_errors_whatever_the_workers():
    table = run_study(coin, grid(chance=[0.2, 0.5]), 400, n_jobs=1)
    assert table.equals(run_study(coin, grid(chance=[0.2, 0.5]), 400, n_jobs=2))
    assert (abs(table["mean"] - table.chance) < 3 * table.mc_error).all()
    np.testing.assert_allclose(table.mc_error, np.sqrt(table["mean"] * (1 - table["mean"]) / 399))


def test_an_interrupted_study_keeps_its_finished_runs(tmp_path):
    path, calls = tmp_path / "study.jsonl", []

    def trial(rng):
        calls.append(1)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return {"value": rng.random()}

    with pytest.raises(KeyboardInterrupt):
        run_study(trial, [{}], 20, checkpoint=path, n_jobs=1)
    path.write_text(path.read_text() + '["{}", 7, [{"val')
    resumed = run_study(trial, [{}], 20, checkpoint=path, n_jobs=1)
    assert len(calls) == 21
    assert resumed.equals(run_study(trial, [{}], 20, n_jobs=1))


@pytest.mark.parametrize("content", ["my notes", "a,b\n1,2"])
def test_a_foreign_file_is_not_overwritten(tmp_path, content):
    (path := tmp_path / "notes.txt").write_text(content)
    with pytest.raises(ValueError, match="not a checkpoint"):
        run_study(coin, grid(chance=0.5), 5, checkpoint=path)
    assert path.read_text() == content


def test_orthogonality_against_closed_forms():
    truth = make_graph("chain", 6)
    (theta, eta), direction = (
        true_parameters(truth.covariance),
        np.random.default_rng(0).normal(size=(2, 4)),
    )
    for score, expected in [
        (orthogonal_psi, 0),
        (naive_psi, -truth.covariance[1, 2:] @ direction[0]),
    ]:
        exact = check_orthogonality(score, theta, eta, direction, covariance=truth.covariance)
        sampled = check_orthogonality(score, theta, eta, direction, sample=truth.sample(50_000))
        assert exact.derivative == pytest.approx(expected, abs=1e-9)
        assert abs(sampled.derivative - expected) < 4 * sampled.std_err < 0.1
    quartic = check_orthogonality(
        lambda x, _, e: e * x[:, 0] ** 2 * x[:, 1] ** 2, 0, 0, 1, covariance=truth.covariance
    )
    assert quartic.derivative == pytest.approx(1 + 2 * 0.8**2)


@pytest.mark.parametrize("options", [{}, {"nuisance": "post-lasso"}, {"n_folds": 2}])
def test_assumption_report(options):
    data = make_graph("chain", 80).sample(700)
    data[:, 0] = np.random.default_rng(1).exponential(size=700)
    report = gu.diagnostics.check_assumptions(gu.infer_edges(data, **options))
    assert report.skewness.idxmax() == 0 and 2 <= report.neighbours.median() <= 4
    assert report.variance_inflation.median() == pytest.approx(1.64 / 0.36, rel=0.15)


def test_designs_and_trials_that_differ_only_in_a_function(tmp_path):
    noises = [gu.simulate.serial_noise(memory) for memory in (0.0, 0.9)]
    table = run_study(
        lambda rng, noise: {"sd": noise(rng, 50, 1).mean() ** 2}, grid(noise=noises), 50, n_jobs=1
    )
    assert table["mean"][1] > 5 * table["mean"][0]
    with pytest.raises(ValueError, match="told apart"):
        run_study(coin, grid(chance=[lambda: 0, lambda: 1]))
    run_study(partial(coin, chance=0.1), [{}], 1, checkpoint=tmp_path / "study")
    with pytest.raises(ValueError, match="not a checkpoint of this trial"):
        run_study(partial(coin, chance=0.9), [{}], 1, checkpoint=tmp_path / "study")


def test_impossible_settings_are_refused():
    for call, message in [
        (lambda: gu.simulate.student_noise(2), "exceed 2"),
        (lambda: gu.simulate.serial_noise(1.2), "between -1 and 1"),
        (lambda: make_graph("one-factor", 10, rho=-0.5), "possible correlation"),
        (lambda: make_graph("bands", 10), "'band'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
