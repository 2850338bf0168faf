"""The cell magics, in a real IPython shell."""

import re
import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from definitive import CycleError, DefinitiveError, ScriptError
from definitive._notations import NOTATIONS
from definitive.games import Wordgame

DRAWING = "%%donald\nint r\ncircle c\nc = circle({500, 500}, r)\nr = size!\n%eden\nsize = 100;"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "definitive")
    yield shell
    shell.cleanup()
    InteractiveShell.clear_instance()


@pytest.fixture
def run(shell):
    """Runs a cell. Its result has the `error`, the `stdout` and the `pictures`."""

    def run(cell):
        with capture_output() as shown:
            shown.error = shell.run_cell(cell, store_history=True).error_in_exec
        shown.pictures = [output.data["image/svg+xml"] for output in shown.outputs]
        return shown

    return run


def test_importing_definitive_imports_neither_ipython_nor_panel():
    code = "import sys, definitive; print({'IPython', 'panel'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_notation_has_a_magic_with_help_and_percent_python_is_still_ipythons(shell):
    for name in {*NOTATIONS, "def"} - {"python"}:
        assert f"%%{name} [NAME]" in shell.find_cell_magic(name).__doc__
    assert "[NAME]" not in shell.find_cell_magic("python").__doc__


def test_the_notations_share_one_model_which_the_first_cell_makes(shell, run):
    assert run("%%eden\na = 2;").stdout == "(`model` is a new model.)\n"
    assert run("%%dasm\n.b is {.a + 1};").stdout == ""
    run("%%scout\ninteger b, c;\nc = b * 2;")
    assert run("%%def\na = 4\nprint(c)").stdout == "10.0\n"
    assert len(shell.user_ns["model"].script.history) == 4


def test_a_name_chooses_the_model_and_a_cell_is_one_undo_step(shell, run):
    game = shell.user_ns["game"] = Wordgame()
    run('%%eden game\nguess = "tree";\nguess = "hall";')
    assert game.numsame == 4
    assert "model" not in shell.user_ns
    game.script.undo()
    assert game.guess == "hola"


@pytest.mark.parametrize(
    ("value", "remedy"),
    [([1], "of type list"), (None, "of type NoneType"), (Wordgame, "mine = model()")],
)
def test_a_variable_that_is_no_model_is_left_alone(shell, run, value, remedy):
    shell.user_ns["model"] = value
    shown = run("%%eden\nx = 1;")
    assert isinstance(shown.error, DefinitiveError)
    assert remedy in shown.stdout
    assert len(shown.stdout.splitlines()) == 1
    assert shell.user_ns["model"] is value


@pytest.mark.parametrize("line", ["x = 1;", "a b", "class", "--help", "a.b"])
def test_anything_but_a_name_on_the_first_line_is_refused(run, line):
    assert "start the script on the next line" in str(run(f"%%eden {line}\ny = 2;").error)


@pytest.mark.parametrize("blank", [0, 2])
def test_a_refusal_is_one_message_at_the_cells_own_line(shell, run, blank):
    run("%%def\nx = 1")
    shown = run("\n" * blank + '%%eden\nx = 2; write("so far");\ny = 3 +* ;')
    assert isinstance(shown.error, ScriptError)
    printed, heading, *rest = shown.stdout.splitlines()
    assert printed == "so far"
    assert heading.startswith(f"ScriptError: line {3 + blank}, column 10: ")
    assert rest == ["    y = 3 +* ;", "             ^", "The cell has changed nothing."]
    assert shell.user_ns["model"].x == 1


def test_a_refused_cell_makes_no_model_and_its_error_keeps_its_class(shell, run):
    assert isinstance(run("%%def\na is b\nb is a").error, CycleError)
    assert "model" not in shell.user_ns


def test_a_cell_of_comments_still_makes_its_model(shell, run):
    run("%%def empty\n# nothing yet")
    assert list(shell.user_ns["empty"]) == []


def test_a_watchers_error_keeps_its_traceback_and_the_change_stands(shell, run):
    run("%%def\nx = 1")
    run("def slip(event): model.define('y', '1 +')\nmodel.param.watch(slip, 'x');")
    shown = run("%%def\nx = 2")
    assert "slip" in shown.stdout
    assert "changed nothing" not in shown.stdout
    assert shell.user_ns["model"].x == 2


def test_output_comes_while_the_script_runs(run):
    run("%%def\nx = 1")
    run("model['mark'] = lambda: print('between')")
    assert run("%%def\nprint(1)\ny = mark()\nprint(2)").stdout == "1\nbetween\n2\n"


def test_a_notations_questions_go_to_the_user(run, monkeypatch):
    def ask(text, start, run):
        run.write(run.input("How many? ") + "\n")
        return len(text)

    run("%%def\nx = 1")
    monkeypatch.setattr(NOTATIONS["eden"], "run", ask)
    monkeypatch.setattr("builtins.input", lambda question: question + "3")
    assert run("%%eden\nask").stdout == "How many? 3\n"


def test_the_screen_is_shown_when_a_cell_changes_it_or_is_a_drawing(run):
    [first] = run(DRAWING).pictures
    assert re.match("<svg.*_c", first)
    assert run("%%eden\nother = 1;").pictures == []
    [second] = run("%%def\nsize = 200").pictures
    assert second != first
    assert run("%%donald\nr = size!").pictures == [second]


def test_a_cell_makes_a_table_that_the_notebook_can_show(run, shell):
    run("from definitive import Model\nm = Model()")
    assert run("%%def m\nt is table(n in range(3))\nt.x is prev(x, 1) * 2").error is None
    assert ">8</td>" in shell.display_formatter.format(shell.user_ns["m"].t)[0]["text/html"]
