"""From a hand to its rows in `hands`, `seats` and `players`. No database is involved, so workers can do it."""

from functools import lru_cache
from typing import NamedTuple

from theread.equity.all_in import all_in_nets
from theread.poker import cards
from theread.poker.claim import UNCLAIMED
from theread.poker.games import GAMES
from theread.poker.hand import Hand
from theread.poker.identity import digest, money_name, player_id, stake_name
from theread.poker.positions import positions
from theread.poker.statistics import Tally, tally
from theread.store.rows import Row


class Facts(NamedTuple):
    """The hand's and the seats' rows lack their first column, the hand's ref."""

    hand: Row
    seats: list[Row]
    players: list[Row]

    @property
    def unclaimed(self) -> bool:
        return bool(self.hand[-1])


def facts_of(hand: Hand, hand_id: str) -> Facts:
    count, big_blind, community = len(hand.seats), hand.big_blind, hand.game in GAMES
    if community:
        names = positions(hand)
        counted = tally(hand, names)
    else:
        names, nothing = ("",) * count, [0] * count
        counted = Tally(nothing, nothing, nothing, nothing, "")
    stake, pot, site, simulated = stake_name(hand), hand.pot, hand.site, hand.simulated
    folded = {action.seat for action in hand.actions if action.kind == "fold"} if hand.showdown else range(count)
    expected = all_in_nets(hand, int(digest(hand_id)[:15], 16)) if hand.showdown else {}
    chances, taken, aggressive, calls, pot_type = counted
    seats, players = [], []
    for index, (name, stack, held, paid, won, _, hero, anonymous, side_payment, account) in enumerate(hand.seats):
        if anonymous and not hero:
            player = _player(site, f"Anonymous, {stake}", "", "", True, simulated)
        else:
            player = _player(site, name, account, hand.played_at if account else "", False, simulated)
        players.append(player)
        net = None if won is None else won + side_payment - paid
        luck = (net or 0) - expected[index] if index in expected else 0
        seats.append((
            index, player[0], name, names[index], cards.highest_first(held) if community else held, hero,
            index not in folded, None if stack is None else stack / big_blind,
            net, None if net is None else net / big_blind, luck, luck / big_blind,
            chances[index], taken[index], aggressive[index], calls[index],
        ))  # fmt: skip
    row = (
        hand_id, site, hand.number, hand.played_at, hand.game, hand.limit.value, hand.currency, money_name(hand),
        stake, big_blind, bool(hand.tournament), simulated, count, hand.table_size or count, pot, pot / big_blind,
        pot_type, hand.rake, " ".join(hand.boards), hand.showdown, UNCLAIMED in hand.details,
    )  # fmt: skip
    return Facts(row, seats, players)


@lru_cache(maxsize=1 << 16)
def _player(site: str, name: str, account: str, named_at: str, pool: bool, simulated: bool) -> Row:
    return player_id(site, account or name, pool, simulated), site, name, named_at, pool, simulated
