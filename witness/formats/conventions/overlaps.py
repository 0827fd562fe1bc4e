"""Plain labels that would overlap others if they were read as several states, or as ranges.

Dates, fractions, scores, telephone numbers, paths and people's names are spelt much the same, so each
test asks for something that those lack.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import islice, pairwise

from witness.errors import quoted
from witness.formats.conventions import regex
from witness.formats.conventions.doubts import SETS, UNKNOWN_OR_LABEL, Doubt
from witness.formats.conventions.numbers import Quantity, number_in, without_unit
from witness.formats.conventions.words import each, folded
from witness.formats.tables.spellings import range_of, states_in

LISTING = regex(r"[/|&;,{(\[+\\]| (?:or|and|to) ")
"""The signs that a tidy text may list several states."""
_LOOSE_SIGN = regex(r" (?:and/or|and|to) | ?[+\\] ?| \((?:rarely |sometimes |or )?")
_STATE = regex(r"[^\W\d_][\w '-]*|[+-]")
_ONE_PHRASE = regex(  # phrases in which "or" joins no states
    r"(?:not|non|no|neither)\b.* n?or .*"
    r"|.* or (?:more|less|fewer|(?:high|low|old|young|great|bett|long|lat|earli)er|worse"
    r"|above|below|over|under|equivalent|similar)\b.*",
    re.IGNORECASE,
)
_MOST_STATES = 50  # among more different labels, a few that look like lists are taken for names
MOST_EXAMINED = 5_000
"""The number of a column's labels that are examined, to tell whether it holds lists or names."""
_RANGING = regex(r"\d ?(?:[-~]|\.\.|to) ?\)?-?\d")
_OPEN = regex(r"(?P<sign>[<>≤≥]=?) ?(?P<end>.+)|(?P<start>.+?) ?(?:\+|or more)")
_LEADING_ZERO = regex(r"(?<![\d.,])0\d")
_TELEPHONE = regex(r"\d{3}-\d{3}[1-9]")
_MARKED = regex(
    r"(?:[~≈*]|ca?\.) ?(?P<number>\d[\d.,]*)|(?P<starred>\d[\d.,]*)\*+|(?P<word>[^?]+?) ?\?"
    r"|\((?P<rare>[^\W\d_][\w ]*)\)"
)


