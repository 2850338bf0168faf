"""The notebooks, as the tests read them."""

import nbformat

from folders import ROOT

FOLDER = ROOT / "notebooks"
# By number, which leaves out any that a reader has made beside them.
BOOKS = sorted(FOLDER.glob("[0-9]-*.ipynb"))


def read(name):
    return nbformat.read(FOLDER / name, as_version=4)
