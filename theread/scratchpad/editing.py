"""A draft is a hand that is set up or opened from the store, and changed step by step. A ValueError is fit to show."""

from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from theread.engine.combos import CLASS_NAMES, CLASS_OF, COMBOS, unblocked
from theread.equity.notation import parse_range
from theread.poker import cards, view
from theread.poker.hand import DECISIONS, POSTS, STREETS, Action, Hand
from theread.poker.positions import seat_positions
from theread.poker.table import Table
from theread.poker.unfinished import Choice, after_cards, after_move, cut, holding, new_hand, table_of
from theread.ranges.model import learnable, out_of_depth


class DraftSetup(NamedTuple):
    hole: str = "AhJh"
    position: str = "BTN"
    players: int = 6
    stack: float = 100.0  # big blinds
    their_stacks: float = 100.0


TEXTBOOK = DraftSetup("KsQd")
LEAST_STACK, MOST_STACK = 2, 1000  # big blinds
MOST_PLAYERS = 10


class Edit(NamedTuple):
    """The user gave a seat this range after so many of the hand's actions. Later actions narrow it as usual."""

    seat: int
    step: int
    text: str


@dataclass(frozen=True, slots=True)
class Draft:
    hand: Hand
    hero: int
    undone: tuple[Action, ...] = ()  # what came next, before an undo or in the stored hand
    edits: tuple[Edit, ...] = ()
    stored: str = ""  # the id of the hand that it was opened from


def new_draft(setup: DraftSetup) -> Draft:
    if not all(LEAST_STACK <= stack <= MOST_STACK for stack in (setup.stack, setup.their_stacks)):
        raise ValueError(f"a stack must be from {LEAST_STACK} to {MOST_STACK:,} bb")
    names = seat_positions(setup.players)
    hero = names.index(setup.position)
    stacks = [setup.stack if seat == hero else setup.their_stacks for seat in range(setup.players)]
    hand = new_hand(["You" if seat == hero else "Opponent" for seat in range(setup.players)], stacks, hero)
    return with_hole(Draft(hand, hero), setup.hole)


def textbook() -> Draft:
    """Set up KQo on the button, after an open to 3 under the gun and a 3-bet to 9."""
    return moved(moved(moved(new_draft(TEXTBOOK), "raise", 3), "raise", 9), "fold")


def opened(hand_id: str, hand: Hand, viewer: int, index: int | None) -> Draft:
    """Open a hand before a decision, by default the viewer's last. Its actor is the hero if their cards are known."""
    if not learnable(hand):
        raise ValueError("only no-limit hold'em hands can be opened here, and no bomb pots")
    decisions = view.decisions(hand)
    known = [seat for seat, each in enumerate(hand.seats) if len(cards.known(each.cards)) == 2]
    if index is None or index >= len(decisions):
        index = max((i for i, decision in enumerate(decisions) if decision.spot.seat == viewer), default=0)
    step = decisions[index].step if decisions else sum(action.kind in POSTS for action in hand.actions)
    hero = decisions[index].spot.seat if decisions and decisions[index].spot.seat in known else viewer
    if any(action.kind == "board" and (action.seat or "?" in action.cards) for action in hand.actions[:step]):
        raise ValueError(out_of_depth(hand) or "a card of this hand's board is not known")
    rest = [each for each in hand.actions[step:] if each.kind in DECISIONS or (each.kind == "board" and not each.seat)]
    return Draft(cut(hand, step, hero), hero, tuple(rest), stored=hand_id)


def with_hole(draft: Draft, typed: str) -> Draft:
    """Give the hero two cards, or a class such as ``KQo``, for which suits are picked."""
    board = cards.known("".join(draft.hand.boards))
    try:
        hole = cards.parse(typed)
    except cards.CardError as error:
        hole = _of_class(typed, board, error)
    if len(hole) != 2:
        raise ValueError("give two cards, such as AhKd or KQo")
    if shared := set(hole) & set(board):
        raise ValueError(f"{cards.spell(sorted(shared))} is on the board")
    return replace(draft, hand=holding(draft.hand, draft.hero, hole))


def with_range(draft: Draft, seat: int, text: str) -> Draft:
    if not (parse_range(text) * unblocked(seen_cards(draft))).any():
        raise ValueError("every hand in that range needs a card that is already dealt")
    return replace(draft, edits=(*draft.edits, Edit(seat, len(draft.hand.actions), text)))


