"""The learned range model: P(class of action | holding, spot, line so far, player), run without torch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from theread.engine.arrays import Bools, Bytes, Floats, Ints, Weights
from theread.poker.hand import STREETS, Hand
from theread.poker.view import Decision, Spot
from theread.ranges.learned import forward
from theread.ranges.learned.corpus import hand_mark
from theread.ranges.learned.fit import AS_RIVAL, Fit
from theread.ranges.learned.spots import ALL_IN, CLASSES, SMALLEST, Encoded, encode, encode_next, raise_class
from theread.ranges.model import Player

_UNIFORM = np.full(1326, 1 / 1326)
_UNIFORM.flags.writeable = False
_EVERY_COMBO = np.arange(1326)[None]
_PLAYERS_CACHED = 50_000
_STRANGER = Player("", "", anonymous=True)
FEW_SHOWN = 200  # A move that the network met less often than this with the cards known is one that it hardly knows.
# A size of bet is like the sizes next to it. Every other class, all in too, is like itself alone.
_SIZED = (np.arange(CLASSES) >= SMALLEST) & (np.arange(CLASSES) < ALL_IN)
_ALIKE = np.eye(CLASSES) + (np.eye(CLASSES, k=1) + np.eye(CLASSES, k=-1)) * np.outer(_SIZED, _SIZED)


class ActionProbabilities(NamedTuple):
    """This is what a player does in a spot. From `policies`, each field has one more axis in front, by spot."""

    probabilities: Floats  # [combo, class]: rows sum to 1, illegal classes have 0, and blocked combos mean nothing.
    legal: Bools  # [class]
    amounts: Weights  # [class]: a typical action of the class adds so many big blinds, as in Decision.amount.


class LearnedModel:
    def __init__(self, fit: Fit | None = None) -> None:
        self.fit = fit or Fit()
        self.name = f"learned-{self.fit.digest}"
        self._parts: forward.Parts | None = None
        self._habits: dict[tuple[Player, bool], tuple[Floats, Floats, Floats]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A worker builds its own tables, which are far larger than the fit."""
        return self.__dict__ | {"_parts": None, "_habits": {}}

    def prior(self, player: Player) -> Weights:
        return _UNIFORM

    def likelihoods(self, decisions: Sequence[Decision], players: Sequence[Player]) -> Weights:
        encoded, actors = encode(decisions), [decision.spot.seat for decision in decisions]
        found = forward.likelihoods(
            *self._arguments(encoded, players, actors, encoded.rivals.tolist()), encoded.actions
        )
        for row, (spot, *_) in enumerate(decisions):
            if spot.street and len(spot.board) < spot.street + 2:  # An action on an unknown board cannot be read.
                found[row] = 1
        return found

    def policy(
        self, line: Sequence[Decision], spot: Spot, player: Player, table: Sequence[Player] = ()
    ) -> ActionProbabilities:
        """Answer for all 1,326 combos, in a real or imagined spot that follows the hand's decisions so far.

        ``table`` says who is in each seat. Without it, the player faces strangers.
        """
        probabilities, legal, amounts = self.policies([line], [spot], [player], _EVERY_COMBO, table)
        return ActionProbabilities(probabilities[0], legal[0], amounts[0])

    def policies(
        self,
        lines: Sequence[Sequence[Decision]],
        spots: Sequence[Spot],
        players: Sequence[Player],
        combos: Ints,
        table: Sequence[Player] = (),
    ) -> ActionProbabilities:
        """Answer for many spots, each with its line, its actor and its row of ``combos``, which may be of any width."""
        combos = np.array(combos, dtype=np.int64, order="C")
        if combos.ndim != 2 or len(combos) != len(spots) or ((combos < 0) | (combos >= 1326)).any():
            raise ValueError("give a row of combos, each from 0 to 1,325, for each spot")
        encoded = encode_next(lines, spots)
        rivals = [len(players) + (seat if table else 0) for seat in encoded.rivals.tolist()]
        everyone = [*players, *(table or [_STRANGER])]
        probabilities = forward.policies(*self._arguments(encoded, everyone, range(len(players)), rivals), combos)
        return ActionProbabilities(probabilities, encoded.amounts >= 0, np.maximum(encoded.amounts, 0))

    def support(self, street: int, action: int) -> int:
        """Say how many decisions of this class on this street the network was trained on."""
        return int(self.fit.network.support[street, action])

    def evidence(self, player: Player) -> tuple[Ints, Ints]:
        """Say how many decisions in each of SITUATIONS the fit has of this player, and of their pool."""
        return self.fit.own_habits(player).evidence, self.fit.pool_habits(player.pool).evidence

    def doubt(self, decisions: Sequence[Decision], seat: int) -> str | None:
        """Say so if the network hardly knows a move of this seat's, in that situation and at that depth."""
        own = [place for place, made in enumerate(decisions) if made.spot.seat == seat and made.action != "fold"]
        if self.fit.network.shown is None or not own:
            return None
        encoded = encode(decisions)
        alike = self.fit.network.shown[encoded.situations, encoded.depths] * _ALIKE[encoded.actions]
        count, place = min((int(alike[place].sum()), place) for place in own)
        if count >= FEW_SHOWN:
            return None
        spot, action, amount, all_in, _, _ = decisions[place]
        met = f"only {count:,} like it" if count else "none like it"
        blinds = f"{spot.bet + amount:,.1f}".removesuffix(".0")
        size = f" {'to' if action == 'raise' else 'of'} {blinds} big blind{'s' * (blinds != '1')}" * (amount > 0)
        when = f"on the {STREETS[spot.street]}" if spot.street else "before the flop"
        return (
            f"The {'all-in ' * all_in}{action}{size} {when} is a move that the model has hardly seen: it has met {met} "
            "with the cards known. Take this range as a guess."
        )

    def has_seen(self, hand: Hand) -> bool:
        """Say whether the network was trained on this hand, in which case it scores too well on it."""
        return bool(self.fit.network.has_seen(np.array([hand_mark(hand)]))[0])

    def _arguments(
        self, encoded: Encoded, players: Sequence[Player], actors: Sequence[int], rivals: Sequence[int]
    ) -> tuple[forward.Parts, Bytes, Ints, Bools, Floats, Floats]:
        """Each row's actor and rival are given by their places among the players."""
        self._parts = self._parts or forward.parts_of(self.fit.network)
        known = [self._look_up(player) for player in players]
        who = [part for own, other in zip(actors, rivals, strict=True) for part in (known[own][0], known[other][1])]
        tilts = [known[own][2][situation] for own, situation in zip(actors, encoded.situations.tolist(), strict=True)]
        rows = np.concatenate(who).reshape(len(actors), -1)
        return self._parts, encoded.inputs, encoded.boards, encoded.amounts >= 0, rows, np.array(tilts)

    def _look_up(self, player: Player) -> tuple[Floats, Floats, Floats]:
        """Give who the player is as the actor and as the rival, and their tilts."""
        own = self.fit.own_habits(player)
        if (found := self._habits.get(key := (player, own.on(player.day) is own))) is None:
            if len(self._habits) > _PLAYERS_CACHED:
                self._habits.clear()
            who, tilts = self.fit.habits_of(player)
            found = self._habits[key] = who, who[AS_RIVAL], tilts
        return found


def bet_class(spot: Spot, amount: float) -> int:
    """Give the class of a bet or raise that adds so many big blinds to the pot."""
    return raise_class(spot.street, amount, spot.to_call, spot.pot, spot.effective_stack)
