import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import fitted, table

from wugflow.phonology.features import distinguished, ipa_features, nearest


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
        ("aa", "aː"),
        ("ⁿd", "nd"),
        ("ᵐb", "mb"),
        ("ᵑg", "ŋɡ"),
        ("ⁿdʒ", "nd͡ʒ"),
        ("ɫ", "lˠ"),
        ("ç", "c\u0327"),
        ("˧˥", "³⁵"),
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
        ("g", "ᵑg", "nas"),
        ("ə", "ɚ", "rhotic"),
        ("ɚ", "ʊ", "round"),
        ("ɦ", "ʀ", "dorsal"),
        ("e", "ɐ", "lo"),
        ("a", "ɑ", "back"),
        ("ɾ", "r", "cont"),
        ("c", "ç", "cont"),
        ("e̙", "e̘", "tense"),
        ("k", "kp", "lab"),
        ("ɰ", "w", "lab"),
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


@pytest.mark.parametrize(
    ("segment", "known", "expected"),
    [
        ("r", "l ɹ n", "ɹ"),
        ("ʁ", "x ɣ l r", "r"),
        ("ɫ", "w l ɹ", "l"),
        ("ɚ", "ʊ ə ɹ", "ə"),
        ("ˈa", "a ˈe ˈ", "a"),
        ("ˈ", "a ˈa t", None),
        ("˥", "a á t", None),
        ("˥", "a ˦ ˩", "˦"),
        ("a", "ˈ ˥", None),
    ],
)
def test_nearest_keeps_to_the_sort_of_sound(segment, known, expected):
    assert nearest(segment, ipa_features(known.split())) == expected


def test_nearest_goes_by_the_ipa_whatever_features_the_known_segments_were_given():
    assert nearest("g", {"k": {"velar": 1}, "a": {"velar": -1}}) == "k"
    assert nearest("g", {"K": {"velar": 1}}) is None


def test_no_two_segments_are_identical_to_a_model():
    alike = ["ə", "ɜ", "f", "ɸ", "tʃ", "t͡ʃ", "aɪ", "ai", "ˈa", "ˌa", "e", "e̠"]
    assert len({frozenset(own.items()) for own in ipa_features(alike).values()}) == len(alike)
    users = distinguished({"p": {"lab": 1}, "b": {"lab": 1}, "a": {"lab": -1}})
    model = fitted("gcm", table("ap>apt ab>abd"), users)
    same, other = model.score(table("aap>aapt aap>aapd"))
    assert 0.5 < same < 0.9 and other > 0.1


@given(st.text("aitdnkjʃəʔçⁿʰʷʲˠːˈ˥˩7-\u0303\u0329\u032f\u0301\u0361", max_size=6))
def test_any_text_gets_signs_or_nothing(segment):
    assert all(set(own.values()) <= {1, -1} for own in ipa_features([segment]).values())
    assert nearest(segment, ipa_features(["a", "t", "˥"])) in ("a", "t", "˥", None)
