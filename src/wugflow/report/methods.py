"""The methods paragraphs, from the settings that the results themselves record."""

import json
from collections import defaultdict

from wugflow.report.results import LanguageResults
from wugflow.settings.models import MODELS


def methods(languages: list[LanguageResults]) -> list[str]:
    first = languages[0]
    patterns = first.patterns["settings"]
    versions = ", ".join(
        f"{name} {version}" for name, version in first.evaluation["versions"].items()
    )
    return [
        " ".join(map(_data, languages)),
        "Broad and fine alternation patterns (BAPs and FAPs) were computed as in Calderone, "
        "Hathout and Bonami (2021) from the lexicon and the wugs together, without their "
        f"ratings. A FAP had at most {patterns['variables']} variable(s), and its word patterns "
        f"had to match more than {100 * patterns['coverage']:g}% of a column.",
        _models(languages),
        "Each model's scores were entered in a beta regression with a logit link, response ~ score "
        "+ (1 | lemma), fitted by maximum likelihood with the Laplace approximation. Ratings were "
        "rescaled to the unit interval and kept 0.00001 inside it; k productions out of n became "
        "(k + 0.5) / (n + 1). Intervals are the central 95% of "
        f"{first.evaluation['resamples']:,} resamples of the lemmas, shared by all models; for the "
        "AIC, the lemmas' log likelihoods were resampled without refitting. They are not corrected "
        "for multiple comparisons. No model was trained, stopped or selected on these responses in "
        "this run. The defaults of m2 and speaker were informed by published experiments (the "
        "SIGMORPHON 2021 dev sets, Albright and Hayes 2003 and, for speaker, McCurdy et al. 2020), "
        "so their fit to those is optimistic.",
        f"Software: {versions}.",
    ]


def _data(language: LanguageResults) -> str:
    read = [
        f for f in language.description["audit"] if f[0].startswith(("wugs measured", "held out"))
    ]
    entries = language.description["statistics"]["entries"]
    facts = "; ".join(f"{count:,} {topic} ({detail})" for topic, count, detail, _ in read)
    sources = language.description["inputs"]["predict_from"]
    return (
        f"For {language.name}, the lexicon had {entries:,} rows, with {facts}."
        + (f" Forms were predicted from {' and '.join(sources)}." if sources != ["lemma"] else "")
        + (f" Note: {language.note}." if language.note else "")
    )


def _models(languages: list[LanguageResults]) -> str:
    users = defaultdict(list)
    for language in languages:
        for name, record in language.models.items():
            users[name, json.dumps(record["model"])].append(language.name)
    sentences = []
    for (name, described), names in users.items():
        spec = json.loads(described)
        kind = MODELS[spec["kind"]]
        settings = spec["settings"] | ({"seed": spec["seed"]} if kind.seeded else {})
        listed = ", ".join(
            f"{k.replace('_', ' ')} {'none' if v is None else v}" for k, v in settings.items()
        )
        where = "" if len(names) == len(languages) else f" for {', '.join(names)}"
        sentences.append(
            f"Model {name}{where} was {kind.description}" + (f" ({listed})." if listed else ".")
        )
    systems = dict.fromkeys(
        name for language in languages for name in language.evaluation["systems"]
    )
    return " ".join(
        sentences + [f"The scores of {name} were read from a file." for name in systems]
    )
