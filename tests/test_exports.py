"""Responses as experiments really leave them. Every shape here holds the same answers."""

import json

import pandas as pd
import pytest
from support import findings, read, values, write

from wugflow.errors import InputError
from wugflow.patterns.table import pattern_table
from wugflow.settings.patterns import PatternSettings

LEXICON = ["dalp|dalpen|N;PL", "mork|morken|N;PL", "gika|gikas|N;PL"]
WUGS = pd.DataFrame({"item": ["Q1", "Q2"], "lemma": "glork", "form": ["glorken", "glorks"]})
QUALTRICS = [
    "StartDate,ResponseId,Q1,Q2",
    "Start Date,Response ID,How good? - glork: glorken,How good? - glork: glorks",
    ",".join(['"{""ImportId"":""x""}"'] * 4),
    "2020,R_1,6,2",
    "2020,R_2,4,3",
]


@pytest.fixture
def export(tmp_path):
    def of(lines, wugs=None, lexicon=LEXICON, inputs=None, **measure):
        measure = {"file": write(tmp_path / "answers.csv", *lines)} | measure
        words = write(tmp_path / "lexicon", *lexicon)
        return read(words, wugs=wugs, responses={"m": measure}, **(inputs or {}))

    return of


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        (QUALTRICS, {"wide": "* - {lemma}: {form}", "columns": {"participant": "ResponseId"}}),
        ([*QUALTRICS[:2], *QUALTRICS[3:]], {"wide": "* - {lemma}: {form}"}),
        (["subject,item,rating", "1,Q1,6", "1,Q2,2", "2,Q1,4", "2,Q2,3"], {"wugs": WUGS}),
        (
            [
                "lemma,form,rating",
                "1,glork,glorken,6",
                "2,glork,glorks,2",
                "3,glork,glorken,4",
                "4,glork,glorks,3",
            ],
            {},
        ),
        (QUALTRICS, {"wide": "{item}", "wugs": WUGS, "keep": {"item": ["Q1", "Q2"]}}),
        (
            ["Timestamp,Rate [glork > glorken],Rate [glork > glorks]", "1,good,2", "2,4,3", "3,,"],
            {"wide": "*[{lemma} > {form}]", "recode": {"rating": {"good": 6}}},
        ),
        (
            ["subject,lemma,a,b,ra,rb", "1,glork,glorken,glorks,6,2", "2,glork,glorks,glorken,3,4"],
            {"columns": {"form": ["a", "b"], "rating": ["ra", "rb"]}},
        ),
        (
            [
                "lemma,form,rating,count",
                "glork,glorken,4,1",
                "glork,glorken,6,1",
                "glork,glorken,7,0",
                "glork,glorks,2,1",
                "glork,glorks,3,1",
            ],
            {},
        ),
        (
            [
                "#",
                "# 1. Who, and, what.",
                "h1,intro,Start",
                "h1,x,Start,glork,glorken",
                "h1,Choice,6,glork,glorken",
                "# More.",
                "h1,Choice,2,glork,glorks",
                "h2,Choice,4,glork,glorken",
                "h2,Choice,3,glork,glorks",
                "h2,Choice,NULL,glork,glorks",
            ],
            {
                "columns": {"participant": 1, "rating": 3, "lemma": 4, "form": 5},
                "keep": {2: "Choice"},
            },
        ),
    ],
)
def test_ratings(export, lines, settings):
    settings = settings | {"keep": {str(k): v for k, v in settings.get("keep", {}).items()}}
    language = export(lines, scale=[1, 7], aggregate="mean", **settings)
    assert values(language) == {"glorken": 5, "glorks": 2.5}
    assert values(language, "n") == {"glorken": 2, "glorks": 2}


