"""Tables for notebooks and for pandas. `html_table` is the one place that writes HTML."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from html import escape
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from witness.errors import InputError, escaped
from witness.model.numbers import exact_text

MOST_ROWS, MOST_COLUMNS, _LONGEST_CELL = 50, 30, 200  # the most that a notebook shows

_SCRIPT = re.compile(r"([_^])(≤?\w|\[.*?\])")
_IN_TEX = {"TD": r"\mathrm{TD}", "ρ": r"\rho ", "≤": r"\leq ", "≥": r"\geq ", "∞": r"\infty "}
_IN_TEX[" by cost"] = r"\ \mathrm{by\ cost}"


class MathText(str):
    r"""Notation of our own, never a user's text, which is set as mathematics where that can be done.

    >>> print(MathText("TD_w^[0.5]").tex(), MathText("N_≤k").html())
    $\mathrm{TD}_{w}^{[0.5]}$ N<sub>≤k</sub>
    """

    def tex(self) -> str:
        """The notation as TeX, for LaTeX and for matplotlib."""
        scripts = _SCRIPT.sub(r"\1{\2}", self)
        return f"${re.sub('|'.join(_IN_TEX), lambda sign: _IN_TEX[sign[0]], scripts)}$"

    def html(self) -> str:
        """The notation as HTML, with its subscripts and superscripts."""
        tags = {"_": "sub", "^": "sup"}
        return _SCRIPT.sub(lambda part: f"<{tags[part[1]]}>{part[2]}</{tags[part[1]]}>", escape(self))


class Sheet(NamedTuple):
    """A table as people read it. `None` is an empty cell."""

    headers: Sequence[str]
    rows: Iterable[Sequence[object]]
    length: int
    """The number of rows, which are made only as they are read."""
    notes: Sequence[str | None] = ()
    """Sentences to stand under the table."""


class Tabular:
    """The base of everything that shows as a table in a notebook, and converts to a DataFrame."""

    __slots__ = ()

    def as_sheet(self) -> Sheet:
        """The table for people."""
        raise NotImplementedError

    def to_dataframe(self) -> Any:
        """A pandas DataFrame. Numbers stay exact, as integers or `Fraction`s."""
        sheet = self.as_sheet()
        return data_frame(sheet.headers, sheet.rows)

    def _repr_html_(self) -> str:
        return html_table(self.as_sheet())


def printable(text: object) -> str:
    """A user's text, or a number, in a form that is safe to print."""
    if isinstance(text, MathText):
        return text
    return escaped(exact_text(text) if isinstance(text, Fraction) else str(text))


def scope_note(scope: str | None) -> str | None:
    """The sentence that states the scope of a whole table of results."""
    return f"The results hold {scope}." if scope else None


def html_table(sheet: Sheet) -> str:
    """A sheet's first rows and columns as HTML. Its CSS classes keep MathJax from reading `$` in a name."""

    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{_html(cell)}</{tag}>' for cell in cells[:MOST_COLUMNS])}</tr>\n"

    sizes = ((sheet.length, MOST_ROWS, "rows"), (len(sheet.headers), MOST_COLUMNS, "columns"))
    cuts = [f"Only {most} of {count:,} {kind} are shown." for count, most, kind in sizes if count > most]
    body = "".join(line("td", row) for row in islice(sheet.rows, MOST_ROWS))
    notes = "".join(f"<p>{escape(escaped(note))}</p>" for note in (*cuts, *sheet.notes) if note)
    table = f"<table>\n<thead>{line('th', sheet.headers)}</thead>\n<tbody>\n{body}</tbody>\n</table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'


def _html(cell: object) -> str:
    if isinstance(cell, MathText):
        return cell.html()
    text = "" if cell is None else printable(cell)
    return escape(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")


def data_frame(headers: Sequence[str], rows: Any, whole: Collection[str] = ()) -> Any:
    """Build a DataFrame. Columns of integers, and empty ones in `whole`, get a type that allows gaps."""
    try:
        import pandas
    except ImportError:
        raise InputError("A DataFrame needs pandas. Install it with `pip install pandas`.") from None
    if isinstance(rows, np.ndarray):  # an array has its type already
        return pandas.DataFrame(rows, columns=list(headers), dtype=rows.dtype)
    frame = pandas.DataFrame(rows, columns=list(map(str, headers)), dtype=object)
    for place, (name, column) in enumerate(frame.items()):
        known = column.dropna()
        if (len(known) or name in whole) and all(type(cell) is int and abs(cell) < 2**63 for cell in known):
            frame.isetitem(place, column.astype("Int64"))
    return frame
