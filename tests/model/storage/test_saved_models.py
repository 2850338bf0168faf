"""Rule 8: saved models. Also scripts as files."""

import datetime as dt
import json
import math
import os
import random
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import param
import pytest

from bills import Bill, scripted, state, values
from definitive import UNDEFINED, DefinitiveError, Model, ScriptError, load, save
from definitive.games import Wordgame
from folders import FORMATS

TABLE = "t = table({'n': [1]})\n"

EVERY_KIND = {
    "plain": [None, True, 1, 1.0, -0.0, "é\n\ud800", []],
    "numbers": [2**64, math.inf, math.nan, 1 + 2j, Decimal("1.10"), Fraction(1, 3)],
    "containers": [(1,), {1}, frozenset("a"), {(1, 2): {"tuple": 3}}, range(1, 9, 2), b"\0"],
    "times": [
        dt.date(1980, 1, 25),
        dt.time(12, 35),
        dt.timedelta(1, 2, 3),
        dt.datetime(1997, 3, 6, tzinfo=ZoneInfo("Europe/London")),
    ],
    "arrays": [np.array([[1.5, np.nan]]), np.array(["ab"]), np.int16(3)],
    "nothing": UNDEFINED,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def test_values_definitions_and_overrides_come_back(bill, path):
    bill.script.run("label is f'{total}!'\nshare2 = 1\ntax is total * rate\nprice = 7")
    save(bill, path)
    loaded = load(path, into=type(bill))
    assert (values(loaded), str(loaded.script)) == (values(bill), str(bill.script))
    loaded.rate = 2
    assert loaded.tax == 42


def test_every_kind_of_value_comes_back_exactly(path):
    model = scripted("broken is [][0]")
    model["kept"] = model.broken
    for name, value in EVERY_KIND.items():
        model[name] = value
    save(model, path)
    assert repr(values(load(path))) == repr(values(model))
    assert load(path).script.history == ()


def test_files_of_format_version_1_open_whole():
    assert repr(values(load(FORMATS / "1-values.json"))) == repr(EVERY_KIND)
    bill = load(FORMATS / "1-bill.json", into=Bill)
    assert (bill.label, bill.share2, bill.tax, bill["my note"]) == ("40.00", 1, 8.0, "hello")
    game = load(FORMATS / "1-wordgame.json")
    assert (type(game), game.guess, game.col1, game.numsame) == (Wordgame, "true", "blue", 3)


def test_loading_into_a_model_replaces_its_contents_in_one_step(path):
    save(scripted("a is b + 1\nb = 1\nmax = 3\nc is min(max, 9)"), path)
    model = scripted("b is a + 1\na = 5\nstray = 0\nmin = 0")
    before = state(model)
    assert load(path, into=model) is model
    assert values(model) == {"a": 2, "b": 1, "max": 3, "c": 3}
    model.script.undo()
    assert state(model)[:4] == before[:4]


@pytest.mark.parametrize(
    ("had", "saved"),
    [
        ("a = 1\nb = 2", "b = 2\na = 1"),
        ("price = 1\ntotal is price * 2", "cost = 1\ntotal is cost * 2"),
        (f"{TABLE}t.a is n\nt.b is n", f"{TABLE}t.b is n\nt.a is n"),
        ("%eden\na = 1; b is a; c is a;", "%eden\nz = 1; c is z; b is z;"),
    ],
)
def test_loading_into_a_model_gives_the_order_that_was_saved(path, had, saved):
    model, other = scripted(had), scripted(saved)
    before = list(model), str(model.script)
    save(other, path)
    load(path, into=model)
    assert (list(model), str(model.script)) == (list(other), str(other.script))
    assert repr(values(model)) == repr(values(other))
    model.script.undo()
    assert (list(model), str(model.script)) == before
    model.script.redo()
    assert list(model) == list(other)


def test_loading_does_not_reroll_a_secret(path):
    class Game(Model):
        size = param.Integer(4)
        secret = param.Number(default_factory=random.random)
        edition = param.Integer(1, constant=True)

        @param.depends("size", watch=True)
        def reroll(self):
            self.secret = random.random()

    game = Game(size=5, edition=2)
    save(game, path)
    assert values(load(path, into=Game)) == values(game)


@pytest.mark.parametrize("into", [None, Model])
def test_load_says_which_class_it_needs(path, into):
    save(Bill(), path)
    with pytest.raises(ScriptError, match=r"into=Bill\(\)"):
        load(path, into=into)


def test_a_class_is_not_mistaken_for_a_game_of_the_same_name(path):
    save(type("Wordgame", (Bill,), {})(), path)
    with pytest.raises(ScriptError, match="into=Wordgame"):
        load(path)


@pytest.mark.parametrize(
    "add", [lambda m: m.define("odd", lambda _: 1), lambda m: m.__setitem__("odd", [object()])]
)
def test_save_names_what_it_cannot_write_and_keeps_the_old_file(path, add):
    bill = Bill()
    path.write_text(old := saved())
    add(bill)
    with pytest.raises(DefinitiveError, match="odd cannot be saved"):
        save(bill, path)
    assert path.read_text() == old


def test_a_save_that_fails_half_way_leaves_the_old_file_and_no_other(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path.write_text(old := saved())
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"model\.json"):
        save(Bill(), path)
    assert [(file, file.read_text()) for file in path.parent.iterdir()] == [(path, old)]


def saved(*rows, **heading):
    return json.dumps({"format": "definitive", "version": 1, **heading, "observables": rows})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (saved({"name": "price", "value": 1})[:-9], "cut off"),
        ("", "cut off"),
        (saved(version=4), "newer Definitive"),
        ('{"a": 1}', "not a saved model"),
        ("[" * 100_000, "nested too deeply"),
        (saved({"name": "x"}), "damaged"),
        (saved({"name": "", "value": 1}), "damaged"),
        (saved({"name": "x", "value": {"pickle": "..."}}), "not a known kind"),
        (saved({"name": "x", "value": {"range": [0, 10**15, 1]}}), "range of more than"),
        (saved({"name": "x", "value": {"array": ["O", [1], [1]]}}), "cannot be loaded"),
        (saved({"name": "price", "value": -1}), "at least 0"),
        (saved({"name": "x", "notation": "cobol", "formula": "1"}), "no notation called"),
        (saved({"name": "x", "notation": "python", "formula": "open('f')"}), "cannot call open"),
        (saved({"name": "x", "notation": "python", "formula": "x"}), "Circular"),
    ],
    ids=range(14),
)
def test_a_faulty_file_is_refused_with_its_cause(path, text, message):
    bill = Bill(count=7)
    before = state(bill)
    path.write_text(text)
    with pytest.raises(ScriptError, match=message) as refusal:
        load(path, into=bill)
    assert str(path) in str(refusal.value)
    assert state(bill) == before


SCRIPT = 'word = "café"\nsize is len(word)\n'


@pytest.mark.parametrize(
    "data",
    [
        SCRIPT.encode("utf-8-sig"),
        SCRIPT.encode("utf-16"),
        SCRIPT.encode("utf-16-be"),
        SCRIPT.encode("cp1252"),
        SCRIPT.replace("\n", "\r\n").encode(),
        SCRIPT.replace("\n", "\r").encode(),
        SCRIPT.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        SCRIPT.strip().encode(),
    ],
    ids=range(8),
)
def test_a_script_loads_however_it_was_saved(tmp_path, data):
    (tmp_path / "WORD.DEF").write_bytes(data)
    assert values(load(tmp_path / "WORD.DEF")) == {"word": "café", "size": 4}


def test_a_script_adds_to_the_model_that_it_is_loaded_into(tmp_path):
    (tmp_path / "tax.def").write_text("tax is total / 5")
    assert load(str(tmp_path / "tax.def"), into=Bill()).tax == 6


def test_an_unknown_ending_is_refused(tmp_path):
    (tmp_path / "tax.txt").write_text("tax = 1")
    with pytest.raises(ScriptError, match=r"\.def"):
        load(tmp_path / "tax.txt")
