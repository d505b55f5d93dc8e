"""The `power` command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import wugflow
from wugflow import options
from wugflow.errors import InputError
from wugflow.options import AllForms, Language, Models, PerList, Seed, numbers


def power(
    results: Annotated[Path | None, Option(help="Of a pilot, or of the collection.")] = None,
    language: Language = None,
    measure: Annotated[str | None, Option(help="Needed if the pilot has several.")] = None,
    models: Models = None,
    design: Annotated[Path | None, Option(help="The wugs.tsv of `design --lists`.")] = None,
    lemmas: Annotated[str | None, Option("--lemmas", "--items", help="As 20,40,80.")] = None,
    participants: Annotated[str | None, Option(help="As 10,20,40.")] = None,
    kind: Annotated[
        str | None, Option(help="Without a pilot: rating, choice or production.")
    ] = None,
    effect: Annotated[str | None, Option(help="Of each model, in logits per SD: 0.8,0.2.")] = None,
    variance: Annotated[list[str] | None, Option(help="As lemma=0.3 or participant=0.5.")] = None,
    correlation: Annotated[float | None, Option(help="Of the two models' predictions.")] = None,
    steps: Annotated[int | None, Option(help="Of stated ratings; by default 7.")] = None,
    per_list: PerList = None,
    all_forms: AllForms = False,
    logarithms: Annotated[str | None, Option(help="Models of the design with such scores.")] = None,
    simulations: Annotated[int, Option(min=1, help="For each size.")] = 200,
    seed: Seed = 0,
    output: options.Table = None,
    figure: Annotated[Path | None, Option(help="As power.svg, which gives power.pdf too.")] = None,
) -> None:
    """Say how often an experiment of each size would tell two models apart."""
    from wugflow.export import check_table_name
    from wugflow.layout import LanguageFolder

    if output:
        check_table_name(output)
    evaluated = results.glob(str(LanguageFolder(Path(), "*").evaluated("*"))) if results else ()
    lists = design.parent.glob("list*.csv") if design else ()
    inputs = [design, *lists, *evaluated]
    for file in (output, *(figure.with_suffix(end) for end in (".svg", ".pdf") if figure)):
        options.guard(file, *inputs, results=results, studied=True)
    try:
        variances = {name: float(value) for name, value in options.pairs(variance).items()}
    except ValueError:
        raise InputError("Write each --variance as a name and a number: lemma=0.3.") from None
    table = wugflow.power(
        results=results,
        language=language,
        measure=measure,
        models=models or (),
        design=design,
        lemmas=numbers(lemmas, int, "--lemmas"),
        participants=numbers(participants, int, "--participants"),
        kind=kind,
        effect=numbers(effect, float, "--effect"),
        variances=variances,
        correlation=correlation,
        steps=steps,
        per_list=per_list,
        all_forms=all_forms,
        logarithms=logarithms or (),
        simulations=simulations,
        seed=seed,
        figure=figure,
    )
    print(table.attrs["assumptions"], file=sys.stderr)
    options.show(table if output else table.drop(columns="simulations").round(2), output)
