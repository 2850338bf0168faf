"""The notebooks, as the tests read them."""

from pathlib import Path

import nbformat

FOLDER = Path(__file__).parent.parent / "notebooks"
# By number, which leaves out any that a reader has made beside them.
BOOKS = sorted(FOLDER.glob("[0-9]-*.ipynb"))


def read(name):
    return nbformat.read(FOLDER / name, as_version=4)
