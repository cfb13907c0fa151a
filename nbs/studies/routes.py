"""Gaps, ordinal items, compositions and sampling weights: are their edges and bands right?"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from questions import DRAWS, centralities, missed
from scipy.special import ndtr, ndtri
from storage import store

import ggm_uniform as gu
from ggm_uniform.simulate import GaussianGraph, clustered_noise, make_graph, serial_noise

Rng = np.random.Generator
Table = tuple[np.ndarray, dict[str, Any]]
CLUSTER = 4  # rows
ITEMS = {"skewed": [0.5, 0.75, 0.88, 0.96], "binary": [0.7], "rare": [0.93]}


def with_gaps(x: np.ndarray, rng: Rng, kind: str) -> Table:
    """A share of cells is missing at random; or each odd column where the one before it is high."""
    lost = rng.random(x.shape) < (0.3 if kind == "30%" else 0.1)
    if kind == "dependent":
        lost[:, ::2] = False
        lost[:, 1::2] = rng.random(x[:, 1::2].shape) < ndtr(2 * x[:, :-1:2] - 1)
    return np.where(lost, np.nan, x), {"missing": "keep"}


def as_items(x: np.ndarray, rng: Rng, kind: str) -> Table:
    """Answers; of mixed ones, a third are binary and a third are skewed measurements."""
    answers = np.digitize(x, ndtri(ITEMS.get(kind, ITEMS["skewed"]))).astype(float)
    if kind == "mixed":
        answers[:, 1::3] = x[:, 1::3] > 0
        answers[:, 2::3] = np.exp(x[:, 2::3])
    if kind == "with gaps":
        return with_gaps(answers, rng, "10%")[0], {"transform": "latent", "missing": "keep"}
    return answers, {"transform": "latent"}


def as_parts(x: np.ndarray, rng: Rng, kind: str) -> Table:
    """Shares of unequal taxa, or counts of them at a depth that varies tenfold."""
    n, p = x.shape
    amounts = np.exp(x * np.resize([0.7, 1.0, 1.3], p) + np.linspace(0, 4, p))
    parts = amounts / amounts.sum(axis=1, keepdims=True)
    if kind != "shares":
        depth = p * {"deep": 2000, "zeros": 20}[kind] * 10 ** rng.uniform(-0.5, 0.5, n)
        parts = rng.multinomial(depth.astype(int), parts)
    return parts, {"transform": "log-ratio"}


def as_survey(x: np.ndarray, rng: Rng, kind: str) -> Table:
    """A quarter of the rows: with weights that mean nothing, or chosen by their own values."""
    n = len(x) // 4
    if kind == "unrelated":
        return x[:n], {"weights": np.exp(0.8 * rng.standard_normal(n))}
    chance = 0.07 + 0.36 * ndtr(3 * x[:, 0] * x[:, 5])
    kept = rng.random(len(x)) < chance
    return x[kept], {"weights": 1 / chance[kept]}


ROUTES: dict[str, Callable[[np.ndarray, Rng, str], Table]] = {
    "gaps": with_gaps,
    "latent": as_items,
    "log-ratio": as_parts,
    "weights": as_survey,
}


def draw(truth: GaussianGraph, rng: Rng, route: str, kind: str, n: int, rows: str) -> Table:
    """A table, and the options that suit it."""
    total = 4 * n if route == "weights" else n
    labels = np.arange(total) // CLUSTER
    noises = {"clustered": clustered_noise(labels, 0.5), "serial": serial_noise(0.5)}
    x = truth.sample(total, rng, noises.get(rows, rows if rows == "skewed" else "gaussian"))
    age = rng.exponential(size=total)
    if rows == "covariate":
        x += 0.6 * (age[:, None] - 1)
    table, options = ROUTES[route](x, rng, kind)
    if rows == "clustered":
        options["groups"] = labels[:n]
    if rows == "covariate":
        options["covariates"] = age[:n, None]
    return table, options


def trial(rng: Rng, route: str, kind: str, graph: str, n: int, p: int, rows: str) -> dict[str, Any]:
    """One fit; for some narrow tables also a centrality, and a comparison with a second sample."""
    truth = make_graph(graph, p, rng)
    table, options = draw(truth, rng, route, kind, n, rows)
    try:
        result = gu.infer_edges(table, n_boot=DRAWS, random_state=rng, **options)
    except ValueError:
        return {"refused": 1}
    edges = result.to_frame()
    rho = truth.partial_correlations[np.triu_indices(p, 1)]
    real = truth.adjacency[np.triu_indices(p, 1)]
    scored = {
        "refused": 0,
        "false_edge": edges.significant[~real].any(),
        "coverage": np.all((edges.partial_corr_lower <= rho) & (rho <= edges.partial_corr_upper)),
        "power": edges.significant[real].mean(),
    }
    if p <= 15 and rng.random() < 0.3:  # these take most of the time
        for name, values in centralities(truth, np.arange(p)).items():
            with suppress(ValueError, TypeError):  # bridges need groups
                scored[name] = not missed(result.centrality(name), values)
        other, more = draw(truth, rng, route, kind, n, rows)
        both: Any = {k: v if isinstance(v, str) else (v, more[k]) for k, v in options.items()}
        with suppress(ValueError):
            comparison = gu.compare_groups(table, other, n_boot=DRAWS, random_state=rng, **both)
            scored["false_difference"] = comparison.p_value <= 0.05
    return scored


FIELDS = "route", "kind", "graph", "n", "p", "rows"
DESIGNS = [
    dict(zip(FIELDS, (*design, "independent"), strict=False))
    for design in [
        ("gaps", "10%", "chain", 500, 30),
        ("gaps", "30%", "band", 300, 12),
        ("gaps", "dependent", "chain", 300, 12),
        ("gaps", "dependent", "random", 100, 40),
        ("gaps", "10%", "one-factor", 120, 40),
        ("gaps", "10%", "chain", 70, 80),
        ("gaps", "dependent", "band", 70, 80),
        *[
            ("gaps", "10%", "band", 300, 12, rows)
            for rows in ("skewed", "clustered", "serial", "covariate")
        ],
        ("latent", "skewed", "chain", 500, 12),
        ("latent", "skewed", "band", 300, 30),
        ("latent", "binary", "chain", 1000, 12),
        ("latent", "binary", "hub", 300, 30),
        ("latent", "rare", "independent", 200, 12),
        ("latent", "rare", "chain", 500, 12),
        ("latent", "mixed", "random", 400, 12),
        ("latent", "with gaps", "chain", 500, 12),
        ("latent", "skewed", "chain", 50, 60),
        *[("latent", "skewed", "band", 400, 8, rows) for rows in ("clustered", "covariate")],
        ("log-ratio", "shares", "independent", 2000, 5),
        ("log-ratio", "shares", "chain", 1000, 10),
        ("log-ratio", "shares", "band", 500, 20),
        ("log-ratio", "deep", "random", 300, 40),
        ("log-ratio", "shares", "cluster", 500, 20),
        ("log-ratio", "shares", "band", 70, 80),
        ("log-ratio", "zeros", "independent", 500, 10),
        ("log-ratio", "zeros", "independent", 70, 80),
        ("log-ratio", "zeros", "band", 300, 20),
        *[("log-ratio", "shares", "chain", 400, 15, rows) for rows in ("clustered", "covariate")],
        ("weights", "unrelated", "band", 400, 12),
        ("weights", "informative", "chain", 400, 12),
        ("weights", "unrelated", "chain", 70, 80),
        ("weights", "informative", "hub", 150, 40),
        *[("weights", "unrelated", "band", 400, 12, rows) for rows in ("clustered", "covariate")],
    ]
]


def against_complete(rng: Rng, n: int, p: int, rho: float) -> dict[str, float]:
    """The links of a chain that are found with a tenth of the cells missing, and with fewer rows."""
    truth = make_graph("chain", p, rho=rho)
    x = truth.sample(n, rng)
    gappy, options = with_gaps(x, rng, "10%")
    fits = gu.infer_edges(gappy, **options), gu.infer_edges(x[: n * 3 // 5])
    kept, fewer = (fit.adjacency().to_numpy() for fit in fits)
    return {
        "with gaps": np.sum(kept & truth.adjacency) / 2,
        "60% of the rows": np.sum(fewer & truth.adjacency) / 2,
        "false_edge": np.any(kept & ~truth.adjacency),
    }


if __name__ == "__main__":
    store("routes", trial, DESIGNS, 1000)
    store("routes_power", against_complete, gu.simulate.grid(n=150, p=300, rho=[0.5, 0.8]), 40)
