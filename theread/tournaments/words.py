"""Tournaments and their record in words, the same on the page and on the command line."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from theread.intervals import Figure
from theread.poker import money
from theread.poker.money import CENT, to_decimal
from theread.tournaments.course import Course
from theread.tournaments.record import FEWEST, Record
from theread.tournaments.tournament import Tournament

UNKNOWN = "unknown"


def amount(value: int | None, signed: bool = False) -> str:
    return UNKNOWN if value is None else format(to_decimal(value, cents=True), "+," if signed and value else ",")


def chips(value: int, signed: bool = False) -> str:
    return format(round(value / money.UNIT), "+," if signed and value else ",")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def rate(figure: Figure, signed: bool = False) -> tuple[str, str]:
    """Give the figure and its interval, or a dash and the reason."""
    if figure["value"] is None:
        return "–", f"under {FEWEST} results" if figure["n"] < FEWEST else "nothing was paid to enter"
    style = "+,.0%" if signed else ".0%"
    value, low, high = (format(end, style) for end in (figure["value"], figure["low"], figure["high"]))
    return value, f"{low} to {high}"


def title(event: Tournament) -> str:
    return event.name or f"Tournament {event.number}"


def finish(event: Tournament) -> str:
    place = UNKNOWN if event.place is None else f"{event.place:,}"
    return f"{place} of {event.entrants:,}" if event.entrants else place


def prize_list(event: Tournament) -> str:
    """Spell the prizes so that they can be typed again."""
    runs = [(prize, len(list(same))) for prize, same in groupby(event.prizes)]
    return "; ".join(money.spell(prize, bool(prize % money.UNIT)) + f"x{times}" * (times > 1) for prize, times in runs)


def prizes(event: Tournament) -> str:
    if event.tickets:
        return count(len(event.prizes), "ticket")
    return f"{prize_list(event)} {event.prize_money}".rstrip() if event.prizes else UNKNOWN


def figures(event: Tournament) -> list[tuple[str, str, str]]:
    """Give one tournament's figures, each with a label and small print."""
    parts = [f"{label} {amount(part)}" for label, part in (("fee", event.fee), ("bounty", event.bounty)) if part]
    paid = [f"{event.entries:,} entries of {amount(event.buy_in)}"] * (event.entries > 1) + parts
    paid += [f"rebuys and add-ons {amount(event.rebuys)}"] * bool(event.rebuys)
    won = [f"bounties {amount(event.bounties)}"] if event.knockout and not event.with_bounties else []
    return [
        ("Place", finish(event), event.player),
        ("Cost", amount(event.cost), ", ".join(paid)),
        ("Won", amount(event.winnings), ", ".join([*won, *[f"and {event.ticket}"] * bool(event.ticket)])),
        ("Profit", amount(event.profit, signed=True), event.money),
    ]


def finding(record: Record) -> str:
    """Say what the return on investment shows, if it shows anything."""
    low, high = record.roi["low"], record.roi["high"]
    result = "level" if not record.profit else f"{'up' if record.profit > 0 else 'down'} {amount(abs(record.profit))}"
    unit = f" {record.money}" * bool(record.profit)
    start = f"Over {count(record.tournaments, 'tournament')} the cash result is {result}{unit}."
    if low is None or high is None:
        return start
    if low > 0:
        return f"{start} That is more than luck would explain."
    if high < 0 and not (record.bounties_unknown or record.tickets):
        return f"{start} That is worse than luck would explain."
    if high < 0:
        return f"{start} That is a loss beyond luck, but only before what is left out below."
    return f"{start} These results cannot yet tell a winning player from a losing one."


def caveats(record: Record) -> list[str]:
    said = []
    if record.bounties_unknown:
        said.append(
            f"The files give no bounties for {count(record.bounties_unknown, 'knockout')}. Any that were won are "
            "missing, so the true profit and ROI are at least these."
        )
    if record.tickets:
        value = f", with a face value of {amount(record.ticket_value)} where one is known" * bool(record.ticket_value)
        roi, interval = rate(record.roi_with_tickets, signed=True)
        counted = f" At face value the ROI would be {roi} ({interval})." * (record.roi_with_tickets != record.roi)
        said.append(f"Also won: {count(record.tickets, 'ticket')}{value}. Tickets are not counted as cash.{counted}")
    if record.unknown:
        said.append(
            f"Left out, and never counted as zero: {count(record.unknown, 'tournament')} whose buy-in or prize is "
            "unknown. Import their summaries and hands, or enter what is missing."
        )
    return said


def several_players(events: Sequence[Tournament]) -> str:
    names: dict[str, set[str]] = defaultdict(set)
    for event in events:
        if event.player and event.profit is not None:
            names[event.site].add(event.player)
    sites = [f"{', '.join(sorted(own)[:4])} on {site}" for site, own in sorted(names.items()) if len(own) > 1]
    return f"These files were written for more than one player: {'; '.join(sites)}." if sites else ""


def doubts(event: Tournament) -> list[str]:
    """Say what is missing from one tournament, or does not add up."""
    said = []
    if event.buy_in is None:
        said.append("No file gives the whole buy-in.")
    if event.prize is None:
        said.append("No file gives the result. Import the tournament's summary, or enter it.")
    elif event.with_bounties:
        said.append("The summary gives the prize and the bounties as one sum.")
    elif event.bounties is None:
        said.append("The files give no bounties, so any that were won are missing from the profit.")
    if event.prize_currency != event.currency:
        said.append(f"It cost {event.money} and paid in {event.prize_currency}, so it has no profit in either.")
    if "prizes" in event.entered:
        if event.pool and (pool := event.prize_pool) and abs(sum(event.prizes) - pool) > CENT * len(event.prizes):
            said.append(f"The prizes add up to {amount(sum(event.prizes))}, and the pool is {amount(pool)}.")
        if event.place and event.prize is not None and not event.with_bounties:
            due = event.prizes[event.place - 1] if event.place <= len(event.prizes) else 0
            if abs(due - event.prize) > CENT and not event.ticket:
                said.append(f"The prizes give {amount(due)} for that place, and {amount(event.prize)} was won.")
    return said


def left_out(course: Course) -> str:
    return f"Left out, since the files do not give the stack or the result: {count(course.left_out, 'hand')}."


def luck(course: Course) -> str:
    if not (all_ins := course.all_ins):
        return "No hand was all in with cards to come and every holding shown."
    total = sum(step.luck or 0 for step in all_ins)
    gap = f"{chips(abs(total))} chips {'more' if total >= 0 else 'fewer'}"
    return (
        f"In {count(len(all_ins), 'all-in')} the cards gave {gap} than their equity. With each hand counted in its "
        f"own big blinds, the luck is {course.luck_bb:+,.1f}."
    )
