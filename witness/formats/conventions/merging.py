"""Which of a column's labels are spellings of one another."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial

from witness.errors import quoted
from witness.formats.conventions import dates, regex
from witness.formats.conventions.doubts import ALIKE, DATE_ORDER, DECIMAL_MARK, Cure, Doubt
from witness.formats.conventions.numbers import (
    PADDED,
    PLAIN,
    Quantity,
    amount_in,
    marks_shown,
    number_in,
    value_of,
    without_unit,
)
from witness.formats.conventions.words import case_may_matter, each, squeezed, synonyms_among, tidy
from witness.formats.tables.spellings import range_of
from witness.model.table.states import Range, State, span

Form = Quantity | str | Range
"""What the spellings of one label have in common."""

_MARK_KINDS = ("decimal-point", "decimal-comma")
_ORDER_KINDS = ("month-first", "day-first")
_NUMERIC = regex(r"[-+(.,$€£¥₹ ]{,3}\d|[A-Z$]{2,3} ?\d")
_MAY_BE_THOUSANDS = regex(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_MORE_THOUSANDS = regex(r"(?m)^-?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})+$")
_NO_RANGE = regex(r"(?<![\d.,])0\d|[(\[]")  # 01-05 is not 1-5, nor is 1-3(-5)
_CODE_LIKE = regex(r"\d+[eE]\d+")
_VERSION = regex(r"(?m)^\d\d?\.\d\d?\.\d(?:\.\d+)?$")
_FRACTION = regex(r"(?:(\d{1,9}) )?([1-9]\d?)/([1-9]\d?)")
_NEGATIVE = regex(r"\((.*)\)|(.*\d)-")


class Spellings:
    """The labels of one column, sorted into those that are the same.

    Args:
        labels: The known labels, with the commonest first.
        kinds: What --read-as says of the column.
        mark: The decimal mark that the rest of the table shows, or nothing.
        is_measured: Whether the column is compared as numbers, so that 007 is 7.
    """

    def __init__(self, labels: Sequence[State], kinds: Collection[str], mark: str, is_measured: bool) -> None:
        self.doubts: list[Doubt] = []
        self._kinds, self._is_measured = kinds, is_measured
        texts = [label for label in labels if isinstance(label, str)]
        self.texts = dict(zip(texts, each(tidy, texts), strict=True))
        """The tidy form of each text."""
        self._forms: dict[State, Form] = {label: label for label in labels}
        self._forms.update(zip(self.texts, each(squeezed, self.texts.values()), strict=True))
        moments = {label: text for label, text in self.texts.items() if dates.is_moment(text)}
        numeric = {x: text for x, text in self.texts.items() if x not in moments and _NUMERIC.match(text)}
        self._read_numbers(numeric, mark)
        self._read_dates(moments)
        self._fold_case()
        self._join_likely_pairs(numeric)

    def numbers(self) -> set[Quantity]:
        """The numbers that the labels spell."""
        return {form for form in self._forms.values() if isinstance(form, Quantity)}

    def labels(self) -> dict[State, State]:
        """Map each label to the one that stands for it: a number, or else the commonest spelling."""
        return {
            label: shown
            for form, same in self._groups().items()
            for shown in [self._shown(form, same)]
            for label in same
        }

    def _shown(self, form: Form, same: list[State]) -> State:
        if isinstance(form, Decimal) and self._is_measured:
            return span(Fraction(form), Fraction(form))
        first = same[0]
        if not isinstance(first, str):
            return first
        if isinstance(form, int | float):
            text = self.texts[first]
            is_plain = PLAIN.fullmatch(text) and not _CODE_LIKE.fullmatch(text)
            return form if is_plain or self._is_measured or len(same) > 1 or "," in text else first
        return int(first.lower() == "true") if first.lower() in ("true", "false") else first

    def _groups(self) -> dict[Form, list[State]]:
        groups: dict[Form, list[State]] = {}
        for label, form in self._forms.items():
            groups.setdefault(form, []).append(label)
        return groups

    def _read_numbers(self, texts: dict[str, str], table_mark: str) -> None:
        lines = "\n".join(texts.values())
        if _VERSION.search(lines) and not self._is_measured and "alike" not in self._kinds:
            texts = {x: text for x, text in texts.items() if not re.fullmatch(r"\d+\.\d+0", text)}
        marks = {mark for mark, kind in zip(".,", _MARK_KINDS, strict=True) if kind in self._kinds}
        marks = marks or marks_shown([lines]) | {",."[x == ","] for x in _MORE_THOUSANDS.findall(lines)}
        marks = marks if len(marks) == 1 else set(table_mark or ".,")
        self._forms |= {label: self._form(text, max(marks)) for label, text in texts.items()}
        if len(marks) > 1:
            others = {x: self._form(text, ",") for x, text in texts.items() if _MAY_BE_THOUSANDS.search(text)}
            if self._is_measured and (unsure := self._unsure_measurements(others)):
                problem = "may be over a thousand, or have three decimals"
                self.doubts.append(Doubt(unsure[:1], problem, DECIMAL_MARK))
            else:
                self._compare(others, DECIMAL_MARK)

    def _unsure_measurements(self, others: dict[str, Form]) -> tuple[str, ...]:
        """The measurements such as 1,500 whose size is in doubt.

        A point, as in 1.500, is taken as decimal unless the column has a whole number too.
        """
        has_whole = any(isinstance(x, int) and x for x, _ in self._forms.items() if x not in others)
        return tuple(label for label in others if has_whole or "," in label)

    def _form(self, text: str, mark: str) -> Form:
        if (number := number_in(text, mark)) is not None:
            return number
        if self._is_measured and PADDED.fullmatch(text):
            return value_of(text)
        if amount := amount_in(text, mark):
            return f"{amount[0]}{squeezed(amount[1])}"
        bare, unit = without_unit(text)
        if bare[-1].isdigit() and not _NO_RANGE.search(bare) and (ends := range_of(bare)):
            return f"{ends[0]}-{ends[1]}{unit}"
        return squeezed(text)

    def _read_dates(self, texts: dict[str, str]) -> None:
        numbered = {x: dates.date_numbered(x) for x in self._forms if isinstance(x, int)} if texts else {}
        if dates.are_spelt_alike(texts.values()) and not any(numbered.values()):
            return
        orders = {is_first for is_first, kind in enumerate(_ORDER_KINDS) if kind in self._kinds}
        orders = orders or set(dates.orders_shown(texts.values()))

        def forms(is_day_first: bool) -> dict[str, Form]:
            read = partial(dates.moment_in, is_day_first=is_day_first)
            return {label: read(text) or self._forms[label] for label, text in texts.items()}

        found = forms(orders == {True})
        days = set(found.values())
        self._forms.update(found.items())
        self._forms |= {number: day for number, day in numbered.items() if day is not None and day in days}
        if len(orders) != 1:
            self._compare(forms(True), DATE_ORDER)

    def _compare(self, changes: dict[str, Form], choices: tuple[Cure, ...]) -> None:
        """Note a doubt if these other forms would make different labels the same, or the reverse."""
        changed = {label for label, form in changes.items() if form != self._forms[label]}
        other = self._forms | changes
        for one, two in ((self._forms, other), (other, self._forms)) if changed else ():
            first: dict[Hashable, State] = {}
            for label, form in one.items():
                if two[twin := first.setdefault(form, label)] != two[label]:
                    self._doubt(*((label, twin) if label in changed else (twin, label)), choices)
                    return

    def _doubt(self, label: State, other: State, choices: tuple[Cure, ...]) -> None:
        if not any(doubt.choices == choices for doubt in self.doubts):
            self.doubts.append(Doubt((label,), f"may be the same as {quoted(str(other))}", choices))

    def _fold_case(self) -> None:
        groups = self._groups()
        by_word: dict[str, list[Form]] = {}
        for form in groups:
            if isinstance(form, str):
                by_word.setdefault(form.casefold(), []).append(form)
        present = {*by_word, *(str(form) for form in groups if not isinstance(form, str))}
        settled = set[str]()
        for words, is_certain in synonyms_among(present):
            forms = [form for word in words for form in by_word.get(word) or [int(word)]]
            self._join([groups[form] for form in forms], is_certain)
            settled.update(words if is_certain else ())
        for truth, word in enumerate(("false", "true")):
            if word in by_word and truth in groups:
                self._join([groups[form] for form in (*by_word[word], truth)], is_certain=True)
        for word, forms in by_word.items():
            if len(forms) > 1 and word not in settled:
                self._join([groups[form] for form in forms], not case_may_matter(list(map(str, forms))))

    def _join_likely_pairs(self, numeric: dict[str, str]) -> None:
        has_numbers = bool(numeric and self.numbers())
        texts = {x: text for x, text in numeric.items() if has_numbers or PADDED.fullmatch(text)}
        groups = self._groups() if texts else {}
        first: dict[Form, Form] = {}
        for form, same in groups.items():
            if isinstance(form, str) and (text := texts.get(str(same[0]))):
                for number in _numbers_behind(text):
                    if number in groups:
                        self._join([groups[number], same], is_certain=False)
                    elif PADDED.fullmatch(text) and (other := first.setdefault(number, form)) != form:
                        self._join([groups[other], same], is_certain=False)

    def _join(self, groups: list[list[State]], is_certain: bool) -> None:
        """Make some groups of labels one. If that is not certain, the options decide, or it is a doubt."""
        if len(groups) < 2 or ("distinct" in self._kinds and not is_certain):
            return
        if not is_certain and "alike" not in self._kinds:
            self._doubt(groups[-1][0], groups[0][0], ALIKE)
        form = self._forms[groups[0][0]]
        self._forms |= {label: form for same in groups[1:] for label in same}


def _numbers_behind(text: str) -> Iterator[Quantity]:
    """The bare numbers that a text may mean: 007 may be 7, 5 cm 5, 50% 0.5, (5) -5, and 1/2 0.5."""
    bare, unit = without_unit(text)
    if PADDED.fullmatch(bare) and len(bare) < 100:
        yield value_of(bare)
    elif (number := number_in(bare)) is not None:
        yield number
        if unit == "%":
            yield value_of(str(Decimal(str(number)) / 100))
    elif (match := _NEGATIVE.fullmatch(text)) and (number := number_in(match[1] or match[2] or "")):
        yield -number
    elif (match := _FRACTION.fullmatch(text)) and int(match[2]) < int(match[3]):
        yield int(match[1] or 0) + int(match[2]) / int(match[3])
