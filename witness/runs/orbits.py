"""Solve one target of each orbit, here or on a cluster, and give the others the images of its witness."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing

import numpy as np

from witness.model.results import Result
from witness.model.stop import interrupted
from witness.problems.job import Job
from witness.problems.symmetry.targets import TargetLook, TargetOrbits
from witness.solvers import tuning

Found = Generator[tuple[int, Result], None, None]
Solve = Callable[[Sequence[int]], Found]


def by_orbits(
    job: Job,
    targets: Sequence[int],
    solve: Solve,
    settled: Iterable[int] = (),
    result_for: Callable[[int], Result | None] = lambda _: None,
) -> Found:
    """Yield each target once with its result. The result of a target that is `settled` serves its orbit too.

    Symmetries are looked for at the start if a few targets show that it pays, or else once one proves hard.
    """
    known = np.fromiter(settled, np.int64)
    if not targets or len(targets) + len(known) < 2 or (look := TargetLook.of(job)) is None:
        yield from solve(targets)
        return
    latest, done = dict[int, Result](), list[int]()
    if not look.is_worth_it(targets):
        with closing(solve(targets)) as results:
            for target, result in results:
                yield target, result
                done.append(target)
                if (left := len(targets) - len(done)) and look.has_resisted(result, left):
                    latest[target] = result
                    break
            if not latest or (orbits := look.orbits(len(targets))) is None:
                yield from results
                return
    elif (orbits := look.orbits(len(targets))) is None:
        yield from solve(targets)
        return
    pending = np.array(targets)[np.isin(targets, done, invert=True)]
    for target in orbits.one_of_each(known[np.isin(orbits.leaders[known], orbits.leaders[pending])]):
        if (kept := result_for(target)) and orbits.leaders[target] not in orbits.leaders[done[-1:]]:
            latest[target] = kept
    yield from _one_for_each(orbits, pending.tolist(), solve, latest)


def _one_for_each(
    orbits: TargetOrbits, targets: list[int], solve: Solve, waiting: dict[int, Result]
) -> Found:
    """Solve one target of each orbit, and map its witness to the rest.

    `waiting` has results yet to be mapped.
    """
    is_wanted = np.zeros(len(orbits.leaders), np.bool_)
    is_wanted[targets] = True

    def images() -> Found:
        for target, result in orbits.images(waiting, is_wanted):
            is_wanted[target] = False
            yield target, result
        waiting.clear()

    yield from images()
    with closing(solve(orbits.one_of_each(np.array(targets)[is_wanted[targets]]))) as results:
        for target, result in results:
            is_wanted[target], waiting[target] = False, result
            yield target, orbits.noted(result)
            if result.runtime > tuning.QUICK_RESULT_SECONDS or len(waiting) >= tuning.MOST_WAITING_RESULTS:
                yield from images()
    yield from images()
    if not interrupted():
        yield from solve(np.array(targets)[is_wanted[targets]].tolist())
