"""A draft as the parameters of an address.

They say how to make it again, so reading one goes through the same checks as typing it in. A stored hand is named by
its id, and no player's name is in an address.
"""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import replace
from random import Random
from urllib.parse import urlencode

from theread.equity.notation import parse_range
from theread.poker import cards
from theread.poker.hand import POSTS, Hand
from theread.poker.unfinished import cut, holding, table_of
from theread.scratchpad import editing
from theread.scratchpad.editing import Draft, DraftSetup, Edit

LONGEST = 8000  # Web servers and proxies commonly refuse an address of more characters.
_MOST_MOVES, _MOST_EDITS, _MOST_TEXT = 400, 100, 400_000
_MANGLED = "the hand in this address cannot be read; it may have been cut short or changed"


def address_of(draft: Draft, setup: DraftSetup, stored: Hand | None) -> dict[str, str]:
    """``stored`` is the hand that the draft was opened from. Ranges that would make it too long are left out."""
    actions = draft.hand.actions
    if stored:
        step = next((i for i, action in enumerate(actions) if stored.actions[i : i + 1] != (action,)), len(actions))
        start = {"open": draft.stored, "seat": str(draft.hero), "step": str(step)}
    else:
        step, stacks = sum(action.kind in POSTS for action in actions), f"{setup.stack:.10g}-{setup.their_stacks:.10g}"
        start = {"seat": setup.position, "players": str(setup.players), "stacks": stacks}
    hole, moves = draft.hand.seats[draft.hero].cards, (_spell_move(draft.hand, i) for i in range(step, len(actions)))
    given = start | {"cards": hole * ("?" not in hole), "moves": "-".join(moves)}
    given = {name: value for name, value in given.items() if value}
    whole = given | {"ranges": urlsafe_b64encode(zlib.compress(json.dumps(draft.edits).encode())).decode().rstrip("=")}
    return whole if draft.edits and len(urlencode(whole)) <= LONGEST else given


def draft_at(given: Mapping[str, str], stored: Hand | None) -> tuple[Draft, DraftSetup]:
    """``stored`` is the hand that ``open`` names. The ValueError of an address that makes no hand is fit to show."""
    try:
        moves = given["moves"].split("-") if given.get("moves") else []
        if sum(map(len, given.values())) > 2 * LONGEST or len(moves) > _MOST_MOVES:
            raise ValueError(_MANGLED)
        setup = DraftSetup() if stored else _setup(given)
        draft = _stored_draft(given, stored) if stored else _without_cards(editing.new_draft(setup))
        for move in moves:
            draft = _after(draft, move)
        if hole := given.get("cards") or setup.hole * (not stored):
            draft = editing.with_hole(draft, hole[:12])
        return replace(draft, edits=_edits(given.get("ranges", ""), draft)), setup
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error):
        raise ValueError(_MANGLED) from None


def _spell_move(hand: Hand, step: int) -> str:
    action, table = hand.actions[step], table_of(hand, step)
    if action.kind == "board":
        return action.cards[len(table.boards[0]) :]
    if action.kind in ("bet", "raise"):
        return f"r{(table.bets[action.seat] + action.amount) / hand.big_blind}".removesuffix(".0")
    return "f" if action.kind == "fold" else "c"


def _after(draft: Draft, move: str) -> Draft:
    if move in ("f", "c"):
        return editing.moved(draft, "fold" if move == "f" else "call")
    if re.fullmatch(r"r[0-9.]+", move):
        return editing.moved(draft, "raise", float(move[1:]))
    if not cards.parse(move) or (table := table_of(draft.hand)).pending or table.finished:
        raise ValueError(_MANGLED)
    return editing.dealt(draft, move, Random())


def _setup(given: Mapping[str, str]) -> DraftSetup:
    usual = DraftSetup()
    own, theirs = map(float, given["stacks"].split("-")) if "stacks" in given else (usual.stack, usual.their_stacks)
    if not 2 <= (players := int(given.get("players", usual.players))) <= editing.MOST_PLAYERS:
        raise ValueError(_MANGLED)
    return DraftSetup(usual.hole, given["seat"], players, own, theirs)


def _without_cards(draft: Draft) -> Draft:
    """The hero's cards may have been changed since the board came, so they are put in last."""
    return replace(draft, hand=holding(draft.hand, draft.hero, ()))


def _stored_draft(given: Mapping[str, str], stored: Hand) -> Draft:
    hero, step = range(len(stored.seats))[int(given["seat"])], int(given["step"])
    draft = editing.opened(given["open"], stored, hero, 0)
    draft = replace(draft, hand=cut(stored, len(draft.hand.actions), hero), hero=hero)
    draft = _without_cards(draft) if given.get("cards") else draft
    while len(draft.hand.actions) < step and draft.undone:
        draft = editing.redo(draft)
    if len(draft.hand.actions) != step:
        raise ValueError(_MANGLED)
    return draft


def _edits(packed: str, draft: Draft) -> tuple[Edit, ...]:
    if not packed:
        return ()
    listed = json.loads(zlib.decompressobj().decompress(urlsafe_b64decode(packed + "=="), _MOST_TEXT))
    edits = tuple(Edit(int(seat), int(step), str(text)) for seat, step, text in listed)
    actions = draft.hand.actions
    steps = range(sum(action.kind in POSTS for action in actions), len(actions) + 1)
    if len(edits) > _MOST_EDITS or not all(
        0 <= seat < len(draft.hand.seats) and step in steps and parse_range(text).any() for seat, step, text in edits
    ):
        raise ValueError(_MANGLED)
    return edits
