"""A class and its teacher, and handing work in."""

import csv
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from folders import FORMATS
from handins import every_step, hand_in
from processes import definitive, free_port, serving, teaching
from tabs import FILL_STORAGE, Tab

NAME = "Your name or nickname"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def person(browser):
    """Opens a page in a browser of its own. While the server is down, requests fail."""
    contexts, faults = [], []

    def open_page(url):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 620}))
        contexts[-1].on("weberror", lambda error: faults.append(error.error.stack))
        page = contexts[-1].new_page()
        page.goto(url)
        return Tab(page)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def go_to(tab, number):
    tab(".pill").nth(number - 1).click()
    expect(tab(".pill").nth(number - 1)).to_have_attribute("aria-current", "step")


def check(tab, script, verdict):
    tab.run(script)
    tab.press("Check")
    tab.says(".verdict:not(.caution)", verdict)
    tab.idle()


def has_rows(teacher, rows):
    expect(teacher(".register tbody th a")).to_have_text([*rows])
    for n, states in enumerate(rows.values()):
        for place, state in enumerate(states):
            cell = teacher(".register tbody tr").nth(n).locator("td").nth(place)
            expect(cell).to_have_attribute("data-state", state)


def has_tally(teacher, step, *answers):
    teacher(".register thead button").nth(step - 1).click()
    expect(teacher(".tally li")).to_have_text([*answers])


def test_a_class_of_three_with_a_teacher_through_a_restart(person):
    port, password = free_port(), ("--password", "acorn")
    rows = {
        MARKUP: ["working", "not started", "passed with the solution"],
        "Ada": ["passed", "not started", "passed"],
        "Bo": ["working", "not started", "stuck"],
    }
    with teaching(*password, port=port) as (url, link):
        teacher = person(link)
        teacher.says(".everyone", "Nobody has joined yet")
        assert "key" not in teacher.page.url
        bo, ada, eve = learners = [person(url + "lessons") for _ in range(3)]
        for tab, name, guess in zip(
            learners, ["Bo", "Ada", MARKUP], ["30", "50", "30.0"], strict=True
        ):
            tab.enter("Password", "acorn")
            tab.says("dialog", "Your teacher can see your work")
            tab.keys("Escape")
            tab.write("  \n")
            tab.says("dialog", "Type a name first.")
            tab.write(name + "\n")
            tab.enter("total will be", guess)
            tab.says(".verdict", "ight" if guess == "50" else "Not quite")
            go_to(tab, 3)
        check(ada, "tax is total//5", "Not yet")
        check(ada, "tax is total / 5", "That works")
        for script in "tax = 20", "tax is total // 5", "tax is total * 5":
            check(bo, script, "Not yet")
        eve.press("Solution")
        eve.press("Use it")
        has_rows(teacher, rows)
        expect(teacher(".stuck-now li")).to_have_text(["Bo3 failed tries at 1.3"])
        has_tally(teacher, 1, "total: 302", "total: 50✓1")
        has_tally(teacher, 3, "tax is total // 52", "tax = 201", "tax is total * 51")
        teacher.passes_axe()

        with teacher.page.context.expect_page() as opened:
            teacher(".stuck-now a").click()
        copy = Tab(opened.value)
        copy.shows(tax=500)
        copy.says(".whose", "Bo")
        expect(copy.field("price")).to_be_disabled()
        expect(copy.field("Input")).to_have_count(0)
        copy.passes_axe()
        teacher.press("Hide names")
        expect(teacher(".register tbody th a")).to_have_text([f"Learner {n}" for n in (1, 2, 3)])
        copy.says(".whose", "Learner 1")
        assert not any(
            name in teacher(".classroom").inner_html() for name in ("Ada", "Bo<", "img s")
        )
        teacher.press("Hide names")
        ada.page.close()

    teacher.says(".notice", "cannot be reached")
    with teaching(*password, port=port) as (url, new_link):
        teacher.says(".notice", "a new key")
        assert teacher.page.request.get(link).status == 403
        teacher.page.goto(new_link)
        has_rows(teacher, {name: rows[name] for name in (MARKUP, "Bo")})
        ada = Tab(ada.page.context.new_page(), url + "lessons")
        has_rows(teacher, rows)
        expect(ada("dialog")).to_be_hidden()
        has_tally(teacher, 1, re.compile(r"total: 30(\.0)?2"), "total: 50✓1")
        check(bo, "tax is total * 0.2", "That works")
        has_rows(teacher, rows | {"Bo": ["working", "not started", "passed"]})
        teacher.says(".stuck-now", "Nobody.")


