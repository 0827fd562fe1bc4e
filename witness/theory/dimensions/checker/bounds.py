"""For each measure, replay the two bounds that its own evidence is said to give."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from witness.theory.dimensions.checker import games, questions, samples, teachers
from witness.theory.dimensions.checker.exhaustion import check_needs, within
from witness.theory.dimensions.checker.facts import Facts, part, require

SavedEvidence = dict[str, Any]
ReplayedBounds = tuple[bool, bool]
"""Whether the lower and the upper bound were replayed."""

_SHOW_UPPER: dict[str, Callable[[Facts, SavedEvidence, bool], int]] = {
    "td": teachers.check_witnesses,
    "td_min": teachers.check_easiest,
    "rtd": teachers.check_plan,
    "pbtd": teachers.check_preference,
    "nctd": teachers.check_teacher,
    "std": teachers.check_samples,
    "query_depth": lambda facts, evidence, _: max(
        questions.check_key(facts, part(evidence, "key", list), {})
    ),
}
_SHOW_LOWER = {
    "vc": (questions.check_shattered, games.check_vc_at_most),
    "littlestone": (questions.check_mistake_tree, games.check_littlestone_at_most),
    "star": (questions.check_star, games.check_star_at_most),
}


class BoundChecker:
    """Replays a measure's own bounds. `work` and `blind_work` are as for `Checker`."""

    def __init__(self, facts: Facts, work: int, blind_work: int) -> None:
        self._facts, self._work, self._blind_work = facts, work, blind_work
        self._needs = cache(partial(check_needs, facts, work))

    def check(self, name: str, evidence: SavedEvidence, lower: int, upper: int | None) -> ReplayedBounds:
        """Raise if a bound is false, and otherwise say which of the two could be replayed."""
        facts, measure, positive = self._facts, name.rstrip("+"), name.endswith("+")
        if measure not in _SHOW_UPPER:
            return self._check_maximum(name, evidence, lower, upper)
        if upper is not None:
            shown = _SHOW_UPPER[measure](facts, evidence, positive)
            require(shown == upper, f"The evidence shows {shown}, not the upper bound {upper}.")
        if measure == "std":
            replayed = self.exhaust(samples.check_std_between, lower, upper)
            return replayed or not lower, replayed or upper is None
        return self._check_lower(measure, evidence, lower, positive), True

    def exhaust(self, replay: Callable[..., None], *claim: object) -> bool:
        """Whether `replay(facts, *claim, spend)` ends within the limit `blind_work`."""
        return within(self._blind_work, self._facts, partial(replay, self._facts, *claim))

    def _check_lower(self, measure: str, evidence: SavedEvidence, lower: int, positive: bool) -> bool:
        facts = self._facts
        if measure == "td":
            return self._needs(1 << facts.row(evidence.get("hardest")), facts.everyone, lower, positive)
        if measure == "td_min":
            return self._needs(facts.everyone, facts.everyone, lower, positive)
        if measure in ("rtd", "pbtd"):
            subclass = facts.concepts(part(evidence, "forcing_subclass", list))
            require(subclass, "The forcing subclass is empty.")
            return self._needs(subclass, subclass, lower, positive)
        if measure == "nctd":
            return not lower or self.exhaust(samples.check_nctd_at_least, lower, positive)
        return not lower or self.exhaust(games.check_depth_at_least, lower)

    def _check_maximum(
        self, name: str, evidence: SavedEvidence, lower: int, upper: int | None
    ) -> ReplayedBounds:
        facts, count = self._facts, self._facts.distinct.bit_count()
        if name == "xtd":
            needs = partial(
                games.check_needs_instances, facts, questions.labelling_of(facts, evidence), lower
            )
            replayed, at_most = not lower or within(self._work, facts, needs), games.check_xtd_at_most
        else:
            shows, at_most = _SHOW_LOWER[name]
            replayed, shown = True, shows(facts, evidence)
            require(shown == lower, f"The evidence shows {shown}, not the lower bound {lower}.")
        by_counting = min(
            count - 1 if name in ("xtd", "star") else count.bit_length() - 1, len(facts.cls.instances)
        )
        return replayed, upper is None or upper >= by_counting or self.exhaust(at_most, upper)
