"""The situation at each decision of a hand, in the terms that statistics and spots are counted in.

It follows the chips itself, since an import cannot afford a second replay. The tests hold it to `view.decisions`.
"""

from functools import partial
from math import nan
from typing import NamedTuple

from theread.poker.bet_sizes import size_place
from theread.poker.hand import Hand
from theread.poker.lines import BET_NAMES, Aggression, bet_name
from theread.poker.money import UNLIMITED
from theread.poker.positions import POSITIONS
from theread.poker.textures import Texture, texture_of

ACTIONS = ("fold", "check", "call", "bet", "raise")
FOLD, CHECK, CALL, BET, RAISE = range(len(ACTIONS))
POT_TYPES = ("walk", "limped", "raised", "3-bet", "4-bet+", "bomb pot")
_WALK, _LIMPED, _BOMB_POT = map(POT_TYPES.index, ("walk", "limped", "bomb pot"))
PREFLOP_FACING = ("unopened", "limp", "open", "3-bet", "4-bet", "5-bet")
FACING = (*PREFLOP_FACING, "no bet", *BET_NAMES, "raise", "check-raise", "re-raise")
FORCED = ("blinds", "antes", "straddle or post")
LONGEST_PATH = 17  # So many actions, a digit each, fit 64 bits.
_ACTION, _FACING, _POSITION, _BET = (
    {name: place for place, name in enumerate(names)} for names in (ACTIONS, FACING, POSITIONS, BET_NAMES)
)
_NO_BET, _RAISE, _CHECK_RAISE, _RE_RAISE = (_FACING[name] for name in ("no bet", "raise", "check-raise", "re-raise"))


class Step(NamedTuple):
    """A name is given as its place in its list, or -1 for none. Amounts are in big blinds.

    A line has a digit of ACTIONS for each street from the flop on: that player's latest action there. Before the flop
    it has that street's alone. The opponent is whoever made the bet that is faced, or else the only one left.
    """

    seat: int
    street: int
    action: int
    facing: int
    can: int  # With no bet to face after the flop, a bet would have this one of BET_NAMES.
    position: int
    versus: int  # This is the opponent's position.
    in_position: bool  # The actor comes after the opponent from the flop on, or with no one opponent after all.
    raiser: bool  # The actor made the latest raise before the flop.
    live: int  # So many have not folded.
    callers: int  # So many have called the latest bet, or have limped.
    pot_type: int  # It is as it stands before the action.
    forced: int
    size: int  # As much of the bet as the actor can call is in this group of `bet_sizes.FIRST_BETS`.
    can_raise: bool
    line: int  # the opponent's
    own_line: int
    path: int  # If two saw the flop, it is a 9 and then a digit for each action since. Otherwise it is 0.
    texture: int
    suits: int
    high_card: int
    depth: float  # This is the effective stack at the deal, or NaN if no stack is known.
    spr: float  # This is as much of it as was left at the start of the street, over the pot there.
    pot: float  # It holds no more of the bet than the actor can call.
    to_call: float
    needs: float  # With two left, the bet faced breaks even as a bluff if it wins so often. Otherwise it is NaN.
    invested: float  # The actor has put so much in the pot before.


_new_step = partial(tuple.__new__, Step)


class Steps(NamedTuple):
    steps: list[Step]
    pot_type: str
    saw_flop: list[int]
    left: list[int]  # These seats never folded.


