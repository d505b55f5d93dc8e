import pytest

from wugflow.phonology.features import ipa_features, nearest


def of(segment):
    return ipa_features([segment])[segment]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("g", "ɡ"),
        ("tʃ", "t͡ʃ"),
        ("tʃ", "ʧ"),
        ("aː", "a:"),
        ("ɚ", "ə˞"),
        ("ã", "a\u0303"),
        ("tt", "tː"),
    ],
)
def test_spellings_of_one_sound_have_the_same_features(one, other):
    assert of(one) == of(other)


@pytest.mark.parametrize(
    ("plain", "marked", "feature"),
    [
        ("t", "d", "voi"),
        ("i", "iː", "long"),
        ("a", "aɪ", "diphthong"),
        ("aɪ", "au̯", "glide_back"),
        ("a", "ˈa", "stress"),
        ("t", "ts", "delrel"),
        ("t", "tʰ", "sg"),
        ("b", "mb", "nas"),
        ("à", "á", "hireg"),
        ("˥˩", "˩˥", "rising"),
        ("l", "l̩ˠ", "syl"),
    ],
)
def test_contrasts(plain, marked, feature):
    assert (of(plain)[feature], of(marked)[feature]) == (-1, 1)


def test_stops_fricatives_and_affricates_form_the_usual_classes():
    shared = of("t").items() & of("ʃ").items()
    assert shared <= of("tʃ").items()


def test_what_is_not_ipa_is_left_out():
    assert list(ipa_features(["a", "7", "K", "-", "ː", "ש", "a7", ""])) == ["a"]


def test_features_do_not_depend_on_the_other_segments():
    segments = ["p", "ɛɪ", "ɝ", "ˈa", "˧"]
    assert ipa_features(segments) == {segment: of(segment) for segment in segments}


def test_nearest():
    known = ipa_features(["a", "eː", "ɛ", "l", "n", "k", "t"])
    assert [nearest(segment, known) for segment in ["lˠ", "n̩", "g", "aː", "?"]] == [*"lnka", None]


def test_nothing_is_nearest_in_a_table_with_other_features():
    assert nearest("g", {"k": {"velar": 1}}) is None
