"""Tables as people bring them give the clean result, or an error that names the cause."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse, stats
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression, Ridge

import ggm_uniform as gu


def read_only(frame):
    array = np.asfortranarray(frame.to_numpy()).copy(order="F")
    array.flags.writeable = False
    return array


def saved(frame, read=None, above="", below="", **write):
    text = above + frame.to_csv(**{"index": False, **write}) + below
    return pd.read_csv(io.BytesIO(text.encode()), **(read or {}))


HARMLESS = {
    "offset": lambda t: t.assign(gene0=t.gene0 + 1e9),
    "units": lambda t: t.assign(gene0=t.gene0 * 1e200, gene1=t.gene1 * 1e-12),
    "float32": lambda t: t.astype("float32"),
    "nullable": lambda t: t.convert_dtypes(),
    "objects": lambda t: t.astype(object),
    "integers": lambda t: (t * 1e9).astype("int64"),
    "polars": lambda t: pl.DataFrame(t.to_dict("list")),
    "lists": lambda t: t.to_numpy().tolist(),
    "read-only": read_only,
    "sparse": lambda t: sparse.csr_matrix(t.to_numpy()),
    "two header rows": lambda t: t.set_axis(
        pd.MultiIndex.from_product([["a", "b"], range(6)]), axis=1
    ),
    "csv from Windows": lambda t: saved(
        t, above="\ufeff", below="\r\n\r\n", lineterminator="\r\n", quoting=1
    ),
    "csv from Germany": lambda t: saved(t, {"sep": ";", "decimal": ","}, sep=";", decimal=","),
}


@pytest.mark.parametrize("form", HARMLESS)
def test_harmless_forms(table, form, same):
    before = table.copy()
    same(gu.infer_edges(HARMLESS[form](table)), gu.infer_edges(table), atol=1e-5)
    assert table.equals(before)


REFUSED = {
    "Too few rows": lambda t: t.iloc[:4],
    "empty": lambda t: t.iloc[:0],
    "at least 2 columns": lambda t: t.gene0,
    "3 dimensions": lambda t: np.ones((20, 3, 3)),
    "Read a file": lambda t: "data.csv",
    r"'gene3' \(2\).*missing=": lambda t: t.assign(gene3=t.gene3.shift(2)),
    r"Missing values in 0 \(": lambda t: np.ma.masked_equal(t.to_numpy(), t.gene0[0]),
    "Infinite values in 'gene3'": lambda t: t.assign(gene3=np.inf),
    "Constant.*'dose'": lambda t: t.assign(dose=0.1),
    "'gene1', 'copy' are linearly dependent": lambda t: t.assign(copy=3 - 2 * t.gene1),
    "'gene1', 'gene2', 'total' are linearly.*probably 'total'": lambda t: t.assign(
        total=t.gene1 + t.gene2
    ),
    "shares that sum to one": lambda t: np.exp(t).div(np.exp(t).sum(axis=1), axis=0).round(7),
    "log-ratios": lambda t: t.sub(t.mean(axis=1), axis=0).astype("float32"),
    "'gene1', 'twin' are": lambda t: t.assign(twin=-t.gene1).iloc[:11],
    "covariance or correlation": lambda t: t.corr(),
    "'id' is not numeric.*'s0'": lambda t: t.assign(id=[f"s{i}" for i in t.index]),
    "'day' is not numeric.*2020-01-01": lambda t: t.assign(
        day=pd.date_range("2020", periods=len(t))
    ),
    "'arm' is not numeric.*category": lambda t: t.assign(arm=pd.Categorical(t.index % 2)),
    "not numeric.*complex": lambda t: t * 1j,
    "Repeated column names.*'gene0'": lambda t: t.rename(columns={"gene1": "gene0"}),
    "'Unnamed: 0' is a row counter": lambda t: saved(t, index=True),
    "is a row counter": lambda t: saved(t.sample(frac=0.9, random_state=0), index=True),
    "'row' is a row counter": lambda t: t.assign(row=t.index + 1),
    "decimal=','": lambda t: saved(t, {"sep": ";"}, sep=";", decimal=","),
    "separator": lambda t: saved(t, sep="\t"),
    "skiprows": lambda t: saved(t, above="Results" + "," * 11 + "\n"),
    "look like a row of data": lambda t: saved(t, header=False),
    "header=None": lambda t: saved(t.round().astype(int), header=False),
    "column totals": lambda t: saved(pd.concat([t, t.sum().to_frame().T])),
    r"holds '-'.*na_values": lambda t: saved(t.assign(gene3=t.gene3.shift(1)), na_rep="-"),
    r"'Unnamed: 12' \(.*emptiest": lambda t: saved(t, lineterminator=",\n"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refused_tables(table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gu.infer_edges(REFUSED[message](table))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edges": [("gene1", "Gene2 ")]}, "Did you mean 'gene2'"),
        ({"edges": [("gene1", 1)]}, "self-loop"),
        ({"edges": [(0, 12)]}, "out of range"),
        ({"edges": [(0, -1)]}, "out of range"),
        ({"edges": [(0, 1.5)]}, "Unknown column"),
        ({"edges": []}, "empty"),
        ({"edges": ("gene0", "gene1")}, "list of .* pairs"),
        ({"edges": [(0, 1)], "covariates": "gene1"}, "'gene1' in edges is a covariate"),
        ({"covariates": ["gen1"]}, "Did you mean 'gene1'"),
        ({"covariates": np.ones((7, 2))}, "7 rows"),
        ({"groups": [1, 2] * 9}, "18 rows"),
        ({"nuisance": "laso"}, "'post-lasso'"),
        ({"nuisance": LogisticRegression()}, "regressor"),
        ({"pooling": "dml3"}, "'dml1'"),
        ({"missing": True}, "'drop'"),
        ({"transform": "log"}, "'rank'"),
        ({"dependence": "ar1"}, "'serial'"),
        ({"alpha": 5}, "between 0 and 1"),
        ({"alpha": np.nan}, "between 0 and 1"),
        ({"alpha": 0.001, "n_boot": 500}, "too few draws"),
        ({"n_boot": 10**9}, "100,000"),
        ({"n_folds": 2.5}, "whole number"),
        ({"n_folds": 500}, "fewer folds"),
        ({"n_repeats": 3}, "n_folds"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_refused_options(table, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gu.infer_edges(table, **options)


def test_refused_companions(table):
    age = pd.Series(np.random.default_rng(0).normal(size=len(table)), name="age")
    for options, message in [
        ({"covariates": age[::-1]}, "index of covariates"),
        ({"covariates": age.shift(1)}, r"'age' \(1\)"),
        ({"covariates": age.astype(str)}, "'age' is not numeric"),
        ({"covariates": table.gene2 * 2}, "determine 'gene2'"),
        ({"groups": table.index % 4}, "Too few clusters"),
        ({"groups": table.index // 4, "dependence": "serial"}, "leave out"),
    ]:
        with pytest.raises(ValueError, match=message):
            gu.infer_edges(table, **options)
    with pytest.raises(ValueError, match="'total' are linearly"):
        gu.infer_edges(table.assign(total=table.gene0 + table.gene1), transform="rank")
    with pytest.raises(ValueError, match="not all have 'gene0'"):
        gu.compare_groups(table, table.iloc[:, 1:])
    with pytest.raises(TypeError, match="Unknown option 'nboot'"):
        gu.compare_groups(table, table, nboot=5)


def test_refused_questions(table):
    result = gu.infer_edges(table, [(0, 1), (2, 3)], n_boot=0)
    for options, message in [
        ({"edges": [(0, 2)]}, "not fitted"),
        ({"edges": [(1, 0)], "null": 0.3}, "direction"),
        ({"null": [1, 2, 3]}, "each of the 2 edges"),
        ({"region": "sphere"}, "'shell'"),
        ({"block_size": 2}, "n_boot"),
        ({"exponent": 0}, "exponent"),
    ]:
        with pytest.raises(ValueError, match=message):
            result.test(**options)


def test_too_large_a_job_is_refused_and_a_few_of_its_edges_work():
    data = np.random.default_rng(0).standard_normal((20, 200_000))
    with pytest.raises(ValueError, match=r"19,999,900,000 edges.*GiB.*edges="):
        gu.infer_edges(data)
    assert len(gu.infer_edges(data, [(0, 199_999)]).to_frame()) == 1


@pytest.mark.parametrize("shape", [(10, 2), (31, 3), (25, 300)])
@pytest.mark.parametrize(
    "nuisance", ["double-selection", "lasso", "post-lasso", "sqrt-lasso", gu.SqrtLasso()]
)
@pytest.mark.parametrize("n_folds", [1, 3])
def test_extreme_shapes(shape, nuisance, n_folds):
    data = np.random.default_rng(0).standard_normal(shape)
    edges, options = [(0, 1), (1, 0), (0, 1)], {"nuisance": nuisance, "n_folds": n_folds}
    result = gu.infer_edges(data, edges, **options)
    table = result.to_frame()
    assert table.source.tolist() == [0, 1, 0] and np.isfinite(table.to_numpy(float)).all()
    assert table.iloc[0].equals(table.iloc[2])
    # Listing one edge three times is hardly more than one test, and its units scale only its own band.
    assert 1.8 < result.critical_value < 2.3
    scaled = gu.infer_edges(
        data * np.r_[100, np.ones(shape[1] - 1)] + 7, edges, **options
    ).to_frame()
    np.testing.assert_allclose(scaled.upper, table.upper * [100, 0.01, 100], rtol=1e-6)
    if shape[1] == 2 and n_folds == 1 and isinstance(nuisance, str):
        assert table.coef[0] == pytest.approx(np.polyfit(data[:, 1], data[:, 0], 1)[0])
    # The same shape with a strong edge of known size finds it.
    data[:, 0] = 2 * data[:, 1] + 0.01 * data[:, 0]
    strong = gu.infer_edges(data, [(0, 1)], **options).to_frame().iloc[0]
    assert strong.coef == pytest.approx(2, abs=0.3) and strong.significant


@pytest.mark.parametrize("options", [{}, {"n_folds": 4}, {"n_folds": 4, "pooling": "dml1"}])
def test_a_column_of_almost_only_zeros(table, options):
    frame = gu.infer_edges(table.assign(rare=table.index == 5), **options).to_frame()
    assert np.isfinite(frame.iloc[:, 2:].to_numpy(float)).all()
    assert not frame.significant[frame.target == "rare"].any()


def test_a_saturated_fit_gives_no_verdict_and_the_default_still_works():
    data = np.random.default_rng(0).standard_normal((13, 300))
    result = gu.infer_edges(data, [(0, 1), (1, 0)], nuisance="post-lasso")
    assert "No verdict" in result.summary() and np.isinf(result.to_frame().std_err).any()
    assert np.isfinite(gu.infer_edges(data).to_frame().upper).all()


def test_nearly_duplicate_columns_in_very_different_units():
    result = gu.infer_edges(load_breast_cancer(as_frame=True).data)
    assert result.adjacency().loc["mean radius", "mean perimeter"]


@pytest.mark.parametrize("kind", [int, float])
def test_numeric_labels_mean_labels(table, same, kind):
    labelled = table.set_axis(np.arange(12, 0, -1, dtype=kind), axis=1)
    same(gu.infer_edges(labelled, [(12, 1)]), gu.infer_edges(table, [(0, 11)]))
    with pytest.raises(ValueError, match="Unknown column 0"):
        gu.infer_edges(labelled, [(0, 1)])


def test_missing_rows_are_dropped_everywhere_and_reported(table, same):
    full = table.assign(site=np.where(table.index % 3, "a", "b"), family=table.index // 4)
    holes = full.copy()
    holes.loc[0, "gene1"], holes.loc[1, "site"], holes.loc[2, "family"] = np.nan, None, np.nan
    result = gu.infer_edges(holes, covariates=["site"], groups="family", missing="drop")
    same(
        result,
        gu.infer_edges(table[3:], covariates=full.site[3:], groups=full.family[3:].to_numpy()),
    )
    assert (
        f"dropped 3 of {len(table)}" in result.summary()
        and f"{len(table) - 3} rows used" in result.summary()
    )


def test_ranks_handle_ties_and_undo_monotone_changes(table, same):
    tied = table.round()
    scores = stats.norm.ppf(stats.rankdata(tied, axis=0) / (len(tied) + 1))
    same(gu.infer_edges(np.exp(tied), transform="rank"), gu.infer_edges(scores))


def test_ranks_apply_to_numeric_covariates():
    chain = pd.DataFrame(gu.simulate.make_graph("chain", 3).sample(500, 2), columns=["x", "z", "y"])
    assert gu.infer_edges(np.exp(2 * chain), covariates="z", transform="rank").p_value > 0.05


def test_dropping_rows_does_not_hide_a_counter_or_totals(table):
    table.loc[7, "gene0"] = np.nan
    with pytest.raises(ValueError, match="'id' is a row counter"):
        gu.infer_edges(table.assign(id=table.index), missing="drop")
    with pytest.raises(ValueError, match="column totals"):
        gu.infer_edges(pd.concat([table, table.sum().to_frame().T]), missing="drop")


def test_covariates_and_groups_in_every_form(table, same):
    full = table.assign(age=np.cos(table.index), family=table.index // 4)
    expected = gu.infer_edges(full, covariates=["age"], groups="family")
    same(gu.infer_edges(full, covariates=full[["age"]], groups=full.family), expected)
    same(gu.infer_edges(full, covariates=pd.Series(["age"]), groups=13), expected)
    polar = pl.DataFrame(full.to_dict("list"))
    same(gu.infer_edges(table, covariates=polar[["age"]], groups=polar["family"]), expected)
    with pytest.raises(ValueError, match="index of covariates"):
        gu.infer_edges(table, covariates={"age": full.age[::-1]})
    with pytest.raises(ValueError, match="29 rows"):
        gu.infer_edges(np.random.default_rng(0).random((30, 60)), covariates=np.arange(29) % 2)


def test_two_samples_need_their_own_covariates(table, same):
    age = np.cos(table.index.to_numpy())
    a, b = table.assign(age=age), table.assign(age=age[::-1])
    same(
        gu.compare_groups(table, table, covariates=(age, age[::-1])),
        gu.compare_groups(a, b, covariates="age"),
    )
    with pytest.raises(ValueError, match="for each sample"):
        gu.compare_groups(table, table, covariates=age)
    with pytest.raises(ValueError, match=r"In data_b.*'gene1'"):
        gu.compare_groups(table, table.assign(gene1=1.0))


def test_each_size_limit_admits_its_own_value_and_refuses_the_next(monkeypatch):
    rng = np.random.default_rng(0)
    x, crossed = rng.normal(size=(200, 6)), {"a": np.arange(200) % 9, "b": np.arange(200) // 40}
    crossed = pd.DataFrame(crossed).astype("category")
    for module, name, size, call in [
        ("_input.edges", "MAX_EDGES", 15, lambda: gu.infer_edges(x)),
        ("_input.covariates", "MAX_CROSSED", 5, lambda: gu.infer_edges(x, covariates=crossed)),
        ("_results.tables", "MAX_MATRIX", 6, lambda: gu.infer_edges(x).adjacency()),
        ("_results.tables", "MAX_MATRIX", 6, lambda: gu.infer_edges(x).partial_correlations()),
        (
            "_score.methods",
            "MAX_STORED",
            400,
            lambda: gu.infer_edges(x, [(0, 1), (2, 3)], nuisance=Ridge()),
        ),
        (
            "_plotting.charts",
            "MAX_BANDS",
            3,
            lambda: gu.infer_edges(x).plot_bands(top=1, edges=[(0, 1), (0, 2), (0, 3)]),
        ),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(f"ggm_uniform.{module}.{name}", size)
            assert call() is not None
            patch.setattr(f"ggm_uniform.{module}.{name}", size - 1)
            with pytest.raises(ValueError, match=r"limit|At most"):
                call()
    for allowed, refused, message in [
        ({"data": x[:10]}, {"data": x[:9]}, "at least 10"),
        (
            {"data": x[:12], "covariates": x[50:62, :2]},
            {"data": x[:12], "covariates": x[50:62, :3]},
            "use up 3",
        ),
        (
            {"data": x, "groups": np.arange(200) % 10},
            {"data": x, "groups": np.arange(200) % 9},
            "at least 10",
        ),
        ({"data": x[:20], "n_boot": 100_000}, {"data": x, "n_boot": 100_001}, "100,000"),
        ({"data": x, "n_boot": 19}, {"data": x, "n_boot": 18}, "too few draws"),
    ]:
        assert len(gu.infer_edges(**allowed).to_frame()) == 15
        with pytest.raises(ValueError, match=message):
            gu.infer_edges(**refused)


def test_the_real_limits_refuse_before_they_allocate():
    wide = np.random.default_rng(0).normal(size=(12, 15_001))
    result = gu.infer_edges(wide, [(0, 1)])
    tracemalloc.start()
    for call in (
        result.adjacency,
        result.partial_correlations,
        lambda: gu.infer_edges(wide[:, :14_143]),
    ):
        with pytest.raises(ValueError, match=r"15,000 variables|100,000,000 edges"):
            call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * wide.nbytes
