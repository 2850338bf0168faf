"""The workbench and the dashboard in a JupyterLab that has no network."""

import os
import re
import subprocess
from contextlib import ExitStack

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from folders import MODELS
from processes import BIN, free_port, running, wait_for_port
from tabs import Tab

OPTIONS = [
    "--ip=127.0.0.1",
    "--no-browser",
    "--allow-root",
    "--IdentityProvider.token=test",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
QUIET = ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
# In milliseconds: for a kernel to start, or to import Panel, on a busy machine.
SLOW = 90_000


class Notebook(Tab):
    def run_cell(self, n):
        """Run a code cell, and wait until it has finished."""
        prompt = self(".jp-CodeCell .jp-InputPrompt").nth(n)
        before = prompt.text_content()
        prompt.click()
        self.keys("Control+Enter")
        expect(prompt).to_have_text(re.compile(rf"^(?!{re.escape(before)})\[\d+\]:"), timeout=SLOW)

    def output(self, n):
        return self(".jp-CodeCell").nth(n).locator(".jp-OutputArea")


@pytest.fixture
def open_notebook(context, tmp_path):
    """Opens a notebook of these cells, each a cell or its code, in a JupyterLab of its own."""

    def open_notebook(*cells):
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), tmp_path / "try.ipynb")
        # Or a question about Jupyter's news would cover a corner of the page.
        (tmp_path / QUIET).parent.mkdir(parents=True)
        (tmp_path / QUIET).write_text('{"fetchNews": "false"}')
        command = BIN / "jupyter-lab", f"--port={(port := free_port())}", *OPTIONS
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"HOME": str(tmp_path), "PATH": path}
        stack.enter_context(
            running(*command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL)
        )
        wait_for_port(port)
        page = context.new_page()
        stack.callback(page.close)  # Before the server goes, or the page would complain of that.
        page.set_viewport_size({"width": 1366, "height": 1400})
        page.goto(f"http://127.0.0.1:{port}/lab/tree/try.ipynb?token=test")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=SLOW)
        return Notebook(page)

    with ExitStack() as stack:
        yield open_notebook


def test_the_workbench_is_live_both_ways(open_notebook):
    book = open_notebook(
        "import panel as pn\nfrom definitive.games import Wordgame\n"
        "from definitive_dashboards import workbench\n"
        "pn.extension(inline=True)\ngame = Wordgame()\ndisplay(workbench(game))\n"
        "game.define('early', 'numsame + 5')",
        "game.guess = 'tree'",
        "print('target is', game.target, game.extra)",
        "game",
        f"from definitive import load\nloan = load({str(MODELS / 'mortgage.def')!r})\n"
        "display(loan.plan, loan.owed)",
    )
    page = book.page
    book.run_cell(0)
    expect(book.node("guess")).to_be_visible(timeout=SLOW)
    book.shows(early=7)  # This was defined before the view had been drawn.
    book.run_cell(1)
    expect(book.field("Guess")).to_have_value("tree")
    book.field("Target").select_text()
    book.field("Target").press_sequentially("true")
    book.field("Input").press_sequentially("extra is numsame * 2\n")
    book.shows(extra=6)
    book.run_cell(2)
    expect(page.get_by_text("target is true 6")).to_be_visible()
    # Jupyter's own limit is on one message, which this would pass when encoded.
    book.open("long.def", ("# " + "x" * 9_997 + "\n").encode() * 850 + b"opened = 1")
    expect(book.node("opened")).to_be_attached(timeout=SLOW)
    book.run_cell(3)
    expect(page.get_by_role("cell", name="numsame * 2")).to_be_attached()
    book.run_cell(4)
    expect(page.get_by_role("cell", name="£299,701.35").first).to_be_attached()
    chart = page.frame_locator("iframe[title='A line chart of closing by month']")
    expect(chart.locator("canvas").first).to_be_visible()


SAVINGS = """
import panel as pn
import param
from definitive import Is, Model, Table
from definitive_dashboards import dashboard

pn.extension(inline=True)

class Savings(Model):
    monthly = param.Integer(10, bounds=(0, 100))
    plan = Table("month in range(1, 7)", extra="0", saved="prev(saved, 0) + monthly + extra")
    total = Is("plan.saved[-1]")
    growth = Is("chart(plan.month, plan.saved)")

savings = Savings()
dashboard(savings)
"""


