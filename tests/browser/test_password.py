"""The page that asks for the class's password."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pages import Tab
from processes import serving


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
