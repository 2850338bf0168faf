"""The MOCC notation."""

import json
import os
import re
import subprocess
import time

import pytest

from definitive import LimitError, Model, ScriptError, load
from definitive.games import Pebbles
from folders import CASES, ROOT
from processes import BIN, definitive

SOURCES = ROOT.parent / "shared/sources"
needs_listing = pytest.mark.skipif(
    not (SOURCES / "pebble.mocc").exists(), reason="the listing of 1980 is not ours to ship"
)
DOUBLER = ".ASKN N a number\n.SETN N N+N\n; twice that is 'N'\n"


def run(text, *answers, model=None):
    model, replies = Model() if model is None else model, iter(answers)
    return model.script.run(text, notation="mocc", input=lambda question: next(replies))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("; hello\n;\n;  indented\n.; silent", "hello\n\n indented\n"),
        ("; it's 'quoted text' .; and all", "it's 'quoted text' .; and all\n"),
        (".SETN A 7+1 .; octal\n; 'A'", "10\n"),
        (".SETN A 3\n.SETN B -A - 10 + 1\n; 'A''B'", "3-12\n"),
        ("  .setn a 1\n\n\t; 'a'", "1\n"),
        (".SETT F\n.IFT F ; yes\n.IFF F ; no\n.SETF F\n.IFF F ; 'F'", "yes\nFalse\n"),
        (".IF 1 < 2 .IF 2 < 3 ; both\n.IF 1 < 2 .IF 3 < 2 ; one", "both\n"),
        (".SETN A 2\n.IF A+1=4-1 ; sums", "sums\n"),
        (".SETN N 3\n.TOP: ; 'N'\n.SETN N N-1\n.IF N >0 .GOTO TOP", "3\n2\n1\n"),
        (".GOTO END\n; skipped\n.END:", ""),
        ("; one\n.STOP\n; two\n%python\nprint(3)", "one\n3\n"),
        (".SETN O 1\n.SETN A O\n; 'A'", "1\n"),
        ("%eden\nf = 1 > 0;\n%mocc .IFT f ; true", "true\n"),
    ],
)
def test_a_program_prints(text, printed):
    assert run(text) == printed


@pytest.mark.parametrize(
    ("sign", "holds"),
    [pair.split() for pair in ("= 2", "!= 13", "< 1", "<= 12", "> 3", ">= 23", "!> 12", "!< 23")],
)
def test_each_comparison_holds_when_it_should(sign, holds):
    assert run("\n".join(f".IF {n} {sign} 2 ; {n}" for n in "123")).replace("\n", "") == holds


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ("SETN A 1", 1, "missing its dot. Write .SETN"),
        (".IF 1 = 1 GOTO TOP", 11, "missing its dot. Write .GOTO"),
        ("END:", 1, "Write .END:"),
        (".STEN A 1", 1, "Did you mean .SETN?"),
        (".PRINT A", 1, "Use one of .SETN"),
        (".FINISH\n.GOTO FINISH", 1, "For a label, write .FINISH:"),
        ("hello there", 1, "Start with ; to print it"),
        (".GOTO TPO", 7, "no label TPO. Did you mean TOP?"),
        (".GOTO AWAY", 7, "Add the line .AWAY:"),
        (".TOP:", 1, "already on line 1"),
        (".SETN A O", 9, "letter O, not the digit zero. Write 0"),
        (".SETN A 1O", 9, "Write 10"),
        (".SETN A 19", 9, "For the decimal 19, write 23"),
        (".SETN A 2x", 9, "2x is not a number"),
        (".SETN COUNT CUONT", 13, "CUONT is never set. Did you mean COUNT?"),
        ("; 'LEFT' left", 4, "LEFT is never set"),
        (".IFT DONE .STOP", 6, "DONE is never set"),
        (".SETN A 2*3", 10, "can only add and subtract"),
        (".SETN A\n; 'A'", 8, "A number or a name is needed"),
        (".SETN 3", 7, "needs a name"),
        (".IF 1 == 1 .STOP", 7, "== is not a comparison"),
        (".IF 1 .STOP", 7, "needs a comparison"),
        (".IF 1 = 1", 10, "A statement is needed"),
    ],
)
def test_a_slip_is_found_before_anything_runs(line, column, message):
    with pytest.raises(ScriptError) as refusal:
        run(".TOP: ; started\n" + line)
    assert (refusal.value.line, refusal.value.column, refusal.value.output) == (2, column, "")
    assert message in refusal.value.message


