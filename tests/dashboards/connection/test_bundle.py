"""The page's modules, joined into one script."""

import re
import shutil
import subprocess
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from definitive_dashboards._connection.bundle import STATIC, bundle
from processes import in_ci

IMPORT = re.compile(r'from "(\..+)";')


def joined(folder, **modules):
    for name, text in modules.items():
        (folder / f"{name}.js").write_text(text + "\n")
    return bundle(folder, "main.js")


def test_each_module_has_its_own_scope_and_an_import_may_be_renamed(tmp_path):
    if not shutil.which("node"):
        (pytest.fail if in_ci() else pytest.skip)("no Node")
    script = joined(
        tmp_path,
        main='import { size as other } from "./part.js";\nconst size = 1, own = 2;\n'
        "export function render() { return [size, own, other()]; }",
        part="const own = 3;\nexport function size() { return own; }",
    )
    command = "node", "--input-type=module", "-e", script + "console.log(render().join());"
    assert subprocess.check_output(command, text=True) == "1,2,3\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('import * as part from "./part.js";', "cannot be joined"),
        ("export default 1;", "cannot be joined"),
        ("export let n = 1;", "cannot be joined"),
        ('import { render } from "./main.js";', "imports itself"),
    ],
)
def test_a_form_that_cannot_be_joined_is_refused(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        joined(tmp_path, main=text)


def test_no_two_folders_of_the_page_import_each_other():
    imports = {}
    for file in Path(str(STATIC)).rglob("*.js"):
        folders = {
            (file.parent / name).resolve().parent for name in IMPORT.findall(file.read_text())
        }
        # The scripts at the top put the page together, and the model's package adds one there.
        imports.setdefault(file.parent, set()).update(folders - {file.parent, Path(str(STATIC))})
    assert len([*TopologicalSorter(imports).static_order()]) > 10
