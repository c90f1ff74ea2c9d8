"""What the bot would have done at every stored decision of its games, and how the players compare with it.

It is worked out on request.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import pandas as pd
from sqlalchemy import Connection, Engine, Select, and_, case, func, or_, select

from theread import intervals
from theread.bot.advice import Advice, ScoredAction, advise, plays
from theread.bot.seated import SeatedBot
from theread.bot.settings import LIMITS, MOST_SEATS
from theread.bot.versions import Bot, shipped_bots
from theread.hands import facts
from theread.hands.filters import PLACE, Filters, Selection
from theread.hands.tables import Tables, every
from theread.poker.hand import BOARD_CARDS, STREETS, Hand
from theread.poker.positions import POSITIONS
from theread.progress import Progress, silent
from theread.store import projection
from theread.store.events import to_json
from theread.store.projection import Computed, Key, Projection
from theread.store.rows import Row, count
from theread.store.schema import bot_decisions, bot_hands, hands, links, players, seats

VERSION = "advice-2"  # Change this when the same settings and weights would give other advice.
BATCH = 250  # So many hands go into one transaction.
MOST_PLAYERS = 200


class BotReplay(NamedTuple):
    hands: int
    decisions: int
    fallbacks: dict[str, int]  # These are counted by layer.


def replay_bot(db: Engine, bots: Mapping[str, Bot], workers: int | str = 1, progress: Progress = silent) -> BotReplay:
    """Ask the bots, which are by game, about the hands that this version of them has not seen, and count those."""
    done = projection.run(db, _projection(bots), partial(_advise_batch, bots), facts.changing, workers, progress)
    return BotReplay(done.keys, done.rows, done.counts)


def encode_option(option: ScoredAction) -> list[object]:
    """Write an option as `bot_decisions.options` stores it."""
    fields = (
        option.action, option.to, option.probability, option.rules, option.q_net, option.correction, option.score,
        option.ruled_out,
    )  # fmt: skip
    return [round(field, 3) if isinstance(field, float) else field for field in fields]


def _projection(bots: Mapping[str, Bot]) -> Projection:
    games = [
        and_(hands.c.game == game, hands.c.betting == limit.value, hands.c.players <= MOST_SEATS[game])
        for game, limit in LIMITS.items()
    ]
    version = " ".join([*(bots[game].name for game in LIMITS), VERSION])
    return Projection(bot_decisions, bot_hands, version, "Asking the bot", BATCH, [or_(*games)])


def _advise_batch(bots: Mapping[str, Bot], batch: dict[Key, Hand]) -> Computed:
    seated_bots = {game: SeatedBot(bots[game]) for game in {hand.game for hand in batch.values() if plays(hand)}}
    rows = {
        key: [_row(advice) for advice in advise(seated_bots[hand.game], hand)] if plays(hand) else []
        for key, hand in batch.items()
    }
    return Computed(rows, sum((seated.fallbacks for seated in seated_bots.values()), Counter[str]()))


def _row(advice: Advice) -> Row:
    choice, options = advice.options[advice.choice], to_json([encode_option(option) for option in advice.options])
    return (
        advice.decision, advice.seat, advice.street, advice.played, choice.action, choice.to, advice.agrees,
        advice.pot, round(advice.ev_difference, 3), options,
    )  # fmt: skip


class Coverage(NamedTuple):
    done: int  # Some version of the bot has seen so many hands.
    waiting: int  # The shipped version has yet to see so many.


def coverage(db: Engine) -> Coverage:
    with db.connect() as connection:
        done = connection.execute(select(func.count()).select_from(bot_hands)).scalar_one()
        tables, version = Tables(connection), _projection(shipped_bots()).maker
        games = (
            every(tables.whose_kind(partial(_is_played, game)), f"players <= {MOST_SEATS[game]}") for game in LIMITS
        )
        playable = tables.one(f"SELECT count(*) FROM {tables.hands} WHERE {' OR '.join(games)}")
        return Coverage(done, playable - count(connection, select(bot_hands).where(bot_hands.c.bot == version)))


def _is_played(game: str, kind: Any) -> bool:
    return bool((kind.game, kind.betting) == (game, LIMITS[game].value))


def agreement(db: Engine, filters: Filters, by: Literal["street", "position", "player"]) -> pd.DataFrame:
    """Give each group's decisions, its agreement, that of always folding or checking, and its mean gap in EV."""
    person = func.coalesce(links.c.person, seats.c.player_id)
    group = {"street": bot_decisions.c.street, "position": seats.c.position, "player": person}[by]
    sums = (
        func.count().label("decisions"),
        func.sum(case((bot_decisions.c.agrees, 1), else_=0)).label("agreed"),
        func.sum(case((bot_decisions.c.played.in_(("fold", "check")), 1), else_=0)).label("passive"),
        func.sum(bot_decisions.c.ev_difference_bb).label("ev_difference_bb"),
    )
    with db.connect() as connection:
        queries = (query.group_by(group) for query in _passing(connection, filters, group.label("key"), *sums))
        if by == "player":
            queries = (query.outerjoin(links, links.c.player_id == seats.c.player_id) for query in queries)
        rows = [row for query in queries for row in connection.execute(query)]
        table = pd.DataFrame(rows, columns=["key", "decisions", "agreed", "passive", "ev_difference_bb"])
        table = table.groupby("key", as_index=False).sum().sort_values(["decisions", "key"], ascending=[False, True])
        table = table[:MOST_PLAYERS].assign(ev_difference_bb=lambda sums: sums["ev_difference_bb"] / sums["decisions"])
        named = select(players.c.id, players.c.name).where(players.c.id.in_(table["key"].tolist()))
        names = {row.id: row.name for row in connection.execute(named)} if by == "player" else {}
    if by != "player":
        table = table.sort_values("key", key=lambda keys: keys if by == "street" else keys.map(POSITIONS.index))
    table = table.reset_index(drop=True)
    table.insert(1, by, [STREETS[key] if by == "street" else names.get(key, key) for key in table["key"]])
    return _with_shares(table)


