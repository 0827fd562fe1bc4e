"""The work that `against_release` times. They use only public names, so any commit can run them."""

import json
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import witness
from benchmarks.census import census
from benchmarks.data import DATA
from benchmarks.sparse_covers import random_cover
from benchmarks.workloads import WORKLOADS, random_matrix
from witness import families, regular

Work = Callable[[], object]
"""A piece of work, which returns what both commits must agree on."""

ONE_TARGET, TWO_CORES = "random-4000x100, one target", "the same on two cores"
_WORDS = ["red", "green", "blue", "oval", "long", "short", "wide", "hairy", "smooth", "lobed"]


def solving(cls: witness.ConceptClass, targets: range | None = None, workers: int = 1, **options) -> Work:
    def work() -> list[int]:
        results = witness.solve_all(cls.replace(), targets, workers, **options)
        if any(result.status != "optimal" for result in results):
            raise SystemExit("A result is not optimal.")
        return [result.cost for result in results]

    return work


def of_suite(name: str) -> Work:
    workload = WORKLOADS[name]
    return solving(workload.build(), measure=workload.measure, rho=workload.rho)


def of_random(rows: int, columns: int, targets: int, density: float = 0.5, **options) -> Work:
    return solving(witness.ConceptClass(random_matrix(rows, columns, density)), range(targets), **options)


def with_costs() -> Work:
    costs = np.random.default_rng(0).integers(5, 15, 60).tolist()
    return of_random(600, 60, 20, costs={f"x{column + 1}": cost for column, cost in enumerate(costs)})


def writing_certificates() -> Work:
    cls = WORKLOADS["regular-3"].build()
    results = witness.solve_all(cls, range(0, len(cls), 50))

    def work() -> list[str | None]:
        with TemporaryDirectory() as folder:
            return witness.certify(cls, results, Path(folder) / "proof")

    return work


def reading(rows: int, columns: int, labels: Sequence[object]) -> Work:
    cells = np.random.default_rng(0).choice(list(map(str, labels)), (rows, columns)).tolist()
    lines = [
        ["sample", *(f"x{at}" for at in range(columns))],
        *([f"s{at}", *x] for at, x in enumerate(cells)),
    ]
    folder = TemporaryDirectory()
    Path(folder.name, "table.csv").write_text("".join(",".join(line) + "\n" for line in lines))

    def work() -> list[int]:
        with warnings.catch_warnings(action="ignore"):
            cls = witness.read(Path(folder.name, "table.csv"))
        return [len(cls), len(cls.labels)]

    return work


def reading_vcf(samples: int, sites: int) -> Work:
    calls = np.random.default_rng(0).choice(["0/0", "0/1", "1/1", "./."], (sites, samples)).tolist()
    header = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *range(samples)]
    rows = [header, *([1, at, ".", "A", "G", ".", "PASS", ".", "GT", *x] for at, x in enumerate(calls, 1))]
    folder = TemporaryDirectory()
    text = "##fileformat=VCFv4.3\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)
    Path(folder.name, "sites.vcf").write_text(text)
    return lambda: witness.read(Path(folder.name, "sites.vcf")).codes.shape


def verifying(rows: int) -> Work:
    cls, folder = witness.ConceptClass(census(rows)), TemporaryDirectory()
    witness.write_results(witness.solve_all(cls), Path(folder.name, "results.json"))
    return lambda: witness.verify(cls, Path(folder.name, "results.json")).results


def public(function: Callable[..., witness.Result], file: str, **reading: object) -> Work:
    """Solve the panel or the cover of a public file, without the time to read it."""
    with warnings.catch_warnings(action="ignore"):
        table = witness.read(DATA / file, **reading)
    return lambda: function(table, skip_inseparable=True, workers=1).cost


def covering(sets: int, columns: int, size: int) -> Work:
    members, _ = random_cover(sets, columns, size, highest_cost=1)
    return lambda: witness.hitting_set(members, workers=1).cost


