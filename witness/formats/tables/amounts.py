"""Weights and costs as spreadsheets write them: 0,25 and 25% and 1.234,5."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from witness.errors import InputError, quoted
from witness.model.numbers import exact

_GROUPED = re.compile(
    r"[1-9]\d{0,2}(?P<mark>[,. '\u2019\xa0\u202f])\d{3}(?:(?P=mark)\d{3})*(?P<rest>[,.]\d+)?"
)
_EITHER = re.compile(r"[1-9]\d{0,2}([,.])\d{3}")  # a thousand and more, or three decimals


class AmbiguousAmount(InputError):
    """A number such as 1,500, where nothing shows which mark is the decimal one."""


def read_amounts(
    values: Sequence[object], place: Callable[[int], str], mark: str = "", is_literal: bool = False
) -> list[Fraction]:
    """The numbers of one row or column, exactly. `place(i)` names the i-th in errors.

    `mark` is the decimal mark, if an option gives it. If neither that nor a cell shows the mark, 1,500 is
    refused. So is 1.500 beside a whole number, unless `is_literal` makes it 3/2.

    >>> [str(number) for number in read_amounts(["0,25", "1,500", "5%", "1 000"], str)]
    ['1/4', '3/2', '1/20', '1000']
    """
    texts = [_bare(value) for value in values if isinstance(value, str)]
    marks = {_decimal_mark(text) for text in texts if not _EITHER.fullmatch(text)} - {None}
    if mark:
        marks, other = {mark}, ",."[mark == ","]
        values = [
            x.replace(other, "") if isinstance(x, str) and _EITHER.fullmatch(_bare(x)) else x for x in values
        ]
    elif not marks and (is_literal or not any(text.isdecimal() and text.strip("0") for text in texts)):
        marks = {"."}
    amounts = []
    for number, value in enumerate(values):
        try:
            amounts.append(_amount(value, marks, ""))
        except InputError:
            _amount(value, marks, place(number))  # naming every place first would be slow
    return amounts


def _bare(text: str) -> str:
    return text.strip().removesuffix("%").strip()


def _decimal_mark(text: str) -> str | None:
    """The decimal mark that a number shows its writer to use."""
    if grouped := _GROUPED.fullmatch(text):
        return {",": ".", ".": ","}.get(grouped["mark"], (grouped["rest"] or " ")[0].strip() or None)
    return "," if "," in text else "." if "." in text else None


def _amount(value: object, marks: set[str | None], place: str) -> Fraction:
    if value is None or value == "":
        raise InputError(f"{place} is empty. Fill it in.")
    if not isinstance(value, str):
        return exact(value, place)
    try:
        number = exact(_plain(_bare(value), marks, place), place)
    except InputError:
        if "," in value and not _EITHER.fullmatch(_bare(value)):
            exact(value, place)  # so that the message quotes the cell as typed
        raise
    return number / 100 if value.rstrip().endswith("%") else number


def _plain(text: str, marks: set[str | None], place: str) -> str:
    if either := _EITHER.fullmatch(text):
        if marks != {either[1]}:
            raise AmbiguousAmount(
                f"{place} is {quoted(text)}, which may be {text.replace(either[1], '')} or "
                f"{text.replace(',', '.')}. Save it without thousands separators."
            )
    elif (grouped := _GROUPED.fullmatch(text)) and grouped["mark"] not in (grouped["rest"] or ""):
        text = text.replace(grouped["mark"], "")
    return text.replace(",", ".")
