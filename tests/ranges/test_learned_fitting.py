"""Planted players, whose rules the network has never seen, play heads-up; fits must find those rules."""

import random
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

import numpy as np
import pytest

from tests.ranges.hands import play, recorded, seated
from theread.engine.combos import CLASS_OF, combo_index, unblocked
from theread.equity.preflop import class_equities
from theread.intervals import Estimate
from theread.poker import cards, ranking, view
from theread.poker.games import HOLDEM
from theread.poker.hand import Action
from theread.ranges.learned import tallies
from theread.ranges.learned.adaptation import adapt, retrain, seat_bits, top_up
from theread.ranges.learned.changes import latest_change
from theread.ranges.learned.corpus import HELD_OUT, corpus_of, hand_mark
from theread.ranges.learned.fit import Fit
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.network import RIVAL, SETTING, STYLE
from theread.ranges.learned.spots import FOLD, SITUATIONS
from theread.ranges.model import players_of
from theread.ranges.showdowns import bits, coverage, labels, last_reads

BETTER_THAN = (class_equities()[CLASS_OF][None] < class_equities()[CLASS_OF][:, None]).mean(axis=1)
SHIPPED = LearnedModel()


def planted(number, name, opens, rng):
    """The button opens its best hands, and bets the river with a pair in its hand or to the board. The big blind calls.

    Only the winner of the showdown shows.
    """
    deck = rng.sample(cards.NAMES, 9)
    holes, board, table = [deck[0] + deck[1], deck[2] + deck[3]], "".join(deck[4:]), seated([100, 100])
    if BETTER_THAN[combo_index(*cards.known(holes[1]))] + rng.gauss(0, 0.05) < 1 - opens:
        table.fold(1)
    else:
        table.raise_to(1, 3 * table.top)
        table.check_or_call(0)
    for size in (6, 8, 10) if table.live > 1 else ():
        table.deal(board[:size])
        table.check_or_call(0)
        paired = holes[1][0] == holes[1][2] or holes[1][0] in board or holes[1][2] in board
        if size == 10 and rng.random() < (0.9 if paired else 0.1):
            table.raise_to(1, table.pot)
        table.check_or_call(table.actor)
    ranks = [ranking.high(HOLDEM, cards.known(hole), cards.known(board)) for hole in holes]
    hand = recorded(table, [100, 100], dict(enumerate(holes)))
    seats = tuple(
        seat._replace(name=name, anonymous=not place, won=int(table.live > 1 and ranks[place] == max(ranks)))
        for place, seat in enumerate(hand.seats)
    )
    return replace(hand, seats=seats, site="Test", number=f"{number}", key=f"{name}/{number}", showdown=table.live > 1)


def as_recorded(hand):
    return replace(hand, seats=tuple(seat if seat.won else seat._replace(cards="????") for seat in hand.seats))


def hands_of(name, count, opens):
    rng = random.Random(name)
    return [planted(number, name, opens, rng) for number in range(count)]


@cache
def room():
    crowd = [hand for number in range(12) for hand in hands_of(f"regular {number}", 150, 0.6)]
    return [*map(as_recorded, crowd + hands_of("nit", 1200, 0.2) + hands_of("loose", 1200, 0.95))]


@cache
def adapted():
    return adapt(room())


def opens(model, name, day=""):
    hand = replace(hands_of(name, 1, 1)[0], played_at=day and f"{day}T12:00:00")
    return 1 - model.policy([], view.decisions(hand)[0].spot, players_of(hand)[1]).probabilities[:, FOLD]


def test_planted_players_are_recovered_from_hands_that_mostly_show_nothing():
    model = LearnedModel(adapted().fit)
    assert adapted().adopted
    assert adapted().gain.low > 0
    assert opens(model, "nit").mean() == pytest.approx(0.2, abs=0.04)
    assert opens(model, "loose").mean() == pytest.approx(0.95, abs=0.04)
    assert opens(model, "nit")[BETTER_THAN > 0.9].mean() > 0.8
    reads = [read for hand in hands_of("nit", 2500, 0.2)[1200:] for read in last_reads(hand, model, [1])]
    assert np.mean([bits(read.weights, read.combo, read.decision.spot.board) for read in reads]) > 1.7


def test_few_hands_move_a_player_less_than_many():
    fits = (top_up(hands_of("folder", count, -1), adapted().fit, None).fit for count in (0, 3, 12, 100))
    stranger, *known = (opens(LearnedModel(fit), "folder").mean() for fit in fits)
    assert stranger > known[0] > known[1] > known[2] and known[0] > stranger / 2 > 2 * known[2]


