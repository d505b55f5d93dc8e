"""The tables for a paper compile, fit the page, and say what the figures do."""

import re
import shutil
import subprocess

import pytest
from pypdf import PdfReader
from support import read_tsv

from wugflow.report.latex import _TIPA, latex
from wugflow.report.tables import Cell, Printed

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")


def typeset(folder, body, packages="booktabs,tipa", options=""):
    start = rf"\documentclass[{options}]{{article}}\usepackage{{{packages}}}\begin{{document}}"
    (folder / "paper.tex").write_text(f"{start}\n{body}\n\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "paper.log").read_text(errors="replace")
    assert not re.findall("^(?:!|Overfull|Missing character).*\n.*", log, re.M)
    return " ".join(page.extract_text() for page in PdfReader(folder / "paper.pdf").pages)


def inputs(results):
    return "\n\n".join(rf"\input{{{file}}}" for file in sorted(results.glob("latex/*.tex")))


def test_the_examples_tables_need_only_booktabs(example, tmp_path):
    assert "r within classes" in typeset(tmp_path, inputs(example), "booktabs")
    best = read_tsv(example / "evaluation.tsv").query("language == 'deu'")["aic"].min()
    assert rf"\textbf{{\boldmath $-${-best:.1f}}}" in (example / "latex/evaluation.tex").read_text()


def test_every_design(designs, tmp_path):
    text = typeset(tmp_path, inputs(designs))
    row = read_tsv(designs / "evaluation.tsv").query("model == 'oracle'").iloc[-1]
    assert "{r_within:.2f}[{r_within_low:.2f},{r_within_high:.2f}]".format(**row) in re.sub(
        r"\s", "", text
    )


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_awkward_text(tmp_path, options):
    words = ["a_very_long_name_for_a_variant_of_speaker", r"\input{x} 5% & #1 ~ ^ [a] *", "-ed"]
    words += [" ".join(_TIPA), "t͡ʃ ɑ̃ n̩ ə́ kʰ", "Größe ő ş ı ç é æ ø"]
    rows = [[Cell(word), Cell("−1,234.5", "[−1,300.0, −1,200.1]", True)] for word in words]
    table = Printed("Δ & ρ", ["Class", "ΔAIC"], [False, True], rows, words)
    assert "input{x}" in re.sub(r"\s", "", typeset(tmp_path, latex([table]), options=options))
