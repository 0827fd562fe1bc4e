"""Question trees, and their flat form: a numbered key, which JSON can hold at any depth."""

import re
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from witness.model.results.display import Sheet
from witness.model.table.label_json import label_from_json, label_to_json
from witness.solvers import tuning
from witness.theory.dimensions.rivalry import Rivalry

Lookup = TypeVar("Lookup")
Value = TypeVar("Value")

_LIMITS, _OR = ((">", "above"), ("≤", "at_most")), " or "
_LIKE_A_LEAD = re.compile(r"go to \d+", re.IGNORECASE)


class Tree(NamedTuple):
    """A question, which is a column unless thresholds are asked, with a branch for each answer; or a leaf."""

    depth: int = 0
    column: int = -1
    branches: tuple[tuple[int, "Tree"], ...] = ()

    @property
    def size(self) -> int:
        """The number of questions, of which a shared one counts once."""
        seen, waiting = set[int](), [self]
        while waiting:
            if (node := waiting.pop()).branches and id(node) not in seen:
                seen.add(id(node))
                waiting += [child for _, child in node.branches]
        return len(seen)


LEAF = Tree()


class BoundedCache(dict[Lookup, Value], Generic[Lookup, Value]):
    """What is known about sets of concepts. When it reaches its limit of memory, it forgets everything."""

    def __init__(self, concepts: int) -> None:
        super().__init__()
        set_bytes = concepts // 7  # Python's integers keep 30 bits in every four bytes
        self._room = tuning.REMEMBERED_BYTES // (tuning.BYTES_PER_ENTRY + set_bytes)

    def note(self, lookup: Lookup, value: Value) -> None:
        """Store a value, after emptying the cache if it is full."""
        if len(self) >= self._room:
            self.clear()
        self[lookup] = value


class Branch(NamedTuple):
    """An answer as JSON, with the concepts that it leads to and their tree."""

    answer: dict[str, Any]
    concepts: int
    tree: Tree


Ask = Callable[[Tree, int], tuple[str, list[Branch]]]
"""A function that gives the instance that a tree asks some concepts about, and its branches."""
Ending = Callable[[int], dict[str, Any]]
"""A function that gives what a leaf says about its concepts."""


def as_key(rivalry: Rivalry, tree: Tree, ending: Ending) -> list[dict[str, Any]]:
    """A tree as a list of questions, for a table in which every concept has one answer to each."""

    def ask(node: Tree, concepts: int) -> tuple[str, list[Branch]]:
        answers = rivalry.answers(node.column)
        return rivalry.cls.instances[node.column], [
            Branch({"label": label_to_json(answers[place][0])}, answers[place][1] & concepts, child)
            for place, child in sorted(node.branches, key=lambda branch: branch[0])
        ]

    return numbered_steps(tree, rivalry.everyone, ask, ending)


def numbered_steps(tree: Tree, everyone: int, ask: Ask, ending: Ending) -> list[dict[str, Any]]:
    """A tree as a list of questions. Each answer has the `next` question's number, from 1, or an ending.

    Answers that leave the same concepts for the same questions share a number.
    """
    finished: list[dict[str, Any]] = []  # each after all that it leads to
    places, by_content = dict[tuple[int, int], int](), dict[object, int]()
    pending: list[tuple[Tree, int, tuple[str, list[Branch]] | None]] = [(tree, everyone, None)]
    while pending:
        node, concepts, asked = pending.pop()
        if not node.branches or (id(node), concepts) in places:
            continue
        if asked is None:
            pending.append((node, concepts, asked := ask(node, concepts)))
            pending += [(child, part, None) for _, part, child in asked[1]]
            continue
        instance, branches = asked
        later = tuple(places.get((id(child), part)) for _, part, child in branches)
        place = places[id(node), concepts] = by_content.setdefault(
            (concepts, node.column, later), len(finished)
        )
        if place == len(finished):
            answers = [
                answer | (ending(part) if following is None else {"next": following})
                for (answer, part, _), following in zip(branches, later, strict=True)
            ]
            finished.append({"instance": instance, "answers": answers})
    for answer in (answer for question in finished for answer in question["answers"] if "next" in answer):
        answer["next"] = len(finished) - answer["next"]
    return finished[::-1]


def key_sheet(key: list[dict[str, Any]]) -> Sheet:
    """A key as a table of numbered steps. The answers of a step that have the same outcome share a row."""
    rows = []
    for number, question in enumerate(key, start=1):
        by_outcome: dict[tuple[str, ...], list[dict[str, Any]]] = {}
        for answer in question["answers"]:
            names = answer.get("groups") or answer.get("concepts")
            outcome = tuple(map(_as_outcome, names)) if names else (f"go to {answer['next']}",)
            by_outcome.setdefault(outcome, []).append(answer)
        for place, (outcome, answers) in enumerate(by_outcome.items()):
            rows.append(
                ("" if place else number, _condition(question["instance"], answers), ", ".join(outcome))
            )
    return Sheet(("step", "if", "then"), rows, len(rows))


def _as_outcome(name: str) -> str:
    """A name, in quotes if it could be taken for a lead to a step."""
    return f"'{name}'" if _LIKE_A_LEAD.fullmatch(name) else name


def _condition(instance: str, answers: list[dict[str, Any]]) -> str:
    """Some answers to one question, in words.

    >>> _condition("petal", [{"above": "2", "at_most": "3.5"}, {"label": "absent"}, {"label": "torn"}])
    'petal > 2 and ≤ 3.5, or = absent or torn'
    """
    states = [str(label_from_json(each["label"], lambda plain: plain)) for each in answers if "label" in each]
    bands = [
        " and ".join(f"{sign} {each[limit]}" for sign, limit in _LIMITS if each[limit]) or "is a number"
        for each in answers
        if "label" not in each
    ]
    return f"{instance} {', or '.join(bands + [f'= {_OR.join(states)}'] * bool(states))}"
