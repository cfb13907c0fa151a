"""Run a command, and fail if it changes generated files: `unchanged.py PATH... -- COMMAND...`."""

import subprocess
import sys
from pathlib import Path


def contents(roots: list[str]) -> dict[Path, bytes]:
    """The files at or below `roots`, apart from caches."""
    paths = [path for root in map(Path, roots) for path in [root, *root.rglob("*")]]
    kept = (
        path
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )
    return {path: path.read_bytes() for path in kept if path.is_file()}


if __name__ == "__main__":
    split = sys.argv.index("--")
    roots, command = sys.argv[1:split], sys.argv[split + 1 :]
    before = contents(roots)
    subprocess.run(command, check=True, close_fds=False)  # make shares its jobs through open files
    after = contents(roots)
    if stale := sorted(str(path) for path in before | after if before.get(path) != after.get(path)):
        sys.exit(
            f"These were out of date, and have been regenerated; commit them: {', '.join(stale)}"
        )
