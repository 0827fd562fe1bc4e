"""A complete deterministic automaton, and the one minimal automaton that stands for its language."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, checking_method_keywords, listed, quoted
from witness.strings.words import EMPTY, choose_alphabet, is_letter

MachineState = TypeVar("MachineState", bound=Hashable)

Tables = NDArray[np.uint8]
"""Automata for the compiled core: for each one and each state its successors, and then 1 if it accepts."""

MOST_STATES = 100_000
"""The most states of any automaton that is built on the way to a minimal one."""

_STATE = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})*)([+-])\s*", re.ASCII)


@checking_method_keywords
@dataclass(frozen=True, repr=False)
class Automaton:
    """An automaton that starts in state 0.

    `parse` and `of` return it minimal, with the states numbered as a breadth-first search meets them.
    Two such automata over one alphabet are equal exactly if their languages are.

    >>> ends_in_b = Automaton.parse("0.1-/0.1+")
    >>> ends_in_b.states, ends_in_b.accepts("aab")
    (2, True)
    """

    alphabet: str
    moves: tuple[tuple[int, ...], ...]
    """For each state, its successor on each letter."""
    accepting: tuple[bool, ...]

    @staticmethod
    def parse(text: str, alphabet: str | None = None) -> "Automaton":
        """Read the notation of `str`: for each state its successors, then + if it accepts and - if not."""
        place = f"The automaton {quoted(text)}"
        matches = [match for part in str(text).split("/") if (match := _STATE.fullmatch(part))]
        if len(matches) <= str(text).count("/"):
            raise InputError(f"{place} cannot be read. Write each state's successors and sign: 0.1-/0.1+")
        moves = tuple(tuple(map(int, match[1].split("."))) for match in matches)
        letters = choose_alphabet(ascii_lowercase[: len(moves[0])] if alphabet is None else alphabet)
        for state, row in enumerate(moves):
            if len(row) != len(letters) or max(row) >= len(moves):
                raise InputError(
                    f"{place} has the successors {quoted(row)} for state {state}. "
                    f"Give a state from 0 to {len(moves) - 1} for each letter of {quoted(letters)}."
                )
        return Automaton(letters, moves, tuple(match[2] == "+" for match in matches)).minimal()

    @staticmethod
    def of(
        transitions: Mapping[Any, Mapping[str, Any]],
        start: Hashable,
        accepting: Iterable[Hashable],
        alphabet: str | None = None,
    ) -> "Automaton":
        """Build one from `transitions[state][letter]`. States have any names, and a missing move rejects."""
        final = _checked_states(transitions, start, accepting)
        used = {letter for row in transitions.values() for letter in row}
        if others := [letter for letter in used if not is_letter(letter)]:
            raise InputError(f"There are moves on {listed(others)}. Give each as one letter or digit.")
        letters = choose_alphabet("".join(sorted(used)) if alphabet is None and used else alphabet, used)
        dead = object()
        return explore(
            letters, start, lambda state, x: transitions.get(state, {}).get(x, dead), final.__contains__
        ).minimal()

    @staticmethod
    def from_table(table: Tables, alphabet: str) -> "Automaton":
        """The automaton in one table of `tables_of`, without minimising it."""
        return Automaton(alphabet, tuple(map(tuple, table[:, :-1].tolist())), tuple(map(bool, table[:, -1])))

    def __str__(self) -> str:
        return _notation(self.moves, self.accepting)

    def __repr__(self) -> str:
        return f"<Automaton {self} over {self.alphabet}>"

    @property
    def states(self) -> int:
        """The number of states."""
        return len(self.moves)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of states and of letters."""
        return len(self.moves), len(self.alphabet)

    def spell(self, string: str) -> tuple[int, ...]:
        """A string's letters as numbers."""
        return tuple(map(self.alphabet.index, string))

    def read(self, letters: Iterable[int]) -> str:
        """The string whose letters have these numbers."""
        return "".join(map(self.alphabet.__getitem__, letters))

    def accepts(self, string: str) -> bool:
        """Whether a string is in the language."""
        choose_alphabet(self.alphabet, string.replace(EMPTY, ""))
        return self.accepting[self.after(string.replace(EMPTY, ""))]

    def after(self, string: str, state: int = 0) -> int:
        """The state that a string leads to."""
        for letter in string:
            state = self.moves[state][self.alphabet.index(letter)]
        return state

    def minimal(self) -> "Automaton":
        """The minimal automaton of the same language, numbered breadth first."""
        from automata.fa.dfa import DFA

        smallest = DFA(
            states=set(range(self.states)),
            input_symbols=set(self.alphabet),
            transitions={q: dict(zip(self.alphabet, row, strict=True)) for q, row in enumerate(self.moves)},
            initial_state=0,
            final_states={state for state, accepts in enumerate(self.accepting) if accepts},
        ).minify()
        moves, final = smallest.transitions, smallest.final_states
        return explore(self.alphabet, smallest.initial_state, lambda q, x: moves[q][x], final.__contains__)


