"""What the bot would have done at every stored decision of its games, and how the players compare with it.

It is worked out on request.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import pandas as pd
from sqlalchemy import Connection, Engine, Select, and_, case, func, or_, select, tuple_

from theread import intervals
from theread.bot.advice import Advice, ScoredAction, advise, cost_of, plays
from theread.bot.seated import SeatedBot
from theread.bot.settings import LIMITS, MOST_SEATS
from theread.bot.versions import Bot, shipped_bots
from theread.grading import values
from theread.grading.options import LEAST_MARGIN, MARGIN
from theread.grading.prizes import standing_in, standings
from theread.grading.rake import rake_against, stake_rake
from theread.hands import facts
from theread.hands.filters import PLACE, Filters, Selection
from theread.hands.fits import learned_model
from theread.hands.listing import load_hand
from theread.hands.tables import Tables, every
from theread.poker.games import HOLDEM
from theread.poker.hand import BOARD_CARDS, STREETS, Hand
from theread.poker.positions import POSITIONS
from theread.progress import Progress, silent
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import players_of
from theread.solver.tree import Rake
from theread.store import projection
from theread.store.events import to_json
from theread.store.projection import Computed, Key, Projection
from theread.store.rows import Row, batched, count
from theread.store.schema import bot_decisions, bot_hands, hands, links, players, seats
from theread.tournaments.standing import Standing

VERSION = "advice-3"  # Change this when the same settings and weights would give other advice.
BATCH = 50  # So many hands go into one transaction.
_RUN = 5000  # The tournaments of so many are looked up at once.
MOST_PLAYERS = 200
_PLAYABLE = or_(*(
    and_(hands.c.game == game, hands.c.betting == limit.value, hands.c.players <= MOST_SEATS[game])
    for game, limit in LIMITS.items()
))  # fmt: skip
_COUNTS = ["decisions", "agreed", "passive", "bot_right", "player_right"]


class BotReplay(NamedTuple):
    hands: int
    decisions: int
    fallbacks: dict[str, int]  # These are counted by layer.


def replay_bot(
    db: Engine, bots: Mapping[str, Bot], workers: int | str = 1, progress: Progress = silent, limit: int | None = None
) -> BotReplay:
    """Ask the bots, which are by game, about the hands that this version of them has not seen, and count those."""
    model, version, fallbacks = learned_model(db), version_of(db, bots), Counter[str]()
    runs: list[tuple[Projection, Rake, Sequence[int]]] = []
    total = asked = advised = 0
    with db.connect() as connection:
        for rake, stakes in _stakes_by_rake(connection).items():
            here = [_PLAYABLE, tuple_(*hands.c["site", "stake", "simulated"]).in_(stakes)]
            mark = f"{version}{rake.share:g} {rake.cap:g}"
            asking = Projection(bot_decisions, bot_hands, mark, "Asking the bot", BATCH, here)
            room = None if limit is None else limit - total
            waiting = connection.scalars(projection.waiting(asking).order_by(hands.c.ref).limit(room)).all()
            runs, total = runs + [(asking, rake, refs) for refs in batched(waiting, _RUN)], total + len(waiting)

    def overall(stage: str, done: int, _: int) -> None:
        progress(stage, asked + done, total)

    for asking, rake, refs in runs:
        with db.connect() as connection:
            work = partial(_advise_batch, bots, model, rake, standings(connection, refs))
        these = replace(asking, conditions=[*asking.conditions, hands.c.ref.between(refs[0], refs[-1])])
        done = projection.run(db, these, work, facts.changing, workers, overall)
        asked, advised = asked + done.keys, advised + done.rows
        fallbacks.update(done.counts)
    return BotReplay(asked, advised, dict(fallbacks))


def version_of(db: Engine, bots: Mapping[str, Bot] | None = None) -> str:
    """Give the start of the mark of these bots' rows, by default the shipped ones'. Reports count no other rows."""
    names = [(bots or shipped_bots())[game].name for game in LIMITS]
    return " ".join([*names, VERSION, learned_model(db).name, values.VERSION, ""])


def encode_option(option: ScoredAction) -> list[object]:
    """Write an option as `bot_decisions.options` stores it."""
    fields = (option.action, option.to, option.probability, option.rules, option.q_net, option.correction, option.score)
    return [round(field, 3) if isinstance(field, float) else field for field in fields]


def _stakes_by_rake(connection: Connection) -> dict[Rake, list[tuple[str, str, bool]]]:
    """The stakes come in the order in which they were first imported."""
    stake, found = hands.c["site", "stake", "simulated"], defaultdict(list)
    query = select(*stake).where(_PLAYABLE).group_by(*stake).order_by(func.min(hands.c.ref))
    for site, name, simulated in connection.execute(query).all():
        found[stake_rake(connection, site, name, simulated)].append((site, name, simulated))
    return found


def _advise_batch(
    bots: Mapping[str, Bot], model: LearnedModel, rake: Rake, stood: dict[int, Standing | None], batch: dict[Key, Hand]
) -> Computed:
    seated_bots = {game: SeatedBot(bots[game]) for game in {hand.game for hand in batch.values() if plays(hand)}}
    rows: dict[Key, list[Row]] = {}
    for (ref,), hand in batch.items():
        asked = advise(seated_bots[hand.game], hand) if plays(hand) else ()
        rows[ref,] = [_row(advice, _difference(hand, advice, model, rake, stood.get(ref))) for advice in asked]
    return Computed(rows, sum((seated.fallbacks for seated in seated_bots.values()), Counter[str]()))


def _difference(hand: Hand, advice: Advice, model: LearnedModel, rake: Rake, standing: Standing | None) -> float:
    """No grader knows Short Deck PLO5, so there the bot's own scores are all that there is."""
    if hand.game != HOLDEM.key:
        return max(advice.score_gap, 0.0)
    return 0.0 if advice.agrees else cost_of(hand, advice, model, rake, standing) or 0.0


