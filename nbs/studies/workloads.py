"""What the benchmark times. A case turns a table into the call to time."""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import ggm_uniform as gu

Case = Callable[[Any], Callable[[], Any]]


def make_table(name: str) -> Any:
    """A real table by name, or for "n x p" a random graph (for the largest, a chain), or the kind named."""
    if " x " not in name:
        from tables import real_tables  # its imports would count towards every case's memory

        return real_tables()[name]
    size, _, kind = name.partition(", ")
    n, p = map(int, size.replace(",", "").split(" x "))
    if kind == "correlated":
        return gu.simulate.make_graph("chain", p, rho=0.95).sample(n, 12)
    if kind == "log counts":
        rng = np.random.default_rng(12)
        factors = rng.standard_normal((n, 5)) @ rng.normal(0, 0.4, (5, p))
        own = 0.5 * gu.simulate.make_graph("random", p, 11).sample(n, rng)
        return np.log1p(rng.poisson(np.exp(rng.normal(1, 1, p) + factors + own)))
    if kind == "long tails":
        return gu.simulate.make_graph("random", p, 11).sample(n, 12, "t5")
    if kind == "serial scans":
        return gu.simulate.make_graph("random", p, 11).sample(n, 12, gu.simulate.serial_noise(0.6))
    if p <= 2000 and n <= 10_000:
        return gu.simulate.make_graph("random", p, 11).sample(n, 12)
    table = np.random.default_rng(12).standard_normal((n, p))
    for j in range(1, p):
        table[:, j] += 0.5 * table[:, j - 1]
    return table


def fit(**options: Any) -> Case:
    """A fit, up to its joint test and its list of significant edges."""

    def call(x: Any) -> Any:
        result = gu.infer_edges(x, progress=False, **options)
        return result.p_value, result.select("bands")

    return lambda x: lambda: call(x)


def fit_with_table(x: Any) -> Callable[[], Any]:
    """A fit and its whole table, which needs the large p-values too."""
    return lambda: gu.infer_edges(x, progress=False).to_frame()


def after_fit(use: Callable[[gu.EdgeResult], Any]) -> Case:
    """Something done with a finished fit."""

    def prepare(x: Any) -> Callable[[], Any]:
        result = gu.infer_edges(x, progress=False)
        return lambda: use(result)

    return prepare


def serial_rows(x: Any) -> Callable[[], Any]:
    """A fit after each row is given half of the one before it."""
    series = x.copy()
    for t in range(1, len(series)):
        series[t] += 0.5 * series[t - 1]
    return fit(dependence="serial")(series)


def one_node_with_learner(x: Any) -> Callable[[], Any]:
    """One node's edges with the scikit-learn lasso that DoubleML is given."""
    from sklearn.linear_model import Lasso

    return fit(edges=gu.edges_of(0, range(x.shape[1])), nuisance=Lasso(0.2))(x)


def plot(name: str) -> Case:
    """A plot, up to the finished picture."""
    return after_fit(lambda result: getattr(result, name)().figure.savefig(io.BytesIO()))


def product_seconds(n: int, p: int) -> float:
    """The float32 product of 1,000 plain draws alone, in blocks that reuse their memory.

    At most two million edges are timed, and the figure is scaled to all of them.
    """
    d, rng = p * (p - 1) // 2, np.random.default_rng(0)
    left, right = rng.random((4096, n), np.float32), rng.random((n, 1000), np.float32)
    out, repeats = left @ right, min(d, 2_000_000) // len(left)
    started = time.perf_counter()
    for _ in range(repeats):
        np.matmul(left, right, out=out)
    return (time.perf_counter() - started) * d / (repeats * len(left))


def double_ml(x: Any) -> Callable[[], Any]:
    """One node's edges by DoubleML, with a lasso at a fixed penalty and a bootstrap."""
    import doubleml
    from sklearn.linear_model import Lasso

    data, lasso = doubleml.DoubleMLData.from_arrays(x[:, -1:] * 0, x[:, 0], x[:, 1:]), Lasso(0.2)
    return lambda: (
        doubleml.DoubleMLPLR(data, lasso, lasso, n_folds=5).fit().bootstrap(n_rep_boot=1000)
    )


def graphical_lasso(x: Any) -> Callable[[], Any]:
    """scikit-learn's estimate of the graph, which comes with no tests."""
    from sklearn.covariance import GraphicalLassoCV

    return lambda: GraphicalLassoCV(n_jobs=-1).fit(x)


def start_up_times() -> dict[str, float]:
    """A new Python, the import and a first small fit: with an empty cache of compiled code, then a full one."""
    script, times = (
        "import ggm_uniform as gu; repr(gu.infer_edges(gu.datasets.load_sachs()[:100]))",
        {},
    )
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first start", "later start"):
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", script],
                env={**os.environ, "NUMBA_CACHE_DIR": cache},
                check=True,
            )
            times[name] = time.perf_counter() - started
    return times


