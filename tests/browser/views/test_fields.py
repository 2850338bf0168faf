"""The one rule of every field, with real keys."""

import pytest
from playwright.sync_api import expect

from processes import serving
from tabs import Line, Tab

TRIP = """
import datetime, enum
import param
from definitive import Is, Model

class Cabin(enum.Enum):
    PLAIN = 1
    GRAND = 2

class Trip(Model):
    fare = param.Number(3500)
    seats = param.Integer(50, bounds=(0, 100))
    leaves = param.Date()
    stay = param.DateRange()
    ages = param.Range((1, 9), bounds=(0, 120))
    paint = param.Color(None)
    motto = param.String(None)
    meals = param.ListSelector([], objects=["tea", "lunch"])
    cabin = param.Selector(objects=list(Cabin))
    cost = Is("fare * seats")
    dear = Is("fare > 1000")
"""


@pytest.fixture(scope="module")
def trips(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trip")
    (folder / "trip.py").write_text(TRIP)
    with serving("trip.py", cwd=folder) as url:
        yield url


@pytest.fixture
def trip(visit, trips):
    return visit(trips)


def test_typing_is_one_change_in_replay_and_the_inspector(trip):
    trip.select("fare")
    trip.type("Fare", "4000")
    trip.shows(fare=4000)
    trip.steps("fare = 4000")
    trip.says(".title", "3500 → 4000")
    expect(trip.node("dear")).to_have_attribute("data-state", "same")
    trip.field("Position in the last change").press("Home")
    trip.shows(fare=3500, cost=175000)


@pytest.mark.parametrize(
    ("keys", "words"), [("150", "at most 100"), ("3.5", "whole number"), ("7x", "number")]
)
def test_refused_text_puts_back_the_value_before_the_first_key(trip, keys, words):
    trip.type("Seats", keys)
    trip.says(".field:has([data-observable=seats]) .problem", words)
    trip.shows(seats=50)
    trip.steps()
    expect(trip.field("Seats")).to_have_value(keys)
    trip.keys("Escape")
    expect(trip.field("Seats")).to_have_value("50")
    expect(trip(".board")).not_to_contain_text(words)


def test_emptying_a_field_puts_its_value_back(trip):
    trip.field("Fare").click()
    trip.keys("End", "Backspace")
    trip.shows(fare=350)
    trip.keys("Backspace", "Backspace", "Backspace")
    trip.says(".board", "Type a number.")
    trip.shows(fare=3500)


def test_a_field_reads_numbers_as_people_type_them(trip):
    for keys, value in ("1,200", 1200), ("5%", 0.05), ("£30", 30):
        trip.type("Fare", keys)
        trip.shows(fare=value)
    trip.idle()
    trip.keys("ArrowUp", "Tab")
    expect(trip.field("Fare")).to_have_value("31")


def test_a_long_number_is_one_change_too(trip):
    trip.type("Fare", "12345678901234567890")
    trip.steps("fare = 12345678901234567890")


def test_what_is_typed_over_text_is_text_unless_it_means_something_else(visit):
    tab = visit("workbench")
    tab.run("s = 'x'\nn = 2")
    tab.select("s")
    for text in "B&B", "3-4", "007", "1 2 3", "07700 900123", "50p", "12:30":
        tab.type("Value", text + "\n")
        tab.shows(s=text)
    tab.type("Value", "n+1\n")
    tab.shows(s=3)
    tab.type("Formula", "=n*3\n")
    tab.says(".inspector .problem", "Leave it out")


def test_each_kind_of_param_has_a_control_and_is_kept(trip):
    trip.type("Leaves", "03/04/2027")
    trip.button("3 April 2027").click(delay=100)
    trip.type("Stay from", "25 Dec 2026")
    trip.type("Stay to", "2027-01-02")
    trip.type("Ages to", "65")
    trip.type("Paint", "red")
    expect(trip.field("Paint picker")).to_have_value("#ff0000")
    trip.type("Motto", "1,200 miles")
    trip.field("lunch").check()
    trip.field("Cabin").select_option("GRAND")
    for _ in range(2):
        trip.shows(leaves="2027-04-03", ages=(1, 65), paint="red", motto="1,200 miles")
        trip.shows(meals=["lunch"], cabin="Cabin.GRAND")
        expect(trip.field("Stay to")).to_have_value("2027-01-02")
        expect(trip(".notice")).to_have_count(0)
        trip.page.reload()


def test_only_the_latest_position_of_a_drag_waits_its_turn(context, trips):
    page = context.new_page()
    line = Line(page)
    tab = Tab(page, trips)
    tab.node("seats").evaluate("""node => {
        window.seen = [];
        const note = () => seen.push(node.dataset.value);
        new MutationObserver(note).observe(node, { attributeFilter: ["data-value"] });
    }""")
    box = tab.field("Seats slider").bounding_box()
    with line.held():
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=20)
        page.mouse.up()
    tab.shows(seats=100)
    tab.steps("seats = 100")
    assert len(page.evaluate("seen")) == 2


