"""Reading a whole MOCC program, and finding all its mistakes before any of it runs."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeAlias

from definitive._limits.limits import require_name
from definitive._limits.meter import Meter
from definitive._workspace import Workspace
from definitive.errors import ScriptError
from definitive.values._text import nearest

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "!>": operator.le,
    "!<": operator.ge,
}
# Each directive, with an example for the errors to show.
_FORMS = {
    "SETN": ".SETN COUNT COUNT+1",
    "SETT": ".SETT DONE",
    "SETF": ".SETF DONE",
    "ASKN": ".ASKN COUNT how many",
    "ASK": ".ASK AGAIN once more",
    "IF": ".IF COUNT > 0 .GOTO LOOP",
    "IFT": ".IFT DONE .STOP",
    "IFF": ".IFF DONE .GOTO LOOP",
    "GOTO": ".GOTO LOOP",
    "STOP": ".STOP",
}
_NAME = r"[^\W\d]\w*+"
QUOTED_NAME = re.compile(f"'({_NAME})'")
_CURLY_NAME = re.compile("\u2018[A-Z][A-Z0-9_]*+\u2019")
_NO_BREAK = re.compile("[\u00a0\u2007\u202f]")
_SWITCH = re.compile(r"^[^\S\n]*+(?=%)", re.MULTILINE)
_MOST_MISTAKES = 10
_LONGEST_MESSAGE = 300

# Terms to add up: each is a sign, and a number or a name.
Sum: TypeAlias = tuple[tuple[int, int | str], ...]


class Comparison(NamedTuple):
    left: Sum
    sign: str
    right: Sum


class FlagTest(NamedTuple):
    name: str
    wanted: bool


@dataclass
class Statement:
    """One directive, or `;` to print, which is carried out if all its tests hold."""

    line: int
    column: int
    tests: list[Comparison | FlagTest] = field(default_factory=list)
    verb: str = ""
    name: str = ""
    sum: Sum = ()
    words: str = ""


@dataclass(frozen=True)
class Program:
    statements: list[Statement]
    # For each label, the position of the statement that follows it.
    labels: dict[str, int]
    # Where its text ends.
    end: int


class Word(NamedTuple):
    line: int
    column: int
    text: str


class MistakesError(ScriptError):
    """Several mistakes at once. The message quotes the line of each."""

    def _excerpt(self) -> str:
        return ""


def read(text: str, start: int, graph: Workspace) -> Program:
    """The program that runs from `start` to a line such as `%eden`. It may read the model."""
    switch = _SWITCH.search(text, start)
    end = switch.end() if switch else len(text)
    parser = _Parser(text, start, end, graph.meter)
    mistakes = sorted([*parser.mistakes, *islice(parser.loose_ends(graph), _MOST_MISTAKES + 1)])
    if mistakes:
        raise _refusal(mistakes, text.split("\n"))
    return Program(parser.statements, parser.labels, end)


def is_unfinished(text: str) -> bool:
    """A program with labels or jumps goes on to a `.STOP` that leaves no label missing."""
    parser = _Parser(text, 0, len(text), Meter(None))
    if _SWITCH.search(text) or not (parser.labels or parser.jumps):
        return False
    stops = any(last.verb == "STOP" and not last.tests for last in parser.statements[-1:])
    return not stops or any(jump.text not in parser.labels for jump in parser.jumps)


def _refusal(mistakes: list[Word], lines: list[str]) -> ScriptError:
    mistakes = [mistake._replace(text=mistake.text[:_LONGEST_MESSAGE]) for mistake in mistakes]
    line, column, message = mistakes[0]
    if len(mistakes) == 1:
        return ScriptError(message, line=line, column=column)
    count = len(mistakes) if len(mistakes) <= _MOST_MISTAKES else f"more than {_MOST_MISTAKES}"
    listed = "".join(
        f"\n  line {mistake.line}: {mistake.text}\n      {lines[mistake.line - 1].strip()[:100]}"
        for mistake in mistakes[:_MOST_MISTAKES]
    )
    message = f"This program has {count} slips, so it was not started.{listed}"
    return MistakesError(message, line=line, column=column)


def _nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that this is likeliest to stand for, whatever their capitals."""
    by_capitals, word = {name.upper()[:100]: name for name in known}, word.upper()[:100]
    return by_capitals.get(word) or by_capitals.get(nearest(word, by_capitals, cutoff=0.6) or "")


