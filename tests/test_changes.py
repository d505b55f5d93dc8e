import random
from pathlib import Path

import pytest
from lexicons import table

from wugflow.data.language import read_language
from wugflow.learning.analogy.cells import Word
from wugflow.learning.analogy.changes import Changes
from wugflow.learning.analogy.circumfix import NO_PREFIX, Circumfixes, default_settings, edits
from wugflow.settings.base import WORKFLOW
from wugflow.settings.inputs import HELDOUT, TRAIN
from wugflow.settings.study import load_study

TASK = Path(__file__).parents[2] / "shared" / "data" / "sigmorphon2021"
GERMAN = "laxen>gelaxt koxen>gekoxt maxen>gemaxt anlaxen>angelaxt siNen>gesuNen bezuxen>bezuxt"


def forms(text, lemma, cell="X"):
    changes = Changes(table(text))
    return [form.replace(" ", "") for form in changes.forms(" ".join(lemma), cell, 20)]


def test_edits_turn_the_lemma_into_the_form():
    rng = random.Random(0)
    for _ in range(500):
        lemma, form = ("".join(rng.choices("abc", k=rng.randint(1, 7))) for _ in range(2))
        word = lemma
        for edit in reversed(edits(lemma, form)):
            word = edit.apply(word)
        assert word == form


def test_a_circumfix_goes_behind_a_known_particle_or_before_a_known_stem():
    assert forms(GERMAN, "anpoxen")[0] == "angepoxt"
    assert "forgekoxt" in forms(GERMAN, "forkoxen")


def test_the_halves_of_a_circumfix_combine_freely():
    assert "bezuNen" in forms(GERMAN, "beziNen")


def test_a_stem_that_begins_like_the_prefix_is_not_split():
    cell = Circumfixes([Word(*pair.split(">")) for pair in GERMAN.split()], default_settings())
    assert cell.split("geben", "gegeben")[1] == "geben"
    assert cell.split("gehoren", "gehort") == (NO_PREFIX, "gehort")


def test_templates_apply_to_new_roots():
    assert forms("katab>jiktob gadal>jigdol Samar>jiSmor", "palaf")[0] == "jiplof"


def test_no_change_that_applies_and_no_such_cell():
    assert forms("sing>sang", "walk") == []
    assert forms("sing>sang", "ring", cell="other") == []


def test_long_words_do_not_explode():
    assert 0 < len(forms("tatatatata>tototototo", "ta" * 100)) <= 20


@pytest.mark.skipif(not TASK.exists(), reason="needs the task's data")
@pytest.mark.parametrize(("language", "share"), [("eng", 0.99), ("deu", 0.97)])
def test_candidates_include_the_real_form(language, share):
    study = load_study(WORKFLOW / "studies" / "sigmorphon2021.yaml", TASK)
    rows = read_language(study.inputs[language]).rows
    changes = Changes(rows[rows["dataset"] == TRAIN].assign(weight=1.0))
    real = rows[rows["dataset"] == HELDOUT].head(2000)
    found = [row.tap2 in changes.forms(row.tap1, row.cell, 20) for row in real.itertuples()]
    assert sum(found) >= share * len(found)
