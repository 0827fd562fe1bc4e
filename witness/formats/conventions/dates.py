"""The spellings of one date, or one time of day."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from witness.formats.conventions import regex

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?"
_OTHER_MONTHS = {  # in Dutch, French, German, Italian, Portuguese and Spanish
    "jan": "januari janvier janv januar jänner jän gennaio gen janeiro enero ene",
    "feb": "februari février fevrier févr fevr fév februar febbraio fevereiro fev febrero",
    "mar": "maart mrt mars märz maerz mär mrz marzo março",
    "apr": "avril avr aprile abril abr",
    "may": "mei mai maggio mag maio mayo",
    "jun": "juni juin giugno giu junho junio",
    "jul": "juli juillet juil luglio lug julho julio",
    "aug": "augustus août aout agosto ago",
    "sep": "septembre settembre set setembro septiembre",
    "oct": "oktober okt octobre ottobre ott outubro out octubre",
    "nov": "novembre novembro noviembre",
    "dec": "décembre decembre déc dezember dez dicembre dic dezembro diciembre",
}
_IN_ENGLISH = {name: english for english, names in _OTHER_MONTHS.items() for name in names.split()}
_OTHER_DATE = regex(
    r"(\d\d?)(?:\.|er|[º°])?[ /-]?(?:de )?(?!st|nd|rd|th|of)([^\W\d_]{3,10})\.?"
    r"(?:[ /-](?:de )?|(?=\d{4}))(\d\d.*)"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|\.)?", r"\d\d(?:\d\d)?"
_MOMENT = regex(
    rf"(?:(?:{WEEKDAY},? )?(?P<day>"
    r"\d{4}(?P<one>[-/.])\d\d?(?P=one)\d\d?"
    rf"|(?P<first>\d\d?)(?P<other>[-/])(?P<second>\d\d?)(?P=other){_YEAR}"
    r"|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d"
    rf"|{_DAY}[ /-]?(?:of )?{MONTH},?[ /-]?{_YEAR}|{MONTH}[ /-]{_DAY},?[ /-]{_YEAR}"
    rf"|\d{{4}}[ /-]{MONTH}[ /-]\d\d?"
    rf")|(?P<month>{MONTH},?[ /-]\d{{4}}|\d{{4}}-\d\d|\d\d?/\d{{4}})"
    rf"|(?P<yearless>{_DAY}[ -]{MONTH}|{MONTH} {_DAY}))?"
    r"(?:(?:^|,? |T)(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d{1,6}0*)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?))?",
    re.IGNORECASE | re.ASCII,
)
_SHAPE = str.maketrans("0123456789", "9" * 10)
_FIRST_SERIAL_DAY = date(1899, 12, 30)  # the day from which spreadsheets count


def is_moment(text: str) -> bool:
    """Whether a tidy text is shaped like a date, a time or both."""
    return len(text) > 3 and _MOMENT.fullmatch(_in_english(text)) is not None


def _in_english(text: str) -> str:
    """A date such as 5 de marzo de 2024 as 5 mar 2024. A text of another shape stays as it is."""
    match = _OTHER_DATE.fullmatch(text)
    return f"{match[1]} {_IN_ENGLISH.get(match[2].lower(), match[2])} {match[3]}" if match else text


def are_spelt_alike(texts: Collection[str]) -> bool:
    """Whether some dates all have one shape, so that different spellings mean different dates."""
    return len(set("\0".join(texts).translate(_SHAPE).split("\0"))) < 2


def orders_shown(texts: Collection[str]) -> set[bool]:
    """For each date such as 25/03/2024 that can be read in only one way, whether its day is first."""
    found = (match for match in map(_MOMENT.fullmatch, texts) if match and match["first"])
    pairs = ((int(match["first"]) > 12, int(match["second"]) > 12) for match in found)
    return {is_first for is_first, is_second in pairs if is_first != is_second}


def moment_in(text: str, is_day_first: bool) -> str | None:
    """The standard spelling of a date or time, if it is one. `is_day_first` decides 03/05/2024.

    >>> [moment_in(text, False) for text in ("5 Mar 2024", "3/5/24 0:00", "05.03.2024", "2:30 PM")]
    ['2024-03-05', '2024-03-05', '2024-03-05', '14:30:00']
    """
    if (match := _MOMENT.fullmatch(_in_english(text))) is None:
        return None
    try:
        clock = _time(match["time"]) if match["time"] else time()
        if match["month"]:
            return None if match["time"] else _date(match["month"], False).isoformat()[:7]
        if match["yearless"]:
            return None if match["time"] else _date(match["yearless"], False).strftime("--%m-%d")
        if not match["day"]:
            return clock.isoformat()
        is_year_first = match["day"][:4].isdigit()
        day = _date(match["day"], is_day_first if match["first"] else not is_year_first)
        moment = datetime.combine(day, clock)
        return (moment.astimezone(UTC) if clock.tzinfo else moment).isoformat().removesuffix("T00:00:00")
    except (ValueError, OverflowError):
        return None


def date_numbered(number: int) -> str | None:
    """The date that a whole number may stand for: 20240305, or a spreadsheet's count of days."""
    if 10_000 <= number < 100_000:
        return (_FIRST_SERIAL_DAY + timedelta(number)).isoformat()
    digits = str(number)
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}" if len(digits) == 8 else None


@lru_cache(maxsize=1 << 16)
def _date(text: str, is_day_first: bool) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return _parsed(text, is_day_first).date()


@lru_cache(maxsize=1 << 17)
def _time(text: str) -> time:
    try:
        return time.fromisoformat(text)
    except ValueError:
        return _parsed(text, False).timetz()


def _parsed(text: str, is_day_first: bool) -> datetime:
    from dateutil.parser import parse

    return parse(text, default=datetime(2000, 1, 1), dayfirst=is_day_first)
