"""Whole classes against the plain models, the named back ends, and the gain from a second core."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

import witness
from benchmarks.measuring import figure, print_table, timed
from benchmarks.plain_models import PLAIN, model_of
from benchmarks.workloads import WORKLOADS, Workload, available

CAP = 60.0
OWN_PLAIN_MODELS = {"maxsat": ["RC2"], "cpsat": ["CP-SAT, LP", "CP-SAT, guided"]}


@dataclass
class Timing:
    """Milliseconds for each target. A capped run counts as the cap, which makes this a lower bound."""

    milliseconds: float
    capped: bool = False

    def __str__(self) -> str:
        return ("over " if self.capped else "") + figure(self.milliseconds)


def solve(workload: Workload, cls: witness.ConceptClass, targets=None, workers=1, **options):
    """On a fresh copy of the class, so that ranking and packing it are timed too."""
    options |= {"measure": workload.measure, "rho": workload.rho}
    results, seconds = timed(witness.solve_all, cls.replace(), targets, workers, **options)
    if any(result.status != "optimal" for result in results):
        raise SystemExit("A result is not optimal.")
    return [result.size for result in results], seconds


def time_plain(workload: Workload, cls: witness.ConceptClass, optima: dict[int, int], name: str) -> Timing:
    by_prior = workload.measure == "preference"
    weights = cls.ranking.exact.at_rank[cls.ranking.rank_of] if by_prior else np.ones(len(cls), int)
    total, capped = 0.0, False
    for target, optimum in optima.items():
        found, seconds = timed(lambda t=target: PLAIN[name](model_of(cls, weights, t, workload.rho), CAP))
        if found not in (None, optimum):
            raise SystemExit(f"{name} finds {found} for row {target}, and witness finds {optimum}.")
        total, capped = total + min(seconds, CAP), capped or found is None
    return Timing(1000 * total / len(optima), capped)


def measure(workload: Workload) -> dict[str, Timing]:
    cls = workload.build()
    sample = random.Random(0).sample(range(len(cls)), workload.sample)
    solve(workload, cls, sample)  # warm
    sizes, seconds = solve(workload, cls)
    if seconds < 1:
        seconds = min(solve(workload, cls)[1] for _ in range(5))
    timings = {"witness": Timing(1000 * seconds / len(cls))}
    if seconds > 1:
        timings["two cores"] = Timing(1000 * solve(workload, cls, workers=2)[1] / len(cls))
    optima = {target: sizes[target] for target in sample}
    for name in PLAIN:
        if name != "RC2" or not workload.rho:  # plain RC2 has no weighted constraint
            timings[name] = time_plain(workload, cls, optima, name)
    for backend, own in OWN_PLAIN_MODELS.items():
        if any(name in timings and not timings[name].capped for name in own):
            solve(workload, cls, sample[:1], backend=backend)
            found, seconds = solve(workload, cls, sample, backend=backend)
            if found != list(optima.values()):
                raise SystemExit(f"The back end {backend} disagrees with auto.")
            timings[backend] = Timing(1000 * seconds / len(sample))
    return timings


def ratio(timings: dict[str, Timing], ours: str, theirs) -> Timing | None:
    if ours not in timings:
        return None
    best = min((timings[name] for name in theirs if name in timings), key=lambda timing: timing.milliseconds)
    return Timing(best.milliseconds / timings[ours].milliseconds, best.capped)


def mean(ratios: list[Timing | None]) -> str:
    known = [ratio for ratio in ratios if ratio]
    return (
        f"**{Timing(geometric_mean(r.milliseconds for r in known), any(r.capped for r in known))}**"
        if known
        else ""
    )


def against_plain(measured: dict[str, dict[str, Timing]]) -> Iterator[list[object]]:
    for name, timings in measured.items():
        yield [
            name,
            *(timings.get(column, "") for column in (*PLAIN, "witness")),
            ratio(timings, "witness", PLAIN),
        ]
    yield [
        "**Geometric mean**",
        "",
        "",
        "",
        "",
        mean([ratio(t, "witness", PLAIN) for t in measured.values()]),
    ]


def named_back_ends(measured: dict[str, dict[str, Timing]]) -> Iterator[list[object]]:
    for name, timings in measured.items():
        pairs = [(timings.get(ours), ratio(timings, ours, own)) for ours, own in OWN_PLAIN_MODELS.items()]
        if any(timing for timing, _ in pairs):
            yield [name, *(cell or "" for pair in pairs for cell in pair)]
    means = [mean([ratio(t, ours, own) for t in measured.values()]) for ours, own in OWN_PLAIN_MODELS.items()]
    yield ["**Geometric mean**", "", means[0], "", means[1]]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(WORKLOADS)}; all by default")
    measured = {name: measure(load) for name, load in available(parser.parse_args(arguments).names).items()}
    print_table(["Milliseconds per target", *PLAIN, "witness", "Times faster"], against_plain(measured))
    headers = ["Milliseconds per target", "`maxsat`", "Times faster", "`cpsat`", "Times faster"]
    print_table(headers, named_back_ends(measured))
    for name, timings in measured.items():
        if gain := ratio(timings, "two cores", ["witness"]):
            print(f"Two cores solve all of {name} {gain.milliseconds:.2f} times as fast as one.\n")


if __name__ == "__main__":
    main()
