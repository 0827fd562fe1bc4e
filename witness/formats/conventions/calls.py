"""Signs of genotypes among plain labels, and of two notations for them in one column."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from witness.errors import quoted
from witness.formats.bio.letters import AMBIGUOUS_BASES
from witness.formats.conventions import regex
from witness.formats.conventions.doubts import GENOTYPES, SETS_OR_GENOTYPES, UNKNOWN_OR_LABEL, Doubt
from witness.formats.conventions.gaps import NO_VALUE
from witness.formats.tables.spellings import alleles_in, genotype_of, is_failed_call

_CALL = regex(
    r"[\d.](?:[/|][\d.])+(?::\S+)?|\d{1,3}[/|]\d{1,3}|[ACGTN-][/|:_ ]?[ACGTN-]|[acgtn][/|]?[acgtn]"
    r"|[AB][/|]?[AB]|[ID][/|]?[ID]|[XY]:[XY]",
    re.ASCII,
)
_MENDELIAN = regex(r"([a-z])/?\1", re.IGNORECASE)
_NO_CALL = {"NN", "N/N", "--", "-/-", "NoCall", "./.", ".|."}
_BESIDE_CALLS = {"-1", "-9", "-", ".", "N", "---"}  # no-calls that show nothing by themselves
_DOSAGES = {"0", "1", "2"}
_ZEROS = {"00", "0/0", "0000", "000000"}  # no-calls, as PLINK, GenAlEx and Genepop write them
_NEVER_ZERO = regex(r"[A-Za-z]|\d{3}")
_BLANK_CALLS = {"0", "00", "0/0", "XX", "X/X"}  # no-calls among calls of letters
NO_LETTER = frozenset("N-")
"""The no-calls among calls of one letter."""
_BASES, _CROSS = frozenset("ACGT"), frozenset("ABH")  # H is the heterozygote of the parents A and B
_MOST_CALLS = 100  # a column with more different cells holds dates or scores, not calls


def are_genotypes(texts: Collection[str]) -> bool:
    """Whether all of a table's cells are calls, and one of them can hardly be anything else.

    >>> [are_genotypes(cells.split()) for cells in ("0/1 1|0 ./.", "AA AG GA", "AG GA", "1/2 3/4")]
    [True, True, False, False]
    """
    if not all(_is_call(text) or text.lower() in NO_VALUE for text in texts):
        return False
    calls = [alleles_in(text) for text in texts if _CALL.fullmatch(text) and genotype_of(text) is not None]
    homozygous = {alleles[0] for alleles in calls if len(set(alleles)) == 1}
    return bool(calls) and (
        not _NO_CALL.isdisjoint(texts)
        or any(allele == "0" or allele.isalpha() or len(allele) == 3 for allele in homozygous)
        or {allele for alleles in calls for allele in alleles} == {"0", "1"}
    )


def _is_call(text: str) -> bool:
    return text in _NO_CALL or text in _BESIDE_CALLS or bool(_CALL.fullmatch(text)) or is_failed_call(text)


def letter_calls(labels: Collection[object]) -> frozenset[str]:
    """The letters that are calls, if a table's single capitals are the four bases, or A, B and H."""
    letters = {x for x in labels if isinstance(x, str) and len(x) == 1 and x.isupper()} - {"N"}
    are_bases = _BASES <= letters <= _BASES | AMBIGUOUS_BASES.keys()
    return frozenset(letters if are_bases or letters == _CROSS else ())


def are_letter_calls(labels: Collection[object], letters: frozenset[str]) -> bool:
    """Whether a column has only its table's `letter_calls`, and no-calls. A Y alone may mean yes."""
    return letters.union(NO_LETTER).issuperset(labels) and not (_BASES | _CROSS).isdisjoint(labels)


