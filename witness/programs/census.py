"""The labellings of a pool that the first programs compute, as a concept class."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from witness.model.progress import under_way
from witness.model.stop import Stop, Stopped, abrupt
from witness.model.table.concept_class import Coded, ConceptClass, first_of_each
from witness.model.table.prior import Tail
from witness.programs.machine import NO_LABEL, run_all
from witness.programs.pool import DEFAULT_LENGTH, DEFAULT_STEPS, InputPool, at_most
from witness.programs.syntax import program_blocks, program_text
from witness.strings.words import gamma_bits, name_of

DEFAULT_INDEX_BITS = 16
MOST_INDEX_BITS = 28


class Census(NamedTuple):
    """The concepts of the first programs, as far as there was time to list them."""

    cls: ConceptClass
    reason: str | None
    """Why fewer programs are listed than were asked for, if that is so."""


def concepts(
    index_bits: int = DEFAULT_INDEX_BITS, max_length: int = DEFAULT_LENGTH, steps: int = DEFAULT_STEPS
) -> ConceptClass:
    """The labellings of a pool of bit strings by the first P3 programs that halt on all of them.

    A concept is named after its first program. Its complexity K is the length of the Elias gamma
    codeword of that program's index, and its weight is 2^-K. The later codewords are the tail.

    Args:
        index_bits: The programs are those up to index 2^index_bits − 1.
        max_length: The pool holds the bit strings up to this length.
        steps: The most steps that a program may take on one string.

    >>> concepts(4, max_length=1).concepts
    ('o', '>o', '+o', '-o', '>-o')
    """
    with abrupt():
        return take_census(index_bits, InputPool(max_length, steps), Stop()).cls


def take_census(index_bits: int, pool: InputPool, stop: Stop) -> Census:
    """List the programs with indices of 1 bit, 2 bits and so on. A stop keeps the lengths that are done."""
    index_bits = at_most(index_bits, "The number of index bits", 1, MOST_INDEX_BITS)
    with abrupt():
        first, done = _first_programs(1, pool, Stop()), 1
    with under_way(lambda: f"Listing the programs: {done} of {index_bits} index bits"), suppress(Stopped):
        while done < index_bits:
            for labels, program in _first_programs(done + 1, pool, stop).items():
                first.setdefault(labels, program)
            done += 1
    reason = None if done == index_bits else f"The listing ended after the programs of {done} index bits."
    return Census(_class_of(first, done, pool), reason)


def _class_of(first: dict[bytes, tuple[int, str]], index_bits: int, pool: InputPool) -> ConceptClass:
    return ConceptClass(
        Coded(np.array([np.frombuffer(labels, np.int8) for labels in first]), (0, 1)),
        concepts=[program for _, program in first.values()],
        instances=map(name_of, pool.strings),
        tail=Tail(
            Fraction(1, 2**index_bits), max_weight=Fraction(1, 2 ** gamma_bits(2**index_bits)), at_most=True
        ),
        complexity=[gamma_bits(index) for index, _ in first.values()],
        scope=pool.scope,
    )


def _first_programs(bits: int, pool: InputPool, stop: Stop) -> dict[bytes, tuple[int, str]]:
    """The labellings of the programs whose indices have exactly `bits` bits, each with its first program."""
    first: dict[bytes, tuple[int, str]] = {}
    for start, block in program_blocks(2 ** (bits - 1), 2**bits - 1):
        labels = run_all(block, pool.strings, pool.steps, give_up=True, stop=stop).labels
        for row in first_of_each(labels):
            if labels[row, -1] != NO_LABEL and labels[row].tobytes() not in first:
                first[labels[row].tobytes()] = start + row, program_text(block[row])
    return first
