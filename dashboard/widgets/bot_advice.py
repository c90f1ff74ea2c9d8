"""The bot's choice at one decision, and its reasons."""

from html import escape

import streamlit as st

from theread.bot.advice import Advice, ScoredAction
from theread.bot.replay import advice_at
from theread.dashboard import data
from theread.dashboard.widgets.blocks import list_html, minus, note, section, tag_html
from theread.grading.options import LEAST_MARGIN, MARGIN
from theread.poker.games import HOLDEM
from theread.poker.hand import Hand

_LAYERS = {"Rules": "rules", "Q-net": "q_net", "Correction": "correction", "Score": "score"}


def bot_advice(hand_id: str, hand: Hand, index: int) -> bool:
    """Return False, and draw nothing, where the bot has no view. The advice gives the actor's cards away."""
    if (found := data.report(advice_at, hand_id, index)) is None:
        return False
    advice, cost = found
    best, name = advice.options[advice.choice], hand.seats[advice.seat].name
    section(
        f"The bot would {spell_action(best.action, best.to)}", _verdict(advice, name, cost, hand.game == HOLDEM.key)
    )
    rows = [("", [_label(advice, place), f"{option.probability:.0%}"]) for place, option in enumerate(advice.options)]
    st.html(list_html(("Action", "How often"), rows, right=("How often",)))
    with st.expander("How it chose"):
        layers = {title: field for title, field in _LAYERS.items() if getattr(best, field) is not None}
        scores = [("", [_label(advice, place), *_scores(each, layers)]) for place, each in enumerate(advice.options)]
        st.html(list_html(("Action", *layers), scores, right=list(layers)))
        note(
            "These are the bot's own rough estimates, in big blinds gained over folding, and have no interval. It "
            "meets everyone here as a stranger, and ignores rake and prizes. In hold'em it leans towards what strong "
            "players do, so the highest score need not be its choice. For what an action is worth, use Grade."
        )
    return True


def spell_action(action: str, to: float) -> str:
    return action if action in ("fold", "check") else f"{action}{' to' * (action == 'raise')} {to:,.1f} bb"


def _verdict(advice: Advice, name: str, cost: float | None, graded: bool) -> str:
    if advice.agrees:
        return f"{name} chose the same{'' if advice.nearest == advice.choice else ', at another size'}."
    chose = f"{name} chose to {advice.played}"
    if not graded:
        return f"{chose}, which the bot's own estimate puts {max(advice.score_gap, 0):,.1f} bb lower."
    if cost is None:
        return f"{chose}. The grader cannot value this decision."
    if abs(cost) <= max(MARGIN * advice.pot, LEAST_MARGIN):
        return f"{chose}. The grader finds no clear difference between the two."
    return f"{chose}. The grader sides with {'the bot' if cost > 0 else name}, by {abs(cost):,.2f} bb."


def _label(advice: Advice, place: int) -> str:
    option, marks = advice.options[place], tag_html("bot", "good") * (place == advice.choice)
    if place == advice.nearest:
        marks += " " + tag_html("played" if option.action in ("fold", "check", "call") else "nearest to played")
    return f"{escape(spell_action(option.action, option.to).capitalize())} {marks}"


def _scores(option: ScoredAction, layers: dict[str, str]) -> list[str]:
    return [minus(f"{round(getattr(option, field), 1) + 0:+,.1f}") for field in layers.values()]
