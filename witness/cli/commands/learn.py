"""`witness learn`: what a learner concludes from labelled examples."""

from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction
from typing import Annotated

from cyclopts import Parameter

import witness
from witness.cli import SETTLED
from witness.cli.options import Json, Several, new_app
from witness.cli.printing.console import print_json, print_table, say
from witness.cli.printing.listing import readable
from witness.cli.tables import TableOptions, open_class
from witness.errors import InputError, quoted
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import as_label
from witness.model.table.names import repeated
from witness.theory.learning import Conclusion
from witness.theory.learning.conjunctions import ConjunctionLearner

app = new_app("learn")


@app.default
def learn(
    file: Annotated[str | None, Parameter(help="The table; - reads standard input.")] = None,
    /,
    *,
    example: Annotated[
        Several, Parameter(help="The examples, as INSTANCE=LABEL. With a target, INSTANCE is enough.")
    ] = (),
    target: Annotated[
        str | None, Parameter(help="The true concept, against which errors are measured.")
    ] = None,
    distribution: Annotated[Several, Parameter(help="Weights as INSTANCE=WEIGHT; equal by default.")] = (),
    conjunction: Annotated[
        bool, Parameter(help="Without a table, run the learner for conjunctions on examples like 10110=1.")
    ] = False,
    json: Json = False,
    table: TableOptions = TableOptions(),
) -> int:
    if conjunction:
        if file is not None or target is not None or distribution or table.given():
            raise InputError("--conjunction learns from the examples alone. Drop the table and its options.")
        _learn_conjunction(example, json)
        return SETTLED
    if file is None:
        raise InputError("Name a table, or add --conjunction. See `witness learn --help`.")
    cls = open_class(file, table)
    examples = [_split(cls, text) for text in example]
    found = witness.learn(cls, examples, target, _weights(distribution) if distribution else None)
    if json:
        document = {part.name: getattr(found, part.name) for part in fields(found)}
        document["examples"] = [shown._asdict() for shown in found.examples]
        question = table.given() | ({"distribution": _weights(distribution)} if distribution else {})
        choice = {"choice": found.choice, "tie": found.tie}
        print_json({"command": "learn", "question": question} | document | choice)
    else:
        _print_conclusion(cls, found)
    return SETTLED


def _split(cls: ConceptClass, text: str) -> tuple[str, str | None]:
    """An instance and what follows its `=`. Names and labels may hold that sign too."""
    readings = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    known: list[tuple[str, str | None]] = [pair for pair in readings if pair[0] in cls.instances]
    if text in cls.instances:
        known.append((text, None))
    if len(known) > 1:
        # "legs=1" may be an instance beside "legs". The reading whose rest is a label wins.
        known = [pair for pair in known if as_label(pair[1]) in cls.labels] or known[-1:]
    return known[-1] if known else readings[-1] if readings else (text, None)


def _weights(texts: Sequence[str]) -> dict[str, str]:
    pairs = [text.rpartition("=") for text in texts]
    for text, (_, sign, _) in zip(texts, pairs, strict=True):
        if not sign:
            raise InputError(f"--distribution has {quoted(text)}. Write INSTANCE=WEIGHT, such as x1=0.25.")
    if twice := repeated(instance for instance, _, _ in pairs):
        raise InputError(f"--distribution has two weights for {quoted(twice[0])}. Drop one.")
    return {instance: weight for instance, _, weight in pairs}


def _print_conclusion(cls: ConceptClass, found: Conclusion) -> None:
    rows: list[list[object]] = [[name, readable(found.posteriors[name])] for name in found.version_space]
    if cls.tail is not None:
        rows.append(["(the tail)", readable(found.tail_posterior)])
    if found.errors is not None:
        errors: list[Fraction | None] = [*found.errors.values(), None]
        rows = [
            [*row, None if error is None else readable(error)]
            for row, error in zip(rows, errors, strict=False)
        ]
    if rows:
        print_table(("concept", "posterior", "true error")[: len(rows[0])], rows)
        say()
    say(f"The version space holds {len(found.version_space):,} of {len(cls):,} concepts.")
    say(_verdict(found))
    if found.epsilon is not None:
        say(f"It is ε-exhausted from ε = {readable(found.epsilon)} on.")
    elif found.reason:
        say(f"The least ε is open. {found.reason}")


def _verdict(found: Conclusion) -> str:
    if found.choice is not None:
        return f"The learner chooses {found.choice}."
    if not found.tie:
        return "The examples refute every listed concept."
    names = ", ".join(found.tie)
    return (
        f"A concept of the tail may weigh as much as {names}." if found.tail_competes else f"A tie: {names}."
    )


def _learn_conjunction(texts: Sequence[str], json: bool) -> None:
    if not texts:
        raise InputError("--conjunction needs examples. Give them like --example 10110=1 00010=0.")
    pairs = [text.partition("=") for text in texts]
    learner, steps = ConjunctionLearner(max(1, len(pairs[0][0]))), []
    for bits, _, label in pairs:
        prediction = learner.observe(bits, label)
        steps.append((bits, prediction, as_label(label), learner.hypothesis))
    headers = ("instance", "prediction", "label", "hypothesis")
    if json:
        totals = {key: getattr(learner, key) for key in ("hypothesis", "mistakes", "mistake_bound")}
        entries = [dict(zip(headers, step, strict=True)) for step in steps]
        print_json({"command": "learn", **totals, "steps": entries})
    else:
        print_table(headers, steps)
        say()
        say(f"Mistakes: {learner.mistakes}, of at most {learner.mistake_bound}.")
