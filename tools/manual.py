"""Render the Markdown manual (docs/) and README.md. The arguments are the command that runs Quarto."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from checks import MARKDOWN_LINK, broken_links, local, require_none
from handouts import ROOT
from staging import stage

MANUAL = ROOT / "docs"


def relink(text: str, page: Path, destination: Path) -> str:
    """Point the links of a rendered `page` at files of the repository, as seen from `destination`."""

    def mend(match: re.Match[str]) -> str:
        path, mark, anchor = match[0].partition("#")
        if not path or not local(path):
            return match[0]
        name = Path(os.path.normpath(page.parent / path))
        target = MANUAL / name
        if name.suffix in (".ipynb", ".html", ".md"):
            name = name.with_name(name.name.split(".")[0])
            target = home_of(name) if name.parts[0] != "engine" else ROOT / "nbs" / f"{name}.ipynb"
        return Path(os.path.relpath(target, destination.parent)).as_posix() + mark + anchor

    return MARKDOWN_LINK.sub(mend, text)


def home_of(name: Path) -> Path:
    """Where the Markdown version of a notebook belongs."""
    return ROOT / "README.md" if name == Path("index") else MANUAL / f"{name}.md"


def write_manual(staged: Path, quarto: list[str]) -> None:
    """Render all but the engine's pages as GitHub's Markdown, which keeps formulas intact."""
    shutil.rmtree(staged / "engine")
    (staged / "_quarto.yml").write_text("project: {type: default, output-dir: _manual}\n")
    (template := staged / "page.template").write_text("# $title$\n\n> $description$\n\n$body$\n")
    options = ["--to", "gfm", "-M", "wrap:preserve", "-M", f"template:{template}", "--quiet"]
    subprocess.run([*quarto, "render", *options], cwd=staged, check=True)
    shutil.rmtree(MANUAL, ignore_errors=True)
    shutil.copytree(staged / "_manual", MANUAL, ignore=shutil.ignore_patterns("*.md"))
    for notebook in staged.rglob("*.ipynb"):
        page = notebook.relative_to(staged).with_suffix("")
        # nbdev drops the number from a page's name, but on GitHub it gives the reading order.
        rendered = staged / "_manual" / page.with_name(re.sub(r"^\d+_", "", page.name) + ".html.md")
        text = rendered.read_text("utf-8").replace("data-fig-alt=", "alt=")
        home = home_of(page)
        text = relink(text, page, home)
        if not home.exists() or home.read_text("utf-8") != text:  # tests may be reading README.md
            home.write_text(text, "utf-8")
    shutil.rmtree(staged)
    require_none(broken_links([ROOT / "README.md", *MANUAL.rglob("*.md")], MARKDOWN_LINK))


if __name__ == "__main__":
    write_manual(stage(), sys.argv[1:])
