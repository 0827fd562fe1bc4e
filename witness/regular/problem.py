"""Regular languages as a `Problem`, so that they are solved, saved, resumed and verified like any other."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from witness.encodings.columns import ColumnRules
from witness.errors import InputError, VerificationError, quoted
from witness.model.cover.bits import set_of
from witness.model.question import Question
from witness.model.results import Example, Result, Status
from witness.model.stop import Stop, Stopped
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import look_up, positions_of
from witness.model.tables import Unlisted
from witness.problems.problem import Problem, Replayed, Request, Task
from witness.regular.census import checked_census, checked_states, languages, minimal_automata
from witness.regular.machines import Automaton
from witness.regular.pool import StringPool
from witness.regular.referee import check_twin, check_witness
from witness.regular.search import WitnessSearch, first_witness
from witness.solvers.solution import Solution
from witness.strings.words import EMPTY, choose_alphabet, name_of

MOST_TAUGHT_STATES = 32
MOST_TAUGHT_MOVES = 128


@dataclass(frozen=True)
class Languages(Unlisted):
    """The languages that stand in for a table: some automata, or all over ab up to a number of states."""

    targets: tuple[str, ...] | int
    max_length: float | None
    alphabet: str = "ab"

    @staticmethod
    def up_to(states: Any, max_length: Any) -> "Languages":
        """All languages over two letters up to a number of states, from a user's arguments."""
        if max_length == math.inf:
            return Languages(checked_states(states), math.inf)
        return Languages(*checked_census(states, max_length))

    @staticmethod
    def from_options(options: Mapping[str, Any]) -> "Languages":
        """Read the languages back from what `options` wrote."""
        record = options["languages"]
        fields = record if isinstance(record, Mapping) else {}
        names, length = fields.get("targets"), fields.get("max_length")
        length = math.inf if length == "inf" else length
        if "states" in fields:
            return Languages.up_to(fields["states"], length)
        if not isinstance(names, list) or not names:
            raise InputError(f"The languages are {quoted(record)}. Give a file that `witness regular` wrote.")
        return Languages(tuple(map(str, names)), length, choose_alphabet(fields.get("alphabet")))

    def options(self) -> dict[str, Any]:
        """The table options of a result file, which then needs no table beside it."""
        which = {"states": self.targets} if isinstance(self.targets, int) else {"targets": list(self.targets)}
        length = "inf" if self.max_length == math.inf else self.max_length
        return {"languages": {**which, "max_length": length, "alphabet": self.alphabet}}

    def table(self) -> "ConceptClass | Languages":
        """What to solve. Over short strings that is a listed class, which is faster; otherwise `self`."""
        if isinstance(self.targets, int) and isinstance(self.max_length, int):
            return languages(self.targets, self.max_length)
        return self

    def pose(self, question: Question) -> "Teaching":
        """The problem of teaching these languages."""
        if question != Question():
            raise InputError("Regular languages are taught with no options in the question. Drop them.")
        return Teaching(self, question)


class Teaching(Problem):
    """The problem of teaching regular languages. A target is named by its minimal automaton."""

    kind = "targets"
    measure = "TD_w"
    effort = math.inf
    """A limit on the counted work for each target. Unlike a time limit, it ends every run the same way."""

    def __init__(self, table: Languages, question: Question) -> None:
        super().__init__(table, question)
        targets = table.targets
        if isinstance(targets, int):
            targets = tuple(name for k in range(1, targets + 1) for name in minimal_automata(k).names())
        self.names, self._positions = targets, positions_of(targets)
        self.rules = ColumnRules((), set_of((), 1), None, Fraction(1))
        self.pool = lru_cache(64)(self._pool)
        self.scope = self.pool(0).scope

    def _pool(self, target: int) -> StringPool:
        return StringPool(
            teachable(Automaton.parse(self.names[target], self.table.alphabet)), self.table.max_length
        )

    def find(self, target: Any) -> int:
        return look_up(target, self._positions, "language")

    def task(self, target: int, stop: Stop) -> Task:
        return _LanguageTask(self.pool(target), self.effort)

    def examples(self, target: int, columns: Iterable[int]) -> tuple[Example, ...]:
        pool = self.pool(target)
        return examples_of(pool.target, pool.strings(columns))

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        pool = self.pool(target)
        check_witness(pool.target, witness, stop)
        for name, _ in witness:
            if name.replace(EMPTY, "") not in pool:
                raise VerificationError(f"The string {quoted(name)} is not {pool.scope}.")
        return Replayed(len(witness))

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        pool, names = self.pool(target), [name for group in twins for name in group[1:]]
        if not names:
            raise VerificationError("The result says infeasible, but names no rival that shows it.")
        check_twin(pool.target, Automaton.parse(names[0], pool.target.alphabet), pool.longest)

    def replay_twins(self, target: int, result: Result, stop: Stop) -> str | None:
        if result.status is not Status.INFEASIBLE:
            return super().replay_twins(target, result, stop)
        if [(len(twins), twins[0]) for twins in result.inseparable if twins] != [(2, self.names[target])]:
            raise VerificationError(
                "The twins must be the target and the one rival that shows it infeasible."
            )
        return None


class _LanguageTask(Task):
    """The task of teaching one language. Its cover starts empty, and its sets are never listed or named."""

    def __init__(self, pool: StringPool, effort: float) -> None:
        self._pool, self._effort, self.cover = pool, effort, pool.empty_cover

    def name(self, number: int) -> str:
        raise InputError("A certificate needs a listed class. Write one with `witness generate regular`.")

    def why_infeasible(self) -> str:
        enough = len(self._pool.suite[-1])
        return (
            f"No string this short refutes {self.inseparable[0][1]}. A maximum length of {enough} is enough."
        )

    def solve(self, request: Request) -> Solution:
        pool = self._pool
        try:
            start = first_witness(pool, request.stop)
        except Stopped:
            return Solution(None, 0, pool.target.states, request.backend)
        if isinstance(start, Automaton):
            self.inseparable = ((str(pool.target), str(start)),)
            return Solution(None, 0, 0, request.backend, infeasible=True)
        search = WitnessSearch(pool, start, request.stop, self._effort, request.on_bound)
        search.narrow(request.backend, request.pipeline.threads)
        return search.solution(request.backend)


def teachable(target: Automaton) -> Automaton:
    """Check that a minimal automaton is small enough to teach, and return it."""
    if target.states > MOST_TAUGHT_STATES or target.states * len(target.alphabet) > MOST_TAUGHT_MOVES:
        raise InputError(
            f"The minimal automaton has {target.states:,} states over {len(target.alphabet)} letters. Give a "
            f"language of at most {MOST_TAUGHT_STATES} states and {MOST_TAUGHT_MOVES} states × letters."
        )
    return target


def examples_of(target: Automaton, strings: Iterable[str]) -> tuple[Example, ...]:
    """Some strings with the target's labels."""
    return tuple(Example(name_of(string), int(target.accepts(string))) for string in strings)