class Automata(NamedTuple):
    """Many small automata with the same numbers of states and letters."""

    moves: NDArray[np.int8]
    """The successors, indexed by automaton, state and letter."""
    accepting: NDArray[np.bool_]
    """Whether a state accepts, indexed by automaton and state."""

    def labels(self, max_length: int) -> NDArray[np.bool_]:
        """For each automaton and each string up to a length, whether the automaton accepts it."""
        each = np.arange(len(self.moves))[:, None]
        levels = [np.zeros((len(each), 1), np.int8)]
        for _ in range(max_length):
            levels.append(self.moves[each, levels[-1]].reshape(len(each), -1))
        return self.accepting[each, np.hstack(levels)]

    def each(self) -> list[Automaton]:
        """The automata as separate objects, over the letters a and b."""
        pairs = zip(self.moves.tolist(), self.accepting.tolist(), strict=True)
        return [Automaton("ab", tuple(map(tuple, moves)), tuple(accepting)) for moves, accepting in pairs]

    def names(self) -> list[str]:
        """Each automaton in the notation that `Automaton.parse` reads."""
        return list(map(_notation, self.moves.tolist(), self.accepting.tolist()))


def tables_of(automata: Iterable[Automaton]) -> Tables:
    """Stack some automata of the same shape, for the compiled core."""
    return np.array([np.column_stack([each.moves, each.accepting]) for each in automata], np.uint8)


def _notation(moves: Sequence[Sequence[int]], accepting: Sequence[bool]) -> str:
    """An automaton in one word, which `Automaton.parse` reads."""
    states = zip(moves, accepting, strict=True)
    return "/".join(".".join(map(str, row)) + "-+"[bool(accepts)] for row, accepts in states)


def reach(
    alphabet: str, start: MachineState, step: Callable[[MachineState, str], MachineState]
) -> Iterator[tuple[MachineState, str]]:
    """Each state that can be reached, with the first string that leads to it, in the order of the strings."""
    queue, met = [(start, "")], {start}
    for state, string in queue:
        yield state, string
        for letter in alphabet:
            if (successor := step(state, letter)) not in met:
                met.add(successor)
                queue.append((successor, string + letter))


def explore(
    alphabet: str,
    start: MachineState,
    step: Callable[[MachineState, str], MachineState],
    accepts: Callable[[MachineState], bool],
) -> Automaton:
    """The automaton of the states that can be reached, numbered breadth first."""
    states, number, moves = [start], {start: 0}, []
    for state in states:
        successors = [step(state, letter) for letter in alphabet]
        for successor in successors:
            if number.setdefault(successor, len(states)) == len(states):
                states.append(successor)
        if len(states) > MOST_STATES:
            raise InputError(f"The automaton grows past {MOST_STATES:,} states. Give a simpler language.")
        moves.append(tuple(number[successor] for successor in successors))
    return Automaton(alphabet, tuple(moves), tuple(map(accepts, states)))


def first_difference(one: Automaton, other: Automaton, starts: tuple[int, int] = (0, 0)) -> str | None:
    """The first string that just one of two automata accepts, from these states."""
    pairs = reach(one.alphabet, starts, lambda pair, x: (one.after(x, pair[0]), other.after(x, pair[1])))
    return next((string for (p, q), string in pairs if one.accepting[p] != other.accepting[q]), None)


def _checked_states(transitions: Any, start: Any, accepting: Any) -> set[Hashable]:
    """Check that every state that is named has a row, and return the accepting ones."""
    if not isinstance(transitions, Mapping) or not all(isinstance(r, Mapping) for r in transitions.values()):
        raise InputError(f"The transitions are {quoted(transitions)}. Map each state to {{letter: state}}.")
    if not isinstance(accepting, Iterable) or isinstance(accepting, str | Mapping):
        raise InputError(f"The accepting states are {quoted(accepting)}. Give a list of states.")
    final = list(accepting)
    for state in [start, *final, *(state for row in transitions.values() for state in row.values())]:
        if not isinstance(state, Hashable) or state not in transitions:
            raise InputError(
                f"The state {quoted(state)} is not among the transitions. "
                "List it there, with {} if it has no moves."
            )
    return set(final)
