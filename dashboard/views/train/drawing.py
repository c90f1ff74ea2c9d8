"""The right-hand side of Train: the player's progress before an answer, and the whole range's strategy after it."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard.links import page_url
from theread.dashboard.theme import GREEN
from theread.dashboard.views.solver.drawing import colours, grid_html
from theread.dashboard.widgets.blocks import figures, note, section
from theread.dashboard.widgets.charts import show_chart
from theread.grading.answers import Answer
from theread.grading.strategy import RangeStrategy
from theread.train.progress import loss_over_time, scores
from theread.train.words import NO_STRATEGY

_RARE = 0.0005  # of the range
_FAINTEST = 0.05  # Every cell here is filled well up, so a trace of a hand would pass for a real part of the range.


def show_strategy(strategy: RangeStrategy | None) -> None:
    if strategy is None:
        note(NO_STRATEGY)
        return
    options, shares, cells, held = strategy
    key = "".join(
        f'<span><i style="background:{colour}"></i>{option.name} <b>{share:.0%}</b></span>'
        for option, colour, share in zip(options, colours(options), shares, strict=True)
    )
    grid = grid_html(cells, options, "Strategy", held, None, linked=False, faintest=_FAINTEST)
    st.html(f'<div class="tr-strategy">{grid}<div class="tr-strategy-key">{key}</div></div>')
    name = cells[held].name
    rare = f" The baseline seldom gets here with {name}." * bool(cells[held].share < _RARE)
    note(
        f"This is the baseline's play with each hand that is likely to get here, and {name} is outlined. "
        f"A likelier hand fills more of its cell, and a cell is the mean over its suits.{rare}"
    )


def show_progress(history: Sequence[Answer]) -> None:
    figures((*tile, page_url("leaks")) for tile in scores(history))
    if not (stretches := loss_over_time(history)):
        return
    section("Lost per spot over time")
    rows = pd.DataFrame([{"last": last, "day": day, **loss._asdict()} for last, day, loss in stretches])
    tips = [
        alt.Tooltip("day:N", title="Up to"),
        alt.Tooltip("n:Q", title="Answers"),
        *(alt.Tooltip(f"{name}:Q", title=name.title(), format=".2f") for name in ("mean", "low", "high")),
    ]
    base = alt.Chart(rows).encode(alt.X("last:Q", title="Answers given", scale=alt.Scale(zero=False)), tooltip=tips)
    band = base.mark_area(opacity=0.18, color=GREEN).encode(alt.Y("low:Q", title="Big blinds"), y2="high:Q")
    show_chart(band + base.mark_line(point={"color": GREEN}, color=GREEN).encode(y="mean:Q"), 210)
    earlier = sum(each.by_earlier_grader for each in history)
    note(
        f"Each point is about {stretches[-1].loss.n:,} answers, and the band is its 95% interval."
        + f" The {earlier:,} answers from the earlier grader are left out." * bool(earlier)
    )
