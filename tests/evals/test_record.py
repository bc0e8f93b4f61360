import pytest

from counterfoil.evals.record import Rate


@pytest.mark.parametrize(("count", "of"), [(0, 7), (1, 2), (81, 263), (120, 120)])
def test_the_interval_is_wilsons(count, of):
    from scipy.stats import binomtest

    expected = binomtest(count, of).proportion_ci(method="wilson")

    assert Rate(name="", title="", count=count, of=of).interval == pytest.approx(tuple(expected), abs=1e-4)


def test_nothing_tested_has_no_interval():
    assert Rate(name="", title="", count=0, of=0).interval is None
