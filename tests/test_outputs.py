"""Plots, displays and exports."""

import io
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import ggm_uniform as gu

NAMES = ["<b>x</b>", r"$\nonsense{$", "体重", "_a & b"]
PLOTS = ["plot_bands", "plot_graph", "plot_matrix", "plot_bootstrap"]


@pytest.fixture
def named():
    return gu.infer_edges(
        pd.DataFrame(gu.simulate.make_graph("chain", 4).sample(200), columns=NAMES)
    )


@pytest.mark.filterwarnings("ignore:Glyph")  # where no Chinese font is installed
@pytest.mark.parametrize("plot", PLOTS[:3])
def test_names_stay_text_in_plots(named, plot):
    ax = getattr(named, plot)(
        **({} if plot == "plot_bands" else {"node_groups": {NAMES[1]: NAMES}})
    )
    ax.figure.savefig(io.BytesIO())
    shown = " ".join(text.get_text() for text in ax.findobj(Text))
    assert all(name in shown for name in NAMES)


def test_names_stay_text_in_html_and_graphml(named):
    html = named._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in html and "<b>x" not in html and "体重" in html
    file = io.BytesIO()
    nx.write_graphml(named.to_networkx(), file)
    graph, first = nx.parse_graphml(file.getvalue()), named.to_frame().iloc[0]
    assert list(graph) == NAMES and graph.number_of_edges() == 3
    assert graph.edges[NAMES[0], NAMES[1]]["partial_corr_lower"] == first.partial_corr_lower


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize(
    ("kind", "p", "n_boot"), [("independent", 2, 0), ("independent", 80, 20), ("band", 30, 1000)]
)
def test_plots_draw_on_the_axes_given(plot, kind, p, n_boot):
    result, (_, ax) = (
        gu.infer_edges(gu.simulate.make_graph(kind, p).sample(300), n_boot=n_boot),
        plt.subplots(),
    )
    assert getattr(result, plot)(ax=ax) is ax and ax.has_data()


def test_graph_labels_do_not_collide_and_the_layout_is_stable():
    frame = pd.DataFrame(gu.simulate.make_graph("chain", 300).sample(300)).add_prefix("variable ")
    a, b = (gu.infer_edges(data, n_boot=0).plot_graph() for data in (frame, frame.iloc[:, ::-1]))
    a.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in a.texts]
    assert len(boxes) > 50 and not any(x.overlaps(y) for x, y in combinations(boxes, 2))
    np.testing.assert_allclose(a.collections[1].get_offsets(), b.collections[1].get_offsets())


def test_bands_show_the_strongest_edges(table):
    result = gu.infer_edges(table**3, n_boot=0)
    expected = result.to_frame().nsmallest(5, "p_adjusted").partial_corr
    np.testing.assert_allclose(
        result.plot_bands(top=5).collections[1].get_offsets()[:, 0], expected
    )


def test_region_plot_is_the_box_of_the_bands(table):
    result = gu.infer_edges(table, [(0, 1), (2, 5)])
    outline = result.test().plot().collections[1].get_paths()[0].vertices
    np.testing.assert_allclose(
        [outline.min(0), outline.max(0)], result.to_frame()[["lower", "upper"]].T, atol=1e-3
    )


def test_summary_names_the_family_and_matrices_mark_untested_pairs(table):
    result = gu.infer_edges(table, [(3, 2), (0, 5)])
    assert "the 2 listed edges only" in result.summary() and "all 66 pairs" in repr(
        gu.infer_edges(table)
    )
    matrix = result.partial_correlations()
    assert matrix.loc["gene2", "gene3"] == result.to_frame().partial_corr[0] and np.isnan(
        matrix.iloc[0, 1]
    )


def test_progress_is_silent_unless_asked_for(table, capsys):
    gu.infer_edges(table)
    assert capsys.readouterr() == ("", "")
    gu.infer_edges(table, progress=True)
    assert "Edges" in capsys.readouterr().err
