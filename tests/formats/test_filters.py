"""Filters on samples and sites, the warning about failed samples, and costs from a file."""

import json
import random
from collections import Counter
from fractions import Fraction

import pytest

import witness
from tests.formats.test_genotypes import vcf
from witness import InputError

SAMPLES = [f"s{number}" for number in range(10)]


def passing(calls, sample_rate, rate, maf, heterozygosity):
    """The samples and the sites that pass, and how many sites each filter is the first to fail."""
    samples = [
        s for s in range(1, 10) if sum(site[s] is not None for site in calls) >= sample_rate * len(calls)
    ]
    kept, removed = [], Counter()
    for number, site in enumerate(calls, start=1):
        called = [site[sample] for sample in samples if site[sample]]
        minor = [0, 0, *sorted(Counter("".join(called)).values())][-2]
        fails = {
            "--min-call-rate": len(called) < rate * len(samples),
            "--min-maf": minor < maf * max(1, 2 * len(called)),
            "--max-heterozygosity": sum(a != b for a, b in called) > heterozygosity * len(called),
        }
        first = next((flag for flag, failed in fails.items() if failed), None)
        removed[first] += 1
        kept += [f"7:{number}"] * (first is None)
    return [SAMPLES[sample] for sample in samples], kept, removed


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["t.vcf", "t.csv"])
def test_filters_agree_with_their_definitions(load_text, monkeypatch, seed, name):
    monkeypatch.setattr("witness.formats.bio.sites._CHARACTERS_PER_BLOCK", 200)
    monkeypatch.setattr("witness.formats.bio.sites._CHARACTERS_PER_SITE", 0)
    chance = random.Random(seed)
    calls = [
        [
            None if chance.random() < s / 20 else "".join(chance.choices("012", [5, 2, 1], k=2))
            for s in range(10)
        ]
        for _ in range(60)
    ]
    bounds = [
        Fraction(chance.choice(x)) for x in (["0", "0.7"], ["3/4", "0.8"], ["0.1", "1/4"], ["1/2", "0.6"])
    ]
    texts = [["/".join(call or "..") for call in site] for site in calls]
    text, options = vcf(*map(" ".join, texts), samples=" ".join(SAMPLES)), {}
    if name == "t.csv":
        lines = [["name", *(f"7:{n}" for n in range(1, 61))], *zip(SAMPLES, *texts, strict=True)]
        text, options = "\n".join(map(",".join, lines)), {"cells": "genotypes"}
    keys = ("min_sample_call_rate", "min_call_rate", "min_maf", "max_heterozygosity")
    cls, summary, _ = load_text(
        text, name, ignore_row="s0", **options, **dict(zip(keys, bounds, strict=True))
    )
    samples, sites, removed = passing(calls, *bounds)
    assert (list(cls.concepts), list(cls.instances)) == (samples, sites)
    assert f"--min-sample-call-rate left out {9 - len(samples)} sample" in summary
    assert all(f"{flag} left out {count} site" in summary for flag, count in removed.items() if flag)
    whole = load_text(text, name, **options).table
    assert all(cls.row(s) == tuple(whole.row(s)[whole.column(site)] for site in sites) for s in samples)


def test_dosages_count_the_copies_of_an_allele(load_text):
    text = "name,a,b,c\np,0,1,0\nq,0,1,2\nr,0,1,0\ns,1,2,2\n"
    assert load_text(text, min_maf=0.25).table.instances == ("b", "c")
    assert load_text(text, max_heterozygosity="25%").table.instances == ("a", "c")


@pytest.mark.parametrize("calls", ["AA AG GG", "0/0 0/1 1/1", "A:A A:G G:G"])
def test_a_table_of_calls_needs_no_option_to_be_filtered(load_text, calls):
    text = "concept,a,b\np,{0},{1}\nq,{2},{1}\nr,{2},{0}\n".format(*calls.split())
    assert load_text(text, min_maf="1/3", max_heterozygosity=0.5).table.instances == ("a",)


