from pathlib import Path

import numpy as np
import pytest
import rtoml

from tests.made_hands import made_hand
from theread.bot.advice import advise
from theread.bot.clones import CLONES_PATH, Clone, clone_of, regulars
from theread.bot.deals import STACK, deal
from theread.bot.exploit import BestResponse
from theread.bot.holdem import self_play
from theread.bot.match import Match
from theread.bot.opponents import SEPARATE, Opponent, named_opponent
from theread.bot.play import Chair, Play, Turn
from theread.bot.records import ALL_IN, CALL, FOLD
from theread.bot.seated import SeatedBot
from theread.bot.sitting import Sitting
from theread.engine.combos import COMBO_MASKS, card_mask, unblocked
from theread.equity.exact import versus_each_combo
from theread.hands.importing import Found, hands_in
from theread.poker import cards, view
from theread.poker.unfinished import after_cards, after_move, new_hand
from theread.ranges.bayes import latest_ranges
from theread.ranges.learned.fit import Fit
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.network import shipped_network
from theread.ranges.learned.spots import decision_rows
from theread.ranges.model import STRONG_PLAYER

SENSE = Path(__file__).parents[1] / "grading" / "sense"


def played_to(line, stacks=(100, 100)):
    """The line has folds, calls, totals raised to, and the cards dealt."""
    hand = new_hand(list("ABCDEFGHI")[: len(stacks)], stacks, 0)
    for move in line.split():
        if move in "fc":
            hand = after_move(hand, "fold" if move == "f" else "call")
        else:
            hand = (
                after_cards(hand, cards.known(move)) if move[-1].isalpha() else after_move(hand, "raise", float(move))
            )
    play = Play(hand)
    for action in hand.actions[len(play.table.actions) :]:
        play.apply(action)
    return hand, play


def working_with(seated, play, hole):
    seated.decide(play, card_mask(cards.known(hole)), 0.0)
    return seated.working


def test_a_play_gives_the_range_model_the_same_rows_as_a_recorded_hand_does():
    for number in range(30):
        hand = made_hand(number, names=list("ABCDEFGHI")[: 2 + number % 8])
        play, expected = Play(hand), decision_rows(view.decisions(hand))
        for action in hand.actions[len(play.table.actions) :]:
            play.apply(action)
        assert play.rows[: len(expected)].view(np.float64) == pytest.approx(expected.view(np.float64))


@pytest.mark.parametrize("hole", ["AhKd", "9c8c", "QsQd"])
def test_a_river_shove_is_valued_as_the_range_model_and_exact_equity_have_it(holdem, hole):
    hand, play = played_to("2.5 c Kh7d2c c 3 c 9h c 8 c 3s c", (40, 40))
    model, strong, mine = LearnedModel(), [STRONG_PLAYER] * 2, cards.known(hole)
    theirs = latest_ranges(hand, model, players=strong)[0] * unblocked(mine)
    theirs, equities, pot, bet = theirs / theirs.sum(), versus_each_combo(mine, play.board), 27, 26.5
    *line, reply = view.decisions(after_move(after_move(hand, "raise", bet), "call"))
    folds = model.policy(line, reply.spot, STRONG_PLAYER).probabilities[:, FOLD]
    shove = theirs @ (folds * pot + (1 - folds) * (equities * (pot + 2 * bet) - bet))
    rules = working_with(SeatedBot(holdem), play, hole).rules
    assert pot * rules[[CALL, ALL_IN]] == pytest.approx([pot * theirs @ equities, shove], abs=0.01)


def test_a_bluff_can_win_a_side_pot_and_an_all_in_player_risks_only_what_they_have(holdem):
    line, seated = "2 c c Kh7d2c 12 c 9h 25 c 3s", SeatedBot(holdem)
    hand, play = played_to(line, (100, 100, 2))
    bluff = working_with(seated, play, "6c4d")  # It cannot beat the short stack, so it plays for the side pot alone.
    model, strong = LearnedModel(), [STRONG_PLAYER] * 3
    theirs = latest_ranges(hand, model, players=strong)[1] * unblocked(cards.known("6c4d"))
    *before, reply = view.decisions(after_move(after_move(hand, "raise", 61), "call"))
    folds = theirs @ model.policy(before, reply.spot, STRONG_PLAYER).probabilities[:, FOLD] / theirs.sum()
    assert 80 * bluff.rules[ALL_IN] == pytest.approx(folds * 74 - (1 - folds) * 61, abs=0.3)
    short, equal = (played_to("10 c c Kh7d2c", (100, 100, stack))[1] for stack in (11, 100))
    shoves = [working_with(seated, each, "QsJs").rules[ALL_IN] for each in (short, equal)]
    assert shoves[0] == pytest.approx(shoves[1], abs=0.5)


def test_many_holdings_at_once_get_what_each_gets_alone(holdem):
    _, play = played_to("c c c Kh7d2c 2", (100, 60, 100))
    seated, holes = SeatedBot(holdem), COMBO_MASKS[unblocked(play.board)][::97]
    together = seated.consider(play, holes)["probabilities"].copy()
    assert np.array_equal(
        together, [seated.consider(play, holes[[at]])["probabilities"][0].copy() for at in range(len(holes))]
    )


