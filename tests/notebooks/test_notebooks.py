"""Every notebook runs from another folder, and prints what its prose relies on."""

import re
import subprocess
from contextlib import suppress

import nbformat
import pytest
from nbclient import NotebookClient

from notebook_files import BOOKS, FOLDER, read

SAYS = {
    "1-wordgame.ipynb": [
        "23 recomputed. These came out different:\n  match14: True -> False\n  a14",
        "Wordgame:   (2, 2)\nMastermind: (2, 1)",
        "the new rule miscounts 0\n",
        "['green', 'black', 'black', 'black']",
        "prize -> points -> prize",
    ],
    "2-your-own-model.ipynb": [
        "Undone                1,169 a month",
        "(300 rows, 6 columns)",
        "With a lump sum       1,169 a month, and  111,164 in interest",
        "plan.closing[11] is opening + charged - paid",
        "Restored              1,169 a month, and  150,754 in interest",
        "Did you mean 'years'?",
        "The failure starts in payment",
        "With no interest        667 a month",
        "Half is repaid in month 195 of 300.",
    ],
    "3-watchers.ipynb": [
        "profit is -300: WE ARE LOSING MONEY\nprofit is 100\nprofit is 100\nRecomputed",
        "sales 80, income 800, costs 800",
        "watchers         x10 = 1024, after 4092 runs and 1023 false values",
        "queued watchers  x10 = 1024, after   30 runs and    0 false values",
        "definitions      x10 = 1024, after   30 runs and    0 false values",
        "queued watchers  x10 = 1024, after  230 runs and   10 false values",
        "definitions      x10 = 1024, after   40 runs and    0 false values",
    ],
    "4-mastermind.ipynb": [
        "knuth      5801       5801    4.476      5",
        "parts      5668       5668    4.373      6",
        "knuth    5801\nexpected 5696\nparts    5668\n5736",
    ],
    "5-notations.ipynb": [
        "at_dawn: 16, inside: 20",
        '"sienna"\n"forestgreen"',
        "It is 15 degrees inside.\n<the screen of model>",
        "CycleError: line 3, column 1",
        "The thermostat opens the vent.\nIt is 17 degrees inside.",
    ],
    "6-dataframe-to-dashboard.ipynb": [
        "(91 rows, 5 columns)",
        "Profit: £17,962",
        "Saturday    151.0  100.0   230.0\nSunday      158.0  100.0   230.0",
        "<line chart of wanted, baked by date>",
        "Profit: £20,598",
    ],
}
WRITES = {
    "2-your-own-model.ipynb": ["loan_app.py"],
    "6-dataframe-to-dashboard.ipynb": ["bakery_app.py", "orders.csv"],
}
# The tests have these, and the `notebooks` extra does not.
HIDE_PACKAGES = """
from importlib.machinery import PathFinder
_find, _hidden = PathFinder.find_spec, ("holoviews", "hvplot", "matplotlib", "scipy")
PathFinder.find_spec = lambda name, *rest: None if name in _hidden else _find(name, *rest)
"""

every_notebook = pytest.mark.parametrize("name", [book.name for book in BOOKS])


def text_of(output):
    if output.output_type == "error":
        return "\n".join(output.traceback)
    return output.text if output.output_type == "stream" else output.data.get("text/plain", "")


def test_no_notebook_is_missing():
    assert [book.name for book in BOOKS] == list(SAYS)


@every_notebook
def test_a_notebook_runs_and_leaves_only_the_files_that_it_says(name, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    (folder := tmp_path / "elsewhere").mkdir()
    book = read(name)
    book.cells.insert(0, nbformat.v4.new_code_cell(HIDE_PACKAGES))
    NotebookClient(book, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    printed = "".join(map(text_of, outputs))
    assert [claim for claim in SAYS[name] if claim not in printed] == []
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sorted(file.name for file in folder.iterdir()) == WRITES.get(name, [])


@every_notebook
def test_a_notebook_is_committed_without_outputs(name):
    book = read(name)
    # JupyterLab saves outputs as a reader works. That is no fault until it is staged.
    with suppress(FileNotFoundError, subprocess.CalledProcessError):
        staged = subprocess.check_output(["git", "show", f":./{name}"], cwd=FOLDER)
        book = nbformat.reads(staged.decode(), as_version=4)
    assert [c.id for c in book.cells if c.get("outputs") or c.get("execution_count")] == []


@every_notebook
def test_a_notebook_imports_no_private_name_and_its_links_lead_somewhere(name):
    text = "\n".join(cell.source for cell in read(name).cells)
    assert re.findall(r"\._[a-z]\w*|import _\w+", text) == []
    assert set(re.findall(r"\]\(([^):]+)\)", text)) <= set(SAYS)
