"""A static site, from a plain file server and under a path of its own.

Each page takes some seconds to start Python, so a page is opened in one kind of site only.
"""

import re
import shutil
from importlib.resources import files

import openpyxl
import pytest
from playwright.sync_api import expect

from definitive_dashboards._site.runtime import CDN, VERSION
from processes import definitive, in_ci
from static_sites import exported, hosting
from tabs import Tab

pytestmark = pytest.mark.skipif(not (shutil.which("npm") or in_ci()), reason="needs npm")
MORTGAGE = files("definitive_dashboards") / "_examples" / "mortgage.def"
OWN = """
import os
from definitive import Model, definition
from rates import RATE

class Own(Model):
    @definition
    def due(self):
        return os.abort() if "n" in self and self["n"] == 13 else RATE * 2
"""


@pytest.fixture(scope="module")
def host(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    exported(folder / "offline/course", MORTGAGE, "--offline")
    exported(folder / "usual/course", MORTGAGE)
    with hosting(folder) as url:
        yield folder, url


@pytest.fixture
def cdn(context, host):
    """The CDN's address is answered from local files. Yields the names that were asked for."""
    runtime, asked = host[0] / f"offline/course/definitive/pyodide-{VERSION}", []

    def answer(route):
        asked.append(name := route.request.url.removeprefix(CDN))
        found = {"path": runtime / name} if (runtime / name).exists() else {"status": 404}
        route.fulfill(**found, headers={"Access-Control-Allow-Origin": "*"})

    context.route(CDN + "*", answer)
    yield asked
    context.faults[:] = [fault for fault in context.faults if not fault.startswith(CDN)]


def opened(context, url):
    page = context.new_page()
    page.goto(url)
    return arrived(Tab(page))


def arrived(tab):
    expect(tab(".cards[data-view]")).to_be_visible(timeout=120_000)
    return tab


def follow(tab, link):
    with tab.page.expect_navigation():
        tab.page.get_by_role("link", name=link, exact=True).click()
    return arrived(tab)


def test_a_site_has_the_model_the_games_and_the_lessons(context, host):
    tab = opened(context, host[1] + "offline/course/")
    tab.press("Dashboard")
    tab.type("Years", "20\n")
    tab.says(".tiles", "£2,149.29")
    tab.plots("x", 240)
    tab.press("Share")
    expect(tab.field("Link")).to_be_visible()
    link = tab.field("Link").input_value()
    tab.keys("Escape")
    tab.type("Years", "10\n")
    tab.says(".tiles", "£3,330.62")

    follow(tab, "Pebbles").press("Take 1")
    tab.shows(count=15)
    follow(tab, "Lessons").enter("total will be", "50")
    tab.says(".verdict", "Right.")
    tab.press("Next step")
    tab.field("quote will be").fill("55")
    tab.enter("bill will be", "105")
    tab.says(".verdict", "Right.")
    tab.press("Next step")
    tab.says(".lesson h2", "Write a definition")
    tab.run("tax is total / 5")
    tab.press("Check")
    tab.says(".verdict", "That works.")
    tab.press("Next step")
    tab.says(".lesson h2", "Change your mind")
    tab.press("Solution")
    tab.press("Use it")
    tab.says(".lesson option:first-child", "1. Values and definitions ✓")
    tab.press("Hand in")
    tab.field("Your name or nickname").fill("Ada")
    assert re.search(r"Ada .* 2 of \d+", definitive("mark", tab.download("Continue").path()).stdout)
    tab.press("On to the workbench")
    tab.page.wait_for_url("**/workbench.html")
    arrived(tab).shows(bill=125.0)
    what_never_ends_is_refused_and_a_workbook_is_made_in_the_browser(tab)

    tab.page.goto(link)
    arrived(tab).says(".tiles", "£2,149.29")
    tab.says(".notices", "The work that this replaced is still kept.")


def what_never_ends_is_refused_and_a_workbook_is_made_in_the_browser(tab):
    """This shares a page with the test above, since Python takes seconds to start in one."""
    tab.run("cost = 2\ntriple is cost * 3")
    for script, words in [
        ("%eden\nwhile (1) ;", "seconds"),
        ("%eden\nfunc f { return f(); } f();", "nested too deeply"),
        ('%eden\nproc p { execute("p();"); } p();', "nested too deeply"),
        ("%eden\nfunc g { if (1) { for (;;) { return [-apply(g, [])]; } } } g();", "too deeply"),
    ]:
        tab.field("Input").fill(script)
        tab.field("Input").press("Control+Enter")
        tab.idle()
        tab.says(".input", words)
    tab.press("Download")
    book = openpyxl.load_workbook(tab.download("Workbook (.xlsx)").path().open("rb"))
    assert "=cost*3" in [cell.value for cell in book["Model"]["B"]]


def test_offline_what_needs_numpy_says_so(context, host):
    tab = opened(context, host[1] + "offline/course/mastermind.html")
    tab.enter("Guess", "aabb")
    expect(tab(".tries li")).to_have_count(1)
    tab.press("Hint")
    tab.says(".board", "needs the package numpy")


def test_otherwise_numpy_is_asked_for_only_when_it_is_needed(context, host, cdn):
    tab = opened(context, host[1] + "usual/course/mastermind.html")
    assert "pyodide.asm.wasm" in cdn
    assert not any(name.startswith("numpy") for name in cdn)
    tab.enter("Guess", "aabb")
    expect(tab(".tries li")).to_have_count(1)
    assert any(name.startswith("numpy") for name in cdn)
    context.faults[:] = [fault for fault in context.faults if "404" not in fault]


def test_a_class_goes_along_and_a_dead_worker_is_replaced(context, host, cdn):
    folder, url = host
    (folder / "own.py").write_text(OWN)
    (folder / "rates.py").write_text("RATE = 21\ndef later():\n    import panel\n")
    assert "imports panel, which the site" in exported(folder / "own", folder / "own.py").stderr
    tab = opened(context, url + "own/")
    tab.run("n = 1")
    tab.run("spare = 5")
    tab.shows(due=42)
    tab.field("Input").fill("n = 13")
    tab.field("Input").press("Enter")
    expect(tab(".input")).to_contain_text("That stopped Python", timeout=120_000)
    tab.run("n = 2")
    tab.shows(n=2, spare=5, due=42)
    context.faults.clear()  # Pyodide logs its own death.


def test_a_dashboard_stands_alone(context, host, cdn):
    exported(host[0] / "board", MORTGAGE, "--dashboard")
    assert [page.name for page in (host[0] / "board").glob("*.html")] == ["index.html"]
    tab = opened(context, host[1] + "board/")
    tab.says(".tiles", "£1,798.65")
    expect(tab.button("Open")).to_have_count(0)


def test_a_page_that_cannot_start_says_why(context, host):
    tab = Tab(context.new_page())
    tab.page.goto((host[0] / "usual/course/index.html").as_uri())
    tab.says("[role=alert]", "will not run this page from a file")
    context.route(CDN + "*", lambda route: route.abort())
    tab.page.goto(host[1] + "usual/course/")
    tab.says("[role=alert]", f"Python could not be loaded from {CDN}")
    context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    tab.page.goto(host[1] + "offline/course/")
    tab.says("[role=alert]", "pyodide.asm.wasm")
    context.faults.clear()


def test_a_site_starts_on_a_host_that_knows_neither_mjs_nor_wasm(context, host):
    with hosting(host[0], unknown=(".mjs", ".wasm", ".json", ".zip")) as url:
        tab = opened(context, f"{url}offline/course/wordgame.html")
        tab.type("Guess", "halo")
        tab.shows(numsame=3, col4="red")
    context.faults[:] = [fault for fault in context.faults if "MIME type" not in fault]
