from decimal import Decimal

import pytest

from tests.tournaments.texts import EIGHT88, GG, HANDS, STARS, winamax
from theread.importers import formats, sources
from theread.importers.entries import Entry, LineError
from theread.importers.tournaments.summaries import read
from theread.poker.money import UNIT

KNOCKOUT = "Mode : ttType : knockout"


def said(text, *names):
    report = read(text)
    values = [getattr(report, name) for name in names]
    counts = ("place", "entrants", "entries")
    return [Decimal(v) / UNIT if type(v) is int and n not in counts else v for n, v in zip(names, values, strict=True)]


@pytest.mark.parametrize(
    ("text", "site", "number", "money", "buy_in", "fee", "entrants", "place", "prize", "started_at"),
    [
        (winamax("12.75€"), "Winamax", "4401", "EUR", "5", "0.5", 120, 14, "12.75", "2025-02-03T20:15:00"),
        (STARS, "PokerStars", "7001", "USD", "1050", "50", 4, 2, "1400", "2025-02-03T20:00:00"),
        (EIGHT88, "888poker", "5501", "EUR", "3", "0.3", 1310, 7, "1041.2", ""),
        (GG, "GGPoker", "6601", "USD", "10.8", "0.8", 2140, 88, "31.5", "2025-02-03T19:30:00"),
    ],
)
def test_each_site_gives_its_result(text, site, number, money, buy_in, fee, entrants, place, prize, started_at):
    found = said(text, "site", "number", "money", "buy_in", "fee", "entrants", "place", "prize", "started_at")
    assert found == [site, number, money, Decimal(buy_in), Decimal(fee), entrants, place, Decimal(prize), started_at]


def test_cash_a_ticket_and_bounties_are_kept_apart():
    text = winamax("80.10€ + Ticket 125€ + Bounty 9€", buy_in="4€ + 4.50€ + 1€", more=KNOCKOUT)
    found = said(text, "prize", "ticket", "ticket_value", "bounties", "bounty", "fee")
    assert found == [Decimal("80.1"), "Ticket 125€", 125, 9, Decimal("4.5"), 1]
    assert said(winamax("Big Freeroll 100K Stade 2"), "prize", "ticket_value") == [0, None]
    assert said(GG.replace("$31.5", "$50 Entry"), "prize", "ticket_value") == [0, 50]


def test_a_sum_with_no_currency_is_play_money_and_points_are_their_own():
    assert said(winamax("30", buy_in="9 + 1", pool="1080"), "money", "prize") == ["play", 30]
    assert said(STARS.replace("$1,000.00/$50.00 USD", "100 FPP"), "money", "prize_money") == ["FPP", "USD"]


def test_rebuys_and_re_entries_are_counted():
    more = "Rebuy cost : 4.50€ + 0.50€\nAddon cost : 9€ + 1€\nYour rebuys : 3\nYour addons : 1"
    assert said(winamax(more=more), "rebuys") == [25]
    assert said(STARS + "You made 2 rebuys and 1 addons for a total of USD 3,000.00.", "rebuys") == [3000]
    twice = STARS.replace("2: Ann (", "2: Ann [2] (").replace("4: Dee", "4: Ann")
    assert said(twice + "You made 1 re-entries for a total of $1,050.00.", "entries", "player") == [2, "Ann"]
    assert said(twice.replace("$1,400.00 (35%)", "still playing").replace("2nd", "4th"), "place") == [None]
    assert said(GG, "entries", "with_bounties", "name") == [3, True, "Owls, Larks $10.80 [Turbo]"]


@pytest.mark.parametrize(("pool", "buy_in"), [("540€", 5), ("1000€", None), ("200€", Decimal("2.75"))])
def test_the_pool_shows_whether_an_old_winamax_buy_in_lacks_its_bounty(pool, buy_in):
    assert said(winamax(buy_in="2.25€ + 0.50€", pool=pool, more=KNOCKOUT), "buy_in", "bounties") == [buy_in, None]


def test_prizes_are_known_only_when_all_are():
    assert read(STARS).prizes == [2600 * UNIT, 1400 * UNIT]
    assert read(STARS.replace("$2,600.00 (65%)", "still playing")).prizes == []
    seat = " (qualified for the target tournament)"
    seats = read(STARS.replace("$2,600.00 (65%)", seat).replace("$1,400.00 (35%)", seat))
    assert (len(seats.prizes), seats.tickets, seats.prize, bool(seats.ticket)) == (2, True, 0, True)
    assert read(STARS.replace("$2,600.00 (65%)", seat)).prizes == []


@pytest.mark.parametrize(
    ("text", "offset", "reason"),
    [
        (winamax().partition("You finished")[0], 8, "no line gives the place"),
        (winamax("12.7"), 10, "lost its currency"),
        (winamax("1x2€"), 10, "not an amount"),
        (winamax(buy_in="4.50\ufffd + 0.50\ufffd"), 2, "not an amount"),
        (winamax("12€ extra"), 10, "not an amount"),
        (winamax() + "You wo", 11, "not understood"),
        (GG[:-4], 7, "cut off in its winnings"),
        (winamax(place=121), 9, "place 121 among 120"),
        (STARS + "You were refunded $5.", 12, "not understood"),
        (STARS.replace("in 2nd", "in 9th"), 11, "has no place 9"),
        (GG.partition("You made")[0], 6, "no line gives the winnings"),
        (EIGHT88.replace("Buy-In", "Cave"), 3, "no line gives the buy-in"),
    ],
)
def test_a_damaged_summary_is_refused_at_its_line(text, offset, reason):
    with pytest.raises(LineError, match=reason) as refusal:
        read(text)
    assert refusal.value.offset == offset


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_summaries_are_found_above_between_and_below_hands(tmp_path, encoding):
    parts = ["My week\n\n", STARS, HANDS[0], winamax("3€"), GG, HANDS[1], EIGHT88]
    (path := tmp_path / "all.txt").write_bytes("".join(parts).replace("\n", "\r\n").encode(encoding))
    found = sorted(sources.entries([path]), key=lambda entry: entry.line)
    starts = [1 + "".join(parts[:place]).count("\n") for place in range(1, len(parts))]
    assert [(entry.line, entry.text.strip()) for entry in found] == list(
        zip(starts, map(str.strip, parts[1:]), strict=True)
    )


def test_a_summary_says_what_it_is_where_hands_are_wanted():
    assert "tournament summary" in formats.translate(Entry("a.txt", 1, "summary", STARS)).reason
