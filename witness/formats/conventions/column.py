"""One pass over a column's distinct cells, which decides what each of them means."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from witness.formats.conventions import overlaps, regex
from witness.formats.conventions.calls import (
    NO_LETTER,
    are_letter_calls,
    doubts_about_calls,
    doubts_about_notation,
    same_calls,
)
from witness.formats.conventions.dates import is_moment
from witness.formats.conventions.doubts import SETS_OR_NUMBERS, UNKNOWN_OR_LABEL, Doubt
from witness.formats.conventions.gaps import (
    DITTO,
    NO_VALUE,
    doubts_about_codes,
    doubts_about_dittos,
    gaps_among,
)
from witness.formats.conventions.merging import Spellings
from witness.formats.conventions.numbers import EITHER, number_in, without_unit
from witness.formats.conventions.words import case_may_matter, each, folded, tidy
from witness.formats.options import Layout
from witness.formats.tables.meanings import labels_of, plain_label, shows_decimal_commas
from witness.formats.tables.spellings import genotype_of, range_of, states_in
from witness.model.table.labels import Label
from witness.model.table.states import State, one_label, span, states_of

_FINE_DECIMAL = regex(r"-?[0-9]+\.[0-9]{4,}")
_LIKE_A_NUMBER = regex(r"\W{,3}\d|INF-\d")
_LIKE_A_RANGE = regex(r"[<>≤≥]=? ?\d|[\d.]+ ?(?:\+|- ?[\d.]+ ?\D{,9})$")
_NUMBER_OR_LIST = regex(r"-?\d+(?:-\d+)?,\d+")
_genotype_of = lru_cache(maxsize=1 << 16)(genotype_of)


class Rules(NamedTuple):
    """What the options, and the rest of the table, say about a column."""

    kinds: frozenset[str] = frozenset()
    """The kinds from --read-as. --cells sets adds `listing`, which unlike `sets` leaves open what 1,5 is."""
    known: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    is_measured: bool = False
    mark: str = ""
    """The table's decimal mark, if it shows one."""
    no_calls: frozenset[int] = frozenset()
    """Numbers that may stand for no value in any column."""
    letters: frozenset[str] = frozenset()
    """The calls of one letter, if the table has such calls. Among them, N and - are no-calls."""


class Reading(NamedTuple):
    """The label of each of a column's distinct cells, and the doubts, each with one cell that raises it."""

    labels: list[Label | None]
    doubts: list[tuple[Doubt, int]]
    has_merges: bool = False
    """Whether some spellings were made one, so that the order of the cells mattered."""


def read_column(cells: Sequence[object], rules: Rules) -> Reading:
    """Read a column's distinct cells, which come with the commonest first.

    >>> read_column(["Red", "red", "2.50", "NA"], Rules()).labels
    ['Red', 'Red', 2.5, None]
    """
    if "labels" in rules.kinds:
        tokens = Layout(known=rules.known, missing=rules.missing)
        return Reading(labels_of(cells, tokens, rules.is_measured), [])
    return _Column(cells, rules).reading()


def as_typed(cell: object, known: Sequence[str] = ()) -> Label | None:
    """A cell's literal label, except that a text stays one if its spelling may matter, as that of 1.000."""
    if type(cell) is str and len(text := cell.strip()) > 5:  # two shortcuts for columns of many labels
        if text.strip("0123456789.eE+-"):
            return text  # it is no number, and is too long for a word such as NaN or TRUE
        if _FINE_DECIMAL.fullmatch(text) and repr(number := float(text)) == text:
            return number
    label = plain_label(cell, known)
    if isinstance(cell, str) and not isinstance(label, str):
        text = cell.strip()
        if text == "Nan" or (label is not None and (text.isalpha() or EITHER.fullmatch(text))):
            return text
    return label


class Tokens:
    """The tokens of --missing or --known. Each stands for all of its spellings."""

    def __init__(self, tokens: Collection[str]) -> None:
        self._typed = {*tokens, *map(plain_label, tokens)} - {None}
        self._forms = set(map(self._form, tokens))

    def __contains__(self, label: object) -> bool:
        if label in self._typed:
            return True
        return bool(self._forms) and isinstance(label, str | int | float) and self._form(label) in self._forms

    @staticmethod
    def _form(label: str | float) -> object:
        if not isinstance(label, str):
            return label
        text, word = tidy(label), folded(label)
        if (number := number_in(text)) is not None:
            return number
        has_initials = "." in text.rstrip(".")
        return word if has_initials or not case_may_matter([word.upper(), word.title(), word]) else text


