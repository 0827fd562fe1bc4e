"""What the symbols in a NEXUS matrix mean, by its FORMAT command."""

import re
from string import ascii_letters, ascii_uppercase, digits

import numpy as np

from witness.errors import InputError, quoted
from witness.formats.bio.letters import AMINO_ACIDS, NUCLEOTIDES
from witness.formats.bio.nexus_commands import NexusFormat, name_key
from witness.formats.bio.nexus_names import state_named
from witness.formats.options import Layout
from witness.formats.tables.meanings import labels_of
from witness.model.cover.bits import Integers
from witness.model.table.labels import Label, as_label
from witness.model.table.states import measured, one_label, states_of

_ALPHABETS = {"DNA": NUCLEOTIDES, "RNA": NUCLEOTIDES, "NUCLEOTIDE": NUCLEOTIDES, "PROTEIN": AMINO_ACIDS}
_ALPHABETS |= {"NUCLEOTIDES": NUCLEOTIDES, "AMINOACID": AMINO_ACIDS, "AA": AMINO_ACIDS}
_PLAIN_ENTRIES = {"ITEMS": ("STATES", "AVERAGE", "MEDIAN"), "STATESFORMAT": ("STATESPRESENT", "INDIVIDUALS")}
_THREE_LETTERS = {
    "ALA": "A", "ARG": "R", "ASN": "N", "ASP": "D", "CYS": "C", "GLN": "Q", "GLU": "E", "GLY": "G",
    "HIS": "H", "ILE": "I", "LEU": "L", "LYS": "K", "MET": "M", "PHE": "F", "PRO": "P", "SER": "S",
    "THR": "T", "TRP": "W", "TYR": "Y", "VAL": "V", "ASX": "B", "GLX": "Z", "XAA": "X", "STP": "*",
}  # fmt: skip
_TOKEN = re.compile(r"'[^']*'|[^\s,(){}]+")
_PART = re.compile(r"(\w+)\s*:\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?")


def is_on(settings: NexusFormat, key: str) -> bool:
    """Whether a switch is given, alone or with =YES."""
    return settings.get(key, "NO").upper() not in ("NO", "FALSE", "0")


def kinds_of_columns(settings: NexusFormat, width: int, alphabet: str | None) -> tuple[list[str], Integers]:
    """The data types, and each column's position among them. MrBayes mixes several in one matrix."""
    for key, plain in _PLAIN_ENTRIES.items():
        if settings.get(key, "").strip("() ").upper() not in ("", *plain):
            raise InputError(f"FORMAT has {key}={settings[key][:60]}. Save the matrix with only the states.")
    datatype = settings.get("DATATYPE", "STANDARD").upper()
    if alphabet is not None:
        if datatype != "STANDARD" and _ALPHABETS.get(datatype) is not _ALPHABETS[alphabet.upper()]:
            raise InputError(f"The file says DATATYPE={datatype[:60]}. Correct that, or drop --alphabet.")
        datatype = alphabet.upper()
    if not datatype.startswith("MIXED"):
        return [datatype], np.zeros(width, np.int64)
    parts = _PART.findall(datatype)
    kinds, kind_of = list(dict.fromkeys(kind for kind, _, _ in parts)), np.full(width, -1)
    for kind, first, last in parts:
        kind_of[int(first) - 1 : int(last or first)] = kinds.index(kind)
    if kind_of.min() < 0:
        raise InputError(f"DATATYPE={quoted(datatype)} leaves out character {kind_of.argmin() + 1}. Add it.")
    return kinds, kind_of


