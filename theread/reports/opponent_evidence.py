"""One player's α and betting, estimated from seeded samples of their hands and of their pool's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import Engine, select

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
from theread.reports.selection import Selection
from theread.reports.stored_players import model_player
from theread.store import log
from theread.store.ledger import Array, Ledger
from theread.store.schema import hands, players

PLAYED, BET, POOL_HANDS, POOL_PLAYERS = 800, 600, 1200, 20  # the most in each sample
# How far the model's faults can move what is inferred from unshown hands, in log odds; set by judgement.
FITTED_ERROR, UNFITTED_ERROR = 0.15, 0.3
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
    with db.connect() as connection:
        selection = Selection(connection, filters)
        ledger = selection.ledger
        betting = selection.theirs & _holdem(selection) & (ledger["aggressive"] > 0)
        early = selection.draw(betting, BET)
        late = selection.draw(betting & (ledger["streets"] == 4).repeat(ledger["players"]), BET)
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
    with db.connect() as connection:
        ledger, ref = Ledger(connection), connection.scalar(select(hands.c.ref).where(hands.c.id == hand_id))
        seats = np.flatnonzero((ledger["ref"] == ref).repeat(ledger["players"]))
        entered = ledger["taken"][seats] & VPIP | ledger["chances"][seats] & WTSD
        playing = np.unique(ledger["player"][seats[entered != 0]]).tolist()
    return classic_model(db, playing)


@lru_cache(maxsize=32)
def _alphas(db: Engine, position: int, filters: Filters) -> Alphas:
    with db.connect() as connection:
        selection = Selection(connection, filters)
        names, theirs = selection.focus, selection.theirs & _holdem(selection)
        drawn = selection.draw(theirs & (selection.ledger["taken"] & VPIP != 0), PLAYED)
        own_vpip = _vpip(selection, np.flatnonzero(theirs))
        who = connection.execute(select(players).where(players.c.id == filters.player)).one()
    own = _entries(db, drawn)
    if not own:
        return Alphas({}, 0)
    pool = _pool(db, position, replace(filters, player=None, site=filters.site or who.site), who.simulated)
    others = {player: found for player, found in pool.items() if player not in names}
    vpips = own_vpip, sum(vpip for vpip, _ in others.values()) / max(len(others), 1)
    played = [entries for _, entries in others.values()]
    return Alphas(estimate_alphas(own, played, _model_error(db, filters), vpips), len(others))


@lru_cache(maxsize=8)
def _pool(db: Engine, position: int, filters: Filters, simulated: bool) -> dict[int, tuple[float, list[Entry]]]:
    """The VPIP and a sample of the hands of each of those most often met."""
    with db.connect() as connection:
        selection = Selection(connection, filters)
        ledger = selection.ledger
        alike = ledger.whose_kind(lambda kind: kind.simulated == simulated).repeat(ledger["players"])
        seats = selection.seats & _holdem(selection) & alike
        met = selection.draw(seats & (ledger["taken"] & VPIP != 0), 20 * POOL_HANDS)
        regulars = [player for player, _ in Counter(player for _, _, player in met).most_common(POOL_PLAYERS)]
        theirs = np.flatnonzero(seats & selection.seats_of(regulars))
        vpips = {player: _vpip(selection, theirs[ledger["player"][theirs] == player]) for player in regulars}
    each = min(POOL_HANDS // max(len(regulars), 1), PLAYED)
    return {
        player: (vpips[player], _entries(db, [row for row in met if row[2] == player][:each])) for player in regulars
    }


def _holdem(selection: Selection) -> Array:
    return selection.ledger.whose_kind(lambda kind: kind.game == HOLDEM.key).repeat(selection.ledger["players"])


def _vpip(selection: Selection, seats: Array) -> float:
    """0 where the filters leave it without meaning."""
    taken, chances = (int(np.count_nonzero(selection.ledger[mask][seats] & VPIP)) for mask in ("taken", "chances"))
    return 0.0 if by_outcome(selection.filters) else taken / max(chances, 1)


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
