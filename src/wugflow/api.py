"""The Python interface. Wherever a table is taken, it may be a DataFrame, a file's path, or a
mapping with `file` and the options that a study file would give it (docs/inputs.md). `code` is the
class of a model of your own, or its name as in a study, or a list of those."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wugflow.columns import ITEM, PROPERTY, SPELLINGS, prefixed
from wugflow.data.audit import Audit
from wugflow.data.language import read_language
from wugflow.data.preparation import prepared
from wugflow.data.systems import system_scores
from wugflow.data.without_lexicon import read_scored
from wugflow.errors import InputError, suggest
from wugflow.layout import PREPARED
from wugflow.learning.lexicon import entries_of
from wugflow.patterns.audit import flag_fallbacks
from wugflow.patterns.inventory import written
from wugflow.patterns.table import apply_patterns, pattern_table
from wugflow.reruns.guard import check_results, claim
from wugflow.scoring.scores import by_item, reasons, score_columns
from wugflow.scoring.trained import Code, Trained
from wugflow.settings.base import defaults
from wugflow.settings.evaluation import EvaluationSettings
from wugflow.settings.inputs import Inputs, Measure, Source
from wugflow.settings.kinds import kind_of
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.specs import model_spec, refuse_missing_packages, refuse_unknown_properties
from wugflow.settings.study import as_list, load_study
from wugflow.settings.validation import validate
from wugflow.stages.job import run_step
from wugflow.stages.plan import preparing, training
from wugflow.stages.read import unofficial_files

Place = str | Path
TableLike: TypeAlias = pd.DataFrame | Place | Mapping[str, Any]
_RANKERS = ("speaker", "maxent", "mgl", "m2", "gcm", "m4")


def check(data: Place | None = None, study: Place | None = None) -> pd.DataFrame:
    """The audit of each language of a data folder, a study file, or both. Faults raise."""
    loaded = load_study(study, data)
    settings, audits = loaded.settings, []
    for name, inputs in loaded.inputs.items():
        language = read_language(prepared(inputs), unofficial_files(inputs, loaded.official(name)))
        audit, conventions = language.audit, language.conventions
        table = pattern_table(language.rows, settings.patterns)[0]
        flag_fallbacks(table, audit)
        for view in {spec.view.key: spec.view for spec in loaded.specs(name)}.values():
            if view.min_count or view.weighting != "types":
                entries_of(table, view)
        for system, sources in loaded.systems(name).items():
            system_scores(system, sources, language.items, conventions, audit)
        for tag in settings.accuracy.cells if isinstance(settings.accuracy.cells, list) else ():
            conventions.known_cell(tag, "accuracy.cells")
        audits.append(audit.table())
    stacked = pd.concat(audits, keys=loaded.inputs, names=["language", None])
    return stacked.reset_index(0).reset_index(drop=True)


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
    table = pattern_table(language.rows, settings)[0].drop(columns=["id", "learnt"])
    empty = [name for name in ("count", "share") if table[name].isna().all()]
    table = table.drop(columns=empty + [name for name in SPELLINGS if (table[name] == "").all()])
    table.attrs["audit"] = language.audit.line()
    return table


def train(
    lexicon: TableLike,
    model: str | type,
    *,
    results: Place,
    language: str,
    name: str | None = None,
    settings: Mapping[str, Any] | None = None,
    patterns: Mapping[str, Any] | None = None,
    seed: int | None = None,
    **inputs: Any,
) -> None:
    """Train a model without Snakemake, into a folder that the functions below can use.

    One of your own is stored under `name`, which is by default its class's in small letters.
    """
    kind = kind_of(model)
    name = name or kind.name.rpartition(":")[2].lower()
    refuse_missing_packages(kind, ())
    results = Path(results)
    if (results / PREPARED).exists() or (results / ".requests").exists():
        raise InputError(f"{results} belongs to a run of the workflow. Choose another folder.")
    checked = validate(Inputs, {"lexicon": lexicon, "holdout": defaults()["holdout"]} | inputs)
    layers = [((name,), settings or {})]
    refuse_unknown_properties(settings or {}, checked.properties, (name,))
    spec = model_spec(kind, defaults() | ({} if seed is None else {"seed": seed}), checked, layers)
    steps = preparing(language, checked, _pattern_settings(**(patterns or {})), [spec], {})
    steps.append(training(language, name, spec, kind))
    check_results(results, steps, [file for step in steps for file in step.user_files()])
    with claim(results):
        for step in steps:
            run_step(results, step, model if isinstance(model, type) else None)


def score(
    wugs: TableLike,
    *,
    results: Place,
    model: str,
    language: str | None = None,
    tag: str | None = None,
    code: Code = (),
) -> pd.DataFrame:
    """`lemma`, `form`, `tag` and `score` for each wug, in order and with a DataFrame's index."""
    trained = Trained(Path(results), language, code)
    rows, index = _wug_rows(trained, wugs, tag)
    scores = score_columns(trained.models([model]), rows)[model]
    return wug_columns(by_item(rows)).assign(score=scores).set_axis(index)