FEATURES: dict[str, Case] = {
    "fit": fit(),
    "no bootstrap": fit(n_boot=0),
    "lasso": fit(nuisance="lasso"),
    "post-lasso": fit(nuisance="post-lasso"),
    "sqrt-lasso": fit(nuisance="sqrt-lasso"),
    "five folds": fit(n_folds=5),
    "serial rows": serial_rows,
    "ranks": fit(transform="rank"),
    "clusters": lambda x: fit(groups=np.arange(len(x)) // 5)(x),
    "covariates": lambda x: fit(covariates=np.random.default_rng(0).random((len(x), 5)))(x),
    "compare_groups": lambda x: (
        lambda: gu.compare_groups(x[::2], x[1::2], progress=False).select("bands")
    ),
    "1,000 plain draws": fit(n_boot=1000),
    "gaps kept": lambda x: fit(missing="keep")(np.where(np.sin(1e4 * x) > 0.95, np.nan, x)),
    "latent": lambda x: fit(transform="latent")(np.digitize(x, [-1, 0, 0.5, 1])),
    "log-ratio": lambda x: fit(transform="log-ratio")(np.exp(x)),
    "weights": lambda x: fit(weights=1 + np.arange(len(x)) % 4)(x),
    "paired": lambda x: lambda: gu.compare_groups(x, x + x[::-1], paired=True, progress=False),
    "centrality": after_fit(lambda result: result.centrality("strength")),
    "differences": after_fit(lambda result: result.differences()),
    "precision": after_fit(lambda result: result.precision()),
    "EdgeInference": lambda x: lambda: gu.EdgeInference(progress=False).fit(x),
    "summary": after_fit(lambda result: result.summary()),
    "to_frame": after_fit(lambda result: result.to_frame()),
    "step-down": after_fit(lambda result: result.select()),
    "fdr": after_fit(lambda result: result.select("fdr")),
    "test": after_fit(lambda result: result.test()),
    "test with blocks": after_fit(lambda result: result.test(block_size=5, exponent=2)),
    "test_groups": after_fit(
        lambda result: result.test_groups({node: node % 10 for node in range(100)})
    ),
    "partial_correlations": after_fit(lambda result: result.partial_correlations()),
    "to_networkx": after_fit(lambda result: result.to_networkx()),
    "check_assumptions": after_fit(gu.diagnostics.check_assumptions),
    **{name: plot(name) for name in ("plot_bands", "plot_graph", "plot_matrix", "plot_bootstrap")},
    "RigorousLasso": lambda x: lambda: gu.RigorousLasso().fit(x[:, 1:], x[:, 0]),
    "SqrtLasso": lambda x: lambda: gu.SqrtLasso().fit(x[:, 1:], x[:, 0]),
}
STUDY = gu.simulate.grid(graph="band", n=200, p=20)
AWKWARD = [
    "200 x 100, long tails",
    "300 x 600, correlated",
    "5,000 x 400, log counts",
    "3,000 x 600, log counts",
    "1,313 x 1,000, log counts",
    "200 x 330, serial scans",
]
SPECIAL: dict[str, dict[str, Case]] = {
    "200 x 20": {
        "study of 200 runs": lambda _: (
            lambda: gu.simulate.run_study(gu.simulate.edge_trial, STUDY, 200)
        )
    },
    "200 x 50": {"post-lasso, 500 draws": fit(nuisance="post-lasso", n_boot=500)},
    "200 x 100": {
        "one node, five folds": fit(edges=gu.edges_of(0, range(100)), n_folds=5),
        "one node, Lasso learner": one_node_with_learner,
        "DoubleML": double_ml,
        "GraphicalLassoCV": graphical_lasso,
    },
    "500 x 2,000": {"fit": fit(), "no bootstrap": fit(n_boot=0)},
    **{table: {"fit": fit()} for table in [*AWKWARD, "Sachs, logs", "riboflavin"]},
    **{
        table: {"fit": fit(), "fit and to_frame": fit_with_table}
        for table in ["200 x 100, long tails", "stock returns"]
    },
    "200 x 330, serial scans": {
        "fit": fit(),
        "no joint p-value": lambda x: lambda: gu.infer_edges(x, progress=False).select("bands"),
    },
    "questionnaire": {"fit": fit(), "differences": FEATURES["differences"]},
    "5,000 x 10": {"100,000 plain draws": fit(n_boot=100_000)},
    "200 x 50,000": {
        "1,000 edges": fit(edges=np.random.default_rng(0).permutation(50_000)[:2000].reshape(-1, 2))
    },
    "100,000 x 50": {"fit": fit()},
    "1,000,000 x 50": {"fit": fit()},
    "500 x 10,000": {"fit": fit()},
}
CASES = {
    f"{table}: {name}": case
    for table, cases in [("200 x 100", FEATURES), ("200 x 1,000", FEATURES), *SPECIAL.items()]
    for name, case in cases.items()
}
FLOOR_ROUNDS = {"200 x 1,000": 5, "500 x 2,000": 2}
FOR_SILGGM = [
    "200 x 100",
    "200 x 1,000",
    "500 x 2,000",
    *AWKWARD,
    "Sachs, logs",
    "questionnaire",
    "stock returns",
]
R_CASES = ["200 x 50: GGMtest", *(f"{table}: SILGGM" for table in FOR_SILGGM)]
