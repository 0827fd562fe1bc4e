"""A saved JSON object that remembers which of its keys the checks have read, so that the rest are named."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from witness.errors import VerificationError, quoted
from witness.model.numbers import exact_text


class Claims(dict[str, Any]):
    """A JSON object that records which keys are read, and so count as checked. `in` reads no key."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        super().__init__(document)
        self._read: set[str] = set()

    @staticmethod
    def throughout(value: Any) -> Any:
        """A JSON value in which every object, however deep, is a `Claims`."""
        if isinstance(value, dict):
            return Claims({key: Claims.throughout(item) for key, item in value.items()})
        return list(map(Claims.throughout, value)) if isinstance(value, list) else value

    def __getitem__(self, key: str) -> Any:
        self._read.add(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        self._read.add(key)
        return super().get(key, default)

    def items(self) -> Any:
        self._read.update(self)
        return super().items()

    def values(self) -> Any:
        self._read.update(self)
        return super().values()

    def peek(self, key: str) -> Any:
        """A key's value, or `None`, without counting the key as checked."""
        return super().get(key)

    def accept(self, *keys: str) -> None:
        """Record that some keys have been checked elsewhere."""
        self._read.update(keys)

    def confirm(self, truths: Mapping[str, Any]) -> None:
        """Raise unless each of these keys is absent or has this value."""
        for key, true in as_saved(truths).items():
            if key in self and self[key] != true:
                raise VerificationError(
                    f"{key} is {quoted(self[key], 200)}, but should be {quoted(true, 200)}."
                )

    def unread(self) -> Iterator[str]:
        """The keys, at any depth, that say something and were never read."""
        for key, value in super().items():
            if key not in self._read:
                yield from [key] * (value not in (None, [], {}))
            for inner in value if isinstance(value, list) else [value]:
                yield from inner.unread() if isinstance(inner, Claims) else ()


def as_saved(value: object) -> Any:
    """A value as it would come back from a JSON file, with fractions as text and tuples as lists."""
    return json.loads(json.dumps(value, default=exact_text))
