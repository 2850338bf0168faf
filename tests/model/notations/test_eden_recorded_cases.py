"""Scripts whose output was recorded from EDEN 1.73."""

import re

import pytest

from definitive import ScriptError
from definitive._files import load_text
from folders import CASES

SCRIPTS = sorted((CASES / "eden").glob("*.e"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_it_prints_what_the_original_printed_and_stops_where_it_stopped(script):
    pieces, line = [], None
    try:  # As `definitive run` does.
        load_text(script.read_text(), str(script), output=pieces.append, strict=True)
    except ScriptError as error:
        line = error.line
    assert "".join(pieces) == script.with_suffix(".out").read_text()
    error = script.with_suffix(".err")
    assert line == (
        int(re.search(r"at line (\d+)", error.read_text())[1]) if error.exists() else None
    )


def test_all_the_cases_are_here():
    assert len(SCRIPTS) == 111