def test_the_order_of_the_hands_changes_nothing():
    hands = room()[::10]
    assert adapt(hands).fit.to_json() == adapt(reversed(hands)).fit.to_json()


def test_a_fit_that_is_worse_than_its_start_is_not_adopted():
    held_out = [hand for hand in room() if 16 * hand_mark(hand) >= HELD_OUT]
    outcome = adapt(held_out + room()[::200], adapted().fit)
    assert outcome.gain.high < 0 and not outcome.adopted
    unclear = replace(outcome, gain=Estimate(-0.1, -0.3, 0.1, 40))
    assert unclear.adopted and not replace(unclear, trained=True).adopted
    assert not adapt([]).adopted


def test_simulated_hands_leave_real_players_alone():
    real = room()[::10]
    fit, mixed = adapt(real).fit, adapt(real + [replace(h, simulated=True) for h in hands_of("nit", 100, 1)]).fit
    assert fit.players.items() < mixed.players.items()
    assert fit.pools.items() < mixed.pools.items()


def dated(hands, first_day):
    """Play 50 of them a day."""
    days = (date(2025, 1, 1) + timedelta(first_day + number // 50) for number in range(len(hands)))
    return [
        replace(as_recorded(hand), key=f"{hand.key}/{first_day}", played_at=f"{day}T12:00:00")
        for hand, day in zip(hands, days, strict=True)
    ]


def habits(fit, name):
    return fit.own_habits(players_of(hands_of(name, 1, 1)[0])[1])


@cache
def turning():
    """For 30 days one player opens a quarter of their hands, and from January 31 for 8 days nearly all."""
    return dated(hands_of("turner", 1500, 0.25), 0) + dated(hands_of("steady", 1500, 0.5), 0), dated(
        hands_of("turner", 400, 0.9), 30
    )


def test_a_player_who_has_changed_is_read_as_they_played_on_the_day_and_a_steady_one_shows_no_change():
    fit = turned(2)
    change = habits(fit, "turner").change
    assert "2025-01-30" <= change.day <= "2025-02-01" and change.habit == "plays"
    assert (change.before, change.after) == pytest.approx((0.25, 0.9), abs=0.05)
    model = LearnedModel(Fit.from_json(fit.to_json(), None, None))
    for day, share in (("", 0.9), ("2025-01-20", 0.25), ("2025-02-03", 0.9)):
        assert opens(model, "turner", day).mean() == pytest.approx(share, abs=0.07)
    assert habits(fit, "steady").change is None
    assert not any(own.change for own in adapted().fit.players.values())


@cache
def turned(parts):
    """Fit the first part of `turning`, or both."""
    return adapt([hand for part in turning()[:parts] for hand in part]).fit


def topped_up(fit, known, *batches):
    for batch in batches:
        known = [*known, *batch]
        fit = top_up(batch, fit, lambda players, known=known: known).fit
    return fit


def assert_turned(fit):
    change = habits(fit, "turner").change
    assert "2025-01-30" <= change.day <= "2025-02-01"
    assert (change.before, change.after) == pytest.approx((0.25, 0.9), abs=0.1)
    for day, share in (("2025-01-20", 0.25), ("", 0.9)):
        assert opens(LearnedModel(fit), "turner", day).mean() == pytest.approx(share, abs=0.12)


def test_a_change_is_found_in_hands_that_are_added_a_few_at_a_time():
    earlier, later = turning()
    assert_turned(topped_up(turned(1), earlier, *(later[first : first + 10] for first in range(0, 400, 10))))


@pytest.mark.parametrize("time", ["", "2001-01-01T00:00:00", "9999-01-01T00:00:00"])
def test_hands_with_no_date_or_a_wild_one_do_not_hide_a_change(time):
    earlier, later = turning()
    odd = [replace(hand, played_at=time) for hand in dated(hands_of("turner", 3, 0.25), 99)]
    assert_turned(adapt(earlier + odd + later).fit)
    assert_turned(topped_up(adapt(earlier + odd).fit, earlier + odd, later))
    for batches in ([odd, later], [odd + later]):
        assert_turned(topped_up(turned(1), earlier, *batches))


@pytest.mark.parametrize("count", range(1000, 1040, 10))
def test_a_change_inside_a_block_is_one_change(count):
    assert_turned(adapt(turning()[0][1500 - count :] + turning()[1][:200]).fit)


def test_older_hands_that_come_after_a_change_count_as_how_they_played_then():
    older = dated(hands_of("turner", 300, 0.25), -20)
    before, after = (
        habits(turned(2), "turner"),
        habits(topped_up(turned(2), [*turning()[0], *turning()[1]], older), "turner"),
    )
    assert after.earlier.evidence[1] - before.earlier.evidence[1] == pytest.approx(270, abs=20)
    assert 0 <= after.evidence[1] - before.evidence[1] < 10


def test_a_move_to_another_kind_of_table_is_not_a_change_in_the_player():
    """They open 15% early and 45% on the button, and go from mostly the one seat to mostly the other."""
    rng, blocks = np.random.default_rng(0), np.zeros((40, tallies.CELLS))
    for number, moves in enumerate(tallies.moves_of(blocks)):
        for situation, rate, chances in ((0, 0.15, 90 - 80 * (number > 19)), (1, 0.45, 10 + 80 * (number > 19))):
            moves[situation, 0] = rng.multinomial(chances, [1 - rate, 0, rate])
    assert blocks.sum() == 4000 and latest_change(blocks, [""] * 40) is None


def test_adding_hands_counts_the_same_as_fitting_them_all_and_the_counts_are_the_hands_own():
    hands = room()[::6]
    whole, added = adapt(hands).fit, top_up(hands[1::2], adapt(hands[::2]).fit, None).fit
    assert {who: own.tally for who, own in whole.players.items()} == {
        who: own.tally for who, own in added.players.items()
    }
    kept = [hand for hand in hands if hand.seats[1].name == "nit" and 16 * hand_mark(hand) < HELD_OUT]
    evidence = dict(zip(SITUATIONS, LearnedModel(added).evidence(players_of(kept[0])[1])[0], strict=True))
    assert evidence["unraised, late"] == len(kept)
    assert evidence["river, initiative"] == sum(hand.showdown for hand in kept)
    assert evidence["facing a raise"] == 0


def test_the_network_learns_whom_the_player_faces():
    """A nameless big blind folds to 80% of the opens of those who open little, and to 20% of the others'."""
    pytest.importorskip("torch")
    rng = random.Random(0)

    def duel(name, number, opens, folds):
        script = "f" if rng.random() > opens else "3 f" if rng.random() < folds else "3 100 f"
        hand = play(script, stacks=[100, 100])
        seats = hand.seats[0]._replace(anonymous=True), hand.seats[1]._replace(name=name)
        return replace(hand, seats=seats, site="Test", number=f"{number}", key=f"{name}/{number}")

    kinds = {"nit": (0.3, 0.8), "loose": (0.9, 0.2)}
    hands = [duel(f"{kind} {n % 4}", n, *rates) for kind, rates in kinds.items() for n in range(600)]
    model = LearnedModel(retrain(hands, None).fit)
    for kind, (_, folds) in kinds.items():
        (opened, answer), players = view.decisions(hand := duel(f"{kind} 0", 0, 1, 1)), players_of(hand)
        found = model.policy([opened], answer.spot, players[0], players).probabilities[:, FOLD]
        assert np.array_equal(found, model.likelihoods([opened, answer], players)[1])
        assert found.mean() == pytest.approx(folds, abs=0.15)


def test_a_voluntary_show_is_no_label_but_a_heros_cards_are():
    hand = play("f f 3 f f f", {4: "7s2d", 5: "AsKs"})
    hand = replace(hand, actions=(*hand.actions, Action("show", 4, 0, "7s2d"), Action("show", 5, 0, "AsKs")))
    assert labels(hand) == {}
    assert list(labels(replace(hand, seats=(*hand.seats[:5], hand.seats[5]._replace(hero=True))))) == [5]


def brute_force(hand, seat):
    """Give log2 of the probability of a seat's actions, averaged over the holdings that fit the record."""
    decisions, board = view.decisions(hand), cards.known("".join(hand.boards))
    joint = SHIPPED.likelihoods(decisions, players_of(hand))[[d.spot.seat == seat for d in decisions]].prod(axis=0)
    own, other = (cards.known(hand.seats[place].cards) for place in (seat, 1 - seat))
    if own:
        return np.log2(joint[combo_index(*own)])
    fits = unblocked((*board, *other))
    if other:
        best = ranking.high(HOLDEM, other, board)
        for a in set(range(52)) - {*board, *other}:
            for b in set(range(a)) - {*board, *other}:
                fits[combo_index(a, b)] = ranking.high(HOLDEM, (a, b), board) < best
    return np.log2(joint[fits].mean())


def test_the_marginal_likelihood_sums_a_mucked_loser_over_the_holdings_that_lose():
    for hand in room()[:12]:
        with corpus_of([hand]) as corpus:
            expected = [brute_force(hand, seat) for seat in corpus.acted()]
            assert seat_bits(Fit(), corpus, corpus.acted()) == pytest.approx(expected, abs=1e-3)


def test_hidden_losers_do_not_make_a_range_lean_strong():
    model, fresh = LearnedModel(adapted().fit), hands_of("loose", 2000, 0.95)[1200:]
    reads = [read for hand in fresh for read in last_reads(hand, model, [1])]
    assert 0.86 < np.mean([coverage(read.weights, read.combo) for read in reads]) < 0.95
    assert np.mean([read.weights @ BETTER_THAN - BETTER_THAN[read.combo] for read in reads]) == pytest.approx(
        0, abs=0.03
    )


def test_torch_and_numba_agree():
    torch = pytest.importorskip("torch")
    from tests.ranges.test_learned import random_hands
    from theread.ranges.learned.torch_network import load

    # Torch has no floor under its probabilities, so only lines that are far above the floor can be compared closely.
    dealt = [replace(hand, number=str(number)) for number, (_, hand, _) in enumerate(random_hands(40, 7))]
    with corpus_of(dealt + room()[:60]) as corpus:
        seats, ours = corpus.take(corpus.acted()), np.log(2) * seat_bits(Fit(), corpus, corpus.acted())
    who, net = torch.zeros(len(seats.rows), SETTING + STYLE + RIVAL), load(SHIPPED.fit.network).eval()
    tally = tallies.unpack(adapted().fit.own_habits(players_of(hands_of("nit", 1, 1)[0])[1]).tally)[None]
    inputs = tallies.style_inputs(tally, SHIPPED.fit.network.layers["usual"].astype(np.float32))
    assert net.styles(torch.from_numpy(inputs)).detach().numpy() == pytest.approx(
        SHIPPED.fit.network.styles(tally), abs=1e-4
    )
    theirs = net.log_likelihoods(seats, who, 2000, np.random.default_rng(0)).detach().numpy()
    likely = theirs > -3
    assert likely.sum() > 80
    assert ours[likely] == pytest.approx(theirs[likely], abs=0.02)


def test_training_from_nothing_learns_the_planted_rules_from_winners_cards_alone():
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    outcome = retrain(room()[:700], None)
    model = LearnedModel(outcome.fit)
    reads = [read for hand in hands_of("fresh", 400, 0.6) for read in last_reads(hand, model, [1])]
    assert outcome.adopted
    assert np.mean([bits(read.weights, read.combo, read.decision.spot.board) for read in reads]) > 0.6
    assert sum(map(model.has_seen, room()[:700])) == pytest.approx(630, abs=30)


def test_knowing_the_rival_does_not_tell_the_network_that_they_will_get_to_act():
    """The big blind acts only when the button opens, which it does half the time whoever is there."""
    pytest.importorskip("torch")
    hands = [
        replace(hand, seats=(hand.seats[0]._replace(name="blind", anonymous=False), hand.seats[1]))
        for hand in map(as_recorded, hands_of("button", 700, 0.5))
    ]
    model, players = LearnedModel(replace(retrain(hands, None).fit, pools={})), players_of(hands[0])
    known, unknown = (
        model.policy([], view.decisions(hands[0])[0].spot, players[1], table).probabilities[:, FOLD].mean()
        for table in (players, ())
    )
    assert known == pytest.approx(unknown, abs=0.1)


def test_a_training_that_is_stopped_carries_on_to_the_same_weights(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from theread.ranges.learned import training

    def stop(done, total):
        if done == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "_SAVED_EVERY", 0)
    checkpoint, steps = tmp_path / "training.npz", []
    with corpus_of(room()[::10]) as corpus:

        def run(*arguments, seed=0):
            return training.Training(corpus, corpus.acted(), None, training.Recipe(passes=2, seed=seed)).run(*arguments)

        for seed, first_step in ((0, 5), (1, 1)):  # Another run's checkpoint is not taken up.
            with pytest.raises(KeyboardInterrupt):
                run(stop, checkpoint)
            steps.clear()
            assert run(lambda done, _: steps.append(done), checkpoint, seed=seed).digest == run(seed=seed).digest
            assert steps[0] == first_step and not checkpoint.exists()
