"""The methods paragraphs, from the settings that the results themselves record."""

import json
from collections import defaultdict
from typing import Any

from wugflow.evaluation.methods import methods as statistics
from wugflow.report.results import LanguageResults, StudyResults
from wugflow.settings.models import View


def methods(study: StudyResults) -> list[str]:
    languages = study.languages
    first = languages[0]
    patterns = first.patterns["settings"]
    variables = f"{patterns['variables']} variable" + "s" * (patterns["variables"] > 1)
    versions = ", ".join(
        f"{name} {version}" for name, version in first.evaluation["versions"].items()
    )
    return [
        " ".join(map(_data, languages)),
        "Broad and fine alternation patterns (BAPs and FAPs) were computed as in Calderone, "
        "Hathout and Bonami (2021) from the real words and any wugs that the experimenter "
        f"listed, without the responses. A FAP had at most {variables}, and its word patterns "
        f"had to match more than {100 * patterns['coverage']:g}% of a column.",
        _models(languages),
        statistics(study.models, study.regressions, study.additions, study.replicates),
        f"Software: {versions}.",
    ]


def _data(language: LanguageResults) -> str:
    sizes, inputs = language.description["sizes"], language.inputs
    sentences = [
        f"For {language.name}, the lexicon had {sizes['rows']:,} rows, of "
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
    if sizes["produced_wugs"]:
        measures = [*inputs["responses"].values(), *filter(None, [inputs["test"]])]
        least = min(m["min_people"] for m in measures if m["kind"] == "production")
        sentences.append(
            f"Of the {sizes['wugs']:,} wugs, {sizes['produced_wugs']:,} were listed because at "
            f"least {least} {'person' if least == 1 else 'people'} produced their form."
        )
    return " ".join(sentences + [f"Note: {language.note}."] * bool(language.note))


def _measure(facts: dict[str, Any]) -> str:
    what = "shares of choices" if facts["kind"] == "choice" else "shares of productions"
    if facts["kind"] == "rating":
        what = f"{facts['aggregate'] or ''} ratings".strip()
        what += " on a scale of {:g} to {:g}".format(*facts["scale"]) if facts["scale"] else ""
    people = f" from {facts['participants']:,} participants" if facts["participants"] else ""
    return (
        f"Measure {facts['measure']} was {what}{people}, for {facts['items']:,} forms of "
        f"{facts['lemmas']:,} nonce lemmas."
    )


def _models(languages: list[LanguageResults]) -> str:
    users = defaultdict(list)
    for language in languages:
        for name, record in language.models.items():
            users[
                name, json.dumps([record[key] for key in ("model", "description", "seeded")])
            ].append(language.name)
    sentences = []
    for (name, described), names in users.items():
        spec, description, seeded = json.loads(described)
        settings = spec["settings"] | ({"seed": spec["seed"]} if seeded else {})
        settings |= {k: v for k, v in spec["view"].items() if v != getattr(View(), k)}
        listed = ", ".join(
            f"{k.replace('_', ' ')} {'none' if v is None else v}" for k, v in settings.items()
        )
        where = "" if len(names) == len(languages) else f" for {', '.join(names)}"
        sentences.append(
            f"Model {name}{where} was {description or 'the class ' + spec['kind']}"
            + (f" ({listed})." if listed else ".")
        )
    systems = dict.fromkeys(
        name for language in languages for name in language.evaluation["systems"]
    )
    return " ".join(
        sentences + [f"The scores of {name} were read from a file." for name in systems]
    )
