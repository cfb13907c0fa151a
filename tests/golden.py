"""One case for every option and question, and its stored answers.

After a change that is meant to alter answers, run this file to store the new ones.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import ggm_uniform as gu
from ggm_uniform.simulate import make_graph, serial_noise

STORED = Path(__file__).parent / "stored" / "golden.npz"
FEW = [(0, 1), (1, 0), (2, 5), (3, 4), (6, 2)]


@cache
def table(name):
    rng = np.random.default_rng(len(name))
    if name == "two sums" or name == "two sums, wide":
        x = rng.standard_normal((200, 90 if name == "two sums" else 220))
        x[:, :2] += x[:, 2:82].sum(axis=1, keepdims=True) / 7
        return x
    graph, n, p, noise = {
        "short": ("band", 90, 14, "mixed"),
        "long": ("chain", 300, 8, "t8"),
        "very long": ("chain", 5000, 7, "gaussian"),
        "wide": ("one-factor", 60, 80, "contaminated"),
        "series": ("band", 300, 9, serial_noise(0.6)),
        "faint series": ("band", 900, 20, serial_noise(0.1)),
    }[name]
    return make_graph(graph, p).sample(n, rng, noise)


def with_sides(x):
    frame = pd.DataFrame(x).add_prefix("v").assign(family=np.arange(len(x)) // 3)
    return frame.assign(age=np.cos(frame.index**2), site=np.where(frame.index % 4, "a", "b"))


OPTIONS = {
    "default": {},
    "listed edges": {"edges": FEW},
    "alpha": {"alpha": 0.3},
    "no draws": {"n_boot": 0},
    "few draws": {"n_boot": 99, "random_state": 5},
    "lasso": {"nuisance": "lasso"},
    "post-lasso": {"nuisance": "post-lasso"},
    "sqrt-lasso": {"nuisance": "sqrt-lasso"},
    "learner": {"nuisance": Ridge(), "edges": FEW},
    "folds": {"n_folds": 3},
    "repeats, dml1": {"n_folds": 2, "n_repeats": 3, "pooling": "dml1"},
    "lasso, repeats, dml1": {"nuisance": "lasso", "n_folds": 2, "n_repeats": 3, "pooling": "dml1"},
    "ranks": {"transform": "rank"},
    "robust": {"transform": "robust"},
    "serial": {"dependence": "serial"},
    "serial, post-lasso": {"dependence": "serial", "nuisance": "post-lasso", "n_folds": 2},
    "independent": {"dependence": "independent"},
}
ROLES = {
    "covariates": {"covariates": ["age", "site", "family"]},
    "covariates, ranks": {"covariates": ["age", "site", "family"], "transform": "rank"},
    "clusters": {"covariates": ["age", "site"], "groups": "family"},
    "within": {"covariates": ["age", "site", "family"], "groups": "family", "n_folds": 2},
}


def gappy(x):
    return np.where(np.arange(x.size).reshape(x.shape) % 211 == 5, np.nan, x)


def cases():
    """Each case's name, and the call that fits it."""
    for name in ("short", "long"):
        x = table(name)
        for label, options in OPTIONS.items():
            yield f"{name}: {label}", lambda x=x, o=options: gu.infer_edges(x, **o)
        for label, options in ROLES.items():
            yield f"{name}: {label}", lambda x=x, o=options: gu.infer_edges(with_sides(x), **o)
        yield f"{name}: gaps", lambda x=x: gu.infer_edges(gappy(x), missing="drop")
        yield f"{name}: gaps kept", lambda x=x: gu.infer_edges(gappy(x), missing="keep")
        yield f"{name}: latent", lambda x=x: gu.infer_edges(x.round(), transform="latent")
        yield f"{name}: shares", lambda x=x: gu.infer_edges(np.exp(x), transform="log-ratio")
        yield f"{name}: weights", lambda x=x: gu.infer_edges(x, weights=1 + np.arange(len(x)) % 5)
    for name in ("very long", "wide", "series", "faint series", "two sums", "two sums, wide"):
        yield name, lambda name=name: gu.infer_edges(table(name))
    yield "trend", lambda: gu.infer_edges(table("long") + np.arange(300)[:, None] / 90)
    for label in ("default", "no draws", "lasso", "folds", "listed edges"):
        a, b = table("long"), table("series")[:, :8]
        yield (
            f"comparison: {label}",
            lambda a=a, b=b, o=OPTIONS[label]: gu.compare_groups(a, b, **o),
        )


def answers(result):
    """The numbers of every kind of question, as flat arrays."""
    frame = result.to_frame()
    some = frame[["source", "target"]].iloc[[0, 2, 3, 4]]
    tests = [result.test(), result.test(some, null=0.1, region="shell")]
    if "Sidak" not in result.summary():
        tests.append(result.test(block_size=3, exponent=2))
    names = result.degree_bounds().index
    return {
        "table": frame.iloc[:: 1 + len(frame) // 30, 2:].to_numpy(float).ravel(),
        "tests": np.ravel(
            [[t.statistic, t.p_value, t.lower, t.upper, t.log_volume] for t in tests]
        ),
        "groups": result.test_groups({"a": names[:3], "b": names[3:]}).iloc[0, 2:].to_numpy(float),
        **{way: result.select(way).index.to_numpy() for way in ("bands", "step-down", "fdr")},
    }


if __name__ == "__main__":
    found = {
        f"{name}/{key}": value for name, fit in cases() for key, value in answers(fit()).items()
    }
    np.savez_compressed(STORED, **found)
