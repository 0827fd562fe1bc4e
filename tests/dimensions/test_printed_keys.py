"""Keys as a taxonomist prints them: few steps, merged answers, thresholds, Markdown and LaTeX."""

import json
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

import witness
from tests.dimensions.test_keys import random_table
from tests.random_classes import seeded
from witness import ConceptClass, Range
from witness.model.stop import Grace
from witness.theory.dimensions.splits import Splitter
from witness.theory.keys import replay_key

GRID = [n / 4 for n in range(-8, 48)]  # finer than any cell or half tolerance below


def all_keys(questions, rivals, everyone):
    """The sets that have a step, and the depth, of every key. A question is the concepts of each answer."""

    @cache
    def keys(among):
        if not any(pair in rivals for pair in combinations(sorted(among), 2)):
            return {(frozenset(), 0)}
        found = set()
        for parts in {frozenset(among & answer for answer in question) for question in questions}:
            outermost = [part for part in parts if not any(part < other for other in parts)]
            for below in product(*map(keys, outermost)) if any(parts) and among not in parts else ():
                found.add(
                    (frozenset([among]).union(*(sets for sets, _ in below)), 1 + max(d for _, d in below))
                )
        return found

    return {(len(sets), depth) for sets, depth in keys(frozenset(everyone))}


def assert_optima(cls, cells, questions, skip):
    """`cells` holds for each row and column the set of values that it could show, or `None`."""
    groups = cls.groups or range(len(cls))
    rivals = {
        (a, b)
        for a, b in combinations(range(len(cls)), 2)
        if groups[a] != groups[b]
        and (not skip or any(x and y and not x & y for x, y in zip(cells[a], cells[b], strict=True)))
    }
    keys = all_keys(questions, rivals, range(len(cls)))
    short, shallow = (
        witness.key(cls, fewest_steps=fewest, skip_inseparable=skip) for fewest in (True, False)
    )
    assert short.status == shallow.status == ("optimal" if keys else "infeasible")
    if not keys:
        return ()
    assert (short.steps, short.depth) == min(keys)
    assert (shallow.depth, shallow.steps) == min((depth, steps) for steps, depth in keys)
    for found in (short, shallow):
        saved = json.loads(json.dumps(found.to_json())) | {"question": {"skip_inseparable": skip}}
        assert replay_key(cls, saved, False, None)[0].line == f"key: {found.value}, replayed"
    return short, shallow


def test_the_steps_are_the_fewest_of_all_keys():
    for rng in seeded(150):
        (rows, cls), skip = random_table(rng), rng.random() < 0.7
        questions = [
            [
                frozenset(r for r, cell in enumerate(column) if cell is None or state in cell)
                for state in states
            ]
            for column in zip(*rows, strict=True)
            if (states := set().union(*filter(None, column)))
        ]
        assert_optima(cls, rows, questions, skip)


def measured_table(rng):
    """A class, and the values that each cell could show. A cell has no, one or two states."""
    tolerances = [rng.choice([0, 0, 1, 2]) for _ in range(rng.randint(1, 2))]

    def state():
        low = rng.randrange(8)
        return rng.choice([low, low, low + 0.5, Range(low, low + 2), Range(low, low + 1), "absent"])

    def values(cell, tolerance):
        states = cell if isinstance(cell, frozenset) else [cell]
        ends = [(s.low, s.high) if isinstance(s, Range) else (s, s) for s in states if s != "absent"]
        near = {x for x in GRID for low, high in ends if low - tolerance / 2 <= x <= high + tolerance / 2}
        return near | {"absent"}.intersection(states)

    def cell():
        return rng.choices([state(), None, frozenset([state(), state()])], [10, 1, 1])[0]

    rows = [[cell() for _ in tolerances] for _ in range(rng.randint(2, 6))]
    groups = rng.choices("pqr", k=len(rows)) if rng.random() < 0.4 else None
    cells = [
        [None if c is None else values(c, t) for c, t in zip(row, tolerances, strict=True)] for row in rows
    ]
    several = [
        any(isinstance(cell, frozenset) and len(cell - {"absent"}) > 1 for cell in column)
        for column in zip(*rows, strict=True)
    ]
    return ConceptClass(rows, groups=groups, tolerance=tolerances), cells, several


def threshold_questions(column, at_once):
    shown = set().union(*filter(None, column))
    texts = [{"absent"}] * ("absent" in shown)
    ways = [[{x} for x in GRID]] if at_once else [[set(GRID[:at]), set(GRID[at:])] for at in range(len(GRID))]
    return [
        [frozenset(r for r, cell in enumerate(column) if cell is None or cell & some) for some in way + texts]
        for way in ways
        if shown
    ]