def measuring(build: Callable[[], witness.ConceptClass], name: str) -> Work:
    cls = build()
    return lambda: witness.dimensions(cls.replace(), [name], workers=1)[name].value


def listing(function: Callable[..., witness.Witnesses], table: np.ndarray, *target: int, **options) -> Work:
    return lambda: len(function(witness.ConceptClass(table), *target, workers=1, **options))


def teaching(function: Callable[..., witness.Result], *arguments: object) -> Work:
    return lambda: function(*arguments, workers=1).cost


ON_PUBLIC_DATA: dict[str, Callable[[], Work]] = {
    "panel of mushroom": partial(public, witness.panel, "tables/mushroom.arff", ignore_column="class"),
    "panel of apples": partial(
        public, witness.panel, "tables/AppleGenotypes.csv", transpose=True, missing=["-1", "T/C", "C/G"]
    ),
    "panel of morphobank-X29171": partial(public, witness.panel, "tables/morphobank-X29171.nex"),
    **{
        f"cover {file}": partial(public, witness.cover, f"covers/{file}")
        for file in ("scp41.txt", "scpb1.txt", "stein45.hgr", "exact_004.hgr", "exact_043.hgr")
    },
}
PIECES: dict[str, Callable[[], Work]] = {
    **{name: partial(of_suite, name) for name in WORKLOADS},
    ONE_TARGET: partial(of_random, 4000, 100, 1),
    TWO_CORES: partial(of_random, 4000, 100, 1, workers=2),
    "random-600x60 with costs, 20 targets": with_costs,
    "random-200x40 with redundancy 2, 20 targets": partial(of_random, 200, 40, 20, redundancy=2),
    "random-100000x32, one target": partial(of_random, 100_000, 32, 1),
    "random-150x1500, 5 targets": partial(of_random, 150, 1500, 5),
    "random-1000x10000 with 2% ones, 20 targets": partial(of_random, 1000, 10_000, 20, 0.02),
    "certificates for 22 targets of regular-3": writing_certificates,
    "reading 100000x32 bits": partial(reading, 100_000, 32, range(2)),
    "reading 100000x32 numbers": partial(reading, 100_000, 32, range(12)),
    "reading 100000x32 words": partial(reading, 100_000, 32, _WORDS),
    "reading 100x30000 words": partial(reading, 100, 30_000, _WORDS),
    "reading 10000x20 decimals": partial(reading, 10_000, 20, [n / 1024 for n in range(100_000)]),
    "reading a VCF of 1000x10000": partial(reading_vcf, 1000, 10_000),
    "reading a VCF of 8x200000": partial(reading_vcf, 8, 200_000),
    "census of 20,000 rows": lambda: solving(witness.ConceptClass(census(20_000))),
    "verifying its results": partial(verifying, 20_000),
    "cover of 500 pairs in 150": partial(covering, 500, 150, 2),
    "cover of 200 sets of 5 in 80": partial(covering, 200, 80, 5),
    "listing the witnesses of random-500x80": lambda: listing(witness.witnesses, random_matrix(500, 80), 0),
    "listing the keys of a census": lambda: listing(witness.panels, census(10_000), minimal=True),
    **{
        f"{name} of monomials-6": partial(measuring, partial(families.monomials, 6), name)
        for name in ("rtd", "nctd", "vc", "littlestone", "query_depth")
    },
    "teaching a language of five states": partial(teaching, regular.teach, ".*abba"),
    "teaching a Latin square of order 6": lambda: teaching(
        witness.solve, families.latin_squares(6), [(row + at) % 6 + 1 for row in range(6) for at in range(6)]
    ),
    **ON_PUBLIC_DATA,
}


def main(name: str) -> None:
    """Do the work once for each line of input, and print its time and its answer."""
    work, clock = PIECES[name](), time.perf_counter if name == TWO_CORES else time.process_time
    for _ in sys.stdin:
        began = clock()
        answer = work()
        print(json.dumps([clock() - began, answer]), flush=True)
