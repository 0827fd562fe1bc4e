"""From the cells that the options keep to a matrix of codes."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, quoted, unknown_name
from witness.formats.conventions.column import Rules
from witness.formats.conventions.doubts import described
from witness.formats.conventions.table import CellReader
from witness.formats.limits import check_labels
from witness.formats.options import Layout
from witness.formats.tables.axis import Axis
from witness.formats.tables.cells import translated, used_cells
from witness.formats.tables.grid import Grid
from witness.formats.tables.meanings import labels_of, without
from witness.model.table.labels import Coded, Codes, Label, alphabet_of, as_label


def coded_grid(
    cells: Codes, grid: Grid, layout: Layout, is_measured: NDArray[np.bool_], concepts: Axis, instances: Axis
) -> Coded:
    """Code cells that have a row for each concept, and add to the grid's notes and doubts.

    `is_measured` marks the columns with a tolerance.
    """
    named = _named_columns(layout, instances)
    if not grid.free_text or grid.is_typed:
        if layout.read_as:
            raise InputError("The format says what its cells mean, so --read-as does not apply. Drop it.")
        if named and not layout.literal:
            raise InputError(f"In this format a token is for all columns. Drop {quoted(min(named) + '=')}.")
        return _coded_literally(cells, grid, layout, is_measured)
    if layout.literal or (layout.cells == "labels" and not layout.read_as and not named):
        return _coded_literally(cells, grid, layout, is_measured)
    usual = rules_for(None, layout, named)._replace(is_measured=bool(is_measured.all()))
    own = dict.fromkeys(
        np.flatnonzero(is_measured != usual.is_measured).tolist(), usual._replace(is_measured=True)
    )
    for name in named:
        if instances.is_kept[position := instances.positions[name]]:
            column = int(np.searchsorted(instances.kept, position))
            own[column] = rules_for(name, layout, named)._replace(is_measured=bool(is_measured[column]))
    reader = CellReader(cells, grid, usual, own)
    coded = reader.coded()
    grid.notes[1:1] = reader.notes
    if sightings := reader.sightings(concepts.kept, instances.kept):
        grid.doubts += described(sightings, concepts, instances)
        grid.doubts.append("To take every cell as it was typed, give --cells labels.")
    return coded


def _named_columns(layout: Layout, instances: Axis) -> set[str]:
    """The instances that --read-as, --missing and --known name. In a token, = may also be just a letter."""
    named = {item.rpartition("=")[0].strip() for item in layout.read_as if "=" in item}
    for name in named - {layout.group_column, layout.cost_row}:
        if name not in instances.positions:
            raise InputError(f"--read-as: {unknown_name(instances.kind, name, instances.names)}")
    named |= {token.partition("=")[0] for token in (*layout.missing, *layout.known) if "=" in token}
    return {name for name in named if name in instances.positions}


def rules_for(name: str | None, layout: Layout, named: Collection[str]) -> Rules:
    """What the options say of a column, or with `None` of those that they do not name."""

    def tokens(items: Sequence[str], is_own: bool) -> list[str]:
        parts = [item.partition("=") for item in items]
        if is_own:
            return [token for scope, equals, token in parts if equals and scope == name]
        return ["".join(item) for item in parts if not item[1] or item[0] not in named]

    own_known, own_missing = tokens(layout.known, True), tokens(layout.missing, True)
    known = own_known + [token for token in tokens(layout.known, False) if token not in own_missing]
    missing = own_missing + [token for token in tokens(layout.missing, False) if token not in own_known]
    kinds = layout.kinds(name)
    if layout.cells and not kinds & {"labels", "sets", "genotypes", "numbers"}:
        kinds |= {"listing" if layout.cells == "sets" else layout.cells}
    return Rules(kinds, tuple(known), tuple(missing))


def _coded_literally(cells: Codes, grid: Grid, layout: Layout, is_measured: NDArray[np.bool_]) -> Coded:
    count = len(grid.values)
    kinds = [kind for kind in (False, True) if (is_measured == kind).any()]
    if len(kinds) > 1:  # a value has one meaning among measurements, and another elsewhere
        cells = cells.astype(np.int32) % count + np.where(is_measured, count, 0).astype(np.int32)
    is_used = used_cells(cells, len(kinds) * count)
    check_labels(int(is_used.sum()))
    meanings: list[Label | None] = []
    for kind, used in zip(kinds, is_used.reshape(-1, count), strict=True):
        values: list[Any] = [grid.values[cell] for cell in np.flatnonzero(used).tolist()]
        if grid.has_labels:
            meanings += without(values, layout.missing, map(as_label, layout.missing))
        else:
            meanings += labels_of(values, layout, kind)
    codes, labels = alphabet_of(meanings)
    translation = np.zeros(len(is_used), codes.dtype)
    translation[is_used] = codes
    as_sets = layout.cells == "sets" or (grid.base is not None and grid.base.as_sets)
    return Coded(translated(cells, translation), labels, as_sets)