def test_a_wide_file_says_what_it_needs(export):
    with pytest.raises(InputError, match="if each item has a column, set `wide`"):
        export(QUALTRICS, scale=[1, 7], aggregate="mean")


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_file_for_each_participant(export, tmp_path, suffix):
    (tmp_path / "raw").mkdir()
    for who, (first, second) in {"p1": (6, 2), "p2": (4, 3)}.items():
        trials = [{"trial_type": "welcome", "response": " "}] + [
            {"trial_type": "likert", "lemma": "glork", "form": form, "response": {"Q0": rating}}
            for form, rating in (("glorken", first), ("glorks", second), ("glorks", None))
        ]
        (tmp_path / "raw" / f"{who}.json").write_text(json.dumps(trials))
        frame = pd.DataFrame(trials).assign(response=[json.dumps(t["response"]) for t in trials])
        frame.iloc[:, :: 1 if who == "p1" else -1].to_csv(
            tmp_path / "raw" / f"{who}.csv", index=False
        )
    (tmp_path / "raw" / f"._p1.{suffix}").write_bytes(b"\0")
    settings = {"columns": {"rating": "response"}, "scale": [1, 7], "aggregate": "mean"}
    language = export([], file=tmp_path / "raw" / f"*.{suffix}", **settings)
    assert values(language) == {"glorken": 5, "glorks": 2.5}
    assert language.trials["participant"].tolist() == ["p1", "p1", "p2", "p2"]
    assert set(language.trials["covariate:trial_type"]) == {"likert"}
    with pytest.raises(InputError, match=rf"p1.{suffix}, (line 3|row 2): the rating 6 is outside"):
        export([], file=tmp_path / "raw" / f"*.{suffix}", **settings | {"scale": [1, 5]})


SIDES = ["1,glork,glorken,glorks", "2,glork,glorks,glorken"] * 2
OFFERED = {"columns": {"form": ["left", "right"]}}


def keyed(*keys):
    return ["subject,lemma,left,right,response", *map(",".join, zip(SIDES, keys, strict=True))]


def long(column, *marks):
    rows = [f"{n // 2},glork,{WUGS['form'][n % 2]},{mark}" for n, mark in enumerate(marks)]
    return [f"subject,lemma,form,{column}", *rows]


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        (keyed("left", "right", "right", "right"), {"wugs": WUGS}),
        (keyed("left", "Right", "right", "right"), OFFERED),
        (keyed("glorken", "Glorken", "glorks", "glorken"), OFFERED),
        (keyed(*"0111"), OFFERED | {"recode": {"response": {"0": "left", "1": "right"}}}),
        (long("chosen", *"10101001"), {}),
        (long("response", *["glorken"] * 6, "glorks", "glorks"), {}),
        (["lemma,response,count", "glork,glorken,3", "glork,glorks,1"], {}),
        (["lemma,response,n", "glork,glorken,3", "glork,glorks,1"], {"wugs": WUGS}),
        (["lemma,form,Freq", "glork,glorken,3", "glork,glorks,1"], {}),
        (["lemma,form,count,n", "glork,glorks,1,4"], {"wugs": WUGS}),
        (["lemma,form,share,n", "glork,glorken,75%,4", "glork,glorks,25%,4"], {}),
        (["lemma,left,right,share,n", "glork,glorken,glorks,5.5,4"], OFFERED | {"scale": [1, 7]}),
        (["lemma,form,share,n", "glork,glorks,25%,4"], {"wugs": WUGS, "scale": [0, 100]}),
        (["lemma,left,right,count,n", "glork,glorken,glorks,3,4"], OFFERED),
        (
            ["lemma,left,right,a,b", "glork,glorken,glorks,3,1"],
            {"columns": {"form": ["left", "right"], "count": ["a", "b"]}},
        ),
    ],
)
def test_choices(export, lines, settings):
    language = export(lines, kind="choice", **settings)
    assert values(language) == {"glorken": 0.75, "glorks": 0.25}
    assert values(language, "n") == {"glorken": 4, "glorks": 4}


def test_a_slider_between_rivals_that_change_sides(export):
    lines = [line.replace("response", "share") for line in keyed(*"7311")]
    found = export(lines, kind="choice", scale=[1, 7], **OFFERED)
    assert values(found)["glorken"] == pytest.approx((1 + 4 / 6 + 0 + 1) / 4)


def test_shares_without_n(export):
    language = export(["lemma,form,share", "glork,glorks,0.4"], WUGS, kind="choice")
    assert values(language) == {"glorken": 0.6, "glorks": 0.4}
    assert language.responses["n"].isna().all() and language.trials.empty


def test_a_form_has_a_share_in_each_pair_that_offered_it(export):
    lines = [*keyed("left", "left", "left", "None"), "3,glork,glorks,glorke,left"]
    found = export(lines, kind="choice", **OFFERED).responses
    assert found[["item", "n"]].to_numpy().tolist() == [[0, 3], [1, 3], [1, 1], [2, 1]]
    assert found["value"].tolist() == pytest.approx([2 / 3, 1 / 3, 1, 0])


