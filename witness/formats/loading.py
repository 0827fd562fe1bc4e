"""Opening a file of any format, with an account of how it was read."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from witness.errors import InputError, WitnessWarning, checking_keywords, quoted, worded
from witness.formats.catalogue import FORMATS, Format, Parsed, format_of
from witness.formats.conventions.doubts import stop_on
from witness.formats.files import FilePath, blaming, file_name
from witness.formats.options import CellReading, Layout
from witness.formats.source import Source
from witness.formats.tables.cells import blocks
from witness.formats.tables.grid import Grid, counted
from witness.model.implicit import ImplicitClass
from witness.model.numbers import Number
from witness.model.set_system import SetSystem
from witness.model.table.alleles import ploidy_of
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN
from witness.model.tables import Table

_OF_THE_FILE = ("--encoding", "--separator", "--sheet", "--header-line", "--no-header")


class Loaded(NamedTuple):
    """A table, the line that says how it was read, and the warnings about it."""

    table: Table
    summary: str
    warnings: tuple[str, ...]


@checking_keywords
def read(
    path: Any,
    *,
    format: str | None = None,
    name_column: str | None = None,
    no_names: bool = False,
    prior_column: str | None = None,
    group_column: str | None = None,
    cost_row: str | None = None,
    ignore_column: str | Iterable[str] = (),
    ignore_row: str | Iterable[str] = (),
    missing: str | Iterable[object] = (),
    transpose: bool = False,
    cells: CellReading | None = None,
    tolerance: Number | Mapping[str, Number] | Iterable[str] | None = None,
    known: str | Iterable[object] = (),
    separator: str | None = None,
    encoding: str | None = None,
    group_file: FilePath | None = None,
    group_pattern: str | None = None,
    literal: bool = False,
    cost_file: FilePath | None = None,
    alphabet: Literal["dna", "protein"] | None = None,
    keep_filtered: bool = False,
    min_sample_call_rate: Number | None = None,
    min_call_rate: Number | None = None,
    min_maf: Number | None = None,
    max_heterozygosity: Number | None = None,
    read_as: str | Mapping[str, str] | Iterable[str] = (),
    sheet: str | int | None = None,
    header_line: int | None = None,
    no_header: bool = False,
    keep: str | Iterable[str] = (),
) -> ConceptClass | Any:
    """Read a table as its author meant it, so that `Red` is `red`, `2.50` is `2.5` and `NA` is unknown.

    A table that makes a poor question, such as one with a column of identifiers, gets a `WitnessWarning`.
    The options name the rows and columns of the file as it was saved.

    Args:
        path: A file, which may be gzipped, "-" for standard input, or a DataFrame.
        format: json, csv, tsv, xlsx, markdown, arff, matrix, npy, fasta, phylip, nexus, vcf, hapmap,
            pairs, hgr, gr, orlib, rail, steiner or cnf. By default the extension or the content decides.
        name_column: The column that names the rows; by default the first, if it holds names.
        no_names: No column names the rows.
        prior_column: The column of weights.
        group_column: The column of groups. Rows of one group are not each other's rivals.
        cost_row: The row that gives each column's cost.
        ignore_column: Columns to leave out.
        ignore_row: Rows to leave out.
        missing: Tokens that mean an unknown cell, besides an empty one, ? and NA. "age=-9" is for one column.
        transpose: The file has a column for each concept. Weights and groups are then in rows.
        cells: "sets" if a cell may hold several states or a range, "genotypes" if it lists alleles,
            or "labels" to take each cell as it was typed.
        tolerance: How far apart numbers and ranges must lie to differ: one for all columns, or by name.
        known: Tokens that are labels although they would be unknown, such as "" or an alignment's "-".
        separator: The character between cells, if it should not be guessed.
        encoding: The text's encoding, if it should not be guessed.
        group_file: A table of names and groups. `group_column` may then name one of its columns.
        group_pattern: A regular expression whose first capture in a row's name, or in a whole FASTA
            header, is its group.
        literal: Apply no convention: cells are as typed, the first column names the rows, the first row
            is the header, and no row or site is left out. Versions 0.1 and 0.2 read every file so.
        cost_file: A table of instances and their costs.
        alphabet: What an alignment holds, if its letters should not decide.
        keep_filtered: Keep a VCF's sites that fail FILTER, and the characters that a NEXUS file excludes.
        min_sample_call_rate: Leave out the rows with a smaller share of known cells. This comes first.
        min_call_rate: Leave out the columns with a smaller share of known cells.
        min_maf: Leave out the sites with a lower minor allele frequency.
        max_heterozygosity: Leave out the sites at which a greater share of the calls is heterozygous.
        read_as: How to read some columns, by name, or all: "labels", "sets", "genotypes", "numbers",
            "alike", "distinct", "day-first", "month-first", "decimal-point" or "decimal-comma".
        sheet: A workbook's sheet, by name or by its number from 1.
        header_line: The line of the header, from 1. The lines above it are skipped.
        no_header: The first row is data.
        keep: Rows or columns that are data, although they look like a header, a note or a total.

    Returns:
        A `ConceptClass`, or for a PACE or OR-Library file its sets, which `witness.cover` solves.

    Raises:
        InputError: If the file or an option cannot be used, or the file can be read in ways that give
            different answers. The message then lists each doubt with the option for either reading.
    """
    loaded = load(
        path,
        format=format,
        name_column=name_column,
        no_names=no_names,
        prior_column=prior_column,
        group_column=group_column,
        cost_row=cost_row,
        ignore_column=ignore_column,
        ignore_row=ignore_row,
        missing=missing,
        transpose=transpose,
        cells=cells,
        tolerance=tolerance,
        known=known,
        separator=separator,
        encoding=encoding,
        group_file=group_file,
        group_pattern=group_pattern,
        literal=literal,
        cost_file=cost_file,
        alphabet=alphabet,
        keep_filtered=keep_filtered,
        min_sample_call_rate=min_sample_call_rate,
        min_call_rate=min_call_rate,
        min_maf=min_maf,
        max_heterozygosity=max_heterozygosity,
        read_as=read_as,
        sheet=sheet,
        header_line=header_line,
        no_header=no_header,
        keep=keep,
    )
    for message in loaded.warnings:
        warnings.warn(message, WitnessWarning, stacklevel=3)
    return loaded.table


def load(path: Any, *, format: str | None = None, **options: object) -> Loaded:
    """Like `witness.read`, but return the summary and the warnings with the table."""
    layout = Layout.of(**options)
    if format is not None and format not in list(FORMATS):
        raise InputError(f"There is no format {quoted(format)}. Choose from {', '.join(FORMATS)}.")
    if hasattr(path, "columns") and hasattr(path, "to_numpy"):
        from witness.formats.tables.frames import read_frame

        with blaming("the DataFrame"):
            return _finished(read_frame(path), layout, "the DataFrame", [], [])
    with blaming(file_name(path)), closing(Source(path, layout.encoding)) as source:
        source.is_declared = format is not None
        form = FORMATS[format] if format else format_of(source, layout)
        _check_options(form, layout)
        parsed = form.read(source, replace(layout, cells=layout.cells or form.cells))
        layout = replace(layout, cells=form.cells or layout.cells)
        source.close()
        doubts = [] if layout.literal else source.doubts
        if isinstance(parsed, Grid):
            parsed.doubts[:0] = doubts
        else:
            stop_on(doubts)
        return _finished(
            parsed, layout, f"{source.name} as {form.description}", source.notes, source.warnings
        )


def _check_options(form: Format, layout: Layout) -> None:
    for flag in layout.given():
        if flag in (*_OF_THE_FILE, "--alphabet") and flag not in form.options:
            raise InputError(f"The file is read as {form.description}, so {flag} does not apply. Drop it.")
    if form.cells and layout.cells not in (None, "labels", form.cells):
        raise InputError(f"The cells of {form.description} are {form.cells}. Drop --cells.")


def _finished(parsed: Parsed, layout: Layout, what: str, notes: list[str], doubts: list[str]) -> Loaded:
    """Apply the table options to what a reader returned, and write the summary line."""
    harmless = (*_OF_THE_FILE, "--literal", "--cost-file", "--keep-filtered")
    flags = [flag for flag in layout.given() if flag not in harmless]
    table: Table
    if isinstance(parsed, SetSystem | ImplicitClass):
        if flags:
            held = "sets" if isinstance(parsed, SetSystem) else "a formula"
            raise InputError(f"The file holds {held}, not a table, so {flags[0]} does not apply. Drop it.")
        table = parsed
    elif isinstance(parsed, ConceptClass) and not flags:
        table, notes = parsed, [*_extras(parsed), _unknown_cells(parsed), *notes]
    else:
        from witness.formats.tables.assembly import Assembly

        grid = Grid.of(parsed) if isinstance(parsed, ConceptClass) else parsed
        table = _screened(Assembly(grid, layout).build(), grid, layout)
        notes, doubts = (
            [grid.notes[0], _unknown_cells(table), *grid.notes[1:], *notes],
            doubts + grid.warnings,
        )
    if layout.cost_file is not None:
        from witness.formats.tables.costs import with_costs

        table = with_costs(table, layout.cost_file, notes)
    summary = f"Read {what}: {'; '.join([_shape(table), *notes])}."
    return Loaded(table, worded(summary), tuple(map(worded, doubts)))


def _screened(cls: ConceptClass, grid: Grid, layout: Layout) -> ConceptClass:
    """Apply the filters, unless the reader has, and warn of failed samples."""
    from witness.formats.conventions.calls import are_genotypes
    from witness.formats.tables.filters import failed_samples, filtered

    has_calls = layout.cells == "genotypes" or (grid.free_text and are_genotypes(list(map(str, cls.labels))))
    if has_calls and cls.provenance.ploidy is None:
        cls.provenance = cls.provenance._replace(ploidy=ploidy_of(cls.labels))
    if not grid.is_filtered:
        cls = filtered(cls, layout, grid.notes)
    if cls.provenance.ploidy is not None or (grid.free_text and cls.labels == (0, 1, 2)):
        grid.warnings += failed_samples(cls)
    return cls


def _shape(table: Table) -> str:
    if isinstance(table, ConceptClass):
        return f"{counted(len(table), 'concept')} × {counted(len(table.instances), 'instance')}"
    if isinstance(table, ImplicitClass):
        return f"the models of a formula, on {counted(len(table.instances), 'instance')}"
    costs = "" if table.costs is None else ", with costs"
    return f"{counted(len(table), 'set')} over {counted(len(table.instances), 'element')}{costs}"


def _extras(cls: ConceptClass) -> list[str]:
    parts = {"a prior": cls.prior, "a tail": cls.tail, "groups": cls.groups, "costs": cls.costs}
    present = [part for part, value in parts.items() if value is not None]
    return [f"with {' and '.join(present)}"] if present else []


def _unknown_cells(cls: ConceptClass) -> str:
    count = sum(np.count_nonzero(cls.codes[block] == UNKNOWN) for block in blocks(*cls.codes.shape))
    return counted(int(count), "unknown cell") if count else "no unknown cells"
