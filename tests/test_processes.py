"""Installation, interruption and a Dask cluster: whatever needs other processes."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import pandas as pd
import pytest
from distributed import Client

import ggm_uniform as gu
from ggm_uniform._utils.workers import Workers

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel from the sdist", "git"])
def test_installed_copy_runs_the_demo(route, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(
            ".*", "_docs", "_proc", "*.egg-info", "__pycache__", "nbs", "docs"
        ),
    )
    if route == "git":
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "Test"],
        ):
            run("git", *step, cwd=source)
        wanted = f"git+{source.as_uri()}"
    else:
        run(sys.executable, "-m", "build", "--no-isolation", source)
        (wanted,) = source.glob("dist/*.whl")
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-compile",
        "--target",
        site,
        wanted,
    )
    environment = {**os.environ, "PYTHONPATH": str(site), "MPLBACKEND": "Agg"}
    if route == "git":  # files where the caches belong make them unwritable, even for root
        (blocked := site / "ggm_uniform" / "__pycache__").touch()
        for folder in (site / "ggm_uniform").glob("*/__init__.py"):
            folder.with_name("__pycache__").touch()
        environment |= {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    else:  # one route is enough to compile in an installed copy
        environment |= {"NUMBA_DISABLE_JIT": "1"}
    where = run(
        sys.executable,
        "-c",
        "import ggm_uniform as gu; print(gu.__file__)",
        cwd=tmp_path,
        env=environment,
    )
    output = run(sys.executable, "-m", "ggm_uniform", cwd=tmp_path, env=environment)
    assert where.startswith(str(site)) and (site / "ggm_uniform" / "py.typed").exists()
    assert "Raf    Mek" in output and (tmp_path / "sachs_graph.png").stat().st_size > 10_000


def test_a_plain_fit_does_not_load_the_slow_libraries():
    script = "import sys, ggm_uniform as g; repr(g.infer_edges(g.datasets.load_sachs())); print(*sys.modules)"
    assert not {"sklearn", "matplotlib", "statsmodels", "networkx", "nbdev"} & {
        *run(sys.executable, "-c", script).split()
    }


@pytest.fixture
def after_second_task(monkeypatch):
    """Arrange for an action in the middle of the pass over the edges; count the tasks that finish."""

    def arrange(action):
        finished = []

        def watch(self, outcomes, total, label):
            for outcome in outcomes:
                if label == "Edges":
                    finished.append(total)
                    if len(finished) == 2:
                        action()
                yield outcome

        monkeypatch.setattr(Workers, "_watch", watch)
        return finished

    return arrange


def test_an_interruption_stops_the_run_and_leaves_python_usable(after_second_task):
    data = gu.simulate.make_graph("independent", 1500).sample(200)
    finished = after_second_task(
        lambda: threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
    )
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        gu.infer_edges(data)
    signal.signal(signal.SIGINT, previous)
    assert len(finished) < finished[0] / 2
    assert len(gu.infer_edges(data[:, :5]).to_frame()) == 10


def test_dask_gives_the_same_answers_even_when_a_worker_dies(after_second_task):
    data, designs = (
        gu.simulate.make_graph("band", 700).sample(200),
        gu.simulate.grid(graph="band", n=50, p=8),
    )
    expected = gu.infer_edges(data)
    study = gu.simulate.run_study(gu.simulate.edge_trial, designs, 10, n_jobs=1)
    cluster = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(**cluster) as client, joblib.parallel_config(backend="dask"):
        assert gu.simulate.run_study(gu.simulate.edge_trial, designs, 10).equals(study)
        victim = min(client.run(os.getpid).values())
        finished = after_second_task(lambda: os.kill(victim, signal.SIGKILL))
        result = gu.infer_edges(data)
        assert (
            len(finished) > 10 and victim not in client.run(os.getpid, on_error="ignore").values()
        )
        assert (
            sum(
                client.run(
                    lambda dask_worker: dask_worker.state.executed_count, on_error="ignore"
                ).values()
            )
            > 10
        )
    pd.testing.assert_frame_equal(result.to_frame(), expected.to_frame(), check_exact=True)