def test_long_on_one_step_is_stuck_and_unchecked_work_reaches_the_teacher(person):
    with teaching() as (url, link):
        teacher, ada = person(link), person("about:blank")
        ada.page.clock.install()
        ada.page.goto(url + "lessons?lesson=9-your-own-model")
        ada.enter(NAME, "Ada")
        ada.run("length = 7")
        ada.page.clock.run_for(301_000)
        teacher.says(".stuck-now", "5 minutes at 9.1")
        teacher.page.goto(url + teacher(".stuck-now a").get_attribute("href"))
        teacher.shows(length=7)


def marks_of(tmp_path, download, *arguments):
    done = definitive("mark", download.path(), "--csv", tmp_path / "marks.csv", *arguments)
    assert done.returncode == 0
    [row] = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    return row


def test_one_file_has_every_lessons_work_and_without_a_class_nothing_is_reported(visit, tmp_path):
    tab = visit("lessons")
    posts = []
    tab.page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    expect(tab("dialog")).to_be_hidden()
    tab.enter("total will be", "30")
    go_to(tab, 3)
    check(tab, "tax is total / 5", "That works")
    tab.page.goto(tab.page.url + "?lesson=10-savings")
    go_to(tab, 5)
    check(tab, "earned is plan.balance[-1] - paid_in", "That works")
    tab.run("deposit = 700")

    tab.press("Hand it in")
    tab.press("Cancel")
    tab.press("Hand in")
    tab.field(NAME).fill("Zoë  O'Neil/../x")
    file = tab.download("Continue")
    assert file.suggested_filename == "Zoë-O-Neil-x-hand-in.json"
    row = marks_of(tmp_path, file)
    assert (row["learner"], row["passed"], row["notes"]) == ("Zoë O'Neil/../x", "2", "")
    assert row["1-values-and-definitions/A definition follows"] == "self-reported: wrong"
    tab.idle()
    expect(tab(".notice")).to_have_count(1)
    tab.passes_axe()

    tab.run("earned = 1")
    assert marks_of(tmp_path, tab.download("Hand in"))["passed"] == "1"
    tab.says(".notices", "no longer pass, and will earn no mark: “Read the bottom line”")
    assert marks_of(tmp_path, tab.download("Hand in the models that passed"))["passed"] == "2"
    assert posts == []

    tab.press("On to the workbench")
    tab.page.wait_for_url("**/workbench")
    tab.shows(deposit=700, earned=1)


def test_with_the_server_gone_work_is_handed_in_and_the_model_that_passed_is_offered(
    person, tmp_path
):
    with serving() as url:
        tab = person(url + "lessons")
        go_to(tab, 3)
        check(tab, "tax is total / 5", "That works")
        tab.run("tax is 1")
    tab.says(".notice", "is lost")
    tab.press("Hand in")
    tab.field(NAME).fill("Ada")
    tab.download("Continue")
    tab.says(".notices", "have changed since they passed: “Write a definition”")
    file = tab.download("Hand in the models that passed")
    assert (file.suggested_filename, marks_of(tmp_path, file)["passed"]) == (
        "Ada-hand-in-2.json",
        "1",
    )


def test_the_grid_scrolls_to_the_step_where_the_class_is(person):
    with teaching() as (url, link):
        teacher, at = person(link), {"lesson": "12-what-if", "step": "Work backwards"}
        report = hand_in("Ada", *every_step(0), id="1", whole=True, **at)
        assert teacher.page.request.post(url + "report", data=report).ok
        expect(teacher(".register .mark.here")).to_be_in_viewport()


def test_a_games_lesson_carries_its_model_to_that_games_page(visit):
    tab = visit("lessons?lesson=11-pebbles-by-table")
    go_to(tab, 5)
    check(tab, "reply is piles.best[count]", "That works")
    tab.press("On to the workbench")
    tab.page.wait_for_url("**/pebbles")
    tab.press("Take 1")
    tab.shows(count=17)


def test_work_can_be_handed_in_when_storage_is_full(visit):
    tab = visit("lessons?lesson=9-your-own-model")
    tab.page.evaluate(FILL_STORAGE)
    tab.run("length = 7")
    tab.press("Hand in")
    tab.field(NAME).fill("Ada")
    [lesson] = json.loads(tab.download("Continue").path().read_text())["lessons"]
    assert '"value": 7' in lesson["steps"][0]["model"]


def test_homework_offers_no_solution_and_says_what_a_step_may_lack(visit, tmp_path):
    (tmp_path / "set").mkdir()
    shutil.copy(FORMATS / "1-withheld-lesson.md", tmp_path / "set")
    with serving("--lessons", tmp_path / "set") as url:
        tab = visit(url + "lessons")
        expect(tab.button("Solution")).to_have_count(0)
        go_to(tab, 3)
        tab.says(".caution", "does not pass step 1")
        go_to(tab, 1)
        check(tab, "perimeter is 2 * (width + height)", "That works")
        tab.says(".afterwards", "We wrote")
        go_to(tab, 2)
        tab.enter("perimeter will be", "18")
        tab.says(".verdict", "Right")
        go_to(tab, 3)
        tab.shows(width=5, perimeter=18)
        expect(tab(".caution")).to_have_count(0)
        go_to(tab, 1)
        tab.says(".afterwards", "We wrote")
        tab.page.close()


