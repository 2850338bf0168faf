"""`definitive run`."""

import json
import os
import subprocess

import pytest

from definitive import save
from definitive.games import Wordgame
from processes import BIN, definitive


@pytest.fixture
def run(tmp_path):
    def run(script, *options):
        (tmp_path / "bill.def").write_text(script, encoding="utf-8")
        return definitive("run", "bill.def", *options, cwd=tmp_path)

    return run


def test_it_prints_what_the_script_prints(run):
    done = run("b is a * 2\na = 2\nprint('é', b)")
    assert (done.returncode, done.stdout, done.stderr) == (0, "é 4\n", "")


def test_json_is_only_the_final_values_after_each_set(run):
    script = "a = 1\nb is (a, word, {a})\nc is missing\nd is a * 1e999\nprint(b)"
    done = run(script, "--set", "a=2", "--set", "word=two words", "--json")
    assert json.loads(done.stdout) == {
        "a": 2,
        "b": [2, "two words", [2]],
        "word": "two words",
        "c": None,
        "missing": None,
        "d": "inf",
    }


def test_it_runs_a_saved_game(tmp_path):
    save(Wordgame(), tmp_path / "game.json")
    done = definitive("run", tmp_path / "game.json", "--set", "guess=HALL", "--json")
    assert json.loads(done.stdout)["col4"] == "black"


@pytest.mark.parametrize(
    ("rest", "options", "message"),
    [
        ("b is a +", [], "bill.def, line 3, column 9: The formula stops too soon"),
        ("b is 1 / a\na = 0\na = 1", [], "line 4, column 1: The definition of b fails"),
        ("b is a\na is b", [], "line 4, column 1: Circular definition: a -> b -> a"),
        ("b is 9 ** 9 ** 9", [], "line 3, column 1: An integer would have more"),
        ("b is 1 / a", ["--set", "a=0"], "--set a: The definition of b fails"),
        ("", ["--set", "a[0]=2"], "no observable 'a[0]'"),
        ("total is a", ["--set", "totl=0"], "Did you mean 'total'"),
    ],
)
def test_it_stops_at_the_first_error(run, rest, options, message):
    done = run(f"a = 1\nprint(a)\n{rest}", *options)
    assert (done.returncode, done.stdout) == (1, "1\n")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_missing_file_and_bad_usage(run):
    missing = definitive("run", "nowhere.def")
    assert (missing.returncode, missing.stderr.count("\n")) == (1, 1)
    assert "nowhere.def: No such file" in missing.stderr
    assert run("a = 1", "--set", "a").returncode == 2


def test_it_imports_neither_panel_nor_numpy(tmp_path):
    (tmp_path / "a.def").write_text("a = 1")
    command = BIN / "definitive", "run", tmp_path / "a.def"
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"param", "panel", "bokeh", "numpy"} == {"param"}
