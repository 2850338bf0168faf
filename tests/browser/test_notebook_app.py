"""The app that the second notebook writes, under `panel serve`."""

from playwright.sync_api import expect

from books import read
from pages import Tab
from processes import BIN, free_port, running, wait_for_port


def test_the_loan_app_serves_and_each_visitor_has_a_loan_of_their_own(context, tmp_path):
    cells = [cell.source for cell in read("2-your-own-model.ipynb").cells]
    [app] = [source for source in cells if source.startswith("%%writefile loan_app.py\n")]
    (tmp_path / "loan_app.py").write_text(app.partition("\n")[2])
    host = f"127.0.0.1:{(port := free_port())}"
    options = "--port", port, "--address", "127.0.0.1", "--allow-websocket-origin", host
    with running(BIN / "panel", "serve", "loan_app.py", *options, cwd=tmp_path):
        wait_for_port(port)
        first = Tab(context.new_page(), f"http://{host}/loan_app")
        expect(first.page.get_by_text("1,169 a month")).to_be_visible()
        expect(first(".board canvas").first).to_be_visible()
        first(".board .noUi-handle").nth(2).press("ArrowRight")
        first.shows(years=26, months=312)
        first.run("rate = 0")
        expect(first.page.get_by_text("641 a month")).to_be_visible()
        first.page.screenshot(path=tmp_path / "loan.png")
        second = Tab(context.new_page(), f"http://{host}/loan_app")
        second.shows(years=25)
        first.page.close()
        second.page.close()
