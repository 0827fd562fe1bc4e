"""How the cells of a column are read: settled by convention, stopped on, or left as they are."""

import random
import re
import shlex

import pandas
import pytest

import witness
from tests.formats.views import rows
from witness import InputError, Range
from witness.formats import load
from witness.formats.conventions.table import CellReader


def column(cells, separator=",", beside=True):
    """A table with these cells, parted by ~, in its column x. Its column y shows that it is no genotypes."""
    lines = [["name", "x", "y"]]
    lines += ([f"r{at}", f'"{cell}"', "big"] for at, cell in enumerate(cells.split(" ~ ")))
    return "".join(separator.join(line[: 2 + beside]) + "\n" for line in lines)


def labels(loaded):
    return [row[0] for row in rows(loaded.table).values()]


def pattern(loaded):
    """The labels as letters in order of appearance, with ? for an unknown one."""
    letters = {None: "?"}
    return "".join(letters.setdefault(label, chr(96 + len(letters))) for label in labels(loaded))


def cures(message):
    """Each option that a message offers, as keywords."""
    found = []
    for text in re.findall(r"(?:give|or) (--.*?)(?=; | or --|\.$)", message, re.MULTILINE):
        flag, *values = shlex.split(re.sub(r"^(--[a-z-]+)=", r"\1 ", text))
        found.append({flag[2:].replace("-", "_"): values[0] if len(values) == 1 else values or True})
    return found


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2.5 ~ 2.50 ~ +2.5 ~ 25e-1 ~ 2,5 ~ 2.500 ~ 3.10", [2.5] * 6 + [3.1]),
        ("-1 ~ −1 ~ –1.0 ~ .5 ~ 0.5 ~ -0.0 ~ 0", [-1] * 3 + [0.5] * 2 + [0] * 2),
        ("1200 ~ 1,200 ~ 1 200 ~ 1'200 ~ 1.2E3 ~ 1,200.00 ~ \uff11\uff12\uff10\uff10", [1200] * 7),
        ("red ~ Red ~ Red ~ RED ~ \uff52\uff45\uff44 ~ blue", ["Red"] * 5 + ["blue"]),
        ("dark  red ~ dark red ~ dark red ~ dark\xa0red ~ Dark-Red ~ dark red\u200b", ["dark red"] * 6),
        ("long ~ long. ~ 'long' ~ **long** ~ Long;", ["long"] * 5),
        ("café ~ cafe\u0301 ~ CAFÉ ~ cafe", ["café"] * 3 + ["cafe"]),
        ("yes ~ Y ~ yes ~ no ~ N ~ n ~ no", ["yes"] * 3 + ["no"] * 4),
        ("y ~ Y ~ N ~ n", ["y", "y", "N", "N"]),
        ("TRUE ~ true ~ T ~ False ~ 0", [1, 1, 1, 0, 0]),
        ("male ~ M ~ Female ~ f", ["male", "male", "Female", "Female"]),
        ("2024-03-05 ~ 5 Mar 2024 ~ March 5, 2024 ~ 05.03.2024 ~ 2024/3/5 ~ 5-Mar-24", ["2024-03-05"] * 6),
        ("2024-03-05 ~ 2024-03-05 00:00:00 ~ 20240305", ["2024-03-05"] * 3),
        ("2024-03-05 ~ 05/03/2024 ~ 25/03/2024", ["2024-03-05", "2024-03-05", "25/03/2024"]),
        ("03/05/2024 ~ 3/5/2024 ~ 05/03/2024", ["03/05/2024", "03/05/2024", "05/03/2024"]),
        ("14:30 ~ 2:30 PM ~ 14:30:00 ~ 2:30", ["14:30"] * 3 + ["2:30"]),
        ("red ~ NA ~ N/A ~ #N/A ~ null ~ NULL ~ n.d. ~ n/a ~ #DIV/0!", ["red"] + [None] * 8),
        ("3 ~ - ~ . ~ — ~ NA ~ LNF", [3] + [None] * 5),
        ("AA ~ AG ~ NA", ["AA", "AG", None]),
        ("5 Mar ~ March 5 ~ 05-Mar", ["5 Mar"] * 3),
        ("M ~ F ~ NA", ["M", "F", None]),
        ("lc ~ nt ~ NA", ["lc", "nt", None]),
        ("2.5 cm ~ 2.50cm ~ 2,5 CM ~ 2.5 mm", ["2.5 cm"] * 3 + ["2.5 mm"]),
        ("$1,200 ~ $1200.00 ~ 50% ~ 50.0 %", ["$1,200", "$1,200", "50%", "50%"]),
        ("10-19 ~ 10–19 ~ 10 to 19 ~ 20-29", ["10-19"] * 3 + ["20-29"]),
        ("USA ~ U.S.A. ~ U. S. A. ~ u.s.a. ~ U.K.", ["USA"] * 4 + ["U.K."]),
        ("PhD ~ Ph.D. ~ E. coli ~ E coli", ["PhD"] * 2 + ["E. coli"] * 2),
        ("St. Louis ~ St Louis ~ st.louis", ["St. Louis"] * 3),
        ("B.Sc. ~ B.sc. ~ B.SC ~ BSc", ["B.Sc."] * 4),
        ("Acme, Inc. ~ Acme, Inc ~ Dover, D.E. ~ Dover, DE", ["Acme, Inc."] * 2 + ["Dover, D.E."] * 2),
        ("U.S.A ~ U.S.A. ~ USA", ["U.S.A"] * 3),
        ("C. Han ~ Chan ~ A B ~ AB ~ A.B.", ["C. Han", "Chan", "A B", "AB", "AB"]),
        ("2024-11-01 ~ 1 de nov. de 2024 ~ 1er nov. 2024 ~ 1° novembre 2024", ["2024-11-01"] * 4),
        ("2024-05-05 ~ 05MAI2024 ~ 5.Mai.2024 ~ 5th of May 2024", ["2024-05-05"] * 4),
        ("ann.lee ~ annlee ~ k.a. ~ KA ~ A.1.1 ~ A.2", ["ann.lee", "annlee", None, "KA", "A.1.1", "A.2"]),
        ("2024-03-05 ~ 5 mars 2024 ~ 5. März 2024 ~ 5 de marzo de 2024 ~ 05-mrt-24", ["2024-03-05"] * 5),
        ("2024-08-01 ~ 1er août 2024 ~ 1 AGO 2024 ~ 1 juil. 2024", ["2024-08-01"] * 3 + ["1 juil. 2024"]),
        ("usa ~ USA ~ uk ~ UK", ["usa", "usa", "uk", "uk"]),
        ("present ~ + ~ absent ~ -", ["present", "present", "absent", "absent"]),
        ("red ~ not known ~ Not applicable ~ not measured ~ k.A.", ["red"] + [None] * 4),
        ("3 ~ TBD ~ unk", [3, None, None]),
        ("2024-03-05 ~ 0000-00-00", ["2024-03-05", None]),
    ],
)
def test_convention_settles(load_text, cells, expected):
    loaded = load_text(column(cells))
    assert labels(loaded) == expected
    assert re.search("is read as|(is|are) unknown", loaded.summary)
    assert rows(witness.read(pandas.DataFrame({"x": cells.split(" ~ ")}), read_as="decimal-point")) == {
        f"c{at}": (label,) for at, label in enumerate(expected, start=1)
    }


