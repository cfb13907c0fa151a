"""What the figures promise: clear edges, readable names, shared scales and plain refusals."""

import io
from dataclasses import replace
from functools import cache
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.legend import Legend
from matplotlib.path import Path
from scipy.spatial.distance import pdist

import ggm_uniform as gu
from ggm_uniform._plotting.charts import plot_bands
from ggm_uniform._results.views import _band_labels, _links_among

NETWORKS = ["Default mode network", "Frontoparietal control network", "Dorsal attention network"]


@cache
def sample(kind, p, prefix="v"):
    return pd.DataFrame(gu.simulate.make_graph(kind, p).sample(600, 0)).add_prefix(prefix)


@cache
def fitted(kind, p, prefix="v"):
    return gu.infer_edges(sample(kind, p, prefix), n_boot=0)


def part(ax, name):
    return next(artist for artist in ax.collections if artist.get_gid() == name)


def places(ax):
    return np.asarray(part(ax, "nodes").get_offsets())


def edges_through_nodes(ax):
    nodes = part(ax, "nodes")
    outlines = [
        Path(shape.vertices + place, shape.codes)
        for shape, place in zip(nodes.get_paths(), places(ax), strict=True)
    ]
    count = 0
    for path in part(ax, "edges").get_paths():
        ends = np.isclose(places(ax)[:, None], path.vertices[[0, -1]]).all(axis=2).any(axis=1)
        assert ends.sum() == 2
        count += sum(path.intersects_path(outlines[k], False) for k in np.flatnonzero(~ends))
    return count


