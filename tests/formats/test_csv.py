import csv
import io
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.views import rows
from witness import InputError
from witness.formats import load
from witness.formats.tables import rows as gathering

PLAIN = "name,size,café\nrobin,0,red\nemu,1,?\njay,1,blue\n"
ROWS = {"robin": (0, "red"), "emu": (1, None), "jay": (1, "blue")}
FORMS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", "   "),
    "padded": PLAIN.replace(",", " ,  "),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last newline": PLAIN.strip(),
    "blank lines": "\n" + PLAIN.replace("\n", "\n\n , ,\n"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}\n" for line in PLAIN.splitlines()),
    "title": "Birds of the garden\n\n" + PLAIN,
    "padded title": "Birds,,\n,,\n" + PLAIN,
    "title with a comma": "Birds, March 2024\n" + PLAIN.replace(",", ";"),
    "comments": "# made by hand, twice\n# v2\n" + PLAIN,
    "declared separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in PLAIN.splitlines()),
    "other spellings": "name,size,café\nrobin,FALSE,red\nemu,1.0,\njay,true,blue\n",
    "decimal commas": "name;size;café\nrobin;0,0;red\nemu;1,0;NaN\njay;1,00;blue\n",
    **{code: PLAIN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_usual_form_gives_the_same_table(load_text, form):
    cls, _, warnings = load_text(FORMS[form])
    assert (cls.instances, rows(cls), warnings) == (("size", "café"), ROWS, ())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("имя;цвет\nворона;чёрный\nснегирь;красный\nсиница;жёлтый\n", "cp1251"),  # noqa: RUF001
        ("名前;色\nからす;黒\nすずめ;茶色\n", "shift_jis"),
    ],
)
def test_other_scripts_are_detected_and_the_guess_is_reported(load_text, text, encoding):
    cls, summary, _ = load_text(text.encode(encoding))
    assert cls.concepts == tuple(line.split(";")[0] for line in text.splitlines()[1:])
    assert "not UTF-8" in summary


def test_the_summary_gives_the_shape_the_names_the_unknown_cells_and_the_title(load_text):
    assert load_text(FORMS["title"]).summary.endswith(
        "table.csv as CSV: 3 concepts × 2 instances; names from column 'name'; 1 unknown cell; "
        "header on line 3, below the title 'Birds of the garden'."
    )


def test_names_and_other_text_stay_as_typed(load_text):
    cls = load_text('name,1.0,true\nNA,007,x\n007,7,"a, ""b""\nc"\nnan,7,x\n1.0,7,x\n', cells="labels").table
    assert cls.instances == ("1.0", "true")
    assert rows(cls) == {"NA": ("007", "x"), "007": (7, 'a, "b"\nc'), "nan": (7, "x"), "1.0": (7, "x")}


@pytest.mark.parametrize("header", ["bird,a,b,", "name,,,", "a,b,c"])
def test_a_header_with_names_missing_is_not_taken_for_a_title(load_text, header):
    assert load_text(f"{header}\nrobin,r,g,b\nemu,x,y,z\njay,p,q,s\n").table.concepts == (
        "robin",
        "emu",
        "jay",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,a,b\nc1,0,1\n\nc2,1\n", r"Line 4 \('c2'\) has 2 cells, but the header on line 1 has 3"),
        ("name,a,b\nc1,0,1,1\nc2,1,1\n", "Line 2 .* has 4 cells"),
        ("name,a,b\nc1,x,y,z\n", "Line 2 .* has 4 cells"),
        ("name,a\nc1,0,1,1\nc2,1,0,1\nc3,1,1,1\n", "Line 2 .* has 4 cells"),
        ("name,a,b\n" + "c,0,1\n" * 99 + "d,0\n", "Line 101 "),
        ('name,a,b\nc1,0,"1\nc2,1,1\n', "Line 2 opens a quote"),
        ("", "nothing to read"),
        (" \n,,\n", "empty"),
        ("name,a,b\n", "no rows of data"),
        ("name\nrobin\n", "--no-names"),
        (b"\x1e\x8b\x08\x00\x00\x00\xff\xfe\x01\x02\x03\x04", "not a text file"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(load_text, text, message):
    with pytest.raises(InputError, match=f"table.csv: .*{message}"):
        load_text(text)


def test_an_ignored_row_may_have_any_length(load_text):
    assert rows(load_text(PLAIN + "Source: my garden\n", ignore_row="Source: my garden").table) == ROWS


@pytest.mark.parametrize(
    ("written", "weights"),
    [
        (["0,25", "1,500"], ["1/4", "3/2"]),
        (["0.1", "1.500"], ["1/10", "3/2"]),
        (["1.234,5", "2"], ["1234.5", "2"]),
        (["1,234.5", "1,000,000"], ["1234.5", "1000000"]),
        (["1 000", "12,5 %"], ["1000", "1/8"]),
        (["1/3", "2^-200"], ["1/3", Fraction(1, 2**200)]),
        (["1,5E-3", "1e-400"], ["0.0015", "1e-400"]),
    ],
)
def test_weights_are_read_exactly(load_text, written, weights):
    cls = load_text("name;x;w\na;0;{}\nb;1;{}\n".format(*written), prior_column="w").table
    assert (cls.prior, cls.instances) == (tuple(map(Fraction, weights)), ("x",))


@pytest.mark.parametrize(
    ("weight", "message"),
    [
        ("1,500", "may be 1500 or 1.500"),
        ("-1", "above 0"),
        ("0", "above 0"),
        ("", "empty"),
        ("1,2,3", "'1,2,3', which is not a number"),
        ("1/0", "not a number"),
        ("1e999999999", "digits"),
    ],
)
def test_a_bad_weight_is_refused_with_its_line(load_text, weight, message):
    with pytest.raises(InputError, match=rf"weight of row 'b' \(line 3\).*{message}"):
        load_text(f"name;x;w\na;0;2\nb;1;{weight}\n", prior_column="w")


@settings(max_examples=60)
@given(st.data(), st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]))
def test_the_fast_path_agrees_with_the_standard_library(tmp_path_factory, data, separator, quoting):
    """Blocks of two rows, so that plain blocks, others and cells that span blocks all alternate."""
    label = st.sampled_from([0, 1] * 9 + [12, "a", "é", "", "a\nb", 'a"b', "a,b", ",", "a b"])
    table = data.draw(st.lists(st.tuples(label, label, label), min_size=1, max_size=12))
    expected = {f"n{number}": row for number, row in enumerate([(0, 0, 0)] * 50 + table)}
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, quoting=quoting)
    writer.writerows([["name", "x", "y", "z"], *([name, *row] for name, row in expected.items())])
    path = tmp_path_factory.getbasetemp() / "fast.csv"
    path.write_bytes(stream.getvalue().encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gathering, "CELLS_PER_STEP", 16)
        patch.setattr(gathering, "_TEXTS_PER_STEP", 8)
        found = rows(load(path, literal=True).table)
    assert found == {name: tuple(None if x == "" else x for x in row) for name, row in expected.items()}
