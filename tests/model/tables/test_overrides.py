"""What is typed into a row stays with that row, and waits if the row or its column goes."""

import copy
import datetime as dt
import enum
import io
import random
from itertools import product

import pandas as pd
import param
import pytest

from bills import scripted, state
from definitive import UNDEFINED, DefinitiveError, Is, Model, Part, Table, load, save, what_if
from definitive._front import View
from folders import FORMATS
from invariants import check
from loans import REMAKES, reloaded, rerun

SAMPLE = FORMATS / "3-overrides.json"
STAFF = {"desk": ["north", "south", "west"], "pay": [10, 20, 30]}


class Office(Model):
    data = param.Parameter(STAFF)
    t = Table("data", bonus="0")


def office(data=STAFF, *, held=False):
    m = Office(data=data)
    if held:
        m["t"] = data
    return m


def refill(m, data):
    m["data" if m.script.formula("t") else "t"] = data


def backwards(data):
    return {key: cells[::-1] for key, cells in data.items()}


@pytest.mark.parametrize("held", [False, True], ids=["followed", "held"])
@pytest.mark.parametrize("remake", [lambda m: m, *REMAKES])
def test_overrides_and_the_values_of_a_column_stay_with_their_rows(held, remake):
    m = office(held=held)
    m["t.bonus[0]"], m["t.grade"] = 500, ["a", "b", "c"]
    refill(m := remake(m), {"desk": ["west", "east", "north"], "pay": [30, 40, 11]})
    assert (m.t.bonus, m.t.grade) == ((0, 0, 500), ("c", UNDEFINED, "a"))
    assert "It is overridden at t.bonus[2]." in str(m.why("t.bonus"))
    refill(m, backwards(STAFF))
    assert m.t.grade == ("c", "b", "a")
    check(m)


DAYS = [dt.date(2030, 1, day) for day in (1, 2, 3)]


@pytest.mark.parametrize(
    ("data", "key"),
    [
        ({"id": [7, 8, 9], "name": ["a", "b", "c"]}, "name"),
        ({"team": ["a", "a", "b"], "day": DAYS}, "day"),
        ({"Unnamed: 0": [0, 1, 2], "column 2": [0, 1, 2], "id": [7, 8, 9]}, "id"),
        ({"note": ["late", None, None], "id": [7, 8, 9]}, "id"),
        ({"name": ["a", "b", None], "id": [7, 8, 9]}, "name"),
        ({"kg": [1.5, 2.5, 3.5], "team": ["a", "a", "b"], "ok": [True, False, None]}, None),
    ],
)
def test_the_key_is_the_first_column_of_distinct_names_or_else_of_whole_numbers(data, key):
    m = office(data)
    m["t.bonus[0]"] = 5
    assert View(m).tables.key_columns("t") == ([key] if key else [])
    m.data = data | backwards({key: data[key]} if key else data)
    assert m.t.bonus == ((0, 0, 5) if key else (5, 0, 0))


def test_a_counted_row_is_known_by_its_value():
    m = scripted("first = 2030\nt is table(y in range(first, 2033))\nt.x is 0\nt.x[1] = 5")
    assert what_if(m, first=2031).t.x == (5, 0)
    m.first = 2029
    assert m.t.x == (0, 0, 5, 0)


def test_the_key_that_was_chosen_first_stays_the_key():
    m = office({"name": ["a", "a"], "id": [1, 2]})
    m["t.bonus[0]"] = 5
    m.data = {"name": ["a", "b"], "id": [1, 2]}
    (m := reloaded(m))["t.name[1]"] = "typed"
    m.data = {"name": ["y", "z"], "id": [2, 1]}
    assert (m.t.bonus, m.t.name) == ((0, 5), ("typed", "z"))


@pytest.mark.parametrize("order", [1, -1])
def test_an_override_waits_for_a_key_that_has_been_emptied(order):
    m = office(held=True)
    m.script.run("t.bonus[0] = 9\nt.grade = [4, 5, 6]")
    m["t.desk"] = m["t.pay"] = [None] * 3
    assert m.t.bonus == (0, 0, 0)
    m["t.desk"] = STAFF["desk"][::order]
    assert (m.t.bonus[::order], m.t.grade[::order]) == ((9, 0, 0), (4, 5, 6))


def test_a_row_with_an_override_may_not_take_a_key_for_which_another_waits():
    m = office(held=True)
    m.script.run("t.bonus[0] = 500\nt.bonus[2] = 7")
    m["t"] = {key: cells[:2] for key, cells in STAFF.items()}
    before = state(m)
    with pytest.raises(DefinitiveError, match="7 is waiting for the row whose desk is"):
        m["t.desk[0]"] = "west"
    assert state(m) == before
    m["t.desk[1]"] = "west"
    assert m.t.bonus == (500, 7)


