"""Tables and the figure that more than one page makes from the stored results."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from storage import RESULTS

NOISE_STYLES = {"gaussian": ("#0072B2", "o"), "skewed": ("#D55E00", "s"), "t5": ("#009E73", "^")}


def stored(name: str) -> pd.DataFrame:
    """A study's tidy table."""
    return pd.read_csv(RESULTS / f"{name}.csv")


def with_error(table: pd.DataFrame) -> list[str]:
    """Each mean with its Monte Carlo error."""
    return [
        f"{mean:.3f} ± {error:.3f}"
        for mean, error in zip(table["mean"], table.mc_error, strict=True)
    ]


def summary_of(
    name: str, by: list[str], metrics: Sequence[str] = ("false_edge", "coverage", "power")
) -> pd.DataFrame:
    """One row for each design, and one column for each metric."""
    wide = (
        stored(name).assign(cell=with_error).pivot_table("cell", by, "metric", "first", sort=False)
    )
    return wide[list(metrics)].fillna("").rename_axis(columns=None).reset_index()


def all_methods() -> pd.DataFrame:
    """The cells that the default, the paper's fits and the peers have in common."""
    published = stored("published").rename(columns={"nuisance": "method"})
    default = stored("calibration").merge(published[["graph", "n", "p", "noise"]].drop_duplicates())
    return pd.concat(
        [default.assign(method="default"), published, stored("silggm"), stored("graphical_lasso")]
    )


def comparison_figure() -> None:
    """False edges and power of each method on the band graph."""
    band = all_methods().query("graph == 'band'")
    methods = band.method.unique()
    figure, axes = plt.subplots(1, 2, figsize=(8, 3.3), sharey=True, layout="constrained")
    titles = {"false_edge": "Runs with a false edge (line: 5%)", "power": "True edges found"}
    for ax, (metric, title) in zip(axes, titles.items(), strict=True):
        for shift, (noise, (colour, marker)) in zip(
            [-0.22, 0, 0.22], NOISE_STYLES.items(), strict=True
        ):
            rows = band[(band.metric == metric) & (band.noise == noise)]
            height, label = np.arange(len(methods)) + shift, {"t5": "heavy tails"}.get(noise, noise)
            ax.errorbar(
                rows["mean"],
                height,
                xerr=2 * rows.mc_error,
                fmt=marker,
                color=colour,
                markersize=5,
                label=label,
            )
        for row in range(0, len(methods), 2):
            ax.axhspan(row - 0.5, row + 0.5, color="#F2F2F2", zorder=0)
        ax.set(xlim=(-0.03, 1.03), ylim=(len(methods) - 0.5, -0.5))
        ax.set_title(title, fontsize=10)
        ax.xaxis.set_major_formatter("{x:.0%}")
    axes[0].axvline(0.05, color="black", linewidth=0.8)
    names = {
        "default": "ggm_uniform",
        **{name: f"the paper's {name}" for name in methods if "lasso" in name},
    }
    axes[0].set_yticks(range(len(methods)), [names.get(name, name) for name in methods])
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )


def timings() -> pd.DataFrame:
    """The benchmark's seconds and peak memory, by case."""
    return stored("benchmark").set_index("case")
