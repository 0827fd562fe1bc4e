"""A concept class: a row for each concept, a column for each instance, a label in each cell."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, checking_method_keywords, listed, quoted
from witness.model.implicit import refuse_implicit
from witness.model.limits import check_shape
from witness.model.numbers import Number
from witness.model.question import KnownOptima
from witness.model.results.display import MathText, Sheet, Tabular, data_frame, printable
from witness.model.set_system import checked_sets, in_fixed_order
from witness.model.table.attributes import read_complexity, read_costs, read_groups, read_prior
from witness.model.table.frames import coded_frame, is_frame, names_along
from witness.model.table.labels import (
    UNKNOWN,
    Codes,
    Label,
    alphabet_of,
    as_label,
    coded_cells,
    exact_label,
    row_blocks,
)
from witness.model.table.labels import Coded as Coded
from witness.model.table.names import (
    ByName,
    checked_names,
    in_order_of,
    look_up,
    named_items,
    positions_of,
    told_apart,
)
from witness.model.table.prior import Ranking, Tail
from witness.model.table.provenance import Provenance
from witness.model.table.states import Range, measured, united
from witness.model.table.tolerances import Tolerance, as_measured, read_tolerances, with_ranges

Concept = TypeVar("Concept")
Instance = TypeVar("Instance")


@checking_method_keywords
class ConceptClass(Tabular):
    """An immutable table of concepts, with what the learner knows about them.

    Weights, complexities, groups and costs come in a list, or by name in a mapping or a Series.

    Args:
        matrix: A 2-D array, a list of rows or a DataFrame. `None`, NaN and `?` are unknown.
            A cell may be a `frozenset` of possible states, or a `witness.Range`.
        concepts: The rows' names; by default a DataFrame's index, or `c1, c2, …`.
        instances: The columns' names; by default a DataFrame's columns, or `x1, x2, …`.
        prior: A positive weight for each concept. They need not sum to 1.
        tail: The concepts of an infinite class that the table does not list.
        complexity: A whole number K for each concept. Without a prior it means the weight 2^-K.
        groups: A group for each concept. Concepts of one group are not each other's rivals.
        costs: A cost for each instance; 1 by default.
        tolerance: How far apart numbers and ranges must lie to differ: one for all instances, or by name.
        as_sets: Whether a group has the union of its members' states, even if every cell is a plain label.
        scope: What results on this class are limited to, such as "among strings up to length 6".
        expected: Known optima, which `witness.check` compares with.

    >>> cls = ConceptClass(["10", "0?"], prior=["0.75", "1/4"])
    >>> cls.row("c2"), cls.weight("c2")
    ((0, None), Fraction(1, 4))
    """

    codes: Codes
    """Each cell's position in `labels`, or -1 if it is unknown."""
    labels: tuple[Label, ...]
    tolerances: tuple[Fraction | None, ...] | None
    """The tolerance of each column of measurements. One that holds a range has 0, unless it is given."""
    as_sets: bool
    """Whether cells are read as sets or with a tolerance, so that a group's label is a union or a span."""
    is_plain: bool
    """Whether two known cells differ exactly if their codes do: no set, no range, no tolerance above 0."""
    provenance = Provenance()
    """What the class's file says about results on it."""

    def __init__(
        self,
        matrix: Any,
        concepts: Iterable[object] | None = None,
        instances: Iterable[object] | None = None,
        prior: ByName[Number] | None = None,
        tail: Tail | None = None,
        *,
        complexity: ByName[int] | None = None,
        groups: ByName[object] | None = None,
        costs: ByName[Number] | None = None,
        tolerance: Tolerance | None = None,
        as_sets: bool = False,
        scope: str | None = None,
        expected: Iterable[KnownOptima] = (),
    ) -> None:
        if is_frame(matrix):
            concepts = names_along(getattr(matrix, "index", None), concepts, "concept")
            instances = names_along(matrix.columns, instances, "instance")
            matrix = coded_frame(matrix, tolerance is not None)
        if isinstance(matrix, ConceptClass):
            matrix = Coded(matrix.codes, matrix.labels, matrix.as_sets, matrix.tolerances)
        coded = matrix if isinstance(matrix, Coded) else coded_cells(matrix, tolerance is not None)
        rows, columns = coded.codes.shape
        if rows == 0:
            raise InputError("The table has no concepts. Give at least one row.")
        if tail is not None and not isinstance(tail, Tail):
            raise InputError(f"The tail is {quoted(tail)}. Give a witness.Tail(mass, decay, max_weight).")
        self.concepts = checked_names(concepts, rows, "concept", "c")
        self.instances = checked_names(instances, columns, "instance", "x")
        self._set_cells(coded, coded.tolerance if tolerance is None else tolerance, as_sets)
        self.complexity = None if complexity is None else read_complexity(complexity, self.concepts)
        self.prior = read_prior(prior, self.complexity, self.concepts)
        self.tail = tail
        self.groups = None if groups is None else read_groups(groups, self.concepts)
        self.costs = None if costs is None else read_costs(costs, self.instances)
        self.scope = scope
        self.expected = tuple(expected)

    def _set_cells(self, coded: Coded, tolerance: Tolerance | None, as_sets: bool) -> None:
        self.codes, self.labels = coded.codes, coded.labels
        self.tolerances = read_tolerances(tolerance, self.instances)
        if _has_several_states(self.labels):
            self.tolerances = with_ranges(self.tolerances, self.codes, self.labels)
        if self.tolerances:
            self.codes, self.labels = as_measured(self.codes, self.labels, self.tolerances)
        self.codes.flags.writeable = False
        self.is_plain = not _has_several_states(self.labels) and not any(self.tolerances or ())
        self.as_sets = bool(as_sets or coded.as_sets or self.tolerances or not self.is_plain)

    @classmethod
    def from_function(
        cls,
        label_of: Callable[[Concept, Instance], object],
        concepts: Iterable[Concept],
        instances: Iterable[Instance],
    ) -> "ConceptClass":
        """Tabulate `label_of(concept, instance)`. Equal rows merge, under the first one's name.

        >>> ConceptClass.from_function(lambda t, x: x >= t, [1, 1.5, 2], [0, 1, 2]).concepts
        ('1', '1.5')
        """
        rows, columns = list(concepts), list(instances)
        check_shape(len(rows), len(columns))
        coded = coded_cells([[label_of(row, column) for column in columns] for row in rows])
        kept = first_of_each(coded.codes)
        names = told_apart(_name_of(rows[row]) for row in kept)
        return cls(
            Coded(coded.codes[kept], coded.labels, coded.as_sets), names, told_apart(map(_name_of, columns))
        )

    @classmethod
    def from_sets(
        cls, sets: ByName[Iterable[Hashable]], instances: Iterable[Hashable] | None = None
    ) -> "ConceptClass":
        """A concept for each set, in a list or by name. By default the instances are their elements.

        >>> cls = ConceptClass.from_sets([{1, 2}, {2, 3}])
        >>> cls.instances, cls.row("c2")
        (('1', '2', '3'), (0, 1, 1))
        """
        return cls(**of_sets(sets, instances))

    def product(self, other: "ConceptClass") -> "ConceptClass":
        """Every pair of concepts, over the instances of one class and then the other. Weights multiply.

        >>> cls = ConceptClass(["0", "1"]).product(ConceptClass(["00", "01"]))
        >>> cls.instances, cls.row("c2 × c1")
        (('x1', 'x1#2', 'x2'), (1, 0, 0))
        """
        return ConceptClass(**of_product(self, checked_class(other)))

    def dual(self) -> "ConceptClass":
        """The instances as concepts, and the concepts as instances, without weights, groups or costs."""
        return ConceptClass(**of_dual(self))

    def replace(self, **changes: Any) -> "ConceptClass":
        """The same table with other names, prior, tail and so on. Recorded optima are dropped."""
        parts = ("concepts", "instances", "prior", "tail", "complexity", "groups", "costs", "scope")
        kept: dict[str, Any] = {part: getattr(self, part) for part in (*parts, "as_sets")}
        kept["tolerance"] = self.tolerances
        return ConceptClass(Coded(self.codes, self.labels), **kept | changes)

    def subclass(self, concepts: Iterable[str | int]) -> "ConceptClass":
        """The class of just these concepts, without a tail."""
        rows = [self.index(concept) for concept in concepts]
        parts: dict[str, Any] = {
            part: [values[row] for row in rows]
            for part in ("concepts", "prior", "complexity", "groups")
            if (values := getattr(self, part)) is not None
        }
        coded = Coded(self.codes[rows], self.labels, self.as_sets, self.tolerances)
        return ConceptClass(coded, instances=self.instances, costs=self.costs, scope=self.scope, **parts)

    def __len__(self) -> int:
        return len(self.concepts)

    def __repr__(self) -> str:
        tail = " and a tail" if self.tail else ""
        return f"<ConceptClass of {len(self):,} concepts × {len(self.instances):,} instances{tail}>"

    def as_sheet(self) -> Sheet:
        parts = {"group": self.groups, MathText("K"): self.complexity, MathText("w"): self.prior}
        given = {name: values for name, values in parts.items() if values is not None}
        labels = [*self.labels, "?"]
        rows = (
            [name, *(values[row] for values in given.values()), *(labels[code] for code in codes.tolist())]
            for row, (name, codes) in enumerate(zip(self.concepts, self.codes, strict=True))
        )
        tail = f"The concepts that are not listed weigh {printable(self.tail.mass)}." if self.tail else None
        return Sheet(["concept", *given, *self.instances], rows, len(self), [tail])

    def to_dataframe(self) -> Any:
        """The labels as a pandas DataFrame, with the concepts as its index and `None` for unknown cells."""
        labels = np.fromiter([*self.labels, None], object)
        if not self.has_unknown_cells and all(type(x) is int and abs(x) < 2**63 for x in self.labels):
            labels = labels[:-1].astype(np.int64)
        return data_frame(self.instances, labels[self.codes]).set_axis(list(self.concepts))

    def index(self, concept: str | int | Iterable[object]) -> int:
        """The row of a concept, given by name, by number or by its labels."""
        if type(concept) is int and 0 <= concept < len(self.concepts):
            return concept
        if type(concept) is not str and _is_row(concept):
            return row_with(self, concept)
        return look_up(concept, self._rows, "concept")

    def column(self, instance: str | int) -> int:
        """The column of an instance, given by name or by number."""
        return look_up(instance, self._columns, "instance")

    def row(self, concept: str | int) -> tuple[Label | None, ...]:
        """A concept's labels, with `None` where they are unknown."""
        codes = self.codes[self.index(concept)].tolist()
        return tuple(None if code == UNKNOWN else self.labels[code] for code in codes)

    def group_label(self, rows: Sequence[int] | NDArray[np.intp], column: int) -> Label | None:
        """The label that some rows share at a column, if any. With `as_sets` it is their union or span."""
        codes = set(self.codes[rows, column].tolist())
        if UNKNOWN in codes or (len(codes) > 1 and not self.as_sets):
            return None
        is_measured = self.tolerances is not None and self.tolerances[column] is not None
        return united([self.labels[code] for code in codes], is_measured)

    def weight(self, concept: str | int) -> Fraction:
        """A concept's weight; 1 if there is no prior."""
        row = self.index(concept)
        return Fraction(1) if self.prior is None else self.prior[row]

    @property
    def is_binary(self) -> bool:
        """Whether every known label is 0 or 1, so that `codes` holds the labels themselves."""
        return self.labels == (0, 1)

    @cached_property
    def has_unknown_cells(self) -> bool:
        """Whether any cell is unknown."""
        return bool(self.codes.min(initial=0) == UNKNOWN)

    @cached_property
    def ranking(self) -> Ranking:
        """The concepts in order of weight."""
        return Ranking(self.prior, len(self))

    @cached_property
    def members(self) -> dict[str, NDArray[np.intp]]:
        """The rows of each group, in order of first appearance."""
        rows: dict[str, list[int]] = {}
        for row, group in enumerate(self.groups or ()):
            rows.setdefault(group, []).append(row)
        return {group: np.array(found) for group, found in rows.items()}

    @cached_property
    def _rows(self) -> Mapping[str, int]:
        return positions_of(self.concepts)

    @cached_property
    def _columns(self) -> Mapping[str, int]:
        return positions_of(self.instances)


