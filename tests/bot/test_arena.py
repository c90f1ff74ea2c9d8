from functools import partial
from random import Random

import numpy as np
import pytest

from theread.bot.deals import BIG_BLIND, CHIP, STACK, deal, open_table, pay_out, with_forks
from theread.bot.experience import RESULTS, League
from theread.bot.match import Match, match_deals
from theread.bot.opponents import named_opponent
from theread.bot.play import Chair
from theread.bot.plo5.arena import RESULT, contest, stack_of
from theread.bot.plo5.self_play import value_decisions
from theread.bot.settings import MOST_SEATS
from theread.bot.sitting import Sitting
from theread.bot.state import HandState
from theread.bot.styles import POOL, styled
from theread.engine.arrays import blank
from theread.engine.betting import NOBODY, load
from theread.engine.combos import cards_of
from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.pots import settle


def test_the_pots_are_paid_as_the_rules_pay_them(bot):
    rng = Random(1)
    for number in range(400):
        seats = rng.randint(2, MOST_SEATS[bot.game])
        stacks = [CHIP * rng.choice((rng.randint(101, 600), rng.randint(600, 20_000))) for _ in range(seats)]
        table, deals, state = open_table(bot.game, stacks), deal(bot.game, seats, 1, number), blank(HandState)
        board = cards.spell(cards_of(int(deals.boards[0, 3])))
        while not table.finished:
            if (seat := table.actor) is None:
                table.deal(board[: 6 + 2 * table.street])
                continue
            moves = [partial(table.check_or_call, seat)] * 3 + [partial(table.fold, seat)] * bool(table.to_call(seat))
            rng.choice(moves + [partial(table.raise_to, seat, to) for to in table.raise_range(seat) or ()])()
        load(state, table, BIG_BLIND, NOBODY)
        pay_out(bot.tables.ranker, deals.holes[0], int(deals.boards[0, 3]), state, deals.odds[0, 3])
        won = settle(table, GAMES[bot.game], [cards.spell(cards_of(hole)) for hole in deals.holes[0].tolist()], (), 1)
        assert state.stacks[:seats] == pytest.approx(np.add(table.stacks, won), abs=20)


@pytest.mark.parametrize("against", ["rules", "loose-maniac"])
def test_the_arena_and_a_match_at_the_table_give_the_same_result_for_every_deal(plo5, against):
    match = Match(plo5, named_opponent(plo5, against), 5)
    list(match.play(120))
    rival = plo5.only(["rules"]).strategy() if against == "rules" else styled(POOL[against])
    played = contest(plo5, stack_of([plo5.strategy(), rival]), [0, 1], next(match_deals(plo5.game, 2, 120, 5)))
    assert match.results == pytest.approx(played[:, :, RESULT].sum(axis=1))
    assert np.std(match.results) > 1


@pytest.mark.parametrize("game", MOST_SEATS)
def test_taking_out_each_streets_luck_keeps_the_mean_and_narrows_the_spread(game):
    class Bettor(Chair):
        def choose(self, turn):
            table = turn.play.table
            return table.to_call(table.actor) if table.top else turn.play.raise_to(table.pot / BIG_BLIND / 2)

        def look_back(self, play, shown, net):
            self.net = net

    first, deals = Bettor(), deal(game, 2, 600, 3)
    sitting = Sitting(game, [[first, Bettor()]] * 2, STACK)
    results, nets = np.transpose([(sitting.play_hand(deals, index, 0).result, first.net) for index in range(600)])
    assert abs((nets - results).mean()) < 3 * (nets - results).std() / 600**0.5
    assert results.std() < 0.9 * nets.std()


def test_a_fork_keeps_the_cards_so_far_and_deals_others_from_what_is_left(bot):
    dealt = deal(bot.game, 2, 20, 1)
    forks = with_forks(bot.game, dealt, 8, np.random.default_rng(1))
    for row, (base, street, _) in enumerate(np.ndindex(20, 3, 8), 20):
        boards = forks.boards[row].tolist()
        assert boards[: street + 1] == dealt.boards[base, : street + 1].tolist()
        assert [(board & boards[3]).bit_count() for board in boards] == [0, 3, 4, 5]
        assert not boards[3] & dealt.holes[base].sum()
        assert forks.homes[row].tolist() == [base] * (street + 1) + [row] * (3 - street)
    assert len(set(forks.boards[:, 3])) > 400


def test_roll_outs_find_that_the_actions_which_the_bot_prefers_win_more(plo5):
    rows = value_decisions(League(plo5, [plo5.only(["rules"])], (7,)), (0, 600))
    scores, results = rows[:, RESULTS - 7 : RESULTS], rows[:, RESULTS:]
    best = np.where(np.isnan(results), -np.inf, scores).argmax(axis=1)
    assert (results[np.arange(600), best] - np.nanmean(results, axis=1)).mean() > 0.05
    assert set(results[:, 0][~np.isnan(results[:, 0])]) == {0}
