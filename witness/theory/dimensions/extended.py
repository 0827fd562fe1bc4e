"""XTD (Hegedűs): the most instances that it takes to *specify* a labelling, be it a concept or not.

Instances specify a labelling if at most one concept agrees with it on them: a cover that may miss one set.
They then specify every labelling that is the same there. So a SAT solver proposes a labelling that none of
the instances found so far specify, until there is none. Any identification key bounds XTD from above.
"""

import numpy as np
from numpy.typing import NDArray

from witness.model.cover import Cover, Slack
from witness.model.cover.bits import pack
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.model.table.label_json import example_to_json
from witness.solvers.pipeline import Pipeline
from witness.solvers.sat import Sat
from witness.solvers.turns import UNCOUNTED, Steps
from witness.theory.dimensions.dimension import Evidence
from witness.theory.dimensions.queries import QuerySearch
from witness.theory.dimensions.search import MeasureSearch, SearchContext
from witness.theory.dimensions.steps import in_steps


class ExtendedSearch(MeasureSearch):
    """The search for XTD. Its evidence is the hardest labelling."""

    needs_every_cell = True
    identifies = False

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self._hardest: list[int] = self.cls.codes[0].tolist()

    def run(self) -> Steps:
        rows = self.rivalry.distinct_rows
        self.upper = min(len(rows) - 1, len(self.cls.instances))
        key = self.context.search(QuerySearch) if self.cls.groups is None else None
        for _ in in_steps(self._try_labellings):
            if key is not None and key.upper is None:
                key.step()
            if key is not None and key.upper is not None:
                self.upper = min(self.upper, key.upper)
            if self.closed:
                return
            yield UNCOUNTED
        self.upper = self.lower

    def evidence(self) -> Evidence:
        examples = zip(self.cls.instances, (self.cls.labels[code] for code in self._hardest), strict=True)
        return {"labelling": list(map(example_to_json, examples))}

    def _try_labellings(self, stop: Stop) -> None:
        """Specify labellings until none is left. Labels that no concept has are easier, and are skipped."""
        codes = self.cls.codes[self.rivalry.distinct_rows]
        variables: list[dict[int, int]] = []  # for each column, by code, the commonest first
        with Sat(stop.check, options={"phase": 1, "lucky": 0}) as sat:
            for column in codes.T:
                present, counts = np.unique(column, return_counts=True)
                by_count = present[np.argsort(-counts, kind="stable")].tolist()
                first = max(variables[-1].values()) + 1 if variables else 1
                variables.append({code: first + place for place, code in enumerate(by_count)})
                sat.add([list(variables[-1].values())])
            while not self.closed and sat.decide():
                true = set(sat.model())
                labelling = [next(code for code in each if each[code] in true) for each in variables]
                columns = _specifying(codes != np.array(labelling, codes.dtype), stop)
                if len(columns) > self.lower:
                    self.lower, self._hardest = len(columns), labelling
                sat.add([[-variables[column][labelling[column]] for column in columns]])


def _specifying(differs: NDArray[np.bool_], stop: Stop) -> tuple[int, ...]:
    """The fewest columns that specify a labelling, given where each concept differs from it."""
    count, width = differs.shape
    cover = Cover(
        width, Sets(width, pack(differs[:0])), None, pack(differs), np.ones(count, np.int64), Slack(1)
    )
    columns = Pipeline("search", stop).solve(cover).columns
    stop.check()
    assert columns is not None, "the rows are distinct"
    return columns
