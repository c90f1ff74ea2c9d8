"""What the bot would do at the decisions of a recorded hand, knowing only what the actor knew."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from theread.bot.play import Play
from theread.bot.records import ACTIONS, CALL, CORRECTION, FOLD, ILLEGAL, OPEN_LIMP, Q_NET, RULES, Working
from theread.bot.seated import SeatedBot
from theread.bot.settings import KINDS, LIMITS, MOST_SEATS
from theread.engine.combos import card_mask
from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import BOARD_CARDS, DECISIONS, Action, Hand
from theread.poker.table import Table

_LEAST_MISS = 0.2  # An open limp, or a hand just outside the share, is still charged this much.


class ScoredAction(NamedTuple):
    """A legal action. Scores are big blinds gained over folding, or None where a layer did not answer."""

    action: str  # "fold", "check", "call", "bet" or "raise"
    to: float  # This is the call, or the total of a bet or raise, in big blinds.
    probability: float
    rules: float | None
    q_net: float | None
    correction: float | None  # This is what the correction adds.
    score: float
    ruled_out: str | None  # Given a reason, the score is capped below the choice's.


class Advice(NamedTuple):
    decision: int
    seat: int
    street: int
    played: str
    options: list[ScoredAction]
    choice: int  # This option has the best score.
    nearest: int  # This option is the most like what was played.
    ev_difference: float  # The choice scores so many big blinds above what was played.
    pot: float
    equity: float  # It is against the ranges that the rules layer gives everyone still in.
    kind: str  # The bot used its settings for this kind of opponent.

    @property
    def agrees(self) -> bool:
        """Say whether they agree to fold, to check or call, or to bet or raise, whatever the size."""
        return self.options[self.choice].action == self.played


def plays(hand: Hand) -> bool:
    return LIMITS.get(hand.game) is hand.limit and len(hand.seats) <= MOST_SEATS[hand.game] and hand.big_blind > 0


def advise(seated: SeatedBot, hand: Hand) -> Iterator[Advice]:
    """Advise at each decision with known cards and one board, in a hand that the bot `plays`. It knows no one."""
    play = Play(hand)
    table, holes = play.table, [cards.known(seat.cards) for seat in hand.seats]
    for action in hand.actions[len(table.actions) :]:
        if action.kind in DECISIONS:
            hole = holes[action.seat]
            known = len({*hole, *play.board}) == GAMES[hand.game].hole_cards + BOARD_CARDS[table.street]
            if known and len(table.boards) == 1 and table.live > 1 and table.pot:
                play.turn_to(action.seat)
                seated.decide(play, card_mask(hole), 0.0)
                yield _advice(play.state.steps, action, table, hand.big_blind, seated)
        play.apply(action)


def _advice(index: int, action: Action, table: Table, big_blind: int, seated: SeatedBot) -> Advice:
    working, kind = seated.working, KINDS[seated.working.kind]
    weight = float(working.trust) * seated.bot.params[seated.bot.game][kind]["correction_weight"]
    corrections = working.correction.tolist()
    amounts, ran, pot = working.amounts.tolist(), working.ran.tolist(), float(working.pot) / big_blind
    legal = [slot for slot in range(ACTIONS) if amounts[slot] != ILLEGAL]
    scores, rules, q = working.scores.tolist(), working.rules.tolist(), working.q.tolist()
    folding = scores[FOLD] if FOLD in legal else 0.0  # The correction moves a fold's score too.
    owed, bet = table.to_call(action.seat), table.bets[action.seat]
    names = ("fold", "call" if owed else "check", "raise" if table.top else "bet")
    options = [
        ScoredAction(
            names[min(slot, 2)],
            max(amounts[slot] + bet * (slot > CALL), 0) / big_blind,
            float(working.probabilities[slot]),
            rules[slot] * pot if ran[RULES] else None,
            q[slot] * pot if ran[Q_NET] else None,
            (weight * corrections[slot] - folding) * pot if ran[CORRECTION] else None,
            (scores[slot] - folding) * pot,
            _why_not(working, slot),
        )
        for slot in legal
    ]
    choice = max((place for place, o in enumerate(options) if not o.ruled_out), key=lambda place: options[place].score)
    for place, slot in enumerate(legal):
        if options[place].ruled_out:
            charge = seated.bot.params["entry"]["charge"] * _miss(working, slot) * amounts[slot] / big_blind
            options[place] = options[place]._replace(score=min(options[place].score, options[choice].score - charge))
    played = names[0 if action.kind == "fold" else 1 if action.kind in ("check", "call") else 2]
    alike = [place for place, option in enumerate(options) if option.action == played] or [legal.index(CALL)]
    nearest = min(alike, key=lambda place: abs(log((max(amounts[legal[place]], 0) + 1) / (action.amount + 1))))
    difference = options[choice].score - (0.0 if played == "fold" else options[nearest].score)
    return Advice(
        index, action.seat, table.street, played, options, choice, nearest, max(difference, 0.0), pot,
        float(working.equity), kind,
    )  # fmt: skip


def _share(working: Working, slot: int) -> float:
    return working.calling if slot == CALL else working.raising


def _miss(working: Working, slot: int) -> float:
    """Say how far the hand lies outside the share that may take this action, up to 1."""
    return max(1 - _share(working, slot) / float(working.place), _LEAST_MISS)


def _why_not(working: Working, slot: int) -> str | None:
    if not working.ruled_out[slot]:
        return None
    if working.ruled_out[slot] == OPEN_LIMP:
        return "it never open-limps"
    verb, share = "calls" if slot == CALL else "raises", _share(working, slot)
    return f"here it {verb} only with the best {share:.1%} of starting hands, and this one ranks at {working.place:.1%}"
