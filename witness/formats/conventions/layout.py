"""Whether a sheet's first row is its header, and whether its first column names its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from witness.errors import flag, quoted
from witness.formats.conventions import regex
from witness.formats.conventions.dates import is_moment
from witness.formats.conventions.gaps import NO_NUMBER, NO_VALUE
from witness.formats.conventions.numbers import Quantity, number_in
from witness.formats.conventions.words import folded, tidy
from witness.formats.options import Layout
from witness.formats.tables.grid import Grid, text_of
from witness.formats.tables.heading import HEADING_OF_NAMES
from witness.formats.tables.meanings import plain_label
from witness.model.table.labels import Codes

SAMPLE_ROWS, SAMPLE_COLUMNS = 500, 40
"""How much of a table is looked at to learn what its columns hold."""
_INDEX_HEADINGS = ("concept", "", "rownames", "row.names", "unnamed: 0")  # ours, R's and pandas's
_FEWEST_ROWS = 5  # the rows that it takes below the first, to be sure that the first is data
_PLAIN_HEADINGS = 5  # a first row that starts with more cells unlike their columns is the header
_YEARS = range(1800, 2101)
_NUMBERED = regex(r"(\D*)(\d{1,9})|([A-Za-z])")

Gist = Quantity | str | None


@lru_cache(maxsize=1 << 12, typed=True)
def gist_of(cell: object) -> Gist:
    """Roughly what a cell means, whatever its column: a number, a folded word, or nothing.

    >>> [gist_of(cell) for cell in ("2,50", " RED", "n/a")]
    [2.5, 'red', None]
    """
    label = plain_label(cell)
    if label is None or isinstance(label, int | float):
        return label
    if (number := number_in(tidy(str(label)))) is not None:
        return number
    word = folded(str(label))
    return None if word in NO_VALUE or word in NO_NUMBER else word


def gists_in(cells: Iterable[int], values: Sequence[object]) -> Counter[Gist]:
    """How often each gist occurs among some cells. Those without one are not counted."""
    gists = Counter[Gist]()
    for cell, times in Counter(cells).items():
        gists[gist_of(values[cell])] += times
    del gists[None]
    return gists


def settle_header(grid: Grid, layout: Layout) -> None:
    """Turn the header into the first row of data if it is one, or note the doubt if it may be."""
    assert grid.header is not None
    named = {layout.name_column, layout.prior_column, layout.group_column, *layout.ignore_column}
    if layout.literal or layout.header_line or grid.has_sure_header or not named.isdisjoint(grid.header):
        is_data: bool | None = False
    else:
        is_data = _is_data(grid.header, grid)
    if is_data is None and not layout.no_header:
        grid.doubts.append(
            f"Line {grid.header_line} may be the header, or the first row of data. If it is the header, give "
            f"{flag('--header-line', [grid.header_line])}; if not, give --no-header."
        )
    elif is_data or layout.no_header:
        take_header_as_data(grid)
        grid.notes.append(
            "no header" if layout.no_header else "no header, since the first row is like the others"
        )


def take_header_as_data(grid: Grid) -> None:
    """Make the header the first row."""
    assert grid.header is not None
    first = np.arange(len(grid.header)) + len(grid.values)
    grid.values = [*grid.values, *grid.header]
    grid.cells = np.vstack([first, grid.cells], dtype=np.min_scalar_type(-len(grid.values)))
    grid.lines, grid.header = [grid.header_line, *(grid.lines or ())], None


def _is_data(header: Sequence[str], grid: Grid) -> bool | None:
    """Whether most of the first row's cells recur in their own columns; `None` if that cannot be told."""
    sample = grid.cells[:SAMPLE_ROWS, :SAMPLE_COLUMNS]
    header = header[:SAMPLE_COLUMNS]
    if not len(sample) or (HEADING_OF_NAMES.fullmatch(header[0]) and (header[0] or _count_up(header[1:]))):
        return False
    gists = list(map(gist_of, header))
    if isinstance(gists[0], str) and len(set(gists)) == len(gists):  # a repeated header shows nothing
        copy = [name.lower() for name in header]
        starts = [x for x in set(sample[:, 0].tolist()) if text_of(grid.values[x]).lower() == copy[0]]
        rows = np.flatnonzero(np.isin(sample[:, 0], starts)).tolist()
        copies = [row for row in rows if [text_of(grid.values[x]).lower() for x in sample[row]] == copy]
        sample = np.delete(sample, copies, axis=0)
    signs = Counter[str | None]()
    for at, (gist, cells) in enumerate(zip(gists, sample.T.tolist(), strict=True)):
        signs[_sign(gist, gists_in(cells, grid.values), is_first=not at)] += 1
        if signs["heads"] + signs["new"] > _PLAIN_HEADINGS and not signs["recurs"] + signs["fits"]:
            return False
    recurring, fitting, telling = (
        signs["recurs"],
        signs["recurs"] + signs["fits"],
        signs.total() - signs[None],
    )
    numbers = [gist for gist in gists[1:] if isinstance(gist, Quantity)]
    is_series = len(numbers) > 2 and 2 * len(numbers) > telling and _is_monotonic(numbers)
    is_series = is_series or (len(header) > 2 and _count_up(header[len(header) > 3 :]))
    if is_series and (len(gists) > 5 or 2 * recurring <= telling):
        return False  # numbered columns, years or wavelengths
    if len(numbers) > 1 and not recurring and _is_monotonic(numbers) and all(x in _YEARS for x in numbers):
        return False
    if 2 * fitting > telling and not signs["heads"]:
        is_sure = len(sample) >= _FEWEST_ROWS and not is_series and bool(header[0])
        return True if is_sure and (2 * recurring > telling or any(type(x) is float for x in gists)) else None
    is_split = 2 * recurring >= telling > 0 and not signs["heads"]
    return None if is_split or recurring > 2 * (telling - recurring) else False


