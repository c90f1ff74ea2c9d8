import json
from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from sqlalchemy import select

from tests.made_hands import made_hand, seen_by, store
from theread.bot import replay as reports
from theread.bot.advice import advise, plays
from theread.bot.replay import replay_bot
from theread.bot.seated import SeatedBot
from theread.bot.settings import LIMITS, MOST_SEATS
from theread.bot.versions import shipped_bots
from theread.grading.rake import rake_against
from theread.grading.values import valued_decisions
from theread.hands.filters import Filters
from theread.hands.importing import withdraw
from theread.hands.listing import load_hand
from theread.importers import sources
from theread.importers.formats import translate
from theread.poker import cards
from theread.poker.games import GAMES, Limit
from theread.poker.hand import Hand
from theread.poker.money import CENT
from theread.poker.view import decisions
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import players_of
from theread.simulator.dealer import Stakes
from theread.store import schema
from theread.store.schema import bot_decisions, hands


def hand_for(game, number, **stakes):
    names = list("ABCDEFGHI")[: 2 + number % (MOST_SEATS[game] - 1)]
    return made_hand(number, names=names, stakes=Stakes(5 * CENT, 10 * CENT, GAMES[game], LIMITS[game], **stakes))


def rows(db):
    query = select(hands.c.id, *bot_decisions.c[1:]).join(hands, hands.c.ref == bot_decisions.c.hand_ref)
    with db.connect() as connection:
        return connection.execute(query.order_by(hands.c.id, bot_decisions.c.idx)).all()


