"""The methods paragraphs, from the settings that the results themselves record."""

import json
from collections import defaultdict
from typing import Any

from wugflow.data.responses.trials import WITHOUT
from wugflow.evaluation.methods import methods as statistics
from wugflow.evaluation.wording import agreeing, listed
from wugflow.patterns.classes import OTHER
from wugflow.report.references import OF_MODELS
from wugflow.report.results import LanguageResults
from wugflow.report.study import StudyResults, measure_title
from wugflow.settings.base import defaults
from wugflow.settings.models import View
from wugflow.settings.tuning import TUNED, stated
from wugflow.storage import read_parquet

_CHOSEN_BY = {"delta_aic_earned": "the AIC", "pearson": "Pearson's r", "r_within": "r_within"}
_IN_WORDS = {
    ("cells", "all"): "It learnt from all cells.",
    ("cells", "tested"): "It learnt from the tested cells alone.",
    (
        "checkpoints",
        "later",
    ): "Its probabilities were averaged over all but the first quarter of the epochs.",
    ("checkpoints", "last"): "",
    ("checkpoints", "best"): "Its epoch was the one with the lowest loss on held-out real words.",
    ("weighting", "tokens"): "Lexemes were weighted by their frequency.",
    ("weighting", "log_tokens"): "Lexemes were weighted by the logarithm of their frequency.",
}


def methods(study: StudyResults) -> list[str]:
    languages, first = study.languages, study.languages[0]
    patterns = first.patterns["settings"]
    variables = ("one variable", f"{patterns['variables']} variables")[patterns["variables"] > 1]
    tables = (
        study.models,
        study.tables["regressions"],
        study.tables["additions"],
        study.replicates,
    )
    versions = dict(first.evaluation["versions"])
    kinds = {r["model"]["kind"] for own in languages for r in (own.models | own.tuned).values()}
    for package, users in (("torch", {"m1", "m2", "m3", "lm"}), ("transformers", {"lm"})):
        if not kinds & users:
            versions.pop(package, None)
    if "soundvectors" in versions:
        versions["soundvectors"] += " (Rubehn et al. 2024)"
    software = f"wugflow {versions.pop('wugflow')} on Python {versions.pop('python')}"
    paragraphs = [
        *(_data(language, study.titles[language.name]) for language in languages),
        "Broad and fine alternation patterns (BAPs and FAPs) were computed as in Calderone, "
        "Hathout and Bonami (2021) from the real words and any wugs that the experimenter "
        f"listed, without the responses. A FAP had at most {variables}, and its word patterns "
        f"had to match more than {100 * patterns['coverage']:g}% of the words in a column.",
        _models(study),
        _independence(study),
        statistics(*map(study.titled, tables)),
        f"The analysis was run with {software}, with "
        f"{listed(f'{name} {version}' for name, version in versions.items())}.",
    ]
    return list(filter(None, paragraphs))


def descriptions(study: StudyResults) -> dict[str, str]:
    """What each model is, in a few words."""
    found: dict[str, str] = {}
    for language in study.languages:
        found |= {name: _description(record) for name, record in language.models.items()}
        found |= {
            name: f"{name.removesuffix(TUNED)}, with settings chosen on the other lemmas"
            for name in language.tuned
            if study.tables["tuning"]["model"].eq(name).any()
        }
        found |= dict.fromkeys(language.evaluation["systems"], "scores that were read from a file")
    return found


def _description(record: dict[str, Any]) -> str:
    return str(record["description"] or f"the class {record['model']['kind']}")


def _independence(study: StudyResults) -> str:
    if study.models.empty:
        return ""
    tuning, sentences = study.tables["tuning"], []
    grids = {n: g for language in study.languages for n, g in language.evaluation["grids"].items()}
    for name, rows in tuning.groupby("model", sort=False):
        points = list(grids[name.removesuffix(TUNED)].values())
        values = {
            key: list({json.dumps(p[key]): p[key] for p in points}.values()) for key in points[0]
        }
        by = listed(rows["statistic"].map(_CHOSEN_BY).unique(), "or")
        sentences.append(
            f"For {name}, the lemmas were split at random into {rows['fold'].max()} folds. Each "
            f"fold was predicted with the settings that fitted the other folds best by {by}, among "
            f"{stated(values)}, and its predictions were given the mean and spread that the most "
            "often chosen settings had on those folds. The intervals take these choices as fixed."
        )
    other = "other " * bool(sentences)
    sentences.append(
        f"No {other}model was trained, stopped or selected on the responses in this run."
    )
    sentences += [
        f"{agreeing(models, 'was', 'were')} designed with the responses of {listed(titles)} "
        "in view."
        for titles, models in study.informed_by().items()
    ]
    return " ".join(sentences)


