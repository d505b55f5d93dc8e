"""Files as people save them give the clean file's result, or a message that names the cause."""

import csv
import io
import unicodedata

import openpyxl
import pandas as pd
import pytest
import xlwt
from support import read, write

from wugflow.errors import InputError

HEADER = ["lemma", "form", "tag", "rating"]
ROWS = [
    ["gären", "gärte", "V;PST", "4.5"],
    ["Müh", "mühte", "V;PST", "0.25"],
    ["nan", "nan", "V;PST", "7"],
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
    words = [" ".join(word.lower()) for row in ROWS for word in row[:2]]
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


@pytest.mark.parametrize("name", ["latin-1", "utf-8-sig", "mac_roman", "cp850", "utf_16_le"])
def test_pythons_names_for_encodings(tmp_path, name):
    (path := tmp_path / "verbs").write_bytes(text([HEADER, *ROWS]).encode(name))
    assert read({"file": path, "encoding": name}).rows["lemma"][0] == "gären"
    with pytest.raises(InputError, match="'hex' is not an encoding"):
        read({"file": path, "encoding": "hex"})


def workbook(path, rows):
    if path.suffix != ".xls":
        return pd.DataFrame(rows).to_excel(str(path), header=False, index=False)
    sheet = (book := xlwt.Workbook()).add_sheet("verbs")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.row(i).set_cell_error(j, "#N/A!") if cell == "#N/A" else sheet.write(i, j, cell)
    return book.save(path)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_each_kind_of_workbook_and_its_error_cells(tmp_path, suffix):
    rows = [HEADER, *([*row[:3], float(row[3])] for row in ROWS)]
    workbook(path := tmp_path / f"verbs.{suffix}", rows)
    assert_clean(read_both(path))
    workbook(path, [*rows, ["a", "ab", "V;PST", "#N/A"]])
    with pytest.raises(InputError, match="row 6: the rating is #N/A"):
        read_both(path)
    path.write_text("lemma,form")
    with pytest.raises(InputError, match="is not a workbook"):
        read(path)


def test_a_stray_cell_in_the_far_corner(tmp_path):
    workbook(path := tmp_path / "verbs.xlsx", [HEADER, *ROWS])
    book = openpyxl.load_workbook(path)
    book.active["XFD1048576"] = " "
    book.save(path)
    assert_clean(read_both(path))
    book.active["XFD1048576"] = "x"
    book.save(path)
    with pytest.raises(InputError, match=r"line 1048576: .* stray cells"):
        read(path)
