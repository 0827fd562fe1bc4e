"""Which of a grid's rows and columns are data, and what they are called."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from witness.errors import InputError, flag, unknown_name
from witness.formats.conventions.asides import Aside, AsideFinder
from witness.formats.conventions.layout import SAMPLE_COLUMNS, doubt_about_names, holds_names, settle_header
from witness.formats.options import Layout
from witness.formats.tables.axis import Axis
from witness.formats.tables.grid import Grid, text_of
from witness.formats.tables.heading import HEADING_OF_NAMES


class Axes:
    """A grid's rows and columns, less the column of names and those that the options ignore."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self._roles = {layout.prior_column, layout.group_column} if layout.transpose else {layout.cost_row}
        if grid.first_column_names:
            settle_header(grid, layout)
        if not len(grid.cells):
            raise InputError("The table has no rows of data. Give at least one below the header.")
        self.columns = Axis("column", grid.cells.shape[1], grid.header)
        self.columns.is_kept[list(grid.spare)] = False
        for name in grid.origin.instances_for(layout.ignore_column, self.columns.names).values():
            self.columns.take(name, "--ignore-column")
        given = None if layout.name_column is None else self.columns.take(layout.name_column, "--name-column")
        self._by_first_cell = self._rows_in_options(given or 0)
        self._asides = self._row_asides(given or 0)
        self.name_column = 0 if given is None and self._has_names_first() else given
        self.rows = Axis("row", len(grid.cells), self._row_names(), grid.lines)
        for name in layout.ignore_row:
            self.rows.take(self.row_called(name), "--ignore-row")

    def row_called(self, name: str) -> str:
        """The name of the row that an option means. Its first cell will do, even if that is data."""
        if name in self._by_first_cell and name not in self.rows.positions:
            return self.rows.names[self._by_first_cell[name]]
        return name

    def settle_asides(self) -> None:
        """Skip what is certainly a second header, a note or a total, and note a doubt about what may be."""
        grid, kept = self.grid, set(map(self.row_called, self.layout.keep))
        for name in kept:
            if name not in self.rows.positions and name not in self.columns.positions:
                raise InputError(f"--keep: {unknown_name('row', name, self.rows.names)}")
        self._settle(self.rows, self._asides, kept)
        if self.layout.transpose and self._may_have_asides and grid.header is not None:
            first = np.arange(len(grid.header)) + len(grid.values)
            rows = self.rows.kept
            turned = np.column_stack([first, grid.cells[rows[:SAMPLE_COLUMNS]].T])
            columns = AsideFinder(turned, [*grid.values, *grid.header], None, self.columns.kept, None)
            self._settle(self.columns, columns.asides(are_concepts=True), kept)

    def _settle(self, axis: Axis, asides: Sequence[Aside], kept: set[str]) -> None:
        asides = [x for x in asides if axis.is_kept[x.position] and axis.names[x.position] not in kept]
        for what, is_certain in dict.fromkeys((aside.what, aside.is_certain) for aside in asides):
            found = [x.position for x in asides if (x.what, x.is_certain) == (what, is_certain)]
            axis.is_kept[found] = False
            if is_certain:
                self.grid.notes.append(f"skipped {what} in {axis.places(found, 3)}")
                continue
            cure, lines = axis.ignoring(found), self.grid.lines
            if (what, found) == ("a second header", [0]) and axis is self.rows and lines:
                cure += f"; to take the names from it, give {flag('--header-line', [lines[0]])}"
            self.grid.doubts.append(
                f"There may be {what} in {axis.places(found)}. If so, give {cure}; "
                f"if it is data, give {flag('--keep', [axis.names[position] for position in found])}."
            )

    @property
    def _may_have_asides(self) -> bool:
        grid = self.grid
        return not self.layout.literal and (grid.first_column_names or (grid.free_text and bool(grid.names)))

    def _rows_in_options(self, column: int) -> dict[str, int]:
        """The first row that starts with each name which an option gives."""
        layout, grid = self.layout, self.grid
        names = {*layout.ignore_row, *layout.keep, *self._roles} - {None}
        if not names or not self._may_have_asides:
            return {}
        starts = grid.names or [text_of(grid.values[cell]) for cell in grid.cells[:, column].tolist()]
        return {start: row for row, start in reversed(list(enumerate(starts))) if start in names}

    def _row_asides(self, name_column: int) -> list[Aside]:
        if not self._may_have_asides:
            return []
        grid = self.grid
        cells, values, header = grid.cells, grid.values, grid.header
        if grid.names and not name_column:  # a DataFrame's index
            first = np.arange(len(cells)) + len(values)
            cells = np.column_stack([first, cells[:, :SAMPLE_COLUMNS] % np.intp(len(values))])
            values, header = [*values, *grid.names], None
        elif name_column:
            order = [name_column, *(x for x in range(cells.shape[1]) if x != name_column)]
            cells, header = cells[:, order], header and [header[column] for column in order]
        is_free = np.ones(len(cells), bool)
        is_free[[row for name, row in self._by_first_cell.items() if name not in self.layout.keep]] = False
        notes = [bisect_left(grid.lines or (), line) for line in grid.note_lines]
        is_free[notes] = False
        rows = AsideFinder(cells, values, header, np.flatnonzero(is_free), grid.lines)
        return [*(Aside(row, "a note", True) for row in notes), *rows.asides(not self.layout.transpose)]

    def _has_names_first(self) -> bool:
        layout, grid = self.layout, self.grid
        first = self.columns.names[0]
        if layout.no_names or not grid.first_column_names:
            return not layout.no_names and self._is_frame_named_by(first)
        if first == (layout.cost_row if layout.transpose else layout.prior_column):
            return False
        group_column = layout.group_column if layout.group_file is None else None
        if first in (group_column, *layout.ignore_column):  # no instance, but it may still name rows
            is_distinct = len(np.unique(grid.cells[:, 0])) == len(grid.cells)
            has_names: bool | None = bool(is_distinct or layout.ignore_row or layout.cost_row)
        elif layout.literal or (not layout.transpose and (layout.group_file or layout.group_pattern)):
            has_names = True
        else:
            others = [*self._by_first_cell.values(), *(aside.position for aside in self._asides)]
            cells = np.delete(grid.cells[:, 0], others if len(others) < len(grid.cells) else [])
            has_names = holds_names(cells, grid.values, grid.header[0] if grid.header else None)
            if self._by_first_cell.keys() & self._roles:  # its row has no number or group in this column
                has_names = has_names or None
        if has_names is None:
            grid.doubts.append(doubt_about_names(first, layout.transpose))
        self.columns.is_kept[0] &= has_names is False
        return has_names is not False

    def _is_frame_named_by(self, first: str) -> bool:
        """Whether a DataFrame without an index has names in its first column, under a heading such as id."""
        layout, grid = self.layout, self.grid
        is_taken = first in (layout.group_column, layout.prior_column, *layout.ignore_column)
        if not grid.may_lack_index or layout.literal or layout.transpose or is_taken:
            return False
        cells = grid.cells[:, 0] % np.intp(len(grid.values))
        has_names = bool(HEADING_OF_NAMES.fullmatch(first) and holds_names(cells, grid.values, first))
        self.columns.is_kept[0] = not has_names
        return has_names

    def _row_names(self) -> Sequence[str] | None:
        grid = self.grid
        if self.name_column is None:
            names = None if self.layout.no_names else grid.names
            source = f"names from {grid.names_from}" if names else "rows numbered, since no column names them"
        else:
            cells: list[Any] = list(map(grid.values.__getitem__, grid.cells[:, self.name_column].tolist()))
            names = list(map(str.strip if set(map(type, cells)) == {str} else text_of, cells))
            source = f"names from {self.columns.place(self.name_column)}"
        if self.layout.transpose:
            header = "numbered" if grid.header is None else "named by the header"
            source = f"transposed, concepts {header}, instance {source}".replace("instance rows", "instances")
        grid.notes.insert(0, source)
        return names
