import pytest

from theread.importers import sources


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("PokerStars Tournament #123456789, No Limit Hold'em\nBuy-In: $1.00/$0.10 USD\n9 players", "summary"),
        ("Tournament #123456, Daily Special $5, Hold'em No Limit\nBuy-in: $4.6+$0.4\n", "summary"),
        ("player_nickname,player_id,session_start_at,buy_in\nAnn,a1,,100\n", "ledger"),
        ("PokerStars Hand Nr. 123456789012: Hold'em No Limit (0,05 $/0,10 $)\nPlatz 1: Ann (10 $ in Chips)", "English"),
        ("Раздача PokerStars №123456789012: Холдем безлимитный\nМесто 1: Аня (10 фишек)", "English"),
        ("Mão #123456789012 do PokerStars: Hold'em No Limit\nLugar 1: Ana (10 em fichas)", "English"),
        ("Full Tilt Poker Game #1234567: Table Elm - $1/$2 - No Limit Hold'em\n", "Full Tilt"),
        ("***** Hand History for Game 1234567 *****\n$10 USD NL Texas Hold'em", "PartyPoker"),
        ('<?xml version="1.0"?>\n<session sessioncode="1">\n<general>', "iPoker"),
        ("Milk, eggs and bread\n", "Milk"),
    ],
)
def test_a_file_of_another_kind_gets_one_line_that_says_so(tmp_path, text, said):
    (tmp_path / "file.txt").write_text(text, encoding="utf-8")
    [refusal] = sources.entries([tmp_path])
    assert said in refusal.reason
