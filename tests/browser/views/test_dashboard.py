"""The Dashboard view: numbers that explain themselves, goal seek, Pin and Play."""

from importlib.resources import files

import pytest
from playwright.sync_api import expect

from processes import serving

MORTGAGE = files("definitive_dashboards") / "_examples" / "mortgage.def"
MARKUP = "<img src=x onerror=alert(1)> $$x$$"
# How far the page and each card reach beyond the right of the window.
OVERFLOW = """root => [document.documentElement.scrollWidth - innerWidth, ...[
    ...root.querySelectorAll(".card")].map((c) => c.getBoundingClientRect().right - innerWidth)]"""


@pytest.fixture(scope="module")
def locked(browser):
    with serving(MORTGAGE, "--dashboard") as url:
        yield url


@pytest.fixture
def tab(visit, locked):
    return visit(locked)


def lead(tab, words):
    return tab(".explanation .lead", has_text=words)


def seek(tab, goal, by):
    tab.field("by changing").select_option(label=by)
    tab.type("Make this", goal + "\n")


def test_a_model_needs_no_layout_code(tab):
    expect(tab("h1")).to_have_text("Mortgage")
    tab.says(".board", "What a repayment mortgage costs")
    expect(tab(".tile .label")).to_have_text(
        ["Monthly payment", "Interest in all", "Months to repay"]
    )
    expect(tab(".tile .figure")).to_have_text(["£1,798.65", "£347,515", "360"])
    expect(tab(".display-title")).to_have_text(["Still owed", "Interest each month", "Plan"])
    expect(tab.field("Interest rate")).to_have_value("6.0%")
    tab.type("Interest rate", "5%")
    tab.says(".tiles", "£1,610.46")


def test_a_number_can_be_followed_back_to_the_inputs_by_keys_alone(tab):
    tab.tile("payment").press("Enter")
    tab.says(".explanation", "amount * rate / 12")
    tab.says(".explanation", "£300,000 * 6.0% / 12")
    lead(tab, "Interest rate").press("Enter")
    tab.says(".explanation", "This is an input")
    expect(tab(".explanation")).to_be_focused()
    tab.keys("Tab", "Enter")
    expect(tab(".explanation h2")).to_have_text("Monthly payment")
    tab.press("Close")
    tab.says(".explanation", "Click any number")


def test_a_cell_leads_to_the_cells_that_it_reads(tab):
    tab.cell("plan.opening[2]").click()
    tab.says(".explanation", "prev(closing, amount)")
    lead(tab, "Closing").click()
    tab.says(".explanation", "opening + interest - paid")
    expect(tab(".grid .current")).to_have_attribute("data-observable", "plan.closing[1]")


def test_goal_seek_shows_its_answer_and_applying_it_is_one_step(tab):
    tab.tile("payment").click()
    seek(tab, "lots", "Amount")
    tab.says(".seek .problem", "number")
    seek(tab, "£1", "Amount")
    tab.says(".seek .problem", "Amount")
    seek(tab, "£1,500", "Amount")
    tab.says(".seek", "Amount would be £250,187.")
    tab.says(".tiles", "£1,798.65")
    tab.button("Apply").press("Enter")
    tab.says(".tiles", "£1,500.00")
    tab.keys("Control+z")
    expect(tab.field("Amount")).to_have_value("£300,000")
    expect(tab.button("Undo")).to_have_attribute("aria-disabled", "true")
    tab.keys("Escape")
    tab.says(".explanation:not(.open)", "Click any number")


def test_a_pin_shows_how_numbers_cells_and_charts_have_moved(tab):
    tab.press("Pin")
    tab.type("Years", "20\n")
    tab.says(".pin", "Years was 30")
    expect(tab.tile("payment")).to_contain_text("▲ £350.64 from £1,798.65")
    expect(tab.tile("months")).to_contain_text("▼ 120 from 360")
    expect(tab.cell("plan.closing[0]")).to_have_attribute("data-trend", "▼")
    expect(tab(".plot", has_text="pinned")).to_have_count(2)
    tab.plots("x", 240)
    tab.plots("x", 360)
    tab.press("Unpin")
    expect(tab(".plot", has_text="pinned")).to_have_count(0)
    expect(tab("[data-trend]")).to_have_count(0)


def test_a_chart_has_a_tip_and_changes_in_place(tab):
    canvas = tab(".plot canvas").first.element_handle()
    tab.field("Years slider").press("ArrowLeft")
    tab.plots("x", 348)
    assert canvas.evaluate("canvas => canvas.isConnected")
    tab(".plot").first.hover()
    expect(tab.page.get_by_text("Closing: £")).to_be_visible()


def test_play_is_one_step_and_the_page_is_usable_meanwhile(tab):
    tab.button("Play Years").press("Enter")
    expect(tab.field("Years")).not_to_have_value("30")
    tab.tile("cost").click()
    tab.says(".explanation", "sum(plan.interest)")
    expect(tab.button("Play Years")).to_be_visible(timeout=60_000)
    tab.holds("months", 480)
    tab.keys("Control+z")
    tab.holds("months", 360)
    expect(tab.button("Undo")).to_have_attribute("aria-disabled", "true")


def test_play_animates_a_drawing_until_it_is_paused(visit):
    tab = visit("workbench").example("Room")
    tab.run("%python\ndescribe(table_at, bounds=(0, 2), step=0.001)")
    tab.press("Dashboard")
    lamp = tab(".stage svg [data-observable='_lamp']")
    tab.press("Play Table at")
    first = lamp.bounding_box()["x"]
    expect(tab.field("Table at")).to_have_value("2", timeout=60_000)
    assert lamp.bounding_box()["x"] > first
    tab.press("Play Table at")
    tab.press("Pause Table at")
    tab.idle()
    paused = tab.field("Table at").input_value()
    tab.page.wait_for_timeout(500)
    assert tab.field("Table at").input_value() == paused != "2"


