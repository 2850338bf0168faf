"""A user's own model: served by us, and served by Panel."""

import pytest
from playwright.sync_api import expect

from bills import Bill
from folders import MODELS
from processes import BIN, free_port, running, serving, wait_for_port
from tabs import Line, Tab

ORDER = """
import datetime
import param
from definitive import Is, Model

class Order(Model):
    count = param.Integer(2, bounds=(0, 10))
    size = param.Selector(objects={"small": 1, "large": 3})
    rush = param.Boolean(False)
    client = param.String("")
    extras = param.List([])
    due = param.CalendarDate(datetime.date(2030, 1, 1))
    more = param.Action(lambda self: setattr(self, "count", self.count + 1))
    cost = Is("count * size + 100 * rush + sum(extras)")
    note = Is(lambda self: f"{self.client}: {self.cost}")
"""


def test_a_tick_is_not_taken_back_by_the_answer_to_an_earlier_request(context, tmp_path):
    (tmp_path / "order.py").write_text(ORDER)
    with serving("order.py:Order", cwd=tmp_path) as url:
        page = context.new_page()
        line = Line(page)
        tab = Tab(page, url)
        tab.field("Rush").evaluate("""box => {
            const inputs = HTMLInputElement.prototype;
            const { get, set } = Object.getOwnPropertyDescriptor(inputs, "checked");
            window.states = [];
            const spy = (state) => { states.push(state); set.call(box, state); };
            Object.defineProperty(box, "checked", { get, set: spy });
        }""")
        with line.held():
            tab.field("Size").select_option("large")
            tab.field("Rush").check()
        tab.shows(rush=True)
        assert set(page.evaluate("states")) == {True}
        page.close()


def test_a_class_gets_a_board_made_from_its_params(visit, tmp_path):
    (tmp_path / "order.py").write_text(ORDER)
    with serving("order.py:Order", cwd=tmp_path) as url:
        tab = visit(url)
        tab.field("Count slider").fill("4")
        tab.field("Size").select_option("large")
        tab.field("Rush").check()
        tab.field("Client").press_sequentially("Bo")
        tab.enter("Extras", "[1, 2]")
        tab.press("More")
        tab.says(".results-list", "Bo: 118")
        tab.steps(
            "count = 4", "size = 3", "rush = True", 'client = "Bo"', "extras = [1, 2]", "count = 5"
        )
        tab.field("Count").fill("11")
        tab.says(".board", "Count must be at most 10.")
        tab.field("Due").fill("2031-02-03")
        tab.shows(due="2031-02-03")
        tab.page.reload()
        tab.shows(note="Bo: 118")
        tab.run("a_result_with_a_name_too_long_for_one_line_of_the_board is 1234.5")
        expect(tab("dd[data-value='1234.5']")).to_be_in_viewport(ratio=0.9)
        tab.page.close()


@pytest.mark.smoke
def test_panel_serve_on_three_lines_and_with_a_board_of_ones_own(visit, tmp_path):
    imports = "from definitive.games import Wordgame\nfrom definitive_dashboards import workbench\n"
    (tmp_path / "plain.py").write_text(imports + "workbench(Wordgame()).servable()")
    (tmp_path / "own.py").write_text(
        imports + "import panel as pn\ngame = Wordgame()\n"
        "board = pn.Column(game.param.guess, pn.bind(str, game.param.col1))\n"
        "workbench(game, board=board).servable()"
    )
    port = free_port()
    options = (
        "--port",
        port,
        "--address",
        "127.0.0.1",
        "--allow-websocket-origin",
        f"127.0.0.1:{port}",
    )
    with running(BIN / "panel", "serve", "plain.py", "own.py", *options, cwd=tmp_path):
        wait_for_port(port)
        plain = visit(f"http://127.0.0.1:{port}/plain")
        plain.field("Guess").fill("hall")
        plain.shows(numsame=4)
        own = visit(f"http://127.0.0.1:{port}/own")
        own(".board input").fill("oops")
        own(".board input").press("Enter")
        own.shows(col1="white")
        own.run("guess = 'ah'")
        own.says(".board", "red")
        plain.page.close()
        own.page.close()


def test_a_bare_model_and_why_show_as_html_with_their_text_escaped():
    bill = Bill()
    bill.define("note", "'<b>x</b>'")
    for html in (bill._repr_html_(), bill.why("note")._repr_html_()):
        assert "&lt;b&gt;x" in html
        assert "<b>" not in html
    assert "price * count" in bill._repr_html_()


def test_a_table_is_edited_undone_and_kept_in_the_browser(visit):
    with serving(MODELS / "mortgage.def") as url:
        tab = visit(url)
        tab.shows(months=360, rates="<table of 3 rows: r, monthly>")
        tab.run("plan.extra[2] = 20000")
        tab.select("plan.extra")
        tab.says(".inspector", "It is overridden at plan.extra[2]")
        tab.run("plan.extra is 100")
        tab.press("Undo")
        tab.shows(months=303)
        tab.page.reload()
        tab.shows(months=303)
        tab.select("plan.extra")
        tab.press("Restore")
        tab.shows(months=360)
