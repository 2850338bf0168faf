"""A file gives the same model however it was saved, or a message that names the cause."""

import base64
import codecs

import pytest

from bills import scripted, values
from definitive import Model, ScriptError, load, save
from definitive._files import load_text, read_text
from definitive_dashboards._actions.session import Session

SCRIPTS = {
    "def": '# café\nword = "café"\nn is len(word) + 1\nshown is f"{n + 1}"\n',
    "eden": '/* café */\nword = "café";\nfunc f { return $1 + 1; }\nn is f(word#); ## end\n',
    "dasm": '# café\n.word = "café";\n.o = (new x = 4);\n.n is {.o x + 1};\n',
    "scout": '# café\nstring word = "café";\ninteger n = strlen(word) + 1;\n',
    "donald": '# café\nchar w\nw = "café"\nint m\nm = 4 + \\ \n  1\n?word is _w; n is _m;\n',
    "json": """{"format": "definitive", "version": 1, "observables": [
        {"name": "word", "value": "café"},
        {"name": "n", "notation": "python", "formula": "len(word) + 1"}\n]}\n""",
}
FORMS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("ending", SCRIPTS)
def test_every_way_in_reads_every_form_of_a_file(tmp_path, ending, form):
    path = tmp_path / f"WORD.{ending.upper()}"
    path.write_bytes(FORMS[form](SCRIPTS[ending]))
    session = Session(Model())
    request = {"do": "open", "name": path.name, "data": base64.b64encode(path.read_bytes())}
    assert "error" not in session.carry_out(request)
    models = [load(path), session.model]
    if ending == "eden":
        (tmp_path / "main.e").write_text(f'include("{path.name}");')
        models.append(load(tmp_path / "main.e"))
    assert {(model.word, model.n) for model in models} == {("café", 5)}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_mocc_file_prints_the_same(tmp_path, form):
    (tmp_path / "A.MOCC").write_bytes(FORMS[form](".SETN N 7 + 1 .; eight\n; café for 'N'\n"))
    printed = []
    load_text(read_text(tmp_path / "A.MOCC"), "A.MOCC", output=printed.append)
    assert printed == ["café for 10\n"]


def test_curly_quotes_round_a_name_in_mocc_are_named():
    with pytest.raises(ScriptError, match="curly quote"):
        Model().script.run(".SETN N 1\n; it is \u2018N\u2019", notation="mocc")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("ending", SCRIPTS)
def test_curly_quotes_are_named(tmp_path, ending, encoding):
    text = SCRIPTS[ending].replace('"café"', "\u201ccafé\u201d")
    (tmp_path / f"word.{ending}").write_bytes(text.encode(encoding))
    with pytest.raises(ScriptError, match="curly quote"):
        load(tmp_path / f"word.{ending}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_saved_model_is_called_cut_off_wherever_it_was_cut(tmp_path, encoding):
    path = tmp_path / "m.json"
    model = scripted('x = [True, -1.5e30, "é}\\0", (1,)]\ny is len(x)')
    save(model, path)
    whole = path.read_text(encoding="utf-8").rstrip().encode(encoding)
    for length in range(4, len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(ScriptError, match="cut off"):
            load(path)
    path.write_bytes(whole)
    assert values(load(path)) == values(model)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["£€", "€ £", "°"])
def test_a_short_script_keeps_its_symbols(tmp_path, text, encoding):
    (path := tmp_path / "signs.def").write_bytes(f'x = "{text}"\n'.encode(encoding))
    assert load(path).x == text