def _row(advice: Advice, difference: float) -> Row:
    choice, options = advice.options[advice.choice], to_json([encode_option(option) for option in advice.options])
    return (
        advice.decision, advice.seat, advice.street, advice.played, choice.action, choice.to, advice.agrees,
        advice.pot, round(difference, 3), options,
    )  # fmt: skip


class Coverage(NamedTuple):
    done: int  # The shipped bot has seen so many hands, since the last fit.
    waiting: int


def coverage(db: Engine) -> Coverage:
    version = version_of(db)
    with db.connect() as connection:
        done = count(connection, select(bot_hands).where(bot_hands.c.bot.startswith(version)))
        tables = Tables(connection)
        games = (
            every(tables.whose_kind(partial(_is_played, game)), f"players <= {MOST_SEATS[game]}") for game in LIMITS
        )
        playable = tables.one(f"SELECT count(*) FROM {tables.hands} WHERE {' OR '.join(games)}")
        return Coverage(done, playable - done)


def _is_played(game: str, kind: Any) -> bool:
    return bool((kind.game, kind.betting) == (game, LIMITS[game].value))


def agreement(
    db: Engine, filters: Filters, by: Literal["street", "position", "player"], bots: Mapping[str, Bot] | None = None
) -> pd.DataFrame:
    """Give each group's decisions, its agreement, that of always folding or checking, and its mean gap in EV.

    It also counts the disagreements in which the grader sides with the bot, and with the player, by its usual margin.
    """
    version = version_of(db, bots)
    gap, graded = bot_decisions.c.ev_difference_bb, hands.c.game == HOLDEM.key
    clear = graded & (func.abs(gap) > LEAST_MARGIN) & (func.abs(gap) > MARGIN * bot_decisions.c.pot_bb)
    person = func.coalesce(links.c.person, seats.c.player_id)
    group = {"street": bot_decisions.c.street, "position": seats.c.position, "player": person}[by]
    sums = (
        func.count().label("decisions"),
        func.sum(case((bot_decisions.c.agrees, 1), else_=0)).label("agreed"),
        func.sum(case((bot_decisions.c.played.in_(("fold", "check")), 1), else_=0)).label("passive"),
        func.sum(case((clear & (gap > 0), 1), else_=0)).label("bot_right"),
        func.sum(case((clear & (gap < 0), 1), else_=0)).label("player_right"),
        func.sum(gap).label("ev_difference_bb"),
    )
    with db.connect() as connection:
        queries = (query.group_by(group) for query in _passing(connection, version, filters, group.label("key"), *sums))
        if by == "player":
            queries = (query.outerjoin(links, links.c.player_id == seats.c.player_id) for query in queries)
        rows = [row for query in queries for row in connection.execute(query)]
        table = pd.DataFrame(rows, columns=["key", *_COUNTS, "ev_difference_bb"])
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
    total = by_street[_COUNTS].sum().to_frame().T
    total["ev_difference_bb"] = (by_street["ev_difference_bb"] * by_street["decisions"]).sum() / total["decisions"]
    return {str(name): value for name, value in _with_shares(total).to_dict("records")[0].items()}