@pytest.mark.parametrize(("slips", "counted"), [(3, "3"), (500, "more than 10")])
def test_several_slips_make_one_error(slips, counted):
    with pytest.raises(ScriptError, match=f"has {counted} slips") as refusal:
        run("SETN A 1\n" * slips)
    assert str(refusal.value).count("missing its dot") == min(slips, 10)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (".SETN B B+1", "B has no value yet"),
        (".IFT count .STOP", "count is 19, not a flag"),
        (".SETN B turn", "needs a whole number"),
        (".SETN pile 0", "at least 1"),
        (".SETN B broken", "The definition of broken fails"),
        (".ASKN B how many", "The input ended with no answer to 'how many"),
    ],
)
def test_a_fault_on_the_way_names_its_line_and_changes_nothing(line, message):
    game = Pebbles()
    game.define("broken", "1 / 0")
    with pytest.raises(ScriptError, match=message) as refusal:
        run(".SETN A 1\n" + line, model=game)
    assert (refusal.value.line, "A" in game) == (2, False)


def test_definitions_follow_each_statement_and_the_program_is_one_step():
    model = Model()
    model.define("double", "N * 2")
    assert run(".SETN N 1\n; 'double'\n.SETN N double+1\n; 'double'", model=model) == "2\n6\n"
    assert "N = 3" in str(model.script)
    model.script.undo()
    assert str(model.script) == "double is N * 2\n"


def test_a_bad_answer_is_asked_for_again():
    model = Model()
    text = ".ASKN N number\n.ASK F sure"
    printed = run(text, "", "8", "x", " 17 ", "maybe", "Yes", model=model)
    assert (model.N, model.F) == (15, True)
    assert (printed.count("in octal"), printed.count("yes or no")) == (3, 1)


def test_a_question_with_nobody_to_answer_it_says_what_to_do(tmp_path):
    (tmp_path / "a.mocc").write_text(DOUBLER)
    with pytest.raises(ScriptError, match=r"a\.mocc, line 1.*nobody to answer"):
        load(tmp_path / "a.mocc")


@pytest.mark.parametrize(
    ("text", "limit", "most"),
    [
        (".L: .GOTO L", "seconds", 0.05),
        (".L: ; again\n.GOTO L", "output", 100),
        (".ASKN N never answered well", "output", 1000),
        (".SETN N 1\n.L: .SETN N N+N\n.GOTO L", "digits", 50),
    ],
)
def test_an_endless_program_meets_a_limit(text, limit, most):
    model = Model()
    setattr(model.script.limits, limit, most)
    with pytest.raises(LimitError, match=f"limits.{limit}"):
        model.script.run(text, notation="mocc", input=lambda question: "x")


def test_waiting_for_an_answer_is_not_running_time():
    def busily(question):
        until = time.thread_time() + 0.1
        while time.thread_time() < until:
            pass
        return "1"

    model = Model()
    model.script.limits.seconds = 0.15
    assert model.script.run(DOUBLER * 4, notation="mocc", input=busily).count("is 2") == 4


def test_the_command_asks_through_a_pipe_and_keeps_questions_out_of_json(tmp_path):
    (file := tmp_path / "a.mocc").write_text(DOUBLER)
    assert definitive("run", file, typed="4").stdout == "a number [octal]: \ntwice that is 10\n"
    assert json.loads(definitive("run", file, "--json", typed="4\n").stdout) == {"N": 8}
    ended = definitive("run", file)
    assert (ended.returncode, "Traceback" in ended.stderr) == (1, False)
    assert "The input ended" in ended.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_command_asks_at_a_terminal(tmp_path):
    (file := tmp_path / "a.mocc").write_text(DOUBLER)
    keyboard, terminal = os.openpty()
    command = [BIN / "definitive", "run", file]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, text=True) as process:
        question = process.stdout.read(len("a number [octal]: "))  # Before any key is pressed.
        os.write(keyboard, b"3\n")
        assert (question, process.stdout.read()) == ("a number [octal]: ", "twice that is 6\n")
    os.close(keyboard)
    os.close(terminal)


def test_the_prompt_gathers_a_loop_up_to_its_stop():
    typed = "%mocc\n.ASKN N from\n2\n.L: ; 'N'\n.SETN N N-1\n.IF N > 0 .GOTO L\n.STOP\nwhy N\n"
    done = definitive("repl", typed=typed)
    assert (done.stdout.split("\n")[1:4], done.stderr) == (["2", "1", "N = 0"], "")


@needs_listing
def test_the_listing_of_1980_plays_every_recorded_game():
    listing = (SOURCES / "pebble.mocc").read_text()
    games = json.loads((CASES / "pebble-games.json").read_text())
    assert len(games) == 189
    for game in games:
        printed = run(listing, *map(str, game["human"]), "no")
        assert [int(take) for take in re.findall(r"i will take (\d)", printed)] == game["machine"]
        assert ("you win" in printed) == (game["winner"] == "human")


@needs_listing
def test_the_listing_as_published_is_refused_for_both_its_slips():
    done = definitive("run", SOURCES / "pebble-as-published.mocc")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.findall(r"line (\d+): .*Write (\S+)", done.stderr) == [("36", ".SETN"), ("40", "0")]
