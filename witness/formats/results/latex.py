"""Any text as LaTeX that compiles without a package, and tables of it that fit the line."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_letters

from witness.model.results.display import MathText

_PLAIN = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",  # after a line break, [ and * would be read as its arguments
    "]": "{]}",
    "*": "{*}",
}
_SYMBOLS = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi ρrho "
    "ςvarsigma σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma "
    "ΥUpsilon ΦPhi ΨPsi ΩOmega ¬neg ∧wedge ∨vee ⊕oplus ≤leq ≥geq ≠neq ≈approx ≡equiv ±pm ×times ÷div ·cdot "
    "∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ∅emptyset ∞infty √surd ∀forall ∃exists ⊤top ⊥bot ℓell "
    "→rightarrow ←leftarrow ↔leftrightarrow"
)
_MATHEMATICS = {entry[0]: f"$\\{entry[1:]}$" for entry in _SYMBOLS.split()} | {"−": "$-$", "°": r"$^\circ$"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_IN_EVERY_FONT = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿŁłŒœı¡¿–—‘’“”…"
_LIGATURE = re.compile(r"([-',])(?=\1)")
_LETTERS_PER_LINE = 70  # what fits in an article at 10 pt
_LETTERS_BETWEEN_COLUMNS = 2.5
_NARROWEST_PARAGRAPH = 12


def latex_text(text: str) -> str:
    r"""Escape text for LaTeX.

    >>> print(latex_text("5% of x_1-- ≥ α"))
    5\% of x\_1-{}- $\geq$ $\alpha$
    """
    if isinstance(text, MathText):
        return text.tex()
    return "{}".join(
        "".join(map(_character, part))
        for part in _LIGATURE.sub("\\1\0", unicodedata.normalize("NFC", text)).split("\0")
    )


def tabular(
    headers: Sequence[str], rows: Sequence[Sequence[str]], numbers: Sequence[bool], foot: str | None = None
) -> Iterator[str]:
    """The lines of a table of plain texts. `numbers` says which columns are set to the right."""
    widths = [max(map(_width, column)) for column in zip(headers, *rows, strict=True)]
    shapes = list(_alignments(widths, numbers))
    yield f"\\begin{{tabular}}{{{''.join(shapes)}}}\n\\hline\n"
    for number, cells in enumerate([headers, *rows]):
        yield " & ".join(map(_cell, cells, shapes)) + " \\\\\n" + "\\hline\n" * (number == 0)
    yield "\\hline\n"
    if foot:
        shape = "l" if len(foot) < _LETTERS_PER_LINE else r"p{0.9\linewidth}"
        yield f"\\multicolumn{{{len(headers)}}}{{{shape}}}{{\\footnotesize {latex_text(foot)}}} \\\\\n"
    yield "\\end{tabular}\n"


def leads(rows: Sequence[Sequence[str]], foot: str) -> Iterator[str]:
    """The lines of an identification key. Each row has a step's number or none, an answer and its outcome."""
    yield "\\begingroup\\parindent=0pt\\parskip=0pt\\leftskip=3em\\rightskip=0pt plus 4em\\parfillskip=0pt\n"
    for step, answer, outcome in rows:
        before, mark = ("medbreak", f"\\textbf{{{step}}}") if step else ("nobreak", "--")
        yield f"\\{before}\\leavevmode\\llap{{{mark}\\quad}}{_breakable(answer)}"
        yield f"\\nobreak\\quad\\dotfill\\ {_breakable(outcome)}\\par\n"
    yield f"\\endgroup\n\\medskip\\noindent{{\\footnotesize {latex_text(foot)}\\par}}\n"


def _breakable(text: str) -> str:
    return latex_text(text).replace(r"\_", r"\_\allowbreak{}")


def _cell(text: str, shape: str) -> str:
    """One cell as LaTeX. A paragraph is set ragged, and may break after an underscore."""
    if not shape.startswith("p"):
        return latex_text(text)
    return r"\rightskip=0pt plus 1fil " + _breakable(text)


def _width(text: str) -> int:
    return 2 * len(text) // 3 if isinstance(text, MathText) else len(text)  # its scripts are small


def _alignments(widths: Sequence[int], numbers: Sequence[bool]) -> Iterator[str]:
    """Each column's alignment. If the table is too wide, its widest columns of text become paragraphs."""
    room, widest = (
        _LETTERS_PER_LINE - _LETTERS_BETWEEN_COLUMNS * len(widths),
        min(max(widths), _LETTERS_PER_LINE),
    )
    columns = list(zip(widths, numbers, strict=True))
    while (
        widest > _NARROWEST_PARAGRAPH and sum(w if right else min(w, widest) for w, right in columns) > room
    ):
        widest -= 1
    for width, right in columns:
        yield (
            "r" if right else "l" if width <= widest else f"p{{{widest / _LETTERS_PER_LINE:.2f}\\linewidth}}"
        )


@cache
def _character(character: str) -> str:
    if character.isascii() or character in _IN_EVERY_FONT:
        return _PLAIN.get(character, character)
    if character in _MATHEMATICS:
        return _MATHEMATICS[character]
    parts = unicodedata.normalize("NFD", character)
    if parts[0] in ascii_letters and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    # XeTeX and LuaTeX take any character. pdfTeX would stop, so there it is shown by its number.
    return f"{{\\ifdefined\\Umathcode {character}\\else[U+{ord(character):04X}]\\fi}}"