@pytest.mark.parametrize(
    "cells",
    [
        "Hispanic or Latino ~ Not Hispanic or Latino",
        "bachelor or higher ~ master or higher ~ none",
        "1 ~ 2 ~ -8",
        "Pass ~ Fail ~ NC",
        " ~ ".join(["Serbia", "Montenegro", "Serbia and Montenegro", *(f"Land{at}" for at in range(60))]),
    ],
)
def test_ordinary_labels_that_resemble_lists_or_codes_stay_as_they_are(load_text, cells):
    assert list(map(str, labels(load_text(column(cells))))) == cells.split(" ~ ")


def test_a_doubt_about_an_abbreviation_quotes_it(load_text):
    with pytest.raises(InputError, match="'y' may be the same as 'yes'"):
        load_text(column("yes ~ Yes ~ y ~ maybe"))


def test_among_calls_of_one_letter_n_and_a_dash_are_unknown(load_text):
    text = "name,x,y,tall\na,A,C,Y\nb,N,T,N\nc,G,-,Y\n"
    assert rows(load_text(text).table) == {"a": ("A", "C", "Y"), "b": (None, "T", "N"), "c": ("G", None, "Y")}
    assert load_text(text, known="-").table.row("c") == ("G", "-", "Y")
    assert load_text(text, known="-").table.row("b") == (None, "T", "N")
    assert pattern(load_text(column("A ~ H ~ B ~ -"))) == "abc?"
    assert pattern(load_text(column("A ~ C ~ G ~ T ~ E ~ N"))) == "abcdef"  # amino acids