def _data(language: LanguageResults, title: str) -> str:
    sizes, inputs = language.description["sizes"], language.inputs
    source = f" ({inputs['about']['citation']})" if "citation" in inputs["about"] else ""
    sentences = [
        f"For {title}{source}, the lexicon had {sizes['rows']:,} rows, of "
        f"{sizes['lexemes']:,} lexemes."
    ]
    if sizes["divided_rows"]:
        sentences.append("A lexeme's variants divided its weight by their counts or shares.")
    if merged := [f"{a} as {b or 'nothing'}" for a, b in inputs["same_segments"].items() if a != b]:
        sentences.append(f"Segments were merged by reading {', '.join(merged)}.")
    if inputs["predict_from"] != ["lemma"]:
        sentences.append(
            f"Forms were predicted from {' and '.join(inputs['predict_from'])}, and lexemes "
            "that lacked one of those were left out."
        )
    if any(record["real_words"]["accuracy_n"] for record in language.scores.values()):
        sentences.append(
            f"Accuracy was measured on words from a further {sizes['further_rows']:,} rows."
            if sizes["further_rows"]
            else f"Accuracy was measured on words from {sizes['drawn_rows']:,} of these rows, with "
            "second copies of the models that learnt without their lexemes."
        )
    sentences += map(_measure, language.description["measures"])
    sentences += _classes(language)
    topics = (finding.topic for finding in language.audit if finding.topic.startswith(WITHOUT))
    if lacking := list(dict.fromkeys(topic.removeprefix(WITHOUT) for topic in topics)):
        sentences.append(
            f"Responses that lacked {listed(lacking, 'or')} were left out of the mixed models."
        )
    if sizes["produced_wugs"]:
        measures = [*inputs["responses"].values(), *filter(None, [inputs["test"]])]
        least = min(m["min_people"] for m in measures if m["kind"] == "production")
        sentences.append(
            f"Of the {sizes['wugs']:,} wugs, {sizes['produced_wugs']:,} were listed because at "
            f"least {least} {'person' if least == 1 else 'people'} produced their form."
        )
    sentences += inputs["about"].get("assumptions", [])
    return " ".join(sentences + [f"Note: {language.note}."] * bool(language.note))


def _classes(language: LanguageResults) -> list[str]:
    if language.responses.empty:
        return []
    stated = read_parquet(language.folder.responses)["class"].ne("")
    if stated.all():
        return ["The forms' classes were given with the data."]
    which = "The class of a form that the data gave none" if stated.any() else "A form's class"
    if language.inputs["default_classes"] == "frequency":
        return [f"{which} was whether its BAP was the commonest of its lemma's in the lexicon."]
    pooled = language.responses["class"].str.fullmatch(f"(.*: )?{OTHER}").any()
    rest = f", with those that few lemmas had pooled as “{OTHER}”" * bool(pooled)
    return [f"{which} was its change (its BAP){rest}."]


def _measure(facts: dict[str, Any]) -> str:
    what = "shares of choices" if facts["kind"] == "choice" else "shares of productions"
    if facts["kind"] == "rating":
        what = f"{facts['aggregate'] or ''} ratings".strip()
        what += " on a scale of {:g} to {:g}".format(*facts["scale"]) if facts["scale"] else ""
    title = measure_title(facts["dataset"], facts["measure"])
    named = "" if title == f"{facts['kind']}s" else f" called “{title}”"
    people = f" from {facts['participants']:,} participants" if facts["participants"] else ""
    return (
        f"The responses{named} were {what}{people}, for {facts['items']:,} forms of "
        f"{facts['lemmas']:,} nonce lemmas."
    )


def _models(study: StudyResults) -> str:
    users = defaultdict(list)
    for language in study.languages:
        for name, record in language.models.items():
            users[name, _model(record)].append(study.titles[language.name])
    sentences = []
    for (name, described), titles in users.items():
        where = "" if len(titles) == len(study.languages) else f", for {listed(titles)},"
        sentences.append(f"Model {name}{where} was {described}")
    systems = dict.fromkeys(name for own in study.languages for name in own.evaluation["systems"])
    return " ".join(
        sentences + [f"The scores of {name} were read from a file." for name in systems]
    )


def _model(record: dict[str, Any]) -> str:
    spec = record["model"]
    settings = spec["settings"] | ({"seed": spec["seed"]} if record["seeded"] else {})
    settings |= {k: v for k, v in spec["view"].items() if v != getattr(View(), k)}
    clauses = {k: _IN_WORDS[k, v] for k, v in settings.items() if (k, str(v)) in _IN_WORDS}
    if properties := settings.get("properties"):
        clauses["properties"] = f"Its lexicon came with the real words' {listed(properties)}."
    unused = {
        k for k, v in defaults().get(spec["kind"], {}).items() if v is None is settings.get(k)
    }
    rest = {k: v for k, v in settings.items() if k not in {*clauses, *unused, "threads"}}
    source = f" ({OF_MODELS[spec['kind']]})" if spec["kind"] in OF_MODELS else ""
    first = f"{_description(record)}{source}." + f" Its settings were {stated(rest)}." * bool(rest)
    return " ".join(filter(None, [first, *clauses.values()]))
