"""From a hand to its rows in `hands`, `seats` and `players`. No database is involved, so workers can do it."""

from functools import lru_cache
from typing import NamedTuple

from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import Hand
from theread.poker.identity import player_id, stake_name
from theread.poker.positions import positions
from theread.poker.statistics import Tally, tally
from theread.store.rows import Row


class Facts(NamedTuple):
    """The hand's and the seats' rows lack their first column, the hand's ref."""

    hand: Row
    seats: list[Row]
    players: list[Row]


def facts_of(hand: Hand, hand_id: str) -> Facts:
    count, big_blind, community = len(hand.seats), hand.big_blind, hand.game in GAMES
    if community:
        names = positions(hand)
        counted = tally(hand, names)
    else:
        names, nothing = ("",) * count, [0] * count
        counted = Tally(nothing, nothing, nothing, nothing, "")
    stake, pot = stake_name(hand), hand.pot
    folded = {action.seat for action in hand.actions if action.kind == "fold"} if hand.showdown else range(count)
    seats, players = [], []
    for index, seat in enumerate(hand.seats):
        if seat.anonymous and not seat.hero:
            player = _player(hand.site, f"Anonymous, {stake}", "", "", True, hand.simulated)
        else:
            named_at = hand.played_at if seat.account else ""
            player = _player(hand.site, seat.name, seat.account, named_at, False, hand.simulated)
        players.append(player)
        net = seat.net
        seats.append((
            index, player[0], seat.name, names[index], _highest_first(seat.cards) if community else seat.cards,
            seat.hero, index not in folded, None if seat.stack is None else seat.stack / big_blind,
            net, None if net is None else net / big_blind,
            counted.chances[index], counted.taken[index], counted.aggressive[index], counted.calls[index],
        ))  # fmt: skip
    row = (
        hand_id, hand.site, hand.number, hand.played_at, hand.game, hand.limit.value, hand.currency, stake, big_blind,
        bool(hand.tournament), hand.simulated, count, hand.table_size or count, pot, pot / big_blind,
        counted.pot_type, hand.rake, " ".join(hand.boards), hand.showdown,
    )  # fmt: skip
    return Facts(row, seats, players)


@lru_cache(maxsize=1 << 16)
def _player(site: str, name: str, account: str, named_at: str, pool: bool, simulated: bool) -> Row:
    return player_id(site, account or name, pool, simulated), site, name, named_at, pool, simulated


@lru_cache(maxsize=1 << 12)
def _highest_first(holding: str) -> str:
    return "".join(sorted(cards.split(holding), key=lambda card: -cards.NUMBERS.get(card, -1)))
