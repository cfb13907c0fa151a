"""Render the notebooks as the site (_docs/), the Markdown manual (docs/) and README.md.

The arguments are the command that runs Quarto. Stored outputs are used; no notebook is executed.
"""

import shutil
import subprocess
import sys

import checks
from finishing import finish
from handouts import NBS, ROOT
from manual import write_manual
from search_index import index_reference
from staging import stage

SITE = ROOT / "_docs"


def main(quarto: list[str]) -> None:
    """Build everything, and fail if a check does."""
    staged = stage()
    notebooks = [NBS / path.relative_to(staged) for path in staged.rglob("*.ipynb")]
    subprocess.run([*quarto, "render", "--quiet"], cwd=staged, check=True)
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.move(staged / "_docs", SITE)
    finish(SITE, notebooks)
    index_reference(SITE)
    write_manual(staged, quarto)
    pages = list(SITE.rglob("*.html"))
    checks.require_none(
        checks.broken_links(pages, checks.HTML_LINK)
        + checks.bad_tags(pages)
        + checks.misprinted(SITE)
    )
    print("The site is in _docs/. Its search needs a server: run `make serve`.")


if __name__ == "__main__":
    main(sys.argv[1:])
