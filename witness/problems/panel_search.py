"""The methods that work on a panel's table, and not on a list of its pairs.

A greedy rule finds a first panel, a tabu search swaps its columns, and a search on the partition of the rows
proves lower bounds.
"""

import math
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from witness import native
from witness.encodings.panels.compiled import CompiledTable, compile_table
from witness.encodings.panels.pairs import Pairs
from witness.encodings.panels.twins import Distinct
from witness.model.cover import Cover
from witness.model.stop import Stop
from witness.problems.problem import Request
from witness.solvers import tuning
from witness.solvers.greedy import greedy_part
from witness.solvers.scaling.small_costs import rounded_down
from witness.solvers.solution import Bounds
from witness.solvers.turns import Contender, Steps, in_turns

Replay = Callable[[Sequence[int]], bool]
"""A function that has the referee replay a panel, and says whether it finished in time."""


def greedy_panel(pairs: Pairs, stop: Stop, start: Collection[int] = ()) -> list[int]:
    """Columns that separate all separable pairs: few, or all the usable ones if there is no time."""
    chosen, lot = list(start), pairs.sample()
    while not stop.due():
        # The last pairs of a mere sample say little about the table, so fresh ones are drawn before then.
        leaving = len(lot.sets) // tuning.SAMPLE_PART_LEFT if 2 * len(lot.sets) >= pairs.step else 0
        cover = pairs.cover_of(lot.sets)
        chosen = greedy_part(cover, stop, chosen, leaving)
        if (missed := pairs.missed(chosen, stop)) is None:
            break
        if not len(missed.sets):
            return _without_spares(pairs, cover, chosen, stop)
        lot = missed
    return pairs.usable


def _without_spares(pairs: Pairs, cover: Cover, panel: list[int], stop: Stop) -> list[int]:
    """A panel without the spare columns that a few trials find. The dearest and earliest are tried first."""
    optional = [column for column in panel if column not in cover.forced]
    optional.sort(key=cover.cost_list().__getitem__, reverse=True)
    for column in optional[: tuning.MOST_SPARE_TRIALS]:
        others = [other for other in panel if other != column]
        if len(cover.missed(others)):
            continue
        if stop.due() or (missed := pairs.missed(others, stop, enough=1)) is None:
            break
        if not len(missed.sets):
            panel = others
    return sorted(panel)


def table_methods(
    pairs: Pairs, cover: Cover, distinct: Distinct, request: Request, passes: Replay, bounds: Bounds
) -> list[Contender]:
    """The searches of the table, with their shares. `cover` has the hardest pairs.

    CP-SAT and MaxSAT prove the bound by themselves, and so get only the tabu search.
    """
    if bounds.closed or bounds.best is None:
        return []
    rounded = rounded_down(cover)
    if (table := compile_table(pairs, np.array(rounded.cost_list(), np.int64), request.stop)) is None:
        return []
    searches = TableSearches(table, cover, bounds, passes)
    swaps = Contender("local search", searches.swaps(bounds.best), proves=False)
    if request.backend not in ("auto", "search") or rounded is not cover or len(distinct.patterns) < 2:
        return [swaps]
    has_strong_filter = (
        pairs.demand == 1
        and 2 * len(distinct.patterns) > len(pairs.rows)
        and len(bounds.best) <= tuning.MOST_COLUMNS_PER_BIT * math.log2(len(distinct.patterns))
        and tuning.HARD_PAIR_PART * np.median(cover.hard.sizes if len(cover.hard) else 0)
        >= len(table.columns)
    )
    part, wait = tuning.PARTITION if has_strong_filter else tuning.PARTITION_AS_OUTSIDER
    swaps.spent = 0 if has_strong_filter else tuning.SWAPS_WAIT
    return [Contender("partition", searches.partitions(distinct), part, wait * tuning.SECOND), swaps]


class TableSearches:
    """The two compiled searches of a panel's table, on one pair of bounds."""

    def __init__(self, table: CompiledTable, cover: Cover, bounds: Bounds, passes: Replay) -> None:
        self._table, self._cover, self._bounds, self._passes = table, cover, bounds, passes
        self._rounded = rounded_down(cover)

    def swaps(self, start: Sequence[int]) -> Steps:
        """Lower the upper bound by the tabu search.

        A search that has long found nothing seldom gains any more, so its steps count for more. But once
        the lower bound has stalled, a wider gap makes a better panel ever likelier than a proof.
        """
        bounds, table = self._bounds, self._table
        places = np.flatnonzero(np.isin(table.columns, start)).tolist()
        fruitless, lower, upper, raised_at = 0, bounds.lower, bounds.upper, bounds.effort.work
        with closing(self._steps(partial(native.panels.swap_columns, table.table, places))) as steps:
            for work in steps:
                fruitless = fruitless + work if bounds.upper == upper else 0
                raised_at = raised_at if bounds.lower == lower else bounds.effort.work
                lower, upper = bounds.lower, bounds.upper
                patience, gain = tuning.SWAP_PATIENCE_PER_ROW * len(table.row_of), 1.0
                if bounds.effort.work - raised_at > tuning.STALLED_WORK:
                    gap = (upper - lower) * len(bounds.best or ()) / max(1, upper)
                    gain = tuning.GAIN_PER_GAP ** (min(max(1, gap), tuning.HOPEFUL_GAP) - 1)
                    patience += tuning.SWAP_PATIENCE_IF_STALLED
                yield int(work * (1 + fruitless / patience / gain) / gain)

    def partitions(self, distinct: Distinct) -> Steps:
        """Raise the lower bound by the search on the partition of some patterns. The costs must be small."""
        table, rows = self._table.table, self._table.row_of[distinct.patterns]
        return self._steps(partial(native.panels.search_partitions, table, rows, distinct.hits))

    def _steps(self, search: Callable[[native.Hunt], None]) -> Steps:
        """Run a search. Replaying a panel is slow, so at each pause only the latest that it found counts."""
        bounds, found = self._bounds, list[list[int]]()

        def limits() -> tuple[int, int]:
            if found and self._passes(panel := self._table.columns[found[-1]].tolist()):
                bounds.offer(self._cover, panel)
            found.clear()
            if self._rounded is self._cover:
                return bounds.lower, bounds.upper
            return 0, self._rounded.cost_of(bounds.best or ())

        def work(pause: Callable[[int], None]) -> None:
            def exchange(done: int) -> tuple[int, int]:
                limits()
                pause(done)
                return limits()

            hunt = native.Hunt(*limits(), exchange, found.append, partial(bounds.prove, backend="partition"))
            try:
                search(hunt)
                limits()
            finally:
                bounds.effort.nodes += hunt.nodes

        return in_turns(work)