def overall(by_street: pd.DataFrame) -> dict[str, Any] | None:
    """Sum the streets' rows into one."""
    if by_street.empty:
        return None
    total = by_street[["decisions", "agreed", "passive"]].sum().to_frame().T
    total["ev_difference_bb"] = (by_street["ev_difference_bb"] * by_street["decisions"]).sum() / total["decisions"]
    return {str(name): value for name, value in _with_shares(total).to_dict("records")[0].items()}


def disagreements(db: Engine, filters: Filters, count: int = 15) -> pd.DataFrame:
    """Give those with the largest EV difference."""
    own = bot_decisions.c["idx", "street", "played", "choice", "choice_bb", "pot_bb", "ev_difference_bb"]
    columns = (hands.c.id.label("hand"), hands.c.board, hands.c.simulated, *seats.c["name", "position", "cards"], *own)
    with db.connect() as connection:
        order = own.ev_difference_bb.desc(), hands.c.id, own.idx
        rows = [
            row
            for query in _passing(connection, filters, *columns, with_hands=True)
            for row in connection.execute(query.where(~bot_decisions.c.agrees).order_by(*order).limit(count))
        ]
    rows = sorted(rows, key=lambda row: (-row.ev_difference_bb, row.hand, row.idx))[:count]
    table = pd.DataFrame(rows, columns=[column.name for column in columns]).rename(columns={"idx": "index"})
    table["board"] = [
        board[: 2 * BOARD_CARDS[street]] for board, street in zip(table["board"], table["street"], strict=True)
    ]
    return table.assign(street=[STREETS[street] for street in table["street"]])


def advice_at(hand: Hand, index: int) -> Advice | None:
    """Work it out afresh. There is none outside the bot's games, or where the actor's cards are unknown."""
    if not plays(hand):
        return None
    return next((a for a in advise(SeatedBot(shipped_bots()[hand.game]), hand) if a.decision == index), None)


def _passing(
    connection: Connection, filters: Filters, *columns: Any, with_hands: bool = False
) -> Iterator[Select[*tuple[Any, ...]]]:
    """Select the filtered player's decisions or else everyone's, in pages. Simulated hands never mix with real ones."""
    at_seat = (seats.c.hand_ref == bot_decisions.c.hand_ref) & (seats.c.seat == bot_decisions.c.seat)
    query = select(*columns).select_from(bot_decisions).join(seats, at_seat)
    conditions, anyone = [], filters.player is None and filters.site is None
    if anyone and len(connection.scalars(select(players.c.simulated).distinct()).all()) > 1:
        conditions.append(~hands.c.simulated)
    if conditions or with_hands:
        query = query.join(hands, hands.c.ref == bot_decisions.c.hand_ref).where(*conditions)
    if filters == Filters():
        yield query
    elif last := connection.scalar(select(func.max(bot_decisions.c.hand_ref))):
        selection = Selection(connection, filters)
        chosen = selection.anyones if filters.player is None else selection.theirs
        places = f"SELECT {PLACE} FROM {chosen} WHERE ref <= {last} ORDER BY ref"
        for page in selection.tables.batches(places, 10_000):
            within = bot_decisions.c.hand_ref.between(page[0][0] // 16, page[-1][0] // 16)
            yield query.where(within, (16 * seats.c.hand_ref + seats.c.seat).in_([place for (place,) in page]))


def _with_shares(table: pd.DataFrame) -> pd.DataFrame:
    for name, column in (("agreement", "agreed"), ("baseline", "passive")):
        shares = intervals.share(table[column].astype(float), table["decisions"].astype(float))
        table[name], table[f"{name}_low"], table[f"{name}_high"] = shares
    return table
