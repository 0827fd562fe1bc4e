"""Bounds on the measures of an unknown class, as clauses over a variable for each possible concept.

Two kinds of bound are only begun, and grow whenever a model breaks them. For RTD ≤ k the formula follows
the first few stages of the teaching plan. For NCTD ≥ k it bars the classes that a known teacher map serves.
"""

from collections.abc import Mapping
from itertools import combinations, islice

from witness.solvers import tuning
from witness.theory.finding.circuit import FALSE, Circuit, UnknownClass, cubes_on
from witness.theory.finding.symmetry import PermutationGroup


class ClassFormula:
    """The clauses for bounds on some measures. With n instances, upper bounds are below n, lower 1 to n."""

    def __init__(
        self,
        circuit: Circuit,
        group: PermutationGroup,
        at_most: Mapping[str, int],
        at_least: Mapping[str, int],
    ) -> None:
        self._circuit, self._group, self._at_most = circuit, group, at_most
        self.cls = self._stage = self._new_class()
        self._break_symmetry()
        self._bound_from_above(at_most)
        self._bound_from_below(at_least)

    def add_stage(self) -> None:
        """Require that one more stage of the teaching plan removes a concept, unless none is left."""
        members, hard = self._stage.members, self._stage.hard(self._at_most["rtd"])
        removed = (self._circuit.all([member, -stays]) for member, stays in zip(members, hard, strict=True))
        self._circuit.require(-self._circuit.any(members), *removed)
        self._stage = UnknownClass(self._circuit, self._group, hard)

    def bar_teacher(self, teacher: Mapping[int, int], size: int) -> None:
        """Extend a teacher map to more concepts, and require the class to have one that it does not serve."""
        shown, subsets, outside = dict(teacher), list(self._group.subsets(size)), set()
        for concept, orbit in enumerate(self._group.orbit_of):
            if concept not in shown and orbit not in outside:
                sets = [concept ^ other for other, sample in shown.items() if not (concept ^ other) & sample]
                sample = next((each for each in subsets if all(each & differing for differing in sets)), None)
                if sample is None:
                    outside.add(orbit)
                else:
                    shown[concept] = sample
        self._circuit.require(FALSE, *(self.cls.members[orbit] for orbit in sorted(outside)))

    def _new_class(self) -> UnknownClass:
        members = [self._circuit.fresh() for _ in self._group.orbits]
        self._circuit.require(*members)
        return UnknownClass(self._circuit, self._group, members)

    def _break_symmetry(self) -> None:
        """Keep only the greatest, as a word of bits, of the classes that a symmetry maps onto each other."""
        members = self.cls.members
        if len(members) == len(self._group.orbit_of):  # any concept can be relabelled to be the empty one
            self._circuit.require(members[0])
        for images in self._group.symmetries():
            # Where two orbits trade places, the second comparison would repeat the first.
            moved = (o for o, image in enumerate(images) if o < image or images[image] != o)
            pairs = ((members[orbit], members[images[orbit]]) for orbit in moved)
            self._circuit.not_below(islice(pairs, tuning.PLACES_COMPARED))

    def _bound_from_above(self, bounds: Mapping[str, int]) -> None:
        cls, require = self.cls, self._circuit.require
        if "vc" in bounds:
            for instances in self._leading_subsets(bounds["vc"] + 1):
                require(*(-cls.some(cube) for cube in cubes_on(instances)))
        if "td" in bounds:
            for hard in cls.hard(bounds["td"]):
                require(-hard)
        if "td_min" in bounds:
            require(*(self._circuit.all([cls.some(c), -cls.several(c)]) for c in cls.cubes(bounds["td_min"])))
        if "rtd" in bounds:
            self.add_stage()
        if "nctd" in bounds:
            self._have_teacher(bounds["nctd"])

    def _bound_from_below(self, bounds: Mapping[str, int]) -> None:
        cls, circuit = self.cls, self._circuit
        if "vc" in bounds:
            subsets = self._leading_subsets(bounds["vc"])
            circuit.require(*(circuit.all(map(cls.some, cubes_on(instances))) for instances in subsets))
        if "td" in bounds:
            circuit.require(*cls.hard(bounds["td"] - 1))
        if "td_min" in bounds:
            self._have_no_easy_concept(cls, bounds["td_min"])
        if rtd := max(bounds.get("rtd", 0), bounds.get("nctd", 0)):
            # RTD is the greatest TD_min of a subclass. If that meets all the bounds, it is the class.
            forcing = cls if bounds.keys() == {"rtd"} and "td_min" not in self._at_most else self._new_class()
            for inner, outer in zip(forcing.members, cls.members, strict=True):
                circuit.require(-inner, outer)
            self._have_no_easy_concept(forcing, rtd)

    def _have_no_easy_concept(self, cls: UnknownClass, least: int) -> None:
        for cube in cls.cubes(least - 1):
            self._circuit.require(-cls.some(cube), cls.several(cube))

    def _have_teacher(self, size: int) -> None:
        """Require a teacher map. It need not share the class's symmetry, so each concept has variables."""
        circuit, instances = self._circuit, range(self._group.instances)
        members = [self.cls.members[orbit] for orbit in self._group.orbit_of]
        shows = [[circuit.fresh() for _ in instances] for _ in members]
        for own in shows:
            circuit.require(-circuit.totals([(1, literal) for literal in own], size + 1)[size + 1])
        for pair in combinations(range(len(members)), 2):
            differing = [j for j in instances if (pair[0] ^ pair[1]) >> j & 1]
            circuit.require(
                *(-members[each] for each in pair), *(shows[each][j] for each in pair for j in differing)
            )

    def _leading_subsets(self, size: int) -> list[int]:
        return list(dict.fromkeys(self._group.leader((each, 0))[0] for each in self._group.subsets(size)))
