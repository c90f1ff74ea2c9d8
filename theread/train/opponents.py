"""The Read and Train pages can put an unknown player, a pool or a stored player across the table."""

from sqlalchemy import Engine

from theread.hands.filters import Filters, subjects
from theread.hands.listing import sample_hands
from theread.hands.people import model_player, roster
from theread.poker.games import HOLDEM
from theread.poker.hand import Hand
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import STRONG_PLAYER, Player

UNKNOWN, _POOL = "unknown", "pool "
UNKNOWN_PLAYER = Player("", "", anonymous=True)  # The network reads it as one of a pool that it has not met.
_OWN_HANDS = 1500  # Spots are drawn from a sample of so many of the user's hands.


def opponent_menu(db: Engine, model: LearnedModel) -> dict[str, str]:
    """Label the keys of an unknown player, of the pools that the model tells apart, and of each stored player."""
    pools = dict.fromkeys(
        pool for pool in (*model.fit.pools, *model.fit.network.setting_names) if pool.partition("|")[2]
    )
    names = {pool: " ".join(pool.split("|")[:2]).strip() for pool in pools}
    if STRONG_PLAYER.pool in names:
        names[STRONG_PLAYER.pool] = "Pluribus and professionals"
    stored = {str(player): text for player, text in roster(db).items()}
    return {UNKNOWN: "An unknown player"} | {_POOL + pool: f"Pool: {name}" for pool, name in names.items()} | stored


def opponent(db: Engine, key: str) -> Player:
    """Find the player for a key of the menu, or raise ValueError if they have gone."""
    if key.startswith(_POOL):
        site, stake, *simulated = key.removeprefix(_POOL).split("|")
        return Player(site, "", stake, anonymous=True, simulated=bool(simulated))
    return UNKNOWN_PLAYER if key == UNKNOWN else model_player(db, int(key))


def seated(player: Player, seats: int, hero: int) -> tuple[Player, ...]:
    """Seat this player everywhere but in the hero's seat."""
    return tuple(STRONG_PLAYER if seat == hero else player for seat in range(seats))


def acquaintance(model: LearnedModel, player: Player) -> str:
    """Say how much the model knows of a named player. Nothing is said of a pool."""
    if player.anonymous:
        return ""
    if seats := model.fit.own_habits(player).seats:
        return f"{player.name} is modelled from {seats:,} of their hands."
    return f"No fit has seen {player.name} yet, so they play as their pool does. Fit the model on the Opponents page."


def own_hands(db: Engine, against: str = UNKNOWN) -> list[tuple[Hand, int]]:
    """Sample the hero's hold'em hands with a stored player, or with anyone. Without a hero there are none."""
    if not subjects(db, None):
        return []
    return sample_hands(
        db, Filters(game=HOLDEM.key, opponent=int(against) if against.isdecimal() else None), _OWN_HANDS
    )
