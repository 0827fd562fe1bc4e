"""Which rows and columns of a sheet are data: names, headers, notes, totals and sheets."""

import io
import zipfile

import pandas
import polars
import pytest

import witness
from tests.formats.test_arrays import book, saved  # noqa: F401
from tests.formats.test_conventions import cures
from tests.formats.views import rows
from witness import InputError

HEADER = "tree,leaf,height,seeds\n"
BODY = "oak,lobed,28,1\nash,long,26,2\nelm,oval,26,1\nfir,long,40,3\nyew,long,12,1\n"
BODY += "box,oval,5,2\nbay,lobed,12,3\n"
TREES = {"oak": ("lobed", 28, 1), "ash": ("long", 26, 2), "elm": ("oval", 26, 1), "fir": ("long", 40, 3)}
TREES |= {"yew": ("long", 12, 1), "box": ("oval", 5, 2), "bay": ("lobed", 12, 3)}


def with_first(cells, heading="k"):
    return f"{heading},x\n" + "".join(f"{cell},{at % 2}\n" for at, cell in enumerate(cells))


def test_a_first_column_of_repeated_numbers_is_data(load_text):
    cls = load_text("shelf,slot,count\n1,1,5\n1,2,5\n2,1,7\n2,2,8\n3,1,5\n").table
    assert witness.panel(cls).size == 2  # no column is a key, and shelf with slot is


@pytest.mark.parametrize(
    ("cells", "are_names"),
    [
        (["oak", "ash", "elm"], True),
        ([7, 3, 12], True),
        (["1.0", "2.0", "3.0"], True),
        (["007", "7", "a"], True),
        ([*(f"s{at}" for at in range(19)), "s3"], True),
        (["red", "blue"] * 4, False),
        (["red", "Red", "RED", "blue", "Blue", "red", "blue"], False),
        (["red", "Red", "RED", "red.", "blue", "Blue", "BLUE"], False),
        (["a", "A", "b", "B"], True),
        ([1, 1, 2, 3], False),
        ([0.5, 0.5, 1.5, 2], False),
        (["2024-03-05", "2024-03-05", "2024-03-06"], False),
    ],
)
def test_the_first_column_is_names_or_data(load_text, cells, are_names):
    assert load_text(with_first(cells)).table.instances == (("x",) if are_names else ("k", "x"))


@pytest.mark.parametrize(
    "cells",
    [
        ["red", "red", "blue", "blue"],
        [0.5, 1.5, 2.25],
        ["2024-03-05", "2024-03-06", "2024-03-07"],
        ["9:05", "9:10", "9:15"],
        [*range(19), 3],
    ],
)
def test_a_first_column_that_may_be_either_stops_the_run(load_text, cells):
    with pytest.raises(InputError, match="first column, 'k'") as stop:
        load_text(with_first(cells))
    named, grouped, plain = (load_text(with_first(cells), **cure).table for cure in cures(str(stop.value)))
    assert (named.concepts[0], grouped.groups[0], plain.instances) == (*[str(cells[0])] * 2, ("k", "x"))
    assert load_text(with_first(cells, "concept")).table.instances == ("x",)


def test_an_option_finds_a_row_by_its_first_cell_even_if_that_is_data(load_text):
    cls = load_text(with_first(["red", "blue"] * 4 + ["spare"]), ignore_row="spare").table
    assert (len(cls), cls.instances) == (8, ("k", "x"))


@pytest.mark.parametrize(
    ("text", "width"),
    [
        (BODY, 3),
        ("0,1,1\n1,0,1\n0,0,1\n1,1,0\n0,1,0\n0,1,1\n", 3),
        ("".join(f"{n % 3},{n * 0.37 % 1:.3f},{n * 0.61 % 2:.3f}\n" for n in range(1, 9)), 3),
    ],
)
def test_a_first_row_like_the_others_is_data(load_text, text, width):
    cls, summary, _ = load_text(text)
    assert (len(cls), len(cls.instances), "no header" in summary) == (text.count("\n"), width, True)