def test_a_column_of_very_many_words_keeps_its_conventions(load_text):
    names = " ~ ".join(f"Smith{at}, Ann" for at in range(5_100))
    assert labels(load_text(column(f"{names} ~ NA ~ -")))[-3:] == ["Smith5099, Ann", None, "-"]
    assert labels(load_text(column(f"{names} ~ SMITH7,ANN")))[-1] == "Smith7, Ann"


def test_the_summary_says_what_was_done(load_text):
    summary = load_text(column("NA ~ Red ~ NA ~ red ~ Red ~ NA")).summary
    assert summary.endswith("3 unknown cells; 3 cells 'NA' are unknown; 'red' is read as 'Red'.")


def test_each_column_has_its_own_reading(load_text):
    text = "name,x,y,z\na,Red,red,-\nb,Red,red,+\nc,red,Red,-\n"
    assert list(rows(load_text(text).table).values())[2] == ("Red", "red", "-")
    text = "name,x,y\na,-,-\nb,3,+\n"
    assert rows(load_text(text).table) == {"a": (None, "-"), "b": (3, "+")}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("0/1 ~ 1|0 ~ ./. ~ 1/1", "aa?b"),
        ("0/1 ~ 1/0", "aa"),
        ("AG ~ AA ~ No Call ~ FAIL", "ab??"),
        ("AG ~ GA ~ AA ~ NN ~ --", "aab??"),
        ("152/156 ~ 156/152 ~ 152/152 ~ NA", "aab?"),
    ],
)
def test_a_whole_table_of_calls_is_genotypes(load_text, cells, expected):
    loaded = load_text(column(cells, beside=False))
    assert (pattern(loaded), "the cells are genotypes" in loaded.summary) == (expected, True)


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        ("A ~ a ~ B", {"aab", "abc"}),
        ("AA ~ Aa ~ aa", {"aaa", "abc"}),
        ("yes ~ no ~ -", {"ab?", "abc"}),
        ("1 ~ 2 ~ 3 ~ -1", {"abc?", "abcd"}),
        ("5 mg ~ 5 Mg", {"aa", "ab"}),
        ("Co ~ CO", {"aa", "ab"}),
        ("Co ~ C.O.", {"aa", "ab"}),
        ('red ~ "" ~ blue', {"a?b", "abc"}),
        ("3 ~ 〃 ~ 4", {"a?b", "abc"}),
        ("Red ~ Ditto ~ Blue", {"a?b", "abc"}),
        ("red ~ ditto ~ same as above", {"a??", "abc"}),
        ("red ~ -do-", {"a?", "ab"}),
        ("5 mM ~ 5 mm", {"aa", "ab"}),
        ("007 ~ 7 ~ 8", {"aab", "abc"}),
        ("1.10 ~ 1.1 ~ 1.2.3", {"aab", "abc"}),
        ("07 ~ 007", {"aa", "ab"}),
        ("5 ~ 5 cm ~ 6", {"aab", "abc"}),
        ("50% ~ 0.5", {"aa", "ab"}),
        ("1/2 ~ 0.5", {"aa", "ab"}),
        ("yes ~ Y ~ maybe ~ YES", {"aaba", "abca", "abcd"}),
        ("03/05/2024 ~ 2024-03-05 ~ 2024-05-03", {"aab", "aba", "abc"}),
        ("03/05/2024 ~ 5 Mar 2024", {"aa", "ab"}),
        ("EU ~ AS ~ NA", {"ab?", "abc"}),
        ("K ~ Cl ~ Na", {"ab?", "abc"}),
        ("Trat ~ Nan", {"a?", "ab"}),
        ("0 ~ 3 ~ -9", {"ab?", "abc"}),
        ("1 ~ 2 ~ -999.0", {"ab?", "abc"}),
        ("1 ~ 2 ~ 3 ~ 999", {"abc?", "abcd"}),
        ("0 ~ 1 ~ 2 ~ -1", {"abc?", "abcd"}),
        ("3 ~ 7 ~ >5", {"ab?", "abc"}),
        ("red ~ red?", {"a?", "ab"}),
        ("A/G ~ G/A", {"aa", "ab"}),
        ("AG ~ GA", {"aa", "ab"}),
        ("0/1 ~ 1|0 ~ 0/0", {"aab", "abc"}),
        ("AA ~ GG ~ NN", {"ab?", "abc"}),
        ("AA ~ GG ~ Undetermined", {"ab?", "abc"}),
        ("AA ~ AG ~ 00", {"ab?", "abc"}),
        ("AA ~ AG ~ 0", {"ab?", "abc"}),
        ("AA ~ AG ~ XX", {"ab?", "abc"}),
        ("1 ~ 2 ~ -8 ~ -9", {"ab??", "abcd"}),
        ("1 ~ 2 ~ 98 ~ 99", {"ab??", "abcd"}),
        ("1 ~ 2 ~ -88", {"ab?", "abc"}),
        ("INF-7 ~ 7 ~ 9", {"aab", "abc"}),
        ("red/white ~ white/red", {"aa", "ab"}),
    ],
)
def test_two_plausible_readings_stop_the_run_and_each_has_its_option(load_text, cells, readings):
    with pytest.raises(InputError, match=r"In column 'x', row 'r\d' \(line \d\)") as stop:
        load_text(column(cells))
    found = [pattern(load_text(column(cells), **options)) for options in cures(str(stop.value))]
    assert set(found) == readings
    assert len(set(found[:-1])) > 1  # without --cells labels, which comes last


