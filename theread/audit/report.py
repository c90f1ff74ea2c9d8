"""An audit runs on the stored hands, and its report is kept as an event so that it can be shown again."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sqlalchemy import Connection, Engine, func, select

from theread.audit.hiding import showdowns_only
from theread.audit.sample import BY_CARDS, QUICK, USUAL, DrawnHand, HandLimits, Split, load_drawn, split_hands
from theread.audit.words import WHOSE
from theread.engine.arrays import Weights
from theread.equity.notation import parse_range
from theread.hands import facts
from theread.hands.filters import BY_PLAY, Filters
from theread.hands.listing import load_hand
from theread.hands.people import hero_ids, names_of
from theread.poker import view
from theread.poker.hand import Hand
from theread.poker.identity import digest
from theread.progress import Progress, silent
from theread.ranges.bayes import posteriors
from theread.ranges.model import RangeModel
from theread.ranges.summaries import range_text
from theread.store import events, log
from theread.store.schema import hands, links, players, supplies

if TYPE_CHECKING:
    from theread.ranges.learned.model import LearnedModel

_SUBJECT = "audits"


@dataclass(frozen=True, slots=True)
class LatestAudit:
    report: dict[str, Any]
    number: int  # This is its event's place in the log.
    made_at: str  # UTC
    hands_changed: bool  # A change in who is who counts too.
    weights_changed: bool


def run_audit(
    db: Engine, filters: Filters | None = None, progress: Progress = silent, limits: HandLimits = USUAL
) -> dict[str, Any]:
    """Fit on the earlier hands and score the later. The report is kept as an event, unless there was no hand."""
    from theread.audit.reads import fitted_models, scored_reads
    from theread.audit.summary import summarise

    asked = given_filters(filters or Filters())
    filters = replace(filters or Filters(), **dict[str, Any].fromkeys(BY_CARDS))
    with db.connect() as connection:
        state = _state(connection)
    split = split_hands(db, filters, progress, limits)
    models = fitted_models(loaded(db, split.earlier, "Reading earlier hands", progress), progress)
    reads = scored_reads(loaded(db, split.later, "Scoring later hands", progress), models)
    with db.connect() as connection:
        whose = by_whom(connection, reads, filters.player)
        _merge_links(connection, reads)
    earlier_streets = asked.keys().isdisjoint(BY_PLAY)
    report: dict[str, Any] = {
        "filters": asked,
        "ignored_filters": [name for name in BY_CARDS if name in asked],
        "earlier_streets": earlier_streets,
        "fitted_hands": len(split.earlier),
        "scored_hands": len(split.later),
        **{name: getattr(split, name) for name in ("hands", "sampled", "simulated", "simulated_left_out")},
        "cuts": split.cuts,
        "undated_hands": split.undated,
        "weights": _weights_digest(),
        **{name: summarise(reads, rows, earlier_streets) if rows.any() else None for name, rows in whose.items()},
    }
    # Hands that are chosen by how they went have too many folds, or too few.
    checks = _bet_checks(db, split, models[-1], filters.player, progress) if earlier_streets else {}
    for name in filter(report.get, whose):
        report[name] |= checks.get(name, {"folds": None, "bluffs": None})
        _add_missed_ranges(db, report[name]["misses"], models[-1])
    if split.hands:
        with facts.changing(db) as connection:
            facts.record_next(connection, events.AUDIT_RUN, _SUBJECT, {"state": state, "report": report})
    return report


def ensure_audit(db: Engine, progress: Progress = silent) -> None:
    """Run a quick audit on a small sample, for the demo, unless the latest audit is still current."""
    latest = latest_audit(db)
    if latest is None or latest.report["filters"] or latest.hands_changed or latest.weights_changed:
        run_audit(db, progress=progress, limits=QUICK)


def latest_audit(db: Engine, filters: Filters | None = None) -> LatestAudit | None:
    """Find the latest audit with these filters, or else the latest of all the hands, or else the latest of any."""
    wanted = given_filters(filters or Filters())

    def fit(event: log.Stored) -> tuple[bool, bool, int]:
        used = event.payload["report"]["filters"]
        return used == wanted, not used, event.seq

    with db.connect() as connection:
        event = max(log.about(connection, _SUBJECT, events.AUDIT_RUN), key=fit, default=None)
        if event is None:
            return None
        report = event.payload["report"]
        changed = event.payload["state"] != _state(connection)
    return LatestAudit(report, event.seq, event.recorded_at, changed, report["weights"] != _weights_digest())


def missed_range(db: Engine, audit: int, hand_id: str, decision: int) -> Weights | None:
    """Find the range that the audit with this number scored at one of its worst misses. An old audit kept none."""
    with db.connect() as connection:
        found = log.about(connection, _SUBJECT, events.AUDIT_RUN)
        report: dict[str, Any] = next((event.payload["report"] for event in found if event.seq == audit), {})
    for miss in (miss for name in WHOSE if report.get(name) for miss in report[name]["misses"]):
        if (miss["hand"], miss["decision"]) == (hand_id, decision) and "range" in miss:
            weights = parse_range(miss["range"])
            return np.asarray(weights / weights.sum())
    return None


def given_filters(filters: Filters) -> dict[str, Any]:
    """Give those that are set, as `named_filters` takes them. A player is "#id", which JSON readers do not round."""
    given = {name: value for name, value in asdict(filters).items() if value is not None and name != "seated"}
    given |= {name: f"#{given[name]}" for name in given.keys() & {"player", "opponent"}}
    return given | {name: str(given[name]) for name in given.keys() & {"since", "until"}}


def loaded(db: Engine, drawn: Sequence[DrawnHand], stage: str, progress: Progress) -> Iterator[Hand]:
    return (hand for _, hand in load_drawn(db, drawn, stage, progress))


def _bet_checks(
    db: Engine, split: Split, model: "LearnedModel", player: int | None, progress: Progress
) -> dict[str, dict[str, Any]]:
    """Check folds and river bluffs. Sites whose files give all cards get a second fit, on their showdowns' alone."""
    from theread.audit.bets import bluff_figures, faced_bets, fold_figures, river_bets
    from theread.audit.reads import fitted_models

    faced = faced_bets(loaded(db, split.later, "Checking folds", progress), model)
    bets = river_bets(loaded(db, split.later, "Checking river bluffs", progress), model)
    hidden = bets[:0]
    if sites := set(bets["site"][bets["open"]]):
        earlier = loaded(db, split.earlier, "Hiding unshown cards", progress)
        blind = fitted_models((showdowns_only(hand) for hand in earlier if hand.site in sites), progress)[-1]
        later = loaded(db, split.later, "Checking river bluffs again", progress)
        hidden = river_bets((hand for hand in later if hand.site in sites), blind)
    with db.connect() as connection:
        facing, betting, hiding = (by_whom(connection, rows, player) for rows in (faced, bets, hidden))
    return {
        name: {
            "folds": fold_figures(faced[facing[name]]),
            "bluffs": bluff_figures(bets[betting[name]], hidden[hiding[name]]),
        }
        for name in WHOSE
    }


