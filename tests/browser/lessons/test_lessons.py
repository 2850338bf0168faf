"""The lessons, and MOCC's questions, in a browser."""

import json

from playwright.sync_api import expect

from definitive import load
from folders import FORMATS
from processes import free_port, serving

SAMPLE = (FORMATS / "1-progress.json").read_text()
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
    tab.says(".calculation", "0.2")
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
    assert {tuple(pair) for pair in tab(".app").evaluate(overflow)} == {(0, 0)}

    tab.passes_axe()
    onward(tab, "Someone else steps in")
    tab.field("FREE will be").fill("4")
    tab.enter("free will be", "2")
    tab.says(".verdict", "Right.")
    tab.passes_axe()
    tab.page.set_viewport_size({"width": 375, "height": 667})
    expect(tab(".cards")).to_have_css("grid-template-columns", "359px")
    assert {across for across, _ in tab(".app").evaluate(overflow)} == {0}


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
    tab.press("Show earlier work")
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


def go_to(tab, number):
    tab(".pill").nth(number - 1).click()
    expect(tab(".pill").nth(number - 1)).to_have_attribute("aria-current", "step")


def test_the_learners_own_model_is_carried_on_through_jumps_and_solutions(visit):
    tab = visit("lessons?lesson=9-your-own-model")
    for line in "length = 6", "width = 3", "height = 2":
        tab.type("Input", line + "\n")
        expect(tab.field("Input")).to_have_value("")
    go_to(tab, 2)
    tab.type("Input", "walls is 2 * height * (width + length)\n")
    go_to(tab, 1)
    go_to(tab, 3)
    tab.shows(length=6, walls=36)
    tab.press("Solution")
    tab.press("Use it")
    tab.says(".verdict", "That works")
    assert load(tab.download("Save").path()).tins == 6
    tab.page.reload()
    tab.shows(length=6, tins=6)
    expect(tab(".afterwards")).to_be_visible()


def test_two_tabs_at_one_step_each_keep_their_own_work(visit):
    first, second = (visit("lessons?lesson=9-your-own-model") for _ in range(2))
    first.run("length = 6\nwidth = 3\nheight = 2")
    first.press("Check")
    first.says(".verdict", "That works")
    second.type("Input", "doodle = 1\n")
    second.shows(doodle=1)
    first.page.reload()
    first.shows(length=6)
    first.page.close()
    second.page.reload()
    second.shows(doodle=1)
    expect(second.earlier()).to_contain_text(["length"])
    second.press("Bring it back")
    second.shows(length=6)


FARES = """\
# Fares in `pence`
```start
fare = {}
```
## Define `back`
| From | Fare |
|---|---|
| Here | `fare` |
```check
for fare in [2, 3]
compare back
```
```solution
back is fare * 2
```
"""


def test_a_lesson_that_the_teacher_has_edited_wins_over_work_on_its_old_text(visit, tmp_path):
    port = free_port()
    for fare in 10, 20:
        (tmp_path / "fares.md").write_text(FARES.format(fare))
        with serving("--lessons", tmp_path, port=port) as url:
            tab = visit(url + "lessons")
            tab.shows(fare=fare)
            at_step(tab, "Define back")
            expect(tab(".prose td")).to_have_text(["Here", "fare"])
            if fare == 20:
                tab.says(".notice", "another version of this step")
                expect(tab.earlier()).to_contain_text(["mine"])
                tab.keys("Escape")
            tab.type("Input", "mine = 1\n")
            tab.shows(mine=1)
            tab.page.close()


def test_that_a_program_has_ended_is_no_longer_said_after_undo(visit):
    tab = visit("lessons?lesson=8-line-by-line")
    for _ in range(6):
        tab.press("Step")
    tab.says(".verdict", "The program has ended")
    tab.press("Undo")
    expect(tab(".verdict")).to_have_count(0)
