"""The charts of the Beliefs page."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd

from theread.beliefs.report import RANK_GROUPS, READERS
from theread.dashboard.theme import AMBER, BLUE, GREEN, GREY, RED, VIOLET

_OF_READER = GREEN, "#d66fa8", AMBER, BLUE, RED, GREY, VIOLET, "#bfb0ec", "#b5835a"
_COLOURS = dict(zip(READERS.values(), _OF_READER, strict=True))
_TIPS = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("mean", "low", "high")]
_LEGEND = alt.Legend(symbolOpacity=1, labelLimit=200)


def key_html(meanings: Iterable[tuple[str, str]]) -> str:
    """Say what each reader is, beside its colour."""
    rows = "".join(
        f'<p><i style="background:{_COLOURS[name]}"></i><span><b>{escape(name)}.</b> {escape(meaning)}</span></p>'
        for name, meaning in meanings
    )
    return f'<div class="tr-readers">{rows}</div>'


def score_bars(scores: pd.DataFrame, scale: str, shares: bool = False) -> Any:
    """Draw a bar for each reader, with a line across its interval. The axis names them, so there is no legend."""
    base = alt.Chart(scores).encode(
        y=alt.Y("reader:N", sort=None, title="Who answers", axis=alt.Axis(labelLimit=200, labelOverlap=False)),
        tooltip=["reader", *_TIPS, "n"],
    )
    x = alt.X("mean:Q", title=_wrapped(scale), axis=alt.Axis(format="%" if shares else ".1f", tickCount=5))
    return alt.layer(
        base.mark_bar(size=18).encode(x=x, color=_by_reader(scores["reader"], None)),
        base.mark_rule(color=GREY, strokeWidth=3).encode(x="low:Q", x2="high:Q"),
    )


def curves(lines: pd.DataFrame, levels: pd.DataFrame, x: Any, scale: str, shares: bool = False) -> Any:
    """Plot figures with their intervals along ``x``, and a dashed level for each that does not vary with it."""
    colour = _by_reader([*lines["reader"], *levels["reader"]], _LEGEND)
    y = alt.Y("mean:Q", title=scale, axis=alt.Axis(format="%" if shares else ".1f", tickCount=5))
    base, flat = alt.Chart(lines).encode(x=x, color=colour), alt.Chart(levels).encode(color=colour)
    return alt.layer(
        base.mark_line(point=True).encode(y=y, tooltip=["reader", *_TIPS, "n"]),
        base.mark_area(opacity=0.18).encode(y="low:Q", y2="high:Q"),
        flat.mark_rect(opacity=0.12).encode(y="low:Q", y2="high:Q"),
        flat.mark_rule(strokeDash=[5, 4], strokeWidth=1.6).encode(y=y, tooltip=["reader", *_TIPS, "n"]),
    )


def along(field: str, title: str, order: Sequence[object] | None = None) -> Any:
    """Give an axis of evenly spaced steps."""
    return alt.X(f"{field}:O", title=title, sort=order, axis=alt.Axis(labelAngle=0))  # type: ignore[arg-type]


def along_hands(sizes: Sequence[int]) -> Any:
    scale = alt.Scale(type="log", nice=False, padding=24)
    return alt.X("hands:Q", title="Hands that it learned from", scale=scale, axis=alt.Axis(values=sizes, format=",d"))


def confusion_chart(cells: pd.DataFrame) -> Any:
    base = alt.Chart(cells).encode(
        x=alt.X("guess:N", sort=None, title="The probe's answer", axis=alt.Axis(labelAngle=-40, labelOverlap=False)),
        y=alt.Y("truth:N", sort=None, title="The truth"),
        tooltip=["truth", "guess", "count", alt.Tooltip("share:Q", format=".1%")],
    )
    scale = alt.Scale(domain=[0, 1], range=["#ebf0ed", GREEN], interpolate="rgb")
    shade = alt.Color("share:Q", scale=scale, legend=alt.Legend(format="%", title="Share of the row"))
    text = base.transform_filter(alt.datum.share >= 0.005).mark_text(fontSize=11)
    ink = alt.when(alt.datum.share > 0.7).then(alt.value("white")).otherwise(alt.value("#16211d"))
    return alt.layer(
        base.mark_rect().encode(color=shade),
        text.encode(text=alt.Text("share:Q", format=".0%"), color=ink),
    )


def map_chart(points: pd.DataFrame, meaning: str) -> Any:
    if pd.api.types.is_numeric_dtype(points["colour"]):
        colour = alt.Color("colour:Q", scale=alt.Scale(scheme="viridis"), legend=alt.Legend(format="%", title=meaning))
    else:
        scale = alt.Scale(domain=RANK_GROUPS, range=[GREY, GREEN, BLUE, AMBER, RED])
        colour = alt.Color("colour:N", scale=scale, legend=alt.Legend(columns=3, title=meaning))
    free, bare = alt.Scale(zero=False, nice=False, padding=6), alt.Axis(labels=False, ticks=False, grid=False)
    x = alt.X("x:Q", axis=bare, scale=free, title="The map's first direction, with no unit")
    y = alt.Y("y:Q", axis=bare, scale=free, title="Its second direction")
    return alt.Chart(points).mark_circle(size=22, opacity=0.85).encode(x=x, y=y, color=colour, tooltip=["colour"])


def steering_chart(changes: pd.DataFrame, reach: float) -> Any:
    pushes = {"equity": "Pushed along equity", "random": "Pushed at random"}
    steps = alt.Axis(labelExpr="format(100 * datum.value, '+.0f')", values=[-0.3, -0.15, 0, 0.15, 0.3])
    base = alt.Chart(changes.assign(push=changes["direction"].map(pushes))).encode(
        x=alt.X("shift:Q", title="Size of the push, in points of equity", axis=steps),
        color=alt.Color("push:N", scale=alt.Scale(domain=[*pushes.values()], range=[GREEN, GREY]), legend=_LEGEND),
    )
    y = alt.Y(
        "mean:Q",
        title="Change in its chance of folding, in points",
        axis=alt.Axis(labelExpr=steps.labelExpr),
        scale=alt.Scale(domain=[-reach, reach]),
    )
    return alt.layer(
        base.mark_line(point=True).encode(y=y, tooltip=["push", "shift", *_TIPS, "n"]),
        base.mark_area(opacity=0.18).encode(y="low:Q", y2="high:Q"),
    )


def _by_reader(present: Iterable[str], legend: Any) -> Any:
    names = sorted(set(present), key=list(_COLOURS).index)
    return alt.Color("reader:N", scale=alt.Scale(domain=names, range=[_COLOURS[name] for name in names]), legend=legend)


def _wrapped(title: str) -> list[str]:
    """Put a title's brackets on a line of their own, so that it fits a phone."""
    return title.replace(" (", "\n(").split("\n")