def test_a_dashboards_table_takes_the_keys_and_its_chart_follows_in_place(open_notebook):
    book = open_notebook(SAVINGS, "savings.monthly = 20", "print(savings.plan.extra)")
    book.run_cell(0)
    expect(book(".plot canvas").first).to_be_visible(timeout=SLOW)
    book.plots("y", 60)
    canvas = book(".plot canvas").first.element_handle()

    # To Jupyter, an arrow leaves the cell, 1 to 6 make it a heading, and 0 0 restarts the kernel.
    book('.grid [data-observable="plan.month[0]"]').click()
    book.keys("ArrowRight", "ArrowDown", "ArrowDown", "1", "0", "0", "Enter")
    book.holds("plan.extra[2]", 100)
    book.holds("total", 160)
    book.plots("y", 160)
    book.keys("2", "Shift+Enter")
    book.holds("plan.extra[3]", 2)
    book.keys("Delete")
    book.holds("plan.extra[2]", 0)
    book.holds("total", 62)
    book.keys("Control+z")
    book.holds("plan.extra[2]", 100)
    book.keys("Shift+ArrowDown", "Control+c", "ArrowDown", "ArrowDown", "Control+v")
    book.holds("plan.extra[5]", 2)
    book.holds("total", 264)
    # These would add a cell above, and delete this one.
    book.keys("a", "Escape", "Escape", "d", "d", "Escape")
    expect(book(".app .busy")).to_have_attribute("data-waiting", "0")
    expect(book(".grid")).to_be_focused()
    expect(book(".jp-Cell")).to_have_count(3)
    expect(book(".jp-CodeCell")).to_have_count(3)
    expect(book(".jp-Dialog")).to_have_count(0)

    book.run_cell(1)
    book.holds("plan.saved[0]", 20)
    book.plots("y", 324)
    assert canvas.evaluate("canvas => canvas.isConnected")
    book.run_cell(2)
    expect(book.output(2)).to_have_text("(0, 0, 100, 2, 100, 2)")


PLOTS = """
import holoviews as hv
hv.extension.inline = True  # Or importing hvplot.pandas would fetch Bokeh from the network.
import hvplot.pandas
import pandas as pd
import panel as pn
import param
from matplotlib.figure import Figure
from definitive import Model, definition
from definitive_dashboards import dashboard

pn.extension(inline=True)

class Squares(Model):
    count = param.Integer(5, bounds=(2, 20))

    @definition
    def data(self):
        return pd.DataFrame({"square": [n * n for n in range(1, self.count + 1)]})

    @definition
    def bars(self):
        return self.data.hvplot.bar(y="square")

    @definition
    def curve(self):
        figure = Figure()
        figure.add_subplot().plot(self.data.square)
        return figure

squares = Squares()
dashboard(squares)
"""
DOTS = """
from bokeh.plotting import figure

def dots(model):
    plot = figure(height=200)
    plot.scatter("side", "cube", source={"side": [model.count], "cube": [model.count**3]})
    return plot

squares.define("dots", dots)
"""


@pytest.mark.smoke
def test_a_dashboard_shows_other_libraries_plots_and_keeps_them_up_to_date(open_notebook):
    book = open_notebook(PLOTS, "squares.count = 9", DOTS)
    book.run_cell(0)
    picture = book(".embed img")
    expect(picture).to_be_visible(timeout=SLOW)
    expect(book(".embed canvas").first).to_be_visible()
    book.plots("square", 25)

    first = picture.get_attribute("src")
    book.type("Count", "7\n")
    book.plots("square", 49)
    expect(picture).not_to_have_attribute("src", first)

    second = picture.get_attribute("src")
    book.run_cell(1)
    book.plots("square", 81)
    expect(picture).not_to_have_attribute("src", second)
    expect(book(".embed canvas").first).to_be_visible()

    book.run_cell(2)
    expect(book(".embed .bk-Figure")).to_have_count(2)
    book.plots("cube", 729)
    book.type("Count", "3\n")
    book.plots("cube", 27)
    book.plots("square", 9)
    expect(book(".embed .bk-Figure")).to_have_count(2)
    expect(picture).to_be_visible()