def test_later_play_later_cards_and_other_peoples_cards_change_no_number(bot):
    seated, checked = SeatedBot(bot), 0
    for number in range(14):
        hand = hand_for(bot.game, number, ante=number % 2 * CENT)
        for advice, decision in zip(list(advise(seated, hand)), decisions(hand), strict=True):
            free = [
                c
                for c in GAMES[bot.game].deck
                if c not in cards.known(hand.seats[advice.seat].cards) + decision.spot.board
            ]
            Random(number).shuffle(free)
            seats = [
                seat
                if i == advice.seat
                else seat._replace(cards=cards.spell(free[5 * i :][: len(seat.cards) // 2]), won=None)
                for i, seat in enumerate(hand.seats)
            ]
            folded = hand.actions[decision.step]._replace(kind="fold", amount=0)
            other = replace(hand, seats=tuple(seats), actions=(*hand.actions[: decision.step], folded), number="x")
            (again,) = advise(seated, other, advice.decision)
            assert (again.options, again.choice) == (advice.options, advice.choice)
            checked += 1
    assert checked > 50


def test_the_layers_add_up_to_the_score_and_the_probabilities_to_one(bot):
    for advice in (a for number in range(10) for a in advise(SeatedBot(bot), hand_for(bot.game, number))):
        assert sum(option.probability for option in advice.options) == pytest.approx(1)
        weight = bot.params[bot.game].get("regular", {"q_weight": 0})["q_weight"]  # In hold'em it needs a read.
        for option in advice.options:
            blend = (1 - weight) * option.rules + weight * (option.q_net or 0)
            assert option.score == pytest.approx(blend + (option.correction or 0), abs=1e-3)


def test_every_known_decision_of_real_hands_gets_finite_legal_advice(real_hands):
    seated_bots, asked = {game: SeatedBot(bot) for game, bot in shipped_bots().items()}, 0
    folders = [real_hands / name for name in ("phh/wsop", "sites/pokerstars", "sites/ignition", "sites/ohh")]
    for entry in islice(sources.entries(folders, lambda *_: None), 0, None, 37):  # Odd tables are slow to solve.
        if hasattr(entry, "text") and isinstance(hand := translate(entry), Hand) and plays(hand):
            found = decisions(hand)
            for advice in advise(seated_bots[hand.game], hand):
                spot = found[advice.decision].spot
                assert abs(advice.score_gap) < 1e6
                assert advice.pot == spot.pot
                assert all(option.to <= spot.stack + spot.bet + 1e-6 for option in advice.options)
                asked += 1
    assert asked > 50
    assert not seated_bots["holdem"].fallbacks


def test_replay_stores_each_known_decision_of_its_games_whatever_the_order_or_batch(new_db, monkeypatch):
    known = [hand_for(game, number) for number, game in enumerate([*LIMITS] * 6)]
    hidden = seen_by(made_hand(20), "Ann")
    everything = [*known, hidden, made_hand(21, stakes=Stakes(5 * CENT, 10 * CENT, limit=Limit.FIXED))]
    first, second, bots = new_db(), new_db(), shipped_bots()
    store(first, everything)
    store(second, everything[::-1])
    expected = sum("?" not in hand.seats[d.spot.seat].cards for hand in (*known, hidden) for d in decisions(hand))
    assert replay_bot(first, bots, limit=4).hands == 4
    assert replay_bot(first, bots).hands == 9
    assert replay_bot(first, bots) == (0, 0, {})
    with first.begin() as connection:  # The first release marked its advice with the bots' names alone.
        connection.execute(schema.bot_hands.update().values(bot=" ".join(bot.name for bot in bots.values())))
    assert (reports.coverage(first), len(reports.disagreements(first, Filters()))) == ((0, 13), 0)
    assert replay_bot(first, bots) == (13, expected, {})
    monkeypatch.setattr("theread.bot.replay.BATCH", 3)
    replay_bot(second, bots)
    assert rows(first) == rows(second)
    assert all(
        sum(option[2] for option in json.loads(row.options)) == pytest.approx(1, abs=0.01) for row in rows(first)
    )

    assert replay_bot(first, {game: bot.only(["rules"]) for game, bot in bots.items()}).hands == 13
    assert reports.coverage(first) == (0, 13)
    withdraw(first, 1)
    assert reports.coverage(first) == (0, 0)


def test_the_reports_count_what_the_bot_said_and_leave_simulated_hands_out(db):
    real = [made_hand(number) for number in range(16)]
    store(db, [*real, made_hand(40, site="Simulated", simulated=True)])
    replay_bot(db, shipped_bots())
    said = [(hand, advice) for hand in real for advice in advise(SeatedBot(shipped_bots()["holdem"]), hand)]
    for by in ("street", "position", "player"):
        table = reports.agreement(db, Filters(), by)
        assert (table["decisions"].sum(), table["agreed"].sum()) == (len(said), sum(a.agrees for _, a in said))
    assert set(table["player"]) == {"Ann", "Ben", "Cy", "Di"}
    assert reports.overall(table)["baseline"] == pytest.approx(
        sum(a.played in ("fold", "check") for _, a in said) / len(said)
    )
    listed = reports.disagreements(db, Filters())
    assert list(listed["ev_difference_bb"]) == sorted(listed["ev_difference_bb"], reverse=True)
    assert 0 < table["bot_right"].sum() <= sum(not a.agrees for _, a in said) - table["player_right"].sum()
    same = 0
    for row in listed.head(5).itertuples():
        advice, cost = reports.advice_at(db, row.hand, row.index)
        assert (advice.agrees, round(cost, 3)) == (False, row.ev_difference_bb)
        hand = load_hand(db, row.hand)
        rake = rake_against(db, players_of(hand)[0])
        (valued,) = (
            each for each in valued_decisions(hand, LearnedModel(), rake, [advice.seat]) if each.place == row.index
        )
        grade = valued.values.grade(valued.chosen)
        assert (cost <= grade.loss + 1e-9, grade.correct, row.pot_bb) == (True, False, valued.situation.spot.pot)
        same += cost == pytest.approx(grade.loss)  # It is, wherever the bot's own move is fine.
    assert same
    assert len(reports.agreement(db, Filters(site="Simulated"), "street"))
    assert reports.disagreements(db, Filters(site="Nowhere")).empty
