"""The rows among a table's data that are not data: a second header, a note or a total."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.formats.conventions import regex
from witness.formats.conventions.layout import SAMPLE_COLUMNS, SAMPLE_ROWS, Gist, gist_of, gists_in
from witness.formats.conventions.numbers import Quantity, amount_in, without_unit
from witness.formats.conventions.words import tidy
from witness.formats.tables.cells import used_cells
from witness.formats.tables.grid import text_of
from witness.formats.tables.heading import HEADING_OF_NAMES, is_note
from witness.model.table.labels import Codes

_TOTAL = regex(
    r"(?P<sure>(?:grand |sub ?-?|column |overall )?totals?(?:\W.*)?|.* (?:sub)?total"
    r"|summe|(?:ins)?gesamt|totale)"
    r"|(?P<sum>sum|σ|all|overall|suma|somme)|(?P<mean>mean|average|avg\.?|mittelwert|moyenne|promedio)"
    r"|(?P<statistic>median|std\.?|std\.? ?dev\.?|stdev|minimum|maximum|count)"
    r"|(?P<name>sd|min|max)"  # which may as well be a state or a person
)
_HEADS_UNITS = regex(r"units?\b.*|(?:data ?)?types?|format|description|")
_UNIT = regex(r"[(\[].*[)\]]|.{1,4}/.{1,4}|int(?:eger)?\d*|float\d*|double|string|numeric|bool(?:ean)?")
_RULE = regex(r"[-=_.]{3,}|…")
_LABELS_AMONG_NUMBERS = {"none", "absent", "nil", "many", "few", "trace"}
_FEWEST_TERMS = 8  # the terms that a last row with an ordinary name must add up, to count as a total
_EDGE = 8  # the rows at each end, and after a blank line, that may be notes or headers
_MOST_SEARCHED = 10_000  # the most rows searched in full; beyond, only the ends and blank lines are
_MOST_ROWS = 200  # the most rows that are examined


class Aside(NamedTuple):
    """A row that is not data, or may not be."""

    position: int
    what: str
    """What the row is, in words such as "a total"."""
    is_certain: bool


class AsideFinder:
    """Finds the rows of a sheet that are not data. It takes the columns too, if they are the concepts.

    Args:
        cells: The positions in `values`, with the cell that starts each row in the first column.
        header: The name of each column, if there are any.
        kept: The rows that no option has taken.
        lines: Each row's line in the file, which shows the blank lines.
    """

    def __init__(
        self,
        cells: Codes,
        values: Sequence[object],
        header: Sequence[str] | None,
        kept: NDArray[np.intp],
        lines: Sequence[int] | None,
    ) -> None:
        self._cells, self._values, self._kept = cells[:, :SAMPLE_COLUMNS], values, kept
        self._header = None if header is None else list(header[:SAMPLE_COLUMNS])
        steps = np.diff(np.asarray(lines)) if lines is not None and len(lines) > 1 else np.ones(1, int)
        self._after_blank = np.flatnonzero(steps > steps.min())[:_MOST_ROWS] + 1
        self._whole_rows = cells

    def asides(self, are_concepts: bool) -> list[Aside]:
        """The rows that are not data, or may not be, in order.

        If the rows are a few instances, a row of words among numbers is not taken for a second header.
        """
        if self._cells.shape[1] < 2 or len(self._kept) < 2:
            return []
        found = {aside.position: aside for aside in self._repeated_headers()}
        edges = [*self._kept[:_EDGE], *self._kept[-_EDGE:], *self._after_blank]
        near = self._kept[np.isin(self._kept, [*edges, *self._starting_like_asides()])].tolist()
        found |= {x.position: x for row in near if row not in found and (x := self._note(row))}
        found = {row: Aside(row, "a heading", False) for row in self._headings()} | found
        found |= {aside.position: aside for aside in self._totals([x for x in near if x not in found], found)}
        if are_concepts or len(self._kept) > 2 * _EDGE:
            end = next((row for row in self._after_blank if row > _EDGE // 2), len(self._cells))
            sample = self._kept[: SAMPLE_ROWS + len(found)]
            self._plain = np.setdiff1d(
                sample[sample < end], list(found)
            )  # another table may follow a blank line
            found |= {x.position: x for row in near if row not in found and (x := self._second_header(row))}
        return sorted(found.values()) if len(found) < len(self._kept) else []

    def _texts(self, row: int) -> list[str]:
        return [text_of(self._values[cell]) for cell in self._cells[row].tolist()]

    @cached_property
    def _first_cells(self) -> dict[int, str]:
        """The distinct cells of the first column in lower case. In a long table only the last rows count."""
        cells = (
            self._cells[:, 0] if len(self._cells) <= _MOST_SEARCHED else self._cells[self._kept[-_EDGE:], 0]
        )
        return {cell: text_of(self._values[cell]).lower() for cell in np.unique(cells).tolist()}

    def _starting_like_asides(self) -> list[int]:
        starts = [
            cell
            for cell, text in self._first_cells.items()
            if is_note(text) or _TOTAL.fullmatch(text.rstrip(":"))
        ]
        rows: list[int] = np.flatnonzero(np.isin(self._cells[:, 0], starts))[:SAMPLE_ROWS].tolist()
        return rows

    def _repeated_headers(self) -> Iterator[Aside]:
        """The rows that repeat the header, as where files were joined or pages printed."""
        header = self._header
        if header is None or not any(isinstance(gist_of(name), str) for name in header):
            return
        column = max(at for at, name in enumerate(header) if isinstance(gist_of(name), str))
        cells = np.flatnonzero(used_cells(self._cells[:, column : column + 1], len(self._values))).tolist()
        same = [cell for cell in cells if text_of(self._values[cell]).lower() == header[column].lower()]
        wanted = [name.lower() for name in header]
        rows = self._kept[np.isin(self._cells[self._kept, column], same)]
        distinct, inverse = np.unique(self._cells[rows], axis=0, return_inverse=True)
        texts = (
            [text_of(self._values[cell]).lstrip("\ufeff").lower() for cell in row]
            for row in distinct.tolist()
        )
        is_header = np.array([found == wanted for found in texts], bool)
        yield from (Aside(row, "a second header", True) for row in rows[is_header[inverse.ravel()]].tolist())

    def _headings(self) -> list[int]:
        """The section headings: rows with only a first cell, in a table that has few other blanks."""
        first, *rest = self._texts(top := self._kept[0])
        if not first or len(rest) < 2 or any(rest):
            return []
        is_blank = np.isin(self._cells[self._kept, 1:], self._cells[top, 1:])
        is_bare = is_blank.all(axis=1)
        are_sections = 1 < is_bare.sum() <= len(self._kept) / 2 and is_blank[~is_bare].mean() < 0.1
        rows: list[int] = self._kept[is_bare].tolist() if are_sections else []
        return rows

    def _note(self, row: int) -> Aside | None:
        """The row as an `Aside`, if it is a rule, or has few cells and a note's text or place."""
        texts = self._texts(row)
        filled = [text for text in texts if text]
        if texts[0] and all(map(_RULE.fullmatch, filled)):
            return Aside(row, "a rule", True)
        if not filled or len(filled) > 1 + (len(texts) - 1) // 2:
            return None
        if len(filled) > 1 or any(
            text_of(self._values[cell]) for cell in self._whole_rows[row, len(texts) :]
        ):
            is_marked = is_note(filled[0]) and not self._starts_like_others(row)
            return Aside(row, "a note", len(filled) < 3 and self._is_below_table(row)) if is_marked else None
        is_index_name = row == 0 and self._header is not None and not self._header[0]
        if (is_note(filled[0]) and not self._starts_like_others(row)) or (
            is_index_name and HEADING_OF_NAMES.fullmatch(texts[0] or "?")
        ):
            return Aside(row, "a note", True)
        longest = max(len(text_of(self._values[cell]).split()) for cell in self._full_rows_starts)
        words, is_set_off = len(filled[0].split()), self._is_below_table(row) and row in self._after_blank
        if words > max(2, longest) or (is_set_off and len(texts) > 2):
            return Aside(row, "a note", is_set_off and words > max(2, longest))
        return None

    @cached_property
    def _is_blank(self) -> NDArray[np.bool_]:
        """For each of the last rows, whether all but its first two cells are empty."""
        return np.array([not any(self._texts(row)[2:]) for row in self._kept[-_EDGE:].tolist()])

    def _is_below_table(self, row: int) -> bool:
        later = self._kept[-_EDGE:] > row
        return not later.all() and bool(self._is_blank[later].all())

    @cached_property
    def _full_rows_starts(self) -> list[int]:
        """The first cell of each early row that is more than half full."""
        rows = [
            row
            for row in self._kept[:50].tolist()
            if 2 * sum(map(bool, self._texts(row))) > self._cells.shape[1]
        ]
        starts: list[int] = self._cells[rows or self._kept[:1], 0].tolist()
        return starts

    def _starts_like_others(self, row: int) -> bool:
        """Whether another full row starts like a note too, as happens if the names are sentences."""
        others = (cell for cell in self._full_rows_starts if cell != self._cells[row, 0])
        return any(is_note(text_of(self._values[cell])) for cell in others)

    def _totals(self, rows: list[int], others: dict[int, Aside]) -> Iterator[Aside]:
        """The rows that are named like a total, and a last row that adds the others up."""
        last = max(set(self._kept[-_EDGE - len(others) :].tolist()) - others.keys(), default=-1)
        kinds = {row: match.lastgroup for row in rows if (match := _TOTAL.fullmatch(self._caption(row)))}
        data = self._kept[~np.isin(self._kept, [*others, *kinds])] if kinds or others else self._kept
        times = Counter(self._cells[list(kinds), 0].tolist())
        for row, kind in kinds.items() if len(data) else ():
            is_last, is_total = row > data[-1], self._caption(row).rstrip("s").endswith("total")
            start = max((other for other in kinds if other < row), default=-1)
            runs = (data, data[(start < data) & (data < row)])
            is_sum = kind not in ("statistic", "name")
            if is_sum and any(self._adds_up(row, run, kind == "mean") > 1 for run in runs):
                yield Aside(row, "a total", True)
                below = data[data > row].tolist() if start < 0 and row == max(kinds) else []
                yield from (Aside(x, "a total", False) for x in below if 2 * len(below) < len(data))
            elif times[self._cells[row, 0]] == 1 and (is_total or is_last):
                lacks_words = self._lacks_words(row, data)
                if kind != "name" or start >= 0 or lacks_words:
                    yield Aside(row, "a total", is_last and lacks_words and (is_sum or start >= 0))
        if last in rows and last not in kinds and self._exceeds(last, data[-_EDGE:-1]):
            is_nameless = not self._texts(last)[0]
            if self._adds_up(last, data[:-1], is_mean=False) >= (4 if is_nameless else _FEWEST_TERMS):
                yield Aside(last, "a total", is_nameless)

    def _caption(self, row: int) -> str:
        return next(filter(None, self._texts(row)), "").lower().rstrip(":")

    def _numbers_in(self, row: int) -> dict[int, float]:
        return {at: x for at, text in enumerate(self._texts(row)) if (x := _number(text)) is not None}

    def _exceeds(self, row: int, others: NDArray[np.intp]) -> bool:
        """Whether a row has several numbers, and no number in `others` exceeds the row's in that column."""
        own = self._numbers_in(row)
        found = (pair for other in others.tolist() for pair in self._numbers_in(other).items())
        return len(own) > 1 and all(number <= own.get(at, math.inf) for at, number in found)

    def _adds_up(self, row: int, rows: NDArray[np.intp], is_mean: bool) -> int:
        """How many terms show that a row's numbers are the sums, or means, of `rows`; 0 if they are not."""
        terms = 0
        for column, number in self._numbers_in(row).items():
            found = self._numbers(rows, column)
            total = math.fsum(x * times for x, times in found.items()) / (
                max(1, found.total()) if is_mean else 1
            )
            if not math.isclose(total, number, abs_tol=0.051 if is_mean else 1e-9):  # a mean may be rounded
                return 0
            terms += count if (count := found.total() - found[0]) > 1 else 0
        return terms

    def _numbers(self, rows: NDArray[np.intp], column: int) -> Counter[float]:
        numbers = Counter[float]()
        for cell, times in zip(*np.unique(self._cells[rows, column], return_counts=True), strict=True):
            if (number := _number(self._values[cell])) is not None:
                numbers[number] += int(times)
        return numbers

    def _lacks_words(self, row: int, data: NDArray[np.intp]) -> bool:
        """Whether the table has columns of words, and this row has a word in none of them."""
        own = list(map(gist_of, self._texts(row)))
        columns = (gists_in(cells, self._values) for cells in self._cells[data[:SAMPLE_ROWS]].T.tolist())
        worded = [at for at, gists in enumerate(columns) if at and any(isinstance(x, str) for x in gists)]
        return bool(worded) and not any(isinstance(own[at], str) for at in worded)

    @cached_property
    def _columns(self) -> list[Counter[Gist]]:
        return [gists_in(cells, self._values) for cells in self._cells[self._plain].T.tolist()]

    def _second_header(self, row: int) -> Aside | None:
        """The row as an `Aside`, if it has words in columns of numbers, or is first and shares no label."""
        texts = self._texts(row)
        gists = list(map(gist_of, texts))
        words = [at for at, gist in enumerate(gists) if at and isinstance(gist, str)]
        if not words:  # though a row of units has only dashes if no column has a unit
            filled = [at for at, text in enumerate(texts) if text]
            are_dashes = not row and all(
                at and texts[at] == "-" and self._is_numeric(at, None) for at in filled
            )
            return Aside(row, "a second header", True) if filled and are_dashes else None
        is_counted = row in self._plain
        numeric = [
            at for at in range(1, len(gists)) if gists[at] is not None and self._is_numeric(at, gists[at])
        ]
        strays = [at for at in numeric if at in words and _may_head(str(gists[at]))]
        are_units = all(
            _UNIT.fullmatch(texts[at].lower()) or without_unit(f"1 {tidy(texts[at])}")[1] for at in words
        )
        is_announced = bool(_HEADS_UNITS.fullmatch(texts[0].lower()))
        is_unique = all(self._columns[at][gists[at]] <= is_counted for at in words)
        if 2 * len(strays) > len(numeric) and (len(strays) > 1 or are_units or is_announced):
            is_certain = (
                len(strays) == len(numeric) and is_unique and (is_announced or (are_units and not row))
            )
            return Aside(row, "a second header", is_certain and (bool(texts[0]) or not row))
        coarse = sum(3 * len(self._columns[at]) <= self._columns[at].total() for at in words)
        if (
            not row
            and is_unique
            and len(words) == sum(map(bool, texts[1:]))
            and coarse > 2 - 2 * is_announced
        ):
            return Aside(row, "a second header", is_announced and are_units)
        return None

    def _is_numeric(self, column: int, own: Gist) -> bool:
        """Whether a column is all numbers, apart from about a tenth of its cells and the cell `own`."""
        gists = self._columns[column]
        numbers = sum(times for gist, times in gists.items() if isinstance(gist, Quantity))
        return numbers > 1 and gists.total() - numbers <= isinstance(own, str) + numbers // 10


def may_start_aside(text: str) -> bool:
    """Whether a row's first cell is empty, or that of a total, a row of units or a note."""
    word = text.lower().rstrip(":")
    return bool(_TOTAL.fullmatch(word) or _HEADS_UNITS.fullmatch(word)) or is_note(text)


def _may_head(word: str) -> bool:
    return word not in _LABELS_AMONG_NUMBERS and not re.match(r"\W{,3}\d|inf-\d|[acgt][/|]?[acgt]$", word)


def _number(cell: object) -> float | None:
    gist = gist_of(cell)
    number = (amount_in(tidy(str(cell))) or [None])[0] if isinstance(gist, str) else gist
    return None if number is None or not -1e300 < number < 1e300 else float(number)
