"""Rule 7: slips are caught. Also declarations and names."""

import param
import pytest

from bills import Bill, values
from definitive import DefinitiveError, Each, Is, Model, Part, ScriptError, Table, definition


@pytest.mark.parametrize(
    ("slip", "error"),
    [
        (lambda bill: setattr(bill, "cuont", 4), AttributeError),
        (lambda bill: bill.cuont, AttributeError),
        (lambda bill: bill["cuont"], KeyError),
        (lambda bill: bill.why("cuont"), KeyError),
        (lambda bill: bill.script.sources("cuont"), KeyError),
        (lambda bill: bill.param.watch(print, "cuont"), ValueError),
        (lambda _: Bill(cuont=4), TypeError),
    ],
)
def test_a_misspelt_name_raises_and_suggests(bill, slip, error):
    with pytest.raises(error, match="Did you mean 'count'"):
        slip(bill)
    assert "cuont" not in bill


@pytest.mark.parametrize("name", ["batch", "define", "name", "param", "script", "why"])
def test_a_reserved_name_cannot_be_declared_but_can_be_indexed(bill, name):
    with pytest.raises(DefinitiveError, match="reserved"):
        type("Slip", (Model,), {name: param.String("x")})
    own_name = bill.name
    bill[name] = "Ada"
    bill.define("greeting", f"'Hello ' + {name}")
    bill[name] = "Bo"
    assert (bill[name], bill.greeting, bill.name) == ("Bo", "Hello Bo", own_name)
    assert bill.param.values()["name"] == own_name
    with pytest.raises((AttributeError, TypeError)):
        setattr(bill, name, "Cy")


def test_a_model_has_no_other_public_attribute():
    assert {name for name in dir(Model()) if name[0] != "_"} == {
        "batch", "define", "name", "param", "script", "why",
    }  # fmt: skip


def test_any_name_can_be_indexed_and_watched(bill):
    seen = []
    bill["wordgame.match.11"] = 1
    bill.param.watch(lambda event: seen.append(event.new), "wordgame.match.11")
    bill["wordgame.match.11"] = 2
    bill["\N{MICRO SIGN}"] = 3
    bill.define("twice", "2 * \N{MICRO SIGN}")
    assert (seen, bill.twice, bill["\N{MICRO SIGN}"]) == ([2], 6, 3)


@pytest.mark.parametrize("name", ["", " x", "a\nb", "a`b", 3])
def test_what_cannot_be_a_name(bill, name):
    with pytest.raises(DefinitiveError, match="name"):
        bill[name] = 1


def test_private_attributes_and_properties_are_ordinary():
    class Priced(Bill):
        @property
        def pence(self):
            return self.price * 100

        @pence.setter
        def pence(self, pence):
            self.price = pence / 100

    bill = Priced()
    bill._note = "mine"
    bill.pence = 50
    assert (bill._note, bill.total, "_note" in bill) == ("mine", 1.5, False)


def test_observables_come_in_the_order_written_and_keep_their_docs():
    assert list(Bill()) == ["price", "count", "total", "share2", "share3", "share4", "label"]
    assert (Bill.param.total.doc, Bill.param.label.doc) == (
        "Before tax",
        "The total, to the penny.",
    )


def test_each_replaces_only_an_exact_index():
    class Grid(Model):
        x = param.Integer(7)
        a = Each("f'{x}:{i}{j}' + {'k': '!'}['k']", i=(1, 2), j="pq", doc="Cell {i}, {j}")

    assert values(Grid()) == {
        "x": 7,
        "a1p": "7:1p!",
        "a1q": "7:1q!",
        "a2p": "7:2p!",
        "a2q": "7:2q!",
    }
    assert Grid.param.a2q.doc == "Cell 2, q"


def test_a_subclass_may_redeclare_anything():
    class Discounted(Bill):
        total = Is("price * count - 1")
        share2 = param.Number(0)
        label = Is("str(total)")

        @definition
        def price(self):
            return self.count

    assert (Discounted().label, Discounted().share2, Bill().label) == ("8", 0, "30.00")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda: {"a": Each("1", i=(1, 11), j=(1, 11))}, "a111 twice"),
        (lambda: {"a": Each("1", i=(1, 2)), "a2": param.Number()}, "a2 twice"),
        (lambda: {"a": Each("1", i=(11,)), "a1": Each("1", i=(1,))}, "a11 twice"),
        (lambda: {"wh": Each("1", i="y")}, "reserved"),
        (lambda: {"a": Each("1", i=(-1,))}, "no name"),
        (lambda: {"a": Each("1", i=4)}, "needs its values"),
        (lambda: {"a": Each("1")}, "an index"),
        (lambda: {"a": Is(3)}, "assign it"),
        (lambda: {"a": Is(lambda: 3)}, "one argument"),
        (lambda: {"price": 5}, "hide an observable"),
    ],
)
def test_a_faulty_declaration_is_refused(body, message):
    with pytest.raises(DefinitiveError, match=message):
        type("Slip", (Bill,), body())


