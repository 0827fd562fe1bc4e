"""The hard sets that a SAT-based solver has been shown. It gets more when its candidates miss them.

Fewer sets are a relaxation, so every bound on them holds.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from witness.model.cover import Cover
from witness.model.cover.bits import Integers
from witness.solvers.solution import Bounds
from witness.solvers.tuning import SHORT_SET


class KnownSets:
    """The sets shown so far. At first these are the `least` smallest, or all the short ones if more."""

    def __init__(self, cover: Cover, bounds: Bounds, least: int, method: str) -> None:
        self._cover, self._bounds, self._method = cover, bounds, method
        short = int(np.count_nonzero(cover.hard.sizes <= SHORT_SET))
        self._rows: Integers = np.arange(min(len(cover.hard), max(least, short)))
        self._missed = self._rows[:0]

    def relaxation(self) -> Cover:
        """The cover with just the known sets."""
        return self._with(self._rows)

    def accepts(self, candidate: Collection[int]) -> bool:
        """Whether a solution of the relaxation hits all the other sets too. If so, it is offered."""
        if len(self._rows) < len(self._cover.hard) and len(missed := self._cover.missed(candidate)):
            self._missed = missed
            return False
        self._bounds.offer(self._cover, candidate, self._method)
        return True

    def learn(self, most: int, growth: float = 0) -> Cover | None:
        """Add up to `most` sets that the last failed candidate missed, and return the new sets as a cover.

        Further sets are added until the known ones have grown by about the share `growth`.
        """
        if not len(self._missed):
            return None
        new, self._missed = self._missed[:most], self._missed[:0]
        if growth:
            more = np.arange(min(len(self._cover.hard), int(len(self._rows) * (1 + growth))))
            new = np.setdiff1d(np.concatenate((new, more)), self._rows)
        self._rows = np.concatenate((self._rows, new))
        return self._with(new)

    def _with(self, rows: Integers) -> Cover:
        demands = None if self._cover.demands is None else self._cover.demands[rows]
        return replace(self._cover, hard=self._cover.hard[rows], demands=demands)
