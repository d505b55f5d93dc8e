"""The `wugflow` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import wugflow
from wugflow.errors import InputError
from wugflow.options import (
    Code,
    Columns,
    Encoding,
    Known,
    Language,
    Models,
    Results,
    Sheet,
    Table,
    Tag,
    Text,
    guard,
    lists,
    pairs,
    show,
    write_rows,
)
from wugflow.planning.commands import power
from wugflow.stimuli.commands import design, nonce

app = typer.Typer(
    help=wugflow.__doc__,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    data: Annotated[Path | None, Option(help="The folder of input files.")] = None,
    results: Annotated[Path | None, Option(help="The output folder.")] = None,
) -> None:
    """Run the workflow, by default on the example. Other options go to Snakemake."""
    from wugflow.launch import snakemake_command

    command = snakemake_command(context.args, {"data": data, "results": results})
    os.execv(command[0], command)


@app.command()
def init(folder: Path) -> None:
    """Write a starter study."""
    from wugflow.launch import write_starter

    write_starter(folder)
    print(f"Wrote {folder / 'study.yaml'}. In {folder}, run: wugflow run --configfile study.yaml")


@app.command()
def check(
    path: Annotated[Path | None, Argument(help="A data folder or a study file.")] = None,
    data: Annotated[Path | None, Option(help="The folder of input files.")] = None,
    configfile: Annotated[Path | None, Option(help="A study file.")] = None,
    output: Table = None,
) -> None:
    """Read a study's files, and say what was read and what deserves a look."""
    is_study = path is not None and path.suffix in (".yaml", ".yml")
    data, configfile = (data, path) if is_study else (path or data, configfile)
    if output:
        from wugflow.settings.study import load_study
        from wugflow.stages.plan import Plan

        files = Plan(load_study(configfile, data)).files.values()
        guard(output, configfile, *(file for listed in files for file in listed))
    audit = wugflow.check(data, configfile)
    if output:
        return show(audit, output)
    for language, topic, count, detail, look in audit.itertuples(index=False):
        print(f"{language} {'!' if look else ' '} {count:>7,} {topic}{detail and f' ({detail})'}")


@app.command()
def check_model(
    model: Annotated[str, Argument(help="As in my_models.py:KNN.")],
    setting: Annotated[list[str] | None, Option(help="NAME=VALUE.")] = None,
) -> None:
    """Check that a model of your own does what wugflow relies on."""
    wugflow.check_model(model, pairs(setting))
    print(f"{model} keeps the contract.")