@pytest.mark.parametrize(
    ("held", "desk"), [*product([False, True], ["east", "south"]), (False, None)]
)
def test_editing_a_key_keeps_its_row(held, desk):
    m = office(held=held)
    m.script.run("t.bonus[0] = 1\nt.bonus[1] = 2\nt.grade = [4, 5, 6]")
    m["t.desk[0]"] = desk
    assert (m.t.bonus, m.t.grade) == ((1, 2, 0), (4, 5, 6))
    m["t.desk[0]"] = "north"
    refill(m, backwards(STAFF))
    assert (m.t.bonus, m.t.grade) == ((0, 2, 1), (6, 5, 4))


GONE = {
    "row": {"desk": ["south", "west"], "pay": [20, 30]},
    "repeated": {"desk": ["north", "north"], "pay": [20, 30]},
    "key": {"pay": [20, 30]},
    "column": {"desk": ["north", "south"]},
    "everything": None,
}


@pytest.mark.parametrize("gone", GONE)
@pytest.mark.parametrize("remake", [r for r in REMAKES if r is not rerun])
def test_an_override_waits_for_what_has_gone(gone, remake):
    m = office()
    m.script.run("t.pay[0] = 99\ndescribe(t.pay, label='Wage')")
    m.data = GONE[gone]
    assert '# t.pay = 99 waits for the row whose desk is "north"' in str(m.script)
    assert "A value typed into t.pay waits" in str(m.why("t" if gone == "column" else "t.pay"))
    assert "t.pay[" not in str(rerun(m).script)
    (m := remake(m)).data = backwards(STAFF)
    assert (m.t.pay, m.param["t.pay"].label) == ((30, 20, 99), "Wage")


@pytest.mark.parametrize("gone", GONE)
def test_restoring_its_column_clears_it(gone):
    m = office()
    m["t.pay[0]"] = 99
    m.data = GONE[gone]
    m.script.restore("t.pay")
    assert "waits" not in str(m.script)
    m.data = STAFF
    assert m.t.pay == (10, 20, 30)


def test_forgetting_a_table_leaves_nothing_waiting():
    m = scripted("d = {'a': [1], 'b': [2]}\nt is table(d)\nt.b[0] = 9\nd = {'a': [1]}")
    m.script.forget("t")
    m.script.run("d = {'a': [1], 'b': [2]}\nt is table(d)")
    assert m.t.b == (2,)


def test_an_override_in_a_batch_goes_to_the_row_that_is_there_by_then():
    m = office()
    with m.batch():
        m.data = backwards(STAFF)
        m["t.bonus[0]"] = 5
    assert what_if(m, **{"data": STAFF, "t.bonus[0]": 1}).t.bonus == (1, 0, 5)


def test_a_what_if_leaves_no_override_for_the_next():
    m = scripted("first = 0\nt is table(y in range(first, 3))\nt.x is 0")
    assert what_if(m, **{"first": 1, "t.x[0]": 5}).t.x == (5, 0)
    assert what_if(m, **{"first": 0, "t.x[0]": 7}).t.x == (7, 0, 0)


def test_a_keyword_of_a_part_overrides_the_row_that_its_owner_gives_it():
    class Firm(Model):
        branch = Part(Office, **{"t.bonus[0]": 5}, data=Is("{'desk': ['east']}"))

    assert Firm().branch.t.bonus == (5,)


def test_the_same_override_again_is_no_step():
    m = office()
    m["t.bonus[0]"] = m["t.bonus[0]"] = 5
    m.script.restore("t.bonus[1]")
    assert len(m.script.history) == 1


@pytest.mark.parametrize("seed", range(20))
def test_whatever_happens_to_the_rows_each_person_has_what_was_typed_for_them(seed):
    dice, people = random.Random(seed), [*"abcdefgh"]
    m, typed = office({"name": people}, held=seed % 2), {}
    for step in range(40):
        names, move = list(m.t.name), dice.randrange(6)
        row = dice.randrange(len(names))
        if move == 0:
            refill(m, pd.DataFrame({"name": dice.sample(people, dice.randint(1, 8))}))
        elif move == 1:
            m.script.restore(f"t.bonus[{row}]")
            typed.pop(names[row], None)
        elif move == 2:
            m = dice.choice([r for r in REMAKES if r is not rerun])(m)
        elif move == 3 and m.script.undo():
            m.script.redo()
        else:
            m[f"t.bonus[{row}]"] = typed[names[row]] = step + 1
        assert m.t.bonus == tuple(typed.get(name, 0) for name in m.t.name)
    check(m)


def test_version_3_opens_whole_and_is_written_as_it_was(tmp_path):
    m = load(SAMPLE)
    save(m, tmp_path / "m.json")
    assert (tmp_path / "m.json").read_text("utf-8") == SAMPLE.read_text("utf-8")
    assert (m.t.bonus, m.t.grade, m.plan.x) == ((0, 500), ("c", "a"), (0, 1))
    m.script.run(f"data = {STAFF}\nyears = 4")
    assert (m.t.pay, m.t.grade, m.plan.x) == ((10, 99, 30), ("a", "b", "c"), (0, 1, 0, 7))


