"""`definitive repl`: a prompt for every notation."""

import re
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from definitive import DefinitiveError, Model
from definitive._front import NOTATIONS, Run, View, describe, read_text
from definitive_dashboards._cli.run import SECONDS
from definitive_dashboards._cli.terminal import answer_to
from definitive_dashboards._sources import Source

_HELP = f"""Type statements. One that is unfinished goes on to the next line; an empty line ends it.
  %name              switch notation: {", ".join(NOTATIONS)}
  ?name              its formula, value and dependents
  why name           how it came by its value
  undo, redo         one change
  script             the whole model
  quit               or Ctrl-D"""
_WORDS = ("help", "quit", "redo", "script", "undo", "why")
# A script can still use any of these words as a name, since no statement has such a form.
_COMMAND = re.compile(
    r"(help|quit|exit|redo|script|undo);?|(why\s|\?)\s*(?!is\b)([\w.:]+(?:\[[^\]]*\])*)\s*;?"
)


def repl(
    file: Annotated[
        str | None, typer.Argument(help="A script, a saved model or FILE.py:Class to start from.")
    ] = None,
) -> None:
    """Type definitions at a prompt."""
    model, notation = Model(), "python"
    if file is not None:
        source = Source(file, seconds=SECONDS)
        model, notation = source.make(ask=answer_to, output=sys.stdout.write), source.notation
    model.script.limits.seconds = max(model.script.limits.seconds, SECONDS)
    Prompt(model, notation).loop()


class Prompt:
    def __init__(self, model: Model, notation: str) -> None:
        self.model, self.notation = model, notation

    def loop(self) -> None:
        read = self._reader()
        while True:
            try:
                text = self._statement(read)
                if text.strip().removesuffix(";") in ("quit", "exit"):
                    return
                self._obey(text)
            except EOFError:
                return
            except KeyboardInterrupt:
                continue  # It drops the line, or refuses the change that was running.
            except DefinitiveError as error:
                print(error, file=sys.stderr)
            except OSError:
                raise  # The terminal may have gone.
            except Exception as error:  # A class's watchers may raise anything.
                print(f"{describe(error)}.", file=sys.stderr)

    def _reader(self) -> Callable[[str], str]:
        if sys.stdin is None or not sys.stdin.isatty():
            return _piped
        from prompt_toolkit import PromptSession  # A pipe need not wait for it to load.
        from prompt_toolkit.completion import WordCompleter

        def words() -> list[str]:
            return [*self.model, *_WORDS, *(f"%{name}" for name in NOTATIONS)]

        completer = WordCompleter(words, pattern=re.compile(r"%?[\w.]*"))
        prompt: PromptSession[str] = PromptSession(completer=completer, complete_while_typing=False)
        print("Definitive. Type help for the commands.")
        return prompt.prompt

    def _statement(self, read: Callable[[str], str]) -> str:
        text = read(f"{self.notation}> ")
        if _COMMAND.fullmatch(text.strip()):
            return text
        while NOTATIONS[self.notation].is_unfinished(text):
            try:
                line = read("... ".rjust(len(self.notation) + 2))
            except EOFError:
                break  # Running it will say what is missing.
            if not line.strip() and read is not _piped:
                break
            text += "\n" + line
        return text

    def _obey(self, text: str) -> None:
        command, view = _COMMAND.fullmatch(text.strip()), View(self.model)
        if command is None or (command[2] == "?" and self.notation in ("eden", "dasm")):
            text += ";" if command and not text.rstrip().endswith(";") else ""
            # The prompt is its user's own, so it may include files from the working directory.
            run = view.new_run(
                Run, input=answer_to, output=sys.stdout.write, read_file=read_text, file="typed"
            )
            view.run(text, self.notation, run)
            self.notation = run.notation
            print(
                end="\n" if run.printed and not run.printed[-1].endswith("\n") else "", flush=True
            )
            if run.status is not None:
                sys.exit(run.status)
        elif command[3] and command[3] not in self.model and "[" not in command[3]:
            raise DefinitiveError(view.unknown(command[3]))
        elif command[3]:
            try:
                print(why := self.model.why(command[3]))
            except KeyError as missing:
                raise DefinitiveError(missing.args[0]) from None
            if command[2] == "?" and why.name in view:
                print("Read by:", ", ".join(self.model.script.dependents(why.name)) or "nothing")
        elif command[1] in ("undo", "redo"):
            self._travel(command[1])
        else:
            print(_HELP if command[1] == "help" else str(self.model.script).rstrip())

    def _travel(self, way: str) -> None:
        before = self.model.script.history
        if not getattr(self.model.script, way)():
            return print(f"There is nothing to {way}.")
        step = max(before, self.model.script.history, key=len)[-1]
        print("Undid:" if way == "undo" else "Redid:", step.text)


def _piped(prompt: str) -> str:
    if line := sys.stdin and sys.stdin.readline():
        return line.rstrip("\n")
    raise EOFError
