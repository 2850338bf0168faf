"""What the Dashboard view shows with no layout code, and its pin and goal seek."""

from datetime import date

import param
import pytest

from bills import scripted
from definitive import Is, Model, load
from definitive_dashboards._views.pin import difference
from headless_page import Page
from loans import SAVINGS, Mortgage, Plant


def dashboard_of(model):
    page = Page(model)
    page.does("show", view="dashboard")
    return page


def tiles(page):
    return [name for name, _ in page.frame["results"]["tiles"]]


def inputs(page):
    return [(each["part"], each["name"]) for each in page.frame["board"]["controls"]]


def test_the_results_are_what_is_described_or_unread_and_every_table_and_chart():
    page = dashboard_of(Mortgage())
    assert (page.frame["title"], page.frame["about"]) == ("Mortgage", Mortgage.__doc__)
    assert tiles(page) == ["payment", "cost", "months", "affordable"]
    assert [each["name"] for each in page.frame["displays"]] == ["plan", "owed", "rates"]


def test_precedence_orders_and_hides():
    class Shop(Model):
        price = param.Number(1, precedence=2)
        count = param.Number(2, precedence=1)
        fudge = param.Number(3, precedence=-1)
        net = Is("price * count")
        gross = Is("net + fudge", precedence=2)
        tax = Is("net / 5", precedence=1)
        check = Is("net > 0", precedence=-1)

    page = dashboard_of(Shop())
    assert ([name for _, name in inputs(page)], tiles(page)) == (
        ["count", "price"],
        ["tax", "gross"],
    )


def test_inputs_are_grouped_by_part():
    assert inputs(dashboard_of(Plant())) == [
        ("Upper", "upper.inflow"),
        ("Upper", "upper.leak"),
        ("Lower", "lower.leak"),
    ]


def test_a_script_is_introduced_by_its_name_and_its_opening_comment(tmp_path):
    (file := tmp_path / "tea_room.def").write_bytes(b"\xef\xbb\xbf# Two\r\n# lines.\r\na = 1 # No")
    frame = dashboard_of(load(file)).frame
    assert (frame["title"], frame["about"]) == ("Tea room", "Two lines.")


def test_a_cell_links_to_the_cells_that_it_reads_and_a_python_definition_shows_its_source():
    page = dashboard_of(Plant())
    page.does("select", name="lower.hours.held[2]")
    facts = page.frame["inspector"]
    assert "".join(piece["text"] for piece in facts["calculation"]) == "6 + 6 - 3"
    assert [link["name"] for link in facts["reads"]] == [
        "lower.hours.held[1]",
        "lower.inflow",
        "lower.outflow",
    ]
    page.does("select", name="lower.level")
    assert "return self.hours.held[-1]" in page.frame["inspector"]["source"]


def test_a_pin_says_what_was_changed_and_how_far_each_result_has_moved():
    page = dashboard_of(Mortgage())
    page.does("pin", pinned=True)
    page.does("set", name="amount", sort="number", text="£150,000")
    page.does("set", name="plan.extra[0]", text="10")
    pinned = page.frame["results"]["pinned"]
    assert pinned["causes"] == ["Amount was £300,000", "Extra, month 1 was 0"]
    assert pinned["differences"]["payment"] == "▼ £899.33 from £1,798.65"
    assert pinned["differences"]["months"] == "as pinned"
    then, now = page.frame["pinned"]["owed"], page.display("owed")["plot"]
    assert [round(plot["series"][0]["values"][0]) for plot in (then, now)] == [299_701, 149_841]
    page.does("pin", pinned=False)
    assert (page.frame["results"]["pinned"], page.frame["pinned"]) == (None, {})


@pytest.mark.parametrize(
    ("now", "then", "words"),
    [
        (3, 1, "▲ 2 from 1"),
        (0.1 + 0.2, 0.3, ""),
        (date(2026, 1, 1), date(2026, 1, 3), "▼ 2 days from 2026-01-03"),
        (True, False, "was False"),
        (3, "three", "was three"),
        (3, None, "was blank"),
    ],
)
def test_a_difference_suits_the_values(now, then, words):
    assert difference(now, then, None) == words


def test_goal_seek_changes_nothing_until_its_answer_is_applied_in_one_step():
    page = dashboard_of(Mortgage())
    page.does("select", name="payment")
    assert [name for name, _ in page.frame["inspector"]["seekInputs"]] == [
        "amount",
        "rate",
        "years",
    ]
    found = page.does("seek", name="payment", text="£1,500", by="amount")
    assert (found["answer"], page.frame["done"]) == ("Amount would be £250,187.42.", 0)
    page.does("set", name="amount", sort="number", text=found["text"])
    assert (page.model.payment, page.frame["done"]) == (pytest.approx(1500), 1)


