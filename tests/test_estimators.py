import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import ggm_uniform as gu

CANNOT_APPLY = {
    "check_array_api_input": "its table has redundant columns, among which edges are not defined",
}


class NoTransformer(gu.EdgeInference):
    """The checks would call the parameter `transform`, as if it were a transformer's method."""

    transform = property(fset=lambda self, value: vars(self).update(transform=value))

    def get_params(self, deep=True):
        return {name: vars(self)[name] for name in self._get_param_names()}


@parametrize_with_checks(
    [gu.RigorousLasso(), gu.RigorousLasso(post=True), gu.SqrtLasso(), NoTransformer(n_boot=50)],
    expected_failed_checks=lambda estimator: (
        CANNOT_APPLY if isinstance(estimator, gu.EdgeInference) else {}
    ),
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_pipeline_keeps_names_and_parameters(table, same):
    estimator = clone(gu.EdgeInference(transform="rank"))
    make_pipeline(StandardScaler(), estimator).set_output(transform="pandas").fit(table)
    same(estimator.result_, gu.infer_edges(table, transform="rank"))
    assert list(estimator.feature_names_in_) == list(estimator.result_.adjacency()) == list(table)
    assert gu.EdgeInference(nuisance=Ridge()).set_params(nuisance__alpha=3).nuisance.alpha == 3


def test_estimator_has_the_defaults_of_infer_edges():
    defaults = {**gu.infer_edges.__kwdefaults__, "edges": None}
    assert gu.EdgeInference().get_params() | {"groups": None, "weights": None} == defaults
    assert vars(gu.EdgeInference()) | {"groups": None, "weights": None} == defaults
    assert gu.EdgeInference().transform is None
    assert gu.EdgeInference().set_params(transform="rank").transform == "rank"


@pytest.mark.parametrize("model", [gu.RigorousLasso(), gu.RigorousLasso(post=True), gu.SqrtLasso()])
def test_regressors_ignore_units_and_constant_columns(model):
    data = gu.simulate.make_graph("chain", 9).sample(100)
    x, y = data[:, 1:], data[:, 0]
    other = np.column_stack([x * 1e-8 + 1e-6, np.full(100, 0.1)])
    np.testing.assert_allclose(
        clone(model).fit(other, y * 1e6).predict(other) / 1e6, model.fit(x, y).predict(x), atol=1e-8
    )
