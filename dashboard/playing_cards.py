"""Four-colour playing cards, as HTML. They scale with the font size around them."""

from html import escape

from theread.poker.cards import split

_SUITS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_AS_TEXT = "\ufe0e"  # or some systems draw an emoji, in its own colour


def cards_html(cards: str, small: bool = False) -> str:
    """Cards in standard spelling; ``??`` is drawn face down. Small ones fit in a line of text."""
    return f'<span class="tr-cards{" small" * small}">{"".join(map(_card, split(cards)))}</span>'


def _card(card: str) -> str:
    if card == "??":
        return '<span class="tr-card back" role="img" aria-label="face down"></span>'
    rank, suit = escape(card[0].replace("T", "10")), card[1:] if card[1:] in _SUITS else "x"
    pip = _SUITS.get(suit, "?") + _AS_TEXT
    face = f"<b>{rank}</b><u>{pip}</u><i>{pip}</i>"
    return f'<span class="tr-card {suit}" role="img" aria-label="{escape(card)}">{face}</span>'
