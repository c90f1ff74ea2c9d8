"""Evidence is what one hand tells of the holdings that a player plays and bets.

It is gathered from seeded samples of their stored hands and of their pool's, to estimate their α and their bets.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import Engine, select

from theread.audit.sample import BY_CARDS
from theread.engine.arrays import Ints, Weights
from theread.hands.filters import BY_PLAY, PLACE, Filters, Selection
from theread.hands.fits import learned_model
from theread.hands.listing import log_position
from theread.hands.people import model_player, names_of
from theread.hands.tables import Tables, among, every
from theread.opponents.alpha import OVERALL, Alpha, PlayedHand, estimate_alphas
from theread.opponents.bets import RIVER, Bet, Makeup, makeups
from theread.poker.bet_sizes import size_group
from theread.poker.games import HOLDEM
from theread.poker.hand import BOARD_CARDS, Hand
from theread.poker.statistics import VPIP, WTSD
from theread.poker.steps import BET
from theread.poker.view import Decision
from theread.ranges.bayes import seat_posteriors
from theread.ranges.boards import HOLDING_CLASSES, holding_classes
from theread.ranges.categories import CATEGORIES, CATEGORY_OF
from theread.ranges.classic import ClassicModel, alpha_key
from theread.ranges.learned.fit import Habits
from theread.ranges.model import RangeModel, is_bomb_pot
from theread.ranges.showdowns import labels, revealed
from theread.store import log
from theread.store.schema import hands, players

_SPOTS = {"open": "open", "limp": "limp", "call": "call", "call 3-bet": "call", "call 4-bet": "call"}
_PLAYED = f"taken & {VPIP} <> 0"
_MOST_PLAYED, _MOST_BET, _POOL_HANDS, _POOL_PLAYERS = 800, 600, 1200, 20  # These limit the samples.
# The model's faults can move what is inferred from unshown hands so far, in log odds. These are set by judgement.
FITTED_ERROR, UNFITTED_ERROR = 0.15, 0.3


class Evidence(NamedTuple):
    played: PlayedHand | None = None  # It is None unless they put money in by choice before the flop.
    bets: tuple[Bet, ...] = ()


class Alphas(NamedTuple):
    spots: dict[str, tuple[Alpha, Alpha]]  # Each has the player's, and then the pool's.
    pool_players: int


def hand_evidence(hand: Hand, seat: int, model: RangeModel) -> Evidence:
    """Read a hold'em hand with a model whose prior is the deal. Cards shown by choice count as unseen."""
    if is_bomb_pot(hand) or "?" in "".join(hand.boards) or not (history := seat_posteriors(hand, model, seat)):
        return Evidence()
    labelled = labels(hand)
    final, known = history[-1][1] * revealed(hand, seat, labelled), seat in labelled
    if not final.any():
        return Evidence()
    played, bets = None, []
    for decision, weights in history:
        spot, action = decision.spot, decision.action
        if not spot.street and played is None and action in ("call", "bet", "raise"):
            played = PlayedHand(
                _SPOTS.get(decision.line, "3-bet"),
                *_read_and_evidence(weights, final, CATEGORY_OF, len(CATEGORIES)),
                known,
            )
        elif action in ("bet", "raise") and spot.street and len(spot.board) == BOARD_CARDS[spot.street]:
            read, evidence = _read_and_evidence(weights, final, holding_classes(spot.board), len(HOLDING_CLASSES))
            bets.append(Bet(spot.street, size_group(decision), _price(decision), read, evidence, known))
    return Evidence(played, tuple(bets))


def player_alphas(db: Engine, filters: Filters) -> Alphas:
    """Set `filters.player` against the others who are most often met on that site under the same filters."""
    return _alphas(db, log_position(db), filters)


def player_makeups(db: Engine, filters: Filters, river: bool) -> list[Makeup]:
    """Give the makeups of their river bets, which are few and so have a sample of their own, or else of the others."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        streets = f"street = {RIVER}" if river else f"street > 0 AND street < {RIVER}"
        theirs = every(streets, f"action >= {BET}", among("player", selection.focus))
        betting = f"{PLACE} IN (SELECT {PLACE} FROM {selection.tables.steps} WHERE {theirs})"
        drawn = selection.draw(selection.theirs, _MOST_BET, _holdem(selection), betting)
    bets = [bet for evidence in _stored_evidence(db, drawn) for bet in evidence.bets if (bet.street == RIVER) == river]
    return makeups(bets, _model_error(db, filters))


def classic_model(db: Engine, player_ids: Sequence[int]) -> ClassicModel:
    """Give the classic model each of these players' own α, where they have played a hand."""
    alphas: dict[int | str, Weights] = {}
    for player in player_ids:
        if spots := player_alphas(db, Filters(player=player)).spots:
            own, _ = spots[OVERALL]
            with db.connect() as connection:
                alphas |= dict.fromkeys(connection.scalars(names_of(player)), own.alpha)
            alphas[alpha_key(model_player(db, player))] = own.alpha
    return ClassicModel(alphas=alphas)


