"""Room for the model: beside a lesson, and on every size of screen."""

import pytest
from playwright.sync_api import expect

from definitive_dashboards._lessons.course import read_course

SCREENS = {"laptop": (1280, 620), "tablet": (768, 1024), "projector": (1024, 768)}
# The height of each name in px, and the observables that lie wholly within the graph's window.
SIGHT = """viewport => {
    const frame = viewport.getBoundingClientRect();
    const nodes = [...viewport.querySelectorAll(".node")];
    const scale = nodes[0] && nodes[0].getBoundingClientRect().width / nodes[0].offsetWidth;
    const within = ({ left, right, top, bottom }) =>
        left >= frame.left && right <= frame.right && top >= frame.top &&
        bottom <= Math.min(frame.bottom, innerHeight);
    return [
        [...viewport.querySelectorAll(".name, .heading, .fold")]
            .map((name) => scale * parseFloat(getComputedStyle(name).fontSize)),
        nodes.filter((n) => !within(n.getBoundingClientRect())).map((n) => n.dataset.observable),
    ];
}"""


@pytest.mark.parametrize("lesson", read_course(), ids=lambda lesson: lesson.name)
def test_what_a_step_names_is_in_view_and_can_be_read(visit, lesson):
    tab = visit(f"lessons?lesson={lesson.name}")
    for number, step in enumerate(lesson.steps):
        tab(".pill").nth(number).click()
        expect(tab(".pill").nth(number)).to_have_attribute("aria-current", "step")
        for screen, (width, height) in SCREENS.items():
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.page.evaluate(
                "new Promise(requestAnimationFrame).then(() => new Promise(setTimeout))"
            )
            sizes, unseen = tab(".viewport").evaluate(SIGHT)
            assert min(sizes, default=11) > 10.99, (screen, step.title)
            assert set(unseen).isdisjoint(step.subjects), (screen, step.title)
            expect(tab.field("Input")).to_be_in_viewport()


def test_input_and_check_have_a_key_each(visit):
    tab = visit("lessons?lesson=9-your-own-model")
    tab.keys("Alt+i")
    tab.page.keyboard.type("length = 1\n")
    tab.keys("Alt+c")
    tab.says(".verdict", "width")


def test_zooming_keeps_the_selection_where_it_is(visit):
    tab = visit()
    tab.select("numcomm")

    def middle():
        box = tab.node("numcomm").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    before = middle()
    for _ in range(2):
        tab.press("Zoom in")
    assert middle() == pytest.approx(before, abs=1)


def test_hide_and_random_can_be_told_apart_by_a_finger(visit):
    tab = visit()
    tab.page.set_viewport_size({"width": 375, "height": 667})
    expect(tab.button("hide")).to_have_css("min-height", "44px")
    hide, random = (tab.button(name).bounding_box() for name in ("hide", "random"))
    assert min(hide["width"], hide["height"]) >= 44
    assert random["x"] - hide["x"] - hide["width"] >= 8


def test_an_example_says_what_it_is_and_its_output_goes_with_it(visit):
    tab = visit("workbench")
    tab.field("Examples").select_option("Jugs")
    tab.says(".about", "Two jugs and a tap")
    tab.says(".output", "Fill a jug")
    tab.field("Examples").select_option("Bill")
    tab.says(".about", "A restaurant bill")
    expect(tab(".output")).to_be_empty()
    tab.press("Close this example")
    expect(tab(".empty")).to_be_visible()
    expect(tab(".about")).to_be_empty()
