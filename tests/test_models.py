"""What holds for every model."""

import pytest
from lexicons import LEARNER, NETWORKS, fitted, new, reloaded, stacked, stems, suffixed

from wugflow.learning.analogy.changes import Changes
from wugflow.learning.model import Lexicon, NotHandedError

KNOWN = "V;PST;PL"
TWO_SOURCES = stacked(suffixed(stems(150, 0), "te"), suffixed(stems(150, 1), "o", source=KNOWN))
WUGS = stems(10, 9)


@pytest.mark.parametrize(
    ("kind", "handed", "missing"),
    [("gcm", {}, "features"), ("m2", {}, "heldout"), ("m3", {"heldout": TWO_SOURCES}, "tested")],
)
def test_a_model_cannot_read_what_it_was_not_handed(kind, handed, missing):
    with pytest.raises(NotHandedError, match=f"`{missing}`"):
        new(kind).fit(Lexicon(TWO_SOURCES, **handed), 0)


@pytest.mark.parametrize("kind", ["m2", "m4", "mgl", "gcm", "maxent", "speaker"])
def test_each_source_is_a_direction_of_its_own(kind, tmp_path):
    model = reloaded(fitted(kind, TWO_SOURCES, **LEARNER if kind in NETWORKS else {}), tmp_path)
    for source, right, wrong in [("lemma", "te", "o"), (KNOWN, "o", "te")]:
        scores = [model.score(suffixed(WUGS, end, source=source)) for end in (right, wrong)]
        assert (scores[0] > scores[1]).all()
    assert model.knows("X")


def test_candidates_come_from_the_source_asked_for():
    changes = Changes(TWO_SOURCES)
    assert changes.forms("p a k", "X", 5) == ["p a k t e"]
    assert changes.forms("p a k", "X", 5, KNOWN) == ["p a k o"]
