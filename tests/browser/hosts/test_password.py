"""The page that asks for the class's password."""

import shutil
from urllib.parse import parse_qs, urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from definitive_dashboards._lessons.course import SHIPPED
from processes import serving
from tabs import Tab


def test_the_password_leads_to_the_page_that_was_asked_for(context):
    with serving("--password", "acorn") as url:
        tab = Tab(context.new_page())
        tab.page.goto(url + "lessons?lesson=6-pebbles")
        tab.enter("Password", "oak")
        tab.says("[role=alert]", "not the password")
        assert Axe().run(tab.page).response["violations"] == []
        assert "403" in context.faults.pop()
        tab.enter("Password", "acorn")
        expect(tab(".pebble").first).to_be_visible()
        tab.run("spare is 1 + 1")
        tab.page.close()


def test_a_lesson_of_any_name_is_remembered_through_a_slash_and_the_password(context, tmp_path):
    for name in "1-first", "Ann's [2] (é)":
        shutil.copy(SHIPPED / "6-pebbles.md", tmp_path / f"{name}.md")
    with serving("--password", "acorn", "--lessons", tmp_path) as url:
        tab = Tab(context.new_page())
        tab.page.goto(f"{url}lessons/?lesson={name}")
        tab.field("Password").press_sequentially("acorn\n")
        expect(tab.field("Lesson").and_(tab("select"))).to_have_value("1")
        assert parse_qs(urlsplit(tab.page.url).query) == {"lesson": [name]}
        tab.page.close()