def test_a_token_with_full_stops_stands_for_its_other_spellings(load_text):
    assert pattern(load_text(column("red ~ N.R. ~ n. r ~ blue"), missing="n.r.")) == "a??b"
    assert pattern(load_text(column("red ~ N.A. ~ n.a"), known="n.a.")) == "abb"


def test_ditto_is_a_name_among_many_names(load_text):
    names = ["Ditto", *(f"Zo{one}{other}" for one in "bcdfghklmnp" for other in "aeiouyrstw")]
    assert labels(load_text(column(" ~ ".join(names)))) == names


@pytest.mark.parametrize(
    "cells",
    [
        "red/white ~ red",
        "USA/UK ~ U.S.A.",
        "dark red/white ~ dark-red",
        "Red or white ~ White ~ blue",
        "red/white ~ red/blue ~ green",
        "red, white ~ red ~ white",
        "red;white ~ red",
        "+/- ~ + ~ -",
        "red and white ~ red ~ white",
        "red (rarely white) ~ red ~ white",
        "10/20 ~ 10 ~ 20",
        "{01} ~ 0 ~ 2",
        "(0,1) ~ 0 ~ 1",
        "(12) ~ 1 ~ 0",
        "0/1 ~ 0 ~ 1",
        "0&1 ~ 1",
        "1,2 ~ 1 ~ 2",
        "3-5 ~ 4 ~ n/a",
        "3-5 ~ 4-6",
        "1.5–2.5 mm ~ 2–3 mm",
        "800-1200 ~ 900-1500",
    ],
)
def test_several_states_stop_the_run_where_they_would_overlap(load_text, cells):
    with pytest.raises(InputError, match=r"(?s)--cells sets.*--cells labels"):
        load_text(column(cells))
    as_sets, plain = (
        ({"cells": "sets"}, {"read_as": "x=sets"}),
        ({"cells": "labels"}, {"read_as": "x=distinct"}),
    )
    for options in (*as_sets, *plain):
        cls = load_text(column(cells), **options).table.subclass(["r0", "r1"])
        assert witness.solve(cls, "r0").status == ("infeasible" if options in as_sets else "optimal")


