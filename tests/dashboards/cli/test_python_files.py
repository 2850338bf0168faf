"""Every command takes `FILE.py:Class`."""

import json

import pytest

from processes import definitive

BILL = """\
import param
from definitive import Is, Model

print("Imported")

class Bill(Model):
    count = param.Integer(2, bounds=(0, 9))
    each = Is("12 / count")

    @param.depends("count", watch=True)
    def complain(self):
        if self.count == 7:
            raise RuntimeError("Not seven")
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bill.py").write_text(BILL)
    return tmp_path


@pytest.mark.parametrize("file", ["bill.py:Bill", "bill.py"])
def test_run_gives_the_values_of_a_class(folder, file):
    done = definitive("run", file, "--set", "count=3", "--json", cwd=folder)
    assert json.loads(done.stdout) == {"count": 3, "each": 4}


@pytest.mark.parametrize(
    ("count", "words"), [(10, "at most 9"), (0, "each fails with Zero"), (7, "Not seven")]
)
def test_run_stops_at_a_refused_value_or_a_failure(folder, count, words):
    done = definitive("run", "bill.py:Bill", "--set", f"count={count}", cwd=folder)
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_the_prompt_starts_from_a_class(folder):
    typed = "count = 10\ncount = 7\ncount = 4\nprint(each)\n"
    done = definitive("repl", "bill.py:Bill", cwd=folder, typed=typed)
    assert (done.returncode, done.stdout) == (0, "Imported\n3.0\n")
    assert "at most 9" in done.stderr


@pytest.mark.parametrize("command", ["run", "repl"])
def test_a_wrong_class_or_a_fault_in_its_file_is_named(folder, command):
    assert "Write bill.py:Bill." in definitive(command, "bill.py:Bil", cwd=folder).stderr
    (folder / "bill.py").write_text(BILL.replace("param.Integer", "Integer"))
    assert "bill.py, line 7: NameError" in definitive(command, "bill.py:Bill", cwd=folder).stderr
