"""Gathering the calls of a VCF or HapMap file, which has a line for each site and a call for each sample.

The sites are coded and filtered a block at a time, so memory grows only with the calls that are kept.
"""

import math
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import compress
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from witness.errors import InputError, quoted
from witness.formats.bio.calls import Calls, FieldCoding
from witness.formats.files import check_size
from witness.formats.limits import check_labels
from witness.formats.options import Layout
from witness.formats.tables.cells import CellNumbering
from witness.formats.tables.filters import Filters, Mask
from witness.formats.tables.grid import Grid, counted
from witness.model.limits import check_shape
from witness.model.table.alleles import alleles_of
from witness.model.table.labels import UNKNOWN, Codes, Label
from witness.model.table.names import told_apart
from witness.model.table.provenance import Provenance

_LONGEST_CALL = 500
_CHARACTERS_PER_BLOCK = 1 << 18  # so that the work on a block stays in the cache
_CHARACTERS_PER_SITE = 200  # what a line counts for beyond its length, since each field becomes an object


class SiteBlock(NamedTuple):
    """Some lines of the file. Each field has an entry for each site."""

    lines: Sequence[int]
    names: Sequence[str]
    descriptions: Sequence[str]
    """A site's name, position and alleles, with tabs between them."""
    calls: Sequence[str]
    """A site's calls, with tabs between them."""
    keys: Sequence[str]
    """The names of the fields of a site's calls, with colons between them."""


class Notation(NamedTuple):
    """How a format writes genotypes."""

    genotype: Callable[[str], Label | None]
    """A function that gives a call's label, or `None` for a no-call. Other text raises ValueError."""
    cure: str
    ploidy: int
    """How many alleles a call that is one number stands for."""
    doubted: Callable[[Calls], Iterator[tuple[str, Mask]]] = lambda calls: iter(())
    """A function that yields each reason to take calls as unknown, with the calls that it applies to."""


class _CodedSites(NamedTuple):
    names: Sequence[str]
    descriptions: Sequence[str]
    codes: Codes
    """The codes of the calls, with a row for each site."""