def test_a_number_that_may_have_thousands_stops_the_run_only_where_that_matters(load_text):
    with pytest.raises(InputError, match=r"x=decimal-point.*x=decimal-comma"):
        load_text(column("1.500 ~ 1500", ";"))
    assert pattern(load_text(column("1.500 ~ 1500", ";"), read_as={"x": "decimal-comma"})) == "aa"
    assert pattern(load_text(column("1.500 ~ 900", ";"))) == "ab"
    assert labels(load_text(column("1.000 ~ 1 ~ 2,5", ";"))) == [1000, 1, 2.5]


@pytest.mark.parametrize("cost", ["1.500", "1,500"])
def test_a_cost_that_may_have_thousands_stops_the_run(load_text, cost):
    text = f"name;x;y\na;0;1\nb;1;1\nprice;{cost};900\n"
    with pytest.raises(InputError, match=r"cost of column 'x' .* may be 1500 or 1\.500"):
        load_text(text, cost_row="price")
    marks = ("price=decimal-point", "price=decimal-comma")
    assert {load_text(text, cost_row="price", read_as=mark).table.costs[0] for mark in marks} == {1.5, 1500}


@pytest.mark.parametrize(
    "cells",
    [
        "None ~ absent ~ none of these ~ red",
        "None ~ 1 ~ 2",
        "+ ~ - ~ ++",
        "007 ~ 008 ~ 12",
        "10² ~ 102",
        "1E5 ~ 2E3 ~ B7",
        "Y ~ T ~ N ~ F",
        "2024-01-02 ~ 2024-01-05 ~ 2023-12-31",
        "01/02/2024 ~ 02/01/2024 ~ 1/1/2024 ~ 2023-05-06",
        "2024-01 ~ 2024-02",
        "01-05 ~ 02-07",
        "2019/20 ~ 2020/21",
        "1/2 ~ 1/4 ~ 3/4 ~ 1 ~ 2",
        "0 ~ 1/2 ~ 1",
        "3/5 ~ 5/5 ~ 0/5",
        "120/80 ~ 130/85 ~ 110/70",
        "555-1234 ~ 555-9876 ~ 212-555-0100",
        "555-1234 ~ 556-9876",
        "12345-6789 ~ 02134-1000",
        "192.168.100.200 ~ 10.0.0.1",
        "2-1 ~ 0-3 ~ 1-2 ~ 1-1",
        "0-9 ~ 10-19 ~ 20-29 ~ 30+",
        "0-10 ~ 10-20 ~ 20-30",
        "<5 ~ 5 ~ 9",
        "CA ~ GA ~ CT ~ NC ~ TN",
        "AL ~ AK ~ AZ ~ CA ~ CO ~ ND ~ NY ~ OH ~ TX ~ UT ~ WA",
        "AA ~ AG ~ GG",
        "A ~ B ~ AB ~ O",
        "AAA ~ AA ~ A ~ BBB ~ BB ~ A*",
        "-1 ~ 0 ~ 1",
        "-2 ~ -1 ~ 0 ~ 1 ~ 2",
        "-9 ~ -3 ~ 5",
        "40 ~ 75 ~ 99",
        "Europe/London ~ Europe/Paris ~ Asia/Tokyo",
        "text/html ~ text/plain",
        "Smith, Ann ~ Smith ~ Jones, Bob",
        "1,5 g. ~ 15 g. ~ 1 1/2 Oz. ~ 11/2 Oz.",
        "B.1.1.1 ~ B.1.11 ~ Fig. 1.1 ~ Fig. 11",
        "I.I ~ II ~ I.V ~ IV",
        "1gen01 ~ 01gen01",
        "R&D ~ Sales ~ M&A",
        "https://example.org/a ~ https://example.org/b",
        "(1,2) ~ (2,1) ~ (0,1)",
        "well-known ~ well ~ known ~ re-sign ~ resign",
    ],
)
def test_where_the_readings_agree_nothing_is_said(load_text, cells):
    loaded = load_text(column(cells))
    assert list(map(str, labels(loaded))) == cells.split(" ~ ")
    assert loaded.summary.endswith("no unknown cells.")


