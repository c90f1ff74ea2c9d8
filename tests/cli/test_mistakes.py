import pandas as pd

from tests.leaks.shoves import shove, with_ace
from tests.made_hands import made_hand, store
from theread.poker.identity import hand_id
from theread.store.database import open_database


def stored(hands):
    db = open_database("test.db")
    store(db, hands)
    db.dispose()


def test_the_lines_are_those_of_grade_with_their_hand_and_the_costliest_first(theread):
    stored(hands := [made_hand(number) for number in range(8)])
    listed = theread("mistakes", "--json", "--workers", 1).lines
    theread("export", "all.phhs")
    graded = theread("grade", "all.phhs", "--player", "Ann", "--quick", "--json", "--workers", 1).lines
    ids = {hand.number: hand_id(hand) for hand in hands}
    faults = [line | {"hand": ids[line["number"]]} for line in graded if line["verdict"] in ("inaccuracy", "mistake")]
    assert listed == sorted(faults, key=lambda line: -line["loss_bb"]) and 2 < len(listed) < len(graded)
    assert theread("mistakes", "--json", "--limit", 2).lines == listed[:2]
    for option, key in (("--street", "street"), ("--played", "action"), ("--verdict", "verdict")):
        wanted = listed[0][key]
        assert theread("mistakes", "--json", option, wanted).lines == [line for line in listed if line[key] == wanted]


def test_one_day_is_graded_alone_and_a_part_is_said_to_be_one(theread):
    stored(hands := [shove(number) for number in range(30)])
    day = theread("mistakes", "--since", "2025-03-01", "--until", "2025-03-01", "--played", "fold", "--workers", 1)
    aces = with_ace(hands[:10])
    assert aces and "in 10 graded hands" in day.out and day.out.count("call 11") == len(aces)
    assert "5 of 30 hands" in theread("mistakes", "--hands", 5, "--workers", 1).err
    assert theread("mistakes", "--holding", "nuts").code == theread("mistakes", "--hands", 10**7).code == 2


def test_one_hand_or_none_gets_an_answer(theread):
    nothing = theread("mistakes", "--json")
    assert (nothing.code, nothing.out) == (0, "") and "no hero" in nothing.err
    stored(with_ace(map(shove, range(30)))[:1])
    assert "in 1 graded hand." in theread("mistakes", "--workers", 1).out
    assert len(theread("mistakes", "--json").lines) == 1


def test_the_export_keeps_a_name_as_text_and_has_its_columns_when_empty(theread):
    stored([shove(number, "=1+1") for number in range(12)])
    ungraded = theread("export", "none.parquet", "--table", "mistakes")
    assert "0 of 12 hands" in ungraded.err and pd.read_parquet("none.parquet").empty
    listed = theread("mistakes", "--json", "--workers", 1).lines
    assert theread("export", "all.csv", "--table", "mistakes", "--json").json["written"] == len(listed) > 0
    theread("export", "all.parquet", "--table", "mistakes")
    text, typed = pd.read_csv("all.csv"), pd.read_parquet("all.parquet")
    assert set(text["player"]) == {"'=1+1"} and set(typed["player"]) == {"=1+1"}
    assert typed["loss_bb"].tolist() == [line["loss_bb"] for line in listed]
    assert typed.dtypes.equals(pd.read_parquet("none.parquet").dtypes)