@pytest.mark.parametrize(
    ("lines", "settings", "message"),
    [
        (keyed(*"fjjj"), OFFERED, "line 2: 'f' is none of the forms .* `recode`"),
        (["lemma,response", "glork,glorks"], {}, "does not say which forms"),
        (["subject,lemma,response,count", "1,glork,glorks,7"], {"wugs": WUGS}, "count: null"),
        (["lemma,response,frequency", *["glork,glorks,7"] * 2], {"wugs": WUGS}, "count: null"),
        (["lemma,response,count", "glork,glorks,7"], {}, "line 2: only one form is listed"),
        (["lemma,form,share", "glork,glorks,.4"], {"wugs": WUGS, "scale": [0, 100]}, "exceeds 1"),
        (["lemma,form,share", "glork,glorks,40", "glork,glorken,60"], {}, "line 2: .*percentages"),
        (["lemma,form,share", "glork,glorks,.4", "glork,glorken,.4"], {}, "add up to 0.80"),
        (["lemma,form,count", "glork,glorks,.4", "glork,glorken,.6"], {}, "no whole number"),
        (["who,lemma,response,n", "a,glork,glorks,9"], {"wugs": WUGS}, "count: null"),
        (keyed('"left', "left", 'left"', "left"), OFFERED, "line 2: a quote opens here"),
        (long("chosen", *"11"), {}, "more than one chosen"),
    ],
)
def test_choices_that_would_be_misread(export, lines, settings, message):
    with pytest.raises(InputError, match=message):
        export(lines, kind="choice", **settings)


def typed(lemma, *answers):
    quoted = (answer.replace('"', '""') for answer in answers)
    return ["subject,lemma,response", *(f'{n},{lemma},"{a}"' for n, a in enumerate(quoted))]


@pytest.mark.parametrize(
    ("lexicon", "lemma", "form", "answers"),
    [
        (LEXICON, "glork", "glorks", ["glorks.", "“Glorks”!", "'glorks'", "GLORKS?", "«glorks»。"]),
        (["don't|don'ts|PL"], "glork", "glork's", ["glork’s", "'glork's'"]),
        (["bıka|bıkalar|PL"], "ilmep", "ilmepler", ["İlmepler", "Ilmepler", "İLMEPLER"]),
        (["bıka|bıkalar|PL"], "ırtap", "ırtaplar", ["Irtaplar", "IRTAPLAR"]),
        (["λόγος|λόγοι|PL"], "πάγα", "πάγες", ["ΠΆΓΕΣ", "Πάγες;"]),
        (["maß|maße|PL"], "gaß", "gaße", ["GASSE", "Gaße"]),
        (["dəlp|dəlplər|PL", "NA|NA|PL"], "gəlk", "gəlklər", ["Gəlklər", "GƏLKLƏR"]),
        (["dɔlp|dɔlps|PL"], "gɔlk", "gɔlks", ["Gɔlks", "ɡɔlks."]),
        (["bär|bären|PL"], "bast", "bäste", ['{"Q0":"B\\u00e4ste "}', '{"Q0": "\\"Bäste\\""}']),
        (["λόγος|λόγοι|PL"], "τάρα", "τάρες", ["ΤΑΡΕΣ"]),
        (["braț|brați|PL"], "drat", "drați", ["draţi", "Draţi"]),
        (["nul|nuls|PL"], "nul", "null", ["null"]),
    ],
)
def test_typed_answers_match_whatever_the_keyboard_did(export, lexicon, lemma, form, answers):
    wugs = pd.DataFrame({"lemma": lemma, "form": [form, lemma + "a"]})
    language = export(typed(lemma, *answers), wugs, lexicon, kind="production")
    assert values(language)[form] == 1 and values(language, "n")[form] == len(answers)


def test_letters_that_differ_are_not_taken_for_one(export):
    wugs = pd.DataFrame({"lemma": "gaß", "form": ["gaße", "gaßen"]})
    language = export(typed("gaß", "gasse", "gaße"), wugs, ["maß|maße|PL"], kind="production")
    assert values(language)["gaße"] == 0.5


