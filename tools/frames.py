"""Tidy the HTML tables that pandas stores in a notebook."""

import re

from bs4 import BeautifulSoup, Tag

# The group is what follows the units' digit.
NUMBER = re.compile(r"[-+<]?\s?\d[\d,]*((?:\.\d+)?(?:e[-+]?\d+)?%?)")
UNROUNDED = re.compile(r"-?\d{1,2}\.\d{6}(e-\d+)?")
MOST_UNROUNDED_COLUMNS = 9  # that fit on the page
NO_VALUE = {"", "NaN", "inf", "-inf", "...", "–"}


def _has_row_numbers(names: list[str], rows: list[list[str]]) -> bool:
    """Whether the first column only counts rows. In a table of an array's nodes it names them."""
    if names[0] or len(names) < 2 or not all(row[0].isdigit() for row in rows):
        return False
    # They can go if the next column labels the rows instead: it holds no measurement or verdict.
    measured = all(re.fullmatch(r"-?\d+\.\d\S*|NaN|True|False", row[1]) for row in rows)
    return not (measured or names[1].isdigit() or names[1] == "verdict")


def _shorten(column: list[Tag]) -> None:
    """Cut pandas' six decimals to three significant digits, which rounds nothing to zero."""
    for cell in column:
        if UNROUNDED.fullmatch(cell.text):
            cell.string = f"{float(cell.text):#.3g}"


def _align(column: list[Tag]) -> bool:
    """Pad a column of numbers so that their points line up; False if it holds anything else."""
    cells = [cell for cell in column if cell.text.strip() not in NO_VALUE]
    tails = [found[1] for cell in cells if (found := NUMBER.fullmatch(cell.text.strip()))]
    if not tails or len(tails) < len(cells):
        return False
    longest = max(tails, key=len)
    for cell, tail in zip(cells, tails, strict=True):
        if padding := longest[len(tail) :]:
            cell["data-pad"] = padding  # styles.css gives it its width, unseen
    return True


def tidy(html: str) -> str:
    """Drop row numbers, and set columns of numbers to the right and all others to the left."""
    page = BeautifulSoup(html, "html.parser")
    for style in page.select("style[scoped]"):  # it would apply to the whole page
        style.decompose()
    for table in page.select("table.dataframe"):
        head, body = (
            [row.select("th, td") for row in table.select(f"{part} tr")]
            for part in ("thead", "tbody")
        )
        if not head or not body:
            continue
        names = [cell.text for cell in head[0]]
        plain = len(head) == 1 and all(len(row) == len(names) for row in body)
        if plain and _has_row_numbers(names, [[cell.text for cell in row] for row in body]):
            for row in head + body:
                row.pop(0).decompose()
        # Counted from the right, since the labels on the left may span several rows.
        for k in range(1, sum(cell.name == "td" for cell in body[0]) + 1):
            column = [row[-k] for row in body]
            if len(names) > MOST_UNROUNDED_COLUMNS:
                _shorten(column)
            if _align(column):
                for cell in column + [row[-k] for row in head if len(row) == len(body[0])]:
                    cell["style"] = "text-align: right"
    return str(page)
