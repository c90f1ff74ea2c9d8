"""Altair charts in the dashboard's dress."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard.theme import AMBER, GREEN
from theread.reports.prices import Price


def show_chart(chart: Any, height: int = 240) -> None:
    """Streamlit supplies the light or dark text and the colours of `theme`; this sets the rest."""
    dressed = (
        chart.properties(height=height, background="transparent")
        .configure_axis(labelFontSize=12, titleFontSize=12, titleFontWeight="normal", gridOpacity=0.6)
        .configure_legend(orient="top", title=None, labelFontSize=12)
        .configure_view(stroke=None)
    )
    st.altair_chart(dressed, width="stretch")


def equity_chart(prices: Sequence[tuple[str, Price]]) -> Any:
    """Equity at each labelled decision, with its interval and what the call required."""
    rows = [
        (f"{number}. {label}", series, value, max(value - margin, 0), min(value + margin, 1))
        for number, (label, price) in enumerate(prices, 1)
        for series, value, margin in (("Equity", price.equity, price.margin), ("Needed to call", price.required, 0))
        if value or series == "Equity"
    ]
    colours = alt.Scale(domain=["Equity", "Needed to call"], range=[GREEN, AMBER])
    base = alt.Chart(pd.DataFrame(rows, columns=["decision", "series", "share", "low", "high"])).encode(
        x=alt.X("decision:N", sort=None, title=None, axis=alt.Axis(labelAngle=0)),
        y=alt.Y("share:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=4)),
        color=alt.Color("series:N", scale=colours),
        tooltip=["decision", "series", alt.Tooltip("share:Q", format=".1%")],
    )
    return alt.layer(
        base.transform_filter(alt.datum.series == "Equity").mark_line(),
        base.mark_rule(strokeWidth=2).encode(y="low:Q", y2="high:Q"),
        base.mark_point(filled=True, size=80, opacity=1),
    )
