"""The promises that the docs make about the project itself."""

import ast
import inspect
import json
import re
from graphlib import TopologicalSorter
from pathlib import Path

import ggm_uniform as gu

NBS, PACKAGE = Path(__file__).parents[1] / "nbs", Path(gu.__file__).parent


LAYERS = [
    "paper",
    "_utils",
    "_linear",
    "_input",
    "datasets",
    "_nuisance",
    "_matrices",
    "_score",
    "_simultaneous",
    "_plotting",
    "_results",
    "_api",
    "diagnostics",
    "simulate",
    "__init__",
    "__main__",
]


def modules():
    return {
        path.relative_to(PACKAGE).with_suffix("").parts: path
        for path in PACKAGE.rglob("*.py")
        if path.stem != "_modidx"
    }


def imported_by(parts, source):
    """What a module imports from the package, anywhere in it and in any form."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = ["ggm_uniform", *parts][: -node.level] if node.level else []
            names = [
                [*base, *filter(None, (node.module or "").split(".")), alias.name]
                for alias in node.names
            ]
        else:
            continue
        for top, *rest in names:
            if top == "ggm_uniform" and rest != ["__version__"]:
                yield tuple(rest) if rest and rest[0] in LAYERS else ("__init__",)


def test_the_layer_check_sees_every_form_of_import():
    source = """
import ggm_uniform._api.pipeline, ggm_uniform as gu, numpy
from . import solver
from .. import datasets
def late():
    from ggm_uniform._results.result import load
    from .._score.rows import Rows
"""
    found = [parts[0] for parts in imported_by(("_linear", "gram"), source)]
    assert found == ["_api", "__init__", "_linear", "datasets", "_results", "_score"]


def test_imports_point_down_the_layers_and_have_no_cycle():
    needs = {
        parts: list(imported_by(parts, path.read_bytes())) for parts, path in modules().items()
    }
    upwards = [
        (parts, other)
        for parts, others in needs.items()
        for other in others
        if LAYERS.index(other[0]) > LAYERS.index(parts[0])
    ]
    assert upwards == []
    order = list(
        TopologicalSorter(
            {parts: {other[:2] for other in others} for parts, others in needs.items()}
        ).static_order()
    )
    assert order.index(("_linear", "gram")) < order.index(("_linear", "solver"))
    assert len(list(PACKAGE.glob("*.py"))) <= 8


def test_the_architecture_page_draws_the_layers_in_their_order():
    page = (NBS / "guide" / "architecture.ipynb").read_text(encoding="utf-8")
    boxes = re.findall(r"\w+", " ".join(re.findall(r'\(\\"([\w, ]+)\\", \\"', page)))
    places = [boxes.index(layer) for layer in LAYERS[:-2]]
    assert places == sorted(places, reverse=True)


def test_every_module_has_a_notebook_and_every_notebook_is_in_the_sidebar():
    notebooks, sidebar = (
        sorted(NBS.glob("[a-z]*/**/[!.]*.ipynb")),
        (NBS / "_quarto.yml").read_text(),
    )
    notebooks = [path for path in notebooks if ".ipynb_checkpoints" not in path.parts]
    exported = {
        name
        for path in notebooks
        for name in re.findall(r"default_exp ([\w.]+)", path.read_text(encoding="utf-8"))
    }
    assert exported == {".".join(parts) for parts in modules() if not parts[-1].startswith("__")}
    assert [
        path.name for path in notebooks if path.relative_to(NBS).as_posix() not in sidebar
    ] == []


def test_the_stored_reference_page_is_current():
    cells = json.loads((NBS / "guide" / "reference.ipynb").read_bytes())["cells"]
    page = " ".join("".join(cells[-1]["outputs"][0]["text"]).split())
    page = re.sub(r"\[(`[^`]*`)\]\(#[\w-]+\)", r"\1", page)
    public = [gu.infer_edges, gu.compare_groups, gu.simulate.run_study]
    public += [
        getattr(gu.EdgeResult, name) for name in dir(gu.EdgeResult) if not name.startswith("_")
    ]
    for thing in public:
        for line in inspect.getdoc(thing).splitlines():
            assert " : " in line or line.startswith("--") or line.strip() in page


def test_no_prose_shares_a_cell_with_a_title():
    # nbdev takes the title and the summary from that cell, and drops the rest from the site.
    for path in [
        NBS / "index.ipynb",
        *NBS.glob("[a-z]*/*.ipynb"),
        *NBS.glob("engine/[a-z]*/*.ipynb"),
    ]:
        assert len(json.loads(path.read_bytes())["cells"][0]["source"]) == 3, path.name