def overlapping(texts):
    boxes = [text.get_window_extent() for text in texts]
    return sum(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(("kind", "p"), [("band", 25), ("random", 150), ("cluster", 100)])
@pytest.mark.parametrize("prefix", ["v", "brain region "])
def test_edges_miss_other_nodes_and_names_do_not_overlap(kind, p, prefix):
    ax = fitted(kind, p, prefix).plot_graph()
    ax.figure.canvas.draw()
    assert edges_through_nodes(ax) == 0
    assert len(ax.texts) >= 25 and overlapping(ax.texts) == 0
    assert min(text.get_fontsize() for text in ax.texts) >= 6


@pytest.mark.parametrize("columns", [5, 25])
def test_given_positions_stay_and_edges_bend(columns):
    grid = np.column_stack(np.divmod(np.arange(25), columns))[:, ::-1] * 30.0 - 7
    ax = fitted("band", 25).plot_graph(pos=grid)
    assert sorted(map(tuple, places(ax))) == sorted(map(tuple, grid))
    assert ax.get_aspect() == 1 and edges_through_nodes(ax) == 0


def test_nodes_may_coincide():
    pos = np.random.default_rng(0).integers(4, size=(25, 2))
    fitted("band", 25).plot_graph(pos=pos).figure.savefig(io.BytesIO())


def test_every_form_of_the_layout_gives_the_same_picture():
    result = fitted("scale-free", 80)
    groups = {f"v{node}": node % 3 for node in range(80)}
    pos = result.layout(groups)
    assert list(pos.index) == list(sample("scale-free", 80)) and list(pos) == ["x", "y"]
    assert pdist(pos).min() > 0.9
    expected = places(result.plot_graph(node_groups=groups))
    for given in [
        pos[::-1].assign(z=1)[["z", "y", "x"]],
        pos.set_axis(["left", "front"], axis=1),
        dict(zip(pos.index, pos.to_numpy(), strict=True)) | {"another": (0, 0)},
        pos.to_numpy(),
    ]:
        np.testing.assert_array_equal(places(result.plot_graph(None, groups, pos=given)), expected)
    backwards = gu.infer_edges(sample("scale-free", 80).iloc[:, ::-1], n_boot=0)
    moved = backwards.layout(dict(reversed(groups.items())))
    pd.testing.assert_frame_equal(moved.loc[pos.index], pos)


def test_the_layout_of_an_empty_graph_serves_another():
    pos = fitted("independent", 25).layout()
    assert edges_through_nodes(fitted("band", 25).plot_graph(pos=pos)) == 0


def test_two_panels_share_a_width_scale():
    results = fitted("band", 25), fitted("random", 25)
    _, axes = plt.subplots(1, 2, width_ratios=[2, 1])
    sizes = []
    widths = []
    for result, ax in zip(results, axes, strict=True):
        result.plot_graph(ax, pos=results[0].layout(), max_weight=0.8)
        sizes.extend(np.sort(result.select("bands").partial_corr.abs()))
        widths.extend(part(ax, "edges").get_linewidths())
    assert np.all(np.diff(np.array(widths)[np.argsort(sizes)]) > 0)
    np.testing.assert_array_equal(*map(places, axes))


def test_weak_edges_are_thin_and_pale_and_negative_ones_dashed():
    result = gu.infer_edges(gu.datasets.load_sachs(), n_boot=0)
    edges = part(result.plot_graph(), "edges")
    strength = result.select("bands").partial_corr.sort_values(key=abs)
    assert edges.get_linewidths()[-1] > 5 * edges.get_linewidths()[0]
    assert edges.get_colors()[0, :3].mean() > edges.get_colors()[-1, :3].mean() + 0.25
    assert [dashes is not None for _, dashes in edges.get_linestyles()] == list(strength < 0)


@pytest.mark.parametrize("panels", [1, 2])
def test_long_group_names_leave_the_graph_its_room(panels):
    figure, axes = plt.subplots(1, panels, figsize=(7, 4), layout="constrained", squeeze=False)
    for ax in axes.flat:
        fitted("band", 25).plot_graph(ax, {f"v{node}": NETWORKS[node % 3] for node in range(25)})
    figure.canvas.draw()
    for ax in axes.flat:
        assert ax.bbox.width * ax.bbox.height > 0.7 * figure.bbox.size.prod() / panels
        points = ax.transData.transform(places(ax))
        assert np.ptp(points, axis=0).max() > 0.6 * ax.bbox.size.min()
        for box in (legend.get_window_extent() for legend in ax.findobj(Legend)):
            assert ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1 and box.y1 < points[:, 1].min()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (False, []),
        (True, [f"v{node}" for node in range(80)]),
        (["v3", "v7"], ["v3", "v7"]),
        ({"v3": "$third"}, ["$third"]),
    ],
)
def test_the_user_chooses_the_names(labels, expected):
    ax = fitted("scale-free", 80).plot_graph(labels=labels)
    assert sorted(text.get_text() for text in ax.texts) == sorted(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pos": "spring"}, "pos must be"),
        ({"pos": np.ones((24, 2))}, r"\(25, 2\)"),
        ({"pos": np.ones((25, 2))}, "same place"),
        ({"pos": np.full((25, 2), np.nan)}, "finite"),
        ({"pos": np.full((25, 2), "a")}, "finite"),
        ({"pos": {"v0": (0, 1)}}, "no position for 24"),
        ({"pos": {}}, "no position for 25"),
        ({"pos": {"v0": (0, 1, 2)}}, "two coordinates for node 'v0'"),
        ({"pos": pd.DataFrame(np.ones((25, 3)))}, "two columns"),
        ({"pos": pd.DataFrame(np.eye(2), ["v0", "v0"])}, "more than once"),
        ({"labels": "all"}, "labels must be"),
        ({"labels": 3}, "labels must be"),
        ({"labels": ["nobody"]}, "'nobody' in labels"),
        *[({"max_weight": bad}, "max_weight") for bad in (0, -1, np.nan, np.inf, "1", True)],
    ],
)
def test_bad_options_are_refused_before_a_figure_opens(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fitted("band", 25).plot_graph(**options)
    assert not plt.get_fignums()


def test_a_graph_past_the_limits_says_what_it_shows(monkeypatch):
    monkeypatch.setattr("ggm_uniform._plotting.network.MAX_NODES", 15)
    monkeypatch.setattr("ggm_uniform._plotting.network.MAX_LINKS", 10)
    result = fitted("band", 25)
    ax = result.plot_graph()
    assert ax.get_title() == f"10 of {len(result.select('bands'))} edges\n15 of 25 variables drawn"
    assert len(result.layout()) == 25 and pdist(result.layout()).min() > 0.9
    np.testing.assert_array_equal(places(result.plot_graph(pos=result.layout())), places(ax))


@pytest.mark.parametrize("method", ["bands", "step-down", "fdr"])
def test_any_list_is_drawn(method):
    result = fitted("scale-free", 80)
    count = len(result.select(method))
    graph = result.plot_graph(method=method)
    assert len(part(graph, "edges").get_paths()) == count
    assert graph.get_title().startswith(f"{count} edges")
    matrix = result.plot_matrix(method=method)
    np.testing.assert_array_equal(
        matrix.images[0].get_array().filled(0) != 0, result.adjacency(method)
    )
    assert "significant" not in graph.get_title() + matrix.get_title()


def test_a_repeated_pair_is_drawn_once_at_its_largest():
    findings = fitted("band", 25)._findings
    pairs = np.tile([[0, 1], [1, 0]], (150, 1))
    rows = np.arange(300)
    repeated = replace(findings, edges=replace(findings.edges, pairs=pairs))
    links, strength = _links_among(repeated, rows, np.arange(25))
    assert links.tolist() == [[0, 1]]
    assert strength == max(findings.scores.estimates(rows).partial_corr, key=abs)


def test_a_band_names_its_samples():
    table = pd.DataFrame({"source": ["a"], "target": "b", "sample_a": "old", "sample_b": "young"})
    assert _band_labels(table) == ["a – b (old vs young)"]


def test_all_bands_come_in_order_of_size_and_are_named_where_they_fit():
    result = fitted("band", 25)
    compact = result.plot_bands(top=None)
    np.testing.assert_allclose(
        compact.collections[1].get_offsets()[:, 0], np.sort(result.to_frame().partial_corr)[::-1]
    )
    assert not compact.get_yticklabels()
    _, tall = plt.subplots(figsize=(6, 30), layout="constrained")
    result.plot_bands(tall, top=None).figure.canvas.draw()
    assert len(tall.get_yticklabels()) == 300 and overlapping(tall.get_yticklabels()) == 0
    with pytest.raises(ValueError, match="At most 5,000"):
        fitted("random", 150).plot_bands(top=None)


def test_bands_take_infinite_ends_and_no_reference():
    table = pd.DataFrame(
        {
            "label": ["$a", "b"],
            "estimate": [5.0, np.nan],
            "lower": [4, -np.inf],
            "upper": np.inf,
            "significant": [True, False],
        }
    )
    ax = plot_bands(table, "strength", "Nodes", None, reference=None)
    ax.figure.savefig(io.BytesIO())
    assert not ax.lines and 3 < ax.get_xlim()[0] < 4
    assert all(np.isfinite(band).all() for band in ax.collections[0].get_segments())


def test_uneven_positions_do_not_shrink_the_nodes_to_specks():
    pos = np.random.default_rng(0).normal(size=(25, 2))
    pos[1] = pos[0] + 1e-3
    pos[3] = pos[2]
    ax = fitted("band", 25).plot_graph(pos=pos)
    ax.figure.canvas.draw()
    nodes = part(ax, "nodes")
    assert nodes.get_paths()[0].get_extents(nodes.get_transform()).width > 8
    assert overlapping(ax.texts) == 0
