"""What every Altair chart shares."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from theread.dashboard.theme import GREY


def show_chart(chart: Any, height: int = 240) -> None:
    """Streamlit supplies the light or dark text and the theme's colours, and this sets the rest."""
    dressed = (
        chart.properties(height=height, background="transparent")
        .configure_axis(labelFontSize=12, titleFontSize=12, titleFontWeight="normal", gridOpacity=0.6)
        .configure_legend(orient="top", title=None, labelFontSize=12, columns={"expr": "width < 380 ? 2 : 0"})
        .configure_view(stroke=None)
    )
    st.altair_chart(dressed, width="stretch")


def zero_line(field: str) -> Any:
    """The caller encodes the field on the axis that the line is to cross."""
    return alt.Chart(pd.DataFrame({field: [0]})).mark_rule(color=GREY)


def hover_rule(base: Any, field: str, tips: Sequence[Any]) -> Any:
    """Give an upright line with a tooltip, at the value of the base's x field that is nearest to the pointer."""
    pointer = alt.selection_point(nearest=True, on="pointerover", fields=[field], empty=False, clear="pointerout")
    shown = alt.when(pointer).then(alt.value(1)).otherwise(alt.value(0))
    return base.mark_rule(color=GREY).encode(opacity=shown, tooltip=tips).add_params(pointer)
