"""Write student copies of the chapters and tutorials into _handouts/, without the solutions."""

import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

ROOT = Path(__file__).resolve().parents[1]
NBS = ROOT / "nbs"
PAGES = sorted([*NBS.glob("method/[!.]*.ipynb"), *NBS.glob("tutorials/[!.]*.ipynb")])
DIRECTIVE = re.compile(r"^#\|.*\n?", re.M)
SOLUTIONS = re.compile(r"^## Solutions\b", re.M)
EXERCISE = re.compile(r"^(?=\*\*Exercise \d)", re.M)
LINK = re.compile(r"\[([^][]*)\]\(([^):#]+\.(?:ipynb|py|csv))[^)]*\)")


def read(page: Path) -> NotebookNode:
    """The notebook at `page`."""
    return nbformat.read(page, as_version=4)


def code_of(cells: list[NotebookNode]) -> list[str]:
    """The code of each cell that has any, without directives."""
    sources = (DIRECTIVE.sub("", cell.source).strip() for cell in cells if cell.cell_type == "code")
    return [source for source in sources if source]


def split(cells: list[NotebookNode]) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """The cells before the heading "Solutions", which may stand within a cell, and the rest."""
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown" and (heading := SOLUTIONS.search(cell.source)):
            before = v4.new_markdown_cell(cell.source[: heading.start()])
            return [*cells[:place], before], cells[place:]
    return cells, []


def _prose(text: str, page: Path) -> list[NotebookNode]:
    """Cells for `text`, with room to answer each exercise, and links to other handouts only."""
    text = LINK.sub(lambda to: to[0] if (page.parent / to[2]).resolve() in PAGES else to[1], text)
    cells = []
    for part in filter(None, map(str.strip, EXERCISE.split(text))):
        cells.append(v4.new_markdown_cell(part))
        if EXERCISE.match(part):
            cells.append(v4.new_code_cell())
    return cells


def student_copy(page: Path) -> NotebookNode:
    """The notebook at `page` without its solutions and directives."""
    notebook = read(page)
    lesson, _ = split(notebook.cells)
    notebook.cells = []
    for cell in lesson:
        if cell.cell_type == "markdown":
            notebook.cells += _prose(cell.source, page)
        elif code := code_of([cell]):
            (cell.source,) = code
            notebook.cells.append(cell)
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"  # new cells have random ones
    return notebook


def write_handouts(folder: Path) -> None:
    """Write every student copy below `folder`."""
    for page in PAGES:
        (target := folder / page.relative_to(NBS)).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(student_copy(page), target)


if __name__ == "__main__":
    shutil.rmtree(ROOT / "_handouts", ignore_errors=True)
    write_handouts(ROOT / "_handouts")
    print(f"Wrote {len(PAGES)} notebooks into {ROOT / '_handouts'}")
