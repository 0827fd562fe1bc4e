"""From a grid and the table options to a concept class."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from witness.errors import InputError, flag, quoted, unknown_name
from witness.formats.conventions.doubts import stop_on
from witness.formats.options import Layout
from witness.formats.tables.amounts import AmbiguousAmount, read_amounts
from witness.formats.tables.axes import Axes
from witness.formats.tables.axis import Axis
from witness.formats.tables.coding import coded_grid, rules_for
from witness.formats.tables.grid import Grid, told_apart_warning
from witness.formats.tables.groups import by_pattern, from_file, spelt_alike
from witness.formats.warnings import blank_concepts, fine_columns, lone_groups
from witness.model.limits import check_shape
from witness.model.numbers import non_negative, positive
from witness.model.table.concept_class import Coded, ConceptClass
from witness.model.table.labels import Codes
from witness.model.table.tolerances import is_measured


class Assembly:
    """Applies the options to a grid. `build` gives the class, and adds to the grid's notes and warnings."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self._group_column = layout.group_column if layout.group_file is None else None
        self.axes = Axes(grid, layout)
        self.rows, self.columns = self.axes.rows, self.axes.columns
        self.cells = grid.cells.T if layout.transpose else grid.cells
        self.concepts = self.columns if layout.transpose else self.rows
        self.instances = self.rows if layout.transpose else self.columns

    def build(self) -> ConceptClass:
        """Build the class that the grid and the options describe."""
        prior = self._take(self.instances, self.layout.prior_column, "--prior-column", "weights")
        group_column = self._take(self.instances, self._group_column, "--group-column", "groups")
        costs = self._take(self.concepts, self.layout.cost_row, "--cost-row", "costs")
        self.axes.settle_asides()
        self._check_shape()
        parts = self._inherited()
        if prior is not None:
            parts["prior"] = self._amounts(self.cells[:, prior], self.concepts, "weight", positive)
        if (groups := self._groups(group_column)) is not None:
            parts["groups"] = groups
        if costs is not None:
            parts["costs"] = self._amounts(self.cells[costs], self.instances, "cost", non_negative)
        names = self.concepts.kept_names("c"), self.instances.kept_names("x")
        parts["tolerance"] = self._tolerances(parts.get("tolerance"))
        coded = self._coded(parts["tolerance"])
        stop_on(self.grid.doubts)
        cls = ConceptClass(coded, *names, **parts)
        cls.provenance = self.grid.origin._replace(is_literal=self.layout.literal, cure=self.grid.cure)
        self._add_warnings(cls)
        return cls

    def _take(self, axis: Axis, name: str | None, flag: str, what: str) -> int | None:
        if name is None:
            return None
        name = self.axes.row_called(name) if axis is self.rows else name
        other = self.rows if axis is self.columns else self.columns
        if self.layout.transpose and name not in axis.positions and name in other.positions:
            raise InputError(
                f"{flag} names the {other.kind} {quoted(name)}, but with --transpose the {what} run along a "
                f"{axis.kind} of the file. Name that {axis.kind}, or drop --transpose."
            )
        position = axis.take(name, flag)
        self.grid.notes.append(f"{what} from {axis.kind} {quoted(name)}")
        return position

    def _check_shape(self) -> None:
        if not self.rows.is_kept.any():
            raise InputError("The options leave no row of data. Leave out fewer rows.")
        if not self.columns.is_kept.any():
            stop_on(self.grid.doubts)
            raise InputError(
                "No column is left for labels. Leave out fewer columns, give --no-names if the first one "
                "holds labels, and check that commas, semicolons or tabs separate the cells."
            )
        check_shape(len(self.concepts.kept), len(self.instances.kept))

    def _inherited(self) -> dict[str, Any]:
        base = self.grid.base
        if base is None:
            return {}
        if self.layout.transpose and (
            base.prior or base.tail or base.groups or base.costs or base.tolerances
        ):
            raise InputError(
                "Weights, a tail, groups, costs and tolerances do not survive --transpose. Drop it, or them."
            )
        axes = {"prior": self.rows, "complexity": self.rows, "groups": self.rows, "costs": self.columns}
        kept = [base.tolerances[column] for column in self.columns.kept.tolist()] if base.tolerances else None
        return {"tail": base.tail, "scope": base.scope, "tolerance": kept} | {
            part: [values[position] for position in axis.kept.tolist()]
            for part, axis in axes.items()
            if (values := getattr(base, part)) is not None
        }

    def _amounts(
        self, cells: Codes, axis: Axis, what: str, check: Callable[[object, str], Fraction]
    ) -> list[Fraction]:
        kept = axis.kept
        distinct, first, inverse = np.unique(cells[kept], return_index=True, return_inverse=True)

        def place(number: int) -> str:
            return f"The {what} of {axis.place(kept[first[number]])}"

        values, layout = [self.grid.values[cell] for cell in distinct.tolist()], self.layout
        name = layout.prior_column if what == "weight" else layout.cost_row
        kinds = layout.kinds(name)
        mark = "." * ("decimal-point" in kinds) + "," * ("decimal-comma" in kinds)
        try:
            amounts = read_amounts(values, place, mark, layout.takes_cells_as_typed)
        except AmbiguousAmount as doubt:
            point, comma = (flag("--read-as", [f"{name}=decimal-{mark}"]) for mark in ("point", "comma"))
            self.grid.doubts.append(f"{doubt} Or name the decimal mark, with {point} or {comma}.")
            amounts = [Fraction(1)] * len(values)
        least = min(range(len(amounts)), key=amounts.__getitem__)
        check(amounts[least], place(least))
        return [amounts[number] for number in inverse.tolist()]

    def _groups(self, column: int | None) -> list[str] | None:
        layout, grid, concepts = self.layout, self.grid, self.concepts
        if column is None and layout.group_file is None and layout.group_pattern is None:
            return None
        titles = (None if layout.transpose else grid.titles) or concepts.given or concepts.names
        values: Sequence[object]
        if column is not None:
            values = [grid.values[cell] for cell in self.cells[concepts.kept, column].tolist()]
        elif layout.group_file is not None:
            values = from_file(layout.group_file, layout, titles, concepts)
            grid.notes.append(f"groups from {layout.group_file}")
        else:
            assert layout.group_pattern is not None
            values = by_pattern(layout.group_pattern, titles, concepts)
            grid.notes.append("groups from the pattern")
        rules = rules_for(layout.group_column, layout, [layout.group_column or ""])
        is_free = layout.group_file is not None or (
            column is not None and grid.free_text and not grid.is_typed
        )
        if layout.literal or not is_free:
            rules = rules._replace(kinds=frozenset({"labels"}))
        groups = spelt_alike(values, concepts, rules, grid.doubts)
        grid.warnings += lone_groups(groups)
        return groups

    def _tolerances(self, inherited: list[Fraction | None] | None) -> list[Fraction | None] | None:
        given, instances = self.layout.tolerances(), self.instances
        if not given:
            return inherited
        names = instances.kept_names("x")
        usual = given.pop(None, None)
        meant = self.grid.origin.instances_for(list(map(str, given)), names)
        given = {name: given[typed] for typed, name in meant.items()}
        if strangers := given.keys() - set(names):
            raise InputError(f"--tolerance: {unknown_name('instance', min(map(str, strangers)), names)}")
        others = inherited if inherited and usual is None else [usual] * len(names)
        return [given.get(name, other) for name, other in zip(names, others, strict=True)]

    def _coded(self, tolerances: Sequence[Fraction | None] | None) -> Coded:
        cells = self.cells
        for number, axis in enumerate((self.concepts, self.instances)):
            kept = axis.kept
            if kept[-1] - kept[0] < len(kept):  # a run, which needs no copy
                cells = cells[(slice(None),) * number + (slice(kept[0], kept[-1] + 1),)]
            else:
                cells = cells.compress(axis.is_kept, number)
        measured = is_measured(tuple(tolerances or ()), cells.shape[1])
        return coded_grid(cells, self.grid, self.layout, measured, self.concepts, self.instances)

    def _add_warnings(self, cls: ConceptClass) -> None:
        grid = self.grid
        for axis in (self.rows, self.columns):
            if repeats := axis.repeats():
                grid.warnings.append(told_apart_warning(f"{axis.kind} names", repeats))
        if grid.free_text:
            grid.warnings += blank_concepts(cls, self.concepts)
            if self.layout.cells != "genotypes":  # a varied site is useful, and no identifier
                grid.warnings += fine_columns(cls, self.instances)
