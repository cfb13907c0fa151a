"""Living with numba, joblib, scikit-learn, make and nbdev, and with the user's own threads."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_info, threadpool_limits

import ggm_uniform as gu
from ggm_uniform._utils.workers import Workers, one_blas_thread

ROOT = Path(__file__).parents[1]


def test_no_cached_kernel_outlives_a_kernel_that_it_holds(tmp_path):
    package = tmp_path / "ggm_uniform"
    shutil.copytree(ROOT / "ggm_uniform", package, ignore=shutil.ignore_patterns("__pycache__"))
    head = "from ggm_uniform._utils.compilation import kernel\n"
    (package / "outer.py").write_text(
        f"{head}from .inner import inner\n@kernel()\ndef outer(): return inner()"
    )
    script = "from ggm_uniform.outer import outer; print(outer(), len(outer.stats.cache_hits))"

    def answer_and_cache_hits(value):
        (package / "inner.py").write_text(f"{head}@kernel()\ndef inner(): return {value}")
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    assert answer_and_cache_hits(1) == [b"1", b"0"]
    assert answer_and_cache_hits(1) == [b"1", b"1"]
    assert answer_and_cache_hits(22) == [b"22", b"0"]


def test_overlapping_calls_give_the_blas_threads_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == before


def test_learners_see_the_callers_scikit_learn_settings(table):
    seen = set()

    class Spy(Ridge):
        def fit(self, X, y):
            seen.add(sklearn.get_config()["working_memory"])
            return super().fit(X, y)

    with sklearn.config_context(working_memory=7):
        gu.infer_edges(table, [(0, 1), (2, 3)], nuisance=Spy(), n_jobs=2)
    assert seen == {7}


@pytest.mark.parametrize(("configured", "asked", "used"), [(1, None, 1), (3, None, 3), (1, 2, 2)])
def test_joblibs_configuration_sets_the_number_of_workers(configured, asked, used):
    def meet(barrier, _):
        barrier.wait(20)
        return threading.get_ident()

    with joblib.parallel_config(n_jobs=configured):
        workers = set(Workers(asked).map(meet, threading.Barrier(used), range(6), "Tasks"))
    assert len(workers) == used and (threading.get_ident() in workers) == (used == 1)


@pytest.mark.parametrize("backend", ["multiprocessing", "loky", "threading", "sequential"])
def test_every_back_end_gives_the_same_answers(backend):
    data = gu.simulate.make_graph("band", 300).sample(200)
    designs = gu.simulate.grid(graph="band", n=50, p=8)
    with joblib.parallel_config(backend=backend):
        there = gu.infer_edges(data), gu.simulate.run_study(gu.simulate.edge_trial, designs, 40)
    assert there[0].to_frame().equals(gu.infer_edges(data).to_frame())
    assert there[1].equals(gu.simulate.run_study(gu.simulate.edge_trial, designs, 40, n_jobs=1))


def test_tasks_that_prefer_processes_get_them():
    where = Workers(2).map(lambda *_: os.getpid(), None, range(2), "", prefer="processes")
    assert os.getpid() not in list(where)


@pytest.mark.parametrize("progress", ["auto", True])
def test_no_error_stream(table, same, monkeypatch, progress):
    expected = gu.infer_edges(table)
    monkeypatch.setattr(sys, "stderr", None)
    same(gu.infer_edges(table, progress=progress), expected)


@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState])
@pytest.mark.parametrize(
    "use",
    [
        lambda x, seed: gu.infer_edges(x, random_state=seed).critical_value,
        lambda x, seed: gu.compare_groups(x, x**3, random_state=seed).critical_value,
        lambda x, seed: gu.EdgeInference(random_state=seed).fit(x).critical_value_,
        lambda x, seed: gu.simulate.make_graph("random", 30, seed).sample(1, seed).sum(),
        lambda x, seed: gu.simulate.run_study(
            lambda rng: {"u": rng.random()}, [{}], 1, random_state=seed
        )["mean"][0],
    ],
)
def test_generators_serve_as_seeds_and_move_on(table, kind, use):
    generator = kind(3)
    assert use(table, kind(3)) == use(table, generator) != use(table, generator)


def test_make_refuses_an_old_python_before_it_creates_anything(tmp_path):
    for name in ("Makefile", "settings.ini", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 18)")
    done = subprocess.run(
        ["make", "demo", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode and "3.11 or later" in done.stderr and "is 3.9" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_nbdev_leaves_the_readme_alone(tmp_path):
    (tmp_path / "nbs").mkdir()
    for name in ("pyproject.toml", "README.md", "nbs/index.ipynb", "nbs/_quarto.yml"):
        shutil.copy(ROOT / name, tmp_path / name)
    subprocess.run([Path(sys.executable).with_name("nbdev-readme")], cwd=tmp_path, check=True)
    assert (tmp_path / "README.md").read_bytes() == (ROOT / "README.md").read_bytes()
