"""Chairs at the project's own table, playing deals. Matches and the hold'em bot's training both sit here."""

from collections.abc import Sequence
from typing import NamedTuple

from theread.bot.deals import BIG_BLIND, Deals, count_luck, hand_of, open_table, pay_out
from theread.bot.play import Chair, Play, Turn
from theread.engine.combos import cards_of
from theread.engine.draws import branch
from theread.engine.ranks import ranker_for
from theread.poker import cards
from theread.poker.games import GAMES
from theread.poker.hand import Action


class Played(NamedTuple):
    play: Play
    result: float  # The first player won so many big blinds, with the luck of the board taken out.


class Sitting:
    """The first player takes each seat in turn, and the others follow clockwise."""

    def __init__(self, game: str, chairs: Sequence[Sequence[Chair]], stack: int) -> None:
        """``chairs`` is by [the first player's seat, player]."""
        self._chairs, self._stack, self._ranker, seats = chairs, stack, ranker_for(GAMES[game]), len(chairs)
        self._opening = Play(hand_of(game, open_table(game, [stack] * seats), [""] * seats, [0] * seats, stack))
        self._counts = self._opening.state.counts[:seats].copy()  # They are by player.

    def play_hand(self, deals: Deals, index: int, hero: int) -> Played:
        """Play to the end of the betting."""
        play, seats = self._opening.copy(), len(self._chairs)
        table, state, players = play.table, play.state, [(seat - hero) % seats for seat in range(seats)]
        holes, boards, seed = deals.holes[index].tolist(), deals.boards[index].tolist(), int(deals.seeds[index])
        state.counts[:seats], chairs = self._counts[players], [self._chairs[hero][player] for player in players]
        for seat, chair in enumerate(chairs):
            chair.sit(seat, holes[seat])
        while not table.betting_over:
            if not table.pending:
                count_luck(self._ranker, deals, index, state)
                play.apply(next_cards(play, boards))
            seat = table.pending[0]
            turn = Turn(play, holes[seat], deals.strengths[index, seat, table.street], branch(seed, state.steps))
            amount = chairs[seat].choose(turn)
            for chair in chairs:
                chair.watch(play, amount)
            play.take(amount)
        self._counts[players] = state.counts[:seats]
        pay_out(self._ranker, deals.holes[index], boards[table.street], state, deals.odds[index, table.street])
        shown = [hole * (table.live > 1 and not folded) for hole, folded in zip(holes, table.folded, strict=True)]
        nets = ((state.stacks[:seats] - self._stack) / BIG_BLIND).tolist()
        for chair, net in zip(chairs, nets, strict=True):
            chair.look_back(play, shown, net)
        return Played(play, nets[hero] - float(state.luck[hero]) / BIG_BLIND)


def next_cards(play: Play, boards: Sequence[int]) -> Action:
    street = play.table.street
    return Action("board", 0, 0, play.table.boards[0] + cards.spell(cards_of(boards[street + 1] ^ boards[street])))
