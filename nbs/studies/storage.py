"""Where the studies keep their tables, and their checkpoints while they run."""

import time
from pathlib import Path
from typing import Any

from ggm_uniform.simulate import Trial, run_study

RESULTS = Path(__file__).parent / "results"
CHECKPOINTS = Path(__file__).parents[2] / ".checkpoints"
SEED = 2027  # the method's constants were chosen on other seeds


def store(name: str, trial: Trial, designs: list[Any], n_runs: int, **options: Any) -> None:
    """Run or resume a study, and write its table."""
    started, checkpoint = time.perf_counter(), CHECKPOINTS / f"{name}.jsonl"
    table = run_study(trial, designs, n_runs, random_state=SEED, checkpoint=checkpoint, **options)
    table.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.4g")
    print(f"{name}: {time.perf_counter() - started:.0f} s", flush=True)
