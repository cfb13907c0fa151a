"""A saved result answers as the live one does, holds no rows, and survives accidents."""

import datetime
import io
import json
import zipfile
from pathlib import Path

import golden
import numpy as np
import pandas as pd
import pytest

import ggm_uniform as gu

CASES = dict(golden.cases())
STORED = Path(__file__).parent / "stored"


def reopened(result, folder):
    result.save(folder / "result")
    return gu.load(str(folder / "result"))


def assert_same_answers(a, b):
    names = a.degree_bounds().index
    for ask in (
        lambda r: r.to_frame(),
        lambda r: r.adjacency(),
        lambda r: r.partial_correlations(),
        lambda r: r.degree_bounds().to_frame(),
        lambda r: r.test_groups({"a": list(names[:2]), "b": list(names[2:])}),
        *(
            lambda r, way=way, alpha=alpha: r.select(way, alpha)
            for way in ("bands", "step-down", "fdr")
            for alpha in (None, 0.02, 0.8)
        ),
    ):
        pd.testing.assert_frame_equal(ask(a), ask(b), check_exact=True)
    assert a.summary() == b.summary() and a._repr_html_() == b._repr_html_()
    assert (
        repr(a.test(null=0.1)) == repr(b.test(null=0.1))
        and a.test().log_volume == b.test().log_volume
    )
    assert list(a.to_networkx().edges(data=True)) == list(b.to_networkx().edges(data=True))


@pytest.mark.parametrize("name", [name for name in CASES if not name.startswith("long")])
def test_a_loaded_result_gives_the_same_answers(name, tmp_path):
    result = CASES[name]()
    loaded = reopened(result, tmp_path)
    assert_same_answers(result, loaded)
    assert reopened(loaded, tmp_path).select().equals(result.select())


@pytest.mark.parametrize("plot", ["plot_bands", "plot_graph", "plot_matrix", "plot_bootstrap"])
@pytest.mark.parametrize("name", ["short: default", "comparison: no draws"])
def test_plots_are_the_same_to_the_pixel(name, plot, tmp_path):
    pictures = io.BytesIO(), io.BytesIO()
    for result, file in zip(
        [CASES[name](), reopened(CASES[name](), tmp_path)], pictures, strict=True
    ):
        getattr(result, plot)().figure.savefig(file, format="raw")
    assert pictures[0].getvalue() == pictures[1].getvalue()


@pytest.mark.parametrize(
    "names",
    [
        ["<b>x</b>", "体重", "1", "a\nb"],
        [7, 3, 11, 5],
        [0.5, 1.5, -2.0, 1e30],
        ["a", 1, 2.5, ("b", 3)],
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
        pd.date_range("2020", periods=4, name="day", tz="Europe/Berlin"),
        pd.period_range("2020", periods=4, freq="Q"),
        [datetime.date(2020, 1, day) for day in range(1, 5)],
        pd.CategoricalIndex(list("dcab"), list("abcde"), ordered=True),
    ],
)
def test_names_come_back_as_they_were(names, tmp_path):
    result = gu.infer_edges(pd.DataFrame(golden.table("long")[:, :4], columns=names))
    assert_same_answers(result, reopened(result, tmp_path))


def test_the_file_is_small_and_holds_no_rows_and_no_pickle(tmp_path):
    sizes = []
    for n in (100, 5000):
        x = np.random.default_rng(0).normal(size=(n, 500))
        gu.infer_edges(x, gu.edges_of(0, range(11))).save(tmp_path / "result")
        sizes.append(len(content := (tmp_path / "result").read_bytes()))
        assert not any(value.tobytes() in content for value in x[:, :11].ravel()[:500])
    with zipfile.ZipFile(tmp_path / "result") as archive:
        about = json.loads(archive.read("result.json"))
        arrays = [
            np.load(archive.open(name), allow_pickle=False) for name in archive.namelist()[1:]
        ]
    assert abs(sizes[0] - sizes[1]) < 100 and sizes[1] < 25_000 and len(arrays) > 5
    assert about["version"] == gu.__version__ and about["options"]["nuisance"] == "double-selection"


def test_a_question_that_needs_the_rows_says_so(tmp_path):
    loaded = reopened(CASES["short: default"](), tmp_path)
    for ask in (
        lambda: loaded.test([(0, 1)]),
        lambda: loaded.test(block_size=2),
        lambda: loaded.folds,
        lambda: gu.diagnostics.check_assumptions(loaded),
    ):
        with pytest.raises(ValueError, match="needs the rows"):
            ask()


def test_a_damaged_file_is_refused_or_reads_as_it_was(tmp_path):
    result = CASES["short: few draws"]()
    result.save(path := tmp_path / "result")
    whole, refused = path.read_bytes(), 0
    flipped = [
        whole[:i] + bytes([whole[i] ^ 255]) + whole[i + 1 :] for i in range(0, len(whole), 37)
    ]
    for content in [b"", b"a,b\n1,2", whole[:-10], whole[: len(whole) // 2], *flipped]:
        path.write_bytes(content)
        try:
            assert gu.load(path).to_frame().equals(result.to_frame())  # a date stamp, say
        except ValueError as error:
            refused += "damaged" in str(error)
    assert refused > 0.8 * len(flipped)
    with pytest.raises(FileNotFoundError):
        gu.load(tmp_path / "absent")


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "result", "w") as archive:
        archive.writestr("result.json", json.dumps({"format": 99, "version": "7.0"}))
    with pytest.raises(ValueError, match=r"format 99, from ggm_uniform 7\.0.*upgrade"):
        gu.load(tmp_path / "result")


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    CASES["short: default"]().save(path := tmp_path / "result")
    before = path.read_bytes()
    odd = pd.DataFrame(golden.table("long")[:, :2], columns=[frozenset("a"), "b"])
    with pytest.raises(TypeError, match="cannot be saved"):
        gu.infer_edges(odd).save(path)

    def disk_full(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "save", disk_full)
    with pytest.raises(OSError, match="No space"):
        CASES["long: default"]().save(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_stored_file_of_format_1_opens_whole():
    loaded, expected = gu.load(STORED / "result_1.ggm"), pd.read_csv(STORED / "result_1.csv")
    pd.testing.assert_frame_equal(loaded.to_frame(), expected.drop(columns="step_down"), rtol=1e-9)
    assert loaded.select().index.tolist() == np.flatnonzero(expected.step_down).tolist()
    assert "853 rows used" in loaded.summary() and loaded.plot_bootstrap().has_data()


def test_a_stored_file_of_format_2_opens_whole():
    loaded, expected = gu.load(STORED / "result_2.ggm"), pd.read_csv(STORED / "result_2.csv")
    pd.testing.assert_frame_equal(loaded.to_frame(), expected, rtol=1e-9, check_dtype=False)


def test_a_comparison_of_format_1_is_migrated(tmp_path):
    result = CASES["comparison: no draws"]()
    result.save(tmp_path / "new")
    with zipfile.ZipFile(tmp_path / "new") as new, zipfile.ZipFile(tmp_path / "old", "w") as old:
        about = json.loads(new.read("result.json")) | {"format": 1}
        del about["samples"]
        old.writestr("result.json", json.dumps(about))
        for name in set(new.namelist()) - {"result.json", "statistics/correlation.npy"}:
            old.writestr(name, new.read(name))
    assert_same_answers(result, gu.load(tmp_path / "old"))
