"""Reading a HapMap file, a block at a time: a concept for each sample, an instance for each marker."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from witness.errors import InputError, listed
from witness.formats.bio.letters import AMBIGUOUS_BASES, BASES
from witness.formats.bio.sites import Notation, SiteBlock, Sites, blocks_of_lines
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.grid import Grid
from witness.formats.tables.records import SAMPLE
from witness.formats.tables.spellings import genotype_of
from witness.model.table.labels import Label, as_label

_FIXED = 11  # the columns before the samples, from rs# to QCcode
_DELETION = "\x7f"  # stands for - in the calls of a site where that is an allele, and not a no-call
_ALLELE = f"[ACGTRYSWKMBDHVNXZI+.?{_DELETION}-]"
_GENOTYPE = re.compile(rf"{_ALLELE}(?:[/|]?{_ALLELE})*|-?\d|[\d.](?:[/|][\d.])+|00|//|", re.ASCII)
_SHORTHANDS = (
    {allele: 2 * allele for allele in f"{BASES}ZI+-{_DELETION}"}
    | {code: bases if len(bases) == 2 else "N" for code, bases in AMBIGUOUS_BASES.items()}
    | {2 * code: bases for code, bases in AMBIGUOUS_BASES.items() if len(bases) == 2}
    | {"00": "N", "//": "N"}
)
_CURE = "Write a genotype like AG or R, or NN for no call."

_Site = tuple[int, str, str, str, str]
"""One site's entries in a `SiteBlock`."""


def read_hapmap(source: Source, layout: Layout) -> Grid:
    """Read a HapMap file, whose calls have two letters or one IUPAC code."""
    lines = enumerate(source.lines(), start=1)
    lines_with_text = ((n, line) for n, line in lines if line.strip(" \t,;") and not line.startswith("##"))
    header, separator = _header(lines_with_text)
    dashes, skipped = _Dashes(layout), list[int]()

    def sites(numbers: list[int], lines: list[str]) -> Iterator[_Site]:
        for number, line in zip(numbers, lines, strict=True):
            fields = _tabbed(line, separator).split("\t", _FIXED)
            if not layout.literal and _is_aside(number, fields, header):
                skipped.append(number)
            else:
                yield _site(number, fields, dashes)

    blocks = (list(sites(*block)) for block in blocks_of_lines(lines_with_text))
    reader = Sites(header[_FIXED:], Notation(partial(_genotype, layout), _CURE, 2), layout)
    grid = reader.grid(SiteBlock(*zip(*block, strict=True)) for block in blocks if block)
    if not grid.header:
        raise InputError("There are no sites. Give at least one line below the header.")
    grid.notes += dashes.notes()
    if skipped:
        grid.notes.append(f"skipped a second header, a note or a total on line {listed(skipped, 3)}")
    return grid


class _Dashes:
    """Decides whether - is a deletion, as in TASSEL, or a no-call, as in GAPIT. A site's alleles may tell."""

    def __init__(self, layout: Layout) -> None:
        self._is_given = layout.takes_cells_as_typed or bool({"-", "--"} & {*layout.known, *layout.missing})
        self._is_known = bool({"-", "--"} & set(layout.known))
        self._first_lines: dict[str, int] = {}

    def is_deletion(self, line: int, alleles: list[str], calls: str) -> bool:
        """Whether - is an allele at a site."""
        if self._is_given:
            return self._is_known and "-" in alleles
        if "-" in calls:
            use = "unlisted" if "-" not in alleles else "second" if len(alleles) <= 2 else "third"
            self._first_lines.setdefault(use, line)
        return "-" in alleles

    def notes(self) -> list[str]:
        """The notes on how - was read. Raises `InputError` if it may be a deletion or a no-call."""
        uses = self._first_lines
        if "third" in uses or len(uses) > 1:
            line = uses.get("third") or uses["second"]
            raise InputError(
                f"Line {line} lists - among its alleles, but the file may use - for a no-call too. "
                "Give --known=- if it is a deletion, or --missing=- if it is a no-call."
            )
        return ["- is a deletion, as the sites list it among their alleles"] * ("second" in uses)


def _is_aside(number: int, fields: list[str], header: list[str]) -> bool:
    """Whether a line is no site, but the header again, a total, a row of units or a note."""
    name, alleles, _, position, *_ = (*fields, "", "", "")
    if "/" in alleles or position.isdigit():
        return False
    if name.strip().lstrip("\ufeff") != header[0]:
        from witness.formats.conventions.asides import may_start_aside

        return name.startswith("```") or may_start_aside(name.strip())
    if list(map(str.strip, fields[-1].rstrip().split("\t"))) != header[_FIXED:]:
        raise InputError(
            f"Line {number} is a second header, with other samples than the first. "
            "Give each sample one column, in the same place on every line."
        )
    return True


def _site(number: int, fields: list[str], dashes: _Dashes) -> _Site:
    if len(fields) <= _FIXED:
        raise InputError(f"Line {number} ends before its calls. Check that the file is complete.")
    calls, alleles = fields[_FIXED].replace(":", "/"), fields[1].strip().upper().split("/")
    if dashes.is_deletion(number, alleles, calls):
        calls = re.sub(r"-(?!\d)", _DELETION, calls)
        if not re.search("[12]", calls):  # unless the calls are dosages, 0 is TASSEL's code for +/-
            calls = re.sub(r"(?<![^\t])0(?![^\t])", f"+{_DELETION}", calls)
    if "B" in alleles or "D" in alleles:  # as in A/B and D/I, where the letter is no ambiguity code
        calls = re.sub(r"(?<![^\t])[BDbd](?![^\t])", r"\g<0>\g<0>", calls)
    place = f"{fields[2].strip()}:{fields[3].strip()}"
    name = fields[0].strip() or place
    return number, name, f"{name}\t{place}\t{fields[1]}", calls, "GT"


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[str], str]:
    """Find the header below any title, and return its names and its separator."""
    for _, line in islice(lines, SAMPLE):
        separator = next((mark for mark in "\t;," if line.count(mark) >= _FIXED), " ")
        names = [name.strip() for name in _tabbed(line, separator).rstrip().split("\t")]
        last = names[_FIXED - 1].upper() if len(names) > _FIXED else "none"
        if last.startswith("QC") or (last in ("NA", "") and names[0].lower() == "rs#"):
            return names, separator
    raise InputError(
        f"There is no header of HapMap's {_FIXED} columns from rs# to QCcode, and then the samples. "
        "Add it, or read a plain table with --format csv --transpose --cells genotypes."
    )


def _tabbed(line: str, separator: str) -> str:
    if '"' in line:
        try:
            return "\t".join(next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            return line
    return "\t".join(line.split()) if separator == " " else line.replace(separator, "\t")


def _genotype(layout: Layout, text: str) -> Label | None:
    if len(text) > 2 and text.isalpha() and genotype_of(text) is None:  # a word such as FAIL
        return None
    if not _GENOTYPE.fullmatch(text := text.upper()):
        raise ValueError(text)
    text = _SHORTHANDS.get(text, text).replace("X", "N")
    if len(text) > 2 and not re.search(r"[/|\d]", text):
        text = "/".join(text)
    known = (*layout.known, "-") if _DELETION in text else layout.known
    label = as_label(text.replace(_DELETION, "-"))
    return None if label is None else genotype_of(label, known)
