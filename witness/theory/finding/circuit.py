"""Gates in a SAT solver, and those that count the concepts of an unknown class in each cube."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from witness.solvers import tuning
from witness.solvers.sat import Sat
from witness.theory.dimensions.no_clash_formula import TooLargeError
from witness.theory.finding.symmetry import Cube, PermutationGroup

MAX_LITERALS = 30_000_000
TRUE, FALSE = 1, -1


class Circuit:
    """Builds gates as clauses in a SAT solver. Equal gates are made once."""

    def __init__(self, sat: Sat) -> None:
        self._sat = sat
        self.fresh, self._literals = sat.fresh, 0
        self._gates: dict[frozenset[int], int] = {}
        self.require(self.fresh())  # TRUE

    def require(self, *literals: int) -> None:
        """Require that at least one of the literals holds."""
        self._literals += len(literals)
        if self._literals > MAX_LITERALS:
            cure = "Use fewer instances, or more permutations."
            raise TooLargeError(f"The SAT formula would have over {MAX_LITERALS:,} literals. {cure}")
        self._sat.add([literals])
        self._sat.spend(tuning.WORK_PER_GATE_CLAUSE)

    def any(self, literals: Iterable[int]) -> int:
        """A literal that holds just if one of these does."""
        inputs = frozenset(literals) - {FALSE}
        if TRUE in inputs or len(inputs) <= 1:
            return TRUE if TRUE in inputs else min(inputs, default=FALSE)
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.fresh()
            self.require(-gate, *inputs)
            for literal in inputs:
                self.require(gate, -literal)
        return self._gates[inputs]

    def all(self, literals: Iterable[int]) -> int:
        """A literal that holds just if all of these do."""
        return -self.any(-literal for literal in literals)

    def totals(self, terms: list[tuple[int, int]], most: int) -> dict[int, int]:
        """Map each sum that true literals can weigh, capped at `most`, to a literal that it implies."""
        if len(terms) == 1:
            return {min(terms[0][0], most): terms[0][1]}
        halves = terms[: len(terms) // 2], terms[len(terms) // 2 :]
        left, right = ({0: TRUE} | self.totals(half, most) for half in halves)
        sums: dict[int, int] = {}
        for (one, first), (other, second) in product(left.items(), right.items()):
            if total := min(one + other, most):
                sums[total] = sums.get(total) or self.fresh()
                self.require(-first, -second, sums[total])
        return sums

    def not_below(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Require that the first literals of the pairs, read as a binary number, are at least the second."""
        equal = TRUE
        for first, second in pairs:
            self.require(-equal, first, -second)
            before, equal = equal, self.fresh()
            self.require(-before, first, equal)
            self.require(-before, -second, equal)


class UnknownClass:
    """The class that is sought, as a literal for each orbit of concepts."""

    def __init__(self, circuit: Circuit, group: PermutationGroup, members: list[int]) -> None:
        self._circuit, self._group, self.members = circuit, group, members
        self._some, self._several = cache(self._make_some), cache(self._make_several)

    def some(self, cube: Cube) -> int:
        """A literal that says whether the class has a concept in a cube."""
        return self._some(self._group.leader(cube))

    def several(self, cube: Cube) -> int:
        """A literal that says whether the class has two or more concepts in a cube."""
        return self._several(self._group.leader(cube))

    def cubes(self, size: int) -> list[Cube]:
        """The cubes on so many instances, one of each orbit."""
        group = self._group
        return list(
            dict.fromkeys(group.leader(cube) for each in group.subsets(size) for cube in cubes_on(each))
        )

    def hard(self, size: int) -> list[int]:
        """For each orbit, a literal that says that its concepts are in the class and have TD above `size`."""
        subsets = list(self._group.subsets(size))
        return [
            self._circuit.all([member, *(self.several((each, orbit[0] & each)) for each in subsets)])
            for member, orbit in zip(self.members, self._group.orbits, strict=True)
        ]

    def _halves(self, cube: Cube) -> list[Cube]:
        instances, labels = cube
        free = ~instances & (instances + 1)
        return (
            [] if free >> self._group.instances else [(instances | free, labels | bit) for bit in (0, free)]
        )

    def _make_some(self, cube: Cube) -> int:
        halves = self._halves(cube)
        return (
            self._circuit.any(map(self.some, halves))
            if halves
            else self.members[self._group.orbit_of[cube[1]]]
        )

    def _make_several(self, cube: Cube) -> int:
        if not (halves := self._halves(cube)):
            return FALSE
        return self._circuit.any([*map(self.several, halves), self._circuit.all(map(self.some, halves))])


def cubes_on(instances: int) -> Iterator[Cube]:
    """The cube of each labelling of a set of instances."""
    labels = instances
    while labels:
        yield instances, labels
        labels = (labels - 1) & instances
    yield instances, 0