def moved(draft: Draft, choice: Choice, to: float = 0.0) -> Draft:
    """``to`` is a raise's total in big blinds. It is refused unless it is legal to the hundredth that a page shows."""
    table = table_of(draft.hand)
    if choice == "raise" and table.actor is not None and (limits := table.raise_range(table.actor)):
        least, most = (min(limit, _all_in(table, table.actor)) / draft.hand.big_blind for limit in limits)
        if not least - 0.005 <= to <= most + 0.005:
            legal = dict.fromkeys(f"{round(limit, 2):g}" for limit in (least, most))
            raise ValueError(f"a bet or raise here must come to {' to '.join(legal)} bb in all")
    return _extended(draft, after_move(draft.hand, choice, to))


def with_stacks(draft: Draft, setup: DraftSetup) -> Draft:
    """Play the same hand again with the stacks of this setup. An all-in stays one."""
    new, old = new_draft(setup), draft.hand
    new = replace(new, hand=holding(new.hand, new.hero, cards.known(old.seats[draft.hero].cards)))
    problem = "the actions so far do not fit those stacks, so undo some or start a new hand first"
    for step in range(len(new.hand.actions), len(old.actions)):
        action, then, now = old.actions[step], table_of(old, step), table_of(new.hand)
        if now.actor != then.actor:
            raise ValueError(problem)
        try:
            if action.kind == "board":
                new = dealt(new, action.cards[len(now.boards[0]) :], Random())
            elif action.kind in ("bet", "raise"):
                all_in = action.amount == then.stacks[action.seat]
                to = _all_in(now, action.seat) if all_in else then.bets[action.seat] + action.amount
                new = moved(new, "raise", to / old.big_blind)
            else:
                new = moved(new, "fold" if action.kind == "fold" else "call")
        except ValueError:
            raise ValueError(problem) from None
    return replace(new, edits=draft.edits)


def folded_to_hero(draft: Draft) -> Draft:
    while (table := table_of(draft.hand)).actor not in (None, draft.hero) and table.live > 2:
        draft = moved(draft, "fold")
    return draft


def dealt(draft: Draft, typed: str, rng: Random) -> Draft:
    """Deal the next street with the cards that were typed or, with none, with random ones."""
    street, seen = table_of(draft.hand).street, seen_cards(draft)
    count = 1 if street else 3
    new = cards.parse(typed) if typed.strip() else rng.sample([card for card in range(52) if card not in seen], count)
    if len(new) != count:
        example = "one card, such as 9h" if street else "three cards, such as Kh7d2c"
        raise ValueError(f"the {STREETS[street + 1]} is {example}")
    if taken := seen.intersection(new):
        raise ValueError(f"{cards.spell(sorted(taken))} is already dealt")
    return _extended(draft, after_cards(draft.hand, new))


def can_undo(draft: Draft) -> bool:
    return bool(draft.edits) or draft.hand.actions[-1].kind not in POSTS


def undo(draft: Draft) -> Draft:
    """Take back the latest action or given range."""
    *earlier, last = draft.hand.actions
    if draft.edits and draft.edits[-1].step > len(earlier):
        return replace(draft, edits=draft.edits[:-1])
    if last.kind in POSTS:
        return draft
    return replace(draft, hand=replace(draft.hand, actions=tuple(earlier)), undone=(last, *draft.undone))


def redo(draft: Draft) -> Draft:
    if not draft.undone:
        return draft
    if (action := draft.undone[0]).kind == "board":
        new = dealt(draft, action.cards[len("".join(draft.hand.boards)) :], Random())
        return replace(new, undone=draft.undone[1:])
    return _extended(draft, replace(draft.hand, actions=(*draft.hand.actions, action)))


def seen_cards(draft: Draft) -> set[int]:
    """Give the hero's cards and the board's."""
    return set(cards.known(draft.hand.seats[draft.hero].cards + "".join(draft.hand.boards)))


def _all_in(table: Table, seat: int) -> int:
    return table.bets[seat] + table.stacks[seat]


def _extended(draft: Draft, hand: Hand) -> Draft:
    """What was undone can be redone only while the hand keeps to that line."""
    return replace(draft, hand=hand, undone=draft.undone[1:] if draft.undone[:1] == hand.actions[-1:] else ())


def _of_class(typed: str, board: tuple[int, ...], error: cards.CardError) -> tuple[int, ...]:
    try:
        fits = (parse_range(typed) * unblocked(board)).nonzero()[0]
    except ValueError:
        raise error from None
    if not len(fits) or len(typed.strip()) > 3:
        raise error
    if len(classes := sorted({CLASS_NAMES[each] for each in CLASS_OF[fits]})) > 1:
        raise ValueError(f"that could be {' or '.join(classes[:2])}{' or others' * (len(classes) > 2)}, so say which")
    return tuple(COMBOS[fits[-1]].tolist())
