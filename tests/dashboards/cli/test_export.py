"""`definitive export`. Browser tests visit the sites that it writes."""

import zipfile

import pytest

from folders import MODELS
from processes import definitive

MORTGAGE = MODELS / "mortgage.def"


def test_it_names_what_is_not_live(tmp_path):
    done = definitive("export", MORTGAGE, tmp_path / "plan.XLSX")
    assert "  affordable: It asks goal_seek" in done.stdout
    assert zipfile.is_zipfile(tmp_path / "plan.XLSX")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give FILE and OUT"),
        (["a.def"], "give FILE and OUT"),
        (["a.def", "b.xlsx", "--site", "s"], "give FILE and OUT"),
        (["a.def", "b.xlsx", "--offline"], "only for --site"),
        (["--site", "s", "--dashboard"], "name the FILE"),
        (["a.def", "a.def"], "is the model itself"),
        (["a.def", "b.csv"], "must end in .xlsx"),
        (["none.def", "b.xlsx"], "No such file"),
        (["a.def", "--site", "."], "has other things in it"),
    ],
)
def test_wrong_usage_writes_nothing(tmp_path, arguments, words):
    (tmp_path / "a.def").write_text("x = 1 # mine")
    done = definitive("export", *arguments, cwd=tmp_path)
    assert done.returncode
    assert words in " ".join(done.stderr.replace("│", " ").split())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["x = 1 # mine"]


def test_a_site_takes_included_files_and_replaces_only_its_own(tmp_path):
    (tmp_path / "a.e").write_text('include("b.e");')
    (tmp_path / "b.e").write_text("x = 1;")
    assert definitive("export", "a.e", "--site", "s", cwd=tmp_path).returncode == 0
    (tmp_path / "s/notes.html").write_text("mine")
    assert definitive("export", "a.e", "--site", "s", "--dashboard", cwd=tmp_path).returncode == 0
    assert sorted(file.name for file in (tmp_path / "s").glob("*.html")) == [
        "index.html",
        "notes.html",
    ]
    [archive] = tmp_path.glob("s/definitive/*.zip")
    with zipfile.ZipFile(archive) as code:
        assert {"model/a.e", "model/b.e", "licences/param.txt"} <= set(code.namelist())