class Sites:
    """Reads the sites of one file into a grid."""

    def __init__(self, samples: Sequence[str], notation: Notation, layout: Layout) -> None:
        self._samples, self._notation, self._layout = [sample.strip() for sample in samples], notation, layout
        self._labels, self._coding = CellNumbering(), FieldCoding(self._code)
        self._missing = set(_genotypes_among(layout.missing, notation))
        self._filters = Filters(Layout() if layout.transpose else layout, are_genotypes=True)
        self._is_counted = ~np.isin(told_apart(self._samples), layout.ignore_row)
        self._is_kept = np.ones(len(samples), bool)
        self._lines: Sequence[int] = ()
        self._doubted, self._mixed = Counter[str](), 0
        self._left_out: list[str] = []
        self._size_of_names = 0

    def leave_out(self, names: Iterable[str]) -> None:
        """Remember some sites that the reader passes over, so that options may still name them."""
        self._left_out.append("\n".join(names))
        self._hold(len(self._left_out[-1]))

    def grid(self, sites: Iterable[SiteBlock]) -> Grid:
        """The table, with a row for each sample. It has no columns if there are no sites."""
        blocks: Iterator[_CodedSites] = map(self._coded, sites)
        if self._filters.has_row_filter:
            blocks = self._after_failing_samples(blocks)
        names, descriptions, packed = list[str](), list[str](), list[Codes]()
        for block in map(self._passing, blocks) if self._filters.are_set else blocks:
            names += block.names
            check_shape(block.codes.shape[1], len(names))
            descriptions.append("\n".join(block.descriptions))
            self._hold(len(descriptions[-1]))
            packed.append(block.codes.T)
        samples = list(compress(self._samples, self._is_kept))
        cells = np.empty((len(samples), len(names)), np.min_scalar_type(-len(self._labels) - 1))
        grid = Grid(cells, [*self._labels, None], names, samples, "the samples", free_text=False)
        if packed:
            np.concatenate(packed, axis=1, out=cells)
            grid.notes += [*self._notes(), *self._filters.notes(len(names))]
        grid.has_labels, grid.is_filtered = True, not self._layout.transpose
        grid.origin = Provenance(left_out=self._left_out, sites=descriptions, ploidy=self._notation.ploidy)
        return grid

    def _passing(self, block: _CodedSites) -> _CodedSites:
        counted_codes = block.codes[:, self._is_counted & self._is_kept].T
        passing = self._filters.passing_columns(counted_codes, list(self._labels), self._notation.ploidy)
        self.leave_out(compress(block.names, ~passing))
        names, descriptions = (list(compress(texts, passing)) for texts in block[:2])
        return _CodedSites(names, descriptions, block.codes[passing][:, self._is_kept])

    def _notes(self) -> Iterator[str]:
        for reason, count in (+self._doubted).items():
            yield f"{counted(count, 'call')} {reason} read as unknown"
        if self._mixed:
            yield f"mixed ploidy at {counted(self._mixed, 'site')}, where 1 and 1/1 are one genotype"

    def _hold(self, characters: int) -> None:
        self._size_of_names += characters
        check_size(self._size_of_names)

    def _without_spare_tabs(self, line: int, name: str, calls: str) -> str:
        count = calls.count("\t") + 1
        spare = count - len(self._samples)
        if spare < 0 or not calls.endswith("\t" * spare):
            raise InputError(
                f"Line {line} ({quoted(name)}) has {counted(count, 'call')} for "
                f"{counted(len(self._samples), 'sample')}. Give one for each, and check that the file "
                "is complete."
            )
        return calls[: len(calls) - spare]

    def _coded(self, sites: SiteBlock) -> _CodedSites:
        texts = sites.calls
        if {text.count("\t") for text in texts} != {len(self._samples) - 1}:
            texts = list(map(self._without_spare_tabs, sites.lines, sites.names, texts))
        self._lines, calls = sites.lines, Calls(texts, sites.keys)
        codes = self._coding.codes(calls.field("GT"))
        for reason, is_doubted in self._notation.doubted(calls):
            self._doubted[reason] += int(np.count_nonzero(codes[is_doubted] != UNKNOWN))
            codes[is_doubted] = UNKNOWN
        if not self._layout.takes_cells_as_typed:
            self._level_ploidy(codes)
        narrow = codes.astype(np.min_scalar_type(-len(self._labels) - 1))
        return _CodedSites(sites.names, sites.descriptions, narrow)

    def _code(self, call: str, place: int) -> int:
        try:
            if call.strip() in self._layout.missing:
                return UNKNOWN
            if len(call) > _LONGEST_CALL:
                raise ValueError(call)
            label = self._notation.genotype(call.strip())
        except ValueError:
            site, sample = divmod(place, len(self._samples))
            raise InputError(
                f"Line {self._lines[site]} has {quoted(call)} for the sample "
                f"{quoted(self._samples[sample])}. {self._notation.cure}"
            ) from None
        check_labels(len(self._labels))
        return UNKNOWN if label is None or label in self._missing else self._labels[label]

    def _level_ploidy(self, codes: Codes) -> None:
        """Where a site's calls differ in ploidy, give one code to those with the same shares of alleles."""
        alleles = [alleles_of(label, self._notation.ploidy) for label in self._labels]
        if len(set(map(len, alleles))) > 1:
            sizes = np.array([*map(len, alleles), 0], np.int16)[codes]
            is_mixed = ((sizes > 0) & (sizes < sizes.max(axis=1, keepdims=True))).any(axis=1)
            if is_mixed.any():
                translation = np.array([*(self._labels[_lowest_ploidy(each)] for each in alleles), UNKNOWN])
                codes[is_mixed] = translation[codes[is_mixed]]
                self._mixed += int(is_mixed.sum())

    def _after_failing_samples(self, blocks: Iterator[_CodedSites]) -> Iterator[_CodedSites]:
        """Drop the samples with too few calls. That takes all the sites, so they wait on the disk."""
        known, sites, count = np.zeros(len(self._samples), np.int64), 0, 0
        ignored = set(self._layout.ignore_column)
        try:
            with TemporaryFile() as waiting:
                for block in blocks:
                    pickle.dump(block, waiting)
                    codes = block.codes[[name not in ignored for name in block.names]]
                    known += np.count_nonzero(codes != UNKNOWN, axis=0)
                    sites, count = sites + len(codes), count + 1
                if sites and self._is_counted.any():
                    passing = self._filters.passing_rows(known[self._is_counted], sites)
                    self._is_kept[self._is_counted] = passing
                waiting.seek(0)
                yield from (pickle.load(waiting) for _ in range(count))
        except OSError as error:
            raise InputError(
                f"--min-sample-call-rate cannot keep the calls in a temporary file: {error.strerror}. "
                "Set TMPDIR to a folder with room for them."
            ) from None


def blocks_of_lines(numbered: Iterable[tuple[int, str]]) -> Iterator[tuple[list[int], list[str]]]:
    """Yield the numbers of some lines and the lines themselves, leaving out the blank ones."""
    numbers, lines, size = list[int](), list[str](), 0
    for number, line in numbered:
        if line and not line.isspace():
            numbers.append(number)
            lines.append(line)
            size += len(line) + _CHARACTERS_PER_SITE
            if size >= _CHARACTERS_PER_BLOCK:
                yield numbers, lines
                numbers, lines, size = [], [], 0
    if lines:
        yield numbers, lines


def _genotypes_among(tokens: Sequence[str], notation: Notation) -> Iterator[Label | None]:
    for token in tokens:
        with suppress(ValueError):
            yield notation.genotype(token)


def _lowest_ploidy(alleles: list[str]) -> Label:
    """The shortest genotype of at least two alleles that has these shares of them.

    >>> [_lowest_ploidy(list(alleles)) for alleles in ("1", "1111", "0011", "0001")]
    ['1/1', '1/1', '0/1', '0/0/0/1']
    """
    copies = Counter(alleles)
    factor = math.gcd(*copies.values())
    fewest = [allele for allele, count in copies.items() for _ in range(count // factor)]
    return "/".join(fewest * 2 if len(fewest) == 1 else fewest)