@pytest.mark.parametrize("text", ["oak,lobed,1\nash,long,1\nelm,lobed,2\n", "1,0,1\n2,1,1\n3,0,0\n"])
def test_too_few_rows_to_tell_stop_the_run(load_text, text):
    with pytest.raises(InputError, match="Line 1 may be the header") as stop:
        load_text(text)
    assert [len(load_text(text, **cure).table) for cure in cures(str(stop.value))] == [2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "taxon,1,2,3,4,5\n" + "".join(f"t{n},{n % 3},2,{n % 4},4,{n}\n" for n in range(8)),
        "land,1990,2000,2010\n"
        + "".join(f"t{n},{1900 + n * 30},{2100 - n * 31},{n * 777}\n" for n in range(8)),
        "item,a,b,c,d,e\n" + "".join(f"t{n},{','.join('abcdeabcde'[n % 5 :][:5])}\n" for n in range(8)),
        "x|1|1\n---|---|---\n" + "".join(f"t{n}|{n % 2}|1\n" for n in range(8)),
        "Names,,Figures,\n" + HEADER + BODY + "ivy,oval,9,2\n",
        ",0,1\n" + "".join(f"{n},{n % 2},{n // 2 % 2}\n" for n in range(8)),
        "hotel,wifi,pool\n" + "".join(f"h{n},{'wifi' * (n % 2)},{'pool' * (n % 3 > 0)}\n" for n in range(8)),
    ],
)
def test_a_header_may_look_like_its_cells(load_text, text):
    assert len(load_text(text).table) == 8


@pytest.mark.parametrize(
    ("text", "what"),
    [
        (
            HEADER + BODY.replace("fir", HEADER + "fir").replace("box", HEADER.upper() + "box"),
            "a second header",
        ),
        (HEADER + ",,m,count\n" + BODY, "a second header"),
        (HEADER + "units,,(m),\n" + BODY, "a second header"),
        (HEADER + "---,---,---,---\n" + BODY, "a rule"),
        (HEADER + BODY + "Source: my garden\n", "a note"),
        (HEADER + BODY + "\nNote: heights are rough, 2024\n* measured by eye,,,\n", "a note"),
        (HEADER + BODY + ",,,\nAll trees were measured in May,,,\n", "a note"),
        (HEADER + BODY.replace("fir", "# the conifers\nfir"), "a note"),
        (HEADER + BODY + "Total,,149,13\n", "a total"),
        (HEADER + "Sum,,149,13\n" + BODY, "a total"),
        (HEADER + BODY + ",,149,13\n", "a total"),
        (HEADER + BODY + "TOTAL:,7,,\n", "a total"),
        (HEADER + BODY + "Mean,,21.3,1.86\nSource: my garden\n", "a total"),
        (HEADER + BODY.replace("elm", "Subtotal,,54,3\nelm") + "Subtotal,,95,10\nTotal,,149,13\n", "a total"),
    ],
)
def test_what_is_certainly_not_data_is_skipped(load_text, text, what):
    cls, summary, warnings = load_text(text)
    assert (rows(cls), f"skipped {what}" in summary) == (TREES, True)
    assert not any("told apart" in warning for warning in warnings)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Baum,Blatt,Höhe,Samen\n" + BODY,
        HEADER + BODY + "Total,long,150,9\n",
        HEADER + BODY + "Yhteensä,,149,13\n",
        HEADER + BODY + "Average,oval,20,2\n",
        HEADER + BODY + "Median,,26,2\n",
        HEADER + BODY + "Count,7,7,7\n",
        HEADER + BODY + "Max,,40,3\n",
        HEADER + BODY + "trees of the north side,,,\n",
    ],
)
def test_what_may_not_be_data_stops_the_run(load_text, text):
    with pytest.raises(InputError, match=r"There may be a .* \(line \d\)") as stop:
        load_text(text)
    *without, kept = (len(load_text(text, **cure).table) for cure in cures(str(stop.value)))
    assert (set(without), kept) == ({7}, 8)
    assert len(load_text(text, literal=True).table) == 8


def test_the_lower_of_two_headers_can_give_the_names(load_text):
    text = ",Leaf,Size,Fruit\n" + HEADER + BODY
    with pytest.raises(InputError, match="to take the names from it, give --header-line 2"):
        load_text(text)
    assert load_text(text, header_line=2).table.instances == ("leaf", "height", "seeds")


