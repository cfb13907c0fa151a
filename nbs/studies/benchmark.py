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
from collections.abc import Callable, Iterator

import pandas as pd
import peers
from storage import RESULTS
from threadpoolctl import threadpool_info
from workloads import CASES, FLOOR_ROUNDS, R_CASES, fit, make_table, product_seconds, start_up_times


def seconds_of(call: Callable[[], object]) -> float:
    """The time of one call."""
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def measure(name: str) -> dict[str, float]:
    """The peak memory through a first call, and the best time of up to five, or of one that is slow."""
    call = CASES[name](make_table(name.split(": ")[0]))
    times = [seconds_of(call)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    while len(times) < 5 and sum(times) < 1 + 19 * (len(times) < 2):
        times.append(seconds_of(call))
    return {
        "seconds": min(times),
        "peak_gib": peak / (2**30 if sys.platform == "darwin" else 2**20),
    }


def against_the_product(table: str) -> Iterator[dict[str, object]]:
    """Time the product and the fit in turn, so that a busy spell of the machine slows both."""
    x = make_table(table)
    fit()(x[:, :50])()  # loads the compiled code
    for _ in range(FLOOR_ROUNDS[table]):
        product = product_seconds(*x.shape)
        time.sleep(0.3)  # the library's threads spin for a moment after a product
        yield {"table": table, "product": product, "fit": seconds_of(fit()(x))}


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
    # A peer runs right after our fit of its table, so that a busy spell of the machine slows both.
    names = list(CASES)
    for name in R_CASES:
        table = name.split(": ")[0]
        names.insert(1 + [each.split(": ")[0] for each in names].index(table), name)
    for name in names:
        table = name.split(": ")[0]
        at_hand = " x " in table or table in real_tables()
        if not at_hand or (wanted and not any(word in name for word in wanted)):
            continue
        if name in CASES:
            # A process starts with the peak memory of its parent, so a small shell goes between.
            command = ["sh", "-c", '"$@"; exit', "sh", sys.executable, __file__, "--one", name]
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
            times += [peers.call(package, make_table(table))[0] for _ in range(2 * (times[0] < 2))]
            rows.append({"case": name, "seconds": min(times)})
        print(*rows[-1:], flush=True)
    if not wanted:
        floor = pd.DataFrame([row for table in FLOOR_ROUNDS for row in against_the_product(table)])
        floor.to_csv(RESULTS / "benchmark_floor.csv", index=False, float_format="%.4g")
        pd.DataFrame(rows).to_csv(RESULTS / "benchmark.csv", index=False, float_format="%.4g")
        (RESULTS / "benchmark_machine.json").write_text(json.dumps(machine(), indent=2) + "\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(sys.argv[2])))
    else:
        main(sys.argv[1:])