class Symbols:
    """The meaning of each symbol in the characters of one data type. A gap is unknown by default."""

    def __init__(
        self, kind: str, settings: NexusFormat, layout: Layout, letters: set[str], names: list[str]
    ) -> None:
        """Read the FORMAT settings. `letters` are the matrix's in upper case, and `names` the states'."""
        alphabet = _ALPHABETS.get(kind)
        self._names = {name_key(name) for name in names if len(name) > 1}
        self.name = (
            alphabet.name if alphabet else "measurements" if kind == "CONTINUOUS" else "discrete characters"
        )
        self._layout, self._has_tokens = layout, kind == "CONTINUOUS" or is_on(settings, "TOKENS")
        self.folds = alphabet is not None or not is_on(settings, "RESPECTCASE")
        declared = self._fold(_spelt_out(re.sub(r"[\s']", "", settings.get("SYMBOLS", ""))))
        symbols = declared if alphabet else digits + (declared or ascii_letters)
        self._meaning: dict[str, Label | None] = {"-": None}
        self._meaning |= {symbol: as_label(symbol) for symbol in symbols}
        if alphabet:
            self._meaning |= alphabet.meanings(layout, letters)
        for symbol in ("?", settings.get("MISSING", "?").strip("'"), settings.get("GAP", "?").strip("'")):
            self._meaning[self._fold(symbol)] = None
        self._abbreviations = _THREE_LETTERS if alphabet is AMINO_ACIDS else {}
        self._equated: dict[str, Label | None] = {}
        self._read_equates(settings.get("EQUATE", ""), declared)
        self._equated |= dict.fromkeys(self._equated.keys() & set(layout.missing))
        known = [token for token in layout.known if self._meaning.get(self._fold(token), "") is None]
        self._meaning |= {self._fold(token): token for token in known}
        self._meaning |= dict.fromkeys(map(self._fold, layout.missing))
        is_dot_free = "." not in (settings.get("GAP"), settings.get("MISSING"), *declared)
        strange = set() if alphabet or self._has_tokens else letters.difference(declared)
        strange -= {x.upper() for x in (*layout.known, *self._equated)}
        self.doubtful = [letter for letter in "NX" if letter in strange and self._meaning.get(letter)]
        """The letters N and X, if they would be read as states although SYMBOLS does not list them."""
        self._match = settings.get("MATCHCHAR", "." if is_dot_free else "").strip("'")
        order = "" if alphabet or kind == "CONTINUOUS" else declared or digits + ascii_uppercase
        self.in_order = list(map(as_label, dict.fromkeys(order)))
        """The states in the order in which a character names them; none if it cannot name any."""

    def _read_equates(self, text: str, declared: str) -> None:
        """Read EQUATE's symbols. Case matters, but a symbol's other case serves too if that is unused."""
        for symbol, cell in re.findall(r"([^\s'])\s*=\s*([({][^)}]*[)}]|\S)", text):
            try:
                self._equated[symbol] = self.label(cell)
            except KeyError:
                raise InputError(
                    f"EQUATE makes {symbol} {quoted(cell)}. Add its states to SYMBOLS."
                ) from None
        for symbol, label in list(self._equated.items()):
            if self.folds and self._fold(symbol) not in declared:
                self._equated.setdefault(symbol.swapcase(), label)

    def is_match(self, cell: str) -> bool:
        """Whether a cell repeats the first row."""
        return bool(cell) and self._fold(cell) == self._fold(self._match)

    def label(self, cell: str) -> Label | None:
        """The label of a symbol, or of several in brackets. Raises KeyError if one is undeclared."""
        if self._has_tokens and self._abbreviations:
            cell = re.sub("[A-Za-z]{3}", lambda word: self._abbreviations.get(word[0].upper(), word[0]), cell)
        if not self._has_tokens or cell in self._equated or self._fold(cell) in self._meaning:
            symbols = _spelt_out(re.sub(r"[\s,/&]", "", cell[1:-1])) if len(cell) > 1 else cell
            return _joined(
                [self._equated[x] if x in self._equated else self._meaning[self._fold(x)] for x in symbols]
            )
        if name_key(cell) in self._names:
            return state_named(cell.strip("'"))
        if cell.startswith(("(", "{")) and self._names.intersection(
            map(name_key, tokens := _TOKEN.findall(cell))
        ):
            return _joined(list(map(self.label, tokens)))
        cell = re.sub("'([^']*)'", lambda word: word[1].replace(" ", "_"), cell)  # within brackets
        label = labels_of([re.sub(r"(?<=\S)\s+(?=\S)|(?=[)}])", "/", cell)], self._layout)[0]
        return None if label is None else measured(label)

    def _fold(self, text: str) -> str:
        return text.upper() if self.folds else text


def _joined(labels: list[Label | None]) -> Label | None:
    """The label that allows the states of all these, and is unknown if one of them is."""
    known = [label for label in labels if label is not None]
    if not known or len(known) < len(labels):
        return None
    return one_label([state for label in known for state in states_of(label)])


def _spelt_out(symbols: str) -> str:
    """Write out each run in a list of symbols, so that 0~3 becomes 0123."""

    def run(ends: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(ends[0][0]), ord(ends[0][2]) + 1))) or ends[0]

    return re.sub("[0-9]~[0-9]|[A-Z]~[A-Z]|[a-z]~[a-z]", run, symbols)