def classic_model_for(db: Engine, hand_id: str) -> ClassicModel:
    """Give the classic model the α of everyone who saw the flop of this hand, or put money in by choice."""
    with db.connect() as connection:
        tables, refs = Tables(connection), connection.scalars(select(hands.c.ref).where(hands.c.id == hand_id))
        entered = every(among("ref", refs), f"{_PLAYED} OR chances & {WTSD} <> 0")
        playing = tables.column(f"SELECT DISTINCT player FROM {tables.seats} WHERE {entered} ORDER BY player")
    return classic_model(db, playing)


def fitted_habits(db: Engine, player: int) -> tuple[Habits, Habits]:
    """Give what the adopted fit learned of a player and of their pool. For a pool, both are its own."""
    who, fit = model_player(db, player), learned_model(db).fit
    pool = fit.pool_habits(who.pool)
    return pool if who.anonymous else fit.own_habits(who), pool


def by_outcome(filters: Filters) -> bool:
    """Say whether they pick hands by what was held or by what happened, which no estimate here allows for."""
    return any(getattr(filters, name) not in (None, "") for name in BY_PLAY + BY_CARDS)


def _read_and_evidence(then: Weights, final: Weights, group_of: Ints, groups: int) -> tuple[Weights, Weights]:
    """Give each group's share of a range, and the part of that share which is left at the end of the hand."""
    before, after = np.bincount(group_of, then, groups), np.bincount(group_of, final, groups)
    evidence = np.divide(after, before, out=np.zeros(groups), where=before > 0)
    return before / before.sum(), evidence / evidence.max()


def _price(decision: Decision) -> float:
    """Count no more of the bet than anyone can call."""
    spot = decision.spot
    amount = min(decision.amount, spot.effective_stack)
    more = amount - spot.to_call
    return more / ((spot.pot + amount + more) or 1.0)


@lru_cache(maxsize=32)
def _alphas(db: Engine, position: int, filters: Filters) -> Alphas:
    with db.connect() as connection:
        selection = Selection(connection, filters)
        names, theirs = selection.focus, f"(FROM {selection.theirs} WHERE {_holdem(selection)})"
        drawn = selection.draw(theirs, _MOST_PLAYED, _PLAYED)
        own_vpip = _vpips(selection, theirs, "0").get(0, 0.0)
        who = connection.execute(select(players).where(players.c.id == filters.player)).one()
    own = _played_hands(db, drawn)
    if not own:
        return Alphas({}, 0)
    pool = _pool(db, position, replace(filters, player=None, site=filters.site or who.site), who.simulated)
    others = {player: found for player, found in pool.items() if player not in names}
    vpips = own_vpip, sum(vpip for vpip, _ in others.values()) / max(len(others), 1)
    played = [sample for _, sample in others.values()]
    return Alphas(estimate_alphas(own, played, _model_error(db, filters), vpips), len(others))


@lru_cache(maxsize=8)
def _pool(db: Engine, position: int, filters: Filters, simulated: bool) -> dict[int, tuple[float, list[PlayedHand]]]:
    """Give the VPIP and a sample of the hands of each of those most often met."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        alike = selection.tables.whose_kind(lambda kind: kind.simulated == simulated)
        seats = f"(FROM {selection.anyones} WHERE {every(_holdem(selection), alike)})"
        met = selection.draw(seats, 20 * _POOL_HANDS, _PLAYED)
        regulars = [player for player, _ in Counter(player for _, _, player in met).most_common(_POOL_PLAYERS)]
        vpips = _vpips(selection, f"{seats} WHERE {among('player', regulars)}", "player")
    each = min(_POOL_HANDS // max(len(regulars), 1), _MOST_PLAYED)
    return {
        player: (vpips[player], _played_hands(db, [(ref, seat, who) for ref, seat, who in met if who == player][:each]))
        for player in regulars
    }


def _holdem(selection: Selection) -> str:
    return selection.tables.whose_kind(lambda kind: kind.game == HOLDEM.key)


def _vpips(selection: Selection, seats: str, group: str) -> dict[int, float]:
    """Give 0 where the filters leave it without meaning."""
    share = f"count_if({_PLAYED}) / greatest(sum(chances & {VPIP}), 1)"
    found = selection.tables.rows(f"SELECT {group}, {share} FROM {seats} GROUP BY 1")
    return {key: 0.0 if by_outcome(selection.filters) else vpip for key, vpip in found}


def _stored_evidence(db: Engine, chosen: Sequence[tuple[int, int, int]]) -> list[Evidence]:
    with db.connect() as connection:
        loaded = log.live_hands(connection, {ref for ref, _, _ in chosen})
    model = learned_model(db)
    found = {(ref, seat): hand_evidence(loaded[ref], seat, model) for ref, seat, _ in set(chosen)}
    return [found[ref, seat] for ref, seat, _ in chosen]


def _played_hands(db: Engine, chosen: Sequence[tuple[int, int, int]]) -> list[PlayedHand]:
    return [evidence.played for evidence in _stored_evidence(db, chosen) if evidence.played]


def _model_error(db: Engine, filters: Filters) -> float:
    if filters.player is None:
        raise ValueError("the report needs a player")
    return FITTED_ERROR if fitted_habits(db, filters.player)[0].seats else UNFITTED_ERROR
