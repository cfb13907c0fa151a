"""The paper's simulation study. Run with `make paper`."""

from itertools import product
from typing import Any

import numpy as np
from storage import store

import ggm_uniform as gu
from ggm_uniform.simulate import grid, make_graph

METHODS = ["lasso", "post-lasso", "sqrt-lasso", "double-selection"]
BLOCKS = [(1, 1), (5, 1), (5, 2)]


def draw(rng: np.random.Generator, design: str, n: int, p: int) -> tuple[Any, list[Any]]:
    """A table, and a list of edges of which none is present."""
    if design == "cluster":
        data = make_graph("cluster", p, rng, n_groups=4).sample(n, rng)
        return data, gu.edges_between(range(p // 4), range(p // 4, p // 2))
    others = make_graph(design, p - 1, rng).sample(n, rng)
    return np.column_stack([others, rng.standard_normal(n)]), gu.edges_of(p - 1, range(p))


def paper_trial(rng: np.random.Generator, design: str, n: int, p: int) -> list[dict[str, Any]]:
    """Whether each method and region accepts the true hypothesis, all on one table."""
    (data, edges), seed, outcomes = draw(rng, design, n, p), int(rng.integers(2**32)), []
    for nuisance, folds in product(METHODS, (1, 3)):
        result = gu.infer_edges(
            data,
            edges,
            nuisance=nuisance,
            n_folds=folds,
            n_boot=500,
            dependence="independent",
            random_state=seed,
            n_jobs=1,
            progress=False,
        )
        for size, exponent in BLOCKS:
            for region in ("max", "shell"):
                test = result.test(region=region, block_size=size, exponent=exponent)
                labels = {"nuisance": nuisance, "folds": str(folds), "region": region}
                outcomes.append(
                    {**labels, "blocks": f"({size}, {exponent})", "accepted": not test.reject}
                )
    return outcomes


DESIGNS = grid(
    design=["random", "cluster", "approximately-sparse", "independent"], n=200, p=[20, 40, 100]
)

if __name__ == "__main__":
    store("paper", paper_trial, DESIGNS, 1000)
