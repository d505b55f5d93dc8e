"""Files as people save them give the clean file's result, or a message that names the cause."""

import csv
import io
import unicodedata

import pandas as pd
import pytest
from support import read, write

from wugflow.errors import InputError

HEADER = ["lemma", "form", "tag", "rating"]
ROWS = [
    ["gären", "gärte", "V;PST", "4.5"],
    ["Müh", "mühte", "V;PST", "0.25"],
    ["nan", "NA", "V;PST", "7"],
    ["form", "formte", "V;PRS", "3.125"],
]


def text(rows, separator="\t", **options):
    csv.writer(
        buffer := io.StringIO(), delimiter=separator, lineterminator="\n", **options
    ).writerows(rows)
    return buffer.getvalue()


def commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


VARIANTS = {
    "crlf": lambda rows: text(rows).replace("\n", "\r\n").encode(),
    "cr": lambda rows: text(rows).replace("\n", "\r").encode(),
    "bom": lambda rows: text(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: text(rows).encode("utf-16"),
    "commas": lambda rows: text(rows, ",").encode(),
    "quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL).encode(),
    "semicolons": lambda rows: text(commas(rows), ";").encode(),
    "blank rows": lambda rows: ("\n" + text(rows).replace("\n", "\n\t\t\n\n")).encode(),
    "title": lambda rows: ("My verbs, final\n\n" + text(rows)).encode(),
    "spaces": lambda rows: text([[f" {cell}\u00a0 " for cell in row] for row in rows]).encode(),
    "empty columns": lambda rows: text([[*row, "", ""] for row in rows]).encode(),
    "decomposed": lambda rows: unicodedata.normalize("NFD", text(rows)).encode(),
}


def read_both(path):
    return read(path, responses={"rating": {"file": path, "scale": [0, 7]}})


def assert_clean(language):
    words = [" ".join(word) for row in ROWS for word in row[:2]]
    assert language.rows[["tap1", "tap2"]].to_numpy().ravel().tolist() == words * 2
    assert language.rows["cell"].tolist() == (["PST;V"] * 3 + ["PRS;V"]) * 2
    assert language.responses["value"].tolist() == [4.5, 0.25, 7, 3.125]


@pytest.mark.parametrize("header", [[], [HEADER], [["Lemma ", "FORM", "Tag", "Rating"]]])
@pytest.mark.parametrize("variant", VARIANTS)
def test_variants(tmp_path, variant, header):
    (path := tmp_path / "verbs").write_bytes(VARIANTS[variant](header + ROWS))
    assert_clean(read_both(path))


def test_workbooks_and_frames(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER).astype({"rating": float})[HEADER[::-1]]
    assert_clean(read_both(frame))
    frame.to_excel(path := tmp_path / "verbs.xlsx", startrow=2, index=False)
    assert_clean(read_both(path))
    with pd.ExcelWriter(path) as book:
        frame.head(1).to_excel(book, sheet_name="pilot")
        frame.to_excel(book, sheet_name="main")
    with pytest.raises(InputError, match="set `sheet`"):
        read(path)
    assert len(read({"file": path, "sheet": "main"}).rows) == 4


def test_a_legacy_encoding_must_be_named(tmp_path):
    (path := tmp_path / "verbs").write_bytes(text([HEADER, *ROWS]).encode("cp1252"))
    with pytest.raises(InputError, match="line 2: this is not utf-8"):
        read(path)
    assert read({"file": path, "encoding": "cp1252"}).rows["lemma"][0] == "gären"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a|ab|V;PST|1", "", "b|bb"], "line 3: the tag is missing"),
        (["a|ab|V;PST|1", "b|bb|V;PST"], "line 2: the rating is missing"),
        (["a|ab|V;PST|1", "b|bb|V;PST|good"], "line 2: the rating 'good' is not a number"),
        (["a|ab|V;PST|1", "b|bb|V;PST|nan"], "line 2: the rating 'nan' is not a number"),
        (["a|ab|V;PST|7.5"], "line 1: the rating 7.5 is outside the scale 0 to 7"),
        (["a;ab;V;PST", "b;bb;V;PRS"], "line 1: semicolons separate the columns"),
        (["lemma,form,tag,rating", "a,ab,V;PST,4,5"], "line 2: this row has too many columns"),
        (["lemma,form,tag", 'a,"ab,V', "b,bb,V"], "line 2: unexpected end of data"),
        (["verb|past|slot|mean", "a|ab|V;PST|1"], "line 1: .* looks like a header"),
        (["lemma|form|form|tag", "a|b|c|V"], "two columns are headed 'form'"),
        (["V;PST|a|ab|1", "V;PST|b|bb|2"], "line 1: the lemma column seems to hold tags"),
        (["a\x1b|ab|V;PST|1"], "line 1: .* a control code"),
        (["lemma|form|tense", "a|ab|past", "a|ac|present"], "several forms .* no tag column"),
        (["a ab V", "b bb V"], "found no form column"),
        (["a" * 201 + "|ab|V;PST|1"], "line 1: the lemma has over 200 segments"),
        ([""], "is empty"),
    ],
)
def test_faults_name_their_place(tmp_path, lines, message):
    with pytest.raises(InputError, match=f"verbs.tsv.*{message}"):
        read_both(write(tmp_path / "verbs.tsv", *lines))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.tsv").open("wb") as file:
        file.truncate(600_000_000)
    with pytest.raises(InputError, match="limit is 500 MB"):
        read(path)
