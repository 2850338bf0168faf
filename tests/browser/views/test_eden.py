"""EDEN in the workbench."""

import pytest
from playwright.sync_api import expect

from processes import serving


def chosen(tab, title):
    expect(tab(".notation[aria-pressed=true]")).to_have_text(title)


def example(visit, title):
    tab = visit("workbench")
    tab.field("Examples").select_option(title)
    chosen(tab, "EDEN")
    return tab


def test_the_notation_is_the_models_own_until_one_is_chosen(visit):
    tab = example(visit, "Jugs")
    tab.page.reload()
    chosen(tab, "EDEN")
    tab.field("Examples").select_option("Bill")
    chosen(tab, "Python")
    tab.run('%eden\nn = "abc"#;')
    tab.shows(n=3)
    tab.enter("Input", "%eden")
    chosen(tab, "EDEN")
    tab.enter("Input", 's = "ab"; m = max(s#,')
    expect(tab.field("Input")).to_have_value('s = "ab"; m = max(s#,\n')
    tab.press("Python")
    tab.field("Examples").select_option("Jugs")
    tab.shows(goal=4)
    chosen(tab, "Python")


def test_what_any_request_prints_is_shown_once(visit):
    tab = example(visit, "Jugs")
    tab.says(".output", "Fill a jug")
    tab.field("in_b").fill("5")
    tab.run("pour_ba();")
    tab.select("in_a")
    tab.enter("Value", "0")
    lines = [f"A holds {a} of 3, B holds {b} of 5" for a, b in ((0, 5), (3, 2), (0, 2))]
    expect(tab(".output pre:not(:first-child)")).to_have_text(lines)


def test_a_function_is_redefined_as_a_whole_and_has_no_value_to_set(visit):
    tab = example(visit, "Noughts and crosses")
    tab.run("play(5); initial is status[1];")
    tab.shows(s22="X", initial="O")
    expect(tab.node("initial")).to_have_attribute("data-sort", "text")
    tab.select("mark")
    expect(tab.button("Set a value")).to_be_hidden()
    text = tab.field("Formula").input_value()
    tab.field("Formula").fill(text.replace("func mark", "func other"))
    tab.press("Redefine")
    tab.says(".inspector .problem", "Keep the name mark")
    tab.field("Formula").fill(text.replace('"X"', '"Y"'))
    tab.field("Formula").press("Control+Enter")
    tab.shows(s22="Y")
    tab.view("Sheet")
    expect(tab("span.cell[data-observable=mark]")).to_have_text("func")


def test_why_puts_each_alternative_on_a_line(visit):
    tab = example(visit, "Wordgame in EDEN")
    tab.select("col4")
    assert tab(".calculation").inner_text() == '2 >= 4 ? "black"\n: 4 >= 4 ? "red"\n: "white"'


def test_a_served_file_may_include_another_but_typed_text_and_opened_files_may_not(visit, tmp_path):
    (tmp_path / "part.eden").write_text("a = 1;")
    (tmp_path / "other.eden").write_text("leaked = 1;")
    (tmp_path / "main.eden").write_text('include("part.eden"); b is a + 1; writeln("Hello");')
    including = f'include("{(tmp_path / "other.eden").as_posix()}");'
    with serving("main.eden", cwd=tmp_path) as url:
        tab = visit(url)
        tab.shows(b=2)
        tab.says(".output", "Hello")
        tab.enter("Input", including)
        tab.says(".input .problem", "loaded from a file")
        tab.open("more.eden", including.encode())
        tab.says(".notice", "loaded from a file")
        expect(tab.node("leaked")).to_have_count(0)
        tab.page.close()


SPOILERS = [
    "writeln(target);",
    "?target;",
    'writeln(`"tar" // "get"`);',
    "func peek { return target; } writeln(peek());",
    "func peek { return target; } seen is peek();",
    'seen is `"target"`;',
    "p = &target; writeln(*p);",
    'execute("writeln(target);");',
    "proc tell : target { writeln(target); }",
    'writeln(symboldetail("target"));',
]


def test_eden_cannot_spoil_a_hidden_target(visit):
    tab = visit()
    tab.run('target = "zyxw"')
    tab.hide_the_target()
    tab.press("EDEN")
    for count, script in enumerate(SPOILERS):
        tab.enter("Input", script)
        tab.run(f"count = {count};")
        tab.shows(count=count)
        spoilt = "zyxw" in tab.everything()
        assert not spoilt, script
    tab.page.reload()
    spoilt = "zyxw" in tab.everything()
    assert not spoilt


@pytest.mark.parametrize("action", ['writeln("is ", target);', "copy = target;"])
def test_an_action_from_before_cannot_spoil_a_random_target(visit, action):
    tab = visit()
    tab.run(f"%eden\nproc tell : target {{ {action} }}")
    tab.press("random")
    tab.says(".board", "Remove what reads it")
    expect(tab(".node[data-observable=copy]:not([data-value=hall])")).to_have_count(0)
