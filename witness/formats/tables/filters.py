"""Leaving out the rows and columns that a filter fails, and pointing out samples that have failed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, listed
from witness.formats.options import Layout
from witness.formats.tables.cells import blocks
from witness.formats.tables.grid import counted
from witness.model.cover.bits import Integers
from witness.model.table.alleles import Genotypes, Rates, call_rates, ploidy_of
from witness.model.table.concept_class import ConceptClass, part_of
from witness.model.table.labels import UNKNOWN, Codes, Label

Mask = NDArray[np.bool_]

_OF_SAMPLES = "--min-sample-call-rate"
_OF_ALLELES = ("--min-maf", "--max-heterozygosity")
_FAILED_BELOW = 0.8  # a sample has failed if it has less than this share of the median sample's calls
_BEYOND_CHANCE = 4  # standard deviations, so that a few no-calls among few sites do not fail a sample


class Filters:
    """The filters that the options ask for. Each counts what it is the first to remove."""

    def __init__(self, layout: Layout, are_genotypes: bool) -> None:
        self._bounds = layout.filters()
        self._removed = Counter[str]()
        self._row, self._column = ("sample", "site") if are_genotypes else ("row", "column")
        self.are_set, self.has_row_filter = bool(self._bounds), _OF_SAMPLES in self._bounds

    def passing_rows(self, known: Integers, columns: int) -> Mask:
        """Which rows pass, given how many of their cells are known."""
        passing = np.ones(len(known), bool)
        if self.has_row_filter:
            self._apply(_OF_SAMPLES, Rates(known, np.full(len(known), columns)), passing)
            if not passing.any():
                best = f"{known.max() / max(1, columns):.3g}"
                raise InputError(f"{_OF_SAMPLES} leaves no {self._row}: the best has {best}. Lower it.")
        return passing

    def passing_columns(self, codes: Codes, labels: Sequence[Label], ploidy: int) -> Mask:
        """Which of some columns pass."""
        passing = np.ones(codes.shape[1], bool)
        if "--min-call-rate" in self._bounds:
            self._apply("--min-call-rate", call_rates(codes), passing)
        if self._bounds.keys() & _OF_ALLELES:
            genotypes = Genotypes(codes, labels, ploidy)
            if "--min-maf" in self._bounds:
                self._apply("--min-maf", genotypes.minor_allele_frequency(), passing)
            if "--max-heterozygosity" in self._bounds:
                self._apply("--max-heterozygosity", genotypes.heterozygosity(), passing)
        return passing

    def notes(self, columns_left: int) -> list[str]:
        """What each filter removed, as clauses for the summary. Refuses a table that has no column left."""
        things = dict.fromkeys(self._bounds, self._column) | {_OF_SAMPLES: self._row}
        notes = [f"{flag} left out {counted(self._removed[flag], things[flag])}" for flag in self._bounds]
        if not columns_left:
            raise InputError(f"No {self._column} is left: {', and '.join(notes)}. Loosen the filters.")
        return notes

    def _apply(self, flag: str, rates: Rates, passing: Mask) -> None:
        failing = passing & (
            rates.compared_with(self._bounds[flag]) == (1 if flag == "--max-heterozygosity" else -1)
        )
        self._removed[flag] += int(failing.sum())
        passing &= ~failing


def filtered(cls: ConceptClass, layout: Layout, notes: list[str]) -> ConceptClass:
    """A class without the rows and columns that the filters fail. The notes gain what each removed."""
    if not layout.filters():
        return cls
    origin = cls.provenance
    if origin.ploidy is None and (asked := [flag for flag in _OF_ALLELES if flag in layout.filters()]):
        if cls.labels != (0, 1, 2):
            raise InputError(f"{asked[0]} is for genotypes. Drop it, or give --cells genotypes.")
        origin = origin._replace(ploidy=ploidy_of(cls.labels))
    filters, width = Filters(layout, origin.ploidy is not None), len(cls.instances)
    rows = filters.passing_rows(_known_cells(cls.codes), width)
    columns = np.concatenate(
        [
            filters.passing_columns(cls.codes[rows, block], cls.labels, origin.ploidy or 1)
            for block in blocks(width, len(cls))
        ]
    )
    notes += filters.notes(int(columns.sum()))
    part = part_of(cls, np.flatnonzero(rows).tolist(), np.flatnonzero(columns).tolist())
    failing = "\n".join(cls.instances[column] for column in np.flatnonzero(~columns).tolist())
    part.provenance = origin._replace(left_out=(*origin.left_out, failing))
    return part


def failed_samples(cls: ConceptClass) -> Iterator[str]:
    """Yield a warning about samples with far fewer calls than most, which can make a panel much larger."""
    if not cls.has_unknown_cells:
        return
    known, width = _known_cells(cls.codes), len(cls.instances)
    usual = float(np.quantile(known, 0.5, method="higher"))
    chance = _BEYOND_CHANCE * max(1, usual * (1 - usual / width)) ** 0.5
    failed = np.flatnonzero(known < min(_FAILED_BELOW * usual, usual - chance))
    if len(failed):
        failed = failed[known[failed].argsort(kind="stable")]
        best = Fraction(int(known[failed[-1]]), width)
        others = Fraction(int(known[known > known[failed[-1]]].min()), width)
        bound = next(x for n in range(1, 9) if (x := Fraction(best * 10**n // 1 + 1, 10**n)) <= others)
        yield (
            f"{counted(len(failed), 'sample')} may have failed, with a call rate of at most "
            f"{float(best):.0%} where the median is {usual / width:.0%}: "
            f"{listed([cls.concepts[row] for row in failed.tolist()], 20)}. Such samples can make a panel "
            f"much larger. To leave them out, give {_OF_SAMPLES} {float(bound)}."
        )


def _known_cells(codes: Codes) -> Integers:
    parts = (np.count_nonzero(codes[block] != UNKNOWN, axis=1) for block in blocks(*codes.shape))
    return np.concatenate(list(parts))
