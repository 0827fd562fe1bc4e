"""Reading all the cells of a table, in time that grows with its distinct cells and not with its size.

A glance at each distinct cell gives its usual meaning, and says whether its column could change that.
Only the columns for which it could go to `read_column`, and those with the same cells go once.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import listed, quoted
from witness.formats.conventions import regex
from witness.formats.conventions.calls import are_genotypes, letter_calls
from witness.formats.conventions.column import Reading, Rules, Tokens, as_typed, read_column
from witness.formats.conventions.dates import MONTH, WEEKDAY, are_spelt_alike, is_moment
from witness.formats.conventions.doubts import Doubt, Sighting
from witness.formats.conventions.gaps import (
    CODES,
    DITTO,
    NO_NUMBER,
    NO_VALUE,
    SECOND_CODES,
    no_calls_among,
    stands_apart,
)
from witness.formats.conventions.numbers import EITHER, marks_shown, value_of
from witness.formats.conventions.overlaps import LISTING, MOST_EXAMINED
from witness.formats.conventions.words import SYNONYMS, each, squeezed, tidy
from witness.formats.limits import check_labels
from witness.formats.tables.cells import Tally, tallies, translated, used_cells
from witness.formats.tables.grid import Grid, counted
from witness.formats.tables.meanings import plain_label
from witness.formats.tables.spellings import cased_alleles, genotype_of
from witness.model.table.labels import Coded, Codes, Label, Numbering, alphabet_of

_DECIMAL = regex(r"[+-]?(?:0|[1-9]\d{0,20})([.,])\d{1,20}(?:[eE][+-]?\d\d?)?", re.ASCII)
_NOTABLE = regex(  # what makes a folded text need a closer look
    rf"^(?:\W{{,3}}|inf-|ca?\.|usd|eur|gbp|chf|u?s?r?\$|{MONTH}\W?|{WEEKDAY}\W?\D{{,10}})\d"  # a figure
    r"|^\(|\?|^..$"  # a rare state, a query or a code of two letters
)
_MANY_DATES = 100  # from this many dates in a column, it pays to test first whether they have one shape
_MOST_CALLS = 10_000  # the most different cells in a table of genotypes


class Sort(IntEnum):
    """What a glance shows a cell to be."""

    BLANK = 0
    NUMBER = 1
    """A number that is spelt as its label is."""
    NUMERAL = 2
    """A number in another spelling, which holds unless an option names its column."""
    WORD = 3
    GAP = 4
    """A mark of no value, if its column holds only numbers."""
    LIST = 5
    """A word that may list several states."""
    NOTABLE = 6


class CellReader:
    """Reads the cells that the options keep. The cells have a row for each concept.

    Args:
        usual: What the options say of most columns.
        own: What they say of the others, by position.
    """

    def __init__(self, cells: Codes, grid: Grid, usual: Rules, own: dict[int, Rules]) -> None:
        self._cells, self._count = cells, len(grid.values)
        self._used = np.flatnonzero(used_cells(cells, self._count))
        check_labels(len(self._used))
        self._values: list[Any] = [grid.values[cell] for cell in self._used.tolist()]
        self._typed = [as_typed(value, usual.known) for value in self._values]
        self._missing = Tokens(usual.missing)
        self._marks = marks_shown(value for value in self._values if isinstance(value, str))
        self.notes: list[str] = []
        self._usual, self._own = self._with_evidence(usual, own, grid.separator)
        self._numbering = Numbering({None: 0})
        meanings, sorts = self._glance()
        self._meaning = np.array([self._numbering[label] for label in meanings], np.int32)
        """Each distinct cell's label in the first column that has it, as a position in `_numbering`."""
        self._glanced = self._meaning.copy()
        self._sort = np.array(sorts, np.int8)
        self._columns_with = np.zeros(len(sorts), np.intp)
        self._readings: dict[tuple[Rules, bytes], tuple[NDArray[np.int32], Reading]] = {}
        self._exceptions: list[tuple[Tally, NDArray[np.int32]]] = []
        """The cells that have another label in some columns."""
        self._sightings: dict[Doubt, tuple[list[int], int]] = {}
        self._gaps, self._merged = Counter[object](), dict[object, object]()

    def coded(self) -> Coded:
        """The table's codes. This also fills in `notes`, and the doubts that `sightings` gives."""
        has_codes = any(code in self._numbering for code in (*CODES, *self._usual.no_calls))
        if self._own or has_codes or self._sort.max() > Sort.NUMBER or "labels" in self._usual.kinds:
            self._read_columns()
        return self._encoded()

    def _with_evidence(
        self, usual: Rules, own: dict[int, Rules], separator: str | None
    ) -> tuple[Rules, dict[int, Rules]]:
        """The rules, with what the whole table shows added: its decimal mark, genotypes and no-calls."""
        mark = "." if separator == "," else min(self._marks) if len(self._marks) == 1 else ""
        labels = [label for label in self._typed[:_MOST_CALLS] if label is not None]
        labels = [label for label in labels if label not in self._missing]
        no_calls = frozenset(no_calls_among({x for x in labels if isinstance(x, int | float)}))
        kinds = set[str]()
        if not usual.kinds & {"genotypes", "listing", "labels"} and self._are_genotypes(labels):
            kinds.add("genotypes")
            self.notes.append("the cells are genotypes")
        cased, letters = cased_alleles(labels), letter_calls(labels)
        if {"AA", "aa"} <= set(labels) and set("CGTcgt").isdisjoint("".join(map(str, labels))):
            cased.append("a")  # Mendel's allele, since adenine would not be the only base

        def completed(rules: Rules) -> Rules:
            found = rules.kinds if rules.kinds & {"labels", "sets", "distinct"} else rules.kinds | kinds
            known = (*rules.known, *cased) if "genotypes" in found else rules.known
            return rules._replace(kinds=found, known=known, mark=mark, no_calls=no_calls, letters=letters)

        distinct = {rules: completed(rules) for rules in set(own.values())}
        return completed(usual), {column: distinct[rules] for column, rules in own.items()}

    def _are_genotypes(self, labels: Sequence[Label]) -> bool:
        """Whether to read the cells as genotypes. Not if that would only respell calls such as AG."""
        if len(self._typed) > _MOST_CALLS or not are_genotypes(texts := set(map(str, labels))):
            return False
        texts = {text for text in texts if text.lower() not in NO_VALUE or text[0] == "."}
        genotypes = set(map(genotype_of, texts))
        return None in genotypes or len(genotypes) < len(texts) or any("|" in text for text in texts)

    def _glance(self) -> tuple[list[Label | None], list[Sort]]:
        """The usual meaning of each distinct cell, and its sort."""
        meanings: list[Label | None] = list(self._typed)
        sorts = [Sort.NUMBER] * len(meanings)
        by_word: dict[str, list[int]] = {}
        has_missing, known = bool(self._usual.missing), Tokens(self._usual.known)
        texts = [label for label in self._typed if isinstance(label, str)]
        tidied = each(tidy, texts)
        forms = zip(tidied, each(squeezed, tidied), strict=True)
        are_calls = "genotypes" in self._usual.kinds
        for at, label in enumerate(self._typed):
            text, word = next(forms) if isinstance(label, str) else ("", "")
            word = word.casefold()
            if label is None or (has_missing and label in self._missing):
                meanings[at], sorts[at] = None, Sort.BLANK
            elif not isinstance(label, str):
                is_number = isinstance(label, int | float)
                may_be_call = are_calls and is_number and (label == 9 or len(str(label)) == 6)  # as 152156
                sorts[at] = Sort.NUMBER if is_number and not may_be_call else Sort.NOTABLE
            elif label[-1:].isdigit() and (number := self._numeral(label)) is not None:
                meanings[at], sorts[at] = number, Sort.NUMERAL
            elif word == "n" and self._usual.letters:
                sorts[at] = Sort.NOTABLE
            elif (word in NO_VALUE or word in NO_NUMBER) and label not in known:
                meanings[at], sorts[at] = None, Sort.GAP
            else:
                meanings[at] = plain_label(label) if word in ("true", "false") else label
                is_notable = _NOTABLE.search(word) or word in DITTO
                sorts[at] = Sort.NOTABLE if is_notable else Sort.LIST if LISTING.search(text) else Sort.WORD
                by_word.setdefault(word, []).append(at)
        for found in _likely_twins(by_word, {str(x) for x in (0, 1) if x in meanings}):
            for at in found:
                sorts[at] = Sort.NOTABLE
        return meanings, sorts

    def _numeral(self, text: str) -> int | float | None:
        """The number of a decimal, if the table's decimal mark leaves no doubt about it."""
        if (match := _DECIMAL.fullmatch(text)) is None or (mark := match[1]) != (self._usual.mark or "."):
            return None
        if EITHER.fullmatch(text) and (mark != self._usual.mark or self._marks - {mark}):
            return None
        number = value_of(text.replace(",", "."))
        return number if isinstance(number, int | float) else None

    def _read_columns(self) -> None:
        labels: list[Any] = list(self._numbering)
        numbers = np.array([_rough(label) for label in labels])[self._meaning]
        is_code = np.isin(numbers, [*CODES, *self._usual.no_calls])
        numbers[np.isin(numbers, list(SECOND_CODES))] = np.nan
        rank = np.zeros(self._count, np.min_scalar_type(-len(self._used)))
        rank[self._used] = np.arange(len(self._used))
        for tally in tallies(self._cells, rank):
            starts = np.flatnonzero(np.diff(tally.column, prepend=-1))
            needs_look = self._needs_look(tally, starts, numbers, is_code)
            meanings = self._glanced[tally.value]
            ends = [*starts[1:].tolist(), len(meanings)]
            for at in np.flatnonzero(needs_look).tolist():
                entries = slice(starts[at], ends[at])
                meanings[entries] = self._read(int(tally.column[starts[at]]), tally.only(entries))
            self._record(tally, meanings)

    def _needs_look(
        self, tally: Tally, starts: NDArray[np.intp], numbers: NDArray[np.float64], is_code: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """For each column of a tally, whether a glance may misread its cells, so that it must be read."""
        present = np.bitwise_or.reduceat(1 << self._sort[tally.value], starts)

        def has(*sorts: Sort) -> NDArray[np.bool_]:
            found: NDArray[np.bool_] = present & sum(1 << sort for sort in sorts) > 0
            return found

        needs = has(Sort.NOTABLE, Sort.LIST) | (
            has(Sort.GAP) & (has(Sort.WORD) | ~has(Sort.NUMBER, Sort.NUMERAL))
        )
        needs |= has(Sort.NUMERAL, Sort.WORD, Sort.GAP) & bool(self._usual.kinds)
        if (codes := is_code[tally.value]).any():
            found = numbers[tally.value]
            others, sizes = np.where(codes, np.nan, found), np.diff(starts, append=len(found))
            low, high = (np.repeat(extreme.reduceat(others, starts), sizes) for extreme in (np.fmin, np.fmax))
            is_sure = np.isin(found, list(self._usual.no_calls)) | ("genotypes" in self._usual.kinds)
            needs |= np.logical_or.reduceat(codes & (is_sure | stands_apart(found, low, high)), starts)
        for at, column in enumerate(tally.column[starts].tolist() if self._own else ()):
            if (rules := self._own.get(column)) is not None:
                needs[at] |= rules._replace(is_measured=False) != self._usual
        return needs | ("labels" in self._usual.kinds)

    def _read(self, column: int, tally: Tally) -> NDArray[np.int32]:
        """The meaning of each of a column's distinct cells."""
        rules = self._own.get(column, self._usual)
        if len(tally.value) > _MANY_DATES and column not in self._own and self._are_even_dates(tally.value):
            return self._glanced[tally.value]
        if len(tally.value) > MOST_EXAMINED and (sample := self._sample(tally, rules)) is not None:
            meanings = self._glanced[tally.value]
            meanings[sample] = self._read_all(column, tally.only(sample), rules)
            return meanings
        return self._read_all(column, tally, rules)

    def _sample(self, tally: Tally, rules: Rules) -> NDArray[np.bool_] | None:
        """The few cells that stand for a column of words of which no two can be equal; else `None`."""
        sorts = self._sort[tally.value]
        is_word = (sorts == Sort.WORD) | (sorts == Sort.LIST)
        is_gap = (sorts == Sort.GAP) | (sorts == Sort.BLANK)
        is_plain = rules == self._usual and not rules.kinds and not rules.is_measured
        return (
            is_gap | (np.arange(len(sorts)) < MOST_EXAMINED)
            if is_plain and (is_word | is_gap).all()
            else None
        )

    def _read_all(self, column: int, tally: Tally, rules: Rules) -> NDArray[np.int32]:
        meanings, reading, values = *self._reading(rules, tally.value), tally.value
        if reading.has_merges:
            order = np.argsort(-tally.times, kind="stable")
            values = values[order]
            by_count, reading = self._reading(rules, values)
            meanings = by_count[order.argsort()]
        for doubt, at in reading.doubts:
            self._sightings.setdefault(doubt, ([], int(values[at])))[0].append(column)
        return meanings

    def _are_even_dates(self, values: NDArray[np.intp]) -> bool:
        """Whether some cells are blanks and dates of one shape, as a log has them by the million."""
        texts: list[Any] = [self._typed[at] for at in values[self._sort[values] != Sort.BLANK].tolist()]
        is_plain = not self._usual.kinds and not self._usual.is_measured and set(map(type, texts)) == {str}
        return is_plain and is_moment(texts[0]) and are_spelt_alike(texts)

    def _reading(self, rules: Rules, values: NDArray[np.intp]) -> tuple[NDArray[np.int32], Reading]:
        if (found := self._readings.get(key := (rules, values.tobytes()))) is None:
            reading = read_column([self._values[at] for at in values.tolist()], rules)
            meanings = np.array([self._numbering[label] for label in reading.labels], np.int32)
            found = self._readings[key] = meanings, reading._replace(labels=[])
        return found

    def _record(self, tally: Tally, meanings: NDArray[np.int32]) -> None:
        """Keep the entries that differ from their cell's usual meaning, and count what the summary says."""
        is_new = self._columns_with[tally.value] == 0
        self._meaning[tally.value[is_new]] = meanings[is_new]
        np.add.at(self._columns_with, tally.value, 1)
        if (differs := meanings != self._meaning[tally.value]).any():
            self._exceptions.append((tally.only(differs), meanings[differs]))
        is_gap = (meanings == 0) & (self._sort[tally.value] != Sort.BLANK)
        times = np.bincount(tally.value[is_gap], tally.times[is_gap])
        for at in np.flatnonzero(times).tolist():
            self._gaps[self._typed[at]] += int(times[at])
        is_shared = (np.bincount(self._meaning)[self._meaning] > 1)[tally.value] | differs.any()
        if (is_shared := is_shared & (meanings > 0)).any():
            self._record_merges(tally.only(is_shared), meanings[is_shared])

    def _record_merges(self, tally: Tally, meanings: NDArray[np.int32]) -> None:
        keys = tally.column * len(self._numbering) + meanings
        _, inverse, times = np.unique(keys, return_inverse=True, return_counts=True)
        shared = times[inverse] > 1
        values, first = np.unique(tally.value[shared], return_index=True)
        labels = list(self._numbering) if len(values) else []
        for at, meaning in zip(values.tolist(), meanings[shared][first].tolist(), strict=True):
            if plain_label(self._values[at]) != labels[meaning]:
                self._merged.setdefault(self._typed[at], labels[meaning])

    def _encoded(self) -> Coded:
        labels: list[Any] = list(self._numbering)
        is_used = np.zeros(len(labels), bool)
        for meanings in (self._meaning, *(meanings for _, meanings in self._exceptions)):
            is_used[meanings] = True
        code_of, alphabet = alphabet_of(
            [x if used else None for x, used in zip(labels, is_used.tolist(), strict=True)]
        )
        translation = np.zeros(self._count, code_of.dtype)
        translation[self._used] = code_of[self._meaning]
        codes = translated(self._cells, translation)
        for tally, meanings in self._exceptions:
            self._patch(codes, tally, code_of[meanings])
        self.notes += self._account()
        return Coded(codes, alphabet, "listing" in self._usual.kinds)

    def _patch(self, codes: Codes, tally: Tally, new: Codes) -> None:
        """Give some values other codes in some columns."""
        columns = np.unique(tally.column)
        wanted = tally.column * self._count + self._used[tally.value]
        keys = columns * self._count + self._cells[:, columns].astype(np.intp) % self._count
        places = np.searchsorted(wanted, keys).clip(max=len(wanted) - 1)
        codes[:, columns] = np.where(wanted[places] == keys, new[places], codes[:, columns])

    def _account(self) -> Iterator[str]:
        if gaps := [text for text, _ in self._gaps.most_common()]:
            count = self._gaps.total()
            yield f"{counted(count, 'cell')} {listed(gaps, 3)} {'is' if count == 1 else 'are'} unknown"
        if self._merged and "genotypes" not in self._usual.kinds:
            (text, label), others = next(iter(self._merged.items())), len(self._merged) - 1
            more = f", and {counted(others, 'more spelling')} likewise" if others else ""
            yield f"{quoted(str(text))} is read as {quoted(str(label))}{more}"

    def sightings(self, concepts: NDArray[np.intp], instances: NDArray[np.intp]) -> list[Sighting]:
        """The doubts, in order of column. The arguments give each row's and column's place in the file."""
        found = []
        for doubt, (columns, at) in self._sightings.items():
            row = np.argmax(self._cells[:, columns[0]] % np.intp(self._count) == self._used[at])
            places = instances[columns].tolist()
            found.append(Sighting(doubt, places, int(concepts[row]), self._columns_with[at] > len(columns)))
        return found


def _rough(label: object) -> float:
    return float(label) if isinstance(label, int | float) and abs(label) < 1e300 else np.nan


def _likely_twins(by_word: dict[str, list[int]], digits: set[str]) -> Iterator[list[int]]:
    """Yield lists of cells that may be equal in some column: spellings of one word, and synonyms."""
    yield from (found for found in by_word.values() if len(found) > 1)
    for meaning_of in SYNONYMS:
        present = [word for word in meaning_of if word in by_word or word in digits]
        times = Counter(map(meaning_of.__getitem__, present))
        if max(times.values(), default=0) > 1 and (digits or any(len(word) > 1 for word in present)):
            yield from (by_word.get(word, []) for word in present)
