"""Commands on players: the list, the report on one opponent, and who is who."""

from dataclasses import replace
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Annotated

import typer

from theread.cli.files import whole_file
from theread.cli.hands import SHOWN, Limit, mention_blend, mention_heroes_left_out, print_statistics
from theread.cli.options import Json, ModelName, database, filtered, wrong_call
from theread.cli.output import count, estimate, print_json, print_json_lines, print_table, records, say

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from theread.hands.filters import Filters
    from theread.opponents.report import OpponentReport


@filtered
def players(
    db: "Engine",
    filters: "Filters",
    limit: Limit = None,
    min_hands: Annotated[int, typer.Option(min=0, metavar="N", help="Only those with so many hands.")] = 0,
    json: Json = False,
) -> None:
    """List players and their statistics, the most hands first."""
    mention_blend(db, filters)
    print_players(db, filters, limit, json, min_hands)


@filtered
def player(
    db: "Engine",
    filters: "Filters",
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A player or a pool, as `theread players` lists them.")],
    model: Annotated[ModelName | None, typer.Option(help="For the ranges. [default: the database's]")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Save it as one page.")] = None,
    json: Json = False,
) -> None:
    """One opponent: style, statistics, α, bluffs, ranges and how to exploit them."""
    from theread.hands.fits import chosen_model
    from theread.hands.people import find_player
    from theread.opponents.alpha import SPOTS
    from theread.opponents.report import hands_read, opponent_report, report_ranges, report_record
    from theread.ranges.summaries import range_text

    with wrong_call():
        if filters.player is not None:
            raise ValueError("this command takes the player as NAME, without --player")
        if html:
            _require_page(html)
        filters = replace(filters, player=find_player(db, name, filters.site))
        if (report := opponent_report(db, filters)) is None:
            raise ValueError(f"none of the hands of {name} pass these filters")
    model = model or chosen_model(db)
    sampled, lines = report_ranges(db, filters, model)
    if html:
        from theread.dashboard.views.opponents.report_html import report_page

        _save(context, html, report_page([(report, sampled, lines)], model))
    if json:
        return print_json(report_record(report, model, sampled, lines))
    if html:
        return say(f"Saved the report as {html}.")
    _print_report(report)
    if lines := [entry for entry in lines if entry.street == "preflop" and entry.line in SPOTS]:
        say()
        say(f"Preflop ranges: the {model} model's mean read in {hands_read(sampled)}")
    for entry in lines:
        say(f"  {entry.line.capitalize()} (n = {entry.hands:,}): {range_text(entry.weights, by_class=True)}")


@filtered
def sheet(
    db: "Engine",
    filters: "Filters",
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="The players whom you expect to meet.")],
    html: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The page to write.")],
) -> None:
    """Put several opponents on one sheet to print."""
    from theread.dashboard.views.opponents.report_html import MOST_ON_A_SHEET, sheet_page
    from theread.hands.people import find_player
    from theread.opponents.report import opponent_report

    reports = []
    with wrong_call():
        _require_page(html)
        if filters.player is not None or len(names) > MOST_ON_A_SHEET:
            raise ValueError(f"this command takes up to {MOST_ON_A_SHEET} players as NAME, without --player")
        for player, name in {find_player(db, name, filters.site): name for name in names}.items():
            if (report := opponent_report(db, replace(filters, player=player))) is None:
                raise ValueError(f"none of the hands of {name} pass these filters")
            reports.append(report)
    _save(context, html, sheet_page(reports))
    say(f"Saved {count(len(reports), 'player')} as {html}.")


def aliases(context: typer.Context, json: Json = False) -> None:
    """Suggest names that are likely to be one person's."""
    from theread.opponents.aliases import likely_aliases

    found = likely_aliases(database(context))
    if json:
        return print_json_lines(each._asdict() | {"player": str(each.player), "to": str(each.to)} for each in found)
    for each in found:
        say(f"{each.name} may be {each.to_name}. {each.why}")
        say(f"  theread link '#{each.to}' '#{each.player}'")
    if not found:
        say("No two names look like one person's.")


def _require_page(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError("the page's file name must end in .html")


def _save(context: typer.Context, path: Path, page: str) -> None:
    with wrong_call():
        try:
            with whole_file(context, path, force=True) as out:
                out.write(page.encode())
        except OSError as error:
            raise ValueError(f"{path} cannot be written: {error.strerror}") from None


def hero(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Your names, on any sites.")] = None,
    add: Annotated[bool, typer.Option("--add", help="Keep the present heroes too.")] = False,
    auto: Annotated[bool, typer.Option("--auto", help="Find the hero from the dealt cards again.")] = False,
    json: Json = False,
) -> None:
    """Show who is who, or name the hero."""
    from theread.hands.people import find_player
    from theread.hands.statements import name_heroes

    db = database(context)
    with wrong_call():
        if auto and names:
            raise ValueError("give names or --auto, not both")
        if names or auto:
            name_heroes(db, [find_player(db, name) for name in names or ()], add and not auto)
    _print_who_is_who(db, json)


def link(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="The name that reports will use.")],
    others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="The same person's other names.")],
    json: Json = False,
) -> None:
    """Count several names as one person."""
    from theread.hands import statements
    from theread.hands.people import find_player

    db = database(context)
    with wrong_call():
        person, *linked = (find_player(db, typed) for typed in (name, *others))
        statements.link_all(db, linked, person)
    _print_who_is_who(db, json)


