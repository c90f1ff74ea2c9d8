"""What Read, Train and the replayer share: the opponent, the betting so far, equity beside the price, and values."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from theread.dashboard import data
from theread.dashboard.data import report_on_hands
from theread.dashboard.links import tournament_url
from theread.dashboard.widgets.blocks import link_html, menu, shortlist, tag_html
from theread.dashboard.widgets.cards import cards_html
from theread.grading.words import Advice, ValueRow, signed
from theread.hands.fits import learned_model
from theread.hands.replayer import Price, TableView
from theread.poker.words import Line
from theread.ranges.learned.model import LearnedModel
from theread.train.opponents import opponent_menu
from theread.train.words import story

_TONES = {"best": "good", "exploit": "good", "inaccuracy": "warn", "mistake": "bad"}
_TIPS = {
    "best": "The baseline's choice, against opponents who play properly.",
    "usual": "The estimates cannot tell it from the highest, and strong players take it more often.",
    "exploit": "The best action against these opponents, as far as they are known.",
    "fine": "Close enough to the best in one of the two views, or off only a little in size.",
    "unclear": "It looks worse, but by less than the error of the estimates, or than unknown prizes could change.",
    "inaccuracy": "It loses a little in both views.",
    "mistake": "It loses over a tenth of the pot in both views.",
}


def learned() -> LearnedModel:
    """Values need the learned model's replies, whichever model the other pages read with."""
    return learned_model(data.database())


def choose_opponent(key: str, extra: Mapping[str, str], width: int = 250) -> str:
    """Return a key of `opponent_menu` or of ``extra``, whose entries come first."""
    opponents = {**extra, **report_on_hands(opponent_menu, learned())}
    if st.session_state.get(key) not in opponents:
        st.session_state[key] = next(iter(opponents))
    return menu("Opponent", shortlist(opponents, key, width=140), key=key, persist_state="session", width=width)


def story_html(lines: Sequence[Line], table: TableView, hero: int) -> str:
    rows = []
    for street, moves in story(lines, table, hero):
        said = [f'<span><em>{who}</em> <span class="{kind}">{escape(text)}</span></span>' for who, kind, text in moves]
        title = cards_html(street.cards, small=True) if street.cards else street.text
        rows.append(f"<b>{title}</b><span>{' · '.join(said) or '–'}</span>")
    return f'<div class="tr-panel tr-story">{"".join(rows)}</div>'


def equities_html(price: Price, in_prizes: float | None = None) -> str:
    """The equity that a call needs in prizes takes the place of the price in chips."""
    label = "needed to call" if in_prizes is None else f"needed for prizes, {price.required:.0%} for chips"
    price = price if in_prizes is None else price._replace(required=in_prizes)
    error = f" ±{100 * price.margin:.1f}" * bool(price.margin)
    needed = f"{price.required:.1%}" if price.required or in_prizes is not None else "–"
    mark = f'<span class="tr-price" style="left:{price.required:.1%}"></span>' * bool(price.required)
    return (
        f'<div class="tr-panel tr-equities"><div><span><b>{price.random:.1%}</b><small>against random cards</small>'
        f'</span><span><b class="read">{price.equity:.1%}<small>{error}</small></b><small>against {price.against}'
        f'</small></span><span><b class="needs">{needed}</b><small>{label}</small></span></div>'
        f'<div class="tr-track"><i style="width:{price.equity:.1%}"></i>{mark}</div></div>'
    )


def show_advice(advice: Advice, chosen: str = "") -> None:
    """Draw the two answers side by side, and then the reasons for each."""
    if advice.rows:
        st.html(_values_html(advice.rows, chosen))
    exploit = any(row.tag == "exploit" for row in advice.rows)
    st.html(
        f'<p class="tr-why">{escape(advice.why)}</p>'
        f'<p class="tr-why tr-read{" exploit" * exploit}">{escape(advice.read)}</p>'
    )
    offer = f" {link_html(tournament_url(*advice.event), 'Enter the prizes')}" if advice.event else ""
    st.html(f'<p class="tr-note">{escape(advice.method)}{offer}</p>')


def show_verdict(title: str, correct: bool) -> None:
    st.html(f'<div class="tr-panel tr-verdict {"good" if correct else "bad"}"><h2>{escape(title)}</h2></div>')


def closer_look() -> bool:
    tip = "Solve with more hands and more of the later streets. It takes a few seconds, and may change a close verdict."
    return st.toggle("Look closer", key="look closer", persist_state="session", help=tip)


def _values_html(rows: Sequence[ValueRow], chosen: str) -> str:
    known = any(row.option.against != row.option.baseline for row in rows)
    titles = (
        ("How often", "How often the baseline takes this action with your hand."),
        ("Baseline", "Big blinds won from now against opponents who play properly."),
        ("Vs them", "Big blinds won from now against these opponents, as far as they are known."),
    )[: 2 + known]
    heads = "".join(f'<small title="{tip}">{name}</small>' for name, tip in titles)
    drawn = [f"<div><small>Action, in big blinds</small>{heads}</div>"]
    for label, option, tag in rows:
        error = f"<small> ±{option.error:.1f}</small>" * bool(option.error)
        drawn.append(
            f'<div class="{"chosen" * (label == chosen)}"><span>{escape(label)}</span>'
            f'<small class="tr-share" style="--share:{option.share:.0%}">{option.share:.0%}</small>'
            f"<span><b>{signed(option.baseline)}</b>{error}</span>{f'<b>{signed(option.against)}</b>' * known}"
            f'<span title="{_TIPS[tag]}">{tag_html(tag, _TONES.get(tag, ""))}</span></div>'
        )
    return f'<div class="tr-panel tr-values" style="--figures:{len(titles)}">{"".join(drawn)}</div>'
