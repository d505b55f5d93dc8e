"""From a lexicon to the wugs of an experiment, and to its lists."""

import logging
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from wugflow.api import Place, TableLike, wug_columns
from wugflow.columns import PROPERTY, prefixed
from wugflow.data.items import known_tags
from wugflow.errors import InputError
from wugflow.evaluation.wording import listed
from wugflow.patterns.classes import change_classes
from wugflow.patterns.table import apply_patterns
from wugflow.scoring.scores import by_item, score_columns
from wugflow.scoring.trained import Code, Trained
from wugflow.settings.inputs import Source
from wugflow.settings.study import as_list
from wugflow.settings.validation import validate
from wugflow.stimuli import lists as listing
from wugflow.stimuli.contrast import Contrast
from wugflow.stimuli.nonce import MAX_WORDS, avoided, new_lemmas, patterns_of, several, source_of
from wugflow.stimuli.selection import evenly_spread, most_disputed, rivals, shares
from wugflow.stimuli.words import RealWords, sound

log = logging.getLogger(__name__)
POOL, POOL_FOR_EACH = 1000, 20
"""How many lemmas are made to choose from: at least, and for each that is wanted."""


def design(
    lemmas: TableLike | list[str] | None = None,
    *,
    results: Place,
    models: Sequence[str] = (),
    n: int | None,
    tag: str | None = None,
    language: str | None = None,
    forms: int | None = None,
    contrast: str | Sequence[str] = (),
    spread: str | None = None,
    kind: str = "rating",
    syllables: int | Sequence[int] = (),
    pattern: str | Sequence[str] = (),
    avoid: TableLike | Sequence[TableLike] = (),
    known: Mapping[str, str] | None = None,
    vowels: str | None = None,
    lists: Place | None = None,
    per_list: int | None = None,
    all_forms: bool = False,
    seed: int = 0,
    code: Code = (),
) -> pd.DataFrame:
    """`n` nonce lemmas with their rival forms: those on which the `models` disagree most, or else
    ones that `spread` evenly over that model's predictions. With `n=None`, all that are usable.

    Without `lemmas` they are made as by `nonce`. The rivals follow a `contrast`, such as
    "lakik > lakok, lakom", or else are the two, or so many `forms`, that the models like best.
    `lists` is a new folder for the counterbalanced lists. `attrs["audit"]` says what was done.
    """
    names = list(dict.fromkeys([*(as_list(models) or ()), *([spread] if spread else ())]))
    if len(names) < 2 and not spread:
        raise InputError("Name at least two models, or one whose predictions to `spread` over.")
    if lemmas is not None and (syllables or pattern or known):
        raise InputError("`syllables`, `pattern` and `known` shape new lemmas. Give no list.")
    if n is not None and n < 1:
        raise InputError("Ask for at least one lemma.")
    if not lists and (per_list or all_forms):
        raise InputError("`per_list` and `all_forms` shape the lists. Name a folder for `lists`.")
    listing.check_layout(kind, per_list, all_forms)
    trained = Trained(Path(results), language, code)
    real = RealWords(trained, tag, known or {}, vowels)
    if lists:
        listing.check_folder(Path(lists), list(real.conventions.properties))
    held = Contrast(several(contrast), real) if contrast else None
    forms = _number_of_forms(forms, held, kind)
    loaded, unwanted, notes = trained.models(names), avoided(real, avoid), []
    if lemmas is None:
        patterns = patterns_of(real, pattern) or (held.patterns if held else [])
        made = _pool(real, patterns, syllables, unwanted, seed, held, n)
        lemmas = pd.DataFrame({"lemma": made, "tag": real.tag, **(known or {})})
        notes.append(source_of(real))
    lemmas = pd.DataFrame({"lemma": lemmas}) if isinstance(lemmas, list | pd.Series) else lemmas
    queries = trained.wugs(validate(Source, lemmas), tag, forms=False)
    rows = _contrasted(queries, held, real) if held else trained.candidates(queries)
    rows = _each_lemma_once(rows)
    items = pd.concat([by_item(rows), score_columns(loaded, rows)], axis=1)
    logarithms = {name: model.logarithms for name, model in loaded.items()}
    items = _all_new(items if held else rivals(items, logarithms, forms), real.taken | unwanted)
    if (usable := items["query"].nunique()) < (n or 1):
        raise InputError(
            f"Only {usable} of the lemmas are no real words and have enough rival forms. "
            "Allow more lemmas, or ask for fewer."
        )
    predictions = items[names] if kind == "rating" else shares(items, logarithms).fillna(1 / forms)
    chosen = _choose(items, predictions, spread, n)
    notes += [f"The rivals are {listed(held.classes)}."] if held else []
    notes.append(f"Chose {chosen['query'].nunique():,} of {usable:,} usable lemmas.")

    # A form is built from the lemma's segments as they were read, so the lemma must match.
    chosen["lemma"] = trained.written(chosen["tap1"], chosen["lemma"])
    chosen["class"] = chosen["class"] if held else change_classes(chosen)
    reasons = ["prediction"] if spread else ["disagreement", "favours"]
    wugs = wug_columns(chosen).join(chosen[["class", *names, *reasons]])
    if lists:
        words = [column for column in wug_columns(chosen) if column != "form"]
        # Dealing in this order gives each list as many lemmas that favour each model.
        ordered = wugs if spread else wugs.sort_values("favours", kind="stable")
        ordered = listing.numbered(ordered, words, kind)
        trials = listing.counterbalanced(ordered, words, kind, per_list, all_forms, seed)
        listing.write_lists(ordered.drop(columns=reasons), trials, Path(lists))
        count = trials["group"].max()
        notes.append(f"Wrote {count} list{'s' * int(count > 1)} to {lists}.")
    wugs.attrs["audit"] = " ".join(notes)
    return wugs