def _sign(gist: Gist, below: Counter[Gist], is_first: bool) -> str | None:
    """How a cell of the first row relates to its column: it `recurs`, `fits`, `heads` numbers or is `new`."""
    if gist is None or not below or (isinstance(gist, str) and len(below) == 1 and gist in below):
        return None  # a form's export repeats each heading as the one label of its column
    if gist in below:
        return "recurs"
    numbers = [float(x) for x in below if isinstance(x, Quantity) and -1e300 < x < 1e300]
    if len(numbers) == len(below):
        if isinstance(gist, str):
            return "heads"
        reach = max(numbers) - min(numbers)
        return "fits" if min(numbers) - reach <= gist <= max(numbers) + reach else "new"
    if isinstance(gist, str) and any(map(str.isdigit, gist)) and _shape(gist) in map(_shape, below):
        return None if is_first else "fits"
    return None if is_first and len(below) == below.total() else "new"


def _shape(gist: Gist) -> str:
    return re.sub(r"\d+", "0", str(gist))


def _is_monotonic(numbers: Sequence[Quantity]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _count_up(names: Sequence[str]) -> bool:
    """Whether names number their columns, as 0, 1, 2 do, or x1, x2, x3, or A, B, C."""
    found = [_NUMBERED.fullmatch(name) for name in names]
    places = [match and (match[1] or "", int(match[2]) if match[2] else ord(match[3])) for match in found]
    return len(names) > 1 and all(a and b and b == (a[0], a[1] + 1) for a, b in pairwise(places))


def holds_names(cells: Codes, values: Sequence[object], heading: str | None) -> bool | None:
    """Whether a first column names the rows; `None` if it may as well be data."""
    if heading is not None and heading.lower() in _INDEX_HEADINGS:
        return True
    distinct = np.flatnonzero(np.bincount(cells))
    step = len(distinct) // SAMPLE_ROWS + 1
    sample = [text_of(values[cell]) for cell in distinct[::step].tolist()]
    gists = [gist for gist in map(gist_of, sample) if gist is not None]
    numbers = [gist for gist in gists if isinstance(gist, Quantity)]
    is_numeric = 10 * len(numbers) > 9 * len(gists)
    is_dated = 10 * sum(is_moment(tidy(text)) for text in sample) > 9 * len(gists) > 0
    are_measurements = is_dated or (is_numeric and any(number != int(number) for number in numbers))
    is_text = not is_numeric and not is_dated
    is_announced = heading is not None and HEADING_OF_NAMES.fullmatch(heading) and not are_measurements
    count = len(distinct) if step > 1 else len(set(map(gist_of, sample)))
    are_respelt = is_text and not is_announced and 2 * count <= len(distinct) and min(map(len, sample)) > 1
    if len(distinct) == len(cells) and not are_measurements and not are_respelt:
        return True
    if (is_text or is_announced) and 10 * len(distinct) > 9 * len(cells) and not are_respelt:
        return True
    return False if (3 * count < len(cells) if is_text else 10 * count <= 9 * len(cells)) else None


def doubt_about_names(name: str, is_transposed: bool) -> str:
    """The sentence for a first column that may be names or data."""
    groups = "" if is_transposed else f"for groups, give {flag('--group-column', [name])}; "
    return (
        f"The first column, {quoted(name)}, may name the rows or be data. For names, give "
        f"{flag('--name-column', [name])}; {groups}for data, give --no-names."
    )
