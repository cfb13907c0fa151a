import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import ggm_uniform as gu

matplotlib.use("Agg")
threadpool_limits(1)  # the tests already run in parallel


def pytest_collection_modifyitems(items):
    """Start with the slow tests, so that no process is left alone with one at the end."""
    slow = ("test_handouts", "test_error_rates", "test_processes")
    items.sort(key=lambda item: item.path.stem not in slow)


@pytest.fixture(params=[80, 400], ids=["selected controls", "all controls"])
def table(request):
    """Twelve named columns with a band graph, short enough to need selection or long enough not to."""
    data = gu.simulate.make_graph("band", 12, g=1).sample(request.param, 1)
    return pd.DataFrame(data, columns=[f"gene{i}" for i in range(12)])


@pytest.fixture
def same():
    """Assert that two results hold the same tests and partial correlations."""

    def check(a, b, atol=1e-7):
        columns = [
            "partial_corr",
            "partial_corr_lower",
            "partial_corr_upper",
            "p_value",
            "p_adjusted",
        ]
        np.testing.assert_allclose(a.to_frame()[columns], b.to_frame()[columns], atol=atol)

    return check


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")
