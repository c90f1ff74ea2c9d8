import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

HAND = """
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
players = ['Ann', 'Ben', "{third}"]
hand = {number}
actions = ['d dh p1 7c2d', 'd dh p2 KsQd', 'd dh p3 ????', 'p3 cbr 6', 'p1 f', 'p2 cc', 'd db Kh7d2c', 'p2 cc',
  'p3 cbr 13'{ending}]
"""


def write(name, *numbers, ending=", 'p2 f'", third="Cy"):
    hands = [f"[{number}]" + HAND.format(number=number, ending=ending, third=third) for number in numbers]
    Path(name).write_text("\n".join(hands), encoding="utf-8")
    return name


def test_an_import_is_listed_with_its_results_and_decisions(theread):
    run = theread("import", write("a.phhs", 1, 2), "--json")
    assert (run.code, run.json) == (0, {"imported": 2, "duplicates": 0, "skipped": 0, "refused": []})
    hands = theread("hands", "--json").lines
    assert sorted(hand["number"] for hand in hands) == ["1", "2"]
    assert [(player["name"], player["net"]) for player in hands[0]["players"]] == [
        ("Ann", "-1"),
        ("Ben", "-6"),
        ("Cy", "7"),
    ]
    decisions = theread("decisions", "--json").lines
    assert [(row["hand"], row["index"]) for row in decisions] == [(hand["id"], i) for hand in hands for i in range(6)]
    assert (decisions[5]["player"], decisions[5]["action"]) == ("Ben", "fold")
    assert decisions[5]["required_equity"] == pytest.approx(13 / 39)
    assert decisions[0]["equity"] is None
    assert {row["name"]: (row["vpip"], row["pfr"]) for row in theread("players", "--json").lines} == {
        "Ann": (0, 0), "Ben": (1, 0), "Cy": (1, 1),
    }  # fmt: skip


def test_a_refusal_names_its_place_and_the_rest_goes_in(theread):
    run = theread("import", write("good.phhs", 1), write("bad.phhs", 2, ending=", 'p1 cc'"), "--json")
    assert (run.code, run.json["imported"]) == (1, 1)
    [refusal] = run.json["refused"]
    assert refusal["file"] == "bad.phhs" and refusal["line"] > 0 and "after folding" in refusal["reason"]


def test_reads_can_wait_for_replay(theread):
    theread("import", write("a.phhs", 1), "--no-replay")
    waiting = theread("decisions", "--json")
    assert waiting.lines == [] and "theread replay" in waiting.err
    assert theread("replay", "--json").json == {"hands": 1, "decisions": 6}


def test_an_import_can_be_listed_and_withdrawn(theread):
    theread("import", write("a.phhs", 1, 2))
    theread("import", write("b.phhs", 2, 3))
    assert [(row["id"], row["label"]) for row in theread("imports", "--json").lines] == [(2, "b.phhs"), (1, "a.phhs")]
    assert theread("withdraw", 1, "--json").json == {"removed": 1}
    assert sorted(hand["number"] for hand in theread("hands", "--json").lines) == ["2", "3"]


def test_read_gives_the_last_actors_range_in_an_unfinished_hand_and_stores_nothing(theread):
    [line] = theread("read", write("a.phhs", 7, ending=""), "--model", "classic", "--json").lines
    assert (line["number"], line["player"], len(line["weights"])) == ("7", "Cy", 49 * 48 // 2)
    assert sum(line["weights"].values()) == pytest.approx(1)
    assert line["weights"]["AsKs"] > line["weights"]["KsQd"] > line["weights"]["8s3d"] > 0
    assert theread("hands", "--json").lines == []


def test_equity_is_exact_heads_up(theread):
    result = theread("equity", "KsQd", "random", "--board", "Kh7d2c", "--json").json
    assert (round(result["equity"][0], 5), result["exact"], result["stderr"]) == (0.87482, True, 0)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["import", "missing.phh"], "missing.phh"),
        (["equity", "AhKh", "TT+,XYZ"], "XYZ"),
        (["hands", "--player", "Nobody"], "Nobody"),
        (["hands", "--since", "yesterday"], "yesterday"),
        (["players", "--position", "dealer"], "BTN"),
        (["hands", "--cards", "AKx"], "AKx"),
        (["withdraw", "5"], "5"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(theread, arguments, named):
    run = theread(*arguments)
    assert (run.code, run.out) == (2, "") and named in run.err


@pytest.mark.parametrize("command", ["hands", "players", "decisions", "imports"])
def test_listings_work_when_empty_and_keep_names_as_text(theread, command):
    assert theread(command).code == 0
    theread("import", write("a.phhs", 1, third="[red]\\u001b[2J"), "--label", "[red]\x1b[2J")
    run = theread(command)
    assert "\x1b" not in run.out and "[red]\\x1b[2J" in run.out


def test_every_real_phh_hand_imports_and_matches_its_finishing_stacks(theread, real_hands):
    result = theread("import", real_hands / "phh", "--no-replay", "--json").json
    assert result == {"imported": 16_571, "duplicates": 0, "skipped": 0, "refused": []}
    ours = {}
    for hand in theread("hands", "--json", "--player", "Pluribus").lines:
        for player in hand["players"]:
            ours[player["name"]] = ours.get(player["name"], 0) + Decimal(player["net"])
    theirs = dict.fromkeys(ours, 0)
    for path in (real_hands / "phh" / "pluribus").iterdir():
        for hand in tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal).values():
            for name, start, end in zip(
                hand["players"], hand["starting_stacks"], hand["finishing_stacks"], strict=True
            ):
                theirs[name] += end - start
    assert ours == theirs
