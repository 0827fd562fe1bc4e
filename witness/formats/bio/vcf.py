"""Reading a VCF file, a block at a time: a concept for each sample, an instance for each site."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, compress, repeat
from operator import not_

from witness.errors import InputError, quoted
from witness.formats.bio.calls import Calls
from witness.formats.bio.sites import Notation, SiteBlock, Sites, blocks_of_lines
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.filters import Mask
from witness.formats.tables.grid import Grid, counted
from witness.formats.tables.spellings import genotype_of
from witness.model.table.labels import Label

_FIXED = 9  # the columns before the samples, from CHROM to FORMAT
_GENOTYPE = re.compile(r"(?:\d+|\.|-1)(?:[/|](?:\d+|\.|-1))*", re.ASCII)
_CHROMOSOME = re.compile(r"[^#\s]\S*")
_PASSED = ("PASS", "pass", "Pass", ".", "", "0")  # version 3 wrote 0
_CURE = "Write a genotype like 0/1 or 1|1, or ./. for no call."


def read_vcf(source: Source, layout: Layout) -> Grid:
    """Read the GT fields of a VCF file. A site is named by its ID, or else by CHROM:POS."""
    lines = enumerate(source.lines(), start=1)
    samples, has_tabs = _header(lines)
    notation = Notation(partial(_genotype, layout), _CURE, 1, partial(_doubted, layout))
    sites, formats, failed = Sites(samples, notation, layout), Counter[str](), 0

    def passing() -> Iterator[SiteBlock]:
        nonlocal failed
        for numbers, texts in blocks_of_lines(lines):
            block, statuses = _sites(numbers, texts, has_tabs)
            if not layout.keeps_everything and (failing := set(statuses).difference(_PASSED)):
                is_kept = [status not in failing for status in statuses]
                failed += is_kept.count(False)
                sites.leave_out(compress(block.names, map(not_, is_kept)))
                block = SiteBlock._make(list(compress(field, is_kept)) for field in block)
            if block.lines:
                formats.update(block.keys)
                yield block

    grid = sites.grid(passing())
    without_calls = sum(count for keys, count in formats.items() if "GT" not in keys.strip().split(":"))
    if failed and not formats:
        raise InputError("Every site fails FILTER. To use them all the same, give --keep-filtered.")
    if not formats:
        raise InputError("There are no sites. Give at least one line below the header.")
    if without_calls == formats.total():
        raise InputError("No site has GT in its FORMAT. Call the genotypes first, as with bcftools call.")
    if without_calls:
        grid.notes.append(f"{counted(without_calls, 'site')} without GT")
    if failed:
        grid.notes.insert(0, f"FILTER left out {counted(failed, 'site')}, which --keep-filtered keeps")
    return grid


def _sites(numbers: list[int], lines: list[str], has_tabs: bool) -> tuple[SiteBlock, list[str]]:
    """The sites on some lines, and the FILTER of each."""
    fields = list(chain.from_iterable(map(str.split, lines, repeat("\t"), repeat(_FIXED))))
    is_whole = has_tabs and len(fields) == (_FIXED + 1) * len(lines)
    if not is_whole or not all(map(_CHROMOSOME.fullmatch, set(fields[:: _FIXED + 1]))):
        fields = list(chain.from_iterable(map(_tidied, numbers, lines, repeat(has_tabs))))
    columns = (fields[column :: _FIXED + 1] for column in range(_FIXED + 1))
    chromosomes, positions, ids, references, others, _, statuses, _, keys, calls = columns
    places = [f"{one}:{other.strip()}" for one, other in zip(chromosomes, positions, strict=True)]
    names = [
        place if name in (".", "") else name for name, place in zip(map(str.strip, ids), places, strict=True)
    ]
    descriptions = [
        f"{name}\t{place}\t{reference}/{other}"
        for name, place, reference, other in zip(names, places, references, others, strict=True)
    ]
    calls = [text.rstrip(" ") for text in calls]  # not tabs, since from version 4.5 a call may be empty
    return SiteBlock(numbers, names, descriptions, calls, keys), list(map(str.strip, statuses))


def _tidied(number: int, line: str, has_tabs: bool) -> list[str]:
    """The fixed columns and the calls of a line that may be indented, or have spaces in place of tabs."""
    fields = line.lstrip().split("\t", _FIXED)
    if len(fields) <= _FIXED or not has_tabs:
        fields = "\t".join(line.split()).split("\t", _FIXED)
    if len(fields) <= _FIXED or line[0] == "#":
        raise InputError(
            f"Line {number} is {quoted(line, 40)}. Below the header, give each line the {_FIXED} fixed "
            "columns and the calls, between tabs, and check that the file is complete."
        )
    return [fields[0].strip(), *fields[1:]]


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[str], bool]:
    """The samples, and whether tabs separate the columns, as they should."""
    with_text = ((number, line) for number, line in lines if line and not line.isspace())
    number, line = next((each for each in with_text if not each[1].lstrip(' "').startswith("##")), (0, ""))
    names = line.split(None, _FIXED)
    names += names.pop().strip().split("\t" if "\t" in line else None) if names else []
    if not names or names[0].strip().lstrip("#").upper() != "CHROM":
        place = f"Line {number} is {quoted(line, 40)}" if line else "The file ends"
        raise InputError(
            f"{place}, where the header belongs. "
            "After the ## lines, give #CHROM POS ID REF ALT …, between tabs."
        )
    if len(names) <= _FIXED:
        raise InputError(f"The header on line {number} names no samples. Give a VCF file with genotypes.")
    return names[_FIXED:], "\t" in line


def _doubted(layout: Layout, calls: Calls) -> Iterator[tuple[str, Mask]]:
    """Yield the calls that have no reads, as GATK writes a no-call, and those that fail their FT filter."""
    if not layout.takes_cells_as_typed and (calls.has("DP") or calls.has("AD")):
        depth = calls.field("DP")
        no_reads, is_unsaid = depth.is_among("0", "0.0"), depth.is_among("", ".")
        if calls.has("AD") and is_unsaid.any():
            no_reads |= is_unsaid & calls.field("AD").is_among("0", "0,0", "0,0,0", "0,0,0,0")
        yield "without reads", no_reads
    if not layout.keeps_everything and calls.has("FT"):
        yield "failing FT", ~calls.field("FT").is_among(*_PASSED)


def _genotype(layout: Layout, text: str) -> Label | None:
    text = text.lstrip("/|") or "."  # since version 4.4 the first allele's phase may be given too
    if not _GENOTYPE.fullmatch(text):
        raise ValueError(text)
    return genotype_of(int(text) if text.isdigit() else text, layout.known)