def test_the_headings_of_sections_stop_the_run(load_text):
    text = HEADER + "Tall,,,\n" + BODY.replace("yew", "Small,,,\nyew")
    with pytest.raises(InputError, match=r"a heading in row 'Tall' .* row 'Small'") as stop:
        load_text(text)
    assert rows(load_text(text, **cures(str(stop.value))[0]).table) == TREES
    assert len(load_text("name,a,b\np,,\nq,x,\nr,,\ns,,x\nt,x,x\n", known="").table) == 5


def test_a_second_table_below_the_first_stops_the_run(load_text):
    with pytest.raises(InputError, match="a second header in row 'shrub'"):
        load_text(HEADER + BODY + "\nshrub,thorns,flower,scent\nrose,yes,red,sweet\n")


def test_a_row_of_units_may_have_only_dashes(load_text):
    assert rows(load_text(HEADER + ",,-,-\n" + BODY).table) == TREES
    assert load_text("name,a,b\n,-,-\nq,+,-\nr,+,+\n").table.row("c1") == ("-", "-")


def test_two_years_are_a_header(load_text):
    text = "country,1999,2000\nChad,745,2666\nPeru,37737,80488\nFiji,212258,213766\n"
    assert load_text(text).table.instances == ("1999", "2000")


def test_the_index_that_r_or_pandas_saved_holds_names(load_text):
    for heading in ("rownames", "Unnamed: 0"):
        assert load_text(with_first([1.1, 1.2, 2.1], heading)).table.concepts == ("1.1", "1.2", "2.1")


@pytest.mark.parametrize("frame_of", [pandas.DataFrame, polars.DataFrame])
def test_a_frame_without_an_index_may_have_a_column_of_names(frame_of):
    cells = {"x": [0, 1, 1], "y": [0, 0, 1]}
    named = frame_of({"name": ["oak", "ash", "elm"], **cells})
    assert rows(witness.read(named)) == {"oak": (0, 0), "ash": (1, 0), "elm": (1, 1)}
    assert witness.read(named, ignore_column="name").concepts == ("c1", "c2", "c3")
    for options in ({"no_names": True}, {"literal": True}):
        assert witness.read(named, **options).instances == ("name", "x", "y")
    assert len(witness.read(frame_of({"colour": ["red", "blue", "pink"], **cells})).instances) == 3


@pytest.mark.parametrize(
    "row", ["Max,long,9,1", "Total Eclipse,long,9,1\nivy,oval,9,2", "ivy,oval,None,absent"]
)
def test_an_unusual_row_is_data(load_text, row):
    assert len(load_text(HEADER + BODY + row + "\n").table) == 8 + row.count("\n")


def test_totals_are_found_in_columns_of_concepts_and_in_frames(load_text):
    assert load_text("m,a,b,Total\np,1,2,3\nq,4,1,5\n", transpose=True).table.concepts == ("a", "b")
    frame = pandas.DataFrame({"p": [1, 2, 3], "q": [4, 1, 5]}, index=["a", "b", "All"])
    assert witness.read(frame).concepts == ("a", "b")


def test_a_title_that_may_be_the_header_stops_the_run(load_text):
    text = "Site,north\nbird,a,b,c\nr1,x,y,z\nr2,y,x,z\n"
    with pytest.raises(InputError, match=r"Line 1 may be a title.*--header-line 2"):
        load_text(text)
    assert load_text(text, header_line=2).table.instances == ("a", "b", "c")


@pytest.mark.parametrize("band", ["Details,,,Values", ",Place,,Body", "Birds of Kent\nBird,Place,,Body"])
def test_names_for_groups_of_columns_stop_the_run(load_text, band):
    text, line = f"{band}\nname,land,bill,tail\nr1,fen,red,long\nr2,moor,red,short\n", band.count("\n") + 2
    with pytest.raises(InputError, match=f"Line {line - 1} may be a title.*--header-line {line};"):
        load_text(text)
    assert load_text(text, header_line=line).table.instances == ("land", "bill", "tail")


