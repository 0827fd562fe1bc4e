"""A search for one measure, which works in short steps so that several can take turns."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, TypeVar

from witness.errors import quoted, worded
from witness.model.results import Status
from witness.model.stop import Stop
from witness.model.table.concept_class import ConceptClass
from witness.solvers import tuning
from witness.solvers.turns import UNCOUNTED, Steps, StepsTo
from witness.theory.dimensions.dimension import UNDEFINED, Dimension, Evidence
from witness.theory.dimensions.rivalry import Rivalry, first_in

SomeSearch = TypeVar("SomeSearch", bound="MeasureSearch")


class SearchContext:
    """What the searches on one class share: its rivals, the settings, the deadline and each other."""

    def __init__(
        self, cls: ConceptClass, skip_inseparable: bool, backend: str, workers: int, symmetry: bool = True
    ) -> None:
        self.rivalry = Rivalry(cls, skip_inseparable)
        self.small = cls.codes.size <= tuning.SMALL_CLASS_CELLS
        self.backend, self.workers, self.symmetry = backend, 1 if self.small else workers, symmetry
        self.stop = Stop()
        """The deadline of the measure whose turn it is."""
        self.twins: tuple[int, int] | None = None
        self.rows_without_twins = 0
        self._searches: dict[tuple[type[MeasureSearch], bool], Any] = {}

    def search(self, kind: type[SomeSearch], positive: bool = False) -> SomeSearch:
        """The search of this kind on the class, which is made when it is first asked for."""
        if (kind, positive) not in self._searches:
            self._searches[kind, positive] = kind(self, positive)
        search: SomeSearch = self._searches[kind, positive]
        return search

    def close(self) -> None:
        """End the threads of the searches that are paused."""
        for search in self._searches.values():
            search.close()


class MeasureSearch(ABC):
    """A search that narrows the bounds on one measure. At every pause they hold and have evidence."""

    needs_two_labels: ClassVar[bool] = False
    needs_every_cell: ClassVar[bool] = False
    identifies: ClassVar[bool] = True
    """Whether the measure is infinite once two rivals cannot be told apart."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        self.context, self.rivalry, self.cls, self.positive = (
            context,
            context.rivalry,
            context.rivalry.cls,
            positive,
        )
        self.lower = 0
        self.upper: int | None = None
        self.obstacle: tuple[str, Evidence] | None = None
        """Why the measure is infinite, in words and as evidence."""
        self.gave_up: str | None = None
        self.finished = self.why_undefined() is not None
        self._steps = self._run_unless_infinite()

    @abstractmethod
    def run(self) -> Steps:
        """Narrow the bounds until they meet, pausing often."""

    @abstractmethod
    def evidence(self) -> Evidence:
        """The evidence for the present bounds."""

    @property
    def closed(self) -> bool:
        """Whether the bounds meet."""
        return self.lower == self.upper

    def step(self) -> None:
        """Work until the next pause."""
        self.finished = self.finished or next(self._steps, None) is None

    def close(self) -> None:
        """End the search, and any thread that it has paused."""
        self._steps.close()

    def why_undefined(self) -> str | None:
        """What keeps the measure from having a meaning for this class, if anything does."""
        if self.cls.tail is not None:
            return "The class has a tail, whose concepts are not listed."
        if self.needs_every_cell and not self.cls.is_plain:
            return "It needs plain labels, not sets of states, ranges or a tolerance."
        if self.positive and not self.cls.is_binary:
            return "Positive examples need the labels 0 and 1."
        if self.needs_two_labels and len(self.cls.labels) > 2:
            return f"It needs two labels, and the class has {len(self.cls.labels):,}."
        if self.needs_every_cell and self.cls.has_unknown_cells:
            return "The class has unknown cells."
        return None

    def outcome(self, name: str, why_stopped: str) -> Dimension:
        """The measure as it is known now. `why_stopped` is the reason if its bounds are still apart."""
        if reason := self.why_undefined():
            return Dimension(name, UNDEFINED, reason=reason)
        if self.obstacle is not None:
            return Dimension(name, Status.INFEASIBLE, evidence=self.obstacle[1], reason=self.obstacle[0])
        if self.closed:
            return Dimension(name, Status.OPTIMAL, self.lower, self.upper, self.evidence())
        status = Status.UNKNOWN if self.upper is None else Status.FEASIBLE
        return Dimension(name, status, self.lower, self.upper, self.evidence(), self.gave_up or why_stopped)

    def _run_unless_infinite(self) -> Steps:
        if self.identifies and (twins := (yield from self._find_twins())):
            first, second = (self.cls.concepts[row] for row in twins)
            cure = worded("Use --skip-inseparable to leave such pairs together.")
            reason = f"No instance tells {quoted(first)} from {quoted(second)}. {cure}"
            self.obstacle = reason, {"twins": [first, second]}
        else:
            yield from self.run()

    def _find_twins(self) -> StepsTo[tuple[int, int] | None]:
        context, rivalry = self.context, self.rivalry
        if rivalry.skip_inseparable:
            return None
        if not rivalry.overlaps and len(rivalry.distinct_rows) == len(self.cls):
            return None
        while context.twins is None and (row := context.rows_without_twins) < len(self.cls):
            if twins := rivalry.twins_of(row):
                context.twins = row, first_in(twins)
            else:
                context.rows_without_twins += 1
            yield UNCOUNTED
        return context.twins
