"""A connection that drops, and a server that restarts."""

import pytest
from playwright.sync_api import expect

from definitive import load
from processes import BIN, free_port, running, serving, wait_for_port
from tabs import FILL_STORAGE, Line, Tab

LOST = "connection to the server is lost"


def connected(context, url):
    page = context.new_page()
    line = Line(page)
    return Tab(page, url), line


@pytest.mark.smoke
def test_after_a_short_drop_it_carries_on_with_its_history_and_the_typed_text(context, server):
    tab, line = connected(context, server + "workbench")
    tab.type("Input", "a = 1\n")
    tab.shows(a=1)
    with line.cut():
        tab.says(".notice", LOST)
        tab.says(".notice", "is kept")
        assert load(tab.download("Save").path()).a == 1
        tab.type("a", "25")
        tab.type("Input", "b is a")
    tab.shows(a=25)
    tab.page.keyboard.type(" * 2\n")
    tab.steps("a = 1", "a = 25", "b is a * 2")
    expect(tab(".notice")).to_have_count(0)


@pytest.mark.parametrize("fragments", [0, 1], ids=["whole", "in part"])
def test_a_request_whose_answer_is_lost_is_applied_once(context, server, fragments):
    tab, line = connected(context, server + "workbench")
    tab.run("n = 1")
    with line.held():
        tab.type("Input", "n = n + 1\n")
        while not line.has_held:
            tab.page.wait_for_timeout(20)
        line.let_through(fragments)
        with line.cut():
            tab.says(".notice", LOST)
    expect(tab.field("Input")).to_have_value("")
    tab.steps("n = 1", "n = n + 1")


@pytest.mark.parametrize("options", [[], ["--password", "acorn"]], ids=["open", "password"])
def test_after_a_restart_it_carries_on_even_with_no_room_in_storage(context, options):
    port, tab = free_port(), Tab(context.new_page())
    with serving(*options, port=port) as url:
        tab.page.goto(url + "workbench")
        if options:
            tab.type("Password", "acorn\n")
        expect(tab.field("Input")).to_be_visible()
        tab.page.evaluate(FILL_STORAGE)
        tab.type("Input", "precious = 1\n")
        tab.select("precious")
        assert context.faults == []
    notice = tab(".notice", has_text=LOST)
    expect(notice).to_contain_text("Use Save")
    assert "is kept" not in notice.inner_text()
    assert load(tab.download("Save").path()).precious == 1
    tab.type("Input", "precious = precious + 1\n")
    with serving(*options, port=port):
        tab.shows(precious=2)
        tab.says(".title", "precious")
        expect(notice).to_have_count(0)
        tab.page.close()
    context.faults.clear()  # The browser reports its attempts to reconnect.


def test_a_lesson_carries_on_at_its_step_after_a_restart(context, visit):
    port = free_port()
    with serving(port=port) as url:
        tab = visit(url + "lessons?lesson=9-your-own-model")
        tab.run("length = 6\nwidth = 3\nheight = 2")
        tab.press("Next step")
        tab.says(".lesson h2", "Say what follows")
        tab.run("walls is 2 * (length + width) * height")
    with serving(port=port):
        tab.press("Check")
        tab.says(".verdict", "That works")
        tab.shows(walls=36)
        tab.page.close()
    context.faults.clear()


def test_a_restart_with_another_file_leaves_the_work_to_be_saved(context, visit, tmp_path):
    port, file = free_port(), tmp_path / "sum.def"
    file.write_text("a = 1")
    with serving(file, port=port) as url:
        tab = visit(url)
        tab.run("mine = 2")
    file.write_text("b = 1")
    with serving(file, port=port):
        tab.says(".notice", "another version of this page")
        assert load(tab.download("Save").path()).mine == 2
        tab.press("Reload")
        tab.shows(b=1)
        expect(tab.earlier()).to_contain_text(["mine"])
        tab.page.close()
    context.faults.clear()


def test_it_reconnects_under_panel_serve_with_a_board_of_ones_own(context, tmp_path):
    (tmp_path / "own.py").write_text(
        "import panel as pn\nfrom definitive.games import Wordgame\n"
        "from definitive_dashboards import workbench\ngame = Wordgame()\n"
        "workbench(game, board=pn.Column(game.param.guess)).servable()"
    )
    host = f"127.0.0.1:{(port := free_port())}"
    options = "--port", port, "--address", "127.0.0.1", "--allow-websocket-origin", host
    with running(BIN / "panel", "serve", "own.py", *options, cwd=tmp_path):
        wait_for_port(port)
        tab, line = connected(context, f"http://{host}/own")
        with line.cut():
            tab.type("Input", "guess = 'tree'\n")
        tab.shows(guess="tree")
        expect(tab(".board input")).to_have_value("tree")
        tab.page.close()


def test_a_file_opens_up_to_the_stated_limit_and_no_further(visit):
    tab, line = visit("workbench"), "# " + "x" * 9_997 + "\n"
    tab.open("long.def", f"{line * 199}a = 1".encode())
    tab.shows(a=1)
    for lines in 300, 900:
        tab.open(f"{lines}.def", f"{line * lines}a = 2".encode())
        tab.says(".notice", f"{lines}.def is too large. This page opens up to 2,000,000 characters")


def test_it_carries_on_whichever_worker_it_returns_to(context):
    with serving("--workers", 2) as url:
        tab, line = connected(context, url + "workbench")
        tab.run("n = 0")
        for drops in range(1, 6):
            with line.cut():
                tab.says(".notice", LOST)
                tab.type("Input", "n = n + 1\n")
            tab.shows(n=drops)
            expect(tab.field("Input")).to_have_value("")
        tab.page.close()
