"""Do the bands of contrasts, centralities and comparisons hold? Every metric is a rate of failure."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from storage import store

import ggm_uniform as gu
from ggm_uniform.simulate import GaussianGraph, clustered_noise, make_graph
from ggm_uniform.simulate._noise import NOISES

CLUSTER = 4  # rows
RETEST = 0.8  # the correlation of a person's two answers
SHAPES = [("band", 300, 20), ("random", 150, 40), ("band", 70, 80)]
DRAWS = 199  # few plain draws keep the level, and save time


def missed(table: pd.DataFrame, truth: Any) -> bool:
    """Whether any band fails to hold its true value."""
    return bool(np.any((table.lower > truth + 1e-9) | (table.upper < truth - 1e-9)))


def noise_of(data: str, n: int) -> Any:
    """The function that draws a kind of noise."""
    return clustered_noise(np.arange(n) // CLUSTER, 0.5) if data == "clustered" else NOISES[data]


def centralities(truth: GaussianGraph, sets: np.ndarray) -> dict[str, np.ndarray]:
    """The true value of each kind."""
    rho = truth.partial_correlations - np.eye(len(sets))
    return {
        "expected-influence": rho.sum(axis=1),
        "strength": np.abs(rho).sum(axis=1),
        "bridge": np.sum(rho * (sets[:, None] != sets), axis=1),
        "predictability": 1 - 1 / np.diag(truth.precision) / np.diag(truth.covariance),
    }


def node_failures(
    result: gu.EdgeResult, truth: GaussianGraph, kinds: Any = None
) -> dict[str, bool]:
    """For each centrality: a band that misses, and two nodes that are wrongly put in order."""
    p = len(truth.precision)
    sets = np.arange(p) * 4 // p
    a, b = np.triu_indices(p, 1)
    failed = {}
    for kind, values in centralities(truth, sets).items():
        with suppress(ValueError):  # predictability, in wide tables
            failed[kind] = missed(result.centrality(kind, pd.Series(sets)), values)
            tests = result.test_centrality(kind, pd.Series(sets))
            wrong = np.sign(tests.estimate) * (values[a] - values[b]) < 1e-9
            failed[f"{kind}, test"] = bool(np.any(tests.significant & wrong))
    return failed


def one_sample(rng: np.random.Generator, graph: str, n: int, p: int, data: str) -> dict[str, bool]:
    """The questions about one network."""
    truth = make_graph(graph, p, rng)
    rho = truth.partial_correlations
    groups = np.arange(n) // CLUSTER if data == "clustered" else None
    x = truth.sample(n, rng, noise_of(data, n))
    result = gu.infer_edges(x, groups=groups, n_boot=DRAWS, random_state=rng)
    failed = node_failures(result, truth)

    real = list(zip(*np.nonzero(np.triu(truth.adjacency)), strict=True))
    sums: dict[Any, Any] = {
        k: dict(zip(real[k : k + 3], [1, -2, 1], strict=False)) for k in range(10)
    }
    sums[10] = dict.fromkeys(real, 1 / len(real))
    values = np.array([sum(w * rho[edge] for edge, w in terms.items()) for terms in sums.values()])
    failed["contrasts"] = missed(result.contrasts(sums), values)

    for name, edges in [("significant", None), ("given", gu.edges_within(range(6)))]:
        with suppress(ValueError):  # fewer than two are significant
            table = result.differences(edges)
            j, k, u, v = table.index.to_frame().to_numpy().T
            failed[f"differences, {name} edges"] = missed(table, abs(rho[j, k]) - abs(rho[u, v]))

    sets = pd.Series(np.arange(p) * 4 // p)
    for effect in ("mean", "largest"):
        table = result.test_groups(sets, effect)
        blocks = [
            rho[np.outer(sets == a, sets == b) & ~np.eye(p, dtype=bool)]
            for a, b in zip(table.group_a, table.group_b, strict=True)
        ]
        sizes = [block.mean() if effect == "mean" else np.abs(block).max() for block in blocks]
        failed[f"{effect} of a block"] = missed(table, np.array(sizes))
    return failed


def several_samples(rng: np.random.Generator, graph: str, n: int, p: int, data: str) -> Any:
    """Paired samples and three samples of unequal sizes, with one network; and paired with two."""
    truth = make_graph(graph, p, rng)
    changed = GaussianGraph(truth.precision + np.diag(np.arange(p) % 2))
    first, fresh = (noise_of(data, n)(rng, n, p) for _ in range(2))
    second = RETEST * first + np.sqrt(1 - RETEST**2) * fresh
    before = truth.sample(n, noise=lambda *_: first)
    groups = (np.arange(n) // CLUSTER,) * 2 if data == "clustered" else None
    failed = {}
    for name, model in [("paired", truth), ("paired, changed", changed)]:
        after = model.sample(n, noise=lambda *_: second)
        result = gu.compare_groups(
            before, after, paired=True, groups=groups, n_boot=DRAWS, random_state=rng
        )
        change = truth.partial_correlations - model.partial_correlations
        failed[name] = missed(result.to_frame(), change[np.triu_indices(p, 1)])
        failed[f"{name}: expected influence"] = missed(
            result.centrality("expected-influence"), change.sum(axis=1)
        )
        if model is truth:
            failed["paired: overall strength"] = result.test_strength().significant.any()
    sizes = [n, n, 3 * n]
    tables = {k: truth.sample(size, rng, noise_of(data, size)) for k, size in enumerate(sizes)}
    labels = tuple(np.arange(size) // CLUSTER + k * n for k, size in enumerate(sizes))
    result = gu.compare_groups(tables, groups=groups and labels, n_boot=DRAWS, random_state=rng)
    failed["three samples"] = result.p_value <= 0.05
    failed["three samples: overall strength"] = result.test_strength().significant.any()
    failed["three samples: node strength"] = missed(result.centrality("strength"), 0)
    return failed


DESIGNS = [
    {"graph": graph, "n": n, "p": p, "data": data}
    for graph, n, p in SHAPES
    for data in ("gaussian", "skewed", "clustered")
]

if __name__ == "__main__":
    store("questions", one_sample, DESIGNS, 1000)
    store("samples", several_samples, DESIGNS, 1000)
