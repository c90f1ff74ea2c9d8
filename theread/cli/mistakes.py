"""The command that lists a player's inaccuracies and mistakes."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theread.cli.hands import mention_heroes_left_out
from theread.cli.leaks import Hands
from theread.cli.options import Json, Workers, filtered, worker_count, wrong_call
from theread.cli.output import complain, print_json_lines, print_table, say, showing_progress

if TYPE_CHECKING:
    import pandas as pd
    from sqlalchemy import Engine

    from theread.grading.samples import DecisionSample
    from theread.hands.filters import Filters

SHOWN = 25
NO_HERO = "there is no hero, so name a player with --player NAME"


@filtered
def mistakes(
    db: "Engine",
    filters: "Filters",
    context: typer.Context,
    street: Annotated[Literal["preflop", "flop", "turn", "river"] | None, typer.Option(help="Only this one.")] = None,
    line: Annotated[
        str | None, typer.Option("--line", metavar="LINE", help="What was faced, such as open, 3-bet or bet.")
    ] = None,
    holding: Annotated[
        str | None, typer.Option(metavar="KIND", help="The kind of hand, such as suited, top-pair or draw.")
    ] = None,
    played: Annotated[
        Literal["fold", "check", "call", "bet", "raise"] | None, typer.Option(help="The action that was taken.")
    ] = None,
    verdict: Annotated[Literal["mistake", "inaccuracy"] | None, typer.Option(help="Only this one.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"List the N costliest. [default: {SHOWN}, or all as JSON]")
    ] = None,
    hands: Hands = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Grade a player's decisions, and list the inaccuracies and mistakes, the costliest first."""
    from theread.grading.aim import HOLDINGS, LINES, Aim
    from theread.grading.samples import MOST_HANDS, USUAL_HANDS, played_sample, value_hands
    from theread.leaks.mistakes import Wanted, mistake_records, mistakes_in
    from theread.poker.hand import STREETS

    with wrong_call():
        if hands and hands > MOST_HANDS:
            raise ValueError(f"--hands takes at most {MOST_HANDS:,}")
        aim = Aim(
            STREETS.index(street) if street else None,
            line=_one_of("--line", line, LINES),
            holding=_one_of("--holding", holding, HOLDINGS),
        )
    mention_heroes_left_out(db, filters)
    with showing_progress(context) as progress:
        value_hands(db, filters, hands or USUAL_HANDS, worker_count(workers), progress)
    if (sample := played_sample(db, filters, hands or MOST_HANDS)) is None:
        return complain(NO_HERO)
    rows = mistakes_in(sample, Wanted(aim, verdict=verdict, action=played))
    if json:
        print_json_lines(mistake_records(db, rows.iloc[:limit]))
    else:
        _print_list(db, sample, rows, limit or SHOWN)
    mention_ungraded(sample)


def mention_ungraded(sample: "DecisionSample") -> None:
    from theread.grading.samples import MOST_HANDS

    if not sample.available:
        complain("no hand can be graded: only no-limit hold'em counts, and only where the player's cards are known")
    elif sample.hands < (most := min(sample.available, MOST_HANDS)):
        complain(f"this covers {sample.hands:,} of {sample.available:,} hands; for more, run `mistakes --hands {most}`")


def _one_of(option: str, given: str | None, known: Collection[str]) -> str | None:
    if given is not None and given.lower() not in known:
        raise ValueError(f"{option} takes one of these, not {given!r}: {', '.join(known)}")
    return given and given.lower()


def _print_list(db: "Engine", sample: "DecisionSample", rows: "pd.DataFrame", limit: int) -> None:
    from theread.leaks.mistakes import described, summary, totals
    from theread.poker.hand import STREETS

    say(summary(rows, sample))
    if rows.empty:
        return
    found = totals(rows)
    say()
    by_street = [(name, f"{found[name].decisions:,}", f"{found[name].loss:,.1f}") for name in STREETS]
    print_table(("Street", "Decisions", "Loss (bb)"), by_street)
    say()
    listed = [
        (
            *(row[name] for name in ("id", "position", "cards", "board")),
            *(getattr(row["mark"], name) for name in ("street", "played", "best", "verdict")),
            f"{row['record']['pot_bb']:,.1f}",
            f"{'~' * row['record']['estimate']}{row['loss']:,.2f}",
            row["mark"].terms,
        )
        for row in described(db, rows.iloc[:limit])
    ]
    titles = ("Hand", "Seat", "Cards", "Board", "Street", "Played", "Better", "Verdict", "Pot (bb)", "Loss (bb)")
    print_table((*titles, "In a tournament" * any(row[-1] for row in listed)), listed, left=8)
    if any(row[-2].startswith("~") for row in listed):
        say("A loss with ~ is an estimate among three or more players.")
    if len(rows) > limit:
        say(f"These are the costliest {limit:,}. For all of them, add --limit {len(rows)}")
