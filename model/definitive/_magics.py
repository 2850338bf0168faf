"""`%load_ext definitive`: a cell magic for each notation. IPython is used, but never imported."""

from __future__ import annotations

import keyword
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from definitive._model.display import notes, picture
from definitive._model.model import Model
from definitive._notations import NOTATIONS
from definitive.errors import DefinitiveError

_USUAL_NAME = "model"
# %%python is IPython's own, so that notation goes by the ending of its files.
_MAGIC_NAMES = {"python": "def"}
# Their cells show the picture even if it is the same, or running one twice would wipe it.
_DRAWING = ("scout", "donald")
_HELP = """Run the cell as a script in {title}, as one change to a model.

    %%{magic} [NAME]

NAME is the variable that holds the model, `{usual}` unless you give another. If there is no such
variable, it is given a new model.
"""


def load_ipython_extension(ipython: Any) -> None:
    """Add the cell magics, such as `%%eden`. IPython calls this for `%load_ext definitive`."""
    for notation in NOTATIONS:
        magic = _MAGIC_NAMES.get(notation, notation)
        ipython.register_magic_function(_magic(ipython, notation, magic), "cell", magic)


def _magic(shell: Any, notation: str, magic: str) -> Callable[[str, str], None]:
    def run(line: str, cell: str) -> None:
        name = line.strip() or _USUAL_NAME
        model = _chosen(shell.user_ns, name, magic)
        before, noted = picture(model._definitive), notes(model._definitive)
        # Blank lines stand for those above the script, so that its lines count as the cell's.
        _run(model, "\n" * _lines_above(shell, cell) + cell, notation)
        if name not in shell.user_ns:
            shell.user_ns[name] = model
            # Without this, a misspelt name would look like a cell that did nothing.
            print(f"(`{name}` is a new model.)")
        after = picture(model._definitive)
        if after and (after != before or notation in _DRAWING):
            sys.stdout.flush()
            shown = {"image/svg+xml": after, "text/plain": f"<the screen of {name}>"}
            shell.display_pub.publish(shown)
        for note in notes(model._definitive):
            if note not in noted:
                print(note)

    run.__doc__ = _HELP.format(title=NOTATIONS[notation].TITLE, magic=magic, usual=_USUAL_NAME)
    return run


def _chosen(variables: dict[str, Any], name: str, magic: str) -> Model:
    if not name.isidentifier() or keyword.iskeyword(name):
        fault = (
            f"{name!r} is not the name of a variable. Write %%{magic} or %%{magic} NAME, "
            "and start the script on the next line."
        )
    elif isinstance(found := variables.get(name, Model()), Model):
        return found
    elif isinstance(found, type) and issubclass(found, Model):
        fault = f"{name} is a class. Make a model with mine = {name}(), then write %%{magic} mine."
    else:
        fault = (
            f"{name} is of type {type(found).__name__}, and not a model. Name a model, or a "
            f"variable that is not in use: %%{magic} NAME."
        )
    raise _without_traceback(DefinitiveError(fault))


def _lines_above(shell: Any, cell: str) -> int:
    """The magic's own line, and any blank ones before it, which IPython has dropped."""
    typed: str = shell.history_manager.input_hist_raw[-1]
    above, magic, rest = typed.partition("%%")
    is_this_cell = magic and not above.strip() and rest.rstrip().endswith(cell.rstrip())
    return 1 + above.count("\n") if is_this_cell else 1


def _run(model: Model, text: str, notation: str) -> None:
    last = "\n"

    def write(piece: str) -> None:
        nonlocal last
        last = piece[-1:] or last
        sys.stdout.write(piece)

    history = model.script.history
    try:
        model.script.run(text, notation=notation, input=input, output=write)
    except DefinitiveError as error:
        # If the change stands, this came from a watcher, whose author needs the traceback.
        if model.script.history == history:
            _without_traceback(error, "The cell has changed nothing.")
        raise
    finally:
        if last != "\n":
            print()


def _without_traceback(error: DefinitiveError, *notes: str) -> DefinitiveError:
    """IPython shows this message in place of a traceback. It is still raised, so Run All stops."""
    # One piece, since a notebook puts a newline between pieces and a terminal does not.
    message = "\n".join([f"{type(error).__name__}: {error}", *notes])
    vars(error)["_render_traceback_"] = partial(list, [message])
    return error