def checked_class(cls: object) -> ConceptClass:
    """Return a user's argument if it is a concept class, and refuse it if not."""
    refuse_implicit(cls)
    if not isinstance(cls, ConceptClass):
        raise InputError(
            f"Expected a ConceptClass, not {type(cls).__name__}. "
            "Build one with witness.ConceptClass(matrix) or witness.read(path)."
        )
    return cls


def part_of(cls: ConceptClass, rows: Sequence[int], columns: Sequence[int]) -> ConceptClass:
    """The class of some rows and columns, with only the labels that they use."""

    def at(values: Sequence[Any] | None, places: Sequence[int]) -> Any:
        return None if values is None else [values[place] for place in places]

    codes = cls.codes[np.ix_(rows, columns)]
    is_used = np.zeros(len(cls.labels) + 1, bool)
    for block in row_blocks(*codes.shape):
        is_used[codes[block]] = True
    labels = [label if used else None for label, used in zip((*cls.labels, None), is_used, strict=True)]
    translation, alphabet = alphabet_of(labels)
    for block in row_blocks(*codes.shape):
        codes[block] = translation[codes[block]]
    return ConceptClass(
        Coded(
            codes.astype(translation.dtype, copy=False), alphabet, cls.as_sets, at(cls.tolerances, columns)
        ),
        at(cls.concepts, rows),
        at(cls.instances, columns),
        at(cls.prior, rows),
        cls.tail,
        complexity=at(cls.complexity, rows),
        groups=at(cls.groups, rows),
        costs=at(cls.costs, columns),
        scope=cls.scope,
    )


