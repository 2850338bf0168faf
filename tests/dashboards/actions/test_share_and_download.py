"""What Share and Download ask of a session."""

import base64
import zlib

import pytest

from bills import scripted
from definitive import Model
from definitive.games import Mastermind
from definitive_dashboards._actions.locked import LockedSession
from headless_page import Page

BILL = "price = 20\ntotal is price * 3"


def test_every_cut_of_a_link_says_so():
    fragment, page = Page(scripted(BILL)).does("share")["fragment"], Page(Model())
    for length in range(len("#model"), len(fragment)):
        assert "cut off" in page.refuses("open_link", fragment=fragment[:length])
    assert "newer" in page.refuses("open_link", fragment=fragment.replace("=1.", "=2."))
    page.does("open_link", fragment=fragment + ").")
    assert page.model.total == 60


def test_a_link_is_held_to_the_limit_as_it_is_unpacked():
    page = Page(Model())
    page.model.script.limits.script = 10_000
    packed = base64.urlsafe_b64encode(zlib.compress(b'["", "", ""]\n' + b" " * 10**7)).decode()
    assert "more than 10,000" in page.refuses("open_link", fragment=f"#model=1.{packed}")


def test_a_dashboard_opens_a_link_only_to_other_inputs():
    def link(script):
        return Page(scripted(script)).does("share")["fragment"]

    page = Page(scripted(BILL), LockedSession, lambda: scripted(BILL))
    page.does("open_link", fragment=link(BILL + "\nprice = 1"))
    assert page.model.total == 3
    assert "other definitions" in page.refuses("open_link", fragment=link(BILL + " + 1"))


def test_a_csv_is_quoted_and_its_text_stays_text():
    model = Model()
    model.script.run(
        """t = table({"=a": ['=1', '+2', '-3', '@x', 'a,"b"'], "n": [-1, 2, 3, 4, 0]})"""
    )
    model.define("t.over", "4 / n")
    data = base64.b64decode(Page(model).does("download", ending=".csv", table="t")["data"])
    assert data.decode("utf-8-sig").splitlines() == [
        '"\'=a","n","over"',
        '"\'=1",-1,-4.0',
        '"\'+2",2,2.0',
        '"\'-3",3,1.3333333333333333',
        '"\'@x",4,1.0',
        '"a,""b""",0,""',
    ]


@pytest.mark.parametrize("name", ["t", "secret", "nothing"])
def test_a_table_of_the_secret_cannot_be_downloaded(name):
    game = Mastermind()
    game.script.run("t is table(c in list(secret))")
    assert "no rows to download" in Page(game).refuses("download", ending=".csv", table=name)
