"""The words, marks and numbers that people and programs put where they have no value."""

from collections.abc import Collection, Iterator
from typing import Any

from witness.errors import listed
from witness.formats.conventions import regex
from witness.formats.conventions.doubts import UNKNOWN_OR_LABEL, Doubt
from witness.formats.conventions.numbers import Quantity
from witness.formats.conventions.words import folded
from witness.formats.tables.spellings import FAILED_LOCI

NO_VALUE = {"", "?", "??", "???", "na", "n/a", "n.a.", "n.a", "n\\a", "#n/a", "#na", "<na>", "#n/a n/a"}
NO_VALUE |= {"nan", "-nan", "nat", "1.#ind", "-1.#ind", "1.#qnan", "-1.#qnan", "./.", ".|."}
NO_VALUE |= {"null", "(null)", "<null>", "[null]", "\\n", "nd", "n.d.", "n.d", "n/d", "(blank)", "(empty)"}
NO_VALUE |= {"missing", "(missing)", "unknown", "no data", "not available", "not recorded", "not determined"}
NO_VALUE |= {"not known", "not applicable", "not measured", "not scored", "not tested", "not reported"}
NO_VALUE |= {"no value", "no info", "no information", "k.a.", "0000-00-00", "0000-00-00 00:00:00"}
NO_VALUE |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#nv", "#n/d"}
NO_VALUE |= set(map(folded, NO_VALUE))
"""Folded words for no value, in any column."""
NO_NUMBER = {"-", "--", "---", ".", "..", "...", ":", "*", "nn", "nocall", *map(str.lower, FAILED_LOCI)}
NO_NUMBER |= {"unk", "tbd", "undefined", "undetermined"}
"""Folded marks for no value among numbers and dates. Among words they are labels."""
DITTO = set(map(folded, ('"', "''", "〃", "„", '-"-', "-//-", "-do-", "ditto", "idem", "same as above")))
"""Folded marks that stand for the cell above."""
CODES = {-1, -9, -99, -999, -9999, -99999, -99.9, -99.99, -999.9, -999.99, -9999.9, 99, 999, 9999, 99999}
CODES |= {-77, -88, -777, -888}
"""Numbers that often stand for no value."""
SECOND_CODES = {-7, -8, -97, -98, -997, -998, 97, 98, 997, 998, 9997, 9998}
"""Numbers that surveys put beside those for other reasons, such as a refusal. Alone they are ordinary."""

_LIKE_A_NUMBER = regex(r"\W{,3}\d|inf-\d")
_REGIONS = {"emea", "apac", "latam", "asia", "row"}
_NO_CODES = {"no", "ja", "si", "ok"}
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false"}
_HOMOZYGOUS = {"AA", "CC", "GG", "TT", "BB"}
_MANY_CODES = 10
_MANY_NAMES = 100  # among so many capitalised words, Ditto is one more name


def gaps_among(words: dict[Any, str], numbers: int) -> tuple[set[Any], list[Doubt]]:
    """The labels of a column that mean no value, and the doubts about those that may.

    `words` has the folded form of each text, and `numbers` counts the column's other labels.
    """
    gaps = {text for text, word in words.items() if word in NO_VALUE}
    marks = {text for text, word in words.items() if word in NO_NUMBER}
    if not gaps and not marks:
        return gaps, []
    others = {word for text, word in words.items() if text not in gaps and text not in marks}
    are_words = {word for word in others if not _LIKE_A_NUMBER.match(word)}
    if numbers + len(others) - len(are_words) > len(are_words) and "+" not in others:
        return gaps | marks, []
    plain = [text for text, word in words.items() if word in are_words and word not in _NO_CODES]
    doubts = [
        Doubt((text,), "may be no value, or a label of its own", UNKNOWN_OR_LABEL)
        for text in (sorted(marks) if len(others) > 1 and others <= _YES_OR_NO and not numbers else ())
    ]
    for text in sorted(gaps):
        if text == "ND" and len(_codes_like(text, plain)) >= _MANY_CODES:
            gaps.remove(text)  # North Dakota. Unlike NA, no program writes it for an empty cell
        elif like := plain if text in ("Nan", "Nat") else _codes_like(text, plain):
            problem = f"may be no value, or a label like {listed(like[:2])}"
            doubts.append(Doubt((text,), problem, UNKNOWN_OR_LABEL))
    return gaps, doubts


def doubts_about_dittos(words: dict[Any, str]) -> Iterator[Doubt]:
    """Yield a doubt about ditto marks. `words` has the folded form of each text of a column."""
    marks = [text for text, word in words.items() if word in DITTO]
    if marks and sum(map(str.istitle, words)) >= _MANY_NAMES:
        marks = [text for text in marks if not text.istitle()]
    if marks:
        problem = "may stand for the cell above. If so, type that cell's value in its place"
        yield Doubt(tuple(marks), problem, UNKNOWN_OR_LABEL)


def _codes_like(gap: str, texts: list[str]) -> list[str]:
    """The texts shaped like `gap`, as EU is like NA and Cl like Na, if at least half of them are."""
    if gap.lower() not in ("na", "nd") or (_HOMOZYGOUS & {*texts} and {*"".join(texts)} <= {*"ABCGTN"}):
        return []
    in_its_case = str.upper if gap.isupper() else str.lower if gap.islower() else str.title
    short = [x for x in texts if x.isalpha() and (len(x) == 2 or x.lower() in _REGIONS)]
    codes = [text for text in short if text == in_its_case(text)]
    elements = [text for text in texts if gap.istitle() and len(text) == 1 and text.isupper()]
    return codes + elements if 2 * len(codes + elements) >= len(texts) else []


def stands_apart(code: Any, low: Any, high: Any) -> Any:
    """Whether one of the `CODES` lies outside a column's other numbers. The arguments may be arrays."""
    return ((code < 0) & ((low >= 0) | (code < 10 * low))) | ((code > 0) & (low >= 0) & (code >= 9 * high))


def doubts_about_codes(numbers: Collection[Quantity], no_calls: Collection[int]) -> Iterator[Doubt]:
    """Yield doubts about numbers that may stand for no value. `no_calls` are those that the table shows."""
    others = {number for number in numbers if number not in CODES and number not in SECOND_CODES}
    are_whole = all(isinstance(number, int) for number in others)
    for code in sorted(number for number in numbers if number in CODES or number in no_calls):
        if code in no_calls:
            is_doubtful = len(numbers) > 1
        elif not others or not stands_apart(float(code), float(min(others)), float(max(others))):
            is_doubtful = False
        elif code == -1:  # -1 is also one of three signs, and the end of many scales
            is_doubtful = are_whole and ({0, 1, 2} <= others or len(others - {0}) > 2)
        else:
            is_doubtful = code < 0 or (are_whole and len(others) > 1)
        if is_doubtful:
            codes = (code, *(x for x in sorted(SECOND_CODES) if x in numbers and abs(x - float(code)) < 3))
            yield Doubt(codes, "may be a number, or a code for no value", UNKNOWN_OR_LABEL)


def no_calls_among(numbers: Collection[Quantity]) -> set[int]:
    """The number, -1 or 9, that marks no-calls in a table whose other numbers are 0, 1 and 2; if any."""
    return {code for code in (-1, 9) if len(numbers) == 4 and set(numbers) == {code, 0, 1, 2}}