def test_answers_in_spelling_to_wugs_in_sounds(export):
    words = {"lemma": "glɔk", "form": ["glɔks", "glɔk"], "spelling": "glork"}
    wugs = pd.DataFrame(words | {"spelled form": ["glorks", "glork"]})
    lines = typed("Glork", "Glorks", "glorks", "glork", "glorx")
    language = export(lines, wugs, ["dɔlp|dɔlps|PL"], kind="production")
    assert values(language) == {"glɔks": 0.5, "glɔk": 0.25}


def test_productions_list_their_own_forms_and_teach_no_model(export):
    lines = typed("glork", "Glorks", "glorks.", "glorken", "glorken", "glorx", "null", "glorks")
    language = export([*lines, "9,zib,zibs"], kind="production")
    assert values(language) == {"glorken": 2 / 6, "glorks": 3 / 6}
    assert findings(language)["lemmas with no form that enough people gave"].detail == "zib"
    assert len(export(lines, kind="production", min_people=1).items) == 3
    settings = PatternSettings(coverage=0.01, variables=1)
    alone = pattern_table(language.rows.query("dataset == 'train'").copy(), settings)[1]
    assert pattern_table(language.rows, settings)[1].equals(alone)


def test_each_measure_of_productions_adds_its_forms(tmp_path):
    counted = write(tmp_path / "a", "lemma|response|count|n", "zib|zibs|9|10", "zib|zbis|1|10")
    files = {"a": counted, "b": write(tmp_path / "b", *typed("zib", "zibe", "zibe"))}
    for order in ("ab", "ba"):
        measures = {name: {"file": files[name], "kind": "production"} for name in order}
        items = read(write(tmp_path / "x", *LEXICON), responses=measures).items
        assert items["form"].tolist() == ["zibe", "zibs"] and items["produced"].all()


def test_many_other_columns_of_a_wide_file_are_not_repeated(export):
    timings = ",".join(f"t{n}" for n in range(200))
    lines = [f"{timings},age,glork - glorks", "0," * 200 + "30,5"]
    language = export(
        lines, wide="{lemma} - {form}", scale=[1, 7], aggregate="mean", covariates="age"
    )
    assert language.trials["covariate:age"].tolist() == ["30"] and language.trials.shape[1] < 60
    assert findings(language)["columns not kept"].number == 150


def test_productions_add_the_lemmas_that_nobody_rated(tmp_path):
    rated = write(tmp_path / "r", "lemma|form|rating|class", "zib|zibs|1|s", "zib|ziben|2|en")
    lines = [*typed("glork", "glorks", "glorks"), *typed("zib", "zibe", "zibe", "zibs")[1:]]
    measures = {"p": {"file": write(tmp_path / "p", *lines), "kind": "production"}}
    measures["r"] = {"file": rated, "scale": [1, 5]}
    language = read(write(tmp_path / "x", *LEXICON), responses=measures)
    assert language.items["form"].tolist() == ["zibs", "ziben", "glorks"]
    assert language.responses["class"].tolist() == ["", "", "", "s", "en"]


def test_a_property_that_differs_between_participants_makes_items(export):
    lexicon = ["lemma|form|tag|gender", "dalp|dalpen|PL|die", "gika|gikas|PL|das"]
    answers = ["die,glorken", "die,glorken", "das,glorks", "das,glorken"]
    lines = ["lemma,article,response", *(f"glork,{answer}" for answer in answers)]
    settings = {"kind": "production", "inputs": {"properties": ["gender"]}}
    language = export(lines, WUGS, lexicon, columns={"gender": "article"}, **settings)
    found = language.responses.join(
        language.items.set_index("id")[["form", "property:gender"]], on="item"
    )
    assert found[["property:gender", "form", "value"]].to_numpy().tolist() == [
        ["das", "glorken", 0.5],
        ["das", "glorks", 0.5],
        ["die", "glorken", 1],
        ["die", "glorks", 0],
    ]
    with pytest.raises(InputError, match="differ only in gender"):
        export(
            lines,
            language.items.assign(gender=language.items["property:gender"]),
            lexicon,
            **settings,
        )


def test_ratings_from_1_to_5_are_not_taken_for_the_tasks(export):
    lines = [f"glork{c}|glork{c}s|N;PL|{1 + n % 5}" for n, c in enumerate("abcdefghijklmnopqrst")]
    for scale in (None, "task"):
        with pytest.raises(InputError, match="all ratings lie between 1 and 5"):
            export(lines, scale=scale)
    assert len(export(lines, scale=[0, 7]).responses) == 20