def test_only_what_passes_counts_towards_the_limits(load_text, monkeypatch):
    monkeypatch.setattr("witness.model.limits.MAX_CELLS", 100)
    text = vcf(*["0/0 0/0 0/0"] * 100, "0/0 0/1 1/1")
    assert load_text(text, "t.vcf", min_maf=0.1, min_sample_call_rate=1).table.instances == ("7:101",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_call_rate": 90}, "a share from 0 to 1"),
        ({"min_maf": 0.6}, "from 0 to 0.5"),
        ({"min_maf": 0.1}, "is for genotypes"),
        ({"min_call_rate": 1}, "No column is left: --min-call-rate left out 2 columns"),
        ({"min_sample_call_rate": 0.6}, "leaves no row: the best has 0.5"),
    ],
)
def test_a_filter_that_cannot_apply_is_refused(load_text, options, message):
    with pytest.raises(InputError, match=message):
        load_text("name,a,b\np,red,\nq,,blue\n", **options)


def test_a_saved_result_records_its_filters_and_options_may_name_what_they_removed(cli, tmp_path):
    table, saved, costs = tmp_path / "t.vcf", tmp_path / "r.json", tmp_path / "costs.txt"
    table.write_text(vcf("0/0 0/1 1/1", "0/0 0/0 1/1", "0/0 1/1 1/1"))
    costs.write_text("7:1 1\n7:2 2\n7:3 4\n")
    options = [
        "--max-heterozygosity",
        "0.1",
        "--cost-file",
        costs,
        "--forbid",
        "7:1",
        "--ignore-column",
        "7:1",
    ]
    assert cli("panel", table, *options, "--save", saved).status == 0
    document = json.loads(saved.read_text())
    assert (document["question"]["max_heterozygosity"], document["results"][0]["cost"]) == ("0.1", 6)
    assert cli("verify", table, saved, "--recheck").status == 0


def test_failed_samples_are_named_with_a_filter_that_removes_just_them(load_text):
    chance = random.Random(0)
    lost = [0.02] * 7 + [0.1, 0.6, 0.9]
    sites = [
        " ".join("./." if chance.random() < x else chance.choice(["0/0", "1/1"]) for x in lost)
        for _ in range(80)
    ]
    text = vcf(*sites, samples=" ".join(SAMPLES))
    (warning,) = load_text(text, "t.vcf").warnings
    assert "2 samples may have failed" in warning
    assert "'s9', 's8'." in warning
    cls, _, warnings = load_text(text, "t.vcf", min_sample_call_rate=warning.split()[-1].rstrip("."))
    assert (list(cls.concepts), warnings) == (SAMPLES[:8], ())


@pytest.mark.parametrize(
    "costs",
    [
        "3,2.5\n1,4\n",
        "test\tseconds\n1\t4\n\n3\t2.5\n",
        "Prices for 2024\n\nelement;price;\n1;4;\n3;2,5;\n",
        "element,maker,Cost\n1,a,4\n3,b,5/2\n",
        "1  4\n3  2.5\n",
        "cost,element\n4,1\n2.5,3\n",
    ],
)
def test_costs_come_from_a_second_file(load_text, tmp_path, costs):
    (path := tmp_path / "costs.csv").write_text(costs)
    for text, name in (("p hs 3 1\n1 3\n", "t.hgr"), ("concept,1,2,3\np,1,0,1\n", "t.csv")):
        table, summary, _ = load_text(text, name, cost_file=path)
        assert (table.costs, witness.cover(table).cost) == ((4, 1, 2.5), 2.5)
        assert "the cost is 1 for 1 instance that it lacks ('2')" in summary


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("a,1\nbb,2\n", "no instance 'bb'. Did you mean 'b'"),
        ("a,1\na,2\n", "Line 2 gives 'a' a second cost"),
        ("a,free\nb,2\n", "cost on line 1 is 'free'"),
        ("a,1\nb,\n", "cost on line 2 is empty"),
        ("a,-1\n", "at least 0"),
        ("a,1,2\nb,1,2\n", "Line 1 has more than"),
        ("name,cost\n", "no costs"),
    ],
)
def test_a_bad_file_of_costs_is_refused(load_text, tmp_path, costs, message):
    (path := tmp_path / "costs.csv").write_text(costs)
    with pytest.raises(InputError, match=f"--cost-file .*{message}"):
        load_text("concept,a,b\np,1,0\n", cost_file=path)
