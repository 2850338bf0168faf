"""What the page is sent: only what changed, and yet always enough."""

import base64
import json
from copy import deepcopy

import param
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bills import Bill, scripted
from definitive import Is, Model
from definitive._files import saved_text
from definitive.games import Mastermind, Wordgame
from definitive_dashboards._actions.examples import EXAMPLES
from definitive_dashboards._actions.session import Session
from headless_page import Page

NAMES = st.sampled_from(["a", "b", "c", "price", "count", "total", "x1", "A_b", "screen"])
SCRIPTS = st.one_of(
    st.builds("{} = {}".format, NAMES, st.sampled_from(["1", "2", "'a'", "''", "[1]", "1 / 0"])),
    st.builds("{} is {} + {}".format, NAMES, NAMES, st.one_of(NAMES, st.integers(0, 3))),
    st.builds("%eden\n{} is {} + 1;".format, NAMES, NAMES),
    st.builds("%eden\nautocalc = {}; {} = 3;".format, st.integers(0, 1), NAMES),
    st.builds("%eden\nproc p : {0} {{ if ({1} == 7); else {1} = 7; }}".format, NAMES, NAMES),
    st.builds("%dasm\n.o = (new k = 1); .{} := {{.o k}};".format, NAMES),
    st.just("%donald\nline l\nl = [{0, 0}, {5, 5}]"),
)
REQUESTS = st.one_of(
    st.fixed_dictionaries({"do": st.just("run"), "text": SCRIPTS}),
    st.fixed_dictionaries(
        {
            "do": st.just("set"),
            "name": NAMES,
            "text": st.sampled_from(["4", "40", "-", "3.5"]),
            "sort": st.just("number"),
            "edit": st.sampled_from("pq"),
        }
    ),
    st.fixed_dictionaries({"do": st.sampled_from(["forget", "restore"]), "name": NAMES}),
    st.fixed_dictionaries({"do": st.just("rename"), "name": NAMES, "new_name": NAMES}),
    st.fixed_dictionaries({"do": st.sampled_from(["undo", "undo", "redo", "reset"])}),
    st.fixed_dictionaries({"do": st.just("example"), "title": st.sampled_from(list(EXAMPLES))}),
)


@settings(max_examples=100)
@given(st.sampled_from([Model, Bill]), st.lists(REQUESTS, min_size=5, max_size=25))
@example(Bill, [{"do": "run", "text": "%eden\nproc p : count { count = 7; }"}])  # It never ends.
@example(Model, [{"do": "example", "title": "Room"}, {"do": "run", "text": "%eden\ntable_at = 1;"}])
def test_the_news_adds_up_to_what_a_new_page_would_be_sent(kind, requests):
    page = Page(kind())
    for request in requests:
        page.ask(**request)
        assert "\n".join(page.frame["work"]) == saved_text(page.model, measured=True)
        afresh = json.loads(json.dumps(Session(page.model).frame()))
        for frame in page.frame, afresh:  # An overridden node stays in the column where it was.
            frame["drawn"] = [node | {"depth": 0} for node in frame["nodes"]]
        for part in "values", "drawn", "screen", "done", "board":
            assert page.frame[part] == afresh[part], part


CELLS = st.sampled_from(["t.x[0]", "t.y[1]", "t.y[2]", "t.z[0]", "k", "total", "c", "t", "t.y"])
TABLE = "k = 2\nt = table({'x': [1, 2]})\nt.y is x * k\ntotal is sum(t.y)\nc is chart(t.x, t.y)"
SPAN = st.lists(st.integers(0, 2), min_size=2, max_size=2)


def asking(do, **details):
    strategies = {k: st.just(v) if isinstance(v, str | list) else v for k, v in details.items()}
    return st.fixed_dictionaries({"do": st.just(do), **strategies})


TABLE_REQUESTS = st.one_of(
    asking("set", name=CELLS, text=st.sampled_from(["4", "2", "", "x"])),
    asking("select", name=CELLS),
    asking("restore", name=CELLS),
    asking("show", view=st.sampled_from(["dashboard", "workings"])),
    asking("table", action="add_row", name="t", row=st.integers(0, 3)),
    asking("table", action="remove_rows", name="t", rows=SPAN),
    asking(
        "table", action="paste", name="t", rows=SPAN, columns=["t.x"], width=st.just(1), text="4\n5"
    ),
    asking("table", action="add_column", name="t", key="z", formula=st.sampled_from(["", "y / k"])),
    asking(
        "run", text=st.sampled_from(["describe(t.y, format='{:.1f}')", "t.y is 1 / x", "k = 0"])
    ),
    st.fixed_dictionaries({"do": st.sampled_from(["undo", "redo"])}),
)


@settings(max_examples=100)
@given(st.lists(TABLE_REQUESTS, min_size=5, max_size=25))
def test_so_does_the_news_of_grids_charts_and_results(requests):
    page = Page(scripted(TABLE))
    for request in requests:
        assert "Error:" not in page.ask(**request).get("error", "")
        selected = (page.frame["inspector"] or {}).get("name")
        session = Session(page.model)
        session.do_show(page.frame["showing"])
        session.do_select(selected)
        afresh = json.loads(json.dumps(session.frame()))
        # Workings keeps the last table or chart on show while a number is selected.
        is_same = page.frame["showing"] == "dashboard" or selected not in (None, "k", "total")
        for part in "values", "inspector", "results", *["displays"] * is_same:
            assert page.frame[part] == afresh[part], part


