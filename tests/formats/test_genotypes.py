"""VCF, HapMap and genotypes in plain tables."""

import gzip
import random
from itertools import combinations

import pytest

import witness
from tests.formats.views import rows
from witness import InputError

COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
HAPMAP = "rs# alleles chrom pos strand assembly# center protLSID assayLSID panelLSID QCcode"


def vcf(*sites, samples="a b c", keys="GT"):
    lines = [f"7 {at} . A G,T . PASS . {keys} {calls}" for at, calls in enumerate(sites, start=1)]
    return "\n".join(["##fileformat=VCFv4.3", f"{COLUMNS} {samples}", *lines, ""]).replace(" ", "\t")


def hapmap(*sites):
    lines = [f"m{at} A/G 1 {at} + NA NA NA NA NA NA {calls}" for at, calls in enumerate(sites, start=1)]
    return "\n".join([f"{HAPMAP} a b c", *lines, ""]).replace(" ", "\t")


def test_a_vcf_has_a_concept_for_each_sample_and_ignores_phase_and_depth(load_text):
    text = vcf("0/1:9 1|0:12 1/1:3", "./.:0 0/.:1 .", "1:4 |2|1:4 1/0/1/1:8", "10/9 9|10:1 0/0", keys="GT:DP")
    cls, summary, warnings = load_text(text.replace("\t1\t.", "\t1\trs5"), "t.vcf")
    assert (cls.instances, warnings) == (("rs5", "7:2", "7:3", "7:4"), ())
    assert rows(cls) == {
        "a": ("0/1", None, "1/1", "9/10"),
        "b": ("0/1", None, "1/2", "9/10"),
        "c": ("1/1", None, "0/1/1/1", "0/0"),
    }
    assert "as VCF: 3 concepts × 4 instances" in summary


