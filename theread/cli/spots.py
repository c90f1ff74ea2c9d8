"""The command that says how someone plays a spot."""

from textwrap import wrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theread.cli.hands import SHOWN, Limit, mention_heroes_left_out
from theread.cli.options import Json, filtered, option, wrong_call
from theread.cli.output import (
    NO_DATA,
    complain,
    estimate,
    figure,
    print_json_lines,
    print_outcome,
    print_table,
    records,
    say,
    showing_progress,
)

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from theread.hands.filters import Filters
    from theread.spots.counts import Asked


@filtered
def spots(
    db: "Engine",
    filters: "Filters",
    context: typer.Context,
    who: Annotated[
        str | None, option("pool|hero|NAME", "Or a type, such as loose-passive. [default: --player, or the pool]")
    ] = None,
    street: Annotated[str | None, option("NAME", "preflop, flop, turn, river or postflop.")] = None,
    pot_type: Annotated[str | None, option("TYPE", "Such as unopened, limped, raised, 3-bet or any-raised.")] = None,
    facing: Annotated[str | None, option("BET", 'Such as open, 3-bet, c-bet, barrel, bet, raise or "no bet".')] = None,
    size: Annotated[str | None, option("GROUP", "Of the bet faced: small, medium, pot, overbet or large.")] = None,
    can: Annotated[str | None, option("BET", "No one has bet, and a bet would be this; such as probe.")] = None,
    position: Annotated[str | None, option("SEAT", "Such as BTN; or early, late, blinds or not-bb.")] = None,
    versus: Annotated[str | None, option("SEAT", "The opponent's position, in the same way.")] = None,
    side: Annotated[str | None, option("in|out", "In or out of position.")] = None,
    role: Annotated[str | None, option("raiser|not-raiser", "Whether they raised last before the flop.")] = None,
    in_pot: Annotated[str | None, option("N", "Players in the pot: 2, 3, 4+ or multiway.")] = None,
    callers: Annotated[str | None, option("N", "Callers of the bet, or limpers: 0, 1 or 2+.")] = None,
    dealt: Annotated[str | None, option("N", "Players dealt in: 2, 3-4, 5-6 or 7+.")] = None,
    depth: Annotated[str | None, option("BB", "The effective stack: 0-12, 12-25, 25-45, 45-80, 80-150, 150+.")] = None,
    texture: Annotated[str | None, option("KIND", "dry, drawy, wet or paired.")] = None,
    suits: Annotated[str | None, option("KIND", "rainbow, two-tone or monotone.")] = None,
    high_card: Annotated[str | None, option("KIND", "ace, broadway or low.")] = None,
    line: Annotated[str | None, option("ACTIONS", "The opponent's last on each street, as in bet,check,bet.")] = None,
    own_line: Annotated[str | None, option("ACTIONS", "Their own, in the same way.")] = None,
    path: Annotated[str | None, option("ACTIONS", "All since the flop of a heads-up pot, as in check,bet.")] = None,
    by: Annotated[list[str] | None, option("PART", "Group by these, such as size or street,position.")] = None,
    solve: Annotated[int, typer.Option(min=0, metavar="N", help="Solve the baseline at N decisions a group.")] = 0,
    holdings: Annotated[bool, typer.Option("--holdings", help="What they hold when they take each action.")] = False,
    hands: Annotated[bool, typer.Option("--hands", help="The decisions themselves, the newest first.")] = False,
    scan: Annotated[bool, typer.Option("--scan", help="The spots in which they stray from the baseline.")] = False,
    saved: Annotated[str | None, option("NAME", "Start from this saved spot.")] = None,
    save: Annotated[str | None, option("NAME", "Save the spot and its grouping.")] = None,
    forget: Annotated[str | None, option("NAME", "Only forget this saved spot.")] = None,
    limit: Limit = None,
    json: Json = False,
) -> None:
    """How the pool, a type of player or one player plays a spot."""
    from theread.spots import counts
    from theread.spots.saved import Saved, save_spot, saved_spot
    from theread.spots.scan import filters_to_scan
    from theread.spots.situations import PARTS, SpotFilter, grouping
    from theread.spots.who import who_named

    with wrong_call():
        if forget is not None:
            save_spot(db, forget, None)
            return print_outcome(json, {"forgotten": forget}, f"The spot {forget} is forgotten.")
        start = saved_spot(db, saved) if saved is not None else Saved(SpotFilter(), ())
        given = {name: value for name, value in context.params.items() if name in PARTS and value is not None}
        spot, groups = start.spot.narrowed(**given), start.by if by is None else grouping(by)
        asked = counts.Asked(filters, who_named(db, who, filters), spot, groups)
        if holdings + hands + scan > 1:
            raise ValueError("give only one of --holdings, --hands and --scan")
        if scan:
            asked = asked._replace(filters=filters_to_scan(asked))
        if save is not None:
            save_spot(db, save, Saved(spot, groups))
    if asked.who in ("pool", "hero"):
        mention_heroes_left_out(db)
    for caution in counts.cautions(db, filters, asked.who):
        complain(caution)
    if scan:
        return _scan(db, asked, limit, json)
    if holdings:
        return _holdings(db, asked, limit, json)
    if hands:
        return _hands(db, asked, limit, json)
    solved = None
    if solve:
        wanted, solved = counts.to_solve(db, asked, solve), {}
        with showing_progress(context, "Stopped.") as progress:
            for each, shares in counts.solving(db, wanted):
                solved[each] = shares
                progress("Solving", len(solved), len(wanted))
    with wrong_call():
        rows = records(counts.spot_table(db, asked, solved))[:limit]
    if json:
        return print_json_lines(rows)
    _print_shares(asked, rows)
    if rows and not solve and counts.needs_solves(asked):
        say("For the baseline in so narrow a spot, add --solve 30.")


