"""The commands that prepare an experiment: `nonce` and `design`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugflow
from wugflow import options
from wugflow.errors import InputError
from wugflow.options import AllForms, Code, Language, Models, PerList, Results, Seed, Tag

Count = Annotated[int, Option("-n", "--n", min=1, help="How many lemmas.")]
Syllables = Annotated[str | None, Option(help="As 2, or 1,2.")]
Pattern = Annotated[
    list[str] | None, Option(help="As '*ik': * is any segments, ? is one. Repeat for others.")
]
Avoid = Annotated[list[Path] | None, Option(help="A file of words that must not come up.")]
Known = Annotated[list[str] | None, Option(help="PROPERTY=VALUE, which the new lemmas have.")]
Vowels = Annotated[str | None, Option(help="As 'a e i o u y', if the guess is wrong.")]


def nonce(
    results: Results,
    n: Count,
    language: Language = None,
    tag: Tag = None,
    syllables: Syllables = None,
    pattern: Pattern = None,
    avoid: Avoid = None,
    known: Known = None,
    vowels: Vowels = None,
    seed: Seed = 0,
    output: options.Table = None,
) -> None:
    """Make up lemmas that sound like the real ones."""
    from wugflow.export import check_table_name
    from wugflow.stimuli.lists import as_text, write_words

    if output:
        check_table_name(output)
    options.guard(output, *(avoid or ()), results=results, studied=True)
    words = wugflow.nonce(
        results=results,
        n=n,
        language=language,
        tag=tag,
        syllables=options.numbers(syllables, int, "--syllables"),
        pattern=pattern or (),
        avoid=avoid or (),
        known=options.pairs(known),
        vowels=vowels,
        seed=seed,
    )
    print(words.attrs["audit"], file=sys.stderr)
    if output:
        write_words(words, output)
    else:
        options.write_rows(as_text(words), None, header=True)


def design(
    results: Results,
    n: Count,
    lemmas: Annotated[
        Path | None, Argument(help="A file with a nonce lemma on each line. Else they are made up.")
    ] = None,
    models: Models = None,
    language: Language = None,
    tag: Tag = None,
    code: Code = None,
    forms: Annotated[int | None, Option(min=1, help="Rivals for each lemma; by default 2.")] = None,
    contrast: Annotated[
        list[str] | None, Option(help="As 'lakik > lakok, lakom'. Repeat for allomorphs.")
    ] = None,
    spread: Annotated[str | None, Option(help="A model, over whose range to choose.")] = None,
    kind: Annotated[str, Option(help="rating, choice or production.")] = "rating",
    syllables: Syllables = None,
    pattern: Pattern = None,
    avoid: Avoid = None,
    known: Known = None,
    vowels: Vowels = None,
    lists: Annotated[Path | None, Option(help="A new folder for counterbalanced lists.")] = None,
    per_list: PerList = None,
    all_forms: AllForms = False,
    seed: Seed = 0,
    output: options.Text = None,
) -> None:
    """Choose the wugs that would best test models, and write an experiment's lists."""
    options.guard(output, lemmas, *(avoid or ()), results=results, studied=True)
    if output and lists and lists.resolve() in (output.resolve(), output.resolve().parent):
        raise InputError(f"{lists} is for the lists, and has the wugs already. Change -o.")
    chosen = wugflow.design(
        lemmas,
        results=results,
        models=models or (),
        n=n,
        tag=tag,
        language=language,
        forms=forms,
        contrast=contrast or (),
        spread=spread,
        kind=kind,
        syllables=options.numbers(syllables, int, "--syllables"),
        pattern=pattern or (),
        avoid=avoid or (),
        known=options.pairs(known),
        vowels=vowels,
        lists=lists,
        per_list=per_list,
        all_forms=all_forms,
        seed=seed,
        code=code or (),
    )
    print(chosen.attrs["audit"], file=sys.stderr)
    wugs = chosen.loc[:, :"class"] if contrast else chosen.loc[:, :"class"].iloc[:, :-1]
    if output or not lists:
        # Properties and classes need a header to say what they are.
        options.write_rows(wugs, output, header=wugs.shape[1] > 3)