def doubts_about_calls(texts: Collection[str]) -> Iterator[Doubt]:
    """Yield a doubt if a cell would be a no-call, or another's equal, were the column read as genotypes."""
    for text in texts:
        if text.startswith("INF-") and text[4:] in texts:
            yield Doubt((text,), f"may be the allele {text[4:]}", GENOTYPES)
            return
    strays = [text for text in texts if text not in _DOSAGES]
    if len(texts) - len(strays) > 1 and strays and all(re.fullmatch("[ACGT]/[ACGT]", x) for x in strays):
        yield Doubt(tuple(strays), "may be a call that equals one of the counts there", UNKNOWN_OR_LABEL)
        return
    others = (text for text in texts if not _is_call(text) and not _MENDELIAN.fullmatch(text))
    if len(texts) > _MOST_CALLS or not _BLANK_CALLS.issuperset(others):
        return
    first: dict[object, str] = {}
    for text in texts:
        genotype = genotype_of(text, "acgt" if _MENDELIAN.fullmatch(text) else ())
        if genotype is not None and (other := first.setdefault(genotype, text)).lower() != text.lower():
            choices = SETS_OR_GENOTYPES if set("/|") & set(text) else GENOTYPES
            yield Doubt((text,), f"may be the same genotype as {quoted(other)}", choices)
            return
    calls = list(filter(_CALL.fullmatch, first.values()))
    homozygous = [text for text in calls if len(set(alleles_in(text))) == 1]
    problem = "may be a genotype that was not called"
    failed = (x for x in texts if x in _NO_CALL or (homozygous and genotype_of(x) is None))
    if calls and (no_call := next(failed, None)):
        yield Doubt((no_call,), problem, GENOTYPES)
    if any(x[0].isalpha() for x in homozygous) and (blanks := _BLANK_CALLS.intersection(texts)):
        yield Doubt(tuple(sorted(blanks)), problem, UNKNOWN_OR_LABEL)


def same_calls(texts: Collection[str]) -> dict[str, str]:
    """The genotypes that a column also writes in another way, as A for A/A, R for A/G and 0201 for 0102."""
    same = {}
    for text in texts:
        half = len(text) // 2
        turned = text[half:] + text[:half]
        if len(text) == 1 and text.isalpha():
            same[text] = "/".join(AMBIGUOUS_BASES.get(text, text * 2))
        elif len(text) in (2, 4, 6) and text.isdigit() and turned < text and (turned[0] == "0" or half == 3):
            same[text] = turned
    return {text: other for text, other in same.items() if other in texts} | {
        other: other for other in same.values() if other in texts
    }


def doubts_about_notation(texts: Collection[str], known: Collection[str]) -> Iterator[Doubt]:
    """Yield doubts about genotypes written in two ways, or beside a no-call of another notation."""
    clashes = {text: other for text, other in _clashes(texts) if text not in known and other not in known}
    for text, other in islice(clashes.items(), _MOST_CALLS):
        problem = f"is written in another way than {quoted(other)}. If both are calls, write them alike"
        yield Doubt((text,), problem, UNKNOWN_OR_LABEL)


def _clashes(texts: Collection[str]) -> Iterator[tuple[str, str]]:
    present = set(texts)
    dosage, zeros = min(_DOSAGES & present, default=None), min(_ZEROS & present, default=None)
    call = next((text for text in texts if "/" in text), None)
    for text in texts:
        if text[:1].isalpha() and dosage:
            yield (dosage, text) if _DOSAGES & present == {"0"} else (text, dosage)
        elif text == f"{text[:1]}/{text[:1]}" and text[:1] in present:
            yield text[0], text
        elif text == "9" and dosage and present <= {*_DOSAGES, "9"}:
            yield text, dosage
        elif text == "X/X" and (bases := next((x for x in texts if _BASES.issuperset(x.split("/"))), None)):
            yield text, bases
        elif call and len(text) > 2 and text.isalpha():
            yield text, call
        elif re.fullmatch(r"0/\d{3}", text):
            yield from ((text, other) for other in texts if other != text)
        elif zeros and text != zeros and _NEVER_ZERO.match(text):
            yield zeros, text
