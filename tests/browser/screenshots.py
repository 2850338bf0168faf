"""Retake the pictures in the docs: all of them, or those that are named."""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests/helpers"))
from processes import serving, teaching  # noqa: E402
from tabs import Tab  # noqa: E402


def wordgame(tab):
    tab.field("Guess").fill("holy")
    tab.field("Guess").fill("hola")


def mastermind(tab):
    tab.run('secret = "fade"')
    for guess in ("aabb", "acdd", "aece"):
        tab.enter("Guess", guess)


def pebbles(tab):
    tab.press("Take 1")
    tab.press("Why won or lost?")


def workbench(tab):
    tab.press("Switch theme")
    tab.field("Examples").select_option("Quadratic")
    tab.run("c = 9\nprint(real_roots)")
    tab.select("low")
    tab.field("Position in the last change").fill("4")


def dashboard(tab):
    tab.press("Pin")
    tab.enter("Years", "22")
    tab.tile("payment").click()
    tab.enter("Make this", "£1,800")


def tables(tab):
    tab.example("Mortgage")
    tab.cell("plan.extra[1]").click()
    tab.write("5000\n")
    tab.keys("ArrowUp", "End")


def room(tab):
    tab.field("Examples").select_option("Room")
    tab.press("Open door")
    tab.press("Move table")
    tab.select("_lamp")
    tab.press("Focus")


def lessons(tab):
    tab.field("Lesson").select_option(label="8. Line by line")
    tab.says(".lesson h2", "Out of date")
    for _ in range(4):
        tab.press("Step")


def teacher(browser):
    """Each learner has a first prediction, and then some answers to the third step."""
    right, whole, fixed = "tax is total / 5", "tax is total // 5", "tax = total / 5"
    learners = [
        ("50", [right]),
        ("30", [fixed, whole, "tax is total * 5"]),
        ("50", [fixed, right]),
        ("30", []),
        ("50", [fixed]),
        ("15", [whole, fixed, right]),
    ]
    with teaching() as (url, link):
        for number, (prediction, answers) in enumerate(learners):
            tab = Tab(browser.new_page(), url + "lessons")
            tab.enter("Your name or nickname", str(number))
            tab.enter("total will be", prediction)
            tab.enter("total will be", "50")
            tab.press("Next step")
            tab.field("quote will be").fill("55")
            tab.enter("bill will be", "105")
            tab.idle()
            if answers:
                tab.press("Next step")
                tab.says(".lesson h2", "Write a definition")
            for answer in answers:
                tab.run(answer)
                tab.press("Check")
                tab.idle()
        page = browser.new_page(viewport={"width": 1000, "height": 500})
        page.goto(link)
        Tab(page).press("Hide names")
        page.wait_for_timeout(1500)
        page.screenshot(path=ROOT / "docs/images/teacher.png")


MORTGAGE = ROOT / "dashboards/definitive_dashboards/_examples/mortgage.def"

if __name__ == "__main__":
    with serving() as url, serving(MORTGAGE, "--dashboard") as locked, sync_playwright() as driver:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = driver.chromium.launch(executable_path=program)
        places = {dashboard: locked, tables: url + "workbench", room: url + "workbench"}
        for scene in (wordgame, mastermind, pebbles, workbench, lessons, *places):
            if sys.argv[1:] and scene.__name__ not in sys.argv:
                continue
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            scene(Tab(page, places.get(scene, url + scene.__name__)))
            page.wait_for_timeout(1000)
            page.screenshot(path=ROOT / "docs/images" / f"{scene.__name__}.png")
        if sys.argv[1:] == [] or "teacher" in sys.argv:
            teacher(browser)