def follow(hand: Hand, positions: tuple[str, ...]) -> Steps:
    """Go through a community-card hand."""
    count, blind = len(hand.seats), hand.big_blind
    stacks = [UNLIMITED if seat.stack is None else seat.stack for seat in hand.seats]
    reach, bets = stacks.copy(), [0] * count  # A seat can bet up to its reach on this street.
    live, deepest = list(range(count)), sorted(range(count), key=stacks.__getitem__, reverse=True)
    places = [_POSITION[name] for name in positions]
    lines, latest = [0] * count, [0] * count  # These are each seat's earlier streets, and its latest action on this.
    street = top = raises = callers = facing = forced = path = first_pot = 0
    pot, pot_type, texture, saw_flop, raiser = hand.added, _WALK, Texture(), [], -1
    last: Aggression | None = None
    # Before the latest bet or raise, these were the highest bet, the bettor's own, and the pot with their call.
    last_top = last_bet = last_pot = 0
    steps: list[Step] = []
    for kind, seat, amount, dealt in hand.actions:
        if (action := _ACTION.get(kind)) is None:
            if kind == "board":
                if seat == 0:
                    if street:
                        lines = [10 * line + now if now else line for line, now in zip(lines, latest, strict=True)]
                    else:
                        saw_flop, path = live.copy(), 9 * (len(live) == 2)
                        pot_type = pot_type or (_LIMPED if steps or top else _BOMB_POT)
                    reach = [most - bet for most, bet in zip(reach, bets, strict=True)]
                    bets, latest = [0] * count, [0] * count
                    street, top, raises, callers, facing = street + 1, 0, 0, 0, _NO_BET
                    first_pot, texture = pot, texture_of(dealt)
            elif amount:
                pot += amount
                first_pot = pot
                forced = max(forced, 1 if "ante" in kind else 2 * (kind in ("straddle", "post", "dead-blind")))
                if kind == "ante" or kind == "table-ante" or kind == "dead-blind":
                    reach[seat] -= amount
                else:
                    bets[seat] += amount
                    top = max(top, bets[seat])
            continue
        if forced and not steps:  # Antes may differ.
            deepest.sort(key=reach.__getitem__, reverse=True)
        most, own, two = reach[seat], bets[seat], len(live) == 2
        cover = deepest[0] if deepest[0] != seat else deepest[len(deepest) > 1]  # This opponent has the most chips.
        other = last.seat if last and raises else cover if two else -1
        rival = cover if other < 0 else other
        level = top if top < most else most
        seen = pot if level == top else pot - sum(bet - level for bet in bets if bet > level)
        size, needs, can, name = -1, nan, -1, ""
        if raises:
            size = size_place(max(level - last_top, 0) / (last_pot or 1))
            needs = (level - last_bet) / (seen or 1) if two else nan
        elif street:
            out = last is None or last.seat not in live or not reach[last.seat]
            acted = last is not None and latest[last.seat] > 0
            name = bet_name(street, seat, last, not out and not acted, not out and acted)
            can = _BET[name]
        depth = stacks[seat] if stacks[seat] < stacks[rival] else stacks[rival]
        known, room = depth < UNLIMITED, most if most < reach[cover] else reach[cover]
        steps.append(_new_step((
            seat, street, action, facing, can, places[seat], -1 if other < 0 else places[other],
            seat == live[-1] if other < 0 else seat > other, seat == raiser, len(live), callers, pot_type, forced,
            size, action >= BET or room > top,
            0 if other < 0 else 10 * lines[other] + latest[other] if latest[other] else lines[other],
            10 * lines[seat] + latest[seat] if latest[seat] else lines[seat], path, *texture,
            depth / blind if known else nan, min(most, reach[rival]) / (first_pot or 1) if known else nan,
            seen / blind, (level - own) / blind, needs, (stacks[seat] - most + own) / blind,
        )))  # fmt: skip
        pot += amount
        bets[seat] += amount
        if action >= BET:
            last_top, last_bet, last_pot = top, own, pot - amount + top - own
            raises, callers, top = raises + 1, 0, max(top, bets[seat])
            if not street:
                facing, pot_type, raiser = min(raises, 4) + 1, min(raises, 3) + 1, seat
            elif raises == 1:
                facing = _FACING[name]
            else:
                facing = _RE_RAISE if raises > 2 else _CHECK_RAISE if latest[seat] == CHECK else _RAISE
            last = Aggression(seat, street, name)
        elif action == FOLD:
            live.remove(seat)
            deepest.remove(seat)
        else:
            top, callers = max(top, bets[seat]), callers + (action == CALL)
            if not street and not raises:  # A late poster's check is a limp to those who follow.
                facing, pot_type = _FACING["limp"], _LIMPED
        latest[seat] = action
        path = 10 * path + action if 0 < path < 10**LONGEST_PATH else 0
    return Steps(steps, POT_TYPES[pot_type], saw_flop, live)
