"""The server's processor time for a slider's step: the mortgage's dashboard, beside plain Panel.

The peer has the same sliders, numbers, charts and table, and updates each in place.
"""

from importlib.resources import files

import pandas as pd
import panel as pn
from bokeh.models import ColumnDataSource, NumberFormatter
from bokeh.plotting import figure
from playwright.sync_api import expect
from turns import costs

from definitive import load
from definitive_dashboards import dashboard
from definitive_dashboards._server.pages import dashboard_routes

MORTGAGE = str(files("definitive_dashboards") / "_examples" / "mortgage.def")
STEPS = [1] * 10 + [-1] * 10
COLUMNS = ["month", "opening", "interest", "extra", "paid", "closing"]


def plan_of(amount, rate, years):
    payment = amount * rate / 12 / (1 - (1 + rate / 12) ** (-12 * years))
    rows, opening = [], amount
    for month in range(1, 12 * years + 1):
        interest = opening * rate / 12
        paid = min(payment, opening + interest)
        rows.append((month, opening, interest, 0, paid, opening := opening + interest - paid))
    return payment, pd.DataFrame(rows, columns=COLUMNS)


def plain():
    pn.extension("tabulator")
    sliders = [
        pn.widgets.IntSlider(label="Amount", value=300_000, start=10_000, end=10**6, step=1000),
        pn.widgets.FloatSlider(label="Rate", value=0.06, start=0.001, end=0.15, step=0.001),
        pn.widgets.IntSlider(label="Years", value=30, start=1, end=40),
    ]
    numbers = [pn.widgets.StaticText(label=name) for name in ("Payment", "Interest", "Months")]
    money = {name: NumberFormatter(format="0,0.00") for name in COLUMNS[1:]}
    table = pn.widgets.Tabulator(formatters=money, show_index=False, pagination=None, height=300)
    source, plots = ColumnDataSource({"month": [], "closing": [], "interest": []}), []
    for name in ("closing", "interest"):
        plots.append(figure(height=200, width=400, tooltips=[(name, f"@{name}")]))
        plots[-1].line("month", name, source=source)

    @pn.io.hold()
    def update(*_):
        payment, plan = plan_of(*(slider.value for slider in sliders))
        texts = f"£{payment:,.2f}", f"£{plan.interest.sum():,.0f}", str((plan.paid > 0.005).sum())
        for number, text in zip(numbers, texts, strict=True):
            number.value = text
        source.data = {name: plan[name].to_numpy() for name in source.data}
        table.value = plan

    update()
    for slider in sliders:
        slider.param.watch(update, "value")
    charts = pn.Row(*map(pn.pane.Bokeh, plots))
    return pn.Row(pn.Column(*sliders), pn.Column(pn.Row(*numbers), charts, table))


def slide(name, page):
    """Each step waits until the page shows the right payment, and the right first row."""
    slider, thousandths = page.get_by_role("slider").nth(1), 60
    for step in STEPS:
        slider.press("ArrowRight" if step > 0 else "ArrowLeft")
        thousandths += step
        payment, plan = plan_of(300_000, thousandths / 1000, 30)
        for text in (f"£{payment:,.2f}", f"{plan.closing[0]:,.2f}"):
            expect(page.get_by_text(text).first).to_be_visible(timeout=30_000)
    return len(STEPS)


if __name__ == "__main__":
    apps = {
        "plain": plain,
        "dashboard": lambda: dashboard(load(MORTGAGE)),
        "served": dashboard_routes(MORTGAGE)["/"],
    }
    times = costs(apps, slide)
    print(f"Plain Panel:           {times['plain'] * 1000:.1f} ms a step")
    for name, words in (("dashboard", "dashboard(model):"), ("served", "serve --dashboard:")):
        ratio = times[name] / times["plain"]
        print(f"{words:22} {times[name] * 1000:.1f} ms, ratio {ratio:.2f} (target: at most 0.5)")
