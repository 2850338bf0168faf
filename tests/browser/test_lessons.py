"""The lessons, and MOCC's questions, in a browser."""

import json
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

SAMPLE = (Path(__file__).parents[1] / "formats/1-progress.json").read_text()
FIRST = "definitive-lesson:1-values-and-definitions"


def at_step(tab, title):
    expect(tab(".lesson h2")).to_have_text(title)


def onward(tab, title):
    tab.press("Next step")
    at_step(tab, title)


def keep(context, text):
    store = f"localStorage[{json.dumps(FIRST)}] ??= {json.dumps(text)}"
    context.add_init_script(f"if (location.host) {store}")


def test_a_learner_completes_a_lesson_through_mistakes_and_a_reload(visit):
    tab = visit("lessons")
    tab.enter("total will be", "30")
    tab.says(".verdict", "Not quite. total is 50, not 30.")
    tab.shows(total=50)
    tab.enter("total will be", "50")
    tab.says(".verdict", "Right.")

    onward(tab, "A value stays")
    tab.field("quote will be").fill("55")
    tab.enter("bill will be", "105")
    tab.says(".verdict", "Right.")

    onward(tab, "Write a definition")
    tab.run("tax = total / 5")
    tab.press("Check")
    tab.says(".verdict", "With price = 8 and count = 2, tax is 20.0, but it should be 3.2.")
    tab.steps("tax = total / 5")
    tab.press("Hint")
    tab.says(".hint", "It has the form")
    tab.run("tax is total * 0.2")
    expect(tab(".verdict")).to_have_count(0)
    tab.page.reload()
    at_step(tab, "Write a definition")
    tab.press("Check")
    tab.says(".verdict", "That works.")

    onward(tab, "Change your mind")
    tab.select("tax")
    tab.says(".working", "0.2")
    tab.run("total = 0")
    tab.press("Solution")
    tab.press("Use it")
    tab.says(".verdict", "That works.")
    tab.shows(bill=125.0)

    tab.press("Next lesson")
    at_step(tab, "From letters to panels")
    tab.says(".lesson option:first-child", "1. Values and definitions ✓")
    at_step(visit("lessons"), "From letters to panels")


def test_a_program_is_stepped_through_on_a_page_that_fits_and_passes_axe(visit):
    tab = visit("lessons?lesson=8-line-by-line")
    tab.button("Step").press("Enter")
    expect(tab(".gauge")).to_have_text(["FREE 7out of date", "free 3definition"])
    tab.says(".listing [aria-current]", ".SETN FREE")
    overflow = """root => [root, document.documentElement, ...root.querySelectorAll('.card')].map(
        part => [part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight])"""
    assert {tuple(pair) for pair in tab(".bench").evaluate(overflow)} == {(0, 0)}

    def passes_axe():
        for theme in ("dark", "light"):
            tab.press("Switch theme")
            expect(tab(".bench")).to_have_attribute("data-theme", theme)
            found = Axe().run(tab.page).response["violations"]
            serious = [v for v in found if v["impact"] in ("serious", "critical")]
            assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []

    passes_axe()
    onward(tab, "Someone else steps in")
    tab.field("FREE will be").fill("4")
    tab.enter("free will be", "2")
    tab.says(".verdict", "Right.")
    passes_axe()
    tab.page.set_viewport_size({"width": 375, "height": 667})
    expect(tab(".cards")).to_have_css("grid-template-columns", "355px")
    assert {across for across, _ in tab(".bench").evaluate(overflow)} == {0}


def test_progress_in_the_first_format_still_opens(context, visit):
    keep(context, SAMPLE)
    tab = visit("lessons")
    at_step(tab, "Write a definition")
    tab.shows(tax=25.0)
    expect(tab.button("Step 1: A definition follows, done")).to_be_visible()


def test_work_that_cannot_be_opened_is_kept_and_the_step_goes_on(context, visit):
    keep(context, SAMPLE.replace("total * 0.25", "total * * 0.25"))
    tab = visit("lessons")
    at_step(tab, "Write a definition")
    tab.shows(total=100)
    assert "total * * 0.25" in tab.download("Download it").path().read_text()


def test_a_mocc_program_asks_its_questions_in_input(visit):
    tab = visit("workbench")
    tab.run("double is N * 2")
    tab.open("ask.mocc", b"; hello\n.ASKN N how many\n.ASK SURE really\n; 'double'")
    tab.enter("how many [octal]:", "9")
    tab.says(".output", "Please type a whole number in octal")
    tab.enter("how many [octal]:", "7")
    tab.enter("really [y/n]:", "y")
    tab.shows(double=14, SURE=True)
    expect(tab(".output pre")).to_have_count(1)

    tab.enter("Input", "%mocc .ASKN N again")
    tab.field("again [octal]:").press("Escape")
    tab.says(".input .problem", "You stopped the script.")
    expect(tab.field("Input")).to_have_value("%mocc .ASKN N again")