def follow(key, cls, specimen):
    """The concepts that a key names for a specimen, which has one value in each column."""
    answer = {"next": 1}
    while "next" in answer:
        step = key.questions[answer["next"] - 1]
        value = specimen[cls.column(step["instance"])]
        (answer,) = [
            each
            for each in step["answers"]
            if (
                each.get("label") == value if value == "absent" or "label" in each else is_within(value, each)
            )
        ]
    return answer["concepts"]


def is_within(value, band):
    above, at_most = (Fraction(band[end]) if band[end] else None for end in ("above", "at_most"))
    return (above is None or value > above) and (at_most is None or value <= at_most)


def test_thresholds_give_the_optima_and_identify_every_specimen():
    for rng in seeded(70):
        (cls, cells, several), skip = measured_table(rng), rng.random() < 0.8
        columns = list(zip(*cells, strict=True))
        questions = [q for each in zip(columns, several, strict=True) for q in threshold_questions(*each)]
        keys = assert_optima(cls, cells, questions, skip)
        keys += (witness.key(cls, expected=True, skip_inseparable=skip),) * bool(keys)
        for key, (name, row) in product(keys, zip(cls.concepts, cells, strict=True)):
            possible = [
                cell or set().union(*filter(None, column)) or {0}
                for cell, column in zip(row, columns, strict=True)
            ]
            for _ in range(4 * bool(key.questions)):
                assert name in follow(key, cls, [rng.choice(sorted(each, key=str)) for each in possible])


@pytest.mark.parametrize(
    ("column", "is_measured"),
    [([0, 1, 2, 20], False), ([1, 2, 3, 21], True), ([1, 2, 3, 3.5], True), ([1, 2, 30, "many"], False)],
)
def test_numbers_are_measurements_unless_they_look_like_codes(column, is_measured):
    cls = ConceptClass([[label] for label in column])
    assert (witness.key(cls).measurements, witness.key(cls).depth) == (
        (("x1",), 2) if is_measured else ((), 1)
    )
    assert witness.key(cls, thresholds=False).depth == 1


@pytest.fixture
def beetles(tmp_path):
    (tmp_path / "beetles.csv").write_text(
        "name,genus,colour,length_mm\n"
        "a,Amara,black,6.5\nb,Amara,bronze,7.1\nc,Carabus,black,24\nd,Carabus,bronze,27.5\n"
        "e,Lebia & co,red,6.9\nf,Lebia & co,blue,25\n"
    )
    return tmp_path / "beetles.csv", "--group-column", "genus"


def test_answers_with_one_outcome_are_merged_and_a_threshold_is_round(cli, tmp_path):
    (tmp_path / "t.csv").write_text("name,genus,colour\na,Amara,black\nb,Amara,bronze\nc,Lebia,red\n")
    assert "colour = black or bronze  Amara" in cli("key", tmp_path / "t.csv", "--group-column", "genus").out
    (tmp_path / "t.csv").write_text("name,length\nAmara,7.1\nCarabus,24\n")
    assert cli("key", tmp_path / "t.csv").out.splitlines()[2:4] == [
        "1     length ≤ 16  Amara",
        "      length > 16  Carabus",
    ]


def test_a_key_is_written_as_markdown_and_as_latex(cli, beetles):
    assert "colour = blue or red | Lebia \\& co |" in cli("key", *beetles, "--markdown").out
    latex = cli("key", *beetles, "--latex").out
    assert r"length\_\allowbreak{}mm $\leq$" in latex
    assert r"Lebia \& co\par" in latex
    assert "Warning" not in cli("key", *beetles).err
    assert cli("key", *beetles, "--latex", "--json").status == 2
    assert cli("key", *beetles, "--expected", "--fewest-steps").status == 2


def test_a_key_is_saved_for_print(tmp_path):
    found = witness.key(ConceptClass([[0.5], [1.5]]))
    for name, text in (("key.md", "| 1 | x1 ≤ 1 | c1 |"), ("key.tex", r"x1 $\leq$ 1")):
        witness.write_results(found, tmp_path / name)
        assert text in (tmp_path / name).read_text("utf-8")


def band(saved, side):
    return next(step for step in saved["questions"] if step["instance"] == "length_mm")["answers"][side]


def move_threshold(saved, to):
    band(saved, 0)["at_most"] = band(saved, 1)["above"] = to


