"""Reading a lesson from the Markdown of its file."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NoReturn, cast

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from definitive import Model, ScriptError
from definitive._front import (
    NOTATIONS,
    Formula,
    compile_formula,
    formula_at,
    parse,
    span_of,
    statements,
)
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive_dashboards._lessons.lesson import (
    Block,
    Comparison,
    Kind,
    Lesson,
    Loop,
    Prose,
    Requirement,
    Step,
    fingerprint,
)
from definitive_dashboards._lessons.names import WORD, mentions_in

_GAMES = {game.__name__: game for game in (Wordgame, Mastermind, Pebbles)}
_TASKS = ("predict", "recomputes", "check", "program")
_BLOCKS = ("start", *_TASKS, "solution", "withhold")
_ONLY_SHOWN = ("", "text", "def", *NOTATIONS)
_NAME = r"[\w.]+(?:\[-?\d+\])?"
_NAMES = rf"{_NAME}(?:\s*,\s*{_NAME})*"
_FOR = re.compile(rf"for\s+({_NAMES})\s+in\b\s*")
_COMPARE = re.compile(rf"compare\s+({_NAMES})\s*")
_REQUIRE = re.compile(r"require\b\s*")
_PART_OF_A_STEP = re.compile(r"[*_]*(hint|afterwards)(?: \d+)?[*_:.]*", re.IGNORECASE)
_UNSPACED = re.compile(r"\s*#{2,}\s*(hint|afterwards)\s*", re.IGNORECASE)
_OPENING = re.compile(rf"\s*(`{{3,}}|~{{3,}})\s*(?:{'|'.join(_BLOCKS)})\b[^`]*", re.IGNORECASE)
_INSIDE = "This block is inside a list or a quotation. Move it out, to the margin."
_INDENTED = "This fence is indented, so Markdown takes it for text. Move it to the margin."


@dataclass
class _Section:
    """What lies under the lesson's heading, or under a step's."""

    title: str
    line: int
    prose: Prose = field(default_factory=list)
    hints: list[Prose] = field(default_factory=list)
    afterwards: Prose = field(default_factory=list)
    blocks: dict[str, Block] = field(default_factory=dict)


def refuse(line: int, message: str) -> NoReturn:
    raise ScriptError(message, line=line, column=1)


def read_lesson(name: str, text: str) -> Lesson:
    opening, *sections = _sections(text)
    if not sections:
        refuse(opening.line, "This lesson has no steps. Begin each with a line such as ## Title.")
    start = opening.blocks.pop("start", Block())
    withhold = opening.blocks.pop("withhold", None)
    if withhold and " ".join([*withhold.words, withhold.text]).lower().split() != ["solutions"]:
        refuse(withhold.line, "A withhold block holds one word: solutions.")
    for kind, block in opening.blocks.items():
        refuse(block.line, f"A {kind} block belongs to a step. Put a ## heading above it.")
    if len(start.words) > 1 or not set(start.words) <= _GAMES.keys():
        refuse(start.line, f"After start, write nothing, or one of {', '.join(_GAMES)}.")
    for earlier, section in pairwise([opening, *sections]):
        # A step may have such a title, if it has a task that is not the one before's.
        is_step = _has_task(section) and (earlier is opening or _has_task(earlier))
        if (part := _PART_OF_A_STEP.fullmatch(section.title)) and not is_step:
            heading = f"### {part[1].capitalize()}"
            refuse(
                section.line, f"## begins a new step. Write {heading}, or give it another title."
            )
    lines: dict[str, int] = {}
    for section in sections:  # Progress is kept by title.
        if (first := lines.setdefault(section.title, section.line)) != section.line:
            refuse(section.line, f"The step on line {first} has this title too. Change one.")
    sections[0].prose[:0] = opening.prose
    game = _GAMES[start.words[0]] if start.words else Model
    steps = tuple(_step(section, is_withheld=bool(withhold)) for section in sections)
    shown = text
    if withhold:
        steps, shown = _with_private_names(start, steps), _without_solutions(text, steps)
    return Lesson(name, opening.title, game, start, steps, fingerprint(text), fingerprint(shown))


def _with_private_names(start: Block, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    blocks = [start, *(block for step in steps for block in (step.start, step.task))]
    public = {word for block in blocks for word in WORD.findall(block.text)}
    given, marked = set[str](), []
    for step in steps:
        marked.append(replace(step, private=frozenset(given - public)))
        given |= {each.name for each in mentions_in(step.solution.text) if each.gives}
    return tuple(marked)


def _without_solutions(text: str, steps: tuple[Step, ...]) -> str:
    lines = text.split("\n")
    for block in (step.solution for step in reversed(steps)):
        del lines[block.line : block.line + block.text.count("\n")]
    return "\n".join(lines)


def _has_task(section: _Section) -> bool:
    return not section.blocks.keys().isdisjoint(_TASKS)


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    prose: Prose = []
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    for node in SyntaxTreeNode(markdown.parse(text)).children:
        for part in node.walk():
            _refuse_lost_markup(part)
        line = _line_of(node)
        title = node.children[0].content if node.type == "heading" else ""
        if (node.tag == "h1") != (not sections):
            refuse(line, "A lesson has one title, which comes first: a line such as # Title.")
        if node.tag in ("h1", "h2"):
            if not title:
                refuse(line, "This heading is empty. Give it a title.")
            sections.append(_Section(title, line))
            prose = sections[-1].prose
        elif title.lower() == "hint" and len(sections) > 1:
            sections[-1].hints.append(prose := [])
        elif title.lower() == "afterwards" and len(sections) > 1:
            prose = sections[-1].afterwards
        elif node.type == "heading":
            refuse(line, "Smaller headings go inside a step, and are ### Hint or ### Afterwards.")
        elif node.type == "fence" and node.info.strip() not in _ONLY_SHOWN:
            _add_block(sections[-1], node)
        else:
            prose.append(_prose(node))
    if not sections:
        refuse(1, "This file is empty. Begin a lesson with a line such as # Title.")
    return sections


def _line_of(node: SyntaxTreeNode) -> int:
    while node.map is None and node.parent is not None:
        node = node.parent
    return node.map[0] + 1 if node.map else 1


def _refuse_lost_markup(node: SyntaxTreeNode) -> None:
    """Find a fence or a heading that Markdown has taken for text."""
    if (
        node.type == "heading"
        and node.level
        and _PART_OF_A_STEP.fullmatch(node.children[0].content)
    ):
        refuse(_line_of(node), "This heading is inside a list or a quotation. Move it out.")
    if node.type not in ("inline", "code_block", "fence"):
        return
    is_fence, lines = node.type == "fence", node.content.split("\n")
    opened = {found[1] for text in lines if (found := _OPENING.fullmatch(text))}
    # A fence that is only shown may hold anything, unless it has swallowed the next block.
    if is_fence and node.info.strip() in _ONLY_SHOWN and node.markup not in opened:
        return
    for line, text in enumerate(lines, start=_line_of(node) + is_fence):
        if text.strip() == node.markup if is_fence else _OPENING.fullmatch(text):
            refuse(line, _INDENTED)
        if not is_fence and (part := _UNSPACED.fullmatch(text)):
            heading = f"### {part[1].capitalize()}"
            refuse(line, f"Markdown takes this for text. Write {heading}, at the margin.")


def _add_block(section: _Section, node: SyntaxTreeNode) -> None:
    kind, *words = re.sub(r"\s*=\s*", "=", node.info.replace(",", " ")).split() or [""]
    line = _line_of(node)
    if kind not in _BLOCKS:
        known = ", ".join(_BLOCKS)
        refuse(line, f"There is no block called {kind}. Use {known}; or text, only to show it.")
    if kind in section.blocks:
        refuse(line, f"There is a {kind} block on line {section.blocks[kind].line}. Join the two.")
    inside = node.content.splitlines()
    if (node.map and node.map[1] - line == len(inside)) or f"\n{node.markup}" in node.content:
        refuse(line, f"This block is never closed. End it with a line of {node.markup}.")
    section.blocks[kind] = Block(node.content, line, tuple(words))


def _prose(node: SyntaxTreeNode) -> str | Prose:
    """Plain data, from which the page makes elements. No markup ever reaches it."""
    match node.type:
        case "text":
            return node.content
        case "softbreak":
            return " "
        case "code_inline":
            return ["code", {}, node.content]
        case "fence" | "code_block":
            if node.type == "fence" and node.info.strip() not in _ONLY_SHOWN:
                refuse(_line_of(node), _INSIDE)
            return ["pre", {}, node.content.rstrip("\n")]
        case "image":
            refuse(_line_of(node), "A lesson cannot show a picture. Link to it instead.")
    attributes = {**node.attrs, "target": "_blank"} if node.type == "link" else node.attrs
    return [node.tag or "span", attributes, *map(_prose, node.children)]


def _step(section: _Section, *, is_withheld: bool) -> Step:
    blocks = section.blocks
    if "withhold" in blocks:
        refuse(blocks["withhold"].line, "This is for a whole lesson. Move it above the first step.")
    kind, *others = [name for name in blocks if name in _TASKS] or ["read"]
    if others:
        refuse(blocks[others[0]].line, f"This step has a {kind} block already. Begin another step.")
    task, solution = blocks.get(kind, Block()), blocks.get("solution", Block())
    if (kind == "check") != ("solution" in blocks):
        refuse(solution.line or task.line, "A check block and a solution block go together.")
    for name in ("start", "check", "solution"):
        if name in blocks and blocks[name].words:
            refuse(blocks[name].line, f"Nothing may follow {name} here. Use the lines below it.")
    if kind in ("predict", "recomputes") and not task.words:
        refuse(task.line, f"Name the observables to ask about, as in {kind} total.")
    if kind == "program" and not all(re.fullmatch("[^=]+=[^=]+", word) for word in task.words):
        refuse(task.line, "After program, pair variables with observables, as in FREE=free.")
    with task.placing():
        lines = list(_check(task)) if kind == "check" else []
    loops = tuple(line for line in lines if isinstance(line, Loop))
    claims = tuple(line for line in lines if not isinstance(line, Loop))
    if kind == "check" and not claims:
        refuse(task.line, "This check claims nothing. Add a compare line or a require line.")
    if loops and loops[-1].line > claims[0].line:
        refuse(loops[-1].line, "The for lines of a check come first. Move this one up.")
    return Step(
        title=section.title,
        kind=cast(Kind, kind),
        prose=section.prose,
        hints=tuple(section.hints),
        afterwards=section.afterwards,
        start=blocks.get("start", Block()),
        task=task,
        solution=solution,
        loops=loops,
        claims=claims,
        is_withheld=is_withheld,
    )


def _check(block: Block) -> Iterator[Loop | Comparison | Requirement]:
    text = block.text
    for first, last in statements(text):
        inside = text.count("\n", 0, first) + 1
        line = block.line + inside
        if found := _FOR.match(text, first, last):
            yield Loop(line, _names(found[1]), formula_at(text, found.end(), last))
        elif found := _COMPARE.fullmatch(text, first, last):
            yield from (Comparison(line, name) for name in _names(found[1]))
        elif found := _REQUIRE.match(text, first, last):
            yield _requirement(line, formula_at(text, found.end(), last))
        else:
            forms = "`for NAME in VALUES`, `compare NAME` or `require FORMULA`"
            refuse(inside, f"This is not a line of a check. Write {forms}.")


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _requirement(line: int, formula: Formula) -> Requirement:
    """As in Python's `assert`, a message may follow a comma."""
    tree = parse(formula.text)
    if not isinstance(tree, ast.Tuple) or len(tree.elts) != 2:
        return Requirement(line, formula, None)
    test, message = (formula.text[slice(*span_of(formula.text, part))] for part in tree.elts)
    return Requirement(line, compile_formula(test), compile_formula(message))