def test_one_message_lists_every_doubt(cli, tmp_path):
    text = "kind,case,count,colour\np,A,-9,red\np,a,2,red/white\nq,b,0,red\nr,b,1,red\nMean,,7,\n"
    (path := tmp_path / "t.csv").write_text(text)
    run = cli("solve", path)
    assert (run.status, run.out) == (2, "")
    for part in ("--name-column kind", "case=alike", "--missing -9", "'red/white'", "(line 3)"):
        assert part in run.err


@pytest.mark.parametrize(
    "options",
    [{"tolerance": 1}, {"cells": "sets"}, {"cells": "genotypes"}, {"read_as": "y=labels"}, {"known": "y=NA"}],
)
def test_an_option_switches_nothing_off_for_other_columns(load_text, options):
    assert pattern(load_text(column("usa ~ USA ~ NA ~ peru"), **options)) == "aa?b"
    with pytest.raises(InputError, match="may be the same as"):
        load_text(column("B ~ b"), **options)


def test_a_token_can_be_for_one_column(load_text):
    text = "name,region,size\na,NA,NA\nb,EU,3\nc,AS,4\n"
    with pytest.raises(InputError, match=r"--missing region=NA.*--known region=NA"):
        load_text(text)
    assert load_text(text, known="region=NA").table.row("a") == ("NA", None)
    assert load_text(text, known="NA", missing="size=NA").table.row("a") == ("NA", None)


def test_the_no_call_of_a_table_of_dosages_is_doubted_in_every_column(load_text):
    with pytest.raises(InputError, match=r"So it is in column 'y'.*--missing -1;"):
        load_text("name,x,y\na,-1,-1\nb,0,0\nc,1,1\nd,2,1\n")


def test_states_and_groups_are_spelt_alike_too(load_text):
    assert labels(load_text(column("red/White ~ white ~ WHITE ~ white"), cells="sets"))[0] == {"red", "white"}
    assert load_text(column("Crow ~ crow ~ crow"), group_column="x").table.groups == ("crow",) * 3
    with pytest.raises(InputError, match=r"group 'a' .* may be the same as 'A'"):
        load_text(column("A ~ a"), group_column="x")
    with pytest.raises(InputError, match=r"group of row 'r1' .* is unknown.*--known NA"):
        load_text(column("crow ~ NA"), group_column="x")
    with pytest.raises(InputError, match=r"group of row 'r1' .* Fill it in.*--known ditto"):
        load_text(column("crow ~ ditto"), group_column="x")
    assert load_text(column("crow ~ ditto"), group_column="x", known="ditto").table.groups[1] == "ditto"
    with pytest.raises(InputError, match="may stand for the cell above"):
        load_text(column("red/white ~ -//-"), cells="sets")


