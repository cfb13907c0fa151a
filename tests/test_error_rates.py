"""Short, seeded versions of the studies. A limit is the 99.9% point for a true rate of 0.05."""

import numpy as np
import pytest
from scipy.stats import binom

import ggm_uniform as gu
from ggm_uniform.simulate import clustered_noise, edge_trial, make_graph, serial_noise

GROUPS = np.repeat(np.arange(50), 10)


def limit(n_runs):
    return binom.ppf(0.999, n_runs, 0.05) / n_runs


def rejects(result):
    return result.statistic > result.critical_value


def rates(n_runs, **design):
    runs = [edge_trial(np.random.default_rng([7, run]), **design) for run in range(n_runs)]
    return {name: np.mean([run[name] for run in runs]) for name in runs[0]}


@pytest.mark.parametrize(
    "design",
    [
        *(
            {"graph": graph, "n": 200, "p": 100}
            for graph in ("independent", "random", "cluster", "hub", "chain")
        ),
        *(
            {"graph": "independent", "n": 200, "p": 100, "noise": noise}
            for noise in ("skewed", "t5")
        ),
        {"graph": "one-factor", "n": 100, "p": 100},
        {"graph": "hub", "n": 200, "p": 20, "n_folds": 2},
        {"graph": "band", "n": 500, "p": 30, "noise": serial_noise(0.7)},
        {
            "graph": "band",
            "n": 500,
            "p": 30,
            "noise": clustered_noise(GROUPS, 0.5),
            "groups": GROUPS,
        },
    ],
)
def test_level_and_coverage(design):
    found = rates(100, **design)
    assert max(found["false_edge"], 1 - found["coverage"], 1 - found["coverage_partial"]) <= limit(
        100
    )


def test_power_on_the_band_graph():
    found = rates(100, graph="band", n=200, p=100)
    assert found["power"] >= 0.62
    assert 1 - found["coverage"] <= limit(100)


def one_wild_row(rng, n, p):
    return rng.standard_normal((n, p)) * np.where(np.arange(n) == 3, 100, 1)[:, None]


def one_shared_outlier(rng):
    data = rng.standard_normal((100, 8))
    data[:, :2] = 0
    data[7, :2], data[8, 1] = 5, 0.1
    return data


def shared_volatility(rng):
    return rng.standard_normal((500, 30)) * np.exp(0.7 * serial_noise(0.95)(rng, 500, 1))


AWKWARD = {
    "wild row, selected controls": lambda rng: one_wild_row(rng, 200, 30),
    "wild row, few columns": lambda rng: one_wild_row(rng, 50, 8),
    "wild row, all controls": lambda rng: one_wild_row(rng, 400, 30),
    "shared outlier": one_shared_outlier,
    "shared volatility": shared_volatility,
    "binary": lambda rng: rng.random((40, 40)) < 0.5,
    "random walks": lambda rng: rng.standard_normal((200, 40)).cumsum(axis=0),
    "shuffled Sachs": lambda rng: rng.permuted(
        gu.datasets.load_sachs(log=False).to_numpy(), axis=0
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_without_edges(name):
    # The edges of random walks are so dependent that plain draws reach the same cut-off sooner.
    n_boot = 1000 if name == "random walks" else "auto"
    found = [
        rejects(gu.infer_edges(AWKWARD[name](np.random.default_rng([8, run])), n_boot=n_boot))
        for run in range(200)
    ]
    assert np.mean(found) <= limit(200)


def test_comparison_of_equal_strong_graphs():
    truth, rng = make_graph("chain", 15), np.random.default_rng(9)
    found = [
        rejects(gu.compare_groups(truth.sample(80, rng), truth.sample(300, rng)))
        for _ in range(200)
    ]
    assert np.mean(found) <= limit(200)
