"""Tables for `booktabs`. Their columns share the width of the line, so that none is too wide."""

import unicodedata
from collections.abc import Iterable

import regex

from wugflow.report.tables import Cell, Printed

_SIGNS = {sign: f"\\{sign}" for sign in "&%$#{}"} | {
    "_": r"\_\allowbreak{}",
    "[": "{[}",
    "*": "{*}",
}
_SIGNS |= {"\\": r"\textbackslash{}", "~": r"$\sim$", "^": r"\textasciicircum{}", "|": r"$|$"}
_SIGNS |= {"<": "$<$", ">": "$>$", "−": "$-$", "–": "--", "→": r"$\to$", "†": r"$^\dagger$"}
_SIGNS |= {"Δ": r"$\Delta$", "ρ": r"$\rho$", '"': "''", "-": "-{}"}
# Where tipa's font has each symbol of the IPA.
_TIPA = dict(
    zip(
        "ʉɨʌɜɥɐɒɤɵɘːˑəɑβɕðɛɸɣɦɪʝʁʎɱŋɔʔʕɾʃθʊʋɯχʏʒɡˈ",
        '0123456789:;@ABCDEFGHIJKLMNOPQRSTUVWXYZg"',
        strict=True,
    )
)
_TIPA |= {
    symbol: rf"\text{name}"
    for symbol, name in {
        "ˌ": "secstress", "ɹ": "turnr", "ʀ": "scr", "ɚ": "rhookschwa", "ɝ": "rhookrevepsilon",
        "ɲ": "ltailn", "ɳ": "rtailn", "ɴ": "scn", "ɟ": "bardotlessj", "ɢ": "scg", "ʈ": "rtailt",
        "ɖ": "rtaild", "ʂ": "rtails", "ʐ": "rtailz", "ʑ": "ctz", "ɭ": "rtaill", "ɽ": "rtailr",
        "ɻ": "turnrrtail", "ɫ": "ltilde", "ɬ": "beltl", "ɮ": "lyoghlig", "ħ": "crh", "ʍ": "turnw",
        "ɰ": "turnmrleg", "ɓ": "htb", "ɗ": "htd", "ɠ": "htg", "ʙ": "scb", "ʧ": "teshlig",
        "ʤ": "dyoghlig", "ɶ": "scoelig", "ɞ": "closerevepsilon", "ʰ": "superscript{h}",
        "ʲ": "superscript{j}", "ʷ": "superscript{w}", "ˠ": "superscript{G}", "ˤ": "superscript{Q}",
        "ʟ": "scl",
    }.items()
}  # fmt: skip
_ACCENTS = {"\u0303": r"\~", "\u0301": r"\'", "\u0300": r"\`", "\u0308": r"\"", "\u0304": r"\="}
_ACCENTS |= {"\u0329": r"\textsyllabic", "\u032f": r"\textsubarch", "\u0325": r"\textsubring"}
_ACCENTS |= {"\u032a": r"\textsubbridge", "\u0361": r"\texttoptiebar"}
_IPA = r"""% For the IPA, load tipa, or use XeLaTeX or LuaLaTeX with a font that has it.
\providecommand{\wugipa}[2]{\ifdefined\textipa\textipa{#1}\else#2\fi}
"""
_LONGEST_WORD = 10
"""A longer one may break anywhere."""
_LETTER = 5.0


def latex(tables: Iterable[Printed]) -> str:
    body = "\\par\\medskip\n".join(_tabular(table) for table in tables if table.rows)
    return "% Needs booktabs.\n" + _IPA * ("\\wugipa" in body) + body


def _tabular(table: Printed) -> str:
    widths = [_widths(head, cells) for head, *cells in zip(table.heads, *table.rows, strict=True)]
    needed, wanted = map(sum, zip(*widths, strict=True))
    # Each column gets what its longest word needs, and a share of the rest.
    columns = "".join(
        _paragraph(more / wanted, least - needed * more / wanted) for least, more in widths
    )

    def line(cells: Iterable[Cell]) -> str:
        sides = (r"\raggedleft " if right else r"\raggedright " for right in table.numeric)
        pairs = zip(sides, cells, strict=True)
        return " & ".join(side + _cell(cell) for side, cell in pairs) + r"\tabularnewline"

    def across(text: str) -> str:
        span = rf"\multicolumn{{{len(widths)}}}{{{_paragraph(1, 0)}}}"
        return rf"{span}{{\raggedright {escaped(text)}}}\tabularnewline"

    return "\n".join(
        [
            r"{\footnotesize\setlength{\tabcolsep}{3pt}\noindent",
            rf"\begin{{tabular}}{{{columns}}}",
            across(table.title),
            r"\toprule",
            line(map(Cell, table.heads)),
            r"\midrule",
            *map(line, table.rows),
            r"\bottomrule",
            *([across(" ".join(table.notes))] if table.notes else []),
            "\\end{tabular}}%\n",
        ]
    )


def _paragraph(share: float, points: float) -> str:
    return rf"p{{\dimexpr{share:.4f}\linewidth{points - 0.1:+.1f}pt-2\tabcolsep\relax}}"


def _widths(head: str, cells: list[Cell]) -> tuple[float, float]:
    """In points: what it needs, and how much more would keep each cell on one line."""
    texts = [f"{cell.text} {cell.interval}" for cell in cells]
    longest = max(min(len(word), _LONGEST_WORD) for word in " ".join([head, *texts]).split())
    whole = min(max(len(head) / 2, *map(len, texts)), 3 * _LONGEST_WORD)
    return 8 + _LETTER * longest, 4 + _LETTER * max(whole - longest, 0)


def _cell(cell: Cell) -> str:
    text = escaped(cell.text)
    text = rf"\textbf{{\boldmath {text}}}" if cell.best else text
    interval = escaped(cell.interval).replace(" ", r"\,\penalty9000{}")
    return f"{text} {interval}".strip()


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("X → Xəd, 5% \\x"))
    X $\to$ X\wugipa{@}{ə}d, 5\% \textbackslash{}x
    """
    words = []
    for word in unicodedata.normalize("NFC", text).split():
        letters = [_letter(found) for found in regex.findall(r"\X(?:(?<=\u0361)\X)?", word)]
        breakable = len(letters) > _LONGEST_WORD and not regex.fullmatch(r"[][−\d,.]+", word)
        words.append((r"\penalty100{}" if breakable else "").join(letters))
    return " ".join(words)


def _letter(letter: str) -> str:
    """With its accents, and any letter that it is tied to."""
    bases = [sign for sign in letter if sign not in _ACCENTS]
    known = all(sign in _TIPA or (sign.isascii() and sign.islower()) for sign in bases)
    if letter.isascii() or not known:
        return "".join(_SIGNS.get(sign, sign) for sign in letter)
    tipa = " ".join(_TIPA.get(sign, sign) for sign in bases).replace(" ", "{}")
    for accent in filter(None, map(_ACCENTS.get, letter)):
        tipa = f"{accent}{{{tipa}}}"
    return rf"\wugipa{{{tipa}}}{{{letter}}}"
