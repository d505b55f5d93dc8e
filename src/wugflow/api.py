"""The Python interface. Wherever a table is taken, it may be a DataFrame, a file's path, or a
mapping with `file` and the options that a study file would give it (docs/inputs.md)."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wugflow.data.conventions import ITEM
from wugflow.data.files import blob_id, files_of
from wugflow.data.language import read_language, read_wugs
from wugflow.data.systems import system_scores
from wugflow.data.tables import read_table
from wugflow.errors import InputError, suggest
from wugflow.layout import REQUESTS, LanguageFolder
from wugflow.patterns.audit import flag_fallbacks
from wugflow.patterns.inventory import written
from wugflow.patterns.table import apply_patterns
from wugflow.patterns.table import find_patterns as _find_patterns
from wugflow.scoring.design import most_disputed, rivals
from wugflow.scoring.scores import first_rows, score_items
from wugflow.scoring.trained import Trained, score_columns
from wugflow.settings.base import defaults
from wugflow.settings.inputs import Inputs, Measure, Source
from wugflow.settings.models import MODELS, ModelSpec
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.study import as_list, load_study
from wugflow.settings.validation import validate
from wugflow.stages.patterns import patterns as _patterns_stage
from wugflow.stages.plan import Plan, patterns_request, read_request, train_request
from wugflow.stages.read import read as _read_stage
from wugflow.stages.train import train as _train_stage

Place = str | Path
TableLike: TypeAlias = pd.DataFrame | Place | Mapping[str, Any]
_RANKERS = ("speaker", "mgl", "m2", "gcm", "m4")


def check(data: Place | None = None, study: Place | None = None) -> pd.DataFrame:
    """The audit of each language of a data folder, a study file, or both. Faults raise."""
    plan = Plan(load_study(study, data))
    parts = []
    for name, inputs in plan.study.inputs.items():
        language = read_language(inputs, plan.read(name)["unofficial"])
        flag_fallbacks(_find_patterns(language.rows, plan.settings.patterns)[0], language.audit)
        for system, sources in plan.study.systems(name).items():
            system_scores(system, sources, language.rows, language.conventions)
        cells = plan.settings.accuracy.cells
        for tag in cells if isinstance(cells, list) else ():
            language.conventions.known_cell(tag, "accuracy.cells")
        parts.append(language.audit.table())
    return (
        pd.concat(parts, keys=plan.study.inputs, names=["language", None])
        .reset_index(0)
        .reset_index(drop=True)
    )


def find_patterns(
    lexicon: TableLike,
    *,
    variables: int | None = None,
    coverage: float | None = None,
    **inputs: Any,
) -> pd.DataFrame:
    """A row for each row of the lexicon, with its TAP, BAP and FAP.

    `inputs` are a language's other settings. `attrs["audit"]` of the result says what was read.
    """
    settings = _pattern_settings(variables=variables, coverage=coverage)
    language = read_language(validate(Inputs, {"lexicon": lexicon, "holdout": 0} | inputs))
    table = _find_patterns(language.rows, settings)[0]
    table.attrs["audit"] = language.audit.line()
    return table


def train(
    lexicon: TableLike,
    model: str,
    *,
    results: Place,
    language: str,
    settings: Mapping[str, Any] | None = None,
    patterns: Mapping[str, Any] | None = None,
    seed: int | None = None,
    **inputs: Any,
) -> None:
    """Train a model without Snakemake, into a folder that the functions below can use."""
    if model not in MODELS:
        raise InputError(f"There is no model {model!r}. {suggest(model, MODELS)}")
    if (Path(results) / REQUESTS).exists():
        raise InputError(f"{results} belongs to a run of the workflow. Choose another folder.")
    chosen = validate(MODELS[model].settings, defaults()[model] | dict(settings or {}), (model,))
    spec = ModelSpec(
        kind=model, settings=chosen.model_dump(), seed=defaults()["seed"] if seed is None else seed
    )
    checked = validate(Inputs, {"lexicon": lexicon, "holdout": defaults()["holdout"]} | inputs)
    paths = [
        p for source in checked.sources() if source.frame is None for p in files_of(source.file)
    ]
    folder = LanguageFolder(Path(results), language)
    _read_stage(folder, read_request(checked, [[p.name, blob_id(p)] for p in paths], {}), checked)
    _patterns_stage(folder, patterns_request(_pattern_settings(**(patterns or {}))))
    _train_stage(folder, model, train_request(spec))


def score(
    wugs: TableLike,
    *,
    results: Place,
    model: str,
    language: str | None = None,
    tag: str | None = None,
) -> pd.DataFrame:
    """`lemma`, `form`, `tag` and `score` for each wug, in order and with a DataFrame's index."""
    trained = Trained(Path(results), language)
    rows, index = _wug_rows(trained, wugs, tag)
    scores = score_items(trained.models([model])[model], rows)["score"]
    return first_rows(rows)[ITEM].assign(score=scores).set_axis(index)