def store(context, sample):
    for key, value in json.loads((FORMATS / sample).read_text()).items():
        context.add_init_script(f"if (location.host) localStorage[{key!r}] ??= {json.dumps(value)}")


def become(tab, name):
    tab(".learner").click()
    with tab.page.expect_navigation():
        tab.enter(NAME, name)
    expect(tab(".learner")).to_have_text(name)


def test_a_name_and_progress_in_the_first_format_are_handed_in(context, visit):
    store(context, "1-class-storage.json")
    record = json.loads(visit("lessons").download("Hand in").path().read_text())
    [lesson] = record["lessons"]
    assert record["learner"] == "Ada"
    assert [step.get("predicted") or step["wrong"] for step in lesson["steps"]] == [
        ["30"],
        ["tax = 20"],
    ]


def test_the_homework_that_two_learners_left_in_one_browser_is_resumed(context, visit, tmp_path):
    shutil.copy(FORMATS / "1-withheld-lesson.md", tmp_path)
    store(context, "1-shared-storage.json")
    with serving("--lessons", tmp_path) as url:
        tab = visit(url + "lessons")
        expect(tab(".learner")).to_have_text("Bo")
        # Bo rewrote the perimeter in this step, so the first step's does not replace it.
        tab.shows(perimeter=17, fence=170)
        become(tab, "Ada")
        tab.shows(perimeter=7)
        tab.page.close()


def test_a_stored_name_that_has_replaced_an_unused_one_takes_over_its_row(context, visit):
    storage = json.loads((FORMATS / "1-renamed-storage.json").read_text())
    replaced = json.loads(storage["definitive-learner"])["replaces"]
    store(context, "1-renamed-storage.json")
    with teaching() as (url, link):
        context.request.post(url + "report", data=hand_in("Unused", id=replaced, whole=True))
        teacher = Tab(context.new_page())
        teacher.page.goto(link)
        has_rows(teacher, {"Unused": []})
        tab = visit(url + "lessons")
        tab.shows(tax=20.0)
        has_rows(teacher, {"Ada Lovelace": ["working", "not started", "passed"]})
        tab.page.close()
        teacher.page.close()


def test_each_name_at_one_browser_has_its_own_row_work_and_marks(person, tmp_path):
    with teaching() as (url, link):
        teacher, tab = person(link), person(url + "lessons")
        tab.enter(NAME, "Ada")
        go_to(tab, 3)
        check(tab, "tax is total / 5", "That works")
        other = Tab(tab.page.context.new_page(), url + "lessons")
        become(tab, "Bo")
        go_to(tab, 3)
        expect(tab.node("tax")).to_have_count(0)
        check(tab, "tax is 1", "Not yet")
        has_rows(teacher, {"Ada": ["working", "not started", "passed"], "Bo": ["working"]})
        assert marks_of(tmp_path, tab.download("Hand in"))["passed"] == "0"
        other.page.reload()
        expect(other(".learner")).to_have_text("Ada")

        tab(".learner").click()
        tab.field(NAME).fill("ada")
        tab.press("Only change my name")
        tab.says("dialog", "has work here already")
        tab.field(NAME).fill("Bob")
        tab.press("Only change my name")
        tab.shows(tax=1)
        has_rows(teacher, {"Ada": [], "Bob": []})
        become(tab, "ADA")
        tab.shows(tax=20.0)
        assert marks_of(tmp_path, tab.download("Hand in"))["passed"] == "1"


def test_one_who_meant_only_to_correct_their_name_is_shown_the_way_back_and_can_take_it(person):
    with teaching() as (url, link):
        teacher, tab = person(link), person(url + "lessons")
        tab.enter(NAME, "Ada")
        go_to(tab, 3)
        check(tab, "tax is total / 5", "That works")
        tab(".learner").click()
        tab.says("dialog", "Ada's work is kept")
        expect(tab("dialog .solid")).to_have_text("Start as someone else")
        tab.press("Cancel")
        become(tab, "Ada Lovelace")
        tab.says(".notices", "to go back to it, press your name at the top and type Ada.")
        go_to(tab, 3)
        has_rows(teacher, {"Ada": [], "Ada Lovelace": []})
        other = Tab(tab.page.context.new_page(), url + "lessons")
        become(tab, "Ada")
        tab(".learner").click()
        tab.field(NAME).fill("Ada Lovelace")
        tab.press("Only change my name")
        expect(tab(".learner")).to_have_text("Ada Lovelace")
        other.shows(tax=20.0)
        has_rows(teacher, {"Ada Lovelace": ["working", "not started", "passed"]})


