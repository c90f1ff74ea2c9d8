"""The bot in every stored decision of its games. A hand's rows are committed with the mark that it is done."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, Select, and_, delete, func, or_, select

from theread.bot.brain import Bot
from theread.bot.settings import LIMITS, MOST_SEATS
from theread.replay import facts
from theread.replay.bot_rows import advise_batch
from theread.replay.progress import Progress, silent
from theread.replay.read_rows import Reading, Unread
from theread.replay.workers import in_order
from theread.store import log
from theread.store.rows import insert_rows
from theread.store.schema import hands
from theread.store.schema.bot import bot_decisions, bot_hands

BATCH = 250  # hands to a transaction


class BotReplay(NamedTuple):
    hands: int
    decisions: int
    fallbacks: dict[str, int]


def replay_bot(db: Engine, bots: Mapping[str, Bot], workers: int | str = 1, progress: Progress = silent) -> BotReplay:
    """Returns what this run did. ``bots`` are by game; hands that another version sat in are done again."""
    name, done, written, fallbacks = version(bots), 0, 0, Counter[str]()
    with db.connect() as connection:
        total, heroes = count_waiting(connection, name), log.named_heroes(connection)
    for reading, fell_back in in_order(partial(advise_batch, bots, heroes), _batches(db, name), workers):
        with facts.changing(db) as connection:
            if log.named_heroes(connection) != heroes:  # other cards may be known now
                break
            written += _store(connection, name, reading)
        done, fallbacks = done + len(reading), fallbacks + fell_back
        progress("Asking the bot", done, max(total, done))
    return BotReplay(done, written, dict(fallbacks))


def version(bots: Mapping[str, Bot]) -> str:
    return " ".join(bots[game].name for game in LIMITS)


def of_its_games() -> ColumnElement[bool]:
    return or_(
        *(
            and_(hands.c.game == game, hands.c.betting == limit.value, hands.c.players <= MOST_SEATS[game])
            for game, limit in LIMITS.items()
        )
    )


def count_waiting(connection: Connection, name: str) -> int:
    return connection.execute(select(func.count()).select_from(_waiting(name).subquery())).scalar_one()


def _waiting(name: str) -> Select[int]:
    done = select(bot_hands.c.hand_ref).where(bot_hands.c.hand_ref == hands.c.ref, bot_hands.c.bot == name).exists()
    return select(hands.c.ref).where(of_its_games(), ~done)


def _batches(db: Engine, name: str) -> Iterator[Unread]:
    after = 0
    while True:
        with db.connect() as connection:
            refs = connection.scalars(
                _waiting(name).where(hands.c.ref > after).order_by(hands.c.ref).limit(BATCH)
            ).all()
            if not refs:
                return
            batch = log.live_payloads(connection, refs)
        yield batch
        after = refs[-1]


def _store(connection: Connection, name: str, reading: Reading) -> int:
    # A hand that gained or lost a copy meanwhile is left for the next run.
    now = log.supplied_copies(connection, list(reading))
    refs = sorted(ref for ref, (copies, _) in reading.items() if now.get(ref) == copies)
    for table in (bot_decisions, bot_hands):
        connection.execute(delete(table).where(table.c.hand_ref.in_(refs)))
    rows = [row for ref in refs for row in reading[ref][1]]
    insert_rows(connection, bot_decisions, rows)
    insert_rows(connection, bot_hands, [(ref, name) for ref in refs])
    return len(rows)
