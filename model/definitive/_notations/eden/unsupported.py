"""What the original has and this EDEN has not, so that an error can name it."""

from __future__ import annotations

import re

from definitive._engine.node import Node
from definitive._notations.reader import Token

_FEATURES = {
    "Operating-system calls": """system backgnd getenv putenv cwd cd gettime sleep dirname basename
        error_no pack""",
    "File calls": """fopen fclose fprintf fscanf fgetc fgets fputc fputs feof gets getchar ungetc
        putw setbuf stat fdready rawread rawwrite""",
    "Formatted input and output": "printf sprintf scanf sscanf",
    "Process and device calls": """pipe popen pclose ipopen ipclose rawserialopen rawserialread
        rawserialclose usbhidopen usbhidread usbhidclose""",
    "Message queues": "get_msgq send_msg receive_msg remove_msgq",
    "Calls to other machines": "sendServer sendClient propagate",
    "Agents' calls": "addAgency removeAgency checkAgency",
    "Regular expressions": "regmatch regreplace",
    "Tcl and its clocks": """tcl xoutput dotcl setedenclock removeedenclock pauseedenclocks
        unpauseedenclocks createtimer deletetimer deletealltimers""",
    "Symbol-table and debugging calls": """symboltable symbols symboldetail symboltext
        symboldefinition formula_list action_list copyproc showpara debug trace inpdevlineno
        inpdevname""",
    "Notations of your own": """notation newNotation installAOP installIPTrans installeddi
        installarca installdenota installedensl installangel removeNotationRadioButton""",
    "The original's extra maths functions": """nthroot factorial product sign even odd mround sumsq
        combin degrees radians rounddigits gcd lcm variance stdev sort median rnd randomise
        realrand""",
    "The original's helpers for Scout and DoNaLD": "pt_add pt_subtract formbox scalar_mod",
    "Images": "ImageFile ImageScale",
    "DoNaLD's rarer tests": "parallel pt_betwn_pts distlarger distsmaller separates",
    "The JS-EDEN dialect's functions": """Point Line LineSequence Rectangle RoundedRectangle Circle
        Ellipse Arc Polygon RegularPolygon Pixel Text Image HTMLImage Div Button Slider Combobox
        Checkbox RadioButtons Textbox Inputbox createCanvas createHTMLView require random
        randomInteger""",
}
# Only a call of one of these is refused: a script is free to use `sign` as a name of its own.
CALLS = {
    name: f"{feature}, such as {name}, are not supported. Do without it, or use Python."
    for feature, names in _FEATURES.items()
    for name in names.split()
}
CLOCKS = "Clocks are not supported, so edenclocks does nothing. Assign each tick yourself."

_OPENINGS = re.compile(
    r'(when|after|import|action|wait|local|option|require|agent)\b(?!\s*(=|is\b))|"use'
)
_MARKS = re.compile(r"\{\{|\^|\.\.|\.[A-Za-z]|=|(if|with)\b|\{|<<[A-Z]")


def awaited_by(node: Node) -> list[str]:
    """The message for each call that is left out, and for which its definition waits."""
    called = getattr(node.definition, "called", ())
    lacking = (source.name for source in node.sources if not source.given)
    return [CALLS[name] for name in lacking if name in called and name in CALLS]


def dialect(text: str, statement: int, end: int, fault: Token, declared: set[str]) -> str | None:
    """The message for a syntax error that JS-EDEN would accept. `end` is that of the last token."""
    before, mark = text[end - 1 : end], _MARKS.match(text, fault.start)
    word = mark[0] if mark else ""
    if "\n" in text[end : fault.start] and word not in ("if", "with"):
        word = ""  # More likely, a semicolon is missing.
    if (opening := _OPENINGS.match(text, statement)) and opening[1] not in declared:
        feature = opening[1] or '"use"'
    elif fault.text == "#" and fault.start == statement:
        feature = "A comment that starts with one #"
    elif word[:2] == "<<" and fault.start != statement:
        feature = "A string that starts with <<"
    elif fault.text == ":" and re.search(r"\w\[[^][?]*\Z", text[statement : fault.start][-200:]):
        feature = "A slice"
    elif word == "{{" and before == "$":
        feature = "JavaScript in ${{ }}$"
    elif word == "=" and before in ("*", "/") and end == fault.start:
        feature = before + word
    elif word == "{" and text.endswith(("=", "is", "(", "[", ","), 0, end):
        feature = "A point in braces"
    elif word in ("if", "with") and _is_in_an_expression(text, fault.start):
        feature = f"An expression that uses {word}"
    elif word[:1] in ("^", "."):
        feature = word if word in ("^", "..") else "A name after a dot"
    else:
        return None
    return f"{feature} belongs to the JS-EDEN dialect, which is not supported. Write it in EDEN."


def _is_in_an_expression(text: str, at: int) -> bool:
    """Whether this `if` or `with` is in an expression, and not a new statement."""
    return bool(re.compile(r"if[^;{\n]*\belse\b|with\b(?!\s*(=|is\b))").match(text, at))