def doubts_about_states(texts: Collection[str], numbers: Collection[Quantity], mark: str) -> Iterator[Doubt]:
    """Yield a doubt if a tidy text may list several states, and share one with another cell of its column.

    `mark` is the table's decimal mark, if it shows one.
    """
    texts = list(islice(texts, MOST_EXAMINED))
    if not LISTING.search("\n".join(texts)):
        return
    cells = [*texts, *map(str, numbers)]
    form_of = dict(zip(cells, each(folded, cells), strict=True))
    alone = {form_of[text]: text for text in cells}
    are_many = len(alone) > _MOST_STATES
    for text in texts:
        if (parts := joined_states(text, alone)) and not (are_many and parts[-1][0].isupper()):
            yield Doubt((text,), f"may list several states, and share one with {quoted(parts[0])}", SETS)
            return
    parts_of = {text: list(map(folded, states_in(text))) for text in texts}
    parts_of = {text: parts for text, parts in parts_of.items() if not _ONE_PHRASE.fullmatch(text)}
    lists = {text: parts for text, parts in parts_of.items() if len(set(parts)) > 1}
    states = {state for state, text in alone.items() if text not in lists}
    distinct = {form_of[text]: parts for text, parts in lists.items()}
    times = Counter(part for parts in distinct.values() for part in set(parts))
    recurring = {text for text, parts in lists.items() if all(times[x] > 1 or x in states for x in parts)}
    if are_many and 2 * len(recurring) < max(len(lists), len(alone) // 2):
        return
    are_digits = _are_lists_of_digits(lists, states, mark)
    seen: dict[str, tuple[int, str]] = {}
    for text, parts in lists.items():
        is_numeric = all(map(str.isdecimal, parts))
        if not (are_digits if is_numeric and text[0] != "{" else _may_list_words(text, text in recurring)):
            continue
        is_path = text[0] != "{" and "/" in text and not (states and text.islower())
        for place, part in enumerate(parts):
            other_place, other = seen.setdefault(part, (place, text))
            if part in states or (form_of[other] != form_of[text] and (other_place != place or not is_path)):
                other = alone[part] if part in states else other
                yield Doubt((text,), f"may list several states, and share one with {quoted(other)}", SETS)
                return


def joined_states(text: str, alone: Collection[str]) -> list[str]:
    """The words that a sign other than / joins, if the column also has each of them `alone`.

    >>> [joined_states(text, {"red", "white"}) for text in ("Red to white", "red (white)", "black and white")]
    [['Red', 'white'], ['red', 'white'], []]
    """
    parts = _LOOSE_SIGN.split(text.removesuffix(")"))
    return parts if len(parts) > 1 and all(x[:1].isalpha() and folded(x) in alone for x in parts) else []


def _are_lists_of_digits(lists: Mapping[str, list[str]], states: set[str], mark: str) -> bool:
    """Whether cells such as 0/1 and 1,2 list states, and are not fractions, decimals, dates or points."""
    numeric = {text: parts for text, parts in lists.items() if all(map(str.isdecimal, parts))}
    used = {part for parts in numeric.values() for part in parts}
    if not numeric or any(len(x) > 2 or _LEADING_ZERO.match(x) for x in used):
        return False
    if any(re.search(r"[&;|]|, | or ", text) and text[0] not in "([" for text in numeric):
        return True
    is_rising = all(parts == sorted(parts, key=int) for parts in numeric.values())
    if any(len(parts) > 2 for parts in numeric.values()) or any(text[0] in "([" for text in numeric):
        return is_rising and all(len(state) == 1 for state in states) and bool(states)
    if any("," in text for text in numeric):
        return is_rising and mark != "," and used <= states
    is_half = set(numeric) == {"1/2"} and "2" not in states
    return bool(states) and not is_half and (used <= states or ("0" in used and max(map(len, used)) == 1))


def _may_list_words(text: str, do_parts_recur: bool) -> bool:
    if text[0] == "{":
        return ":" not in text
    if "," in text or "&" in text:
        is_listed = do_parts_recur or (text.islower() and all(map(_STATE.fullmatch, states_in(text))))
        return is_listed and number_in(text) is None
    return text[0] != "/" and all(map(_STATE.fullmatch, states_in(text)))


def doubts_about_ranges(texts: Collection[str], numbers: Collection[Quantity]) -> Iterator[Doubt]:
    """Yield a doubt if a range overlaps another cell, in a column of ranges and numbers."""
    if not _RANGING.search("\n".join(texts)):
        return
    spans = {(float(number), float(number)): str(number) for number in numbers}
    for text in texts:
        if not any(map(str.isdigit, text)) or _OPEN.fullmatch(text):
            continue
        ends = ends_in(re.sub(r"(?<=\d) ?[a-z]+$", "", text))
        if ends is None or _LEADING_ZERO.search(text) or _TELEPHONE.fullmatch(text):
            return
        spans.setdefault(ends, text)
    for ((low, high), text), ((other_low, other_high), other) in pairwise(sorted(spans.items())):
        are_bands = low < high == other_low < other_high
        if other_low <= high and not are_bands:
            text, other = (text, other) if low < high else (other, text)
            yield Doubt((text,), f"may be a range that overlaps {quoted(other)}", SETS)
            return


def ends_in(text: str) -> tuple[float, float] | None:
    """Roughly the ends of a range or a number, with or without a unit."""
    bare, _ = without_unit(text)
    if (number := number_in(bare)) is not None:
        return float(number), float(number)
    return (float(ends[0]), float(ends[1])) if (ends := range_of(bare)) else None


def doubts_about_bounds(texts: Collection[str], numbers: Collection[Quantity]) -> Iterator[Doubt]:
    """Yield doubts about a bound such as >5 that other cells meet, and a cell such as 7? beside a 7."""
    lines = "\n".join(texts)
    if not any(sign in lines for sign in (*"<>≤≥+~≈*?(", "or more", "c.", "ca.")):
        return
    least, most = (float(min(numbers)), float(max(numbers))) if numbers else (math.inf, -math.inf)
    present = {*numbers, *each(folded, texts)}
    bounds, marked = [], []
    for text in texts:
        if (match := _OPEN.fullmatch(text)) and (ends := ends_in(match["end"] or match["start"])):
            sign = match["sign"] or ">="
            margin = ends[0] - least if sign[0] in "<≤" else most - ends[0]
            bounds += [text] * (margin > 0 or (margin == 0 and sign not in "<>"))
        elif match := _MARKED.fullmatch(text):
            bare = match[match.lastgroup or 0]
            marked += [text] * (folded(bare) in present or number_in(bare) in present)
    if bounds:
        yield Doubt(tuple(bounds), "may be a bound that other numbers there meet", UNKNOWN_OR_LABEL)
    if marked:
        yield Doubt(tuple(marked), "may be an unsure form of another label there", UNKNOWN_OR_LABEL)