@pytest.mark.parametrize("options", [{"cells": "labels"}, {"literal": True}, {"read_as": "x=labels"}])
def test_the_literal_reading_changes_and_stops_nothing(load_text, options):
    cells = "Red ~ red ~ NA ~ 2.50 ~ 2.5 ~ A ~ a ~ 007 ~ 7 ~ -9 ~ red/white ~ 3-5 ~ 4"
    assert list(map(str, labels(load_text(column(cells), **options)))) == cells.split(" ~ ")


def test_classes_and_typed_formats_stay_literal(load_text, tmp_path):
    cells = ["Red", "red", "NA", "2.50"]
    cls = witness.ConceptClass([[cell] for cell in cells])
    arff = "@attribute x {Red,red,NA,2.50}\n@data\n" + "\n".join(cells)
    assert labels(load_text(arff, "t.arff")) == cells
    for name in ("t.json", "t.npy"):
        witness.write(cls, tmp_path / name)
        assert labels(load(tmp_path / name, ignore_row=())) == cells


def test_an_arff_value_that_its_type_forbids(load_text):
    text = "@attribute x numeric\n@data\n1\nNA\n"
    assert labels(load_text(text, "t.arff")) == [1, None]
    with pytest.raises(InputError, match=r"--missing many.*--known many"):
        load_text(text + "many\n", "t.arff")
    with pytest.raises(InputError, match="a token is for all columns"):
        load_text(text, "t.arff", missing="x=1")


def test_true_sets_and_ranges_are_no_doubt():
    frame = pandas.DataFrame({"x": [frozenset({"Red", "blue"}), "red", "red"], "y": [Range(1, 3), 2, 2]})
    assert witness.read(frame).row("c1") == ({"red", "blue"}, Range(1, 3))


def test_any_cell_is_read_or_stopped_on_cleanly(load_text):
    chance = random.Random(0)
    pieces = [
        *"0112/|-,.({[)}]&: ?ANe%$<+",
        "..",
        " to ",
        "000",
        "INF-",
        "red",
        "²",
        "Mar",
        "2024",
        "99",
        "mm",
    ]
    for _ in range(400):
        cells = ["".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(6)]
        options = chance.choice([{}, {"cells": "sets"}, {"cells": "genotypes"}, {"tolerance": 1}])
        try:
            outcome = len(load_text(column(" ~ ".join(cells)), **options).table)
        except InputError as error:
            outcome = str(error)
        assert outcome == 6 or "different answers" in outcome


def test_the_glance_agrees_with_reading_every_column(load_text, monkeypatch):
    pool = "0 1 2 9 -1 -9 999 2.5 2.50 1.500 1,5 1500 007 7 NA - ? red Red blue. blue"
    pool += " yes Y TRUE T f A a AG GA NN 3-5"
    pool, chance = pool.split(), random.Random(0)

    def outcome(text, options):
        try:
            return rows(load_text(text, **options).table)
        except InputError as error:
            return str(error)

    for _ in range(150):
        columns = [chance.choices(chance.sample(pool, 3), k=4) for _ in range(3)]
        lines = [["name", "x", "y", "z"], *zip("pqrs", *columns, strict=True)]
        text = "".join(";".join(line) + "\n" for line in lines)
        options = chance.choice([{}, {}, {"cells": "sets"}, {"cells": "genotypes"}, {"tolerance": "x=1"}])
        with monkeypatch.context() as patch:
            patch.setattr(CellReader, "_needs_look", lambda _, tally, starts, *rest: starts >= 0)
            thorough = outcome(text, options)
        assert outcome(text, options) == thorough, (text, options)
