"""What can be wrong with the rendered pages. Each check returns a list of faults."""

import html
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from finishing import page_of
from handouts import PAGES, ROOT, code_of, read, split, student_copy

MARKDOWN_LINK = re.compile(r'(?<=\]\()[^)\s]+(?=\))|(?<=src=")[^"]+')
HTML_LINK = re.compile(r'<(?:a|img|link|script)\b[^>]*?(?:href|src)="([^"]*)"')
FROM_OUTSIDE = re.compile(r'<(?:img|link|script)\b[^>]*?(?:href|src)="(?:https?:)?//[^>]*>')
WITHOUT_ALT = re.compile(r'<img\b(?![^>]*\balt="[^"])[^>]*>')
PRINTED_CODE = re.compile(r'<code class="sourceCode python">(.*?)</code>', re.S)


def require_none(faults: list[str]) -> None:
    """End the build if there are any."""
    if faults:
        sys.exit("Broken links and other faults:\n" + "\n".join(faults))


def local(link: str) -> bool:
    """Whether a link stays within the site."""
    return not urlsplit(link).scheme and not link.startswith("//")


def broken_links(pages: list[Path], pattern: re.Pattern[str]) -> list[str]:
    """Links to a file that does not exist, or to a missing anchor of an HTML page."""
    broken = []
    for page in pages:
        for link in filter(local, pattern.findall(page.read_text(encoding="utf-8"))):
            parts = urlsplit(link)
            target = page.parent / unquote(parts.path) if parts.path else page
            anchored = parts.fragment and target.suffix == ".html"
            if not target.exists() or (
                anchored and f'id="{parts.fragment}"' not in target.read_text(encoding="utf-8")
            ):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    return broken


def bad_tags(pages: list[Path]) -> list[str]:
    """Tags that load something from another site, and figures without alt text."""
    return [
        f"{page.relative_to(ROOT)}: {tag}"
        for page in pages
        for pattern in (FROM_OUTSIDE, WITHOUT_ALT)
        for tag in pattern.findall(page.read_text("utf-8"))
    ]


def misprinted(site: Path) -> list[str]:
    """Pages that print other code than the tests run: the student copy's, then the solutions'."""
    faults = []
    for notebook in PAGES:
        blocks = PRINTED_CODE.findall((site / page_of(notebook)).read_text("utf-8"))
        printed = [html.unescape(re.sub(r"<[^>]+>", "", block)).strip() for block in blocks]
        _, solutions = split(read(notebook).cells)
        if printed != code_of(student_copy(notebook).cells + solutions):
            faults.append(f"{notebook.relative_to(ROOT)}: hides a cell, or has Python in its prose")
    return faults
