"""Time and peak memory of every public feature, beside the peers. Run with `make benchmark`.

Each case runs in a process of its own, so that its peak memory is its own. Names on the command
line restrict the run to the cases that contain them, and leave the stored table alone.
"""

import json
import os
import platform
import resource
import subprocess
import sys
import time

import pandas as pd
import peers
from storage import RESULTS
from threadpoolctl import threadpool_info
from workloads import CASES, R_CASES, make_table, start_up_times


def measure(name: str) -> dict[str, float]:
    """The best of up to seven calls, or a single call if it is slow."""
    call, times = CASES[name](make_table(name.split(": ")[0])), list[float]()
    while len(times) < 7 and sum(times) < 3 + 5 * (len(times) < 2):
        started = time.perf_counter()
        reported = call()
        times.append(reported if isinstance(reported, float) else time.perf_counter() - started)
        del reported
    per_gib = 2**30 if sys.platform == "darwin" else 2**20
    return {
        "seconds": min(times),
        "peak_gib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_gib,
    }


def machine() -> dict[str, object]:
    """What the figures were measured on."""
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    library = f"{blas['internal_api']} {blas['version']} ({blas.get('architecture')} kernel)"
    return {
        "cores": os.cpu_count(),
        "machine": platform.machine(),
        "python": platform.python_version(),
        "blas": library,
    }


def main(wanted: list[str]) -> None:
    """Measure the cases whose tables and peers are at hand."""
    from tables import real_tables  # not needed in the processes that are measured

    rows = (
        []
        if wanted
        else [{"case": name, "seconds": seconds} for name, seconds in start_up_times().items()]
    )
    for name in [*CASES, *R_CASES]:
        table = name.split(": ")[0]
        at_hand = " x " in table or table in real_tables()
        if not at_hand or (wanted and not any(word in name for word in wanted)):
            continue
        if name in CASES:
            command = [sys.executable, __file__, "--one", name]
            rows.append(
                {
                    "case": name,
                    **json.loads(
                        subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
                    ),
                }
            )
        elif peers.installed(package := name.split(": ")[1]):
            times = [peers.call(package, make_table(table))[0]]
            times += [peers.call(package, make_table(table))[0] for _ in range(2 * (times[0] < 10))]
            rows.append({"case": name, "seconds": min(times)})
        print(*rows[-1:], flush=True)
    if not wanted:
        pd.DataFrame(rows).to_csv(RESULTS / "benchmark.csv", index=False, float_format="%.4g")
        (RESULTS / "benchmark_machine.json").write_text(json.dumps(machine(), indent=2) + "\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(sys.argv[2])))
    else:
        main(sys.argv[1:])
