"""What the letters of an alignment stand for, after the IUPAC codes."""

from string import ascii_uppercase, digits
from typing import NamedTuple

from witness.formats.options import Layout
from witness.model.table.labels import Label
from witness.model.table.states import one_label

BASES = "ACGT"
AMBIGUOUS_BASES = {
    "R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC",
    "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG",
}  # fmt: skip
GAPS = "-.~"


class Alphabet(NamedTuple):
    """The letters of one kind of sequence, in upper case."""

    name: str
    states: str
    ambiguous: dict[str, str]
    """The ambiguity codes, each with the states that it may stand for."""
    unknown: str
    """The letters that may stand for any state."""

    def meanings(self, layout: Layout, letters: set[str]) -> dict[str, Label | None]:
        """The label of each letter. If `letters` has both T and U they are one, as in DNA and its RNA."""
        label_of: dict[str, int | str] = {
            state: int(state) if state in digits else state for state in self.states
        }
        if self is NUCLEOTIDES:
            label_of["T"] = label_of["U"] = "U" if "U" in letters and "T" not in letters else "T"
        meaning: dict[str, Label | None] = {**label_of, **dict.fromkeys(self.unknown + GAPS + "?")}
        for code, states in self.ambiguous.items():
            labels = [label_of[state] for state in states]
            meaning[code] = one_label(labels) if layout.cells == "sets" else None
        if layout.cells == "genotypes" and self is NUCLEOTIDES:
            meaning |= {base: f"{label}/{label}" for base, label in label_of.items()}
            meaning |= {code: "/".join(pair) for code, pair in self.ambiguous.items() if len(pair) == 2}
        known = [token.upper() for token in layout.known if meaning.get(token.upper(), "") is None]
        missing = [token.upper() for token in layout.missing]
        return meaning | {token: token for token in known} | dict.fromkeys(missing)


NUCLEOTIDES = Alphabet("nucleotides", BASES + "U", AMBIGUOUS_BASES, "NX")
AMINO_ACIDS = Alphabet("amino acids", ascii_uppercase + "*", {"B": "DN", "Z": "EQ", "J": "IL"}, "X")
DISCRETE = Alphabet("discrete characters", digits + ascii_uppercase, {}, "")
BINARY = Alphabet("discrete characters", "01", {}, "PB")  # PHYLIP's "polymorphic" and "both"
ALPHABETS = {"dna": NUCLEOTIDES, "protein": AMINO_ACIDS}
_SHORTEST_TELLING = 30  # a longer protein would have E, F, I, L, P or Q, which are no codes for bases


def alphabet_of_letters(letters: set[str], sample: str, width: int) -> tuple[Alphabet, bool]:
    """An alignment's likeliest alphabet, and whether its letters and a sample of its text settle that."""
    residues = sum(map(sample.count, ascii_uppercase))
    if sum(map(sample.count, digits)) > residues:
        return BINARY if letters <= set("01PB?" + GAPS) else DISCRETE, True
    bases, residues_used = sum(map(sample.count, "ACGTUN")), letters & set(ascii_uppercase)
    if not residues_used <= {*"ACGTUNX", *AMBIGUOUS_BASES}:
        return NUCLEOTIDES if 10 * bases >= 9 * residues else AMINO_ACIDS, True
    if 3 * bases < residues:
        return AMINO_ACIDS, False
    return NUCLEOTIDES, 3 * bases >= 2 * residues or width >= _SHORTEST_TELLING
