"""What the page relies on in Panel's private methods, so that no new Panel breaks it unseen."""

import json

import panel as pn
import param
import pytest
from bokeh.document import Document
from panel.models.esm import ReactiveESM

from definitive import Model, definition
from definitive_dashboards import dashboard, workbench

pytestmark = pytest.mark.smoke


def drawn(view):
    """The root of a layout that holds the view, and the data that its page would start with."""
    layout = pn.Column(view)
    root = layout.get_root(Document())
    return layout, root.select_one({"type": ReactiveESM}).data


def test_a_page_starts_from_the_model_as_it_is_when_the_page_is_drawn():
    model = Model()
    view = workbench(model)
    model["n"] = 7
    _, data = drawn(view)
    assert json.loads(data.first_frame)["whole"]["values"] == [["other", "7"]]
    assert not data.is_live


def test_the_browser_is_told_that_the_script_needs_no_translating():
    assert workbench(Model()).get_root(Document()).select_one({"type": ReactiveESM}).bundle


class Greeting(Model):
    who = param.String("Ada")

    @definition
    def note(self):
        return pn.pane.Str(f"Hello, {self.who}") if self.who else None


def test_a_panel_object_reaches_the_page_stays_live_and_is_let_go():
    model = Greeting()
    _, data = drawn(dashboard(model))
    [holder], note = data.embeds, model.note
    [shown] = holder.tags[0].children
    note.object = "Goodbye"
    assert (holder.name, "Goodbye" in shown.text) == ("note", True)
    model.who = ""
    note.object = "Gone"
    assert (data.embeds, "Gone" in shown.text) == ([], False)
