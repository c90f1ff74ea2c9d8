"""Hands as rows, each a link to the replayer."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd

from theread.dashboard.blocks import list_html, tag_html
from theread.dashboard.links import hand_url
from theread.dashboard.playing_cards import cards_html

_TITLES = ("Played (UTC)", "Stake", "Player", "Cards", "Board", "Pot type", "Pot (bb)", "Result", "Result (bb)")


def hands_html(
    page: pd.DataFrame, tags: Mapping[str, list[str]] | None = None, notes: Mapping[str, str] | None = None
) -> str:
    """From the columns of `reports.hands.hand_page`, and from `reports.hands.marks`."""
    tags, notes, rows = tags or {}, notes or {}, []
    marked = bool(tags or notes)
    for hand in page.to_dict("records"):
        own = _marks(tags.get(hand["id"], []), notes.get(hand["id"], ""))
        rows.append((hand_url(hand["id"]), _cells(hand) + [own] * marked))
    return list_html([*_TITLES, *["Tags"] * marked], rows, right=_TITLES[-3:])


def _marks(tags: list[str], note: str) -> str:
    more = f" <small>+{len(tags) - 2}</small>" * (len(tags) > 2) + " <small>note</small>" * bool(note)
    tip = escape(f"{', '.join(tags)}\n{note[:300]}".strip())
    shown = " ".join(tag_html(tag, "good") for tag in tags[:2])
    return f'<span title="{tip}"><bdi>{shown}</bdi>{more}</span>'


def _cells(hand: dict[Any, Any]) -> list[str]:
    when = hand["played_at"][:16].replace("T", " ") or f"No date · #{hand['number'][:14]}".removesuffix(" · #")
    stake = escape(hand["stake"])
    known = not pd.isna(hand["net"])
    tone = "tr-muted" if not known or not hand["net"] else "tr-won" if hand["net"] > 0 else "tr-lost"
    results = (
        (f"{hand['net']:+,}", f"{hand['net_bb']:+,.1f}") if known and hand["net"] else ("0" if known else "?",) * 2
    )
    return [
        f'<span class="tr-muted">{escape(when)}</span>',
        f'<bdi title="{stake}">{stake}</bdi> ' + tag_html("Simulated") * hand["simulated"],
        f"<bdi>{escape(hand['name'])}</bdi> <small>{escape(hand['position'])}</small>",
        cards_html(hand["cards"], small=True),
        cards_html(hand["board"][:10], small=True),
        escape(hand["pot_type"]) + " <small>showdown</small>" * hand["showdown"],
        f"{hand['pot_bb']:,.1f}",
        *(f'<span class="{tone}">{result.replace("-", "−")}</span>' for result in results),
    ]
