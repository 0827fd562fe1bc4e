"""The experiment of Telle, Hernández-Orallo and Ferri, "The teaching size" (2019).

An example is an input with its whole output, and a sample's size is the total length of its strings.
The learner takes the first program that fits. The book gives each program the first sample that teaches it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from witness import native
from witness.errors import VerificationError
from witness.model.progress import under_way
from witness.model.stop import Stop, Stopped, checked_time_limit, interruptible
from witness.programs.machine import cells_of, run_one
from witness.programs.pool import at_most
from witness.programs.syntax import program_text
from witness.strings.words import strings_up_to

DEFAULT_SIZE = 5
LARGEST_SIZE = 8
STEPS = 199
"""The authors reject a run that reaches 200 steps."""
_SHAPES = ("1", "2", "11", "12", "111", "3", "13", "22", "112", "4", "113", "14", "122", "5", "23", "1112")
"""The order of the shapes, where a shape is the sizes of a sample's examples.

It only breaks ties between equally small witnesses. Up to size 5 it follows the authors' listing, and then
fewer examples come first.
"""

InputsWithOutputs = tuple[tuple[str, str], ...]
"""Inputs with their outputs, in alphabetical order."""


class Entry(NamedTuple):
    """A program, and a smallest sample from which the learner finds it."""

    program: str
    witness: InputsWithOutputs
    size: int
    """The program's teaching size."""


@dataclass(frozen=True)
class Book:
    """The programs that small samples teach. Iterating, indexing and `len` go to `entries`."""

    entries: tuple[Entry, ...] = field(repr=False)
    """The entries in the order of their witnesses. Each is final, even if the book is not complete."""
    learned: Mapping[InputsWithOutputs, str | None] = field(repr=False)
    """Every sample, in order, with the learner's program; `None` if the work ended before it was found."""
    size: int
    reason: str | None = None
    """What cut the work short."""

    @property
    def settled(self) -> bool:
        """Whether every sample has its program."""
        return self.reason is None

    complete = settled

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __getitem__(self, number: int) -> Entry:
        return self.entries[number]


def book(size: int = DEFAULT_SIZE, *, time_limit: float | None = None) -> Book:
    """The teaching book: each program that a sample of at most this size teaches, with its first such sample.

    Args:
        size: The greatest total length of a sample's inputs and outputs.
        time_limit: Seconds. Like Ctrl-C, it ends the work with the shorter programs of the book.

    >>> book(1).entries
    (Entry(program='+o', witness=(('', '0'),), size=1), Entry(program='-o', witness=(('', '1'),), size=1))
    """
    stop, size = Stop(checked_time_limit(time_limit)), at_most(size, "The size", 1, LARGEST_SIZE)
    with interruptible():
        learned: dict[InputsWithOutputs, str | None] = dict.fromkeys(samples_up_to(size))
        with (
            suppress(Stopped),
            under_way(lambda: f"{sum(map(bool, learned.values())):,} of {len(learned):,} sets are learned"),
        ):
            _learn_all(learned, stop)
        reason = None if all(learned.values()) else stop.reason()
    entries: dict[str, Entry] = {}
    for sample, program in learned.items():
        if program is not None and program not in entries:
            entries[program] = Entry(program, sample, total_length(sample))
    return Book(tuple(entries.values()), learned, size, reason)


def total_length(sample: InputsWithOutputs) -> int:
    """The total length of a sample's strings."""
    return sum(len(bits) + len(output) for bits, output in sample)


def samples_up_to(size: int) -> list[InputsWithOutputs]:
    """The samples with some output: by size, then by shape, then by their examples."""
    strings = [strings_up_to("01", length) for length in range(size + 1)]

    def extensions(sample: InputsWithOutputs, room: int) -> Iterator[InputsWithOutputs]:
        yield sample
        for bits in strings[room]:
            if not sample or bits > sample[-1][0]:
                for output in strings[room - len(bits)]:
                    if bits or output:
                        yield from extensions((*sample, (bits, output)), room - len(bits) - len(output))

    with_output = (sample for sample in extensions((), size) if any(output for _, output in sample))
    return sorted(with_output, key=_place)


def _place(sample: InputsWithOutputs) -> tuple[object, ...]:
    examples = sorted((len(bits + output), len(output), output, bits) for bits, output in sample)
    shape = "".join(str(example[0]) for example in examples)
    return total_length(sample), _SHAPES.index(shape) if shape in _SHAPES else len(shape), shape, examples


def _learn_all(learned: dict[InputsWithOutputs, str | None], stop: Stop) -> None:
    """Find each sample's first program. Lengths are tried in order, so no entry is revised later."""
    for length in count(1):
        if not (samples := [sample for sample, program in learned.items() if program is None]):
            return
        stop.check()
        cells = [[(cells_of(bits), cells_of(output)) for bits, output in sample] for sample in samples]
        native.programs.fit_first(cells, length, partial(_record, learned, samples), stop.check)


def _record(
    learned: dict[InputsWithOutputs, str | None],
    samples: list[InputsWithOutputs],
    instructions: list[int],
    fitted: list[int],
) -> None:
    """Record a program for the samples that it fits, once a separate interpreter has confirmed that."""
    code = np.array(instructions, np.uint8)
    for bits, output in {example for number in fitted for example in samples[number]}:
        run = run_one(code, bits, STEPS)
        if run.label is None or run.output != output:
            raise VerificationError(
                f"The program {program_text(code)} does not turn {bits!r} into {output!r}."
            )
    learned.update(dict.fromkeys((samples[number] for number in fitted), program_text(code)))