@pytest.mark.parametrize("held", [False, True], ids=["followed", "held"])
@pytest.mark.parametrize("gains", [True, False], ids=["gains", "loses"])
def test_new_data_may_not_change_what_a_name_means(held, gains):
    plain, wider = {"hours": [5]}, {"hours": [5], "unit rate": [100]}
    m = office(plain if gains else wider, held=held)
    m.script.run("unit_rate = 2\nt.bonus is hours * unit_rate")
    before = state(m)
    with pytest.raises(DefinitiveError, match=r"t\.bonus would read .* unit_rate"):
        refill(m, wider if gains else plain)
    assert state(m) == before
    check(m)


@pytest.mark.parametrize(("name", "heading"), [("pi", "pi"), ("unit_rate", "unit_rate")])
def test_new_data_may_not_take_a_name_from_a_built_in_or_another_column(name, heading):
    m = office(data := {"unit rate": [5]})
    m.define("t.bonus", name)
    with pytest.raises(DefinitiveError, match=f"would read the column {heading} in place of"):
        m.data = data | {heading: [1]}


Tier = enum.Enum("Tier", "low high")


@pytest.mark.parametrize(
    "values",
    [
        [{"n": "Al"}, {"n": "Bo"}],
        [[1], [2]],
        [("a", None), ("b", None)],
        [{"x", "y"}, {"z"}],
        [b"a", b"b"],
        [*Tier],
    ],
)
def test_a_row_is_known_by_its_given_value_of_whatever_kind(values):
    m = scripted("t is table(each in values)\nt.bonus is 0")
    m.values = values
    m["t.bonus[0]"] = 9
    m = m if Tier.low in values else reloaded(m)
    m.values = values[::-1]
    assert m.t.bonus == (0, 9)


@pytest.mark.parametrize(
    "frame",
    [
        pd.read_csv(io.StringIO("id,pay\n1,1.5\n,2.5\n3,3.5")),
        pd.DataFrame({"pay": 1.5}, pd.period_range("2030-01", periods=3, freq="M", name="month")),
        pd.DataFrame({"pay": 1.5}, ["a", "b", "c"]),
        pd.DataFrame({"pay": 1.5}, pd.date_range("2030-01-01", periods=3)),
    ],
    ids=["numbers with a blank", "months", "labels", "days"],
)
def test_the_usual_keys_of_a_data_frame_are_followed(frame):
    m = office(frame)
    m["t.bonus[0]"] = 9
    for each in (m,) if frame.index.name else (m, reloaded(m), copy.deepcopy(m)):
        each.data = frame[::-1]
        assert each.t.bonus == (0, 0, 9)


@pytest.mark.parametrize(("row", "slip"), [(0, None), (1, "north")])
def test_a_key_is_still_the_key_after_a_slip_in_one_of_its_cells(row, slip):
    m = office(held=True)
    m["t.bonus[0]"] = 9
    m[f"t.desk[{row}]"] = slip
    m[f"t.desk[{row}]"] = STAFF["desk"][row]
    m["t"] = STAFF | {"pay": [5, 10, 30]}
    assert m.t.bonus == (9, 0, 0)


def test_a_row_with_no_key_of_its_own_is_never_known_by_an_amount_alone():
    m = office(data := STAFF | {"desk": ["north", None, "west"]})
    m["t.bonus[1]"] = 9
    m = reloaded(m)
    m.data = data | {"pay": [20, 25, 30]}
    assert m.t.bonus == (0, 0, 0)
    assert "whose desk is blank and whose pay is 20" in str(m.script)
    m.data = {key: cells[1:] for key, cells in data.items()}
    assert m.t.bonus == (9, 0)


def test_a_day_is_the_same_key_when_another_row_comes_with_a_time():
    times = pd.to_datetime(["2030-01-01 00:00", "2030-01-02 00:00", "2030-01-03 12:00"])
    m = office(pd.DataFrame({"at": times[:2]}))
    m["t.bonus[0]"] = 9
    m.data = pd.DataFrame({"at": times[::-1]})
    assert m.t.bonus == (0, 0, 9)


def test_an_override_waits_in_a_file_for_a_column_whose_heading_is_like_a_cell():
    m = office(data := STAFF | {"Sales [2024]": [1, 2, 3]})
    m["t.Sales [2024][0]"] = 9
    m.script.describe("t.Sales [2024]", label="Sales")
    m.data = STAFF
    m = reloaded(m)
    m.data = data
    assert m.t["Sales [2024]"] == (9, 2, 3)


@pytest.mark.parametrize("way", ["batch", "script"])
def test_reading_one_column_between_overrides_of_another_does_not_work_that_out(way):
    m, runs = office(), []
    m["noted"] = lambda pay: runs.append(pay) or 0
    m.define("t.bonus", "noted(pay)")
    runs.clear()
    if way == "script":
        m.script.run("\n".join(f"t.bonus[{row}] = t.pay[{row}] + 1" for row in range(3)))
    with m.batch():
        for row in range(3 * (way == "batch")):
            m[f"t.bonus[{row}]"] = m[f"t.pay[{row}]"] + 1
    assert (m.t.bonus, runs) == ((11, 21, 31), [])
