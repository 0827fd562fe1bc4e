"""Replay a witness against the definitions. This file imports no encoding and no solver.

It shows that a witness is valid; that none is cheaper rests on the lower bound.
Sets of concepts are Python integers here, with bit r for the concept of rank r.
"""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import VerificationError, listed, quoted
from witness.model.cover.decay import at_power, is_too_long, power_bounds
from witness.model.limits import MAX_DENOMINATOR_BITS
from witness.model.numbers import exact_sum, exact_text, posterior_text, simplest
from witness.model.question import Question
from witness.model.results import Example
from witness.model.results.twins import Names
from witness.model.set_system import SetSystem
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, Codes, Label
from witness.model.table.names import positions_of
from witness.model.table.prior import Tail
from witness.model.table.tolerances import is_measured
from witness.verification.cells import CellComparison

_CACHED_BITS = 1 << 30
_CACHED_CLASSES = 256  # the classes of twins to remember; a class's results share one list of names
_POSTERIOR_BITS = 256
_LONG = 1000  # the most examples that are never counted in bulk


class Referee:
    """Checks witnesses for one question on one class. A target is a row, or a group's number."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        self.cls, self.question, self._ranking = cls, question, cls.ranking
        self._everyone = (1 << len(cls)) - 1
        self._costs = costs_by_name(cls, question)
        self._groups = list(cls.members) if question.per_group else []
        self._unites = question.per_group and cls.as_sets
        self._comparison = CellComparison(cls) if self._unites or not cls.is_plain else None
        remembered = lru_cache(maxsize=_CACHED_BITS // len(cls))
        self._refuted_by = remembered(self._find_refuted)
        self._named = lru_cache(_CACHED_CLASSES)(lambda names: self._find_named(tuple(names)))
        self._members_of = remembered(self._find_members)

    def check(self, target: int, witness: Sequence[Example]) -> tuple[int | Fraction, Fraction]:
        """The witness's cost and the target's posterior. Raises `VerificationError` if it is not valid."""
        question = self.question
        rows = self.rows_of(target)
        check_choice([example.instance for example in witness], question)
        self._check_labels(rows, witness)
        if question.max_cost is not None:  # any examples will do, if they are cheap enough
            return checked_budget(total_cost(self._costs, witness), question), self.posterior(target, witness)
        refuted = self._refuted_at_least(witness, question.redundancy)
        unrefuted = self._rivals(rows) & ~refuted[-1]
        if unrefuted and question.best_effort:
            shown = set(witness)
            unshown = [example for example in self.all_examples(target) if example not in shown]
            never = 0 if question.skip_inseparable else ~refuted[0]
            unrefuted &= self._refuted_at_least(unshown, 1)[0] | never
        elif unrefuted and question.skip_inseparable:
            unrefuted &= self._refuted_at_least(self.all_examples(target), question.redundancy)[-1]
        if unrefuted:
            rivals = listed(self._names(unrefuted))
            raise VerificationError(f"The witness does not refute {rivals}{how_often(question)}.")
        self._check_tail(target, rows, len(witness))
        posterior = self._posterior(rows, self._everyone ^ refuted[0], len(witness))
        if question.rho is not None and posterior < question.rho:
            raise VerificationError(
                f"The posterior is {posterior_text(posterior)}, below ρ = {exact_text(question.rho)}."
            )
        return total_cost(self._costs, witness), posterior

    def check_infeasible(self, target: int) -> None:
        """Raise unless no witness exists. More examples never hurt, so all of them together decide.

        With a budget it is the other way round, and the required examples decide.
        """
        examples, which = self.all_examples(target), "all the"
        if self.question.max_cost is not None:
            examples, which = [e for e in examples if e.instance in self.question.require], "the required"
        try:
            self.at_best.check(target, examples)
        except VerificationError:
            return
        raise VerificationError(f"The result says infeasible, but {which} examples together are a witness.")

    def check_twins(self, target: int, twins: Sequence[str], witness: Sequence[Example]) -> None:
        """Raise unless the names after the first are just the rivals that all examples refute too seldom."""
        times = self.question.least_hits
        true = self._rivals(self.rows_of(target)) & ~self._refuted_at_least(witness, times)[-1]
        if true:
            true &= ~self._refuted_at_least(self.all_examples(target), times)[-1]
        if self._groups or not twins:  # a group may bear the name of a concept
            claimed = self._find_named(twins[1:])
        else:
            claimed = self._named(Names.behind(twins)) & ~(1 << self._ranking.rank_of.item(target))
        if lacking := true & ~claimed:
            raise VerificationError(f"The list of twins lacks {listed(self._names(lacking))}.")
        if invented := claimed & ~true:
            raise VerificationError(f"The list of twins has {listed(self._names(invented))}, wrongly.")
        if twins and not 0 < claimed.bit_count() == len(twins) - 1:
            raise VerificationError("The list of twins is empty, or repeats a name.")

    def _find_named(self, names: Sequence[str]) -> int:
        if not names:
            return 0
        flags = np.zeros(len(self.cls), np.bool_)
        flags[self._ranking.rank_of[list(map(self.cls.index, names))]] = True
        return _as_integer(flags)

    @cached_property
    def at_best(self) -> "Referee":
        """The referee for the lightest possible tail. A tail that is only a bound is left out."""
        if self.cls.tail is None or not self.cls.tail.doubts(self.question):
            return self
        return Referee(self.cls.replace(tail=None), self.question)

    def survivors(self, witness: Sequence[Example]) -> list[str]:
        """The concepts that no example refutes, heaviest first."""
        return self._names(self._everyone ^ self._refuted_at_least(witness, 1)[0])

    def posterior(self, target: int, witness: Sequence[Example]) -> Fraction:
        """The target's share of the mass that the examples leave."""
        survivors = self._everyone ^ self._refuted_at_least(witness, 1)[0]
        return self._posterior(self.rows_of(target), survivors, len(witness))

    def rows_of(self, target: int) -> Sequence[int]:
        """The rows that a witness for this target must hold for."""
        return self.cls.members[self._groups[target]].tolist() if self._groups else (target,)

    def all_examples(self, target: int) -> list[Example]:
        """Every example that the question lets a teacher show."""
        forbidden = set(self.question.forbid)
        return [
            Example(name, label)
            for name, label in zip(self.cls.instances, self._labels(self.rows_of(target)), strict=True)
            if label is not None and name not in forbidden and (label == 1 or not self.question.positive_only)
        ]

    def _labels(self, rows: Sequence[int]) -> list[Label | None]:
        """The target's label at each column."""
        if not self._unites:
            labels = self.cls.labels
            return [None if code == UNKNOWN else labels[code] for code in self._shared_codes(rows).tolist()]
        label_of: dict[tuple[bytes, bool], Label | None] = {}
        measured = is_measured(self.cls.tolerances, len(self.cls.instances)).tolist()
        keys = list(zip(map(bytes, np.sort(self.cls.codes[rows].T, axis=1).copy()), measured, strict=True))
        for column, key in enumerate(keys):
            if key not in label_of:
                label_of[key] = self.cls.group_label(rows, column)
        return [label_of[key] for key in keys]

    def _shared_codes(self, rows: Sequence[int]) -> Codes:
        codes: Codes = self.cls.codes[rows[0]]
        if len(rows) > 1:
            return np.where((self.cls.codes[rows] == codes).all(axis=0), codes, UNKNOWN)
        return codes

    def _check_labels(self, rows: Sequence[int], witness: Sequence[Example]) -> None:
        code_at, labels = self._shared_codes(rows).item, self.cls.labels
        for example in witness:
            column = self.cls.column(example.instance)
            if self._unites:
                label = self.cls.group_label(rows, column)
            else:
                label = None if (code := code_at(column)) == UNKNOWN else labels[code]
            if label is None or label != example.label:
                raise VerificationError(
                    f"The target's label at {quoted(example.instance)} is not {quoted(example.label)}."
                )
            if self.question.positive_only and example.label != 1:
                raise VerificationError(f"The example at {quoted(example.instance)} is not positive.")

    def _find_refuted(self, example: Example) -> int:
        """The concepts that an example refutes."""
        column = self.cls.column(example.instance)
        if self._comparison is not None and example.label is not None:
            return _as_integer(self._comparison.refuted(column, example.label, self._ranking.order))
        codes = self.cls.codes[:, column][self._ranking.order]
        code = self.cls.labels.index(example.label) if example.label in self.cls.labels else UNKNOWN
        return _as_integer((codes != code) & (codes != UNKNOWN))

    def _refuted_at_least(self, witness: Sequence[Example], times: int) -> list[int]:
        """The concepts refuted at least once, at least twice, and so on up to `times`."""
        refuted = [0] * min(times, len(witness) + 1)
        if len(witness) > max(_LONG, len(self.cls)) and self._comparison is None:
            counts = self._count_refutations(witness)
            return [_as_integer(counts > fewer) for fewer in range(len(refuted))]
        for example in witness:
            fallen = self._refuted_by(example)
            for fewer in range(len(refuted) - 2, -1, -1):
                refuted[fewer + 1] |= refuted[fewer] & fallen
            refuted[0] |= fallen
        return refuted

    def _count_refutations(self, witness: Sequence[Example]) -> NDArray[np.intp]:
        """How many examples refute each rank, in a class of plain labels. This is for long witnesses."""
        cls, code_of = self.cls, dict[Label | None, int](zip(self.cls.labels, count()))
        columns = np.array([cls.column(name) for name, _ in witness])
        shown = np.array([code_of.get(label, UNKNOWN) for _, label in witness], cls.codes.dtype)
        rows = (cls.codes[row].take(columns) for row in self._ranking.order.tolist())
        return np.array([np.count_nonzero((cells != shown) & (cells != UNKNOWN)) for cells in rows])

    def _find_members(self, group: str) -> int:
        flags = np.zeros(len(self.cls), np.bool_)
        flags[self._ranking.rank_of[self.cls.members[group]]] = True
        return _as_integer(flags)

    def _rivals(self, rows: Sequence[int]) -> int:
        rank = max(map(self._ranking.rank_of.item, rows))
        if self.question.measure == "td":
            count = len(self.cls)
        elif self.question.margin == 1:
            count = self._ranking.at_least_as_heavy.item(rank)
        else:
            least, order = min(map(self.cls.weight, rows)) / self.question.margin, self._ranking.order
            count = bisect_left(order, True, key=lambda row: self.cls.weight(int(row)) < least)
        own = 1 << rank if self.cls.groups is None else self._members_of(self.cls.groups[rows[0]])
        return ((1 << count) - 1) & ~own

    def _check_tail(self, target: int, rows: Sequence[int], size: int) -> None:
        tail = self.cls.tail
        if tail is None:
            return
        if self.question.measure == "td":
            raise VerificationError("No finite witness refutes all of the tail.")
        weight = min(map(self.cls.weight, rows)) / self.question.margin
        if tail.max_weight is not None and tail.max_weight < weight:
            return
        spare = self.question.redundancy - 1
        if self.question.best_effort and size == len(self.all_examples(target)):
            spare = 0
        if not tail.is_below(weight, max(0, size - spare)):
            raise VerificationError("What is left of the tail weighs enough to be a rival.")

    def _posterior(self, rows: Sequence[int], survivors: int, size: int) -> Fraction:
        tail = self.cls.tail
        if not self._ranking.usual.is_exact and not (tail and is_too_long(tail.decay, size)):
            return self._posterior_in_fractions(rows, survivors, size)
        weights, scale, _ = self._ranking.exact
        own = sum([weights.item(self._ranking.rank_of.item(row)) for row in rows])
        if survivors.bit_count() == len(rows):
            mass = own
        elif self._ranking.is_uniform:
            mass = survivors.bit_count() * weights.item(0)
        else:
            mass = int(weights[self._flags(survivors)].sum())
        return _share(own, mass, tail, scale, size, self.question.rho)

    def _posterior_in_fractions(self, rows: Sequence[int], survivors: int, size: int) -> Fraction:
        """The posterior under a prior that has no short common denominator, such as 1/rank.

        If the survivors' weight is too long to write down, the posterior is rounded down, but never past ρ.
        """
        cls, rho = self.cls, self.question.rho
        assert cls.prior is not None
        weights = [cls.prior[row] for row in self._ranking.order[self._flags(survivors)].tolist()]
        share = partial(
            _share, exact_sum(list(map(cls.weight, rows))), tail=cls.tail, scale=1, size=size, rho=rho
        )
        with suppress(OverflowError):
            return share(exact_sum(weights, MAX_DENOMINATOR_BITS))
        unit = weights[0] / 2**_POSTERIOR_BITS
        least = sum(weight // unit for weight in weights)
        below, above = share((least + len(weights)) * unit), share(least * unit)
        return rho if rho is not None and below < rho <= above and share(exact_sum(weights)) >= rho else below

    def _flags(self, concepts: int) -> NDArray[np.bool_]:
        octets = np.frombuffer(concepts.to_bytes(len(self.cls) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(octets, count=len(self.cls), bitorder="little").view(np.bool_)

    def _names(self, concepts: int) -> list[str]:
        return [self.cls.concepts[row] for row in self._ranking.order[self._flags(concepts)]]


def _share(
    own: Fraction | int,
    listed: Fraction | int,
    tail: Tail | None,
    scale: int,
    size: int,
    rho: Fraction | None,
) -> Fraction:
    """The posterior, given the `listed` survivors' weight.

    If too long, it is rounded down, but never past ρ.
    """
    if tail is None:
        return Fraction(own, listed)

    def share(power: Fraction) -> Fraction:
        # In this order no step takes the gcd of two long numbers, which can take seconds.
        return Fraction(own) / (listed + tail.mass * scale * power)

    if not is_too_long(tail.decay, size):
        return share(tail.decay**size)
    below = share(power_bounds(tail.decay, size, _POSTERIOR_BITS + int(tail.mass * scale).bit_length())[1])
    if rho is None or not below < rho < share(Fraction(0)):
        return below
    return rho if at_power(lambda power: share(power) >= rho, tail.decay, size) else below


def how_often(question: Question) -> str:
    """The words that end a message about too few hits, such as " 2 times"; empty without redundancy."""
    if question.redundancy == 1:
        return ""
    return (
        f" as often as it can, up to {question.redundancy} times"
        if question.best_effort
        else f" {question.redundancy} times"
    )


def check_cover(system: SetSystem, question: Question, witness: Sequence[Example]) -> int | Fraction:
    """The cost of some elements that must hit every set. Raises `VerificationError` if they do not."""
    chosen = [example.instance for example in witness]
    check_choice(chosen, question)
    positions = positions_of(system.instances)
    places = list(map(positions.get, chosen))
    if None in places:
        raise VerificationError(f"There are no elements {listed(sorted(set(chosen) - positions.keys()))}.")
    hits, needed = hits_of(system, places), min(question.redundancy, len(system.instances) + 1)
    missed = hits < needed
    if question.skip_inseparable or question.best_effort:
        possible = np.diff(system.starts) - hits_of(system, [positions[name] for name in question.forbid])
        if question.best_effort:
            missed &= (hits < possible) | (hits == 0)
        if question.skip_inseparable:
            missed &= possible >= min(question.least_hits, needed)
    if missed.any():
        names = [system.name(number) for number in np.flatnonzero(missed).tolist()]
        raise VerificationError(f"The cover misses {listed(names)}.")
    return total_cost(costs_by_name(system, question), witness)


def check_uncovered(system: SetSystem, question: Question, classes: Sequence[Sequence[str]]) -> None:
    """Raise unless the one class lists just the sets that all the usable elements hit too seldom."""
    positions = positions_of(system.instances) if question.forbid else {}
    possible = np.diff(system.starts) - hits_of(system, [positions[name] for name in question.forbid])
    too_small = np.flatnonzero(possible < min(question.least_hits, len(system.instances) + 1))
    true = sorted(map(system.name, too_small.tolist()))
    if list(map(sorted, classes)) != ([true] if true else []):
        raise VerificationError(
            f"The list of rows that cannot be covered is wrong: it should have {listed(true) or 'none'}."
        )


def check_choice(instances: Sequence[str], question: Question) -> None:
    """Raise unless the instances are distinct, and include the required and no forbidden ones."""
    distinct = set(instances)
    if len(distinct) < len(instances):
        raise VerificationError("The witness repeats an instance.")
    if not distinct.issuperset(question.require):
        raise VerificationError(f"The witness lacks {listed(sorted(set(question.require) - distinct))}.")
    if not distinct.isdisjoint(question.forbid):
        raise VerificationError(f"The witness uses {listed(sorted(distinct & set(question.forbid)))}.")


def checked_budget(cost: int | Fraction, question: Question) -> int | Fraction:
    """Return a cost, or raise `VerificationError` if it exceeds the question's budget."""
    if question.max_cost is not None and cost > question.max_cost:
        raise VerificationError(
            f"The cost is {exact_text(cost)}, above the budget of {exact_text(question.max_cost)}."
        )
    return cost


def costs_by_name(table: ConceptClass | SetSystem, question: Question) -> dict[str, Fraction]:
    """The costs that the table or the question gives. Other instances cost 1."""
    return dict(zip(table.instances, table.costs or (), strict=False)) | dict(question.costs)


def total_cost(costs: dict[str, Fraction], witness: Sequence[Example]) -> int | Fraction:
    """What the examples cost together."""
    if not costs:
        return len(witness)
    return simplest(sum((costs.get(example.instance, 1) for example in witness), Fraction(0)))


def hits_of(system: SetSystem, places: list[Any]) -> NDArray[Any]:
    """For each set, how many of the elements at these places it holds."""
    flags = np.zeros(len(system.instances), np.bool_)
    flags[places] = True
    running = np.concatenate(([0], np.cumsum(flags[system.members])))
    return np.diff(running[system.starts])


def _as_integer(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
