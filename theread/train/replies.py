"""How often a bet takes the pot at once."""

from theread.equity.combos import COMBO_MASKS
from theread.poker.view import Decision, spot_at
from theread.ranges.learned.actions import FOLD
from theread.train.river import Responder
from theread.train.situation import Situation, after_bet


def fold_chance(situation: Situation, model: Responder, amount: float) -> float:
    """That all the opponents fold, each taken on its own, to a bet that adds ``amount`` to the pot."""
    table, decision = after_bet(situation.table, situation.spot, amount, situation.big_blind)
    line, chance, free = [*situation.line, decision], 1.0, COMBO_MASKS & situation.gone == 0
    while (seat := table.actor) is not None:
        spot = spot_at(table, seat, situation.names[seat], situation.big_blind)
        weights = situation.ranges[seat] * free
        chance *= weights @ model.policy(line, spot, situation.players[seat]).chances[:, FOLD] / weights.sum()
        line.append(Decision(spot, "fold", 0.0, False, len(table.actions)))
        table.fold(seat)
    return float(chance) * (table.live == 1)