def check_plain(
    cls: ConceptClass, what: str, cure: str = "Read the table without them, or make such cells unknown."
) -> None:
    """Refuse sets, ranges and tolerances for something that has no meaning with them."""
    if not cls.is_plain:
        raise InputError(
            f"{what} needs plain labels, and has no meaning for sets of states, ranges or a tolerance. {cure}"
        )


def first_of_each(codes: Codes) -> list[int]:
    """The first row of each set of equal rows, in order."""
    first: dict[bytes, int] = {}
    for number, row in enumerate(codes):
        first.setdefault(row.tobytes(), number)
    return list(first.values())


def _is_row(concept: object) -> bool:
    is_one_thing = isinstance(concept, str | bytes) or getattr(concept, "ndim", 1) != 1
    return isinstance(concept, Iterable) and not is_one_thing


def _has_several_states(labels: Iterable[Label]) -> bool:
    return any(issubclass(kind, frozenset | Range) for kind in set(map(type, labels)))


def _name_of(thing: object) -> str:
    return str(getattr(thing, "__name__", thing))


def of_sets(sets: Any, domain: Iterable[Hashable] | None) -> dict[str, Any]:
    """The keywords for a `ConceptClass` that has a row for each set, with a 1 at each of its elements."""
    declared = dict.fromkeys(() if domain is None else domain)
    rows, named = checked_sets(sets, declared), named_items(sets)
    used = set().union(*rows)
    elements = in_fixed_order(used) if domain is None else list(declared)
    if strangers := used.difference(elements):
        raise InputError(
            f"The sets hold {listed(in_fixed_order(strangers))}, which the instances lack. Add them."
        )
    check_shape(len(rows), len(elements))
    column_of = {element: column for column, element in enumerate(elements)}
    codes = np.zeros((len(rows), len(elements)), np.int8)
    for number, row in enumerate(rows):
        codes[number, [column_of[element] for element in row]] = 1
    concepts = named and told_apart(str(name) for name, _ in named)
    return {"matrix": Coded(codes, (0, 1)), "concepts": concepts, "instances": told_apart(map(str, elements))}