PLAIN = vcf("0/1 1/1 ./.", "0/0 0/0 1|0")
FORMS = {
    "t.vcf.gz": gzip.compress(PLAIN.encode()),
    "blocks.vcf.bgz": b"".join(gzip.compress(part.encode()) for part in (PLAIN[:70], PLAIN[70:], "")),
    "t.tsv": PLAIN,
    "unmarked.txt": PLAIN.partition("\n")[2],
    "windows.vcf": ("\ufeff" + PLAIN.replace("\n", "\r\n") + "\r\n").encode(),
    "wide.vcf": PLAIN.encode("utf-16"),
    "mac.vcf": PLAIN.replace("\n", "\r"),
    "spaces.vcf": PLAIN.replace("\t", "  ").rstrip(),
    "depth first.vcf": vcf("3:0/1 4:1/1 0", "1:0/0 1:0/0 9:1|0", keys="DP:GT"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_usual_form_of_a_vcf_gives_the_same_table(load_text, name):
    expected = {"a": ("0/1", "0/0"), "b": ("1/1", "0/0"), "c": (None, "0/1")}
    assert rows(load_text(FORMS[name], name).table) == expected


@pytest.mark.parametrize("seed", range(5))
def test_a_random_vcf_has_the_panel_that_brute_force_finds(load_text, monkeypatch, seed):
    monkeypatch.setattr("witness.formats.bio.sites._CHARACTERS_PER_BLOCK", 40)
    monkeypatch.setattr("witness.formats.bio.sites._CHARACTERS_PER_SITE", 0)
    chance = random.Random(seed)
    calls = [[chance.choices("001122.", k=chance.choice([2, 2, 3])) for _ in "abcdefg"] for _ in range(8)]
    sites = [
        " ".join(chance.choice("/|").join(call) + chance.choice(["", ":1"]) for call in x) for x in calls
    ]
    pairs = [
        {at for at, x in enumerate(calls) if "." not in x[a] + x[b] and sorted(x[a]) != sorted(x[b])}
        for a, b in combinations(range(7), 2)
    ]
    least = next(
        size
        for size in range(9)
        if any(all(pair & set(panel) for pair in pairs if pair) for panel in combinations(range(8), size))
    )
    cls = load_text(vcf(*sites, samples="a b c d e f g", keys="GT:DP"), "t.vcf").table
    assert witness.panel(cls, skip_inseparable=True).size == least


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (vcf("0/1 1/1"), "t.vcf", r"Line 3 \('7:1'\) has 2 calls for 3 samples"),
        (vcf("0/0 0/0 0/0", "0/1 het 1/1"), "t.vcf", "Line 4 has 'het' for the sample 'b'"),
        (vcf("0/1 1/1 0/")[:-1], "t.vcf", "Line 3 has '0/' for the sample 'c'"),
        (vcf(samples=""), "t.vcf", "names no samples"),
        (vcf(), "t.vcf", "no sites"),
        (vcf("1 2 3", keys="DP"), "t.vcf", "No site has GT"),
        (PLAIN + PLAIN, "t.vcf", "Line 5 is '##fileformat"),
        ("name,x\na,1\n", "t.vcf", "where the header belongs"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "t.vcf.gz", "cut short"),
        (hapmap("AA GG"), "t.hmp.txt", "has 2 calls for 3 samples"),
        (hapmap("AA 0.5 GG"), "t.hmp.txt", "Line 2 has '0.5' for the sample 'b'"),
        ("rs#\talleles\ta\tb\nm\tA/G\tAA\tGG\n", "t.hmp.txt", "11 columns"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused_with_its_place(load_text, content, name, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        load_text(content, name)


def test_a_stream_is_limited_by_its_cells_and_lines_and_not_by_its_bytes(load_text, monkeypatch):
    monkeypatch.setattr("witness.formats.files.MAX_BYTES", 10_000)
    content = gzip.compress(vcf(*[f"0/1:{'7' * 3000} 0/0 1/1"] * 500, keys="GT:X").encode())
    assert load_text(content, "t.vcf.gz").table.codes.shape == (3, 500)
    with monkeypatch.context() as patch:
        patch.setattr("witness.model.limits.MAX_CELLS", 1000)
        with pytest.raises(InputError, match="limits are"):
            load_text(content, "t.vcf.gz")
    monkeypatch.setattr("witness.formats.source.MAX_LINE", 2_000_000)
    with pytest.raises(InputError, match="Line 3 has over 2,000,000 characters"):
        load_text(gzip.compress(vcf("0" * 3_000_000).encode()), "t.vcf.gz")


@pytest.mark.parametrize("separator", ["\t", " ", ",", ";"])
@pytest.mark.parametrize("name", ["t.hmp.txt", "t.txt"])
def test_hapmap_calls_have_one_letter_or_two(load_text, name, separator):
    cls = load_text(hapmap("GA R NN", "AA A G/G", "N AN --").replace("\t", separator), name).table
    assert cls.instances == ("m1", "m2", "m3")
    assert rows(cls) == {"a": ("A/G", "A/A", None), "b": ("A/G", "A/A", None), "c": (None, "G/G", None)}


def test_hapmap_under_another_extension_is_read_unless_the_options_treat_it_as_a_table(load_text):
    text = hapmap("AA FAIL GA").replace("rs#", "rs")
    assert rows(load_text(text, "t.tsv").table) == {"a": ("A/A",), "b": (None,), "c": ("A/G",)}
    with pytest.raises(InputError, match="--format hapmap"):
        load_text(text, "t.tsv", transpose=True)


@pytest.mark.parametrize(
    ("spellings", "label"),
    [
        (["0/1", "1/0", "0|1", "1|0:35:4"], "0/1"),
        (["AG", "GA", "G/A", "A|G", "G:A", "G A", "ga", "a/G"], "A/G"),
        (["[A/G]", "[G/A]", "(G;A)", "G_A", "A-G"], "A/G"),
        (["Undetermined", "None", "[N/N]"], None),
        (["98/102", "102/98"], "98/102"),
        (["ABAA", "BAAA"], "A/A/A/B"),
        (["000/000", "152/000"], None),
        (["2", "2.0"], 2),
        (["INF-32", "32"], 32),
        (["./.", "0/.", ".|1", ".", "NN", "AN", "N", "--", "A-", "-1", "-1.0", "NA", "No Call", "LNF"], None),
    ],
)
def test_spellings_of_one_genotype(load_text, spellings, label):
    text = "name,m\n" + "".join(f"r{at},{cell}\n" for at, cell in enumerate(spellings))
    assert set(rows(load_text(text, cells="genotypes").table).values()) == {(label,)}


def test_known_and_missing_apply_to_genotypes(load_text):
    cls = load_text("name,m\na,MN\nb,NM\nc,TC\nd,C/T\n", cells="genotypes", known="N", missing="CT").table
    assert rows(cls) == {"a": ("M/N",), "b": ("M/N",), "c": (None,), "d": (None,)}


@pytest.mark.parametrize(
    "cells",
    [
        ("0", "T/C"),
        ("00", "AG"),
        ("0/0", "152/156"),
        ("Bad", "AG"),
        ("9", "2"),
        ("152/0", "152/156"),
    ],
)
def test_two_notations_in_one_column_stop_the_run(load_text, cells):
    with pytest.raises(InputError, match="is written in another way"):
        load_text("name,m\nr,{}\ns,{}\n".format(*cells), cells="genotypes")


@pytest.mark.parametrize("cells", [("A", "AA"), ("R", "GA"), ("01", "10"), ("152156", "156152")])
def test_two_usual_notations_for_one_call_agree(load_text, cells):
    cls = load_text("name,m\nr,{}\ns,{}\n".format(*cells), cells="genotypes").table
    assert cls.row("r") == cls.row("s") != (None,)


@pytest.mark.parametrize("letter", "ABTN")
def test_case_tells_alleles_apart_where_a_cell_has_both(load_text, letter):
    text = "name,m\np,{0}{0}\nq,{0}{1}\nr,{1}{0}\ns,{1}{1}\n".format(letter, letter.lower())
    loaded = load_text(text, cells="genotypes")
    (p,), (q,), (r,), (s,) = rows(loaded.table).values()
    assert (len({p, q, s, None}), q, list(loaded.warnings)) == (4, r, [])


def test_homozygotes_that_differ_only_in_case_are_one_only_among_bases(load_text):
    text = "name,m\np,AA\nq,aa\n"
    assert rows(load_text(text, cells="genotypes").table) == {"p": ("A/A",), "q": ("a/a",)}
    assert load_text(text + "r,GG\n", cells="genotypes").table.row("q") == ("A/A",)


def test_a_zero_among_letters_is_the_one_to_call_missing(load_text):
    with pytest.raises(InputError, match="--missing 0"):
        load_text("name,m\np,AA\nq,AG\nr,0\n", cells="genotypes")


@pytest.mark.parametrize("cells", [None, "genotypes"])
def test_a_vcf_is_known_by_its_header_alone(load_text, cells):
    text = vcf("0/1 1|0 ./.").partition("\n")[2]
    assert rows(load_text(text, "t.tsv", cells=cells).table) == {"a": ("0/1",), "b": ("0/1",), "c": (None,)}
    with pytest.raises(InputError, match="tabs"):
        load_text(text.replace("\t", ","), "t.csv", cells=cells)
