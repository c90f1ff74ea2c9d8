"""Whose a log's "Your hand" is. No row says, so the cards are matched to those that players showed."""

import re
from typing import NamedTuple

_YOURS = re.compile(r"^Your hand is (.*)", re.MULTILINE)
_STACKS = re.compile(r"^Players? stacks:.*", re.MULTILINE)
_SEATED = re.compile(r' @ ([^" ]+)" \(')
_SHOWN = re.compile(r' @ ([^" ]+)" shows a (.*)')
_CARD = re.compile(r"[0-9TJQKA][^\s,.0-9]")


class Evidence(NamedTuple):
    """What one hand tells, in accounts."""

    dealt: bool  # the hand has a "Your hand" row
    possible: set[str]  # those seated, less any who showed other cards
    proven: set[str]


def evidence(text: str) -> Evidence:
    stacks, yours = _STACKS.search(text), _YOURS.search(text)
    possible, proven = set(_SEATED.findall(stacks[0]) if stacks else ()), set()
    if yours:
        held = set(_CARD.findall(yours[1]))
        for account, shown in _SHOWN.findall(text):
            if not held.issuperset(cards := _CARD.findall(shown)):
                possible.discard(account)
            elif cards:
                proven.add(account)
    proven &= possible
    return Evidence(bool(yours), proven or possible, proven)


def heroes(texts: list[str]) -> list[str]:
    """The hero's account in each hand of one game; empty where it cannot be told, or the hero sat out."""
    if not any("Your hand is" in text for text in texts):
        return [""] * len(texts)
    hands = [evidence(text) for text in texts]
    accounts = set[str]().union(*(hand.proven for hand in hands))  # several, if the hero logged in during the game
    if not accounts and not any("changed the ID" in text for text in texts):
        # The hero never showed, but may be the only one who sat in every such hand and never showed other cards.
        dealt = [hand.possible for hand in hands if hand.dealt and hand.possible]
        accounts = set.intersection(*dealt) if dealt else set()
        if len(accounts) > 1:
            accounts = accounts.difference(*(hand.possible for hand in hands if not hand.dealt))
        if len(accounts) > 1:
            accounts = set()
    return [found.pop() if len(found := accounts & hand.possible) == 1 else "" for hand in hands]
