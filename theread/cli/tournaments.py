"""Commands about tournaments: the record over many, one of them, and the saved prize structures."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from theread.cli.options import Json, database, option, other_filters, wrong_call
from theread.cli.output import count, print_json, print_json_lines, print_table, say

if TYPE_CHECKING:
    from theread.tournaments.course import Course
    from theread.tournaments.record import Record
    from theread.tournaments.tournament import Tournament

_LATEST = 20


@other_filters
def tournaments(
    context: typer.Context,
    by: Annotated[
        Literal["money", "buy-in", "kind", "site", "year", "month"] | None,
        typer.Option(help="Add them up in these groups, instead of listing them."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help=f"List them all, and not only the latest {_LATEST}.")] = False,
    player: Annotated[str | None, option("NAME", "Whose results. [default: the hero]")] = None,
    site: Annotated[str | None, option("SITE", "Such as Winamax.", "--site")] = None,
    money: Annotated[str | None, option("MONEY", "A currency such as USD, or a site's play money.", "--money")] = None,
    kind: Annotated[str | None, option("KIND", "multi-table, single-table, knockout or satellite.", "--kind")] = None,
    game: Annotated[str | None, option("GAME", "Such as holdem or omaha.", "--game")] = None,
    table_size: Annotated[int | None, option("N", "Chairs at the table.")] = None,
    since: Annotated[str | None, option("YYYY-MM-DD", "Started on this day or later.")] = None,
    until: Annotated[str | None, option("YYYY-MM-DD", "Started by the end of this day.")] = None,
    min_buy_in: Annotated[float | None, option("X", "The lowest price of an entry, with its fee.")] = None,
    max_buy_in: Annotated[float | None, option("X", "The highest.")] = None,
    json: Json = False,
    **of_hands: Any,
) -> None:
    """List the tournaments, with profit, ROI and the share in the money.

    The filters from --opponent on pass a tournament if one of its hands passes them.
    """
    from theread.tournaments import stored, words
    from theread.tournaments.record import records

    db = database(context)
    with wrong_call():
        choice = stored.named_choice(
            player=player, site=site, money=money, kind=kind, game=game, table_size=table_size, since=since,
            until=until, min_buy_in=min_buy_in, max_buy_in=max_buy_in, **of_hands,
        )  # fmt: skip
        events = stored.tournaments(db, choice)
    if json:
        return print_json_lines(each.as_record() for each in (records(events, by) if by else events))
    if not events:
        return say("No tournament passes these filters." if choice != stored.Choice() else "No tournament is stored.")
    if not by:
        _print_events(events if every else events[-_LATEST:])
        if len(events) > _LATEST and not every:
            say(f"These are the latest {_LATEST} of {len(events):,}. To list them all, add --all.")
        say()
    totals = records(events)
    _print_records(records(events, by) if by else totals, by if by != "money" else None)
    for record in totals:
        for line in words.caveats(record):
            say(f"{record.money or 'Money not known'}: {line}" if len(totals) > 1 else line)
    if choice.of_hands:
        say("These were chosen by their hands, which favours long runs, so their ROI is no measure of skill.")
    if several := words.several_players(events):
        say(f"{several} Choose one with --player, or name the hero.")


def _print_events(events: list["Tournament"]) -> None:
    from theread.tournaments.words import amount, finish

    rows = [
        (
            event.started_at[:10], event.site, event.number, event.name[:32], event.money, amount(event.cost),
            finish(event), amount(event.winnings) + " + ticket" * bool(event.ticket), amount(event.profit, signed=True),
            f"{event.hands:,}",
        )
        for event in events
    ]  # fmt: skip
    print_table(("Day", "Site", "Number", "Name", "Money", "Cost", "Place", "Won", "Profit", "Hands"), rows, left=5)


def _print_records(found: list["Record"], by: str | None) -> None:
    from theread.tournaments.words import amount, rate

    rows = []
    for record in (record for record in found if record.tournaments):
        sums = amount(record.cost), amount(record.winnings), amount(record.profit, signed=True)
        rates = ["{} ({})".format(*spelled) for spelled in (rate(record.roi, signed=True), rate(record.in_the_money))]
        named = [record.money or "not known", *[record.group] * bool(by)]
        rows.append([*named, f"{record.tournaments:,}", *sums, *rates])
    figures = ("Results", "Cost", "Won", "Profit", "ROI (95%)", "In the money (95%)")
    if rows:
        print_table(("Money", *[(by or "").capitalize()] * bool(by), *figures), rows, left=1 + bool(by))


def tournament(
    context: typer.Context,
    site: Annotated[str, typer.Argument(help="Such as Winamax.")],
    number: Annotated[str, typer.Argument(help="From `tournaments`. A new one adds a tournament that has no files.")],
    place: Annotated[str | None, option("N", "Where you finished.")] = None,
    prize: Annotated[str | None, option("X", "The cash for that place.")] = None,
    bounties: Annotated[str | None, option("X", "The bounties that you won, in all.")] = None,
    ticket: Annotated[str | None, option("TEXT", "A ticket that you won.")] = None,
    buy_in: Annotated[str | None, option("X", "The whole price of one entry, with its fee and bounty.")] = None,
    fee: Annotated[str | None, option("X", "The site's part of that price.")] = None,
    entries: Annotated[str | None, option("N", "Your entries, the first included.")] = None,
    rebuys: Annotated[str | None, option("X", "What your rebuys and add-ons cost, in all.")] = None,
    money: Annotated[str | None, option("CODE", "A currency such as USD, or play.")] = None,
    entrants: Annotated[str | None, option("N", "The size of the field.")] = None,
    chips: Annotated[str | None, option("N", "The chips in play once nobody could enter or rebuy.")] = None,
    name: Annotated[str | None, option("TEXT", "The tournament's name.")] = None,
    started: Annotated[str | None, option("YYYY-MM-DD", "When it began.")] = None,
    prizes: Annotated[str | None, option("LIST", "Every prize from the first: 45,27,18 or 50%,30%,20%.")] = None,
    structure: Annotated[str | None, option("NAME", "Take the prizes from a structure that `prizes` saved.")] = None,
    alike: Annotated[bool, typer.Option("--alike", help="Give the prizes to like tournaments that have none.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Forget all that you entered about it.")] = False,
    json: Json = False,
) -> None:
    """Show one tournament, or enter or correct its result and prizes. An empty value undoes a correction."""
    from theread.importers.spelling import site_name
    from theread.store.events import ENTERED
    from theread.tournaments import entering, stored
    from theread.tournaments.course import course

    given = {
        "place": place, "prize": prize, "bounties": bounties, "ticket": ticket, "buy_in": buy_in, "fee": fee,
        "entries": entries, "rebuys": rebuys, "money": money, "entrants": entrants, "chips": chips, "name": name,
        "started_at": started, "prizes": prizes,
    }  # fmt: skip
    typed = {field: text for field, text in given.items() if text is not None}
    db = database(context, create=any(typed.values()))
    site = site if stored.tournament(db, site, number) else site_name(site).strip()
    with wrong_call():
        if structure is not None:
            if prizes is not None:
                raise ValueError("give either --prizes or --structure")
            if structure not in (saved := entering.structures(db)):
                raise ValueError(f"there is no structure {structure!r}; there are: {', '.join(saved) or 'none'}")
            typed["prizes"] = saved[structure]
        known = stored.tournament(db, site, number.strip())
        if known is None and not any(typed.values()):
            raise ValueError(f"there is no tournament {number!r} of {site or 'no site'}")
        typed = dict.fromkeys(ENTERED if clear else (), "") | typed
        changed = entering.enter(db, site, number, typed, alike) if typed or alike else 0
    if (event := stored.tournament(db, site, number.strip())) is None:
        return print_json(None) if json else say("The tournament had no files, and is gone.")
    played = course(db, event.site, event.number)
    if json:
        return print_json(event.as_record() | played.as_record() | {"changed": changed})
    if known is None:
        say("No file tells of this tournament, so it is added as a new one.")
    if alike:
        say(f"Changed {count(changed, 'tournament')}.")
    _print_event(event, played)


def _print_event(event: "Tournament", played: "Course") -> None:
    from theread.poker.words import spell_time
    from theread.tournaments import words

    about = (words.title(event), f"{event.site} #{event.number}", event.kind, event.money)
    say(" · ".join(filter(None, (*about, spell_time(event.started_at, event.local_time)))))
    for label, value, detail in words.figures(event):
        say(f"{label + ':':<8}{value}" + f" ({detail})" * bool(detail))
    say(f"Prizes: {words.prizes(event)}")
    for line in words.doubts(event):
        say(line)
    if played.steps:
        say()
        say(words.luck(played))
        rows = [
            (
                step.hand, step.cards, step.board, f"{step.nth:,} of {len(played.steps):,}",
                f"{step.stack / step.big_blind:,.1f}", f"{step.net / step.big_blind:+,.1f}",
                "" if step.luck is None else f"{step.luck / step.big_blind:+,.1f}",
            )
            for step in played.deciding
        ]  # fmt: skip
        headings = ("The hands that decided it", "Cards", "Board", "Hand", "Stack bb", "Won bb", "Luck bb")
        print_table(headings, rows, left=3)
    if played.left_out:
        say(words.left_out(played))


def prizes(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The structure to save or forget.")] = None,
    listed: Annotated[str | None, typer.Argument(metavar="[PRIZES]", help="Such as 50%,30%,20% or 45,27,18.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Remove the structure.")] = False,
    json: Json = False,
) -> None:
    """List or save the prize structures that `tournament --structure` reuses."""
    from theread.tournaments import entering

    with wrong_call():
        if bool(listed) + forget != (name is not None):
            raise ValueError("give a name, and then either its prizes or --forget")
        if listed:
            entering.read_prizes(listed)  # A wrong list is refused before a database is made for it.
        db = database(context, create=bool(listed))
        if forget and name not in entering.structures(db):
            raise ValueError(f"there is no structure {name!r}")
        if name is not None:
            entering.save_structure(db, name, listed or "")
    saved = entering.structures(db)
    if json:
        print_json_lines({"name": each, "prizes": typed} for each, typed in saved.items())
    elif saved:
        print_table(("Structure", "Prizes"), saved.items(), left=2)
    else:
        say("No structure is saved.")
