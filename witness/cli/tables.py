"""Opening the table that a command works on."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from cyclopts import Group, Parameter

from witness.cli.options import Several, changed
from witness.cli.printing.console import note
from witness.errors import InputError
from witness.formats import load
from witness.formats.results.entries import READ_LITERALLY
from witness.formats.results.saved import journal_header
from witness.formats.warnings import MeasurementWarning
from witness.model.progress import under_way
from witness.model.set_system import SetSystem
from witness.model.stop import abrupt
from witness.model.table.concept_class import ConceptClass
from witness.model.tables import Table


@Parameter(name="*", group=Group("Table", sort_key=3))
@dataclass(frozen=True)
class TableOptions:
    """How to read a table. The fields are keywords of `witness.read`."""

    format: Annotated[str | None, Parameter(metavar="F")] = None
    """The file's format, if its extension and content should not decide."""
    name_column: Annotated[str | None, Parameter(metavar="C")] = None
    """The column that names the rows."""
    no_names: bool = False
    """No column names the rows."""
    prior_column: Annotated[str | None, Parameter(metavar="C")] = None
    """The column of weights."""
    group_column: Annotated[str | None, Parameter(metavar="C")] = None
    """The column of groups; rows of one group are not each other's rivals."""
    cost_row: Annotated[str | None, Parameter(metavar="NAME")] = None
    """The row that gives each column's cost."""
    ignore_column: Annotated[Several, Parameter(metavar="C...")] = ()
    """Columns to leave out."""
    ignore_row: Annotated[Several, Parameter(metavar="NAME...")] = ()
    """Rows to leave out."""
    missing: Annotated[Several, Parameter(metavar="TOKEN...")] = ()
    """More tokens that mean an unknown cell; C=TOKEN is for one column."""
    transpose: bool = False
    """The file has concepts in columns. Applied after the other table options."""
    cells: Annotated[str | None, Parameter(metavar="KIND")] = None
    """sets if a cell may hold several states or a range, genotypes, or labels to take cells as typed."""
    tolerance: Annotated[Several, Parameter(metavar="[C=]T...")] = ()
    """Numbers and ranges differ only if they lie more than T apart, in all columns or in C."""
    known: Annotated[Several, Parameter(metavar="TOKEN...")] = ()
    """Tokens that are labels although they would be unknown, such as "" or a gap: --known=-."""
    separator: Annotated[str | None, Parameter(metavar="S", allow_leading_hyphen=True)] = None
    """The character between cells, or tab or space."""
    encoding: Annotated[str | None, Parameter(metavar="E")] = None
    """The text's encoding, such as cp1250."""
    group_file: Annotated[str | None, Parameter(metavar="FILE")] = None
    """A table of names and their groups."""
    group_pattern: Annotated[str | None, Parameter(metavar="REGEX", allow_leading_hyphen=True)] = None
    """The group is the first capture in a row's name, or in a whole FASTA header."""
    literal: bool = False
    """Apply no convention: cells as typed, names from the first column, a header, and nothing left out."""
    cost_file: Annotated[str | None, Parameter(metavar="FILE")] = None
    """A table of instances and their costs."""
    alphabet: Annotated[str | None, Parameter(metavar="A")] = None
    """What an alignment holds: dna or protein."""
    keep_filtered: bool = False
    """Keep a VCF's sites that fail FILTER, and the characters that a NEXUS file excludes."""
    min_sample_call_rate: Annotated[str | None, Parameter(metavar="X")] = None
    """Leave out the rows with a smaller share of known cells. This filter comes first."""
    min_call_rate: Annotated[str | None, Parameter(metavar="X")] = None
    """Leave out the columns with a smaller share of known cells."""
    min_maf: Annotated[str | None, Parameter(metavar="X")] = None
    """Leave out the sites with a lower minor allele frequency."""
    max_heterozygosity: Annotated[str | None, Parameter(metavar="X")] = None
    """Leave out the sites at which a greater share of the calls is heterozygous."""
    read_as: Annotated[Several, Parameter(metavar="[C=]KIND...")] = ()
    """How to read C, or all columns: labels, sets, genotypes, numbers, alike, distinct, day-first,
    month-first, decimal-point or decimal-comma."""
    sheet: Annotated[str | None, Parameter(metavar="NAME")] = None
    """A workbook's sheet, by name or by its number from 1."""
    header_line: Annotated[int | None, Parameter(metavar="N")] = None
    """The line of the header. The lines above it are skipped."""
    no_header: bool = False
    """The first row is data."""
    keep: Annotated[Several, Parameter(metavar="NAME...")] = ()
    """Rows or columns that are data, although they look like a header, a note or a total."""

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return changed(self)


def for_resuming(options: TableOptions, journal: str) -> TableOptions:
    """The options with which to go on with a journal, whose table may have been read literally."""
    header = journal_header(journal)
    if header is None or options.literal or not header.predates_conventions:
        return options
    note(READ_LITERALLY)
    return replace(options, literal=True)


def open_table(path: str, options: TableOptions, for_thresholds: bool = False) -> Table:
    """Read a file, and say on standard error how. `for_thresholds` drops the warning about measurements."""
    with abrupt(), under_way(lambda: f"Reading {path}"):
        loaded = load(path, **options.given())
    note(loaded.summary)
    for warning in loaded.warnings:
        if not (for_thresholds and isinstance(warning, MeasurementWarning)):
            note(f"Warning: {warning}")
    return loaded.table


def open_class(path: str, options: TableOptions, for_thresholds: bool = False) -> ConceptClass:
    """Like `open_table`, for commands that need concepts."""
    table = open_table(path, options, for_thresholds)
    if not isinstance(table, ConceptClass):
        held = "sets to hit" if isinstance(table, SetSystem) else "a formula"
        raise InputError(f"{path} holds {held}, not a table of concepts. Solve it with `witness solve`.")
    return table


def note_unused_costs(cls: ConceptClass | None, by_cost: bool) -> None:
    """Note that an average counts examples, if the class has costs and --by-cost is not given."""
    if cls is not None and cls.costs is not None and not by_cost:
        note("Examples are counted, whatever they cost. For the least costs, add --by-cost.")
