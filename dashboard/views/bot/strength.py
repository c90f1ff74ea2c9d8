"""The shipped bot's measured results."""

from html import escape
from typing import Any

import streamlit as st

from theread.bot.measure import shipped_results
from theread.bot.opponents import described
from theread.bot.settings import LAYERS, LIMITS
from theread.bot.versions import shipped_bots
from theread.dashboard.views.bot.matches import per_100_html, result_html
from theread.dashboard.widgets.blocks import list_html, minus, note, notice, section, switch
from theread.poker.games import game_name

_NEVER_MET = {
    "clone": (
        "Clones of real players that it never met",
        "A clone never adjusts, and is made with the model that the bot reads ranges with. The real player would "
        "lose less.",
    ),
    "separate": ("Scripted players of other designs", "None had any part in its training."),
    "unseen": ("Variations on its training opponents that it never met", ""),
}
_JUDGES = {
    "unseen": "Opponents it never met",
    "best response": "A best response",
    "pool": "Training styles",
    "rules layer": "Its rules layer",
}
_LAYERS = {
    "rules": "Values each move from equity and the likely replies",
    "q-net": "Adds what it has learned of the later streets",
    "correction": "Mends the scores of the layers below",
    "mixing": "Chooses at random among moves that score alike",
}


def show_strength() -> None:
    game = switch("Game", {game: game_name(game) for game in LIMITS}, key="strength game")
    for layer, reason in shipped_bots()[game].damaged.items():
        notice(f"The {layer} layer is out, and the layer below answers: {reason}.", "bad")
    if (results := shipped_results(game)) is None:
        notice("The bot has changed since it was measured. The command theread bot measure measures it again.")
        return
    about, matches = described(game), results["matches"]
    met = [row for row in matches if row["group"] in _NEVER_MET]
    won, lost = sum(row["low"] > 0 for row in met), sum(row["high"] < 0 for row in met)
    section(
        f"It clearly wins {won} of {len(met)} matches against opponents that it never met, and clearly loses "
        f"{lost or 'none'}",
        _weakness(results["exploit"]) if "exploit" in results else "",
    )
    note(
        "These figures were measured in advance, and every opponent is simulated. A deal is played once from each "
        "seat, at 100 big blinds with no rake, and the small figures are 95% intervals."
    )
    for group, titles in _NEVER_MET.items():
        if rows := [row for row in met if row["group"] == group]:
            section(*titles)
            st.html(_results_html(sorted(rows, key=lambda row: row["against"]), about))
    section("What each layer adds", "The figures are big blinds a deal.")
    st.html(_gains_html(results["gains"]))
    note(
        "The first row is the rules layer's own result, and each later one is the gain over the layers above it, on "
        "the same deals. Against a best response, the figure is how much more the bot loses without that one layer."
    )
    with st.expander("Against the opponents that it trained on"):
        st.html(_results_html([row for row in matches if row["group"] not in _NEVER_MET], about))


def _weakness(bound: dict[str, Any]) -> str:
    result = minus(
        "{bb_per_deal:+.1f} big blinds a deal ({low:+.1f} to {high:+.1f}, over {deals:,} deals)".format_map(bound)
    )
    finding = "It can still be beaten" if bound["low"] > 0 else "No sure way to beat it was found"
    return f"{finding}. A best response, which is an opponent that knows how it plays every hand, makes {result}."


def _about_html(name: str, about: str) -> str:
    return f'{escape(name)}<small class="tr-about">{escape(about)}</small>'


def _results_html(matches: list[dict[str, Any]], about: dict[str, str]) -> str:
    titles = ("Opponent", "Seats", "Deals", "bb a deal", "bb/100")
    rows = [
        (
            "",
            [
                _about_html(row["against"], about.get(row["against"], "An earlier version of the bot.")),
                str(row["seats"]),
                f"{row['deals']:,}",
                result_html(row),
                per_100_html(row),
            ],
        )
        for row in matches
    ]
    return list_html(titles, rows, right=titles[1:], minor=("Deals", "bb/100"))


def _gains_html(gains: list[dict[str, Any]]) -> str:
    cells = {(row["layer"], row["group"]): result_html(row) for row in gains}
    judges = {group: title for group, title in _JUDGES.items() if any(row["group"] == group for row in gains)}
    rows = [
        (
            "",
            [
                _about_html(layer.capitalize(), _LAYERS[layer] + "."),
                *(cells.get((layer, group), "–") for group in judges),
            ],
        )
        for layer in LAYERS
    ]
    return list_html(["Layer", *judges.values()], rows, right=list(judges.values()))