class _Column:
    """Reads one column. It holds each cell's states, which `reading` refines; an unknown cell has none."""

    def __init__(self, cells: Sequence[object], rules: Rules) -> None:
        self.rules, self.kinds, self.doubts = rules, rules.kinds, list[Doubt]()
        self.missing, self.known = Tokens(rules.missing), Tokens(rules.known)
        self.typed = [as_typed(cell, rules.known) for cell in cells]
        self.states: list[Collection[Any]] = [
            () if label is None or (rules.missing and label in self.missing) else states_of(label)
            for label in self.typed
        ]
        self.is_measured = rules.is_measured or "numbers" in self.kinds

    def reading(self) -> Reading:
        calls = self._calls() if "genotypes" in self.kinds else {}
        if self.is_measured or self.kinds & {"sets", "listing"}:
            self._split()
        self._drop_gaps(calls)
        plain = [state for state in self._distinct() if state not in calls]
        spellings = Spellings(plain, self.kinds, self.rules.mark, self.is_measured)
        label_of = spellings.labels() | calls
        self._examine(spellings, label_of)
        labels = [self._label(states, label_of) for states in self.states]
        doubts = [(doubt, self._cell_with(doubt.labels[0], label_of)) for doubt in self.doubts]
        return Reading(labels, doubts, len(set(label_of.values())) < len(label_of))

    @staticmethod
    def _label(states: Collection[State], label_of: dict[State, Any]) -> Label | None:
        if len(states) == 1:
            (state,) = states
            label: Label = label_of[state]
            return label
        return one_label([label_of[state] for state in states]) if states else None

    def _distinct(self) -> list[Any]:
        return list(dict.fromkeys(state for states in self.states for state in states))

    def _drop(self, unknown: Collection[State]) -> None:
        if unknown:
            self.states = [() if any(x in unknown for x in states) else states for states in self.states]

    def _cell_with(self, label: object, label_of: dict[State, Any]) -> int:
        """The position of the first cell that has this label, in any form that a doubt may quote."""
        for at, (typed, states) in enumerate(zip(self.typed, self.states, strict=True)):
            forms = [typed, *states, *map(label_of.get, states)]
            if any(label in (form, tidy(str(form))) for form in forms):
                return at
        return 0

    def _calls(self) -> dict[State, Any]:
        """The genotype of each cell that spells one. No-calls become unknown."""
        known, texts = self.rules.known, [x for x in self._distinct() if isinstance(x, str) or x in (-1, -9)]
        missing = {None, *(_genotype_of(token, known) for token in self.rules.missing)}
        found = {text: _genotype_of(tidy(text) if isinstance(text, str) else text, known) for text in texts}
        self._drop({text for text, genotype in found.items() if genotype in missing})
        self._drop({x for x in texts if str(x).lower() in NO_VALUE and x not in self.known})
        written = {state: str(found.get(state, state)) for state in self._distinct()}
        same = same_calls(set(written.values()))
        self.doubts += doubts_about_notation(dict.fromkeys(same.get(x, x) for x in written.values()), known)
        calls = {x: call for x, call in found.items() if isinstance(call, int) or "/" in str(call)}
        return calls | {state: plain_label(same[text]) for state, text in written.items() if text in same}

    def _split(self) -> None:
        """Read the cells that list several states, and the ranges."""
        texts = {x: tidy(x) for x in self._distinct() if isinstance(x, str) and x not in self.rules.known}
        texts = {label: text for label, text in texts.items() if text not in DITTO}
        parts = {label: [text] for label, text in texts.items()}
        if self.kinds & {"sets", "listing"}:
            whole = self._numbers_with_commas(texts.values())
            whole |= {text for text in texts.values() if "," not in text and range_of(text)}
            alone = set(each(folded, texts.values()))
            for label, text in texts.items():
                if not (text in whole or is_moment(text) or text.lower() in NO_VALUE):
                    parts[label] = overlaps.joined_states(text, alone) or states_in(text) or [text]
        bare = {part: without_unit(part) for found in parts.values() for part in found}
        ranges = {part: ends for part, (text, _) in bare.items() if (ends := range_of(text))}
        self.is_measured |= bool(ranges)
        units = {unit for _, unit in bare.values()} - {""}
        has_bare_numbers = any(isinstance(x, int | float) for x in self._distinct())
        is_unsure = units == {"%"} and has_bare_numbers  # 0.5 may be 50%
        has_one_unit = self.is_measured and len(units) < 2 and not is_unsure

        def state(part: str) -> Label | None:
            text, unit = bare[part]
            if part in self.missing:
                return None
            if unit and not has_one_unit:
                return part
            return span(*ranges[part]) if part in ranges else as_typed(text, self.rules.known)

        self.states = [
            [new for old in states for new in (map(state, parts[old]) if old in parts else [old])]
            for states in self.states
        ]
        self.states = [() if None in states else states for states in self.states]

    def _numbers_with_commas(self, texts: Collection[str]) -> set[str]:
        """The cells such as 1,5 that are one number, and not two states."""
        numbers = {text for text in texts if "," in text and overlaps.ends_in(text)}
        if self.is_measured or "decimal-comma" in self.kinds:
            return numbers
        pairs = [text for text in texts if _NUMBER_OR_LIST.fullmatch(text)]
        if "sets" not in self.kinds and shows_decimal_commas(numbers.difference(pairs)):
            return numbers
        if "sets" not in self.kinds and all(text.count(",") < 2 or text in numbers for text in texts):
            unsure = (x for x in pairs if self.rules.mark != "." or EITHER.fullmatch(x))
            if pair := next(unsure, None):
                self.doubts.append(Doubt((pair,), "may be two states, or one number", SETS_OR_NUMBERS))
        return {text for text in numbers.difference(pairs) if text[0] not in "([{"}

    def _drop_gaps(self, calls: Collection[State]) -> None:
        states = [state for state in self._distinct() if state not in calls]
        texts = [x for x in states if isinstance(x, str) and not (self.rules.known and x in self.known)]
        words = dict(zip(texts, each(folded, texts), strict=True))
        gaps, doubts = gaps_among(words, sum(not isinstance(state, str) for state in states))
        self.doubts += () if calls else doubts
        self.doubts += doubts_about_dittos(words)
        if self.rules.letters and are_letter_calls(set(states) - gaps, self.rules.letters):
            gaps |= NO_LETTER.intersection(texts)
        self._drop(gaps)

    def _examine(self, spellings: Spellings, label_of: dict[State, Any]) -> None:
        """Note the doubts that are left once the spellings have been merged."""
        numbers = spellings.numbers()
        self.doubts += (
            doubt
            for doubt in doubts_about_codes(numbers, self.rules.no_calls)
            if doubt.labels[0] not in self.known
        )
        self.doubts += spellings.doubts
        texts = [text for label, text in spellings.texts.items() if label_of[label] == label]
        texts = [text for text in texts if text not in self.known] if self.rules.known else texts
        if self.is_measured and len(label_of) > 1:
            self.doubts += self._unmeasured(texts)
        else:
            self.doubts += overlaps.doubts_about_bounds(texts, numbers)
        if self.kinds & {"sets", "listing", "genotypes", "distinct"}:
            return
        plain = [text for label, text in spellings.texts.items() if isinstance(label_of[label], str)]
        cells = dict.fromkeys([*plain, *map(str, numbers)]) if plain else ()
        if calls := list(
            doubts_about_calls([x for x in cells if x not in self.known] if self.rules.known else cells)
        ):
            self.doubts += calls
            return
        if not self.is_measured and "decimal-comma" not in self.kinds:
            texts += (text for x, text in spellings.texts.items() if "," in text and label_of[x] != x)
        self.doubts += overlaps.doubts_about_states(texts, numbers, self.rules.mark)
        self.doubts += () if self.is_measured else overlaps.doubts_about_ranges(texts, numbers)

    def _unmeasured(self, texts: list[str]) -> Iterator[Doubt]:
        """Yield a doubt about the texts that look like measurements, but cannot be read as such."""
        has_numbers = any(not isinstance(state, str) for state in self._distinct())
        pattern = _LIKE_A_NUMBER if self.rules.is_measured else _LIKE_A_RANGE
        found = [
            text
            for text in texts
            if (has_numbers and pattern.match(text)) or (without_unit(text)[1] and overlaps.ends_in(text))
        ]
        if found:
            problem = "is no number or range like 4.5 or 3-5, in the one unit that its column may have"
            yield Doubt(tuple(found), problem, UNKNOWN_OR_LABEL)
