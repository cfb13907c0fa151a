"""The book's numbering, cross-references and citations."""

import json
import re
from pathlib import Path

import pytest

NBS = Path(__file__).parents[1] / "nbs"


def cells(path, kind):
    stored = json.loads(path.read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in stored if cell["cell_type"] == kind)


CHAPTERS = {int(path.name[:2]): path for path in sorted(NBS.glob("method/*.ipynb"))}
PROSE = {number: cells(path, "markdown") for number, path in CHAPTERS.items()}
LABELS = {
    "equation": r"\\tag\{(\d+\.\d+)\}",
    "statement": r"\*\*(?:Proposition|Theorem|Lemma|Definition) (\d+\.\d+)",
    **{kind: rf"\*\*{kind} (\d+\.\d+)" for kind in ("Figure", "Algorithm", "Exercise", "Solution")},
}


@pytest.mark.parametrize("number", CHAPTERS)
def test_labels_count_up_and_every_exercise_has_a_solution(number):
    found = {kind: re.findall(pattern, PROSE[number]) for kind, pattern in LABELS.items()}
    for labels in found.values():
        assert labels == [f"{number}.{k + 1}" for k in range(len(labels))]
    assert found["Exercise"] == found["Solution"] and len(found["Exercise"]) >= 4
    assert len(found["Figure"]) == CHAPTERS[number].read_text("utf-8").count('"image/png"')


def test_every_cross_reference_has_a_target():
    book = "\n".join(PROSE.values())
    mentions = {
        "equation": r"(?<![\w}])\((\d+\.\d+)\)",
        "statement": r"(?:Proposition|Theorem|Lemma|Definition) (\d+\.\d+)",
        **{kind: rf"{kind} (\d+\.\d+)" for kind in ("Figure", "Algorithm", "Exercise")},
    }
    for kind, pattern in mentions.items():
        assert set(re.findall(pattern, book)) <= set(re.findall(LABELS[kind], book)), kind


def test_citations_and_the_bibliography_agree():
    entries = re.findall(
        r"(?m)^- ([^,]+),.*?\((\d{4})\)", cells(NBS / "guide" / "bibliography.ipynb", "markdown")
    )
    pages = [path for path in NBS.glob("**/[!.]*.ipynb") if path.stem != "bibliography"]
    text = "\n".join(cells(path, "markdown") for path in pages)
    for author, year in entries:
        assert re.search(rf"{author}[^.;]{{0,60}}{year}", text), f"{author} {year} is not cited"
    for before, year in re.findall(
        r"(.{0,70}[a-zć] \(?)(19\d\d|20[0-2]\d)(?=[);,])", "\n".join(PROSE.values())
    ):
        assert any(name in before and when == year for name, when in entries), before + year


@pytest.mark.parametrize("number", CHAPTERS)
def test_no_chapter_shows_the_engine(number):
    assert not re.search(
        r"ggm_uniform(\.\w+)*\._|\bgu\._|\._[a-z]", cells(CHAPTERS[number], "code")
    )
