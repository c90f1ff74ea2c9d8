"""Seeded deals, and what each seat can expect of a pot once the cards are face up."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from theread.bot.settings import LIMITS
from theread.bot.state import HandState
from theread.bot.strength import Strength, run_outs
from theread.engine.arrays import Ints, Record, Records, Weights
from theread.engine.betting import SEATS, live_seats, next_pot
from theread.engine.combos import cards_of
from theread.engine.draws import branch, cards_left, seeded
from theread.engine.jit import kernel
from theread.engine.ranks import Ranker, key_of, rank_holdings
from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import BOARD_CARDS, Hand, Seat
from theread.poker.money import CENT, UNIT
from theread.poker.pots import settle
from theread.poker.table import Table

BIG_BLIND, CHIP, STACK = UNIT, CENT, 100 * UNIT
BOARDS = 300  # So many are sampled where two or more cards are to come. Every river is dealt.
# Each use of the deals has its own stream, so no seed that a user picks for a match deals what the bot learned from.
MATCHES, TUNING, SELF_PLAY, ROLL_OUTS, GATES = range(5)


class Odds(Record):
    """Each seat's expected share of a pot, for one set of claimants."""

    claimants: int  # This is a mask of seats.
    shares: Annotated[Weights, "f8", SEATS]


class Deals(NamedTuple):
    """Some deals, with what has been worked out of them so far, which serves whoever plays them next."""

    holes: Ints  # [deal, seat], as masks
    boards: Ints  # [deal, street]: the mask of the board so far
    seeds: Ints
    strengths: Records  # [deal, seat, street]
    odds: Records  # [deal, street]
    homes: Ints  # [deal, street]: this deal keeps the street's strengths and odds. Only a fork's is another.


def deal(game: str, seats: int, count: int, *stream: int) -> Deals:
    rng, each = np.random.default_rng(stream), GAMES[game].hole_cards
    deck = np.array(GAMES[game].deck, dtype=np.int64)
    rolls = rng.random((count, len(deck) + 1))  # Each deal has a row, so a longer match starts with the same deals.
    bits = 1 << deck[rolls[:, 1:].argsort(axis=1)]
    boards = np.zeros((count, 4), dtype=np.int64)
    boards[:, 1:] = bits[:, :5].cumsum(axis=1)[:, 2:]
    holes = bits[:, 5 : 5 + seats * each].reshape(count, seats, each).sum(axis=2)
    seeds = (rolls[:, 0] * 2**53).astype(np.int64)
    return _unseen(holes, boards, seeds, np.arange(count).repeat(4).reshape(count, 4))


def with_forks(game: str, deals: Deals, repeats: int, rng: np.random.Generator) -> Deals:
    """Give the deals, then rows by [deal, street before the river, repeat] that have other cards after that street."""
    count, deck = len(deals.seeds), 1 << np.array(GAMES[game].deck, dtype=np.int64)
    base, street, _ = np.indices((count, 3, repeats)).reshape(3, -1)
    shown = deals.boards[base, street]
    taken = (deals.holes[base].sum(axis=1) | shown)[:, None] & deck > 0
    coming = deck[(rng.random(taken.shape) + taken).argsort(axis=1)[:, :5]].cumsum(axis=1)
    sizes, past = np.array([0, 3, 4, 5]), np.arange(4) <= street[:, None]
    later = shown[:, None] | np.take_along_axis(coming, np.maximum(sizes - sizes[street, None] - 1, 0), axis=1)
    boards = np.concatenate([deals.boards, np.where(past, deals.boards[base], later)])
    homes = np.concatenate([deals.homes, np.where(past, base[:, None], count + np.arange(len(base))[:, None])])
    return _unseen(np.concatenate([deals.holes, deals.holes[base]]), boards, deals.seeds, homes)


def _unseen(holes: Ints, boards: Ints, seeds: Ints, homes: Ints) -> Deals:
    return Deals(
        holes, boards, seeds, np.zeros((*holes.shape, 4), Strength.dtype), np.zeros(boards.shape, Odds.dtype), homes
    )


def open_table(game: str, stacks: list[int]) -> Table:
    table = Table(LIMITS[game], stacks, BIG_BLIND)
    small, big = (1, 0) if len(stacks) == 2 else (0, 1)
    table.post("small-blind", small, BIG_BLIND // 2)
    table.post("big-blind", big, BIG_BLIND)
    table.start()
    return table


@kernel
def work_out(ranker: Ranker, holes: Ints, board: int, street: int, claimants: int, odds: Odds) -> None:
    """Fill in each claimant's share of a pot, without bias."""
    seats, gone = len(holes), board
    keys, ranks = np.empty(seats, np.int64), np.empty(seats, np.int16)
    for seat in range(seats):
        keys[seat], gone, odds.shares[seat] = key_of(holes[seat], ranker.keys), gone | holes[seat], 0
    deck, board_key = cards_left(ranker.absent | gone), key_of(board, ranker.keys)
    to_come = 5 - BOARD_CARDS[street]
    boards = BOARDS if to_come > 1 else len(deck) if to_come else 1
    later_keys, later = run_outs(ranker, seeded(branch(gone, board)), deck, to_come, boards)
    for number in range(boards):
        rank_holdings(ranker, keys, holes, board_key + later_keys[number], board | later[number], ranks)
        best = winners = 0
        for seat in range(seats):
            ranks[seat] *= claimants >> seat & 1
            best = max(best, ranks[seat])
        for seat in range(seats):
            winners += ranks[seat] == best
        for seat in range(seats):
            odds.shares[seat] += (ranks[seat] == best) / (winners * boards)
    odds.claimants = claimants


@kernel
def count_luck(ranker: Ranker, deals: Deals, deal: int, state: HandState) -> None:
    """The next street's luck is the pot times the change in a seat's share of it. Its mean is 0, whatever the play."""
    claimants = live_seats(state)
    for later in range(2):
        street = state.street + later
        odds = deals.odds[deals.homes[deal, street], street]
        if odds.claimants != claimants:
            work_out(ranker, deals.holes[deal], deals.boards[deal, street], street, claimants, odds)
        for seat in range(state.seats):
            state.luck[seat] += (2 * later - 1) * state.pot * odds.shares[seat]


@kernel
def pay_out(ranker: Ranker, holes: Ints, board: int, state: HandState, odds: Odds) -> None:
    """Add to each stack its expected share of each pot, which takes the luck out of an all-in."""
    level, amount, claimants = next_pot(state, -1.0)
    while claimants:
        contested = claimants & claimants - 1 > 0
        if contested and odds.claimants != claimants:
            work_out(ranker, holes, board, state.street, claimants, odds)
        for seat in range(state.seats):
            state.stacks[seat] += amount * (odds.shares[seat] if contested else claimants >> seat & 1)
        level, amount, claimants = next_pot(state, level)


def hand_of(game: str, table: Table, names: Sequence[str], holes: Sequence[int], stack: int = STACK) -> Hand:
    holdings = [cards.spell(cards_of(hole)) or "??" * GAMES[game].hole_cards for hole in holes]
    won = settle(table, GAMES[game], holdings, (), CHIP)
    seats = tuple(Seat(names[i], stack, holdings[i], table.matched[i], won[i], i + 1) for i in range(len(holes)))
    return Hand(
        game, table.limit, BIG_BLIND // 2, BIG_BLIND, BIG_BLIND, seats, tuple(table.actions),
        showdown=table.live > 1 and table.finished, rake=0, site="Simulated", simulated=True,
    )  # fmt: skip
