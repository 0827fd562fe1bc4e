"""Labels in JSON. A number or a text stands as it is, and the others are objects.

>>> [label_to_json(label) for label in (2, frozenset("CA"), Range(1, "2.5"), "NaN")]
[2, {'states': ['A', 'C']}, {'low': 1, 'high': '2.5'}, {'text': 'NaN'}]
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from witness.errors import InputError, quoted
from witness.model.table.labels import as_label
from witness.model.table.states import Label, Range, decimal_text, one_label, place_of, span, states_of

_SAFE_WHOLE = 2**53


def label_to_json(label: Label | None) -> Any:
    """A label as a JSON value. A text is wrapped if it would be read as something else."""
    if isinstance(label, str):
        return label if _reads_as_itself(label) else {"text": label}
    if isinstance(label, frozenset):
        return {"states": [label_to_json(state) for state in sorted(label, key=place_of)]}
    if isinstance(label, Range):
        ends = {"low": label.low, "high": label.high}
        return {
            key: n if type(n) is int and abs(n) < _SAFE_WHOLE else decimal_text(n) for key, n in ends.items()
        }
    return label


def example_to_json(example: tuple[str, Label | None]) -> dict[str, Any]:
    """An example as a JSON object."""
    instance, label = example
    return {"instance": instance, "label": label if type(label) is int else label_to_json(label)}


def label_from_json(value: Any, plain: Callable[[Any], Label | None] = as_label) -> Label | None:
    """Read a label from its JSON value. The function `plain` reads the values that are not objects."""
    match value:
        case {"text": str(text), **others} if not others:
            return text
        case {"low": low, "high": high, **others} if not others:
            found = Range(*(end if type(end) is int else str(end) for end in (low, high)))
            return span(found.low, found.high)
        case {"states": [_, *_] as states, **others} if not others:
            labels = [label_from_json(state, plain) for state in states]
            known = [state for label in labels if label is not None for state in states_of(label)]
            return None if None in labels else one_label(known)
        case list() | dict():
            raise InputError(
                f"A label is {quoted(value)}. Give a number, a text or null; "
                'or an object like {"states": ["A", "C"]} or {"low": 3, "high": 5}.'
            )
    return plain(value)


@lru_cache(1 << 12)
def _reads_as_itself(text: str) -> bool:
    return as_label(text) == text
