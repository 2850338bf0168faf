"""A user's own model: served by us, served by Panel, and in JupyterLab."""

import json
import os
import subprocess

from playwright.sync_api import expect

from bills import Bill
from loans import CASES
from pages import Line, Tab
from processes import BIN, free_port, running, serving, wait_for_port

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


CELLS = [
    "import panel as pn\nfrom definitive.games import Wordgame\n"
    "from definitive_dashboards import workbench\n"
    "pn.extension(inline=True)\ngame = Wordgame()\ndisplay(workbench(game))\n"
    "game.define('early', 'numsame + 5')",
    "game.guess = 'tree'",
    "print('target is', game.target, game.extra)",
    "game",
    f"from definitive import load\nloan = load({str(CASES / 'mortgage.def')!r})\n"
    "display(loan.plan, loan.owed)",
]


def test_in_jupyterlab_the_view_is_live_both_ways(context, tmp_path):
    cells = [
        {
            "cell_type": "code",
            "id": f"c{n}",
            "source": source,
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        for n, source in enumerate(CELLS)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": kernel, "cells": cells}
    (tmp_path / "try.ipynb").write_text(json.dumps(notebook))
    port = free_port()
    options = [
        f"--port={port}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        "--IdentityProvider.token=test",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = {
        **os.environ,
        "HOME": str(tmp_path),
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    }
    with running(
        BIN / "jupyter-lab", *options, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL
    ):
        wait_for_port(port)
        page = context.new_page()
        page.set_viewport_size({"width": 1366, "height": 1400})
        page.goto(f"http://127.0.0.1:{port}/lab/tree/try.ipynb?token=test")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)

        def run_cell(n):
            page.locator(".jp-Cell .jp-InputPrompt").nth(n).click()
            page.keyboard.press("Control+Enter")

        tab = Tab(page)
        run_cell(0)
        expect(tab.node("guess")).to_be_visible(timeout=90_000)
        tab.shows(early=7)  # This was defined before the view had been drawn.
        run_cell(1)
        expect(tab.field("Guess")).to_have_value("tree")
        tab.field("Target").select_text()
        tab.field("Target").press_sequentially("true")
        tab.field("Input").press_sequentially("extra is numsame * 2\n")
        tab.shows(extra=6)
        run_cell(2)
        expect(page.get_by_text("target is true 6")).to_be_visible()
        # Jupyter's own limit is on one message, which this would pass when encoded.
        tab.open("long.def", ("# " + "x" * 9_997 + "\n").encode() * 850 + b"opened = 1")
        expect(tab.node("opened")).to_be_attached(timeout=90_000)
        run_cell(3)
        expect(page.get_by_role("cell", name="numsame * 2")).to_be_attached()
        run_cell(4)
        expect(page.get_by_role("cell", name="£299,701.35").first).to_be_attached()
        chart = page.frame_locator("iframe[title='A line chart of closing by month']")
        expect(chart.locator("canvas").first).to_be_visible()
        page.screenshot(path=tmp_path / "notebook.png")
        page.close()


def test_a_bare_model_and_why_show_as_html_with_their_text_escaped():
    bill = Bill()
    bill.define("note", "'<b>x</b>'")
    for html in (bill._repr_html_(), bill.why("note")._repr_html_()):
        assert "&lt;b&gt;x" in html
        assert "<b>" not in html
    assert "price * count" in bill._repr_html_()


def test_a_table_is_edited_undone_and_kept_in_the_browser(visit):
    with serving(CASES / "mortgage.def") as url:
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