def test_the_news_of_one_change_is_no_longer_in_a_large_model():
    def size(count):
        page = Page(scripted("".join(f"x{n} = 1\ny{n} is x{n} + 1\n" for n in range(count))))
        page.ask("set", name="x0", text="5")
        assert page.replay() == [("x0", "1", "5"), ("y0", "2", "6")]
        return page.size

    assert size(2000) < 1.1 * size(50)


def test_a_request_that_comes_twice_is_carried_out_once_and_answered_twice():
    page = Page(scripted("n = 1"))
    request = {"do": "run", "id": "same", "text": "n = n + 1\nprint(n)"}
    assert page.send(request) == page.send(request)
    assert (page.model.n, page.update["reply"]["output"]) == (2, "2\n")


def test_a_page_that_has_missed_an_update_is_sent_everything():
    page = Page(scripted("n = 1"))
    page.connection.answer(
        {"do": "run", "id": "lost", "text": "m = 2", "seen": page.update["serial"]}
    )
    page.send({})
    assert page.frame["values"] == [["other", "1"], ["other", "2"]]


def test_a_change_made_in_python_is_news_too():
    page = Page(Bill())
    page.model.price = 7
    assert ("whole" in page.update, page.replay()[0]) == (False, ("price", "10", "7"))


def test_a_long_request_comes_in_pieces_of_which_there_is_an_end():
    page, text = Page(Model()), json.dumps({"do": "run", "text": "n = 12"})
    assert page.ask("piece", number=0, text=text[:9], last=False)["more"]
    page.ask("piece", number=1, text=text[9:], last=True)
    assert page.model.n == 12
    page.model.script.limits.script = 100
    assert "Shorten" in page.ask("piece", number=0, text="x" * 9000, last=False)["error"]


class Loan(Model):
    amount = param.Integer(3500, bounds=(0, 5000))
    fee = param.Integer(0)
    large = Is("amount > 1000")

    @param.depends("large", watch=True)
    def _charge(self):
        self.fee = 1 if self.large else 9


def typing(page, *texts):
    return [page.ask("set", name="amount", sort="number", text=t, edit="keys") for t in texts][-1]


def test_an_edit_is_one_change_from_the_value_before_its_first_key():
    page = Page(Loan())
    typing(page, "4", "40")
    assert page.model.fee == 9
    typing(page, "400", "4000")
    assert page.replay() == [("amount", "3500", "4000"), ("large", "True", "True")]
    assert (page.frame["steps"], page.model.fee) == (["amount = 4000"], 0)


@pytest.mark.parametrize("last", ["6000", "6.5", "", "6x", "3500"])
def test_an_edit_that_is_refused_or_ends_where_it_began_leaves_no_trace(last):
    page = Page(Loan())
    page.ask("run", text="fee = 2")
    before = {part: page.frame[part] for part in ("values", "events", "steps", "done", "work")}
    assert ("error" in typing(page, "6", "60", last)) == (last != "3500")
    assert {part: page.frame[part] for part in before} == before


def test_an_edit_takes_back_no_change_but_its_own():
    page = Page(Loan())
    typing(page, "4")
    page.model.fee = 5
    typing(page, "40", "")
    assert (page.model.amount, page.model.fee) == (4, 5)


def test_the_target_is_refused_while_it_is_hidden():
    page = Page(Wordgame())
    page.ask("board", action="hide", text="hall")
    assert "hidden" in page.ask("board", action="type", name="target", text="")["error"]
    assert page.model.target == "hall"


def test_advice_in_a_page_is_what_a_visitor_can_follow():
    page = Page(Model())
    errors = [page.ask("run", text="x = 'a' * 10**9")["error"]]
    rows = [{"name": "area", "own": True}]
    file = {"format": "definitive", "version": 1, "class": "Room", "observables": rows}
    data = base64.b64encode(json.dumps(file).encode()).decode()
    errors.append(page.ask("open", name="room.json", data=data)["error"])
    assert errors[0].endswith("Ask for less: the limits of this page are fixed.")
    assert errors[1].endswith("which definitive serve FILE.py:Room gives.")


def test_no_news_holds_a_secret_but_in_the_work_to_be_kept():
    page = Page(Mastermind(secret="fade"))
    page.ask("select", name="secret")
    page.ask("board", action="play", text="abcd")
    assert "fade" not in json.dumps(page.frame | {"work": None})


@pytest.mark.parametrize("script", ["b = 2\na = 1", "z = 1\nb = 2"])
def test_work_that_is_brought_back_is_shown_and_kept_in_its_own_order(script):
    def shown(page):
        return [node["name"] for node in page.frame["nodes"]], page.frame["work"]

    page, other = Page(scripted("a = 1\nb = 2")), Page(scripted(script))
    before = deepcopy(shown(page))
    page.does("bring_back", text="\n".join(other.frame["work"]))
    assert shown(page) == shown(other)
    page.does("undo")
    assert shown(page) == before
