"""The search for a smallest class: ask SAT for a smaller one, and measure what it gives."""

from collections.abc import Mapping
from contextlib import closing, suppress
from itertools import cycle

from witness.errors import VerificationError
from witness.model.stop import Stop, Stopped
from witness.model.table.concept_class import ConceptClass
from witness.solvers import tuning
from witness.solvers.sat import Sat
from witness.theory.dimensions import Dimension
from witness.theory.dimensions.checker import Checker
from witness.theory.dimensions.measures import SEARCHES
from witness.theory.dimensions.no_clash_formula import TooLargeError
from witness.theory.dimensions.search import SearchContext
from witness.theory.finding.circuit import Circuit
from witness.theory.finding.formula import ClassFormula
from witness.theory.finding.symmetry import PermutationGroup

_REPLAY_WORK = 2_000_000  # for the checker's own search, on each class that is kept


class ClassHunt:
    """The search for a smallest class within some bounds.

    No class has fewer than `lower` concepts. `best` has `upper`, which exceeds every size until one is found.
    """

    def __init__(
        self, group: PermutationGroup, at_most: Mapping[str, int], at_least: Mapping[str, int], stop: Stop
    ) -> None:
        self._group, self._at_most, self._at_least, self._stop = group, at_most, at_least, stop
        # TD is less than the number of concepts, and each of the others is at most its logarithm.
        self.lower = max([1, *(k + 1 if name == "td" else 1 << k for name, k in at_least.items())])
        self.upper = len(group.orbit_of) + 1
        self.best: ConceptClass | None = None
        self.measures: dict[str, Dimension] = {}
        self.gave_up: str | None = None

    def run(self) -> None:
        """Narrow the bounds until they meet or the stop is due."""
        with Sat(self._stop.check, options={"phase": 0}) as sat, suppress(Stopped):
            try:
                self._narrow(sat)
            except TooLargeError as error:
                self.gave_up = str(error)

    def _narrow(self, sat: Sat) -> None:
        circuit, orbits = Circuit(sat), self._group.orbits
        at_most = {name: k for name, k in self._at_most.items() if k < self._group.instances}
        formula = ClassFormula(
            circuit, self._group, at_most, {name: k for name, k in self._at_least.items() if k}
        )
        members, totals, asks_least = formula.cls.members, dict[int, int](), cycle(tuning.ASKS_FOR_LEAST_SIZE)
        while self.lower < self.upper:
            self._stop.check()
            if self.best is not None and not totals:
                totals = circuit.totals(list(zip(map(len, orbits), members, strict=True)), self.upper)
            size = self.lower if len(totals) > 0 and next(asks_least) else self.upper - 1
            answer = sat.attempt([-literal for total, literal in totals.items() if total > size])
            if answer:
                true = set(sat.model())
                chosen = (orbit for orbit, member in zip(orbits, members, strict=True) if member in true)
                self._consider(sorted(concept for orbit in chosen for concept in orbit), formula)
            elif answer is not None:
                self.lower = min((total for total in totals if total > size), default=self.upper)

    def _consider(self, concepts: list[int], formula: ClassFormula) -> None:
        """Measure a model's class independently of the formula. Keep it, or add clauses that bar it."""
        instances = range(self._group.instances)
        rows = [[concept >> j & 1 for j in instances] for concept in concepts]
        names = ["{" + ",".join(f"x{j + 1}" for j in instances if row[j]) + "}" for row in rows]
        cls = ConceptClass(rows, ["empty" if name == "{}" else name for name in names])
        measures = {name: self._measure(cls, name) for name in {**self._at_most, **self._at_least}}
        values = {name: found.value or 0 for name, found in measures.items()}
        too_high = [name for name, bound in self._at_most.items() if values[name] > bound]
        too_low = [name for name, bound in self._at_least.items() if values[name] < bound]
        if wrong := (set(too_high) - {"rtd"}) | (set(too_low) - {"nctd"}):
            raise VerificationError(f"The formula gave a class whose {min(wrong)} is {values[min(wrong)]}.")
        if too_high:
            formula.add_stage()
        if too_low:
            samples = measures["nctd"].evidence["teacher"].values()
            shown = (sum(1 << cls.column(example["instance"]) for example in sample) for sample in samples)
            formula.bar_teacher(dict(zip(concepts, shown, strict=True)), self._at_least["nctd"] - 1)
        if not too_high and not too_low:
            checker = Checker(cls, False, blind_work=_REPLAY_WORK)
            checker.check_all({name: found.to_json() for name, found in measures.items()})
            self.best, self.measures, self.upper = cls, measures, len(cls)

    def _measure(self, cls: ConceptClass, name: str) -> Dimension:
        with closing(SearchContext(cls, False, "auto", workers=1)) as context:
            context.stop, search = self._stop, context.search(SEARCHES[name])
            while not search.finished:
                self._stop.check()
                search.step()
        if search.gave_up and not search.closed:
            raise TooLargeError(search.gave_up)
        return search.outcome(name, "")
