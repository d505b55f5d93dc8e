import pytest

from wugflow.data.tags import cell_of, distinctive_features


@pytest.mark.parametrize(
    "tag", ["V;NOM(1;SG);ACC(3;PL)", "ACC(PL,3); V; NOM(SG, 1);", "NOM(SG;1);ACC(3,PL);V"]
)
def test_order_and_separators_make_no_difference(tag):
    assert cell_of(tag) == "ACC(3;PL);NOM(1;SG);V"


def test_brackets_nest():
    assert cell_of("N;NOM(PSS(SG,1),PL)") == cell_of("NOM(PL;PSS(1;SG));N") == "N;NOM(PL;PSS(1;SG))"


@pytest.mark.parametrize(
    "tags", [["V;NOM(1;SG);ACC(3;PL)", "V;NOM(1;PL);ACC(3;SG)"], ["1.sg.2.pl", "2.sg.1.pl"]]
)
def test_different_cells_stay_different(tags):
    first, second = distinctive_features([cell_of(tag) for tag in tags])
    assert set(first) != set(second) and set(first) & set(second)
