"""Every example in the docs runs, and prints what the docs say that it prints."""

import re

import pytest

from definitive import Model
from folders import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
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


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_between_the_pages_leads_somewhere():
    links = [
        (page.parent / (target or page.name), anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8"))
    ]
    assert [link for link, _ in links if not link.exists()] == []
    assert [(link, at) for link, at in links if at and at not in anchors_in(link)] == []
    assert set(PAGES[1:]) <= {link.resolve() for link, _ in links}
