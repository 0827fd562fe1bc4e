"""The spellings of one word: its case, its spacing, its Unicode forms and its usual abbreviations."""

import unicodedata
from collections.abc import Callable, Collection, Iterator
from functools import cache

from witness.formats.conventions import regex

_TYPOGRAPHY = dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
_TYPOGRAPHY |= dict.fromkeys("\u2018\u2019\u02bc", "'") | dict.fromkeys("\u201c\u201d", '"')
_TYPOGRAPHY |= dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff", "")
_SAME_CHARACTER = ("<wide>", "<narrow>", "<noBreak>", "<compat>", "<square>")  # but 10² is not 102
_IDLE_SPACE = regex(r" (?:(?=\W)|(?<=\W )|(?<=\d )(?!\d)|(?<!\d )(?=\d))")
_JOINT = regex(r"[ _-](?<=[^\W\d_]{3}.)(?=[^\W\d_]{3})")  # the joint of two words, as in semi-evergreen
_FULL_STOP = regex(r"[.,;](?<=[^\W\d_].)(?=\0|$)")  # \0 parts the texts that `each` has joined
_INITIAL = r"(?:[^\W\d_]|ph|sc|ed)"
_NO_INITIALS = r"k\.a\b|[ivx]\.[ivx]\b"  # k.A. is no value, unlike KA, and section I.V is not IV
_INITIALS = regex(rf"(?i)\b(?!{_NO_INITIALS}){_INITIAL}(?:\.{_INITIAL})+\b\.?")
_SHORT_WORD = regex(r"\b([^\W\d_]{1,2})\.(?=[^\W\d_])")  # as in St. Louis and E. coli
_WRAPPED = regex(r"""(\*\*|['"`])(?<![^\0]\*\*)(?<![^\0*].)([^\0]{1,200})\1(?=\0|$)""")
_GENE_PAIRS = regex(r"(?:(.)\1/?)+|(.)/\2")
_MILLI = {"mg", "ml", "ms", "mb", "mw"}  # units whose m would mean mega as a capital
_SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si"}

_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_VOCABULARIES = [
    ["yes y true t 1", "no n false f 0"],
    ["male m", "female f"],
    ["positive pos +", "negative neg -"],
    ["present + 1", "absent - 0"],
    *([f"{name} {name[:3]}" for name in names.split()] for names in (_MONTHS, _DAYS)),
]
SYNONYMS = [
    {word: number for number, words in enumerate(meanings) for word in words.split()}
    for meanings in _VOCABULARIES
]
"""For each small vocabulary, the number of each word's meaning."""


def tidy(text: str) -> str:
    """A text with single spaces and plain forms of its characters. Its case is kept.

    >>> tidy("dark \u00a0 \uff52ed"), tidy("e\u0301") == "é", tidy("10²")
    ('dark red', True, '10²')
    """
    if not text.isascii():
        plain = {ord(character): _plain_character(character) for character in set(text)}
        text = unicodedata.normalize("NFC", text.translate(plain))
    return " ".join(text.split())


@cache
def _plain_character(character: str) -> str:
    if unicodedata.decomposition(character).startswith(_SAME_CHARACTER):
        character = unicodedata.normalize("NFKC", character)
    return str(int(character)) if character.isdecimal() else _TYPOGRAPHY.get(character, character)


def squeezed(text: str) -> str:
    """A tidy text without the spaces and punctuation that people put in or leave out at will.

    >>> squeezed("5 mm , or 1 2"), squeezed("blue-green"), squeezed("re-sign"), squeezed("'red'")
    ('5mm,or1 2', 'bluegreen', 're-sign', 'red')
    >>> squeezed("U.S.A."), squeezed("St. Louis"), squeezed("B.1.1")
    ('USA', 'St Louis', 'B.1.1')
    """
    if text.isalnum():
        return text
    text = _IDLE_SPACE.sub("", text)
    if "." in text:
        text = _INITIALS.sub(lambda found: found[0].replace(".", "") + " " * found[0].endswith("."), text)
        text = _IDLE_SPACE.sub("", _SHORT_WORD.sub(r"\1 ", text)).rstrip(" ")
    text = _FULL_STOP.sub("", _JOINT.sub("", text))
    return _WRAPPED.sub(r"\2", text)


def folded(text: str) -> str:
    """A text squeezed and in lower case, which is what the spellings of one word have in common."""
    return squeezed(tidy(text)).casefold()


def each(step: Callable[[str], str], texts: Collection[str]) -> list[str]:
    """Apply `tidy`, `squeezed` or `folded` to many texts in one go, which is several times as fast.

    >>> each(folded, [" Dark  red ", "5 MM"])
    ['darkred', '5mm']
    """
    parts = step("\0".join(texts)).split("\0")
    return list(map(str.strip, parts) if len(parts) == len(texts) else map(step, texts))


def case_may_matter(spellings: Collection[str]) -> bool:
    """Whether texts that differ only in case may be different labels, as codes, units and alleles are.

    >>> [case_may_matter(x.split()) for x in ("A a", "Aa AA", "Co CO", "mM mm", "uk UK", "Red RED")]
    [True, True, True, True, False, False]
    """
    cased = ["".join(c for c in spelling if c.lower() != c.upper()) for spelling in spellings]
    letters = cased[0].casefold()
    if len(letters) < 2 or _GENE_PAIRS.fullmatch(letters) or (letters in _MILLI and letters.title() in cased):
        return True
    if len(letters) > 2 or letters in _SHORT_WORDS:
        return False
    return not any(set(cased) <= {letters, other} for other in (letters.upper(), letters.title()))


def synonyms_among(words: Collection[str]) -> Iterator[tuple[list[str], bool]]:
    """Yield each list of folded words that may mean the same, and whether that is certain.

    It is certain if the column holds only one vocabulary, with a whole word of it or only y and n. Other
    single letters may be any codes, such as the amino acids Y and T.
    """
    for meaning_of in SYNONYMS:
        present = [word for word in meaning_of if word in words]
        is_alone = len(present) == len(words)
        is_certain = is_alone and (any(len(word) > 1 for word in present) or set(present) <= {"y", "n"})
        for meaning in dict.fromkeys(map(meaning_of.__getitem__, present)):
            same = [word for word in present if meaning_of[word] == meaning]
            if is_certain:
                yield same, True
            elif len(same) > 1 and (_is_abbreviated(same) or (is_alone and {"0", "1", "y"} <= {*present})):
                yield same, False


def _is_abbreviated(same: list[str]) -> bool:
    return any(word != other and word.startswith(other) for word in same for other in same)
