"""95% means 95%, where it is hardest. `benchmarks/statistics_rates.py` runs more."""

import pytest
from error_rates import CEILINGS, ceilings, rates


@pytest.mark.parametrize("design", ["mean ratings", "counts"])
def test_intervals_cover_and_tests_reject_as_they_should_at_ten_lemmas(design):
    found = rates(design, lemmas=10, studies=200)
    covered, rejected = found.filter(regex="^(equal|useless)"), found.filter(like="test")
    # One rate from 200 studies has a standard error of 1.5, and their mean has less.
    assert 93 <= covered.mean() <= 98 and covered.between(91, 99.5).all()
    assert 2 <= rejected.mean() <= 7


@pytest.mark.parametrize(("design", "people"), CEILINGS)
def test_ceilings_are_what_repeating_the_experiment_shows(design, people):
    found = ceilings(design, people, repeats=25)
    assert found[1::2] == pytest.approx(found[::2], abs=0.025)
