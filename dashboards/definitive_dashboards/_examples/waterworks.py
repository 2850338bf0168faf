"""A model of parts. Parts are declared in classes, so this example is Python."""

import param

from definitive import Is, Model, Part, Table, definition

_WATER = "{:,.0f} ML"


class Reservoir(Model):
    capacity = param.Integer(900, bounds=(100, 2000), step=50, metadata={"format": _WATER})
    draw = param.Number(
        40, bounds=(0, 200), step=5, label="Drawn a week", metadata={"format": _WATER}
    )
    inflow = param.Parameter((0,) * 52, doc="What flows in, week by week")
    weeks = Table(
        "week in range(1, 53)",
        offered="prev(level, capacity / 2) + inflow[week - 1]",
        supplied="min(draw, offered)",
        level="min(offered - supplied, capacity)",
        spilled="offered - supplied - level",
        format=_WATER,
    )

    @definition
    def dry_weeks(self) -> int:
        return len([week for week in self.weeks.supplied if week < self.draw])


class Waterworks(Model):
    """Two reservoirs on one river: the lower gets what spills from the upper, and a stream of
    its own. How much can each supply through a dry summer?"""

    rain = param.Number(
        80, bounds=(0, 200), step=5, label="Rain a week", metadata={"format": _WATER}
    )
    drought = param.Number(
        0.9, bounds=(0, 1), step=0.05, label="Less in summer", metadata={"format": "{:.0%}"}
    )
    year = Table(
        "week in range(1, 53)",
        river="rain * (1 + drought * cos(2 * pi * week / 52))",
        format=_WATER,
        precedence=-1,
    )
    upper = Part(Reservoir, draw=60, inflow=Is("year.river"))
    lower = Part(
        Reservoir,
        capacity=500,
        inflow=Is("[spill + flow / 4 for spill, flow in zip(upper.weeks.spilled, year.river)]"),
    )
    supplied = Is[float](
        "sum(upper.weeks.supplied) + sum(lower.weeks.supplied)",
        label="Supplied in the year",
        format=_WATER,
    )
    levels = Is[object](
        "chart(year.week, upper=upper.weeks.level, lower=lower.weeks.level)", label="Water in store"
    )
