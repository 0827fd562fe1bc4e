"""Results as CSV or TSV that a spreadsheet opens without running the user's text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import TextIO

from witness.model.numbers import exact_text
from witness.model.results import COLUMNS, PARTIAL_COLUMNS, Cell, Result, ResultTable, row_of
from witness.model.results.display import printable

SheetCell = str | int | Decimal | None

# A spreadsheet runs a cell that starts with one of these, even after spaces or inside quotes.
_FORMULA = re.compile(r"[\t\r\n']|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_SHEET_PRECISION = Context(prec=15)


def write_rows(
    headers: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO, separator: str = ","
) -> None:
    """Write our own headers, and some rows. Text is quoted, and numbers are not."""
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    shown = printable if stream.isatty() else str
    stream.write(separator.join(headers) + "\n")
    for row in rows:
        writer.writerow([as_text(shown(cell)) if isinstance(cell, str) else cell for cell in row])


def spreadsheet_of(results: Sequence[Result]) -> tuple[Sequence[str], Iterator[list[SheetCell]]]:
    """The headers and the rows, of which the last column is a note."""
    partial = len(results) > 0 and results[0].question.is_partial
    headers: Sequence[str] = PARTIAL_COLUMNS if partial else COLUMNS
    rows: Iterator[Sequence[Cell]] = (row_of(result, partial) for result in results)
    if isinstance(results, ResultTable):
        headers, note = [*results.headers(), "note"], " ".join(filter(None, results.as_sheet().notes))
        rows = ([*row, note] for row in results.exact_rows())
    return headers, (_in_decimals(headers, row) for row in rows)


def _in_decimals(headers: Sequence[str], row: Sequence[Cell]) -> list[SheetCell]:
    """A row with decimals, as a spreadsheet takes 1/2 for a date. The note keeps the exact values."""
    cells: list[SheetCell] = []
    exactly = []
    for column, cell in zip(headers, row, strict=True):
        if isinstance(cell, Fraction):
            decimal = _SHEET_PRECISION.divide(cell.numerator, cell.denominator)
            if decimal != cell:
                exactly.append(f"The exact {column.replace('_bound', ' bound')} is {exact_text(cell)}.")
            cells.append(decimal)
        else:
            cells.append(cell)
    *others, note = cells
    return [*others, " ".join([str(note), *exactly] if note else exactly) or None]


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> as_text("=1+1"), as_text("a=1")
    ("'=1+1", 'a=1')
    """
    return f"'{text}" if _FORMULA.match(text) else text
