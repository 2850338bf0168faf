"""The apps that the notebooks write, under `panel serve`."""

import os
from contextlib import contextmanager

from nbclient import NotebookClient
from playwright.sync_api import expect

from notebook_files import read
from processes import BIN, free_port, running, wait_for_port
from tabs import Tab


@contextmanager
def served(context, name, app, folder):
    """Runs a notebook, and serves the app that it writes. Yields a way to visit that."""
    environment = os.environ | {"IPYTHONDIR": str(folder / "ipython")}
    NotebookClient(read(name), resources={"metadata": {"path": folder}}).execute(env=environment)
    host = f"127.0.0.1:{(port := free_port())}"
    options = "--port", port, "--address", "127.0.0.1", "--allow-websocket-origin", host
    # From another folder, as the command that the notebook prints may be.
    with running(BIN / "panel", "serve", folder / f"{app}.py", *options, cwd=folder.parent):
        wait_for_port(port)
        yield lambda: Tab(context.new_page(), f"http://{host}/{app}")
        for page in context.pages:
            page.close()


def test_the_loan_app_serves_and_each_visitor_has_a_loan_of_their_own(context, tmp_path):
    with served(context, "2-your-own-model.ipynb", "loan_app", tmp_path) as visit:
        first = visit()
        first.says(".board", "1,169 a month, and 150,754 in interest")
        expect(first(".board canvas").first).to_be_visible()
        first.cell("plan.extra[0]").click()
        first.page.keyboard.type("20000\n")
        expect(first.cell("plan.closing[0]")).to_have_text("179,664.15")
        first.says(".board", "108,662 in interest")
        first.keys("Control+z")
        first.says(".board", "150,754 in interest")
        first(".board .noUi-handle").nth(2).press("ArrowRight")
        first.shows(years=26, months=312)
        first.says(".summary-line", "312 rows")
        first.run("rate = 0")
        first.says(".board", "641 a month")
        visit().shows(years=25)


def test_the_bakery_app_serves_and_does_what_its_notebook_says(context, tmp_path):
    with served(context, "6-dataframe-to-dashboard.ipynb", "bakery_app", tmp_path) as visit:
        first = visit()
        profit = first('.tile [data-observable="total"]')
        expect(first.page.get_by_text("How many loaves should we bake?")).to_be_visible()
        expect(first(".plot canvas").first).to_be_visible()
        start = profit.inner_text()
        first.type("Loaves a day", "100\n")
        expect(profit).to_have_text("£20,598")  # As at the end of the notebook.

        first.press("Pin")
        first.cell("days.baked[0]").click()
        first.page.keyboard.type("110\n")
        expect(first.cell("days.profit[0]")).to_have_text("£176.00")
        expect(first.tile("total")).to_contain_text("▼ £12")
        first.keys("ArrowUp", "Delete")
        expect(profit).to_have_text("£20,598")

        profit.click()
        first.says(".explanation", "sum(days.profit)")
        first.field("by changing").select_option(label="Price")
        first.type("Make this", "20000\n")
        first.press("Apply")
        expect(profit).to_have_text("£20,000")
        expect(visit()('.tile [data-observable="total"]')).to_have_text(start)
