"""The promises that the docs make about the project itself."""

import ast
import inspect
import json
from graphlib import TopologicalSorter
from pathlib import Path

import ggm_uniform as gu

NBS, PACKAGE = Path(__file__).parents[1] / "nbs", Path(gu.__file__).parent


def test_imports_have_no_cycle():
    imports = {
        path.stem: {
            node.module
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom) and node.level
        }
        for path in PACKAGE.glob("[a-z]*.py")
    }
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("solver") < order.index("stream") < order.index("inference")


def test_every_module_has_a_notebook_and_every_notebook_is_in_the_sidebar():
    notebooks, sidebar = sorted(NBS.glob("[a-z]*/*.ipynb")), (NBS / "_quarto.yml").read_text()
    text = "".join(path.read_text(encoding="utf-8") for path in notebooks)
    assert [
        path.name for path in PACKAGE.glob("[a-z]*.py") if f'default_exp {path.stem}"' not in text
    ] == []
    assert [
        path.name for path in notebooks if path.relative_to(NBS).as_posix() not in sidebar
    ] == []


def test_the_stored_reference_page_is_current():
    cells = json.loads((NBS / "guide" / "reference.ipynb").read_bytes())["cells"]
    page = " ".join("".join(cells[-1]["outputs"][0]["text"]).split())
    public = [gu.infer_edges, gu.compare_groups, gu.simulate.run_study]
    public += [
        getattr(gu.EdgeResult, name) for name in dir(gu.EdgeResult) if not name.startswith("_")
    ]
    for thing in public:
        for line in inspect.getdoc(thing).splitlines():
            assert " : " in line or line.startswith("--") or line.strip() in page


def test_no_prose_shares_a_cell_with_a_title():
    # nbdev takes the title and the summary from that cell, and drops the rest from the site.
    for path in [NBS / "index.ipynb", *NBS.glob("[a-z]*/*.ipynb")]:
        assert len(json.loads(path.read_bytes())["cells"][0]["source"]) == 3, path.name