def test_a_faulty_formula_is_refused_where_it_is_declared():
    with pytest.raises(ScriptError, match="stops too soon"):
        Is("price *")


def test_a_limit_must_be_a_known_positive_number(bill):
    with pytest.raises(AttributeError, match="seconds"):
        bill.script.limits.secs = 1
    with pytest.raises(ValueError, match="positive"):
        bill.script.limits.seconds = 0


def test_a_definition_may_extend_the_one_that_it_replaces():
    class Tipped(Bill):
        @definition
        def total(self):
            return super().total + 1

        @definition
        def label(self):
            return "$" + super().label

    bill = Tipped()
    bill.count = 1
    assert bill.label == "$11.00"


def test_a_reference_is_no_formula(bill):
    with pytest.raises(DefinitiveError, match="param reference"):
        bill.define("twice", bill.param.total.rx() * 2)


@pytest.mark.parametrize(
    "slip",
    [
        lambda bill: setattr(bill, "total", Is("price * 2")),
        lambda bill: setattr(bill, "price", Is("price * 2")),
        lambda bill: setattr(bill, "fresh", Is("price * 2")),
        lambda bill: bill.__setitem__("fresh", Is("price * 2")),
        lambda bill: bill.param.update(total=Is("price * 2")),
        lambda _: Bill(total=Is("price * 2")),
    ],
)
def test_assigning_an_is_points_to_define(bill, slip):
    with pytest.raises(DefinitiveError, match=r"model\.define\('\w+', 'price \* 2'\)"):
        slip(bill)
    assert (bill.total, "fresh" in bill) == (30, False)


def test_why_suggests_what_a_missing_name_may_be_a_slip_for(bill):
    bill.define("total", "price * cuont + shipping")
    assert str(bill.why("share2")).endswith("cuont, shipping.\nDid you mean count, not cuont?")
    assert "Did you mean count" in str(bill.why("cuont"))


def test_a_class_is_warned_of_a_name_that_is_nearly_one_of_its_own():
    with pytest.warns(UserWarning, match=r"Slip\.tax reads totl.*Did you mean total\?") as said:
        slip = type("Slip", (Bill,), {"tax": Is("totl * rate + share5")})
    assert [warning.filename for warning in said] == [__file__]
    assert "totl" in slip()


class Pipe(Model):
    G = 9.81
    pi = 3.14
    loss = param.Number(2)

    def gamma(self, speed):
        return 1.4 * speed

    def friction(self, speed):
        return 64 / speed


@pytest.mark.parametrize(
    ("declared", "remedy"),
    [
        (Is("2 * G"), r"x reads G\. .* Write G = param"),
        (Is("2 * pi"), "would use the built-in pi"),
        (Table("n in [1]", y="gamma(n)"), r"x\.y would use the built-in gamma"),
        (Is("2 * self.loss"), r"not self\.price"),
        (Is("2 * Network.G"), r"not Network\.price"),
        (Is("friction(1000)"), "Make it a @definition"),
        (Is("inner.friction(1000)"), "inner.friction is plain Python"),
        (Table("n in [1]", y="n * G"), r"x\.y reads G"),
        (Table("data", y="friction(n)"), r"x\.y reads friction"),
        ([Part(Pipe), Part(Pipe)], r"x holds Part\(...\) inside a list.*its own name"),
        ({"a": (Is("1"),)}, "inside a dict"),
        (param.List([Part(Pipe)]), "inside a list"),
    ],
)
def test_a_declaration_that_could_only_be_undefined_is_refused(declared, remedy):
    with pytest.raises(TypeError, match=remedy):
        type("Network", (Pipe,), {"x": declared, "inner": Part(Pipe)})()


def test_a_column_that_is_yet_to_come_may_have_the_name_of_a_method():
    m = type("Network", (Pipe,), {"t": Table("data", y="friction * 2")})()
    m.data = {"friction": [1]}
    assert m.t.y == (2,)


def test_a_later_formula_that_names_plain_python_is_told_so(capsys):
    m = Pipe()
    m.define("weight", "2 * G")
    assert "G is plain Python" in capsys.readouterr().err
    assert "G is plain Python" in str(m.why("weight"))
