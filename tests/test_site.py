"""The steps that turn the notebooks into the site."""

import re

import checks
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from frames import tidy
from handouts import NBS, read
from nbformat import v4
from search_index import records
from staging import description


def cells_of(frame):
    return BeautifulSoup(tidy(frame.to_html()), "html.parser").select("tbody th, tbody td")


@pytest.mark.parametrize(
    ("frame", "first"),
    [
        (pd.DataFrame({"source": ["a"], "coef": [0.5]}, [7]), "a"),
        (pd.DataFrame({"n": [100], "power": [0.5]}, [7]), "100"),
        (pd.DataFrame({"estimate": [0.5]}, [7]), "7"),
        (pd.DataFrame({"verdict": ["ok"]}, [7]), "7"),
        (pd.DataFrame([[0, 1]], [7]), "7"),
        (pd.DataFrame({"kind": ["a"]}, pd.Index([7], name="node")), "7"),
    ],
)
def test_row_numbers_go_and_the_numbers_of_nodes_stay(frame, first):
    assert cells_of(frame)[0].text == first


def test_decimals_line_up():
    cells = cells_of(pd.DataFrame({"name": list("abc"), "p": ["0.125", "0.5", "1"]}))
    assert [cell.get("data-pad") for cell in cells[1::2]] == [None, "25", ".125"]
    assert [cell.has_attr("style") for cell in cells] == [False, True] * 3


def test_a_wide_table_is_shortened_and_keeps_its_small_numbers():
    frame = pd.DataFrame([[0.123456789] * 10 + [1.23456789e-45]], columns=list("abcdefghijk"))
    assert [cell.text for cell in cells_of(frame)[-2:]] == ["0.123", "1.23e-45"]


def test_a_figure_is_described_by_its_caption_or_else_by_its_surroundings():
    cells = [v4.new_markdown_cell("## Bands\n\nThey are `wide`. Very."), v4.new_code_cell()]
    assert description(cells, 1) == "Figure for “Bands”. They are wide."
    cells.append(v4.new_markdown_cell("**Figure 1.2.** The $\\theta$ of [one](a.ipynb).\n\nMore."))
    assert description(cells, 1) == "Figure 1.2. The theta of one."


def test_an_argument_is_indexed_once_and_at_its_own_anchor():
    entry = '<section class="level3" id="{0}"><h3>{0}</h3><li><strong><code>n_boot</code></strong>'
    html = "".join(entry.format(name) + "</li></section>" for name in ("fit", "refit"))
    page = BeautifulSoup(html, "html.parser")
    found = [(record["title"], record["href"].split("#")[1]) for record in records(page)]
    assert found == [("fit", "fit"), ("refit", "refit"), ("n_boot", "fit-n_boot")]
    assert page.select("li#fit-n_boot")


def test_outside_files_and_figures_without_alt_text_are_faults(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "ROOT", tmp_path)
    (page := tmp_path / "page.html").write_text(
        '<script src="https://example.org/a.js"><img src="a.png" alt="">'
        '<a href="https://example.org"><img src="b.png" alt="Bands">'
    )
    assert [fault.split()[1] for fault in checks.bad_tags([page])] == ["<script", "<img"]


def test_no_stored_table_rounds_a_p_value_to_zero():
    rounded = []
    for path in NBS.glob("**/[!.]*.ipynb"):
        for cell in read(path).cells:
            html = "".join(o.get("data", {}).get("text/html", "") for o in cell.get("outputs", []))
            for table in BeautifulSoup(html, "html.parser").select("table.dataframe"):
                names, *rows = ([c.text for c in row("th") + row("td")] for row in table("tr"))
                rounded += [
                    (path.name, name, cell.source.splitlines()[-1])
                    for row in rows
                    for name, value in zip(names[::-1], row[::-1], strict=False)
                    if re.fullmatch(r"[pq]_(value|adjusted)", name)
                    and re.fullmatch(r"0\.0+", value)
                ]
    assert rounded == []
