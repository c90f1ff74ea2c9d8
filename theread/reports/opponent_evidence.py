"""One player's α and betting, estimated from seeded samples of their hands and of their pool's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, func, select

from theread.equity.combos import Weights
from theread.poker.games import HOLDEM
from theread.poker.statistics import VPIP, WTSD
from theread.ranges.alpha import OVERALL, Alpha, Entry, estimate_alphas
from theread.ranges.alpha_bets import Makeup, makeups
from theread.ranges.alpha_evidence import Testimony, testimony
from theread.ranges.classic import ClassicModel, alpha_key
from theread.replay.models import learned_model
from theread.reports.filters import Filters
from theread.reports.hands import log_position
from theread.reports.people import names_of
from theread.reports.selection import from_seats
from theread.reports.stored_players import model_player
from theread.store import log
from theread.store.schema import hands, players, seats

PLAYED, BET, POOL_HANDS, POOL_PLAYERS = 800, 600, 1200, 20  # the most in each sample
# How far the model's faults can move what is inferred from unshown hands, in log odds; set by judgement.
FITTED_ERROR, UNFITTED_ERROR = 0.15, 0.3
_PLAYED = seats.c.taken.bitwise_and(VPIP) != 0
_ON_THE_OUTCOME = ("pot_type", "min_pot", "max_pot", "tag", "cards", "chance", "took", "showdown", "all_in")


class Alphas(NamedTuple):
    spots: dict[str, tuple[Alpha, Alpha]]  # the player's and the pool's
    pool_players: int


def by_outcome(filters: Filters) -> bool:
    """Whether they pick hands by what was held or by what happened, which no estimate here allows for."""
    return any(getattr(filters, name) not in (None, "") for name in _ON_THE_OUTCOME)


def fitted_hands(db: Engine, player: int) -> int:
    """How many of the hands of a player, or seats of a pool, the adopted fit learned from."""
    who, fit = model_player(db, player), learned_model(db).fit
    return fit.pool_habits(who.pool).seats if who.anonymous else fit.seats_of(who)


def player_alphas(db: Engine, filters: Filters) -> Alphas:
    """Of `filters.player`, against the others who are most often met on that site under the same filters."""
    return _alphas(db, log_position(db), filters)


def player_makeups(db: Engine, filters: Filters) -> list[Makeup]:
    """River bets are few and matter most, so they have a sample of their own."""
    theirs = seats.c.player_id.in_(names_of(_whose(filters))), seats.c.aggressive > 0
    early, late = _seats(db, filters, BET, *theirs), _seats(db, filters, BET, *theirs, func.length(hands.c.board) >= 10)
    told = _testimonies(db, [*early, *late])
    bets = [bet for said in told[: len(early)] for bet in said.bets if bet.street < 3]
    bets += [bet for said in told[len(early) :] for bet in said.bets if bet.street == 3]
    return makeups(bets, _model_error(db, filters))


def classic_model(db: Engine, player_ids: Sequence[int]) -> ClassicModel:
    """With each of these players' own α in place of the default, where they have played a hand."""
    alphas: dict[int | str, Weights] = {}
    for player in player_ids:
        if spots := player_alphas(db, Filters(player=player)).spots:
            with db.connect() as connection:
                alphas |= dict.fromkeys(connection.scalars(names_of(player)), spots[OVERALL][0].alpha)
            alphas[alpha_key(model_player(db, player))] = spots[OVERALL][0].alpha
    return ClassicModel(alphas=alphas)


def classic_model_for(db: Engine, hand_id: str) -> ClassicModel:
    """With the α of everyone who saw the flop of this hand, or put money in by choice."""
    query = from_seats(Filters(), seats.c.player_id, with_hands=True).where(hands.c.id == hand_id)
    with db.connect() as connection:
        playing = connection.scalars(query.where(_PLAYED | (seats.c.chances.bitwise_and(WTSD) != 0)).distinct()).all()
    return classic_model(db, playing)


@lru_cache(maxsize=32)
def _alphas(db: Engine, position: int, filters: Filters) -> Alphas:
    with db.connect() as connection:
        names = set(connection.scalars(names_of(_whose(filters))))
        who = connection.execute(select(players).where(players.c.id == filters.player)).one()
    own = _entries(db, _seats(db, filters, PLAYED, _PLAYED, seats.c.player_id.in_(names)))
    if not own:
        return Alphas({}, 0)
    pool = _pool(db, position, replace(filters, player=None, site=filters.site or who.site), who.simulated)
    others = {player: theirs for player, theirs in pool.items() if player not in names}
    vpips = _vpip(db, filters, names), sum(vpip for vpip, _ in others.values()) / max(len(others), 1)
    played = [entries for _, entries in others.values()]
    return Alphas(estimate_alphas(own, played, _model_error(db, filters), vpips), len(others))


@lru_cache(maxsize=8)
def _pool(db: Engine, position: int, filters: Filters, simulated: bool) -> dict[int, tuple[float, list[Entry]]]:
    """The VPIP and a sample of the hands of each of those most often met."""
    kind = _PLAYED, hands.c.simulated == simulated
    met = _seats(db, filters, 20 * POOL_HANDS, *kind)
    regulars = [player for player, _ in Counter(player for _, _, player in met).most_common(POOL_PLAYERS)]
    each = min(POOL_HANDS // max(len(regulars), 1), PLAYED)
    return {
        player: (_vpip(db, filters, {player}), _entries(db, [row for row in met if row[2] == player][:each]))
        for player in regulars
    }


def _vpip(db: Engine, filters: Filters, names: set[int]) -> float:
    """In hold'em; 0 where the filters leave it without meaning."""
    query = from_seats(filters, func.avg(seats.c.taken.bitwise_and(VPIP)), with_hands=True)
    query = query.where(
        hands.c.game == HOLDEM.key, seats.c.chances.bitwise_and(VPIP) != 0, seats.c.player_id.in_(names)
    )
    with db.connect() as connection:
        return 0.0 if by_outcome(filters) else float(connection.scalar(query) or 0)


def _seats(db: Engine, filters: Filters, limit: int, *conditions: ColumnElement[bool]) -> list[tuple[int, int, int]]:
    """Hand, seat and player. An id ends in a hash or a serial number, so its end draws a fair, repeatable sample."""
    order = func.substr(hands.c.id, func.length(hands.c.id) - 2), hands.c.id, seats.c.seat
    query = from_seats(filters, seats.c.hand_ref, seats.c.seat, seats.c.player_id, with_hands=True)
    query = query.where(hands.c.game == HOLDEM.key, *conditions).order_by(*order).limit(limit)
    with db.connect() as connection:
        return [(ref, seat, player) for ref, seat, player in connection.execute(query)]


def _testimonies(db: Engine, chosen: Sequence[tuple[int, int, int]]) -> list[Testimony]:
    with db.connect() as connection:
        loaded = log.live_hands(connection, {ref for ref, _, _ in chosen})
    model = learned_model(db)
    told = {row: testimony(loaded[row[0]], row[1], model) for row in set(chosen)}
    return [told[row] for row in chosen]


def _entries(db: Engine, chosen: Sequence[tuple[int, int, int]]) -> list[Entry]:
    return [said.entry for said in _testimonies(db, chosen) if said.entry]


def _model_error(db: Engine, filters: Filters) -> float:
    return FITTED_ERROR if fitted_hands(db, _whose(filters)) else UNFITTED_ERROR


def _whose(filters: Filters) -> int:
    if filters.player is None:
        raise ValueError("the report needs a player")
    return filters.player
