"""Commands on the stored hands: lists, the hero's results and statistics, and tags."""

from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from theread.cli.options import Json, database, filtered, wrong_call
from theread.cli.output import (
    NO_DATA,
    complain,
    count,
    estimate,
    figure,
    print_json,
    print_json_lines,
    print_table,
    records,
    say,
)

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from theread.hands.filters import Filters


SHOWN = 40
Limit = Annotated[
    int | None,
    typer.Option(min=1, max=10**9, metavar="N", help=f"At most so many. [default: {SHOWN}; with --json, all]"),
]
_NO_HANDS = "No hands of this player pass. Name the hero with `theread hero NAME`, or give --player."
_KEY = "Intervals are 95%; a dash means too little data."


@filtered
def hands(db: "Engine", filters: "Filters", limit: Limit = None, json: Json = False) -> None:
    """List hands: the newest, or with --json all of them by id."""
    if json:
        from theread.hands.listing import hand_records

        return print_json_lines(islice(hand_records(db, filters), limit))
    from theread.hands.listing import count_hands, hand_rows
    from theread.poker.words import spell_time

    rows = hand_rows(db, filters, size=limit or SHOWN)
    local = any(row["local_time"] for row in rows)
    for row in rows if local else ():
        row["played_at"] = spell_time(row["played_at"], row["local_time"])
    columns = ("id", "played_at", "stake", "name", "position", "cards", "board", "pot", "net")
    cells = [["unknown" if row[name] is None else row[name] for name in columns] for row in rows]
    played = "Played" if local else "Played (UTC)"
    print_table(("Hand", played, "Stake", "Player", "Seat", "Cards", "Board", "Pot", "Net"), cells, left=7)
    say(f"{len(rows):,} of {count(count_hands(db, filters), 'hand')}.")


@filtered
def decisions(db: "Engine", filters: "Filters", limit: Limit = None, json: Json = False) -> None:
    """List decisions, with the actor's range and equity."""
    from theread.hands.fits import current_model
    from theread.hands.listing import decision_records
    from theread.hands.reads import unread_count
    from theread.intervals import margin

    model = current_model(db).name
    if unread := unread_count(db):
        complain(f"the current model has yet to read {count(unread, 'hand')}; run `theread replay`")
    if json:
        return print_json_lines(islice(decision_records(db, filters, model), limit))
    print_table(
        ("Hand", "Street", "Player", "Action", "Equity", "±95%", "Needed", "Premium or strong"),
        [
            (
                *(row[name] for name in ("hand", "street", "player", "line")),
                figure(row["equity"], ".1%"),
                "exact"
                if row["equity_stderr"] == 0
                else figure(row["equity_stderr"] and margin(row["equity_stderr"]), ".1%"),
                figure(row["required_equity"] or None, ".1%"),
                figure(row["categories"] and row["categories"]["premium"] + row["categories"]["strong"], ".0%"),
            )
            for row in islice(decision_records(db, filters, model), limit or SHOWN)
        ],
        left=4,
    )


@filtered
def results(
    db: "Engine",
    filters: "Filters",
    by: Annotated[
        Literal["all", "money", "position", "stake", "day", "cards", "sitting", "depth", "table"],
        typer.Option(help="One row for each."),
    ] = "money",
    json: Json = False,
) -> None:
    """The hero's winnings, all-in EV and win rate."""
    from theread.hands.results import LINES, results

    mention_heroes_left_out(db, filters)
    rows = records(results(db, filters, "starting hand" if by == "cards" else by))
    if json:
        return print_json_lines(rows)
    if not rows:
        return say(_NO_HANDS)
    lines = ("Net", "All-in EV", "Showdown", "No showdown")
    print_table(
        (by.title(), "In", "Hands", *lines, "Rake paid", "Net bb", "bb/100", "All-in EV bb/100"),
        [
            (
                row["group"] or ("all" if by == "all" else "unknown"),
                row["money"] or ("mixed" if row["bb_per_100_n"] else NO_DATA),
                f"{row['hands']:,}",
                *(NO_DATA if row[line] is None else f"{row[line]:,}" for line in (*LINES, "rake")),
                figure(row["won_bb"] if row["bb_per_100_n"] else None, "+,.1f"),
                *(estimate(row, name, "+.1f") for name in ("bb_per_100", "all_in_bb_per_100")),
            )
            for row in rows
        ],
        left=2,
    )
    if unknown := sum(row["hands"] - row["bb_per_100_n"] for row in rows):
        say(f"The result of {unknown:,} of these hands is unknown, and is left out.")
    if any(row["money"] and row["net"] is None for row in rows):
        say("Chips are not added up across tournaments. For what they paid, run: theread tournaments")
    if before_rake := sum(row["before_rake"] for row in rows):
        say(f"The files give no rake for {before_rake:,} of these results, so any that was taken is not subtracted.")
    say(_KEY)