def disagreements(db: Engine, filters: Filters, game: str = HOLDEM.key, count: int = 15) -> pd.DataFrame:
    """Give the costliest of one game."""
    own = bot_decisions.c["idx", "street", "played", "choice", "choice_bb", "pot_bb", "ev_difference_bb"]
    columns = (hands.c.id.label("hand"), hands.c.board, hands.c.simulated, *seats.c["name", "position", "cards"], *own)
    version = version_of(db)
    costly = (hands.c.game == game) & ~bot_decisions.c.agrees & (own.ev_difference_bb > LEAST_MARGIN)
    with db.connect() as connection:
        order = own.ev_difference_bb.desc(), hands.c.id, own.idx
        queries = (
            query.where(costly).order_by(*order).limit(count)
            for query in _passing(connection, version, filters, *columns)
        )
        rows = [row for query in queries for row in connection.execute(query)]
    rows = sorted(rows, key=lambda row: (-row.ev_difference_bb, row.hand, row.idx))[:count]
    table = pd.DataFrame(rows, columns=[column.name for column in columns]).rename(columns={"idx": "index"})
    table["board"] = [
        board[: 2 * BOARD_CARDS[street]] for board, street in zip(table["board"], table["street"], strict=True)
    ]
    return table.assign(street=[STREETS[street] for street in table["street"]])


def advice_at(db: Engine, hand_id: str, index: int) -> tuple[Advice, float | None] | None:
    """Work it out afresh, with the `cost_of` any disagreement in hold'em.

    There is none outside the bot's games, or where the actor's cards are unknown.
    """
    hand = load_hand(db, hand_id)
    advice = hand and plays(hand) and next(advise(SeatedBot(shipped_bots()[hand.game]), hand, index), None)
    if not hand or not advice:
        return None
    if advice.agrees or hand.game != HOLDEM.key:
        return advice, None
    rake = rake_against(db, players_of(hand)[0])
    return advice, cost_of(hand, advice, learned_model(db), rake, standing_in(db, hand))


def _passing(
    connection: Connection, version: str, filters: Filters, *columns: Any
) -> Iterator[Select[*tuple[Any, ...]]]:
    """Select the filtered player's decisions or else everyone's, in pages. Simulated hands never mix with real ones."""
    at_seat = (seats.c.hand_ref == bot_decisions.c.hand_ref) & (seats.c.seat == bot_decisions.c.seat)
    query = select(*columns).select_from(bot_decisions).join(seats, at_seat)
    query = query.join(hands, hands.c.ref == bot_decisions.c.hand_ref)
    query = query.join(bot_hands, bot_hands.c.hand_ref == hands.c.ref).where(bot_hands.c.bot.startswith(version))
    anyone = filters.player is None and filters.site is None
    if anyone and len(connection.scalars(select(players.c.simulated).distinct()).all()) > 1:
        query = query.where(~hands.c.simulated)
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
