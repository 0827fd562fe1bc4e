"""What a saved lesson, or saved batches of languages, say beyond their results, and the check of that."""

import math
from collections.abc import Mapping
from typing import Any

from witness.errors import VerificationError
from witness.formats.results.claims import Claims
from witness.formats.results.saved import Audited
from witness.model.stop import Stop
from witness.regular.batching import LanguageBatches
from witness.regular.machines import Automaton
from witness.regular.problem import Languages
from witness.regular.teaching import automaton_keys, comparison, is_least_over_all_strings

_OVER_ALL_STRINGS = "optimal_over_all_strings"


def table_of(options: Mapping[str, Any]) -> Any:
    """The languages that some table options record."""
    return Languages.from_options(options).table()


def check_figures(audit: Audited, recheck: bool, time_limit: float | None, workers: int | None) -> None:
    """Check what follows from the replayed results."""
    saved, claims = audit.saved, audit.claims
    languages = Languages.from_options(saved.header.table_options)
    if isinstance(languages.targets, int):
        if "batches" in claims:
            solved = LanguageBatches.of(languages, {result.concept: result for result in saved})
            claims.confirm(solved.figures(str(claims.get("sampling"))))
        return
    confirmed, stop = True, Stop(time_limit)
    for result, entry in saved.entries():
        target = Automaton.parse(result.concept, languages.alphabet)
        claims.confirm(automaton_keys(target))
        if "comparison" in claims:
            claims.confirm({"comparison": comparison(target, result)})
        if entry.get(_OVER_ALL_STRINGS) is None:
            continue
        if result.status != "optimal":
            raise VerificationError(f"{_OVER_ALL_STRINGS} is set, but the result is {result.status}.")
        if languages.max_length == math.inf:  # the claim is then the status itself
            Claims(entry).confirm({_OVER_ALL_STRINGS: True})
        elif recheck and (true := is_least_over_all_strings(target, result.witness, stop)) is not None:
            Claims(entry).confirm({_OVER_ALL_STRINGS: true})
        else:
            confirmed = False
    if confirmed:
        audit.trusted.discard(_OVER_ALL_STRINGS)
