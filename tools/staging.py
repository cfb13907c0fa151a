"""Prepare the notebooks for Quarto: mark exported code, describe the figures, tidy the tables."""

import json
import re
from pathlib import Path

import nbformat
from frames import tidy
from handouts import NBS, read
from nbdev.serve import proc_nbs
from nbformat import NotebookNode, v4

CAPTION = re.compile(r"^\*\*Figure \d+\.\d+\.\*\*.*", re.M)
HEADING = re.compile(r"^#+ (.*)", re.M)


def plain(markdown: str) -> str:
    """The words of some Markdown, for reading aloud."""
    text = re.sub(r"\[([^][]*)\]\([^)]*\)", r"\1", markdown)
    text = re.sub(r"\\[,;!]|\\(?:text|mathrm|mathcal|operatorname)|\\", " ", text)
    return " ".join(re.sub(r'[*`${}"]', "", text).split())


def description(cells: list[NotebookNode], place: int) -> str:
    """The caption of the figure in cell `place`, or else its heading and the nearest sentence."""
    before, after = (
        [cell.source for cell in part if cell.cell_type == "markdown"]
        for part in (cells[:place], cells[place:])
    )
    if after and (caption := CAPTION.search(after[0])):
        return plain(caption[0])
    heading = HEADING.findall("\n".join(before))[-1]
    paragraphs = before[-1].split("\n\n")[::-1] + "".join(after[:1]).split("\n\n")
    nearest = next((text for text in paragraphs if re.match(r"[\w*`\[]", text)), "")
    sentence = re.split(r"(?<=[.?]) (?=[A-Z])", plain(nearest))[0]
    return f"Figure for “{plain(heading)}”. {sentence}".strip()


def unwrapped(cell: NotebookNode) -> NotebookNode:
    """Printed Markdown as a cell of its own, or Quarto leaves its headings out of the contents."""
    as_is = {"#| echo: false", "#| output: asis"} <= {*cell.source.splitlines()}
    if as_is and all("text" in output for output in cell.get("outputs", [{}])):
        return v4.new_markdown_cell("".join(output.text for output in cell.outputs))
    return cell


def prepare(source: Path, staged: Path) -> None:
    """Edit the `staged` copy of a notebook. nbdev's directives are left only in its `source`."""
    cells = read(source).cells
    places = {cell.id: place for place, cell in enumerate(cells)}
    module = re.search(r"#\| default_exp ([\w.]+)", "\n".join(cell.source for cell in cells))
    notebook = read(staged)
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        shown = [output.data for output in cell.outputs if "data" in output]
        for data in shown:
            if "text/html" in data:
                data["text/html"] = tidy(data["text/html"])
        options = {}
        if any("image/png" in data for data in shown):
            options["fig-alt"] = description(cells, places[cell.id])
        if module and re.search(r"(?m)^#\| exports", cells[places[cell.id]].source):
            options["classes"] = "exported"
            options["exported-to"] = f"ggm_uniform.{module[1]}"
        for key, value in options.items():
            if f"#| {key}:" not in cell.source:
                cell.source = f"#| {key}: {json.dumps(value, ensure_ascii=False)}\n{cell.source}"
    notebook.cells = [unwrapped(cell) for cell in notebook.cells]
    nbformat.write(notebook, staged)


def stage() -> Path:
    """The folder for Quarto to render."""
    folder = Path(proc_nbs(force=True))
    for staged in folder.rglob("*.ipynb"):
        prepare(NBS / staged.relative_to(folder), staged)
    return folder
