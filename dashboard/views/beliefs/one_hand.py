"""One hand at the table, with the network's belief beside the Bayesian one and the truth."""

from html import escape

import streamlit as st

from theread.beliefs import one_hand
from theread.beliefs.one_hand import Belief
from theread.dashboard import data
from theread.dashboard.links import hand_url
from theread.dashboard.widgets.blocks import (
    distinct,
    empty_state,
    list_html,
    menu,
    name_html,
    note,
    note_html,
    notice,
    section,
    toolbar,
)
from theread.dashboard.widgets.cards import table_html
from theread.dashboard.widgets.ranges import bars_html, grid_html
from theread.hands.listing import load_hand
from theread.poker.hand import Hand
from theread.ranges.summaries import range_shares

_EXAMPLE = "example"
_BARS_KEY = (
    '<div class="tr-readers inline"><p><i style="background:var(--fill)"></i>The network</p>'
    '<p><i style="background:var(--muted);height:.25rem"></i>Bayesian</p></div>'
)


def show_one_hand() -> None:
    stored = data.report(one_hand.suggested_hands)
    labels = distinct(stored or {_EXAMPLE: one_hand.describe(one_hand.example_hand())})
    with toolbar("bottom"):
        chosen = st.selectbox(
            "Hand", list(labels), format_func=lambda option: labels.get(option, option), key="belief hand",
            accept_new_options=True, persist_state="session", help="Choose one, or paste any stored hand's id.",
        )  # fmt: skip
        hand_id = (chosen or next(iter(labels))).strip()
        hand = one_hand.example_hand() if hand_id == _EXAMPLE else data.report(load_hand, hand_id)
        seats = one_hand.readable_seats(hand) if hand else {}
        seat = menu("The network sits as", seats, width=220) if seats else None
        beliefs = one_hand.beliefs_in(hand, seat) if hand and seat is not None else []
        moments = {place: belief.label for place, belief in enumerate(beliefs)}
        at = (
            menu("Decision", moments, index=len(moments) - 1, key=f"belief {hand_id} {seat}", width=240)
            if moments
            else 0
        )
    if hand is None:
        empty_state("That hand is not here", "A hand's id is in its address in the replayer, after ?hand=.")
    elif seat is None or not beliefs:
        advice = "It needs a no-limit hold'em hand on one board, with a decision by the hero or with every card known."
        empty_state("The network cannot read this hand", advice)
    else:
        if hand_id == _EXAMPLE:
            note("This is a simulated example. Import no-limit hold'em hands with your own cards to see yours here.")
        elif one_hand.was_learned_from(hand):
            notice("This is one of the public hands that both models learned from, so they may read it too well.")
        _show_belief(hand, seat, beliefs[at], "" if hand_id == _EXAMPLE else hand_url(hand_id, beliefs[at].decision))


def _show_belief(hand: Hand, seat: int, belief: Belief, url: str) -> None:
    left, right = st.columns([5, 7], gap="medium")
    with left:
        st.html(table_html(belief.table, seat, belief.opponent))
        link = f'<a class="tr-link" href="{escape(url)}">Open in the replayer</a>'
        story = [*belief.story, f"Next, {belief.table.seats[seat].position} {belief.played}."]
        st.html("".join(map(note_html, story)) + link * bool(url))
        section("Beliefs and the truth")
        st.html(f'<div class="tr-beliefs">{_numbers_html(belief)}</div>')
        miss = belief.miss
        note(
            "The network's equity against the opponent is worked out from its guess. The one against a random hand is "
            "read from the numbers inside it by a small formula, called a probe. That was off by "
            f"{100 * miss.mean:.1f} ±{100 * (miss.high - miss.mean):.1f} points on average, "
            f"in {miss.n:,} test decisions."
        )
    with right:
        rival = belief.table.seats[belief.opponent]
        who = f"{name_html(rival.name or 'Anonymous')} ({escape(rival.position)})"
        st.html(f'<p class="tr-sentence">{who} {_verdict(belief)}</p>')
        reads = {"The network's guess": belief.network, "The Bayesian range": belief.bayes}
        for column, (title, read) in zip(st.columns(2), reads.items(), strict=True):
            with column:
                section(title)
                st.html(grid_html(read.weights, {belief.held: 1} if belief.held else None, "Held"))
        section("The same two ranges, by kind of hand")
        st.html(_kinds_html(belief))
    with st.expander("The text that the network read"):
        st.text(belief.text)
        note(
            "It starts with the number of players, the stack and the seat's own cards. A bet is given by its share of "
            "the pot, so raise<0.70 is a little under 70%. A question mark is the seat's turn, and me is its action. "
            "Suits are renamed w, x, y and z, in the order in which the seat meets them."
        )


def _verdict(belief: Belief) -> str:
    if belief.held is None:
        return "never showed, so there is no truth to hold these two ranges to."
    network, bayes, blind = (_chance(read.on_truth or 0) for read in (belief.network, belief.bayes, belief.blind))
    return (
        f"held <b>{belief.held}</b>, which neither could see. The network gave that hand a chance of <b>{network}</b>, "
        f"the Bayesian range model <b>{bayes}</b>, and a blind guess {blind}. One hand says little of which is better."
    )


def _chance(share: float) -> str:
    return f"{share:.1%}" if share >= 0.0005 else "under 0.1%"


def _numbers_html(belief: Belief) -> str:
    rival = belief.table.seats[belief.opponent].position
    truth = "not shown" if belief.real_equity is None else f"{belief.real_equity:.0%}"
    titles = ("", "Network", "Bayesian", "Truth")
    cells = [
        [f"Equity against {rival} alone", f"{belief.network.equity:.0%}", f"{belief.bayes.equity:.0%}", truth],
        ["Equity against a random hand", f"{belief.probed_equity:.0%}", "–", f"{belief.blind.equity:.0%}"],
    ]
    return list_html(titles, [("", row) for row in cells], right=titles[1:])


def _kinds_html(belief: Belief) -> str:
    network, bayes = (range_shares(read.weights, belief.board) for read in (belief.network, belief.bayes))
    names = {
        kind: kind + " (held)" * (kind == belief.held_kind)
        for kind in network
        if max(network[kind], bayes[kind]) >= 0.005 or kind == belief.held_kind
    }
    own, theirs = ({name: shares[kind] for kind, name in names.items()} for shares in (network, bayes))
    first, second = (max(shares, key=shares.__getitem__).lower() for shares in (network, bayes))
    found = f"The network's largest group is “{first}”, and the Bayesian range's is “{second}”."
    found = f"The largest group in both ranges is “{first}”." if first == second else found
    suits = " The network names no suits, so it cannot single out flushes or flush draws." * bool(belief.board)
    return note_html(found + suits) + _BARS_KEY + bars_html(own, theirs, ("Bayesian", "Network"))