def evaluate(
    ratings: TableLike,
    scores: Mapping[str, TableLike],
    *,
    resamples: int | None = None,
    **measure: Any,
) -> pd.DataFrame:
    """A row for each named table of scores. `measure` has the ratings' `scale`, `aggregate`, …"""
    # Only this function needs SciPy, which takes long to import.
    from wugflow.evaluation.files import compare_files

    if not isinstance(scores, Mapping):
        raise InputError('Give each table of scores a name, as in {"my model": table}.')
    source = dict(ratings) if isinstance(ratings, Mapping) else {"file": ratings}
    return compare_files(
        validate(Measure, source | measure),
        {name: validate(Source, table) for name, table in scores.items()},
        resamples or defaults()["evaluation"]["resamples"],
    )


def inflect(
    lemma: str,
    *,
    results: Place,
    tag: str | None = None,
    language: str | None = None,
    models: Sequence[str] | None = None,
    known: Mapping[str, str] | None = None,
    top: int = 10,
) -> pd.DataFrame:
    """The likely forms of a lemma, with each model's score. They are ranked by the first model.

    `known` gives the lemma's form for each tag in the language's `predict_from`.
    """
    trained = Trained(Path(results), language)
    query = Source(file=Path("the lemma"), frame=pd.DataFrame([{"lemma": lemma, **(known or {})}]))
    rows = trained.candidates(trained.entries(read_table(query, ["lemma"]), tag))
    if rows.empty:
        raise InputError(
            f"No change in the lexicon applies to {lemma!r}. Write it as its lemmas are."
        )
    scores = score_columns(trained.models(models, rows["cell"].unique()), rows)
    if not models:
        scores = scores[list(dict.fromkeys([*(m for m in _RANKERS if m in scores), *scores]))]
    if not trained.inflects(scores.columns[0]):
        raise InputError(
            f"{scores.columns[0]} does not choose among forms. Name another model first."
        )
    forms = pd.concat([first_rows(rows)[ITEM], scores], axis=1)
    return forms.sort_values(
        scores.columns[0], ascending=False, kind="stable", ignore_index=True
    ).head(top)


def explain(
    wugs: TableLike,
    *,
    results: Place,
    language: str | None = None,
    models: Sequence[str] | None = None,
    tag: str | None = None,
) -> pd.DataFrame:
    """Each wug's BAP, FAP and scores, with the MGL's rule and the words for and against it."""
    trained = Trained(Path(results), language)
    rows, index = _wug_rows(trained, wugs, tag)
    items = first_rows(rows)
    loaded = trained.models(models, rows["cell"].unique())
    patterns = items[ITEM].assign(bap=written(items, "bap"), fap=written(items, "fap"))
    reasons = [model.explain(items).add_prefix(f"{name}_") for name, model in loaded.items()]
    return pd.concat(
        [patterns, items["fap_fallback"], score_columns(loaded, rows), *reasons], axis=1
    ).set_axis(index)


def design(
    lemmas: TableLike | list[str],
    *,
    results: Place,
    models: Sequence[str],
    n: int | None,
    tag: str | None = None,
    language: str | None = None,
    forms: int = 2,
) -> pd.DataFrame:
    """`n` nonce lemmas with `forms` rival forms each, on which the models disagree most.

    With `n=None` all usable lemmas are returned, the most useful first.
    """
    names = list(dict.fromkeys(as_list(models)))
    if len(names) < 2 or (n is not None and n < 1) or forms < 1:
        raise InputError("Name at least two models, and ask for at least one lemma and form.")
    trained = Trained(Path(results), language)
    lemmas = pd.DataFrame({"lemma": lemmas}) if isinstance(lemmas, list | pd.Series) else lemmas
    table = read_table(validate(Source, lemmas), ["lemma"], positions=["lemma"])
    rows = trained.candidates(trained.entries(table, tag))
    items = pd.concat([first_rows(rows), score_columns(trained.models(names), rows)], axis=1)
    real = pd.concat([trained.lexicon["tap1"], trained.lexicon["tap2"]]).unique()
    once = items["query"] == items.groupby("tap1")["query"].transform("min")
    items = items[once & ~items["tap1"].isin(real) & ~items["tap2"].isin(real)]
    chosen = most_disputed(rivals(items, names, forms), names, n)
    # A form is built from the lemma's segments as they were read, so the lemma must match.
    chosen["lemma"] = chosen["tap1"].map(trained.conventions.transcription.written)
    return chosen[[*ITEM, *names, "disagreement", "favours"]]


def _wug_rows(trained: Trained, wugs: TableLike, tag: str | None) -> tuple[pd.DataFrame, pd.Index]:
    """Wugs with their patterns, and the index by which results align with the caller's rows."""
    source = validate(Source, wugs)
    table = read_wugs(source)
    lines = table.grid.index
    index = pd.RangeIndex(len(lines)) if source.frame is None else source.frame.index[lines - 1]
    return apply_patterns(trained.entries(table, tag), trained.saved), index


def _pattern_settings(**given: Any) -> PatternSettings:
    stated = {name: value for name, value in given.items() if value is not None}
    return validate(PatternSettings, defaults()["patterns"] | stated)
