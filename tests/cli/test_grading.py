from pathlib import Path

from tests.made_hands import made_hand, store
from tests.tournaments.texts import shove
from theread.grading.samples import played_sample, value_hands
from theread.hands.filters import Filters
from theread.store.database import open_database

SENSE = Path(__file__).parents[1] / "grading" / "sense"


def test_a_file_is_graded_with_no_database_and_nothing_is_stored(theread):
    run = theread("grade", SENSE / "heads-up.phhs", "--json", "--workers", 1)
    found = [(line["number"], line["index"], line["action"], line["verdict"]) for line in run.lines]
    assert found[:2] == [("1", 0, "raise", "fine"), ("2", 1, "call", "fine")]
    assert found[2:] == [("3", 0, "fold", "mistake"), ("4", 1, "call", "mistake")]
    last = run.lines[-1]
    assert last["best"] == {"action": "fold", "amount_bb": 0, "to_bb": 0} and last["exploit"] is None
    assert last["loss_bb"] == -last["options"][1]["baseline_bb"] > 0.5
    assert run.code == 0 and not list(Path().glob("*.db"))
    said = theread("grade", SENSE / "heads-up.phhs", "--workers", 1).out
    assert "Call 9 is a mistake: fold wins" in said and "2 fine, 0 inaccuracy, 2 mistake" in said


def test_bad_input_is_refused_and_the_rest_is_graded(theread):
    Path("a.phhs").write_text((SENSE / "heads-up.phhs").read_text().replace("p2 cbr 200", "p2 cbr 900", 1))
    run = theread("grade", "a.phhs", "--json", "--workers", 1)
    assert (run.code, len(run.lines)) == (1, 3) and "a.phhs" in run.err
    nobody = theread("grade", SENSE / "heads-up.phhs", "--player", "Nobody", "--workers", 1)
    assert "nothing to grade" in nobody.err and not nobody.out


def test_the_command_and_the_stored_grades_agree(theread):
    db = open_database("test.db")
    store(db, [made_hand(number) for number in range(12)])
    assert theread("fit").code == theread("export", "all.phhs").code == 0
    value_hands(db, Filters())
    stored = played_sample(db, Filters()).decisions
    db.dispose()
    lines = theread("grade", "all.phhs", "--player", "ann", "--quick", "--json", "--workers", 1).lines
    assert sorted((line["loss_bb"], line["verdict"]) for line in lines) == sorted(
        zip(stored["loss"].round(4), stored["verdict"], strict=True)
    )


def test_prizes_are_the_payoff_and_a_tournament_without_them_is_said_to_be_in_chips(theread):
    run = theread("grade", SENSE / "bubble.phhs", "--prizes", "20,20,20,20,20", "--json", "--workers", 1)
    assert [line["verdict"] for line in run.lines] == ["fine", "fine", "mistake"]
    call = run.lines[-1]
    assert [round(call[key], 2) for key in ("needed_in_chips", "needed_in_prizes", "equity")] == [0.45, 0.8, 0.65]
    assert abs(call["loss_money"] - call["loss_bb"] * 100 / 60) < 0.001
    Path("a.phhs").write_text((SENSE / "bubble.phhs").read_text().replace("_title", '_tournament = "1"\n_title'))
    said = theread("grade", "a.phhs", "--workers", 1).out
    assert "but prizes could reverse that" in said and "Call 9 is fine in chips" in said and "--prizes" in said
    assert "\n  preflop: Call 9" in said  # These seats have no names.
    assert theread("grade", "a.phhs", "--prizes", "20,30").code == 2
    assert "lost 0.0 bb: 3 fine" in theread("grade", "a.phhs", "--prizes", "20x6", "--workers", 1).out


def test_the_bounties_that_a_file_shows_count_beside_the_prizes(theread):
    stacks, worth = {"Cy": 3000, "Ann": 4000, "Ben": 1000}, []
    for heads in (None, dict.fromkeys(stacks, 20)):
        Path("a.txt").write_text(shove(1, stacks, heads=heads))
        lines = theread("grade", "a.txt", "--prizes", "65,35", "--player", "Ann", "--json", "--workers", 1).lines
        worth.append(lines[0]["bb_worth"])
    # Ann has half of the chips, and so half of the 60 in bounties.
    assert round((worth[1] - worth[0]) * 4000 / 20) == 30
