"""How a package offers its public names. Each is listed in the package's `__init__.pyi`, and is loaded on
first use, which keeps start-up short. Every public function answers a mistyped keyword in the same way.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import isfunction, signature
from typing import Any

import lazy_loader

from witness.errors import InputError, checking_keywords


def public_names(package: str, file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """The `__getattr__`, `__dir__` and `__all__` of a package."""
    load, listing, names = lazy_loader.attach_stub(package, file)

    @cache
    def get(name: str) -> Any:
        thing = load(name)
        if isfunction(thing) and not hasattr(thing, "__wrapped__"):
            vars(import_module(package)).pop(name, None)  # the loader may have left the bare function there
            thing = checking_keywords(thing, misplaced=_misplaced)
            thing.__module__ = package  # where pickle looks for it
        return thing

    return get, listing, names


def _misplaced(keyword: str) -> InputError | None:
    """The error for a table option that was given to a function other than `read`."""
    table_options = signature(import_module("witness").read).parameters.keys()
    for name in table_options & {keyword, keyword.removesuffix("s")}:
        return InputError(
            f"{keyword} says how to read a table. Give it when you do: witness.read(path, {name}=...)."
        )
    return None
