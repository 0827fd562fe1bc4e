"""The names that a NEXUS file gives to its characters and their states."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from witness.formats.bio.nexus_commands import NexusBlock, NexusWord, name_key
from witness.formats.tables.cells import CellNumbering
from witness.formats.tables.grid import Grid
from witness.model.table.labels import Label, as_label
from witness.model.table.names import told_apart
from witness.model.table.states import State, one_label, states_of


class Legend(NamedTuple):
    """Names by the number of their character, counted from 0. An empty name is none."""

    characters: dict[int, str]
    states: dict[int, list[str]]


def legend_of(block: NexusBlock, width: int, notes: list[str]) -> Legend:
    """Read the commands that give names. One that does not fit the matrix is passed over, with a note."""
    legend = Legend({}, {})
    for kind in ("CHARLABELS", "STATELABELS", "CHARSTATELABELS"):
        if kind in block:
            try:
                characters, states = _names(kind, block[kind].words(",/" * (kind != "CHARLABELS")), width)
            except ValueError:
                notes.append(f"skipped {kind} on line {block[kind].line}, which does not fit the characters")
            else:
                legend.characters.update({number: name for number, name in characters.items() if name})
                legend.states.update({number: names for number, names in states.items() if any(names)})
    return legend


def _names(kind: str, words: list[NexusWord], width: int) -> Legend:
    legend = Legend({}, {})
    if kind == "CHARLABELS":
        legend.characters.update(enumerate(word.text.strip(" _") for word in words))
    else:
        for is_comma, group in groupby(words, lambda word: word == (",", True)):
            number, *rest = group
            if not is_comma:
                slash = rest.index(NexusWord("/", True)) if ("/", True) in rest else len(rest)
                name, states = (rest[:slash], rest[slash + 1 :]) if kind == "CHARSTATELABELS" else ([], rest)
                if len(name) > 1:
                    raise ValueError(name)
                legend.characters[int(number.text) - 1] = "".join(word.text for word in name).strip(" _")
                legend.states[int(number.text) - 1] = _state_names(states)
    if not all(0 <= number < width for number in legend.characters):
        raise ValueError(width)
    return legend


def _state_names(words: list[NexusWord]) -> list[str]:
    """The names in a list of states. A slash there joins its neighbours, as in red/brown."""
    names: list[str] = []
    for before, word in pairwise([NexusWord(""), *words]):
        names.append((names.pop() if names and (word.is_mark or before.is_mark) else "") + word.text)
    return [name.strip(" _") for name in names]


def state_named(name: str) -> State:
    """A name as a label: a number if it is the usual spelling of one, and else the text as it stands."""
    label = as_label(name)
    return label if isinstance(label, int | float) and str(label) == name else name


class StateNames:
    """Names the states of one character, whose cells may hold symbols or names.

    The names belong to the symbols in order. Among named states, one without a name is shown as "state 2",
    since a bare 2 would read as a count or a measurement.
    """

    def __init__(self, names: Sequence[str], symbols: Sequence[Label | None], folds: bool) -> None:
        self._folds, self._has_names = folds, bool(names)
        distinct = told_apart(name or f"state {number}" for number, name in enumerate(names))
        labels = list(map(state_named, distinct))
        self._symbols = set(symbols)
        pairs = list(zip(symbols, names, labels, strict=False))
        self._states: dict[object, State] = {symbol: label for symbol, name, label in pairs if name}
        self._by_name = {self._key(label): label for label in reversed(labels)}

    def of_symbol(self, state: State) -> State:
        """The name of a state that is written as one symbol."""
        return self._states.get(state, f"state {state}" if state in self._symbols else state)

    def of_token(self, state: State) -> State:
        """The name of a state that is written as a word. An undeclared one keeps its first spelling."""
        if (key := self._key(state)) not in self._by_name and self._has_names and state in self._symbols:
            return self.of_symbol(state)
        return self._by_name.setdefault(key, state)

    def _key(self, state: State) -> object:
        if not isinstance(state, str):
            return state
        return name_key(state) if self._folds else state.replace(" ", "_")


def name_states(
    grid: Grid, namings: Mapping[int, StateNames], are_tokens: bool, missing: Sequence[str]
) -> None:
    """Put the names of their states in some columns of a grid."""
    numbering, cells = CellNumbering(), grid.cells.astype(np.int32)
    for column, naming in namings.items():
        name_of = naming.of_token if are_tokens else naming.of_symbol
        distinct, first, inverse = np.unique(cells[:, column], return_index=True, return_inverse=True)
        codes = np.empty(len(distinct), np.int32)
        for place in first.argsort().tolist():
            label: Any = grid.values[distinct[place]]
            states = [] if label is None else list(map(name_of, states_of(label)))
            is_known = states and not any(state in missing for state in states)
            codes[place] = len(grid.values) + numbering[one_label(states) if is_known else None]
        cells[:, column] = codes[inverse]
    grid.values = [*grid.values, *numbering]
    grid.cells = cells.astype(np.min_scalar_type(-len(grid.values)))