@pytest.mark.parametrize(
    ("top", "options"),
    [
        ("country,capital,currency,\nNO,Oslo,NOK,not EU", {"header_line": 1}),
        ("country,,,euro\nEE,Tallinn,EUR,yes", {}),
        ("country,,,note\nNO,Oslo,NOK,not EU", {"name_column": "country"}),
        ("NO,,,fjords\nDK,Copenhagen,DKK,flat", {"no_header": True}),
    ],
)
def test_a_first_row_with_blanks_is_otherwise_kept(load_text, top, options):
    loaded = load_text(f"{top}\nSE,Stockholm,SEK,no\nFI,Helsinki,EUR,yes\n", **options)
    assert len(loaded.table) == 3 + ("no_header" in options)


def test_a_header_that_lacks_its_last_name_is_not_silently_a_title(load_text):
    top = "country,capital,currency,\nNO,Oslo,NOK,not EU\n"
    assert len(load_text(f"{top}SE,Stockholm,SEK,\nFI,Helsinki,EUR,\n").table) == 3
    with pytest.raises(InputError, match="Line 1 may be a title"):
        load_text(f"{top}SE,Stockholm,SEK,no\nFI,Helsinki,EUR,yes\n")


def test_a_stray_quote_stops_the_run(load_text):
    with pytest.raises(InputError, match="stray quote"):
        load_text('name,a,b\nr1,0,"x\nr2,1,y"\nr3,1,z\n')


def test_sheets(load_text, book):  # noqa: F811
    book.active.title = "Spring"
    for sheet, name in ((book.active, "oak"), (book.create_sheet("Autumn"), "ash")):
        for row in (["tree", "x"], [name, 1]):
            sheet.append(row)
    cls, summary, warnings = load_text(saved(book), "t.xlsx")
    assert (cls.concepts, warnings, "the sheet 'Spring', not 'Autumn'" in summary) == (("oak",), (), True)
    for sheet in ("Autumn", "autumn", 2, "2"):
        assert load_text(saved(book), "t.xlsx", sheet=sheet).table.concepts == ("ash",)
    with pytest.raises(InputError, match=r"no sheet '3'.*'Spring', 'Autumn'"):
        load_text(saved(book), "t.xlsx", sheet=3)
    with pytest.raises(InputError, match="--sheet does not apply"):
        load_text(HEADER + BODY, sheet=1)


def repacked(data, rename=str, edit=bytes):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(rename(name), edit(old.read(name)))
    return stream.getvalue()


def test_workbooks_as_other_programs_write_them(load_text):
    pytest.importorskip("python_calamine")
    from xlsxwriter import Workbook

    with Workbook(stream := io.BytesIO(), {"in_memory": True}) as written:
        sheet = written.add_worksheet()
        sheet.write_column("A1", ["name", "a", "b"])
        sheet.write_column("B1", ["x", "EMPTY", "red"])
    blank = repacked(stream.getvalue(), edit=lambda xml: xml.replace(b"<si><t>EMPTY</t></si>", b"<si/>"))
    for data in (blank, repacked(blank, rename=lambda name: name.replace("/", "\\"))):
        assert rows(load_text(data, "t.xlsx").table) == {"a": (None,), "b": ("red",)}


def test_polish_letters_in_a_code_page(load_text):
    text = "drzewo;liść;kolor\ndąb;wrębny;żółty\nświerk;igła;różowy\n"
    assert load_text(text.encode("cp1250")).table.concepts == ("dąb", "świerk")


@pytest.mark.parametrize("name", ["t.md", "t.txt", "t.csv"])
@pytest.mark.parametrize("fence", ["```", "```csv", "~~~ text", "```markdown"])
@pytest.mark.parametrize("prose", ["", "Here is the table, as asked:\n\n"])
def test_a_table_inside_a_markdown_fence(load_text, name, fence, prose):
    table = HEADER + BODY
    if fence == "```markdown":
        table = table.replace("\n", "\n---|---|---|---\n", 1).replace(",", " | ")
    assert rows(load_text(f"{prose}{fence}\n{table}{fence[:3]}\n{prose}", name).table) == TREES
