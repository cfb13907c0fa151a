"""Calls to the R packages that the studies compare with, where they are installed."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

# Each sets `value` from the table X.
CALLS = {
    "SILGGM": "value <- SILGGM::SILGGM(X)$p_precision",
    "GGMtest": (
        "edges <- which(upper.tri(diag(ncol(X))), arr.ind = TRUE);"
        "fit <- GGMtest::GGMtest2(X, edges, nuisance_estimaton = 'post-lasso');"
        "region <- GGMtest::create_CR(fit, B = 500); value <- 0"
    ),
}


def installed(package: str) -> bool:
    """Whether R is on the path and has `package`."""
    probe = ["Rscript", "-e", f"library({package})"]
    return (
        bool(shutil.which("Rscript"))
        and subprocess.run(probe, capture_output=True, check=False).returncode == 0
    )


def call(package: str, data: Any) -> tuple[float, Any]:
    """The seconds that the call took inside R, without starting R or loading, and its numbers."""
    script = (
        f"loadNamespace('{package}');"
        f"X <- matrix(readBin('data', 'double', {np.size(data)}), ncol = {np.shape(data)[1]}, byrow = TRUE);"
        f"seconds <- system.time({{ {CALLS[package]} }}, gcFirst = FALSE)[['elapsed']];"
        "writeBin(c(seconds, as.double(value)), 'answer')"
    )
    with tempfile.TemporaryDirectory() as folder:
        np.asarray(data, dtype=float).tofile(Path(folder, "data"))
        subprocess.run(["Rscript", "-e", script], cwd=folder, capture_output=True, check=True)
        answer = np.fromfile(Path(folder, "answer"))
    return float(answer[0]), answer[1:]