def _print_shares(asked: "Asked", rows: list[dict[Any, Any]]) -> None:
    from theread.spots.baseline import SHARES
    from theread.spots.counts import action_titles

    if not rows:
        return say(f"No decision fits: {asked.spot}.")
    titles = action_titles(sum(row["facing_bet"] for row in rows), sum(row["n"] for row in rows))

    def three(row: dict[Any, Any], prefix: str) -> str:
        return " / ".join(f"{row[prefix + share]:.0%}" for share in SHARES) if row["solves"] else NO_DATA

    print_table(
        (
            " / ".join(asked.by),
            "n",
            *(f"{title} %" for title in titles.values()),
            "Bluff needs",
            "Baseline",
            "In these",
        ),
        [
            (
                row["group"],
                f"{row['n']:,}",
                *(estimate(row, share, ".0f", 100) for share in SHARES),
                figure(row["needs"], ".0%"),
                three(row if row["baseline_fold"] is not None else row | {"solves": 0}, "baseline_"),
                f"{three(row, 'compared_')} ({row['compared']:,})" if row["solves"] else NO_DATA,
            )
            for row in rows
        ],
    )
    say(f"Spot: {asked.spot}. Intervals are 95%.")
    say("The baseline has only heads-up pots after the flop. The last column is their play in the decisions it has.")


def _scan(db: "Engine", asked: "Asked", limit: int | None, json: bool) -> None:
    from theread.spots import advice
    from theread.spots.scan import scan

    found = scan(db, asked.filters, asked.who)
    if json:
        return print_json_lines(records(advice.findings_table(found.findings[:limit])))
    for finding in found.findings[: limit or SHOWN]:
        say(f"{advice.adjustment(finding)}: about {max(finding.worth, 0.1):.1f} bb in 100 of their hands")
        for line in wrap(advice.evidence(finding), 100, initial_indent="  ", subsequent_indent="  "):
            say(line)
    for line in wrap(advice.METHOD if found.findings else advice.nothing_found(found), 100):
        say(line)


def _holdings(db: "Engine", asked: "Asked", limit: int | None, json: bool) -> None:
    from theread.spots.counts import action_titles, spot_table
    from theread.spots.holdings import METHOD, USUAL_SAMPLE, holdings, holdings_table

    found = holdings(db, asked, limit or USUAL_SAMPLE)
    if json:
        return print_json_lines(records(holdings_table(found)))
    if not found:
        return say(f"No hold'em decision fits: {asked.spot}.")

    def cell(share: Any) -> str:
        return (
            NO_DATA
            if share["value"] is None
            else "{:.0f} ({:.0f}-{:.0f})".format(*(100 * share[end] for end in ("value", "low", "high")))
        )

    held = [name for name in found[0].shares if any(each.shares[name]["value"] != 0 for each in found)]
    rows = [(name, *(cell(each.shares[name]) for each in found)) for name in held]
    rows.append(("Sampled, and seen", *(f"{each.sampled:,} of {each.n:,}, {each.seen:,}" for each in found)))
    titles = action_titles(*spot_table(db, asked._replace(by=()))[["facing_bet", "n"]].sum())
    print_table(("", *(f"{titles[each.action]} %" for each in found)), rows)
    for line in wrap(METHOD, 100):
        say(line)


def _hands(db: "Engine", asked: "Asked", limit: int | None, json: bool) -> None:
    from theread.spots.counts import spot_hands

    rows = spot_hands(db, asked, None, limit or (10**9 if json else SHOWN))
    if json:
        return print_json_lines(rows)
    columns = ("id", "index", "name", "position", "cards", "board", "action")
    print_table(
        ("Hand", "Index", "Player", "Seat", "Cards", "Board", "Did"),
        [[row[name] for name in columns] for row in rows],
        left=7,
    )
