"""Finish the pages that Quarto has rendered."""

import re
import shutil
from pathlib import Path

from handouts import NBS, PAGES, write_handouts

# Quarto adds these to every page with a table. No page needs them, and they come from the internet.
WIDGET_SCRIPTS = re.compile(
    r"<script[^>]*(jquery|require)\.min\.js[^>]*></script>|<script[^>]*>define\('jquery'.*?</script>"
)
TITLE = re.compile(r'<header id="title-block-header".*?</header>', re.S)
COLUMN_NAME = re.compile(r"(<th\b[^>]*>)(\w{12,})(?=</th>)")


def page_of(notebook: Path) -> Path:
    """A notebook's page, relative to the site. nbdev drops the number from its name."""
    return notebook.relative_to(NBS).with_name(re.sub(r"^\d+_", "", notebook.stem) + ".html")


def downloads(notebook: Path) -> str:
    """Links to the notebook, which lies beside its page, and to a chapter's student copy."""
    links = [f'<a href="{notebook.name}" download>Download this notebook</a>']
    if notebook in PAGES and notebook.parent.name == "method":
        handout = f"../handouts/method/{notebook.name}"
        links.append(f'<a href="{handout}" download>Without the solutions</a>')
    return f'<p class="downloads">{" · ".join(links)}</p>'


def finish(site: Path, notebooks: list[Path]) -> None:
    """Add the downloads, let long column names break, and remove scripts from elsewhere."""
    write_handouts(site / "handouts")
    for notebook in notebooks:
        page = site / page_of(notebook)
        shutil.copy(notebook, page.parent)
        html = WIDGET_SCRIPTS.sub("", page.read_text("utf-8"))
        html = TITLE.sub(rf"\g<0>{downloads(notebook)}", html, count=1)
        html = COLUMN_NAME.sub(lambda name: name[1] + name[2].replace("_", "_<wbr>"), html)
        page.write_text(html, "utf-8")
