"""Picking one field out of every call in a block of VCF or HapMap lines, without Python work for each."""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.formats.tables.cells import CellNumbering
from witness.model.cover.bits import Integers
from witness.model.table.labels import Codes

_WORD = 8  # the bytes in a word, which are enough for a tetraploid genotype
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_WORD + 1)], np.uint64)


class CallField(NamedTuple):
    """One field of each call, with a row for each site. A call that lacks the field has an empty one."""

    data: bytes
    starts: Integers
    lengths: Integers
    words: NDArray[np.uint64]
    """The first eight bytes of each field, as one number."""

    def is_among(self, *texts: str) -> NDArray[np.bool_]:
        """Which fields are one of these texts, each shorter than a word."""
        words = (np.uint64(int.from_bytes(text.encode(), "little")) for text in texts)
        return np.asarray(reduce(np.logical_or, (self.words == word for word in words)))

    def text(self, place: int) -> str:
        """The field of one call. The calls are counted through all the sites."""
        start = self.starts.flat[place]
        return self.data[start : start + self.lengths.flat[place]].decode()


class Calls:
    """The calls of some sites. Tabs separate the calls of a site, and colons the fields of a call.

    `keys` gives for each site the names of its fields, with colons between them.
    """

    def __init__(self, sites: Sequence[str], keys: Sequence[str]) -> None:
        self._data = "\t".join(["", *sites, " " * _WORD]).encode()
        self._shape = len(sites), sites[0].count("\t") + 1
        self._words = np.ndarray((len(self._data) - _WORD + 1,), "<u8", self._data, strides=(1,))
        kinds = CellNumbering()
        self._kind_of_site = kinds.of_values(keys)
        self._names = [each.strip().split(":") for each in kinds]

    def has(self, name: str) -> bool:
        """Whether any site has this field."""
        return any(name in names for names in self._names)

    def field(self, name: str) -> CallField:
        """One field of every call."""
        if self._names == [[name]] and (even := self._even_field()):
            return even
        marks, first, following = self._marks
        places = np.array([names.index(name) if name in names else len(marks) for names in self._names])
        at = first + places[self._kind_of_site, None]
        is_present = at < following
        at *= is_present
        starts = marks[at] + 1
        lengths = (marks[1:][at] - starts) * is_present
        return CallField(
            self._data, starts, lengths, self._words[starts] & _MASKS[np.minimum(lengths, _WORD)]
        )

    def _even_field(self) -> CallField | None:
        """The calls themselves, if all are one field of one short length, as in most large files."""
        count, step = self._shape[0] * self._shape[1], self._data.index(b"\t", 1)
        if step > _WORD or b":" in self._data or self._data[: count * step + 1 : step] != b"\t" * (count + 1):
            return None
        starts = np.arange(1, count * step + 1, step).reshape(self._shape)
        words = self._words[1 : count * step + 1 : step] & _MASKS[step - 1]
        return CallField(
            self._data, starts, np.broadcast_to(step - 1, self._shape), words.reshape(self._shape)
        )

    @cached_property
    def _marks(self) -> tuple[Integers, Integers, Integers]:
        """The places of all tabs and colons, and which of these is the tab before and after each call."""
        characters = np.frombuffer(self._data, np.uint8)
        marks = np.flatnonzero((characters == ord("\t")) | (characters == ord(":")))
        tabs = np.flatnonzero(characters[marks] == ord("\t"))
        return marks, tabs[:-1].reshape(self._shape), tabs[1:].reshape(self._shape)


class FieldCoding:
    """Turns fields into codes. `code_of` takes a text and its call's place, and sees each text only once."""

    def __init__(self, code_of: Callable[[str, int], int]) -> None:
        self._code_of = code_of
        self._of_texts: dict[str, int] = {}
        self._words = np.array([_MASKS[-1]])  # in order, and ending in one that no text has
        self._codes = np.zeros(1, np.int32)

    def codes(self, field: CallField) -> Codes:
        """The code of each field."""
        is_long = field.lengths > _WORD
        places = self._words.searchsorted(field.words)
        if len(new := np.flatnonzero((self._words[places] != field.words) & ~is_long)):
            words, first = np.unique(field.words.flat[new], return_index=True)
            codes = [self._code(field, place) for place in new[first].tolist()]
            at = self._words.searchsorted(words)
            self._words, self._codes = np.insert(self._words, at, words), np.insert(self._codes, at, codes)
            places = self._words.searchsorted(field.words)
        coded = self._codes[places]
        coded[is_long] = [self._code(field, place) for place in np.flatnonzero(is_long).tolist()]
        return coded

    def _code(self, field: CallField, place: int) -> int:
        if (text := field.text(place)) not in self._of_texts:
            self._of_texts[text] = self._code_of(text, place)
        return self._of_texts[text]