@pytest.mark.parametrize(
    ("seats", "line", "hole", "kind"),
    [
        (9, "", "AsAh", "raise"),
        (9, "", "Kd9c", "fold"),
        (6, "f f f", "7s6s", "raise"),
        (6, "2.5", "Kd9c", "fold"),
        (6, "f f f 2.5 f", "Kd9c", "call"),
        (6, "f f f 100 f", "Kd9c", "fold"),
        (6, "2.5 8 22", "AsJh", "fold"),
        (9, "c c c c", "AsAh", "raise"),
        (9, "3 c c c", "7s2h", "fold"),
    ],
)
def test_against_strangers_it_enters_a_pot_as_any_good_player_would(holdem, seats, line, hole, kind):
    shares = working_with(SeatedBot(holdem), played_to(line, [100] * seats)[1], hole).probabilities
    assert {"fold": shares[FOLD], "call": shares[CALL], "raise": shares[CALL + 1 :].sum()}[kind] > 0.8


def test_it_seldom_picks_a_move_that_good_players_agree_is_wrong(holdem):
    seated, wrong, path = SeatedBot(holdem), [], SENSE / "cash.phhs"
    for item, label in zip(hands_in(path), rtoml.load(path).values(), strict=True):
        assert isinstance(item, Found)
        if not label["_sound"]:
            wrong += [each.agrees for each in advise(seated, item.hand, len(view.decisions(item.hand)) - 1)]
    assert len(wrong) >= 20 and sum(wrong) <= 1


@pytest.mark.parametrize(("shift", "bluffs"), [(3.0, True), (-4.0, False)])
def test_it_learns_a_planted_habit_and_bluffs_only_the_player_who_folds(holdem, shift, bluffs):
    who, tilts = Fit().habits_of(STRONG_PLAYER)
    tilts = tilts.copy()
    tilts[7:, FOLD] = shift
    planted = clone_of(Fit(), (who, tilts))
    match = Match(holdem, Opponent("planted", lambda seed: planted), 1)
    list(match.play(200))
    river = played_to("2.5 c Kh7d2c c c 9h c c Qs c")[1]
    assert working_with(match.seated, river, "5c4d").probabilities[CALL] == pytest.approx(1 - bluffs, abs=0.1)


def test_it_gives_up_its_read_while_it_is_clearly_losing(holdem):
    seated, deals = SeatedBot(holdem), deal("holdem", 2, 60, 1)
    sitting = Sitting("holdem", [[seated, named_opponent(holdem, "folder").seat(1)]] * 2, STACK)
    played = [sitting.play_hand(deals, index, index % 2).play for index in range(60)]
    assert seated.thinking.nerve == pytest.approx(2 / 3)
    for _ in range(6):
        seated.look_back(played[-1], [0, 0], -100.0)
    assert seated.thinking.nerve == 0
    river = played_to("2.5 c Kh7d2c c c 9h c c Qs c")[1]
    stranger = working_with(SeatedBot(holdem), river, "5c4d")
    assert np.array_equal(working_with(seated, river, "5c4d").probabilities, stranger.probabilities)


@pytest.mark.parametrize(("hole", "calls"), [("AhKs", True), ("5c4d", False)])
def test_the_best_response_reads_the_bots_line_and_calls_only_with_the_odds(holdem, hole, calls):
    hand, _ = played_to("2.5 c Kh7d2c c c 9h c c Qs c 3.3")
    response, play, mask = BestResponse(SeatedBot(holdem), 0, 1), Play(hand), card_mask(cards.known(hole))
    response.sit(0, mask)
    for action in hand.actions[len(play.table.actions) :]:
        if action.kind != "board":
            response.watch(play, action.amount)
        play.apply(action)
    assert (response.choose(Turn(play, mask, None, 0)) == play.table.to_call(0)) <= calls
    assert calls <= (response.choose(Turn(play, mask, None, 0)) > 0)


@pytest.mark.parametrize("name", SEPARATE)
def test_each_separate_opponent_plays_without_a_fault_and_beats_one_who_only_folds(holdem, name):
    for seats, deals in ((2, 30), (9, 3)):
        match = Match(holdem, named_opponent(holdem, name), 1, seats, named_opponent(holdem, "caller"))
        list(match.play(deals))
        assert not match.opponent.faults
    match = Match(holdem, named_opponent(holdem, "folder"), 1, 2, named_opponent(holdem, name))
    list(match.play(60))
    assert np.mean(match.results) > 0


def test_training_meets_only_its_own_styles_and_clones():
    rng, apart = np.random.default_rng(1), {each.clone for each in regulars().values() if each.held_out}
    met: list[Chair] = [self_play._opponent((), 2, rng) for _ in range(1500)]
    clones = {chair for chair in met if isinstance(chair, Clone)}
    assert (len(apart), clones & apart, len(clones)) == (6, set(), len(regulars()) - 6)
    assert str(np.load(CLONES_PATH)["network"]) == shipped_network().digest