def test_a_visitor_can_read_the_workings_and_keeps_their_inputs(tab):
    tab.type("Years", "20\n")
    tab.cell("plan.extra[0]").click()
    tab.write("500\n")
    tab.holds("plan.extra[0]", 500)
    tab.press("Workings")
    tab.select("payment")
    expect(tab.field("Formula")).not_to_be_editable()
    for absent in (tab.field("Input"), *map(tab.button, ["Redefine", "+ Table", "Open"])):
        expect(absent).to_be_hidden()
    tab.page.reload()
    tab.shows(years=20)
    tab.press("Dashboard")
    tab.holds("plan.extra[0]", 500)


def test_the_two_views_show_one_model(visit):
    tab = visit("workbench").example("Mortgage")
    tab.run("fee is payment / 100\ndescribe(fee, format='£{:.2f}')")
    expect(tab.node("fee")).to_contain_text("£17.99")
    tab.press("Dashboard")
    expect(tab.tile("fee")).to_contain_text("£17.99")
    tab.keys("Control+z")
    expect(tab.tile("fee")).to_have_count(0)


def test_parts_group_their_inputs_and_fold_in_the_graph(visit):
    tab = visit("waterworks")
    tab.press("Dashboard")
    expect(tab(".inputs h3")).to_have_text(["Upper", "Lower"])
    before = tab.tile("supplied").inner_text()
    tab.type("Upper: Drawn a week", "10\n")
    expect(tab.tile("supplied")).not_to_have_text(before, use_inner_text=True)
    tab.press("Workings")
    fold = tab('.fold[data-key="upper."]')
    was = fold.get_attribute("aria-expanded") == "true"
    for is_open in (not was, was):
        fold.dispatch_event("click")  # It may be out of the graph's window.
        expect(tab.node("upper.draw")).to_have_count(int(is_open))


SALES = """
import pandas as pd, hvplot.pandas, param
from matplotlib.figure import Figure
from definitive import Model, definition

class Sales(Model):
    count = param.Integer(1287, bounds=(1, 2000))

    @definition
    def data(self):
        return pd.DataFrame({"rev": range(self.count), "region": "north"})

    @definition
    def line(self):
        return self.data.hvplot.line(y="rev")

    @definition
    def drawn(self):
        figure = Figure()
        figure.add_subplot().plot(self.data.rev)
        return figure
"""


@pytest.mark.smoke
def test_dataframes_and_other_libraries_plots_look_like_what_they_are(visit, tmp_path):
    (tmp_path / "sales.py").write_text(SALES)
    with serving(f"{tmp_path / 'sales.py'}:Sales") as url:
        tab = visit(url)
        expect(tab.node("data")).to_contain_text("DataFrame 1,287 x 2")
        tab.select("data")
        tab.says(".inspector", "return pd.DataFrame(")
        tab.says(".grid", "north")
        tab.press("Dashboard")
        picture = tab(".embed img")
        first = picture.get_attribute("src")
        tab.type("Count", "9\n")
        tab.plots("rev", 8)
        expect(picture).not_to_have_attribute("src", first)
        tab.page.close()


def test_text_stays_text_in_labels_formats_cells_and_charts(visit):
    tab = visit("workbench")
    tab.run(
        f"m = {MARKUP!r}\nt = table({{'who': [{MARKUP!r}, 'b'], 'n': [1, 2]}})\n"
        f"total is sum(t.n)\nc is chart(t.who, t.n, kind='bar')\n"
        + "".join(f"describe({name}, label={MARKUP!r})\n" for name in ("t.n", "c", "m"))
        + f"describe(total, label={MARKUP!r}, format={MARKUP + '{}'!r})"
    )
    tab.press("Dashboard")
    tab.press("Pin")
    tab.tile("total").click()
    expect(tab.tile("total")).to_contain_text(f"{MARKUP}{MARKUP}3")
    expect(tab.cell("t.who[0]")).to_have_text(MARKUP)
    tab.says(".plot", MARKUP)
    box = tab(".plot").bounding_box()
    tab(".plot").hover(position={"x": box["width"] / 3, "y": box["height"] * 0.65})
    expect(tab.page.get_by_text(f"{MARKUP}: 1{MARKUP}, pinned: 1")).to_be_visible()
    expect(tab("img")).to_have_count(0)


@pytest.mark.parametrize("view", ["Dashboard", "Workings"])
@pytest.mark.parametrize("size", [(1366, 768), (390, 844)], ids=["laptop", "phone"])
def test_each_view_fits_the_screen_and_passes_axe(visit, view, size):
    tab = visit("workbench")
    tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    tab.example("Mortgage", "Dashboard").press("Pin")
    tab.press(view)
    tab.cell("plan.extra[1]").click()
    tab.write("900\n")
    tab.holds("plan.extra[1]", 900)
    tab.keys("ArrowRight")
    tab.idle()
    assert max(tab(".app").evaluate(OVERFLOW)) <= 0
    tab.passes_axe()


def test_a_chart_is_drawn_again_when_only_a_label_changes(visit):
    tab = visit("workbench")
    tab.run(
        "t = table({'what': ['tea', 'bun'], 'n': [1, 2]})\nbars is chart(t.what, t.n, kind='bar')"
    )
    tab.press("Dashboard")
    tab.plots("y", 2)
    old = tab(".plot canvas").first.element_handle()
    tab.cell("t.what[0]").click()
    tab.write("coffee\n")
    tab.page.wait_for_function("canvas => !canvas.isConnected", arg=old)
    expect(tab(".plot canvas").first).to_be_visible()