def unlink(context: typer.Context, name: str, json: Json = False) -> None:
    """Take a name out of its linked group."""
    from theread.hands import statements
    from theread.hands.people import find_player

    db = database(context)
    with wrong_call():
        statements.unlink(db, find_player(db, name))
    _print_who_is_who(db, json)


def print_players(db: "Engine", filters: "Filters", limit: int | None, json: bool, fewest: int = 0) -> None:
    from theread.hands.results import player_table

    table = player_table(db, filters) if json else player_table(db, filters, ("vpip", "pfr", "three_bet"))
    table = table[table["hands"] >= fewest]
    if json:
        for row in records(table[:limit]):
            print_json(row | {"id": str(row["id"])})  # 63 bits are too many for most readers of JSON.
        return
    shown = records(table[: limit or SHOWN])
    print_table(
        ("Player", "Site", "Hands", "VPIP %", "PFR %", "3-bet %", "AF", "bb/100"),
        [
            (
                row["name"],
                row["site"],
                f"{row['hands']:,}",
                *(estimate(row, rate, ".0f", 100) for rate in ("vpip", "pfr", "three_bet")),
                estimate(row, "af", ".1f"),
                estimate(row, "bb_per_100", "+.0f"),
            )
            for row in shown
        ],
        left=2,
    )
    say(f"{len(shown):,} of {count(len(table), 'player')}, with 95% intervals; a dash means too little data.")


def _print_report(report: "OpponentReport") -> None:
    from theread.opponents import words
    from theread.ranges.categories import CATEGORY_LABELS

    _paragraph(" · ".join([report.row["name"], words.subtitle(report), *words.labels(report)]))
    for caution in filter(None, [words.change(report), words.other_tables(report), *report.cautions]):
        _paragraph(caution)
    say()
    say("How to exploit them")
    for sentence in report.exploits or [words.no_advice(report)]:
        _paragraph(f"- {sentence}", "  ")
    say()
    anonymous = report.row["pool"]  # Beside a pool, everyone else is only the hero.
    print_statistics(report.row, None if anonymous else report.pool)
    if rows := words.baseline_rows(report.scanned):
        say()
        print_table(words.BASELINE_TITLES, rows)
        say(words.BASELINE_NOTE)
    for spot, (own, pool) in report.alphas.spots.items():
        say()
        _paragraph(f"α, {spot}: {words.alpha_sample(own, None if anonymous else pool, report.alphas.pool_players)}")
        columns = []
        for found in (own, pool)[: 2 - anonymous]:
            shares = list(map(words.share_text, found.shares, found.low, found.high))
            columns += [[f"{alpha:.1f}" for alpha in found.alpha], shares]
        print_table(
            ("", "α", "Share %", "Pool α", "Share %")[: 1 + len(columns)], zip(CATEGORY_LABELS, *columns, strict=True)
        )
    if report.alphas.spots:
        _paragraph(words.ALPHA_NOTE)
    say()
    _paragraph(f"{words.RIVER_QUESTION} {report.river}")
    if report.bets:
        print_table(words.BET_TITLES, [words.bet_cells(report, row) for row in report.bets], left=2)
        _paragraph(words.BETS_NOTE)
    if evidence := words.evidence_rows(report):
        say()
        say(words.EVIDENCE_QUESTION)
        print_table(words.EVIDENCE_TITLES, evidence)
        _paragraph(words.EVIDENCE_NOTE)


def _paragraph(text: str, indent: str = "") -> None:
    for line in wrap(text, 100, subsequent_indent=indent, replace_whitespace=False):
        say(line)


def ask_for_hero(unclaimed: int) -> None:
    if unclaimed:
        say(f'{count(unclaimed, "hand")} deal cards to "you" with no name. Say who that is: theread hero --add NAME')


def _print_who_is_who(db: "Engine", json: bool) -> None:
    from theread.hands.people import who_is_who

    who = who_is_who(db)
    heroes, groups = list(who.heroes.values()), [list(group.values()) for group in who.groups]
    if json:
        record = {"heroes": heroes, "named": who.named, "links": groups, "unclaimed": who.unclaimed}
        return print_json(record | {"left_out": list(who.left_out.values()), "shared_hands": who.shared_hands})
    how = "named by you" if who.named else "found from the dealt cards"
    say(f"Hero, {how}: {', '.join(heroes)}" if heroes else "No hero is known. Name one: theread hero NAME")
    for group in groups:
        say(f"One person: {', '.join(group)}")
    ask_for_hero(who.unclaimed)
    mention_heroes_left_out(db)