def _add_missed_ranges(db: Engine, misses: list[dict[str, Any]], model: RangeModel) -> None:
    """The audit's fit is not kept, so these ranges could not be worked out again."""
    for miss in misses:
        if hand := load_hand(db, miss["hand"]):
            seat = view.decisions(hand)[miss["decision"]].spot.seat
            miss["range"] = range_text(posteriors(hand, model)[miss["decision"]][seat])


def by_whom(connection: Connection, reads: pd.DataFrame, player: int | None) -> dict[str, "pd.Series[bool]"]:
    heroes = set(hero_ids(connection))
    chosen = None if player is None else set(connection.scalars(names_of(player)))
    # pandas' `isin` may compare 63-bit ids as floats, so it is not used.
    hero = reads["player"].map(lambda own: own in heroes).astype(bool)
    wanted = reads["player"].map(lambda own: chosen is None or own in chosen).astype(bool)
    return {"opponents": wanted & ~hero, "hero": wanted & hero}


def _merge_links(connection: Connection, reads: pd.DataFrame) -> None:
    query = select(links.c.player_id, players.c.id, players.c.name).join(players, players.c.id == links.c.person)
    people = {linked: (person, name) for linked, person, name in connection.execute(query)}
    named = [people.get(own, (own, name)) for own, name in zip(reads["player"], reads["name"], strict=True)]
    reads[["player", "name"]] = pd.DataFrame(named, columns=["player", "name"], dtype=object)


def _state(connection: Connection) -> str:
    """The state changes with the live hands, their copies and who is who, but not with a repeated import."""
    stored = connection.execute(select(func.count(), func.sum(hands.c.ref))).one()
    copies = connection.scalar(select(func.sum(supplies.c.copy.distinct())))
    linked = sorted(map(tuple, connection.execute(select(links))))
    return digest(ascii([[int(n or 0) for n in (*stored, copies)], sorted(log.named_heroes(connection)), linked]))


def _weights_digest() -> str:
    from theread.ranges.learned.network import shipped_network

    return shipped_network().digest
