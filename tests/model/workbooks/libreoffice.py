"""Having LibreOffice Calc work an exported workbook out afresh, after its inputs are changed."""

import datetime as dt
import math
import shutil
import subprocess
from copy import deepcopy

import openpyxl
import pytest
from openpyxl.utils.datetime import to_excel

from definitive import UNDEFINED, Failure, export
from definitive._workbooks.layout import lay_out
from definitive.values._charts import Chart
from processes import in_ci

needs_calc = pytest.mark.skipif(
    not (shutil.which("soffice") or in_ci()), reason="needs LibreOffice Calc"
)


def cells_named(book, name):
    [(title, area)] = book.defined_names[name].destinations
    found = book[title][area]
    return [row[0] for row in found] if isinstance(found, tuple) else [found]


def recalculated(folder, files):
    # Calc takes a while to make a profile, so it is kept beside the folders of all the tests.
    profile = f"-env:UserInstallation={(folder.parent / 'calc-profile').as_uri()}"
    command = "soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"
    subprocess.run([*command, *files], check=True, capture_output=True, timeout=500)
    return [openpyxl.load_workbook(folder / "out" / file.name, data_only=True) for file in files]


def agrees(cell, value):
    held = cell.value
    if value is UNDEFINED or isinstance(value, Failure):
        return cell.data_type == "e"
    if value is None or isinstance(value, str):
        return cell.data_type != "e" and (held if held is not None else "") == (value or "")
    if isinstance(held, dt.datetime):
        held = to_excel(held)
    if isinstance(value, dt.date | dt.timedelta):
        value = to_excel(value)
    is_number = isinstance(held, int | float)
    return is_number and math.isclose(held, value, rel_tol=1e-9, abs_tol=1e-6)


def disagreements(folder, model, changes):
    """For each dict of changes to inputs: the live names for which Calc and the model differ.

    A key may be a cell, as "items.price[1]". openpyxl drops each formula's stored value.
    """
    not_live = export(model, folder / "model.xlsx")
    slots = lay_out(model._definitive.observables, ()).slots
    files, twins = [], []
    for number, change in enumerate(changes):
        book, twin = openpyxl.load_workbook(folder / "model.xlsx"), deepcopy(model)
        for key, value in change.items():
            name, _, row = key.removesuffix("]").partition("[")
            assert name not in not_live
            cells = cells_named(book, slots[name].defined_name)
            is_list = isinstance(value, list)
            for cell, each in zip(
                cells[int(row or 0) :], value if is_list else [value], strict=False
            ):
                cell.value = None if each == "" else each
                cell.data_type = "s" if isinstance(each, str) and each else cell.data_type
            twin[key] = value
        book.save(file := folder / f"changed{number}.xlsx")
        files.append(file)
        twins.append(twin)
    found = []
    for book, twin, change in zip(recalculated(folder, files), twins, changes, strict=True):
        for name, slot in slots.items():
            value = twin[name]
            if name in not_live or name in change or isinstance(value, Chart) or callable(value):
                continue
            if slot.defined_name not in book.defined_names:
                assert len(value) == 0, name
                continue
            cells = cells_named(book, slot.defined_name)
            is_many = isinstance(value, list | tuple | range)
            values = [*value, *[None] * (len(cells) - len(value))] if is_many else [value]
            if not is_many and not slot.is_single:  # A failing list fails in some cell.
                cells = [next((cell for cell in cells if cell.data_type == "e"), cells[0])]
            if len(cells) != len(values) or not all(map(agrees, cells, values)):
                formula = twin.script.formula(name)
                found.append((name, formula, change, value, [cell.value for cell in cells]))
    return found, not_live
