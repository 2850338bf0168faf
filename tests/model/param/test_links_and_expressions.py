"""Links and `.rx()` expressions keep step with a model, as they do with any Parameterized."""

import param
import pytest

from bills import scripted
from definitive import Failure, Is, Model, what_if


class Source(param.Parameterized):
    value = param.Number(1)


class Doubler(Model):
    x = param.Number(1, allow_refs=True)
    double = Is("x * 2")


@pytest.mark.parametrize(("kind", "name"), [(Source, "value"), (Doubler, "x")])
def test_a_link_is_up_to_date_before_any_watcher_of_its_source_runs(kind, name):
    source, model, seen = kind(), Doubler(), []
    source.param.watch(lambda event: seen.append(model.double), name)
    model.x = source.param[name]
    model["other"] = Source().param.value
    setattr(source, name, 5)
    assert seen == [10]


def test_a_watcher_that_clamps_a_linked_input_does_not_end_the_link():
    source = Source()
    model = Doubler(x=source.param.value)
    model.param.watch(lambda event: setattr(model, "x", min(event.new, 5)), "x")
    source.value = 7
    assert model.x == 5
    source.value = 2
    assert model.x == 2


def test_an_expression_over_both_ends_of_a_link_sees_them_change_together():
    first, second, seen = Doubler(), Doubler(), []
    second.x = first.param.double
    ratio = second.param.x.rx() / first.param.x
    ratio.rx.watch(seen.append)
    first.x = 4
    assert set(seen) == {2}


def test_an_expression_follows_a_value_that_its_param_would_refuse():
    model = Doubler(x=4)
    model.script.run("describe(x, bounds=(2, 5))\nq = 1\nx is 3 / q")
    kind = model.param.x.rx().rx.pipe(type)
    assert kind.rx.value is float
    model.q = 0
    assert kind.rx.value is Failure


def test_what_an_expressions_watcher_sets_elsewhere_is_told_at_once_even_after_an_interrupt():
    model, busy, seen = scripted("x = 0"), Source(), []
    busy.param.watch(lambda event: seen.append(event.new), "value")

    def work(x):
        busy.value = x
        if x == 2:
            raise KeyboardInterrupt
        busy.value = 0

    expression = model.param.x.rx() + 0
    expression.rx.watch(work)
    model.x = 5
    assert seen == [5, 0]
    with pytest.raises(KeyboardInterrupt):
        model.x = 2
    busy.value = 9
    assert seen[-1] == 9


def test_a_params_own_setter_sees_the_present_value_after_a_what_if_or_an_undo():
    class Gradual(param.Number):
        def __set__(self, model, value):
            if abs(value - self.__get__(model, type(model))) > 3:
                raise ValueError("too sudden")
            super().__set__(model, value)

    class Dial(Model):
        level = Gradual(0)

    dial = Dial()
    assert what_if(dial, level=3).level == 3
    dial.level = -2
    dial.script.undo()
    dial.level = 3
    with pytest.raises(ValueError, match="too sudden"):
        dial.level = -2
