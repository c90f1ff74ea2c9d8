from pathlib import Path

from tests.made_hands import store
from tests.spots.planted import c_bets
from theread.store.database import open_database


def test_spots_the_scan_and_a_sheet(theread):
    assert theread("spots", "--json").lines == [] == theread("spots", "--scan", "--json").lines
    store(open_database("test.db"), c_bets(0, 100, 18, 85) + c_bets(200, 20, 55, 5), batch=200)
    asked = ("spots", "--who", "pool", "--street", "flop", "--facing", "c-bet", "--by", "size")
    found = theread(*asked, "--save", "Mine", "--json").lines
    assert [(row["group"], row["n"], row["fold"], row["call"]) for row in found] == [
        ("small", 100, 0.85, 0.15), ("pot", 20, 0.25, 0.75),
    ]  # fmt: skip
    assert theread("spots", "--saved", "mine", "--who", "bea", "--json").lines == found
    assert theread("spots", "--forget", "MINE").code == 0
    assert theread("spots", "--saved", "mine").code == theread("spots", "--forget", "mine").code == 2
    assert "85 (77-91)" in theread(*asked).out
    assert len(theread(*asked, "--hands", "--json").lines) == 120
    assert "Bluff more with flop c-bets" in theread("spots", "--scan").out
    first_in = theread("spots", "--position", "late", "--pot-type", "unopened", "--json").lines
    assert [(row["n"], row["fold"]) for row in first_in] == [(120, 1)]
    assert "Bluff more with flop c-bets" in theread("spots", "--scan", "--position", "blinds").out
    assert "c-bets" not in theread("spots", "--scan", "--position", "late").out
    wrong = theread("spots", "--facing", "sidebet")
    assert wrong.code == 2 and "delayed c-bet" in wrong.err
    assert theread("sheet", "Bea", "Cole", "--html", "tonight.html").code == 0
    page = Path("tonight.html").read_text(encoding="utf-8")
    assert "Bluff more with flop c-bets" in page and "Cole" in page and "<script" not in page
