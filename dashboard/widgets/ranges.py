"""A range as the 13×13 grid, and as bars for its categories or its classes of hand."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from theread.engine.arrays import Weights
from theread.ranges.hand_classes import against_hand
from theread.ranges.summaries import grid, range_shares


def show_range(
    before: Weights | None, now: Weights, board: Sequence[int], held: str | None = None, rival: Sequence[int] = ()
) -> None:
    """Draw a seat's range and how its latest action changed it. The class of hand that it held is marked.

    ``rival`` is the viewer's own two cards, if they are known.
    """
    st.html(grid_html(now, {held: 1} if held else None, "Held"))
    shares, earlier = range_shares(now, board), None if before is None else range_shares(before, board)
    if not 3 <= len(board) <= 5:
        st.html(bars_html(shares, earlier, ("Before", "Now")))
        return
    if len(rival) == 2 and (standing := against_hand(now, tuple(board), (rival[0], rival[1]))):
        own, beats, ties = standing
        said = "beats your hand" + " right now" * (len(board) < 5) + f", and {ties:.0%} ties" * (ties >= 0.005)
        st.html(f'<p class="tr-beats"><b>{beats:.0%}</b> of this range {said}. <small>You: {own.lower()}</small></p>')
    st.html(classes_html(shares, earlier))


def classes_html(now: Mapping[str, float], before: Mapping[str, float] | None = None) -> str:
    """Draw the classes of hand that are a part of either range."""
    shown = {name: share for name, share in now.items() if max(share, (before or now)[name]) >= 0.005}
    return bars_html(shown, before and {name: before[name] for name in shown}, ("Before", "Now"))


def grid_html(weights: Weights, marks: Mapping[str, int] | None = None, marked: str = "Seen") -> str:
    """The marks count how often each class of hand was seen, such as ``{"AKs": 2}``."""
    marks, drawn = marks or {}, []
    for name, share, heat in grid(weights):
        count = marks.get(name, 0)
        tip = f"{name}: {share:.2%} of the range" + f", seen {count:,}×" * bool(count)
        style = " hot" * (heat > 0.68) + " cold" * (heat < 0.06) + " pair" * (len(name) == 2)
        style += (" mark lone" if len(marks) == 1 else " mark") * bool(count)
        drawn.append(
            f'<span class="tr-cell{style}" style="--heat:{heat:.0%}" title="{escape(tip)}">{escape(name)}</span>'
        )
    key = f'<span class="tr-dot"></span>{escape(marked)}' if marks else ""
    return (
        f'<div class="tr-range"><div class="tr-grid">{"".join(drawn)}</div><div class="tr-key">'
        f'Each combo: unlikely<span class="tr-ramp"></span>likeliest{key}</div></div>'
    )


def bars_html(
    after: Mapping[str, float], before: Mapping[str, float] | None = None, titles: tuple[str, str] = ("Before", "After")
) -> str:
    """Draw shares on a scale that ends at 50% or 100%. Each earlier share is a thin bar under the later one."""
    scale = 1 if max([*after.values(), *(before or {}).values()]) > 0.5 else 2
    rows = [f"<span></span><span></span><small>{escape(titles[0])}</small><small>{escape(titles[1])}</small>"]
    for label, share in after.items():
        earlier = f'<u style="width:{scale * before[label]:.1%}"></u>' if before else ""
        figure = f"<em>{before[label]:.1%}</em>" if before else "<em></em>"
        rows.append(
            f'<span>{escape(label)}</span><span class="tr-bar"><i style="width:{scale * share:.1%}"></i>'
            f"{earlier}</span>{figure}<b>{share:.1%}</b>"
        )
    return f'<div class="tr-bars">{"".join(rows if before else rows[1:])}</div>'