class _UnreadableError(Exception):
    """The rest of this line cannot be understood."""


class _Parser:
    """After a mistake it reads on as if it had been mended, so as to blame nothing else."""

    def __init__(self, text: str, start: int, end: int, meter: Meter) -> None:
        self._meter = meter
        self.statements: list[Statement] = []
        self.labels: dict[str, int] = {}
        self.jumps: list[Word] = []
        self.mistakes: list[Word] = []
        self._label_lines: dict[str, int] = {}
        self._reads: list[Word] = []
        self._assigned: set[str] = set()
        margin = " " * (start - text.rfind("\n", 0, start) - 1)
        lines = (margin + _NO_BREAK.sub(" ", text[start:end])).split("\n")
        for number, line in enumerate(lines, text.count("\n", 0, start) + 1):
            self._number, self._text, self._at = number, line, 0
            meter.read(len(line))
            try:
                self._line()
            except _UnreadableError:
                self._assigned.update(re.findall(_NAME, line)[1:2])
            if len(self.mistakes) > _MOST_MISTAKES:
                self.jumps, self._reads = [], []  # What they need may be in the part not read.
                break

    def loose_ends(self, graph: Workspace) -> Iterator[Word]:
        """The mistakes that only the whole program can show."""
        for jump in self._meter.each(self.jumps):
            if jump.text not in self.labels:
                near = _nearest(jump.text, self.labels)
                remedy = f"Did you mean {near}?" if near else f"Add the line .{jump.text}:"
                yield jump._replace(text=f"There is no label {jump.text}. {remedy}")
        for word in self._meter.each(self._reads):
            name = word.text
            if name in self._assigned or graph.given(name):
                continue
            if re.fullmatch("[0-7Oo]+", name):
                yield word._replace(text=_letter_for_digit(name))
                continue
            near = _nearest(name, [*sorted(self._assigned), *filter(graph.given, graph.nodes)])
            remedy = f"Did you mean {near}?" if near else f"Set it first, as in .SETN {name} 0"
            yield word._replace(text=f"{name} is never set. {remedy}")

    def _take(self, pattern: str) -> Word | None:
        self._meter.tick()
        found = re.compile(rf"\s*+({pattern})").match(self._text, self._at)
        if found is None:
            return None
        self._at = found.end()
        return Word(self._number, found.start(1) + 1, found[1])

    def _expect(self, pattern: str, message: str) -> Word:
        if found := self._take(pattern):
            return found
        self._mistake(message)
        raise _UnreadableError

    def _here(self) -> Word:
        return Word(self._number, len(self._text) - len(self._text[self._at :].lstrip()) + 1, "")

    def _mistake(self, message: str, word: Word | None = None) -> None:
        self.mistakes.append((word or self._here())._replace(text=message))

    def _is_over(self) -> bool:
        return self._take(r"\.;.*|$") is not None

    def _line(self) -> None:
        if label := self._take(rf"\.?{_NAME}:"):
            self._label(label)
        if self._is_over():
            return
        statement = Statement(self._number, self._here().column)
        while (verb := self._verb()) in ("IF", "IFT", "IFF"):
            statement.tests.append(self._test(verb))
        statement.verb = verb
        self._operands(statement)
        self.statements.append(statement)

    def _label(self, word: Word) -> None:
        name = word.text.strip(".:")
        if not word.text.startswith("."):
            self._mistake(f"A label starts with a dot. Write .{name}:", word)
        if name in self.labels:
            first = self._label_lines[name]
            self._mistake(f"The label {name} is already on line {first}. Rename one of them.", word)
        else:
            self.labels[name], self._label_lines[name] = len(self.statements), word.line

    def _verb(self) -> str:
        if self._take(";"):
            return ";"
        word = self._expect(
            rf"\.?{_NAME}", "A statement is needed here: a directive such as .SETN, or ; and text."
        )
        verb, dotted = word.text.lstrip(".").upper(), word.text.startswith(".")
        if verb in _FORMS:
            if not dotted:
                self._mistake(f"{word.text} is missing its dot. Write .{verb}", word)
            return verb
        near = _nearest(verb, _FORMS) if dotted or word.text.isupper() else None
        if dotted and not near and self._is_over():
            self._mistake(f"{word.text} is not a directive. For a label, write {word.text}:", word)
            self.labels.setdefault(word.text[1:], 0)
            self._label_lines.setdefault(word.text[1:], word.line)
        elif near:
            self._mistake(f"{word.text} is not a directive. Did you mean .{near}?", word)
            return near
        elif dotted:
            known = " ".join(f".{name}" for name in _FORMS)
            self._mistake(f"{word.text} is not a directive. Use one of {known}", word)
        else:
            self._mistake(
                "This is not a statement. Start with ; to print it, or .; for a note.", word
            )
        raise _UnreadableError

    def _name(self, verb: str) -> Word:
        word = self._expect(_NAME, f".{verb} needs a name here, as in {_FORMS[verb]}")
        require_name(word.text)
        return word

    def _test(self, verb: str) -> Comparison | FlagTest:
        if verb != "IF":
            self._reads.append(flag := self._name(verb))
            return FlagTest(flag.text, verb == "IFT")
        left = self._sum(verb)
        remedy = f"Compare with one of {' '.join(COMPARISONS)}"
        sign = self._expect("[!<>=]+", f".IF needs a comparison here. {remedy}")
        if sign.text not in COMPARISONS:
            self._mistake(f"{sign.text} is not a comparison. {remedy}", sign)
        return Comparison(left, sign.text, self._sum(verb))

    def _operands(self, statement: Statement) -> None:
        verb = statement.verb
        if verb == ";":
            statement.words = self._words(len(self._text)).removeprefix(" ")
            return
        if verb == "GOTO":
            self.jumps.append(label := self._name(verb))
            statement.name = label.text
        elif verb != "STOP":
            statement.name = self._name(verb).text
            self._assigned.add(statement.name)
        if verb == "SETN":
            statement.sum = self._sum(verb)
        elif verb in ("ASK", "ASKN"):
            statement.words = self._words((self._text + ".;").index(".;", self._at)).strip()
        if not self._is_over():
            limit = "MOCC can only add and subtract. " if verb == "SETN" else ""
            if self._text[self._at :].lstrip().startswith(";"):
                limit = "A comment starts with .; and not ; alone. "
            self._mistake(f"This is not expected here. {limit}The form is {_FORMS[verb]}")

    def _words(self, end: int) -> str:
        if curly := _CURLY_NAME.search(self._text, self._at, end):
            place = Word(self._number, curly.start() + 1, "")
            self._mistake(
                "This is a curly quote. To print a value, use straight ones: 'NAME'", place
            )
        for found in self._meter.each(QUOTED_NAME.finditer(self._text, self._at, end)):
            self._reads.append(Word(self._number, found.start(1) + 1, found[1]))
        words, self._at = self._text[self._at : end], end
        return words.rstrip()

    def _sum(self, verb: str) -> Sum:
        terms: list[tuple[int, int | str]] = []
        while (sign := self._take("[-+]")) or not terms:
            word = self._expect(r"\w+", f"A number or a name is needed here, as in {_FORMS[verb]}")
            terms.append((-1 if sign and sign.text == "-" else 1, self._term(word)))
        return tuple(terms)

    def _term(self, word: Word) -> int | str:
        text = word.text
        if re.fullmatch(_NAME, text):
            self._reads.append(word)
            return require_name(text)
        if re.fullmatch("[0-7]+", text):
            return self._meter.check(int(text, 8))
        if re.fullmatch("[0-9]{1,30}", text):
            remedy = f"For the decimal {text}, write {int(text):o}"
            self._mistake(f"Numbers are octal, so {text} cannot have an 8 or a 9. {remedy}", word)
        elif re.fullmatch("[0-7Oo]+", text):
            self._mistake(_letter_for_digit(text), word)
        else:
            self._mistake(f"{text[:30]} is not a number. Use the octal digits 0 to 7.", word)
        return 0


def _letter_for_digit(text: str) -> str:
    return f"This is the letter O, not the digit zero. Write {re.sub('[Oo]', '0', text)}"