@app.command()
def patterns(
    file: Annotated[Path, Argument(help="A lexicon: a table, or a Paralex package.")],
    output: Table = None,
    variables: Annotated[int | None, Option(help="The most variables in a FAP.")] = None,
    coverage: Annotated[float | None, Option(help="The share that a pattern must exceed.")] = None,
    citation_cell: Annotated[str | None, Option(help="The cell of a Paralex lemma.")] = None,
    notation: Annotated[str | None, Option(help="ipa or spelling.")] = None,
    tag: Annotated[str | None, Option(help="The tag of a file that has none.")] = None,
    column: Columns = None,
    sheet: Sheet = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Find the TAP, BAP and FAP of each row of a lexicon."""
    from wugflow.export import check_table_name, tsv, write_table

    if output:
        check_table_name(output)
    guard(output, file)
    lexicon = {
        "file": file,
        "citation_cell": citation_cell,
        "columns": lists(column),
        "sheet": sheet,
        "encoding": encoding,
    }
    table = wugflow.find_patterns(
        lexicon, variables=variables, coverage=coverage, notation=notation, tag=tag
    )
    print(table.attrs["audit"], file=sys.stderr)
    if output:
        write_table(table, output)
    else:
        print(tsv(table), end="")


@app.command()
def score(
    wugs: Path,
    results: Results,
    model: Annotated[str, Option(help="A model's name in the run.")],
    language: Language = None,
    tag: Tag = None,
    code: Code = None,
    output: Text = None,
    column: Columns = None,
    sheet: Sheet = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Score new wugs with a trained model, in the task's submission format."""
    source = {"file": wugs, "columns": lists(column), "sheet": sheet, "encoding": encoding}
    guard(output, wugs, results=results, studied=True)
    scored = wugflow.score(
        source, results=results, model=model, language=language, tag=tag, code=code or ()
    )
    write_rows(scored[["lemma", "form", "tag", "score"]], output)


@app.command()
def evaluate(
    responses: Annotated[Path, Argument(help="A file, or a quoted pattern such as 'raw/*.csv'.")],
    scores: list[Path],
    kind: Annotated[str, Option(help="rating, choice or production.")] = "rating",
    scale: Annotated[tuple[float, float] | None, Option(help="Lowest and highest rating.")] = None,
    aggregate: Annotated[str | None, Option(help="mean or median, over participants.")] = None,
    wugs: Annotated[Path | None, Option(help="The forms among which people chose.")] = None,
    keep: Annotated[list[str] | None, Option(help="COLUMN=VALUE: use only such rows.")] = None,
    drop: Annotated[list[str] | None, Option(help="COLUMN=VALUE: leave such rows out.")] = None,
    recode: Annotated[list[str] | None, Option(help="COLUMN=OLD=NEW.")] = None,
    wide: Annotated[str | None, Option(help="Items' headers, as '{lemma} - {form}'.")] = None,
    properties: Annotated[list[str] | None, Option("--property", help="As gender.")] = None,
    covariate: Annotated[list[str] | None, Option(help="For the mixed model.")] = None,
    interaction: Annotated[list[str] | None, Option(help="With the prediction.")] = None,
    logarithms: Annotated[bool, Option("--logarithms", help="Even if none is negative.")] = False,
    table: Annotated[
        str, Option(help="Or classes, differences, regressions, additions.")
    ] = "evaluation",
    column: Columns = None,
    sheet: Sheet = None,
    encoding: Encoding = "utf-8",
    output: Table = None,
) -> None:
    """Compare anyone's score files with ratings, choices or productions."""
    guard(output, responses, wugs, *scores)
    stems = [path.stem for path in scores]
    named = dict(
        zip(stems if len(set(stems)) == len(stems) else map(str, scores), scores, strict=True)
    )
    found = wugflow.evaluate(
        responses,
        named,
        kind=kind,
        scale=scale,
        aggregate=aggregate,
        wugs=wugs,
        keep=lists(keep),
        drop=lists(drop),
        recode={name: pairs(codes) for name, codes in lists(recode).items()},
        wide=wide,
        properties=properties or [],
        covariates=covariate or [],
        interactions=interaction or [],
        logarithms=list(named) if logarithms else [],
        table=table,
        columns=lists(column),
        sheet=sheet,
        encoding=encoding,
    )
    print(found.attrs["audit"], file=sys.stderr)
    brief = ["model", "n", "aic", "delta_aic", "pearson", "spearman", "r_within", "note"]
    show(found if output or table != "evaluation" else found[brief], output)
    print(found.attrs["verdict"], file=sys.stderr)


@app.command()
def inflect(
    lemma: Annotated[list[str], Argument(help="A word, or its segments.")],
    results: Results,
    language: Language = None,
    tag: Tag = None,
    code: Code = None,
    models: Models = None,
    known: Known = None,
    top: Annotated[int, Option(min=1, help="How many forms to show.")] = 10,
    output: Table = None,
) -> None:
    """List a lemma's likely forms, ranked by the first model. Attested ones come first."""
    guard(output, results=results, studied=True)
    forms = wugflow.inflect(
        " ".join(lemma),
        results=results,
        language=language,
        tag=tag,
        models=models,
        known=pairs(known),
        top=top,
        code=code or (),
    )
    hidden = ["lemma", "tag"]
    if forms["attested"].any():
        print("The lexicon has this word, so what it attests comes first.", file=sys.stderr)
    else:
        hidden.append("attested")
    show(forms if output else forms.drop(columns=hidden), output)


@app.command()
def explain(
    lemma: str,
    form: str,
    results: Results,
    language: Language = None,
    tag: Tag = None,
    code: Code = None,
    models: Models = None,
    known: Known = None,
) -> None:
    """Say why a form got its scores."""
    import pandas as pd

    wug = pd.DataFrame([{"lemma": lemma, "form": form, **pairs(known)}])
    source = {"file": "the wug", "frame": wug}
    found = wugflow.explain(
        source, results=results, language=language, models=models, tag=tag, code=code or ()
    )
    for name, value in found.iloc[0].items():
        print(f"{name:<14} {value:.4g}" if isinstance(value, float) else f"{name:<14} {value}")


for command in (nonce, design, power):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Imports make many objects and little garbage.
    gc.set_threshold(100_000)
    logging.basicConfig(format="%(message)s")
    try:
        app(prog_name="wugflow")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