def test_goal_seek_offers_the_nearest_whole_number_when_none_is_exact():
    page = dashboard_of(Mortgage())
    found = page.does("seek", name="payment", text="£2,000", by="years")
    words = "Years would be 23. That is the nearest whole number, and gives £2,006.54."
    assert (found["answer"], found["text"]) == (words, "23")


def test_goal_seek_gives_a_count_without_decimals():
    found = dashboard_of(Mortgage()).does("seek", name="months", text="250", by="years")
    assert found["answer"] == "Years would be 21. That is the nearest whole number, and gives 252."
    page = dashboard_of(scripted(SAVINGS))
    assert page.does("seek", name="final", text="1600", by="start")["answer"].endswith(" be 200.")


def test_goal_seek_offers_the_nearest_count_of_rows_that_a_script_gives_plainly():
    page = dashboard_of(scripted(SAVINGS))
    found = page.does("seek", name="final", text="3000", by="years")
    assert found["answer"].endswith("be 5. That is the nearest whole number, and gives 3200.")
    page.does("set", name="years", sort="number", text=found["text"])
    assert page.model.final == 3200


MONEY = 'describe(x, format="£{:,.2f}")\ndescribe(y, format="£{:,.2f}")'


@pytest.mark.parametrize(
    ("script", "goal", "reading"),
    [
        ("x = 30\ny is 250 * int(x)", "2500", "10"),
        ("x = 1\ny is int(x > 20000.125)", "1", "20000.13"),
        ("x = 1\ny is 10 ** 7 + int(x >= 20000.124)", "10000001", "20000.124"),
        ("x = 1\ny is x * 3", "1", "0.333333"),
        ("x = 1\ny is (x - 1) * 3e7", "1", "1.0000000333333"),
        (f"x = 1\ny is ceil(x / 50) * 300\n{MONEY}", "£1,500", "£201.00"),
        (f"x = 1\ny is 900000 - x * 810\n{MONEY}", "0", "£1,111.11111"),
        ("x = 0.5\ndescribe(x, bounds=(0, 0.6666668))\ny is x * 3", "2", "0.6666667"),
    ],
)
def test_the_number_that_goal_seek_shows_would_itself_meet_the_goal(script, goal, reading):
    found = dashboard_of(scripted(script)).does("seek", name="y", text=goal, by="x")
    assert found["answer"].endswith(f" would be {reading}.")


def test_goal_seek_works_on_a_cell_and_says_why_it_cannot():
    page = dashboard_of(scripted(SAVINGS))
    assert float(page.does("seek", name="plan.closing[1]", text="1,000", by="start")["text"]) == 250
    assert "number" in page.refuses("seek", name="final", text="lots", by="start")
    refusal = dashboard_of(Mortgage()).refuses("seek", name="payment", text="5", by="amount")
    assert "Amount from £10,000 to £1,000,000" in refusal


STEPS = "x = 30\nt is table(k in range(int(x)))\nt.s is prev(s, 0) + 250\ny is t.s[-1]"


@pytest.mark.parametrize(
    ("script", "goal", "text"),
    [
        (STEPS, "2500", "10"),
        ("x = 1.5\ny is x * 2", "20", "10.0"),
        # EDEN divides whole numbers in whole numbers, so there 10 would miss.
        ("%eden\nx = 30; y is x / 4;", "2.5", "10.0"),
    ],
)
def test_goal_seek_keeps_a_whole_input_whole_if_that_meets_the_goal(script, goal, text):
    assert dashboard_of(scripted(script)).does("seek", name="y", text=goal, by="x")["text"] == text


@pytest.mark.parametrize(
    ("script", "goal", "ending"),
    [
        (STEPS, "2600", "is 2500, at x = 10."),
        (STEPS, "-5", "is 250, at x = 1."),
        ("x = 3\ny is int(x * 10) * 10", "123", "is 120, at x = 1.2."),
        (f"x = 3\ny is x * x + 59.9551\n{MONEY}", "1", "is £59.96, at x = £0.00."),
        (f"x = 3\ny is x * x + 1.001\n{MONEY}", "1", "is £1.001, at x = £0.00."),
    ],
)
def test_a_near_miss_is_given_in_round_numbers_that_differ_from_the_goal(script, goal, ending):
    refusal = dashboard_of(scripted(script)).refuses("seek", name="y", text=goal, by="x")
    assert f"nearest that it came {ending}" in refusal.replace("at X", "at x")