@pytest.mark.parametrize(
    ("alter", "line"),
    [
        (lambda saved: None, "replayed; confirmed by a fresh search"),
        (lambda saved: move_threshold(saved, "10"), "replayed; confirmed by a fresh search"),
        (lambda saved: move_threshold(saved, "24"), "names the wrong groups"),
        (lambda saved: band(saved, 0).update(at_most="10"), "one answer for every number"),
        (lambda saved: band(saved, 0).update(above="1"), "one answer for every number"),
        (lambda saved: saved.update(steps=1, lower_bound=1), "The key has"),
        (lambda saved: saved.update(measurements=[]), "has no label"),
    ],
)
def test_verify_replays_thresholds_and_steps(cli, beetles, alter, line):
    alter(saved := json.loads(cli("key", *beetles, "--fewest-steps", "--json").out))
    (path := beetles[0].with_suffix(".json")).write_text(json.dumps(saved))
    assert line in cli("verify", beetles[0], path, "--recheck").out


def test_a_false_bound_on_the_steps_is_caught():
    cls = ConceptClass([[0, 0, "a"], [0, 1, "b"], [1, 0, "c"], [1, 1, "d"]])
    longer = witness.key(ConceptClass(["00", "01", "10", "11"]), fewest_steps=True).to_json()
    with pytest.raises(witness.VerificationError, match="There is a key of 2 steps"):
        replay_key(cls, longer, False, None)


def test_an_answer_within_another_shares_its_step():
    """Only c1 and c2 could be white, and they could be red as well."""
    either = frozenset(["red", "white"])
    cls = ConceptClass(
        [[either, 0], [either, 1], ["red", 2], ["blue", 0], ["blue", 1], ["blue", 2]], groups=[*"pqrsss"]
    )
    rows = list(witness.key(cls, fewest_steps=True).as_sheet().rows)
    assert rows[:2] == [(1, "x1 = blue", "s"), ("", "x1 = red or white", "go to 2")]


def test_too_many_thresholds_are_refused(monkeypatch):
    monkeypatch.setattr("witness.theory.keys.questions.MOST_THRESHOLD_CELLS", 8)
    with pytest.raises(witness.InputError, match="Round the numbers, first those of 'x1'"):
        witness.key(ConceptClass([[0.5], [1.5], [2.5]]))


@pytest.mark.filterwarnings("ignore")
def test_public_tables_give_keys_that_can_be_printed(data, monkeypatch):
    monkeypatch.setattr("witness.solvers.tuning.KEY_EFFORT", 1)
    taxa = witness.key(
        witness.read(data / "tables/morphobank-X29171.nex"), fewest_steps=True, skip_inseparable=True
    )
    penguins = witness.read(data / "tables/penguins.csv", group_column="species")
    assert taxa.steps <= 1000
    assert witness.key(penguins, fewest_steps=True, skip_inseparable=True).as_sheet().length < 50


def test_names_that_read_alike_are_different_outcomes():
    leads = witness.key(ConceptClass(["00", "10", "11"], concepts=["go to 2", "b", "c"])).as_sheet()
    assert [row[1:] for row in leads.rows[:2]] == [("x1 = 0", "'go to 2'"), ("x1 = 1", "go to 2")]
    twins = ConceptClass(["0", "0", "1"], concepts=["a", "b", "a, b"])
    assert len(witness.key(twins, skip_inseparable=True).as_sheet().rows) == 2


@pytest.mark.parametrize("aim", [{}, {"expected": True}, {"fewest_steps": True}])
@pytest.mark.parametrize("groups", [None, [f"g{row % 7}" for row in range(200)]])
def test_a_search_that_ends_without_a_key_leaves_a_hasty_one(aim, groups, monkeypatch):
    prepare = Splitter.prepare

    def never_ready(splitter):
        yield from prepare(splitter)
        yield 0
        monkeypatch.setattr(Grace, "due", lambda _: True)
        yield 0

    monkeypatch.setattr(Grace, "due", lambda _: False)
    monkeypatch.setattr(Splitter, "prepare", never_ready)
    cls = witness.families.random(200, 30, seed=0).replace(groups=groups)
    found = witness.key(cls, time_limit=0, **aim)
    assert (found.status, found.reason) == ("feasible", "The time limit was reached.")
    assert found.depth < 16
    assert witness.verify(cls, found)


def test_the_time_to_write_a_long_key_is_part_of_the_limit(monkeypatch):
    monkeypatch.setattr("witness.solvers.tuning.KEY_SECONDS_PER_STEP", 1000)
    hard = witness.families.random(150, 100, seed=0, density="0.1")
    assert witness.key(hard, time_limit=3600).status == "feasible"


def test_the_aim_of_a_saved_key_is_true_or_false():
    cls = ConceptClass(["00", "01", "11"])
    with pytest.raises(witness.VerificationError, match="not true or false"):
        replay_key(cls, witness.key(cls).to_json() | {"expected": "yes"}, False, None)