def of_product(one: "ConceptClass", other: "ConceptClass") -> dict[str, Any]:
    """The keywords for a `ConceptClass` whose rows are all pairs of rows of two classes, side by side."""
    if one.tail or other.tail:
        raise InputError("A tail has no product. Drop it first, with cls.replace(tail=None).")
    both = (one, other)
    check_shape(len(one) * len(other), len(one.instances) + len(other.instances))
    translation, labels = alphabet_of([*one.labels, None, *other.labels, None])
    left, right = np.split(translation, [len(one.labels) + 1])
    codes = np.hstack((np.repeat(left[one.codes], len(other), 0), np.tile(right[other.codes], (len(one), 1))))
    tolerances = [given for cls in both for given in cls.tolerances or [None] * len(cls.instances)]
    parts: dict[str, Any] = {
        "matrix": Coded(codes, labels, one.as_sets or other.as_sets, tolerances),
        "concepts": told_apart(map(" × ".join, product(one.concepts, other.concepts))),
        "instances": told_apart((*one.instances, *other.instances)),
        "scope": ", ".join(dict.fromkeys(cls.scope for cls in both if cls.scope)) or None,
    }
    if one.prior or other.prior:
        weights = (map(cls.weight, range(len(cls))) for cls in both)
        parts["prior"] = [a * b for a, b in product(*weights)]
    if one.complexity and other.complexity:
        parts["complexity"] = list(map(sum, product(one.complexity, other.complexity)))
    if one.groups or other.groups:
        pairs = list(product(*(cls.groups or cls.concepts for cls in both)))
        distinct = dict.fromkeys(pairs)
        name_of = dict(zip(distinct, told_apart(map(" × ".join, distinct)), strict=True))
        parts["groups"] = [name_of[pair] for pair in pairs]
    if one.costs or other.costs:
        parts["costs"] = [cost for cls in both for cost in cls.costs or [1] * len(cls.instances)]
    return parts