def _number_of_forms(forms: int | None, held: Contrast | None, kind: str) -> int:
    if held and forms not in (None, len(held.classes)):
        raise InputError("The contrast says how many forms there are. Leave out `forms`.")
    forms = len(held.classes) if held else 2 if forms is None else forms
    if forms < (least := 1 if kind == "rating" else 2):
        raise InputError(f"A {kind} needs {least} or more forms for each lemma. Ask for more.")
    return forms


def _pool(
    real: RealWords,
    patterns: list[str],
    syllables: int | Sequence[int],
    unwanted: set[str],
    seed: int,
    held: Contrast | None,
    n: int | None,
) -> pd.Series:
    if (size := max(POOL, POOL_FOR_EACH * (n or 0))) > MAX_WORDS:
        raise InputError(
            f"Ask for at most {MAX_WORDS // POOL_FOR_EACH:,} lemmas, or list your own."
        )
    if tags := known_tags(real.conventions):
        raise InputError(
            f"The models also need each wug's form in {tags[0]}, which cannot be made up. Add a "
            "column for it to the lemmas from `nonce`, and give that list."
        )
    made = islice(new_lemmas(real, patterns, syllables, unwanted, seed), POOL_FOR_EACH * size)
    if not (words := list(islice(filter(held.rivals, made) if held else made, size))):
        raise InputError(
            "No new lemma could be made that has the rivals. Loosen the pattern and the "
            "syllables, or give the contrast another example."
        )
    return real.written(words)


def _contrasted(queries: pd.DataFrame, held: Contrast, real: RealWords) -> pd.DataFrame:
    """Items to score, as `Trained.candidates` gives them, with each rival's `class`."""
    if (queries["cell"] != real.conventions.cell(real.tag)).any():
        raise InputError(f"The contrast is in {real.tag}. List only lemmas with that tag.")
    lemmas, alphabet = by_item(queries), real.alphabet
    found = [
        (query, alphabet.decode(form), name)
        for query, lemma in lemmas["tap1"].items()
        for form, name in zip(held.rivals(alphabet.encode(lemma)), held.classes, strict=False)
    ]
    if not found:
        raise InputError(f"None of the lemmas takes {listed(held.classes)}. List others.")
    forms = pd.DataFrame(found, columns=["query", "tap2", "class"]).reset_index(names="id")
    if len(left := lemmas["lemma"].drop(forms["query"])):
        log.warning("The contrast does not apply to %d lemmas: %s", len(left), ", ".join(left[:10]))
    asked = queries[["lemma", "tag", "tap1", "cell", "source", *prefixed(PROPERTY, queries)]]
    rows = forms.merge(asked.assign(query=queries["id"]), on="query")
    rows = apply_patterns(rows, real.trained.stored.candidates)
    return rows.assign(form=real.trained.written(rows["tap2"], rows["lemma"]))


def _each_lemma_once(rows: pd.DataFrame) -> pd.DataFrame:
    items = by_item(rows)
    first = items.groupby(["tap1", "cell", *prefixed(PROPERTY, items)])["query"].transform("min")
    return rows[rows["query"].isin(first)]


def _all_new(items: pd.DataFrame, taken: set[str]) -> pd.DataFrame:
    """A lemma goes if any of its rivals is a real word, or it would be left with unlikely ones."""
    known = [sound(a) in taken or sound(b) in taken for a, b in items[["tap1", "tap2"]].to_numpy()]
    return items[~items["query"].isin(items.loc[known, "query"])]


def _choose(
    items: pd.DataFrame, predictions: pd.DataFrame, spread: str | None, n: int | None
) -> pd.DataFrame:
    if spread:
        return evenly_spread(items, predictions[spread], n)
    if "class" in items:
        # The verdict asks which words take which rival, not which rival is better on the whole.
        predictions = predictions - predictions.groupby(items["class"]).transform("mean")
    return most_disputed(items, predictions, n)
