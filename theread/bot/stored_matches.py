"""Playing a match for a database: its result is an event, and its hands may be an import."""

from collections.abc import Iterator
from threading import Event
from typing import Any

from sqlalchemy import Engine, select

from theread.bot.clones import clone_of
from theread.bot.match import OWN_NAME, Match
from theread.bot.opponents import Opponent
from theread.hands import facts
from theread.hands.fits import learned_model
from theread.hands.importing import Copy, copy_of, import_copies
from theread.progress import Progress, silent
from theread.ranges.model import players_of
from theread.store import events, log
from theread.store.schema import hands, seats

MATCHES = "matches"  # This is the events' subject.


def play_match(
    db: Engine, match: Match, deals: int, store: bool = False, progress: Progress = silent, stop: Event | None = None
) -> dict[str, Any]:
    """A match that is stopped keeps the deals that it has played, and its result says that it ended early."""

    def batches() -> Iterator[list[Copy]]:
        for played in match.play(deals, store, stop):
            progress("Playing", len(match.results), deals)
            yield [copy_of(hand) for hand in played]

    if store:
        who = "Bot match" if match.player.name == OWN_NAME else f"Match of {match.player.name}"
        import_copies(db, batches(), f"{who} against {match.opponent.name}, seed {match.seed} (simulated)")
    else:
        for _ in batches():
            pass
    summary = match.summary() | {"stored": store, "stopped": len(match.results) < deals}
    with facts.changing(db) as connection:
        facts.record_next(connection, events.MATCH_PLAYED, MATCHES, summary)
    return summary


def stored_clone(db: Engine, game: str, player: int) -> tuple[Opponent, int]:
    """Clone the player as the adopted fit has them at their latest stake, and count the hands that it learned from."""
    if game != "holdem":
        raise ValueError("clones play hold'em only, as the range model does")
    latest = select(seats.c.hand_ref, seats.c.seat).join(hands, hands.c.ref == seats.c.hand_ref)
    latest = latest.where(seats.c.player_id == player, hands.c.game == "holdem")
    with db.connect() as connection:
        found = connection.execute(latest.order_by(hands.c.played_at.desc(), hands.c.id.desc()).limit(1)).first()
        if found is None:
            raise ValueError("a clone needs a player with stored hold'em hands")
        stored = players_of(log.live_hands(connection, [found.hand_ref])[found.hand_ref])[found.seat]
    fit = learned_model(db).fit
    clone = clone_of(fit, fit.habits_of(stored))
    return Opponent(f"clone of {stored.name}", lambda seed: clone), fit.own_habits(stored).seats


def played_matches(db: Engine) -> list[dict[str, Any]]:
    """The newest comes first."""
    with db.connect() as connection:
        found = list(log.about(connection, MATCHES, events.MATCH_PLAYED))
    return [event.payload | {"played_at": event.recorded_at} for event in reversed(found)]
