"""888 writes its hands in English but its cards in the user's language, and does not say which that is."""

import re
from collections.abc import Sequence

from theread.importers.entries import LineError
from theread.poker import cards


def _deck(ranks: dict[str, str], suits: str = "cdhs") -> dict[str, str]:
    """`ranks` gives the letters that differ from English, and `suits` those for clubs, diamonds, hearts and spades."""
    letters = {rank: rank for rank in cards.RANKS if rank not in ranks.values() or rank == "T"} | {"10": "T"} | ranks
    pairs = list(zip(suits, cards.SUITS, strict=True))
    return {letter + mark: rank + suit for letter, rank in letters.items() for mark, suit in pairs}


_ENGLISH = _deck({})
_OTHERS = (
    _deck({"B": "J", "V": "Q", "H": "K"}),  # Dutch
    _deck({"Kn": "J", "D": "Q", "E": "A"}),  # Swedish
    _deck({"B": "J", "D": "Q"}),  # German
    _deck({"D": "T"}, "tdcp"),  # Spanish
    _deck({"D": "T"}, "poce"),  # Portuguese
)
_FOREIGN = frozenset(name for deck in _OTHERS for name in deck) - _ENGLISH.keys()
_LISTED = re.compile(r"\[ ([^][\n]{2,40}) \]$", re.MULTILINE)


def foreign(text: str) -> set[str]:
    """The cards in some hands' text that English cannot spell."""
    return {name for listed in _LISTED.findall(text) for name in listed.split(", ") if name in _FOREIGN}


def key(names: Sequence[str], nearby: Sequence[str]) -> dict[str, str]:
    """The standard spelling of all of one hand's cards, with "?" where the languages that fit them disagree.

    "Ac" is a heart in Spanish, so the `foreign` cards of the hands nearby help to tell the language.
    """
    seen = {*names, *nearby}
    if not any(seen <= deck.keys() for deck in _OTHERS):
        seen = set(names)
    if seen <= _ENGLISH.keys():
        return _ENGLISH
    decks = [deck for deck in _OTHERS if seen <= deck.keys()]
    if not decks:
        odd = next(name for name in names if name not in _ENGLISH)
        raise LineError(f"the cards are in a language that is not known, such as {odd!r:.20}")
    readings = {name: zip(*(deck[name] for deck in decks), strict=True) for name in seen}
    return {
        name: "".join(part[0] if len(set(part)) == 1 else "?" for part in parts) for name, parts in readings.items()
    }
