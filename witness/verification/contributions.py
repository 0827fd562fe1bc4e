"""A panel or a cover, column by column: what each column adds, and the statistics of each site."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from witness.model.numbers import exact_text, simplest
from witness.model.question import Question
from witness.model.results.display import Sheet, Tabular, data_frame
from witness.model.set_system import SetSystem
from witness.model.table.alleles import Genotypes, call_rates
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import positions_of, told_apart
from witness.model.tables import as_set_system
from witness.verification.panels import pairs_together
from witness.verification.targets import costs_by_name, hits_of

_MOST_CELLS_REORDERED = 100_000  # rows × chosen columns; ordering recounts the pairs for many trial panels


class Contribution(NamedTuple):
    """One chosen column. What does not apply to the table is `None`."""

    instance: str
    adds: int
    """The pairs that it separates, or the rows that it covers, beyond the columns before it."""
    share: Fraction
    """The part of what all the usable columns achieve that the columns so far achieve."""
    cost: int | Fraction | None = None
    position: str | None = None
    alleles: str | None = None
    call_rate: Fraction | None = None
    maf: Fraction | None = None
    heterozygosity: Fraction | None = None

    def to_json(self) -> dict[str, Any]:
        """The fields that apply, as a JSON object."""
        given = {key: value for key, value in self._asdict().items() if value is not None}
        return {key: exact_text(x) if isinstance(x, Fraction) else x for key, x in given.items()}


class Contributions(list[Contribution], Tabular):
    """The columns of a panel or a cover, in order."""

    def as_sheet(self) -> Sheet:
        keys = self._keys()
        rows = [[_in_decimals(key, getattr(step, key)) for key in keys] for step in self]
        return Sheet([key.replace("_", " ") for key in keys], rows, len(self))

    def to_dataframe(self) -> Any:
        keys = self._keys()
        return data_frame(keys, [[getattr(step, key) for key in keys] for step in self])

    def _keys(self) -> list[str]:
        return list(self[0].to_json()) if self else ["instance", "adds", "share"]


def _in_decimals(key: str, value: object) -> object:
    """A fraction as a decimal. A share is rounded down, so that it is 1 only when nothing is left."""
    if not isinstance(value, Fraction):
        return value
    rounding = Context(6, ROUND_DOWN) if key == "share" else Context(15 if key == "cost" else 3)
    return rounding.divide(value.numerator, value.denominator)


def contributions(
    table: ConceptClass | SetSystem, question: Question, kind: str, chosen: list[str]
) -> Contributions:
    """List the chosen columns with what each adds, taking each time the one that adds most.

    With redundancy R, a pair or a row counts each of the first R times that it is served.
    """
    forbidden = set(question.forbid)
    usable = [name for name in table.instances if name not in forbidden]
    times = min(question.redundancy, len(chosen))
    if kind == "panel":
        assert isinstance(table, ConceptClass)
        progress: _PanelProgress | _CoverProgress = _PanelProgress(table, times, usable)
        is_ordered = len(table) * len(chosen) <= _MOST_CELLS_REORDERED
    else:
        progress, is_ordered = _CoverProgress(table, times, usable, chosen), True
    costs, steps = costs_by_name(table, question), Contributions()
    for name in _most_first(chosen, progress.gain) if is_ordered else sorted(chosen, key=progress.gain)[::-1]:
        adds = progress.take(name)
        share = Fraction(progress.reached) / progress.reachable if progress.reachable else Fraction(1)
        steps.append(Contribution(name, adds, share, simplest(costs.get(name, 1)) if costs else None))
    if isinstance(table, ConceptClass) and table.provenance.ploidy is not None and steps:
        return Contributions(_with_site_facts(table, steps, table.provenance.ploidy))
    return steps


def _most_first(names: list[str], gain: Callable[[str], int | Fraction]) -> Iterator[str]:
    """Yield the names, each time the one of greatest gain. Gains only fall, so an old one is a bound."""
    queue = sorted((-gain(name), place) for place, name in enumerate(names))
    while queue:
        _, place = heapq.heappop(queue)
        if queue and (fresh := (-gain(names[place]), place)) > queue[0]:
            heapq.heappush(queue, fresh)
        else:
            yield names[place]


class _PanelProgress:
    """The separations that a growing panel makes."""

    def __init__(self, cls: ConceptClass, times: int, usable: list[str]) -> None:
        self._cls, self._times, self._taken = cls, times, list[str]()
        self._lacking = self._count_lacking([])
        self.reached, self.reachable = 0, self._lacking - self._count_lacking(usable)

    def gain(self, name: str) -> int:
        return self._lacking - self._count_lacking([*self._taken, name])

    def take(self, name: str) -> int:
        gain = self.gain(name)
        self._taken.append(name)
        self._lacking, self.reached = self._lacking - gain, self.reached + gain
        return gain

    def _count_lacking(self, names: list[str]) -> int:
        return sum(pairs_together(self._cls, names, lambda: False, n) for n in range(1, self._times + 1))


class _CoverProgress:
    """The rows that a growing cover covers. They weigh what the prior says, if there is one."""

    def __init__(
        self, table: ConceptClass | SetSystem, times: int, usable: list[str], chosen: list[str]
    ) -> None:
        system, self._prior = as_set_system(table), table.prior if isinstance(table, ConceptClass) else None
        place = positions_of(system.instances)
        self._needs = np.minimum(hits_of(system, [place[name] for name in usable]), times)
        found = np.flatnonzero(np.isin(system.members, [place[name] for name in chosen]))
        found = found[system.members[found].argsort(kind="stable")]
        rows, members = system.starts.searchsorted(found, "right") - 1, system.members[found]
        self._rows = {
            name: rows[slice(*members.searchsorted([place[name], place[name] + 1]))] for name in chosen
        }
        self.reached: int | Fraction = 0
        self.reachable = self._weight(np.repeat(np.arange(len(system)), self._needs))

    def gain(self, name: str) -> int | Fraction:
        return self._weight(self._served(name))

    def take(self, name: str) -> int:
        rows = self._served(name)
        self._needs[rows] -= 1
        self.reached += self._weight(rows)
        return len(rows)

    def _served(self, name: str) -> Any:
        return self._rows[name][self._needs[self._rows[name]] > 0]

    def _weight(self, rows: Any) -> int | Fraction:
        return len(rows) if self._prior is None else sum(self._prior[row] for row in rows.tolist())


def _with_site_facts(cls: ConceptClass, steps: Sequence[Contribution], ploidy: int) -> Iterator[Contribution]:
    codes = cls.codes[:, [cls.column(step.instance) for step in steps]]
    genotypes = Genotypes(codes, cls.labels, ploidy)
    called, minor, mixed = call_rates(codes), genotypes.minor_allele_frequency(), genotypes.heterozygosity()
    lines = [line for text in cls.provenance.sites if text for line in text.split("\n")]
    line_of = dict(zip(told_apart(line.partition("\t")[0] for line in lines), lines, strict=True))
    for site, step in enumerate(steps):
        if step.instance in line_of:
            _, position, alleles = line_of[step.instance].split("\t")
            step = step._replace(position=position, alleles=alleles.replace(",", "/").replace(" ", ""))
        yield step._replace(call_rate=called.at(site), maf=minor.at(site), heterozygosity=mixed.at(site))
