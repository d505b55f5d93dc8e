import pytest
from support import SHARED, findings, needs_shared, read, write

from wugflow.errors import InputError


@pytest.fixture
def study(tmp_path):
    lexicon = write(tmp_path / "nouns", "hund|hunde|N;PL", "bär|bären|N;PL", "maß|maße|N;PL")
    wugs = write(tmp_path / "wugs", "lemma|form", "bund|bunde", "bund|bunden", "mär|märe")

    def run(*lines, **measure):
        file = write(tmp_path / "answers", *lines)
        return read(lexicon, wugs=wugs, responses={"m": {"file": file, **measure}})

    return run


RATINGS = [
    "Subject|lemma|form|rating|native|catch",
    "1|bund|bunde|1|yes|0.9",
    "2|Bund|Bunde|2|yes|1",
    "3|bund|bunde|5|Yes|0.5",
    "4|bund|bunde|5|no|1",
    "1|mär|märe|4|yes|0.9",
    "2|mär|märe||yes|1",
]


@pytest.mark.parametrize(
    ("measure", "values"),
    [
        ({"aggregate": "mean"}, [3.25, 4]),
        ({"aggregate": "median"}, [3.5, 4]),
        ({"aggregate": "median", "keep": {"native": "yes"}}, [2, 4]),
        ({"aggregate": "mean", "drop": {"subject": [3, 4]}}, [1.5, 4]),
        ({"aggregate": "median", "at_least": {"catch": 0.8}}, [2, 4]),
    ],
)
def test_ratings_by_participant(study, measure, values):
    language = study(*RATINGS, scale=[1, 5], **measure)
    assert language.responses["item"].tolist() == [0, 2]
    assert language.responses["value"].tolist() == values
    assert findings(language)["blank responses"].detail == "answers line 7"
    assert findings(language)["wugs without a response"].number == 1


@pytest.mark.parametrize(
    ("extra", "measure", "message"),
    [
        ([], {"aggregate": "mean"}, "state the scale"),
        ([], {"scale": [1, 5]}, "Set `aggregate`"),
        ([], {"scale": [1, 5], "aggregate": "mean", "keep": {"native": "yess"}}, "no row has"),
        (["1|mär|mären|2|yes|1"], {"scale": [1, 5], "aggregate": "mean"}, "line 8: .* not among"),
    ],
)
def test_what_would_give_a_wrong_number_is_an_error(study, extra, measure, message):
    with pytest.raises(InputError, match=message):
        study(*RATINGS, *extra, **measure)


def test_participants_under_an_unknown_header_are_not_taken_for_items(study):
    with pytest.raises(InputError, match="several ratings for most items"):
        study(RATINGS[0].replace("Subject", "person"), *RATINGS[1:], scale=[1, 5])


def test_productions_become_rates(study):
    typed = ["1|bund| Bunde ", "2|bund|bun de", "3|bund|BUNDEN", "4|bund|die Bunds", "5|bund|"]
    lines = ["participant|lemma|response", *typed, "1|mär|ma\u0308re"]
    language = study(*lines, kind="production")
    assert language.responses["value"].tolist() == [0.5, 0.25, 1]
    assert findings(language)["responses that match no form"].detail.endswith("die Bunds")
    with pytest.raises(InputError, match="line 5: 'die Bunds' is none of the forms"):
        study(*lines, kind="choice")
    with pytest.raises(InputError, match="only blank responses"):
        study(lines[0], "1|bund|", kind="production")


def test_capitals_keep_wugs_apart_where_they_are_sounds(tmp_path):
    lexicon = write(tmp_path / "sampa", "sIN|s{N|PST", "wIS|wISt|PST", "ki:p|kEpt|PST")
    lines = ["participant|lemma|form|rating", "1|pIS|pISt|1", "1|pIs|pIst|5"]
    measure = {"file": write(tmp_path / "ratings", *lines), "scale": [1, 5], "aggregate": "mean"}
    assert read(lexicon, responses={"m": measure}).responses["value"].tolist() == [1, 5]


def test_forced_choices_become_rates(study):
    lines = [
        "participant|lemma|choice",
        "1|bund|bunde",
        "2|bund|bunde",
        "3|bund|bunden",
        "4|bund|bunde",
    ]
    assert study(*lines, kind="choice").responses["value"].tolist() == [0.75, 0.25]


def test_responses_count_once_and_follow_the_studys_filters_and_segments(tmp_path):
    rows = ["1|w|z ɪ t|z ɪ t ɪ d|2", "2|w|z ɪ t|z ɪ t ɨ d|4", "2|instruction|||"]
    file = write(tmp_path / "r", "participant|trial|lemma|form|rating", *rows)
    source = {"file": file, "keep": {"trial": "w"}}
    measure = source | {"scale": [1, 5], "aggregate": "mean"}
    study = {"responses": {"m": measure}, "tag": "V;PST", "same_segments": {"ɨ": "ɪ"}}
    for wugs in (None, source):
        assert read(wugs=wugs, **study).responses[["n", "value"]].to_numpy().tolist() == [[2, 3]]
    write(file, "participant|trial|lemma|form|rating", "1|w|z æ|z æ t ʃ|1", "2|w|z æ|z æ tʃ|5")
    with pytest.raises(InputError, match=r"line 3: .* is spaced otherwise"):
        read(**study)


def test_proportions_are_not_taken_for_the_tasks_scale(tmp_path):
    file = write(tmp_path / "r", *(f"{c} ɪ p|{c} ɪ p t|V;PST|0.5" for c in "bfgvz"))
    with pytest.raises(InputError, match="no rating exceeds 1"):
        read(responses={"m": file})


def test_classes_and_the_first_of_each(study):
    lines = ["lemma|form|rating|class", "bund|bunde|1|Irr", "bund|bunden|2|irr", "mär|märe|3|reg"]
    found = study(*lines, scale=[1, 5], first_in_class=True, classes={"irr": "irregular"}).responses
    assert found[["value", "class"]].to_numpy().tolist() == [[1, "irregular"], [3, "reg"]]


@needs_shared
def test_the_tasks_individual_ratings_give_its_medians():
    data = SHARED / "data" / "sigmorphon2021"
    medians = read(data / "deu.train", responses={"r": data / "deu.judgements.dev"}).responses
    individual = {"file": data / "deu.judgements.individual.dev", "keep": {"isreal": 0}}
    individual |= {"scale": [0, 7], "aggregate": "median", "drop": {"form": "gəhoːnən"}}
    found = read(data / "deu.train", wugs=data / "deu.judgements.dev", responses={"r": individual})
    assert len(found.responses) == 149
    expected = medians["value"][found.responses["item"]]
    assert found.responses["value"].to_numpy() == pytest.approx(expected.to_numpy())
