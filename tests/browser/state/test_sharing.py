"""Share and Download, in a served page."""

import openpyxl
import pytest
from playwright.sync_api import expect

from definitive import load
from definitive.games import Wordgame
from definitive_dashboards import workbench
from folders import FORMATS
from tabs import Tab

SAMPLE = (FORMATS / "1-link.txt").read_text().strip()


def shared(tab):
    tab.press("Share")
    expect(tab.field("Link")).to_be_visible()
    return tab.field("Link").input_value()


def test_a_link_opens_the_model_and_sets_the_visitors_own_work_aside(visit):
    sender = visit("workbench").with_clipboard().example("Mortgage", "Dashboard")
    sender.type("Years", "20\n")
    link = shared(sender)
    sender.press("Copy the link")
    sender.says(".popup:popover-open", "Copied.")
    assert sender.page.evaluate("navigator.clipboard.readText()") == link

    tab = visit("workbench")
    tab.run("mine = 1")
    tab.page.goto(link)
    tab.says(".tiles", "£2,149.29")
    expect(tab("h1")).to_have_text("Mortgage")
    tab.says(".board", "What a repayment mortgage costs")
    tab.type("Years", "10\n")
    tab.says(".tiles", "£3,330.62")
    tab.page.reload()
    tab.says(".tiles", "£3,330.62")
    expect(tab.earlier()).to_contain_text(["mine"])


def test_a_link_of_the_first_version_opens_and_one_that_is_cut_off_says_so(visit):
    visit("workbench" + SAMPLE).shows(total=60)
    visit("workbench" + SAMPLE[:-9]).says(".notices", "This link is cut off")


@pytest.mark.parametrize("page", ["wordgame", "lessons"])
def test_a_link_that_is_opened_on_another_kind_of_page_goes_to_its_own(visit, page):
    tab = visit(page + SAMPLE)
    tab.shows(total=60)
    expect(tab("nav [aria-current]")).to_have_text("Workbench")


def test_a_model_too_large_for_a_link_is_offered_as_a_file(visit):
    tab = visit("workbench")
    tab.run("noise = [n ** 7 % 1000003 for n in range(20000)]")
    tab.press("Share")
    tab.says(".popup:popover-open", "too large for a link")
    assert len(load(tab.download("Save it as a file").path()).noise) == 20000


def test_download_gives_a_workbook_a_script_and_a_table(visit):
    tab = visit("workbench").example("Mortgage")
    tab.press("Download")
    file = tab.download("Workbook (.xlsx)")
    assert file.suggested_filename == "mortgage.xlsx"
    assert openpyxl.load_workbook(file.path().open("rb"))["Plan"]["B4"].value == "=F3"
    tab.says(".notices", "years: It sets the rows of plan")
    tab.press("Download")
    assert "plan.extra is 0" in tab.download("Script (.def)").path().read_text()
    tab.press("Download")
    assert len(tab.download("plan (.csv)").path().read_text().splitlines()) == 361


def test_a_page_that_panel_has_saved_says_that_it_is_not_live(context, tmp_path):
    workbench(Wordgame()).save(file := tmp_path / "page.html", resources="inline")
    context.route("https://**", lambda route: route.abort())
    tab = Tab(context.new_page(), file.as_uri())
    tab.says(".notices", "definitive export FILE --site DIR")
    expect(tab(".cards")).to_have_attribute("inert", "")
    context.faults.clear()  # Such a file asks Panel's CDN for its styles.