def test_an_input_keeps_the_focus_when_it_gets_its_first_value(visit):
    tab = visit("workbench")
    tab.type("Input", "b is a * 2\n")
    tab.type("a", "4\n")
    tab.shows(b=8)
    expect(tab.field("a")).to_be_focused()


def cell(tab, name):
    return tab(f"td [data-observable={name}]")


def test_an_edit_of_the_sheet_is_applied_by_a_click_elsewhere_or_tab(visit):
    tab = visit("workbench")
    tab.run("a = 1\nb = 2\nc is a + b")
    tab.view("Sheet")
    cell(tab, "a").click()
    tab.field("New value of a").press_sequentially("1,200")
    cell(tab, "b").click(delay=150)
    tab.field("New value of b").press_sequentially("5%")
    tab.keys("Tab")
    expect(cell(tab, "c")).to_have_text("1200.05")
    expect(tab("tbody tr:last-child th button")).to_be_focused()
    cell(tab, "a").click()
    tab.field("New value of a").press_sequentially("[1,")
    cell(tab, "b").click()
    expect(tab(".sheet .problem")).not_to_be_empty()
    expect(tab.field("New value of a")).to_be_focused()
    tab.type("New value of a", "2026-12-25\n")
    expect(cell(tab, "a")).to_have_text("2026-12-25")


def test_set_a_value_asks_where_it_is_in_doubt_and_input_only_hints(visit):
    tab = visit("workbench")
    tab.type("Input", "a = 1,200\n")
    tab.shows(a=(1, 200))
    tab.says(".advice", "1200")
    tab.type("Input", "b = 2^3\n")
    tab.says(".advice", "**")
    tab.select("b")
    tab.type("Value", "1,5\n")
    tab(".inspector .problem button").first.click()
    tab.shows(b=1.5)
    expect(tab(".advice")).to_be_empty()


def test_a_fields_undo_stays_in_that_field(visit):
    tab = visit()
    tab.type("Target", "tree")
    tab.type("Input", "x = 1")
    tab.type("Guess", "true")
    tab.keys(*["Control+z"] * 6)
    tab.shows(guess="hola", target="tree")
    expect(tab.field("Input")).to_have_value("x = 1")
    tab.keys("Control+y")
    tab.shows(guess="true")
    tab.field("Input").click()
    tab.keys(*["Control+z"] * 9)
    expect(tab.field("Input")).to_have_value("")
    tab.idle()
    tab.shows(guess="true", target="tree")


def test_an_observable_is_renamed_in_every_formula(visit):
    tab = visit("workbench")
    tab.run("a = 1\nb is a + 1")
    tab.select("a")
    tab.type("Name", "b\n")
    expect(tab(".inspector .problem").last).not_to_be_empty()
    tab.type("Formula", "a draft")
    tab.type("Name", "apples\n")
    tab.shows(apples=1, b=2)
    expect(tab.field("Formula")).to_have_value("a draft")
    tab.select("b")
    expect(tab.field("Formula")).to_have_value("apples + 1")


def test_no_result_is_left_out_in_silence(visit):
    tab = visit("workbench")
    tab.run("a = 1\nmiddle is a\n" + "".join(f"r{n} is middle + {n}\n" for n in range(45)))
    expect(tab("dd")).to_have_count(41)
    tab.says(".board", "The Sheet has the other 5 results")
    expect(tab("dd[data-observable=middle]")).to_have_text("1")
