from decimal import Decimal
from pathlib import Path

from tests.tournaments.texts import HANDS, STARS, winamax
from theread.api import Database


def test_tournaments_are_imported_listed_and_corrected(theread):
    Path("all.txt").write_text("".join([*HANDS, STARS, winamax("12.75€"), winamax(place=999)]), encoding="utf-8")
    done = theread("import", "all.txt", "--no-replay", "--workers=1", "--json")
    assert (done.code, done.json["imported"], done.json["summaries"], done.json["refused_count"]) == (1, 3, 2, 1)
    keys = ("site", "number", "buy_in", "prize", "place", "entrants", "hands")
    assert [[line[key] for key in keys] for line in theread("tournaments", "--json").lines] == [
        ["PokerStars", "7001", "1050.00", "1400.00", 2, 4, 3],
        ["Winamax", "4401", "5.00", "12.75", 14, 120, 0],
    ]
    assert "+7.75" in theread("tournaments", "--site", "winamax", "--by", "kind").out
    for filters, numbers in {
        "--tournament": ["7001", "4401"], "--no-tournament": [], "--opponent Dee": ["7001"],
        "--opponent Dee --cards KK": [], "--player Cy --cards AA --site stars": ["7001"], "--min-pot 500": [],
    }.items():  # fmt: skip
        assert [line["number"] for line in theread("tournaments", "--json", *filters.split()).lines] == numbers, filters
    assert "PokerStars:903" in theread("tournament", "stars", "7001").out
    assert theread("prizes", "Top two", "75%,25%").code == 0
    changed = theread("tournament", "Winamax", "4401", "--structure", "Top two", "--place", "2", "--json").json
    assert (changed["prizes"], changed["profit"]) == (["405.00", "135.00"], "130.00")
    assert theread("tournament", "Winamax", "4401", "--clear", "--json").json["profit"] == "7.75"
    with Database("test.db") as db:
        frame = db.tournaments(money="EUR")
    assert (list(frame["profit"]), list(frame["place"])) == ([Decimal("7.75")], [14])
    wrong_filters = (f"tournaments --{name} odd" for name in ("kind", "player", "stake"))
    for wrong in ("tournament Winamax 1", "prizes Bad 1,2", *wrong_filters):
        assert theread(*wrong.split()).code == 2, wrong


def test_looking_creates_no_database(theread):
    assert (theread("tournaments", "--json").out, theread("prizes", "--json").out) == ("", "")
    assert not Path("test.db").exists()


def test_a_withdrawal_tells_of_its_summaries(theread):
    for name, text in (("both.txt", STARS + winamax()), ("one.txt", STARS)):
        Path(name).write_text(text, encoding="utf-8")
        theread("import", name, "--no-replay", "--workers=1")
    said = " ".join(theread("withdraw", "1", "--no-replay").out.split())
    assert said.endswith("0 hands and 1 tournament summary went with it. Other imports keep 1 tournament summary.")
    last = theread("withdraw", "2", "--no-replay", "--json").json
    assert (last["summaries_removed"], last["summaries_stayed"]) == (1, 0)
