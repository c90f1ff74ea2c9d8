"""What the bot would do at the decisions of a recorded hand, knowing only what the actor knew."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from theread.bot.play import Play
from theread.bot.records import ACTIONS, CALL, CORRECTION, FOLD, ILLEGAL, Q_NET, RULES, Working
from theread.bot.seated import SeatedBot
from theread.bot.settings import LIMITS, MOST_SEATS
from theread.engine.combos import card_mask
from theread.grading.situation import NoValueError, situation_at
from theread.grading.values import action_values, added_by
from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import BOARD_CARDS, DECISIONS, Action, Hand
from theread.poker.view import decisions
from theread.ranges.learned.model import LearnedModel
from theread.solver.tree import Rake
from theread.tournaments.standing import Standing


class ScoredAction(NamedTuple):
    """A legal action. Scores are big blinds gained over folding, or None where a layer has no say."""

    action: str  # "fold", "check", "call", "bet" or "raise"
    to: float  # This is the call, or the total of a bet or raise, in big blinds.
    probability: float
    rules: float | None
    q_net: float | None
    correction: float | None  # This is what the correction adds.
    score: float


class Advice(NamedTuple):
    decision: int
    seat: int
    street: int
    played: str
    options: list[ScoredAction]
    choice: int  # This is the likeliest option of the likeliest kind.
    nearest: int | None  # This option is the most like what was played, if the bot has one of that kind.
    pot: float

    @property
    def agrees(self) -> bool:
        """Say whether they agree to fold, to check or call, or to bet or raise, whatever the size."""
        return self.options[self.choice].action == self.played

    @property
    def score_gap(self) -> float:
        """Give what the bot's own scores say that its choice gains over what was played."""
        return self.options[self.choice].score - (0.0 if self.nearest is None else self.options[self.nearest].score)


def plays(hand: Hand) -> bool:
    return LIMITS.get(hand.game) is hand.limit and len(hand.seats) <= MOST_SEATS[hand.game] and hand.big_blind > 0


def advise(seated: SeatedBot, hand: Hand, only: int | None = None) -> Iterator[Advice]:
    """Advise at each decision with known cards and one board, in a hand that the bot `plays`. It knows no one."""
    play = Play(hand)
    table, holes = play.table, [cards.known(seat.cards) for seat in hand.seats]
    for action in hand.actions[len(table.actions) :]:
        if action.kind in DECISIONS and only in (None, play.state.steps):
            hole = holes[action.seat]
            known = len({*hole, *play.board}) == GAMES[hand.game].hole_cards + BOARD_CARDS[table.street]
            if known and len(table.boards) == 1 and table.live > 1 and table.pot:
                play.turn_to(action.seat)
                seated.decide(play, card_mask(hole), 0.0)
                yield _advice(play, action, seated.working)
        play.apply(action)


def cost_of(hand: Hand, advice: Advice, model: LearnedModel, rake: Rake, standing: Standing | None) -> float | None:
    """Give what the play lost by the grader's count, less what the bot's move would have lost.

    It is below 0 where the bot is the one that errs, and None where the grader has no value. A move that is graded as
    fine or unclear loses nothing here.
    """
    made, choice = decisions(hand), advice.options[advice.choice]
    try:
        situation = situation_at(hand, advice.decision, model, rake, decisions=made, standing=standing)
        spot, played = situation.spot, action_values(situation, model, added_by(made[advice.decision]))
        assert played.chosen
        if choice.action in ("bet", "raise"):  # Its own size must be in the tree.
            sized = action_values(situation, model, min(choice.to - spot.bet, spot.effective_stack))
            assert sized.chosen
            instead = sized.grade(sized.chosen)
        else:
            instead = played.grade(played.of_kind("fold" if choice.action == "fold" else "call"))
    except (NoValueError, KeyError):
        return None
    grade = played.grade(played.chosen)
    return grade.loss * (not grade.correct) - instead.loss * (not instead.correct)


def _advice(play: Play, action: Action, working: Working) -> Advice:
    table, blind = play.table, play.hand.big_blind
    weight, corrections = float(working.trust * working.correction_weight), working.correction.tolist()
    amounts, ran, pot = working.amounts.tolist(), working.ran.tolist(), float(working.pot) / blind
    legal = [slot for slot in range(ACTIONS) if amounts[slot] != ILLEGAL]
    scores, rules, q = working.scores.tolist(), working.rules.tolist(), working.q.tolist()
    folding = scores[FOLD] if FOLD in legal else 0.0  # The correction moves a fold's score too.
    owed, bet = table.to_call(action.seat), table.bets[action.seat]
    names = ("fold", "call" if owed else "check", "raise" if table.top else "bet")
    options = [
        ScoredAction(
            names[min(slot, 2)],
            max(amounts[slot] + bet * (slot > CALL), 0) / blind,
            float(working.probabilities[slot]),
            rules[slot] * pot if ran[RULES] else None,
            q[slot] * pot if ran[Q_NET] and working.q_weight else None,
            (weight * corrections[slot] - folding) * pot if ran[CORRECTION] and weight else None,
            (scores[slot] - folding) * pot,
        )
        for slot in legal
    ]
    kind = max(names, key=lambda name: sum(option.probability for option in options if option.action == name))
    choice = max(range(len(options)), key=lambda place: (options[place].action == kind, options[place].probability))
    played = names[0 if action.kind == "fold" else 1 if action.kind in ("check", "call") else 2]
    alike = [place for place, option in enumerate(options) if option.action == played]
    nearest = min(alike, key=lambda at: abs(log((max(amounts[legal[at]], 0) + 1) / (action.amount + 1))), default=None)
    return Advice(int(play.state.steps), action.seat, table.street, played, options, choice, nearest, table.pot / blind)