def test_a_name_whose_only_work_is_a_prediction_is_not_free_to_take(person):
    with teaching() as (url, _):
        tab = person(url + "lessons")
        tab.enter(NAME, "Ada")
        tab.enter("total will be", "30")
        tab.says(".verdict", "Not quite")
        become(tab, "Bo")
        tab(".learner").click()
        tab.field(NAME).fill("Ada")
        tab.press("Only change my name")
        tab.says("dialog", "Ada has work here already. To open it, press Start as someone else.")


def test_a_hand_in_that_lacks_an_answer_given_while_the_server_is_down_says_so(person, tmp_path):
    port = free_port()
    with serving(port=port) as url:
        tab = person(url + "lessons")
        go_to(tab, 3)
    tab.says(".notice", "is lost")
    tab.enter("Input", "tax is total / 5")
    tab.press("Hand in")
    tab.field(NAME).fill("Ada")
    tab.download("Continue")
    tab.says(".notices", "Ada-hand-in.json does not have the last thing that you did")
    with serving(port=port):
        tab.shows(tax=20.0)
        tab.says(".notices", "does not have")
        assert marks_of(tmp_path, tab.download("Hand in"))["passed"] == "1"
        expect(tab(".notices")).not_to_contain_text("does not have")


def test_homework_outlasts_a_correction_a_reworded_solution_and_its_release(person, tmp_path):
    (folder := tmp_path / "set").mkdir()
    text, port = (FORMATS / "1-withheld-lesson.md").read_text(), free_port()
    (folder / "work.md").write_text(text)
    with serving("--lessons", folder, port=port) as url:
        tab = person(url + "lessons")
        check(tab, "perimeter is width + height", "Not yet")
        go_to(tab, 3)
        check(tab, "fence is price * perimeter", "Not yet")
        go_to(tab, 1)
        check(tab, "perimeter is 2 * (width + height)", "That works")
        go_to(tab, 3)
        tab.says(".notices", "has been brought into this one")
        tab.shows(fence=180)
        go_to(tab, 4)
        check(tab, "posts = 4 * 1234", "That works")
        # Work that began from a model with the solutions in it has a bare fingerprint.
        stored = tab.page.context.storage_state()["origins"][0]["localStorage"]
        [third] = [each for each in stored if "work/The fence" in each["value"]]
        third["value"] = third["value"].replace('"own:', '"')
        tab.page.evaluate("({name, value}) => localStorage.setItem(name, value)", third)
    reworded = text.replace("is sum([width, height] * 2)", "is width * 2 + height * 2")
    for edition in reworded, reworded.replace("```withhold\nsolutions\n```", ""):
        (folder / "work.md").write_text(edition)
        with serving("--lessons", folder, port=port):
            tab.page.reload()
            for number in 3, 4:
                go_to(tab, number)
                tab.shows(fence=180)
            if edition is reworded:
                tab.press("Hand in")
                tab.field(NAME).fill("Ada")
                tab.press("Continue")
            row = marks_of(tmp_path, tab.download("Hand in"), "--lessons", folder)
            assert (row["passed"], row["notes"]) == ("3", "")


@pytest.mark.parametrize("first", ["perimeter is width + height", "edge = 1"])
def test_a_correction_that_is_undone_counts_neither_in_the_page_nor_in_the_mark(
    person, tmp_path, first
):
    (folder := tmp_path / "set").mkdir()
    shutil.copy(FORMATS / "1-withheld-lesson.md", folder)
    with serving("--lessons", folder) as url:
        tab = person(url + "lessons")
        check(tab, first, "Not yet")
        go_to(tab, 3)
        check(tab, "fence is price * perimeter", "Not yet")
        go_to(tab, 1)
        check(tab, "perimeter is 2 * (width + height)", "That works")
        go_to(tab, 3)
        tab.says(".notices", "has been brought into this one: perimeter. Undo")
        for key, cautions in ("z", 1), ("y", 0), ("z", 1):
            tab.keys(f"Control+{key}")
            expect(tab(".caution")).to_have_count(cautions)
        tab.page.reload()
        tab.says(".caution", "does not pass step 1")
        tab.press("Check")
        tab.says(".verdict:not(.caution)", "Not yet")
        tab.press("Hand in")
        tab.field(NAME).fill("Ada")
        row = marks_of(tmp_path, tab.download("Continue"), "--lessons", folder)
        assert (row["passed"], row["1-withheld-lesson/The fence"]) == ("1", "not passed")
