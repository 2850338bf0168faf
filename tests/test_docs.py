"""Every example in the docs runs, and prints what the docs say that it prints."""

import re
from pathlib import Path

import pytest

from definitive import Model

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
NOTATIONS = {
    "def": "python",
    **{name: name for name in ("eden", "dasm", "scout", "donald", "mocc")},
}


def examples(page):
    return [
        found
        for found in BLOCK.findall(page.read_text("utf-8"))
        if found[0] in ("python", *NOTATIONS)
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, printed in examples(page):
        if language == "python":
            exec(code, names)
        else:
            Model().script.run(
                code, notation=NOTATIONS[language], output=lambda text: print(text, end="")
            )
        assert capsys.readouterr().out == printed


def test_every_link_between_the_pages_leads_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= {link.resolve() for link in links}
