"""What is shown of a model stays small, however large its values are."""

import json

import pytest

from bills import scripted
from definitive import Model
from definitive_dashboards._actions.session import Session


def frame_of(model, selected=None):
    session = Session(model)
    session.carry_out({"do": "watch_script", "wanted": True})
    session.carry_out({"do": "select", "name": selected})
    return session.frame()


class Unseen:
    def __repr__(self):
        raise AssertionError("this lies beyond what is shown")


def test_only_the_part_of_a_value_that_is_shown_is_printed():
    model = Model()
    model["x"] = {"rows": [[*range(200), Unseen()]]}
    text = str({"rows": [[*range(200)]]})
    assert frame_of(model)["values"] == [["other", text[:199] + "…"]]
    assert str(model.why("x")).startswith('x = {"rows": [[0, 1, 2')


def itself():
    items = [1]
    items.append(items)
    return items


@pytest.mark.parametrize(
    "value",
    [-(7**4000), [(n,) for n in range(99)], frozenset(range(99)), b"a" * 999, [""] * 70, itself()],
    ids=range(6),
)
def test_a_large_value_is_shown_as_python_begins_it(value):
    model = Model()
    model["x"] = value
    [[_, text]] = frame_of(model)["values"]
    assert text == (str(value) if len(str(value)) <= 200 else str(value)[:199] + "…")


def test_the_script_view_names_what_it_has_no_room_for():
    model = scripted("s = 'a' * 90000\n" + "".join(f"x{n} = s\n" for n in range(500)) + "n = 1")
    script = frame_of(model, "x499")["script"]
    assert len(script) < 1_100_000
    assert {"# x499 is too long to show", "n = 1"} <= set(script.split("\n"))


def test_a_loop_does_not_fill_a_frame_with_events():
    model = Model()
    model.script.limits.seconds = 60
    model.script.run("y is x; for (x = 0; x < 9000; x++);", notation="eden")
    events = frame_of(model)["events"]
    assert (len(events) < 11_000, events[-1][-1]) == (True, ["other", "9000"])


WINDOW = "%scout\nframe f; string s; window w = {frame: f string: s}; screen = <w>;\n%python\n"
VAST_BOX = "g = [[-1e308, 0, 1e308, 9]]\n%scout\nframe g; screen = <w / {frame: g}>;"
LABELS = "%donald\n" + "".join(f"label l{n}\n" for n in range(200)) + "%python\n"


@pytest.mark.parametrize(
    "script",
    [
        WINDOW + "f = [[0, 0, 1, 1e6]] * 5000\ns = 'a ' * 5000",
        WINDOW + "f = [[0, 0, 9, 9]]\ns = 'a'\n" + VAST_BOX,
        LABELS
        + "s = ['T', 'a' * 50000, ['C', 1, 1]]\n"
        + "".join(f"_l{n} is s\n" for n in range(200)),
    ],
    ids=["many boxes", "a vast box", "long labels"],
)
def test_a_picture_has_only_so_much_room(script):
    picture = json.dumps(frame_of(scripted(script))["screen"])
    assert '"text"' in picture
    assert len(picture) < 4_000_000
