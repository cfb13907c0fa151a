"""Make the site's search find each function and argument at its place on the reference page.

Quarto indexes whole sections of a page, and ranks a match in a short title above all others.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

REFERENCE = "guide/reference.html"


def record(place: Tag, name: str, section: str) -> dict[str, str]:
    """One entry of Quarto's index."""
    href, text = f"{REFERENCE}#{place['id']}", " ".join(place.text.split())
    return {"objectID": href, "href": href, "title": name, "section": section, "text": text}


def records(page: BeautifulSoup) -> Iterator[dict[str, str]]:
    """A record for each entry, and for the first argument of each name, which gets an anchor."""
    entries = [(entry.select("h3")[0].text.strip(), entry) for entry in page.select(".level3")]
    for name, entry in entries:
        yield record(entry, name, name)
    listed = [
        (argument, name, item, f"{entry['id']}-{argument}")
        for name, entry in entries
        for item in entry.select("li:has(strong)")
        for argument in re.findall(r"\w+", item.select("strong")[0].text)
    ]
    in_signatures = [
        (argument, name, entry, "")
        for name, entry in entries
        for signature in entry.select("pre")[:1]
        for argument in re.findall(r"(\w+)=", signature.text)
    ]
    seen = {name for name, _ in entries}
    for argument, name, place, anchor in listed + in_signatures:
        if argument not in seen:
            seen.add(argument)
            place.attrs.setdefault("id", anchor)
            yield record(place, argument, f"{name}({argument})")


def index_reference(site: Path) -> None:
    """Replace Quarto's records of the reference page."""
    page = BeautifulSoup((site / REFERENCE).read_text("utf-8"), "html.parser")
    index = json.loads((site / "search.json").read_bytes())
    others = [entry for entry in index if not entry["href"].startswith(REFERENCE)]
    (site / "search.json").write_text(json.dumps([*records(page), *others]))
    (site / REFERENCE).write_text(str(page), "utf-8")