def of_dual(cls: "ConceptClass") -> dict[str, Any]:
    """The keywords for a `ConceptClass` that has this one's rows as columns, and its columns as rows."""
    if cls.tail:
        raise InputError("A tail has no dual. Drop it first, with cls.replace(tail=None).")
    tolerances = set(cls.tolerances or [None])
    if len(tolerances) > 1 and any(tolerances):
        raise InputError(
            "Tolerances by column have no dual. Give one for all, with cls.replace(tolerance=…)."
        )
    check_shape(len(cls.instances), len(cls))
    tolerance = tolerances.pop() if len(tolerances) == 1 else None
    matrix = Coded(np.ascontiguousarray(cls.codes.T), cls.labels, cls.as_sets, tolerance)
    return {"matrix": matrix, "concepts": cls.instances, "instances": cls.concepts, "scope": cls.scope}


_NO_CODE = UNKNOWN - 1


def target_row(cls: "ConceptClass", target: Any) -> int:
    """The row of a target, as `cls.index` finds it. Text that is no name may spell its labels: red,3,?."""
    try:
        return cls.index(target)
    except InputError as no_such_name:
        from witness.model.implicit import parse_labels

        try:
            labels = parse_labels(target) if isinstance(target, str) else ()
        except InputError:
            labels = ()
        if len(labels) < 2 or len(labels) != len(cls.instances):
            raise no_such_name from None
    return row_with(cls, labels)


def row_with(cls: "ConceptClass", labels: Any) -> int:
    """The row that has just these labels. Equal rows give the first, if their weights and groups agree."""
    cells = in_order_of(cls.instances, labels, "label", "instance")
    code_of: dict[Label | None, int] = {label: code for code, label in enumerate(cls.labels)}
    code_of[None] = UNKNOWN

    def code(cell: object, tolerance: object) -> int:
        label = exact_label(cell) if cls.as_sets else as_label(cell)
        if tolerance is not None and label is not None:
            label = measured(label)
        elif isinstance(cell, str) and cell in code_of:  # a file may have kept such a text as it stands
            label = cell
        return code_of.get(label, _NO_CODE)

    codes = np.array(list(map(code, cells, cls.tolerances or [None] * len(cells))))
    equal = [(cls.codes[block] == codes).all(axis=1) for block in row_blocks(*cls.codes.shape)]
    rows: list[int] = np.flatnonzero(np.concatenate(equal)).tolist()
    if not rows:
        raise InputError(f"No concept has the labels {quoted(cells)}. Give those of a row, or its name.")
    if len({(cls.weight(row), cls.groups and cls.groups[row]) for row in rows}) > 1:
        names = listed(cls.concepts[row] for row in rows)
        raise InputError(f"{names} all have these labels, but differ in weight or group. Name one of them.")
    return rows[0]