@filtered
def stats(
    db: "Engine",
    filters: "Filters",
    by: Annotated[Literal["position", "depth"] | None, typer.Option(help="A column for each.")] = None,
    json: Json = False,
) -> None:
    """The hero's statistics beside the pool's; with --json, also by position and depth."""
    from theread.hands.people import is_pool
    from theread.hands.results import pool_statistics, results

    mention_heroes_left_out(db, filters)
    own, pool = records(results(db, filters)), records(pool_statistics(db, filters))
    if json:
        by_position = {
            "positions": records(results(db, filters, "position")),
            "pool_positions": records(pool_statistics(db, filters, "position")),
            "depths": records(results(db, filters, "depth")),
            "pool_depths": records(pool_statistics(db, filters, "depth")),
        }
        print_json({"player": own[0] if own else None, "pool": pool[0] if pool else None, **by_position})
    elif own and by:
        _print_split(records(results(db, filters, by)))
    elif own:
        print_statistics(own[0], pool[0] if pool and not is_pool(db, filters.player) else None)
    else:
        say(_NO_HANDS)


def mention_blend(db: "Engine", filters: "Filters") -> None:
    from theread.hands.filters import blend_notice

    if blend := blend_notice(db, filters):
        complain(f"{blend} To part them, add --tournament or --no-tournament")


def mention_heroes_left_out(db: "Engine", filters: "Filters | None" = None) -> None:
    """Say on standard error what the figures blend, and what the hero's leave out."""
    from theread.hands.people import who_is_who

    if filters is not None:
        mention_blend(db, replace(filters, seated=True))
    if filters is None or filters.player is None:
        who = who_is_who(db)
        if who.left_out:
            complain(f"{who.left_out_notice} If that is you, run: theread hero --add NAME")
        if who.shared_hands:
            complain(who.shared_notice)


def print_statistics(own: dict[Any, Any], pool: dict[Any, Any] | None) -> None:
    _print_statistics({"Player": own, "Pool": pool} if pool else {"Player": own})
    say("The pool is everyone else in these hands. " * bool(pool) + _KEY)


def _print_split(groups: list[dict[Any, Any]]) -> None:
    _print_statistics({row["group"] or "unknown": row for row in groups})
    say(_KEY)


def _print_statistics(columns: dict[str, dict[Any, Any]]) -> None:
    from theread.hands.results import LABELS
    from theread.poker.statistics import RATES

    def cells(name: str) -> list[str]:
        style, scale = (".1f", 100) if name in RATES else (".2f", 1) if name == "af" else ("+.1f", 1)
        return [
            cell for row in columns.values() for cell in (estimate(row, name, style, scale), f"{row[name + '_n']:,}")
        ]

    rows = [(label + " %" * (name in RATES), *cells(name)) for name, label in LABELS.items()]
    print_table(("", *(title for name in columns for title in (name, "n"))), rows)


def tag(
    context: typer.Context,
    hand: Annotated[str, typer.Argument(help="An id from `hands`.")],
    tags: Annotated[list[str] | None, typer.Argument(metavar="[TAG]...")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take these tags off.")] = False,
    note: Annotated[str | None, typer.Option(help='Replaces the note; "" deletes it.')] = None,
    json: Json = False,
) -> None:
    """Show or change a hand's tags and note."""
    from theread.hands.listing import tags_and_note
    from theread.hands.statements import annotate

    db, given = database(context), {typed.lower() for typed in tags or ()}
    before = set(tags_and_note(db, hand)[0])
    with wrong_call():
        annotate(db, hand, before - given if remove else before | given, note)
    tagged, noted = tags_and_note(db, hand)
    if json:
        return print_json({"hand": hand, "tags": tagged, "note": noted})
    for line in (f"Tags: {', '.join(tagged) or 'none'}", *noted.splitlines()):
        say(line)
