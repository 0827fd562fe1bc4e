"""How people write a genotype, a set of states and a range in one cell."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction

from witness.formats.conventions import regex
from witness.model.numbers import exact
from witness.model.table.labels import Label, as_label

FAILED_LOCI = {"LNF", "PLOT3", "PLOT5", "LOTSC", "NIPH", "NIPHEM", "ALM", "ASM", "PAMA"}  # chewBBACA's words

_NO_ALLELE = {"", ".", "-", "?", "N", "n", "NA", "na", "-1", "-9", "000"}
_FAILED_CALLS = {"nocall", "nc", "fail", "failed", "uncallable", "undetermined", "invalid"}
_NO_CALL = {*_FAILED_CALLS, "missing", "unknown", "null", "none", "#n/a", "<na>"}
_JOINED = regex(r"([A-Z])[_-]([A-Z])|(\d+)[_-](\d+)", re.ASCII)
_LETTERS = regex(r"[A-Za-z?.+-]{2}|[ACGTNB?.-]{3,12}|[acgtn]{3,12}")
_BASES = regex(r"[acgt]+")
_BETWEEN_ALLELES = regex(r"\s*[/|:,;]\s*|\s+")
_VCF_CALL = regex(r"([\d.]+(?:[/|][\d.]+)+):\S*")

_NUMBER = r"[+-]?(?:\d{1,3}(?:,\d{3}){1,9}\.\d{1,30}|\d{1,30}(?:[.,]\d{1,30})?|\.\d{1,30})(?:[eE][+-]?\d\d?)?"
_TO = r"\s*(?:[-–—~]|\.{2,3}|…|to)\s*"
_RANGE = regex(
    rf"(?:\(({_NUMBER})(?:{_TO})?\)\s*)?({_NUMBER})(?:{_TO}({_NUMBER}))?(?:\s*\((?:{_TO})?({_NUMBER})\))?",
    re.ASCII,
)
_THOUSANDS = regex(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_BRACKETED = regex(r"\{(.*)\}|\((.*)\)|\[(.*)\]")
_BETWEEN_STATES = regex(r"\s*(?:[/|&;,]|\sor\s)\s*")
_SYMBOLS = regex(r"[\dA-Z?]+")
_ONE_WORD = {"n/a", "#n/a", "#div/0!"}


def genotype_of(label: Label, known: Collection[str] = ()) -> Label | None:
    """A genotype with its alleles in order, or `None` if any of them is not called.

    >>> [genotype_of(cell) for cell in ("1|0", "GA", "10/9", 2, "0/.", "NN", -1)]
    ['0/1', 'A/G', '9/10', 2, None, None, None]
    """
    text = str(label)
    alleles = alleles_in(text)
    if text not in known and (
        any(allele in _NO_ALLELE and allele not in known for allele in alleles)
        or _as_one_word(text) in _NO_CALL
        or text in FAILED_LOCI
    ):
        return None
    if len(alleles) > 1:
        alleles = [x.upper() if _BASES.fullmatch(x) and x not in known else x for x in alleles]
        return "/".join(sorted(alleles, key=lambda allele: (len(allele) * allele.isdigit(), allele)))
    return as_label(text[4:]) if re.fullmatch(r"INF-\d+", text) else label


def is_failed_call(text: str) -> bool:
    """Whether a text is one of the words, such as No Call, that a laboratory writes for a failed assay."""
    return _as_one_word(text) in _FAILED_CALLS


def _as_one_word(text: str) -> str:
    return re.sub("[ _-]", "", text.lower())


def alleles_in(text: str) -> list[str]:
    """The alleles that a cell lists."""
    if call := _VCF_CALL.fullmatch(text):
        text = call[1]
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[bracketed.lastindex or 0].strip()
    if joined := _JOINED.fullmatch(text):
        return list(filter(None, joined.groups()))
    return list(text) if _LETTERS.fullmatch(text) else _BETWEEN_ALLELES.split(text)


def cased_alleles(labels: Iterable[Label | None]) -> list[str]:
    """The letters that are neither bases nor no-calls, if a cell such as Aa shows that case matters.

    >>> cased_alleles(["AG", "ga"]), cased_alleles(["Bb"]), cased_alleles(["Nn"])[4:]
    ([], ['a', 'c', 'g', 't'], ['n', 'N'])
    """
    cells = (set(alleles_in(label)) for label in labels if isinstance(label, str) and not label.isupper())
    both = {x for cell in cells for x in cell if x.islower() and x.upper() in cell}
    return [*"acgt", *("nN" if "n" in both else "")] if both else []


def states_in(text: str) -> list[str]:
    """The states that a cell lists; none if it is one plain label.

    >>> [states_in(cell) for cell in ("red/white", "{01}", "(0, 10)", "dark red")]
    [['red', 'white'], ['0', '1'], ['0', '10'], []]
    """
    if bracketed := _BRACKETED.fullmatch(text):
        inside = bracketed[bracketed.lastindex or 0].strip()
        if not _BETWEEN_STATES.search(inside):
            return list(inside) if _SYMBOLS.fullmatch(inside) else inside.split()
        return [part.strip("'\"") for part in _BETWEEN_STATES.split(inside) if part]
    if text.lower() in _ONE_WORD or not _BETWEEN_STATES.search(text):
        return []
    return [part for part in _BETWEEN_STATES.split(text) if part]


def range_of(text: str) -> tuple[Fraction, Fraction] | None:
    """The ends of a range, its rare extremes included; `None` if the text is no range or runs backwards.

    >>> [tuple(map(str, range_of(cell))) for cell in ("3-5", "-2 to 0,5", "(2-)3-5(-9)")]
    [('3', '5'), ('-2', '1/2'), ('2', '9')]
    """
    if text[:1] in "[(" and (bracketed := _BRACKETED.fullmatch(text)) and not re.search(r"[()]", text[1:-1]):
        text = bracketed[bracketed.lastindex or 0].strip()
    match = _RANGE.fullmatch(text.replace("\u2212", "-"))
    texts = [part for part in match.groups() if part] if match else []
    if len(texts) < 2:
        return None
    ends = [exact(x.replace(",", "" if _THOUSANDS.fullmatch(x) else "."), "A range's end") for x in texts]
    return (ends[0], ends[-1]) if ends == sorted(ends) else None
