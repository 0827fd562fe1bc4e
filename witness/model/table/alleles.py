"""What breeders judge a site by: its call rate, its minor allele frequency and its heterozygosity."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from witness.model.cover.bits import Integers
from witness.model.table.labels import UNKNOWN, Codes, Label

_LETTERS = re.compile("[A-Z][: _-]?[A-Z]")  # a genotype as two letters, such as AG or A:G
_HETEROZYGOTES = {"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC", "H": "AB"}
_HIGHEST_PLOIDY = 12  # numbers above it name alleles, as in bacterial typing, and do not count them


class Rates(NamedTuple):
    """A fraction for each site. Where the denominator is 0, so is the fraction."""

    counts: Integers
    totals: Integers

    def at(self, site: int) -> Fraction:
        """One site's fraction."""
        return Fraction(int(self.counts[site]), max(1, int(self.totals[site])))

    def compared_with(self, bound: Fraction) -> Integers:
        """The exact sign of each site's fraction minus the bound: -1, 0 or 1."""
        totals, places = np.unique(np.maximum(self.totals, 1), return_inverse=True)
        whole, rest = zip(*(divmod(total * bound, 1) for total in totals.tolist()), strict=True)
        doubled = 2 * np.array(whole, np.int64) + np.array(list(map(bool, rest)))
        signs: Integers = np.sign(2 * self.counts - doubled[places])
        return signs


def call_rates(codes: Codes) -> Rates:
    """The share of known cells in each column."""
    return Rates(np.count_nonzero(codes != UNKNOWN, axis=0), np.full(codes.shape[1], len(codes)))


def ploidy_of(labels: Sequence[Label]) -> int:
    """How many alleles a whole number among these genotypes stands for.

    Numbers from 0 to a small ploidy are dosages, which count the copies of one allele. Others name an allele.

    >>> ploidy_of([0, 1, 2]), ploidy_of([0, 3]), ploidy_of([0, 1]), ploidy_of([1, 2, 45])
    (2, 4, 1, 1)
    """
    numbers = [label for label in labels if isinstance(label, int)]
    is_dosage = numbers and min(numbers) == 0 and 2 <= max(numbers) <= _HIGHEST_PLOIDY
    return max(numbers) + max(numbers) % 2 if is_dosage else 1


def alleles_of(genotype: Label, ploidy: int) -> list[str]:
    """The alleles of a genotype, with their repeats. `ploidy` is as `ploidy_of` gives it.

    One letter stands for two alleles. It is an IUPAC code, or A, B or H as in a cross.

    >>> [alleles_of(genotype, 2) for genotype in ("A/G", "R", "A", 1)]
    [['A', 'G'], ['A', 'G'], ['A', 'A'], ['0', '1']]
    """
    if isinstance(genotype, int) and ploidy > 1:
        return ["0"] * (ploidy - genotype) + ["1"] * genotype
    if len(text := str(genotype)) == 1 and text.isupper():
        return list(_HETEROZYGOTES.get(text, 2 * text))
    return re.findall("[A-Z]", text) if _LETTERS.fullmatch(text) else text.split("/")


class Genotypes:
    """How often each genotype is called at each site. The codes have a column for each site."""

    def __init__(self, codes: Codes, labels: Sequence[Label], ploidy: int) -> None:
        self._width = codes.shape[1]
        pairs = (codes + np.arange(self._width) * len(labels))[codes != UNKNOWN]
        if len(labels) <= len(codes):  # then a counter for every pair takes no more room than the cells
            counts = np.bincount(pairs)
            pairs = np.flatnonzero(counts)
            self._counts = counts[pairs]
        else:
            pairs, self._counts = np.unique(pairs, return_counts=True)
        self._sites, found = np.divmod(pairs, max(1, len(labels)))
        used, self._kinds = np.unique(found, return_inverse=True)
        self._alleles = [alleles_of(labels[code], ploidy) for code in used.tolist()]

    def heterozygosity(self) -> Rates:
        """The share of each site's calls that have two different alleles."""
        is_mixed = np.array([len(set(alleles)) > 1 for alleles in self._alleles], bool)[self._kinds]
        return Rates(self._sum(self._counts * is_mixed), self._sum(self._counts))

    def minor_allele_frequency(self) -> Rates:
        """The share of each site's called alleles that its second commonest allele has."""
        sizes = np.array(list(map(len, self._alleles)), np.int64)
        names, flat = np.unique([x for alleles in self._alleles for x in alleles], return_inverse=True)
        copies = sizes[self._kinds]
        owners = np.repeat(np.arange(len(copies)), copies)
        places = np.arange(len(owners)) + (sizes.cumsum()[self._kinds] - copies.cumsum())[owners]
        pairs, inverse = np.unique(self._sites[owners] * len(names) + flat[places], return_inverse=True)
        counts, sites = np.bincount(inverse, self._counts[owners]), pairs // max(1, len(names))
        counts = counts[np.lexsort((-counts, sites))]
        is_second = np.arange(len(sites)) - np.searchsorted(sites, sites) == 1
        minor = np.zeros(self._width, np.int64)
        minor[sites[is_second]] = counts[is_second]
        return Rates(minor, self._sum(self._counts * copies))

    def _sum(self, counts: Integers) -> Integers:
        return np.bincount(self._sites, counts, self._width).astype(np.int64)
