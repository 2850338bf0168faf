"""`definitive repl`, and `definitive run` on EDEN."""

import os

import pytest

from processes import BIN, definitive, running

TYPED = """a = 1
b is max(a,
  5)
why b
%eden
func twice {

  return 2 * $1;
}
c is twice(b); write(c);
c is ;
?c
a = 7;
undo
%python
?a
why cc
undo = 3
print(c, undo)
"""


def test_a_conversation_through_a_pipe():
    done = definitive("repl", typed=TYPED)
    assert done.returncode == 0
    for words in (
        "= max(1,",
        "\n10\nc is twice(b); /* current value of c is 10 */\n",
        "Undid: a = 7;\na = 1\nRead by: b\n10 3\n",
    ):
        assert words in done.stdout
    assert "line 1, column 6" in done.stderr
    assert "Did you mean 'c'" in done.stderr


def test_it_starts_from_a_file_in_that_files_notation(tmp_path):
    (tmp_path / "a.e").write_text("a = 2; b is a * a;")
    assert definitive("repl", tmp_path / "a.e", typed="a = 3; writeln(b);").stdout == "9\n"


def test_on_a_terminal_it_completes_names_and_recalls_lines():
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}

    def wait_for(*signs):
        screen = b""
        for sign in signs:
            while sign not in screen:
                screen += os.read(ours, 4096)
            screen = screen.partition(sign)[2]

    with running(BIN / "definitive", "repl", stdin=theirs, stdout=theirs, env=environment) as repl:
        wait_for(b"python>")
        os.write(ours, b"velocity = 111\r")
        wait_for(b"111", b"\n", b"python>")
        os.write(ours, b"print(3 * vel\t")
        wait_for(b"ocity")
        os.write(ours, b")\r")
        wait_for(b"333", b"python>")
        os.write(ours, b"\x1b[A")
        wait_for(b"print(3")
        os.write(ours, b"\x03")
        wait_for(b"\n", b"python>")
        os.write(ours, b"\x04")
        assert repl.wait(60) == 0


def test_run_stops_at_a_failing_definition_before_any_action_and_survives_execute(tmp_path):
    script = 'execute("oops oops;");\nd = 1; q is 1 / d; proc p : d { writeln(d); }\nd = 0;'
    (tmp_path / "a.eden").write_text(script)
    done = definitive("run", "a.eden", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "1\n")
    assert "given to execute" in done.stderr
    assert "a.eden, line 3, column 1: The definition of q fails. Division by zero" in done.stderr