def evaluate(
    ratings: TableLike,
    scores: Mapping[str, TableLike],
    *,
    wugs: TableLike | None = None,
    properties: Sequence[str] = (),
    logarithms: Sequence[str] = (),
    table: str = "evaluation",
    resamples: int | None = None,
    **measure: Any,
) -> pd.DataFrame:
    """A row for each named table of scores. `ratings` are responses of any `kind`, and `measure`
    has their other settings. `wugs` lists the forms among which people chose. `logarithms` names
    scores that are such, though none is negative.

    `table` may instead be `classes`, `differences`, `regressions` or `additions`, as in a run.
    `attrs` of the result has the `audit`, and the `verdict` in words.
    """
    # Only this function needs SciPy, which takes long to import.
    from wugflow.stages.evaluate_files import TABLES, compare_files

    if table not in TABLES:
        raise InputError(f"There is no table {table!r}. {suggest(table, TABLES)}")
    if not isinstance(scores, Mapping) or not scores:
        raise InputError('Give each table of scores a name, as in {"my model": table}.')
    source = dict(ratings) if isinstance(ratings, Mapping) else {"file": ratings}
    stated = {"resamples": resamples} if resamples else {}
    settings = validate(EvaluationSettings, defaults()["evaluation"] | stated)
    found = read_scored(
        validate(Measure, source | measure),
        {name: validate(Source, given) for name, given in scores.items()},
        None if wugs is None else validate(Source, wugs),
        as_list(properties),
        audit := Audit(),
    )
    for name in set(logarithms := as_list(logarithms)) - set(scores):
        raise InputError(f"No scores are named {name!r}. {suggest(name, scores)}")
    return compare_files(found, logarithms, settings, audit, table)


def inflect(
    lemma: str,
    *,
    results: Place,
    tag: str | None = None,
    language: str | None = None,
    models: Sequence[str] | None = None,
    known: Mapping[str, str] | None = None,
    top: int = 10,
    code: Code = (),
) -> pd.DataFrame:
    """The forms that a lemma could have, with each model's score, ranked by the first model.

    For a real word, the lexicon's own forms come first and are marked as `attested`.
    `known` gives the lemma's properties, and its form for each tag in `predict_from`.
    """
    trained = Trained(Path(results), language, code)
    query = Source(file=Path("the lemma"), frame=pd.DataFrame([{"lemma": lemma, **(known or {})}]))
    rows = trained.forms(trained.wugs(query, tag, forms=False))
    if rows.empty:
        raise InputError(
            f"No change in the lexicon gives {lemma!r} a possible form. Write it as its lemmas are."
        )
    loaded = trained.models(models, rows["cell"].unique())
    scores = score_columns(loaded, rows)
    if not models:
        scores = scores[list(dict.fromkeys([*(m for m in _RANKERS if m in scores), *scores]))]
    if not loaded[scores.columns[0]].inflects:
        raise InputError(
            f"{scores.columns[0]} does not choose among forms. Name another model first."
        )
    items = by_item(rows)
    forms = pd.concat([wug_columns(items), items["share"].gt(0).rename("attested"), scores], axis=1)
    ranks = pd.DataFrame({"share": items["share"], "score": scores.iloc[:, 0]})
    order = ranks.sort_values(["share", "score"], ascending=False, kind="stable").index
    return forms.loc[order[:top]].reset_index(drop=True)


def explain(
    wugs: TableLike,
    *,
    results: Place,
    language: str | None = None,
    models: Sequence[str] | None = None,
    tag: str | None = None,
    code: Code = (),
) -> pd.DataFrame:
    """Each wug's BAP, FAP and scores, with each model's reasons."""
    trained = Trained(Path(results), language, code)
    rows, index = _wug_rows(trained, wugs, tag)
    items = by_item(rows)
    loaded = trained.models(models, rows["cell"].unique())
    patterns = wug_columns(items).assign(bap=written(items, "bap"), fap=written(items, "fap"))
    why = [reasons(model, rows).add_prefix(f"{name}_") for name, model in loaded.items()]
    scores = score_columns(loaded, rows)
    return pd.concat([patterns, items["fap_fallback"], scores, *why], axis=1).set_axis(index)


def wug_columns(items: pd.DataFrame) -> pd.DataFrame:
    """The columns of a wug file, so that one function's result can be given to another."""
    named = items[[*ITEM, *prefixed(PROPERTY, items)]]
    return named.rename(columns=lambda column: column.removeprefix(PROPERTY))


def _wug_rows(trained: Trained, wugs: TableLike, tag: str | None) -> tuple[pd.DataFrame, pd.Index]:
    """Wugs with their patterns, and the index by which results align with the caller's rows."""
    source = validate(Source, wugs)
    rows = trained.wugs(source, tag)
    lines = by_item(rows)["line"].to_numpy()
    index = pd.RangeIndex(len(lines)) if source.frame is None else source.frame.index[lines - 1]
    return apply_patterns(rows, trained.stored.candidates), index


def _pattern_settings(**given: Any) -> PatternSettings:
    stated = {name: value for name, value in given.items() if value is not None}
    return validate(PatternSettings, defaults()["patterns"] | stated)
