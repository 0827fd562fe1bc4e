"""A bare hitting-set problem, as users state it: sets of named elements, perhaps with costs."""

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any

import numpy as np

from witness.errors import InputError, checking_method_keywords, quoted
from witness.model.cover.bits import Integers
from witness.model.limits import MAX_INCIDENCES
from witness.model.numbers import Number, non_negative
from witness.model.table.attributes import read_costs
from witness.model.table.names import ByName, checked_names, is_numbered, named_items, one_each, told_apart


@checking_method_keywords
@dataclass(frozen=True, eq=False, repr=False)
class SetSystem:
    """Sets that must each be hit. Set i holds the elements at `members[starts[i]:starts[i + 1]]`.

    Members are positions in `instances`, from 0. They may come in any order, and a repeat counts once.
    """

    instances: Sequence[str]
    """The elements' names."""
    starts: Integers
    members: Integers
    costs: tuple[Fraction, ...] | None = None
    names: tuple[str, ...] | None = None
    """The sets' names, if they have any."""

    def __post_init__(self) -> None:
        # The compiled core trusts these arrays, so they are checked here and cannot change afterwards.
        instances = self.instances if is_numbered(self.instances) else _names(self.instances)
        starts, members = _integers(self.starts, "starts"), _integers(self.members, "members")
        _check_ranges(starts, members, len(instances))
        if not _are_rising(starts, members):
            owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
            starts, members = gathered(owners, members, len(starts) - 1, len(instances))
        names = self.names
        checked = {
            "instances": instances,
            "starts": frozen(starts),
            "members": frozen(members),
            "costs": None if self.costs is None else _costs_in_order(self.costs, instances),
            "names": None
            if names is None
            else tuple(map(str, one_each(names, len(starts) - 1, "names", "set"))),
        }
        vars(self).update(checked)

    @staticmethod
    def of(
        sets: ByName[Iterable[Hashable]], costs: Mapping[Any, Number] | Iterable[Number] | None = None
    ) -> "SetSystem":
        """Gather sets of any hashable elements, in a list or by name. `costs` is indexed by element."""
        rows, named = checked_sets(sets, costs if isinstance(costs, Mapping) else ()), named_items(sets)
        return system_of(rows, costs, named)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __repr__(self) -> str:
        return f"<SetSystem of {len(self):,} sets over {len(self.instances):,} elements>"

    def name(self, number: int) -> str:
        """The name of a set; by default "set" and its number from 1."""
        return f"set {number + 1}" if self.names is None else self.names[number]


def system_of(rows: list[set[Any]], costs: Any, named: list[tuple[Any, Any]] | None) -> SetSystem:
    """Make a `SetSystem` of sets that `checked_sets` has passed. `named` pairs each with its name."""
    elements = in_fixed_order(set(chain.from_iterable(rows)))
    position = {element: number for number, element in enumerate(elements)}
    members = chain.from_iterable(sorted(map(position.__getitem__, row)) for row in rows)
    return SetSystem(
        tuple(told_apart(map(str, elements))),
        np.fromiter(accumulate(map(len, rows), initial=0), np.int64),
        np.fromiter(members, np.int64),
        None if costs is None else _costs_of(elements, costs),
        None if named is None else tuple(str(name) for name, _ in named),
    )


def gathered(owners: Integers, members: Integers, sets: int, elements: int) -> tuple[Integers, Integers]:
    """Sort pairs of a set and a member into the `starts` and `members` of a `SetSystem`, without repeats.

    The work is done in `owners`, to save memory.
    """
    keys = owners
    keys *= elements
    keys += members
    if not (keys[1:] > keys[:-1]).all():
        keys.sort()
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
    starts = np.searchsorted(keys, np.arange(sets + 1) * elements)
    keys %= max(1, elements)
    return starts, frozen(keys)


def frozen(array: Integers) -> Integers:
    """Make an array read-only. A `SetSystem` then keeps it without a copy."""
    array.flags.writeable = False
    return array


def _names(instances: Any) -> tuple[str, ...]:
    if not isinstance(instances, Iterable):
        raise InputError(f"instances is {quoted(instances)}. Give the elements' names.")
    names = tuple(instances)
    return checked_names(names, len(names), "element", "")


