"""Each instance's cost, from a second file."""

import re
from collections.abc import Container
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

from witness.errors import InputError, listed, quoted, unknown_name
from witness.formats.files import blaming, file_name
from witness.formats.source import Source
from witness.formats.tables.amounts import read_amounts
from witness.formats.tables.grid import counted, text_of
from witness.formats.tables.groups import side_records
from witness.formats.tables.records import Record
from witness.model.numbers import non_negative
from witness.model.set_system import SetSystem
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import positions_of
from witness.model.table.provenance import provenance_of
from witness.model.tables import Table

_AMOUNT = re.compile(r"[\W\d]*\d[\W\deE]*")
_HEADINGS = ("cost", "costs", "price")


def with_costs(table: Table, path: str, notes: list[str]) -> Table:
    """A table with the costs that a file gives. Other instances keep their own, which are 1 by default."""
    if not isinstance(table, ConceptClass | SetSystem):
        raise InputError("The file holds a formula, so --cost-file does not apply. Give --cost.")
    positions = positions_of(table.instances)
    with blaming(f"--cost-file {file_name(path)}"), closing(Source(path)) as source:
        written = _costs_by_name(side_records(source), positions)
        cost_of: dict[str, Fraction] = {}
        for typed, name in provenance_of(table).instances_for(written, positions).items():
            if name not in positions:
                raise unknown_name("instance", typed, table.instances)
            if cost_of.setdefault(name, written[typed]) != written[typed]:
                raise InputError(f"There are two costs for {quoted(name)}. Keep one.")
    costs = list(table.costs or [Fraction(1)] * len(positions))
    for name, cost in cost_of.items():
        costs[positions[name]] = cost
    notes.append(f"costs from {path}")
    if len(cost_of) < len(costs):
        lacking = [name for name in table.instances if name not in cost_of]
        rest = "the table's own cost holds" if table.costs else "the cost is 1"
        notes.append(f"{rest} for {counted(len(lacking), 'instance')} that it lacks ({listed(lacking, 3)})")
    if isinstance(table, SetSystem):
        return replace(table, costs=tuple(costs))
    priced = table.replace(costs=costs)
    priced.provenance = table.provenance
    return priced


def _costs_by_name(records: list[Record], instances: Container[str]) -> dict[str, Fraction]:
    """Read a name and a cost from each record, below any title and header."""
    rows = [Record(line, _filled([*map(text_of, cells)])) for line, cells in records]
    column = None
    while rows and rows[0].cells[0] not in instances and _is_heading(rows[0].cells, column):
        header = [cell.lower() for cell in rows.pop(0).cells]
        column = next((at for at, name in enumerate(header) if name in _HEADINGS and header[1:]), None)
    if column == 0:
        rows, column = [Record(line, [*cells[1:2], cells[0]]) for line, cells in rows], 1
    if not rows:
        raise InputError("There are no costs. Give an instance and its cost on each line.")
    if column is None and (wide := next((row for row in rows if len(row.cells) > 2), None)):
        raise InputError(
            f"Line {wide.line} has more than an instance and its cost. Head the column of costs with "
            "'cost', or put tabs or commas between the two."
        )
    place = column or 1
    amounts = read_amounts(
        ["".join(row.cells[place : place + 1]) for row in rows],
        lambda at: f"The cost on line {rows[at].line}",
    )
    cost_of: dict[str, Fraction] = {}
    for (line, cells), amount in zip(rows, amounts, strict=True):
        if cost_of.setdefault(cells[0], non_negative(amount, f"The cost on line {line}")) != amount:
            raise InputError(f"Line {line} gives {quoted(cells[0])} a second cost. Keep one.")
    return cost_of


def _filled(cells: list[str]) -> list[str]:
    """A record that is not blank, without the empty cells at its end."""
    return cells[: max(place for place, cell in enumerate(cells) if cell) + 1]


def _is_heading(cells: list[str], column: int | None) -> bool:
    """Whether a record is a title or a header. None is, once a header has named the `column` of costs."""
    return column is None and not any(map(_AMOUNT.fullmatch, cells[1:]))
