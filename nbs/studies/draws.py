"""The default cut-off against 200,000 plain draws, on one table at a time and over many seeds."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from storage import RESULTS, SEED
from tables import real_tables

import ggm_uniform as gu
from ggm_uniform._simultaneous.calibration import choose_calibration
from ggm_uniform._simultaneous.conditional import ConditionalScan
from ggm_uniform._simultaneous.nulls import BootstrapNull
from ggm_uniform._simultaneous.scan import Scan
from ggm_uniform._utils.workers import Workers
from ggm_uniform.simulate import clustered_noise, make_graph, serial_noise

N_PLAIN = 200_000
N_SEEDS = 40
BODY = np.linspace(0.01, 0.99, 50)
TAIL = np.geomspace(0.001, 0.05, 8)  # below that, the plain draws are too few to judge by


def correlated_at(correlation: float, n: int) -> gu.EdgeResult:
    """Sixty near copies of one pair, as a learner sees them that removes nothing."""
    from sklearn.dummy import DummyRegressor

    rng = np.random.default_rng(0)
    shared = rng.standard_normal((n, 1))
    copies = correlation**0.5 * shared + (1 - correlation) ** 0.5 * rng.standard_normal((n, 60))
    table = np.column_stack([rng.standard_normal(n), copies])
    return gu.infer_edges(table, gu.edges_of(0, range(61)), nuisance=DummyRegressor(), n_boot=0)


def fit(table: Any, **options: Any) -> Callable[[], gu.EdgeResult]:
    """A fit to be made later."""
    return lambda: gu.infer_edges(table, n_boot=0, **options)


def fits() -> dict[str, Callable[[], gu.EdgeResult]]:
    """The families, by name."""
    labels = np.arange(200) // 10
    band = make_graph("band", 40)
    widths = {
        "Sachs, raw": [11],
        "fMRI": [31],
        "breast cancer": [30],
        "questionnaire": [25],
        "gene expression": [100],
        "stock returns": [60, 452],
    }
    return {
        "band graph, 200 x 100": fit(make_graph("band", 100).sample(200)),
        "band graph, 200 x 8": fit(make_graph("band", 8).sample(200)),
        "random graph, 200 x 20": fit(make_graph("random", 20).sample(200)),
        "random graph, 200 x 300": fit(make_graph("random", 300).sample(200)),
        "serial rows, 200 x 330": fit(make_graph("random", 330).sample(200, 0, serial_noise(0.6))),
        "chain, 60 x 120": fit(make_graph("chain", 120).sample(60)),
        "t5 noise, 200 x 40": fit(band.sample(200, 0, "t5")),
        "post-lasso, 100 x 40": fit(band.sample(100), nuisance="post-lasso"),
        "serial rows, 300 x 40": fit(band.sample(300, 0, serial_noise(0.7))),
        "20 clusters, 200 x 40": fit(
            band.sample(200, 0, clustered_noise(labels, 0.5)), groups=labels
        ),
        "correlated at 0.8, 300 x 61": lambda: correlated_at(0.8, 300),
        "correlated at 0.8, 3,000 x 61": lambda: correlated_at(0.8, 3000),
        **{
            f"{name}, {len(table):,} x {width}": fit(table.iloc[:, :width])
            for name, table in real_tables().items()
            for width in widths.get(name, [])
        },
    }


def compare(result: Any, seed: int) -> Iterator[dict[str, Any]]:
    """For each method and seed: the true level of the cut-off, and the worst errors of the p-values."""
    family = result._evidence.scan.stream.family
    rng = np.random.default_rng(seed)
    scans = (
        Scan.run(family, choose_calibration(10_000, family, rng), Workers())
        for _ in range(N_PLAIN // 10_000)
    )
    maxima = np.concatenate([rng.permutation(scan.null.draws) for scan in scans])  # type: ignore[union-attr]
    truth = BootstrapNull(np.sort(maxima))
    body, tail = (np.quantile(maxima, 1 - levels) for levels in (BODY, TAIL))
    for run, own in enumerate(np.random.SeedSequence(seed).spawn(N_SEEDS)):
        default = ConditionalScan.of(family, own, Workers()).tabulated
        plain = BootstrapNull(np.sort(maxima[1000 * run : 1000 * (run + 1)]))
        for method, null in (("auto", default), ("1,000 plain", plain)):
            yield {
                "method": method,
                "level": float(truth.p_upper(null.upper(0.05))),
                "largest_error": np.abs(null.p_upper(body) - BODY).max(),
                "tail_error": np.abs(null.p_upper(tail) / TAIL - 1).max(),
                "own_error": default.error if method == "auto" else np.nan,
                "n_draws": default.n_draws if method == "auto" else 1000,
                "n_plain": default.n_plain if method == "auto" else 1000,
            }


def main(seed: int) -> pd.DataFrame:
    """One row for each table, method and seed."""
    return pd.DataFrame(
        {"table": name, **row} for name, make in fits().items() for row in compare(make(), seed)
    )


if __name__ == "__main__":
    main(SEED).to_csv(RESULTS / "draws.csv", index=False, float_format="%.4g")