def _integers(given: Any, what: str) -> Integers:
    """The given whole numbers, in an array that nothing else can change."""
    try:
        array = np.asarray(given)
    except ValueError:  # a list of lists of different lengths
        array = np.asarray(None)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu") or np.ma.is_masked(given):
        raise InputError(
            f"{what} is {quoted(given)}. Give a flat array of whole numbers, or the sets to SetSystem.of."
        )
    if len(array) > MAX_INCIDENCES:
        raise InputError(
            f"The sets have {len(array):,} members in all. The limit is {MAX_INCIDENCES:,}: "
            "solve independent parts separately."
        )
    return array.astype(np.int64, order="C", copy=array.flags.writeable or not array.flags.owndata)


def _check_ranges(starts: Integers, members: Integers, elements: int) -> None:
    if not len(starts) or starts[0] or starts[-1] != len(members) or (starts[1:] < starts[:-1]).any():
        raise InputError(
            f"starts is {quoted(starts[:20].tolist())}. It must begin with 0, never fall, "
            f"and end with the number of members, {len(members):,}."
        )
    if len(members) and not 0 <= members.min() <= members.max() < elements:
        place = int(np.argmax((members < 0) | (members >= elements)))
        raise InputError(
            f"members[{place}] is {members[place]}. Give positions, from 0, among the {elements:,} instances."
        )


def _are_rising(starts: Integers, members: Integers) -> bool:
    """Whether each set lists its members in rising order, and so each only once."""
    rises = np.ones(len(members) + 1, np.bool_)
    np.greater(members[1:], members[:-1], out=rises[1:-1])
    rises[starts] = True
    return bool(rises.all())


def _costs_in_order(costs: Any, instances: Sequence[str]) -> tuple[Fraction, ...]:
    is_exact = (
        isinstance(costs, tuple) and len(costs) == len(instances) and set(map(type, costs)) == {Fraction}
    )
    if is_exact and min(map(attrgetter("numerator"), costs)) >= 0:  # as the readers give them, by the million
        return tuple(costs)
    return read_costs(costs, instances)


def in_fixed_order(elements: set[Any]) -> list[Any]:
    """Elements in an order that does not depend on hashing."""
    return sorted(elements, key=lambda x: (0, x) if isinstance(x, int | np.integer) else (1, repr(x)))


def _costs_of(elements: list[Any], costs: Mapping[Any, Number] | Iterable[Number]) -> tuple[Fraction, ...]:
    if not isinstance(costs, Iterable):
        raise InputError(f"costs is {quoted(costs)}. Give a mapping from elements to costs.")
    cost_of = costs if isinstance(costs, Mapping) else dict(enumerate(costs))
    for element in elements:
        if element not in cost_of:
            raise InputError(
                f"The element {quoted(element)} has no cost. Give a mapping with a cost for each "
                "element, or a list if the elements are numbered from 0."
            )
    return tuple(non_negative(cost_of[element], f"The cost of {quoted(element)}") for element in elements)


def checked_sets(sets: Any, elements: Container[object] = ()) -> list[set[Any]]:
    """A user's sets, as a list of sets. A text counts as one only if its characters are all in `elements`."""
    # Iterating over a text or a DataFrame gives characters or column names, which would pass for sets.
    if isinstance(sets, Iterable) and not isinstance(sets, str | bytes) and not _is_table(sets):
        named = named_items(sets)
        try:
            return [_set_of(row, elements) for row in (sets if named is None else (r for _, r in named))]
        except TypeError:
            pass
    raise InputError(
        f"The sets are {quoted(sets)}. Give a list of lists of hashable elements, "
        "or give a 0/1 table to witness.cover."
    )


def _is_table(sets: object) -> bool:
    if isinstance(sets, np.ndarray) and sets.ndim == 2 and sets.shape[1] > 2 and sets.dtype.kind in "iuf":
        return bool(sets.size and np.isin(sets, (0, 1)).all())
    return hasattr(sets, "columns")


def _are_marks(row: Any) -> bool:
    """Whether a row says of each element if it is a member, rather than listing the members."""
    if isinstance(row, Mapping):
        return any(isinstance(mark, int | float | np.generic) and not mark for mark in row.values())
    is_list = isinstance(row, list | tuple | np.ndarray) and len(row) > 1
    return is_list and all(isinstance(mark, bool | np.bool_) for mark in row)


def _set_of(row: Any, elements: Container[object]) -> set[Any]:
    if isinstance(row, str | bytes) and not (row and all(part in elements for part in row)):
        raise InputError(f"The text {quoted(row)} is not a set. Write {quoted([row])} for a set of one.")
    if _are_marks(row):
        raise InputError(
            f"{quoted(row)} is not a set. List only its members, or give a 0/1 table to witness.cover."
        )
    return set(row)
