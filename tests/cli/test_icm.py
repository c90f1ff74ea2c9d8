import pytest
from pytest import approx

pytestmark = pytest.mark.slow


def test_stacks_are_valued_with_no_database(theread, tmp_path):
    found = theread("icm", "--stacks=3000,1000", "--prizes=70,30", "--json").json
    assert found == {"equity": approx([60, 40]), "exact": True, "error": 0} and not list(tmp_path.iterdir())


def test_a_field_is_said_to_be_an_estimate(theread):
    out = theread("icm", "--stacks=500x2", "--prizes=100x10", "--others=98").out
    assert "10.00" in out and "For 100 players these are estimates" in out


def test_the_spots_come_in_the_order_of_acting(theread):
    spots = theread("pushfold", "--stacks=3,12,12", "--ante=0.1", "--prizes=65,35", "--json").json["spots"]
    order = [("BTN", []), ("SB", []), ("SB", ["BTN"]), ("BB", ["BTN"]), ("BB", ["SB"]), ("BB", ["BTN", "SB"])]
    assert [(spot["position"], spot["facing"]) for spot in spots] == order
    assert spots[3]["share"] > 0.5 > 0.1 > spots[4]["share"]  # The short stack is the one on the button.


def test_people_get_ranges_and_a_warning_of_deep_stacks(theread):
    assert "SB shoves 58.3%: 22+, A2+, K2+" in (short := theread("pushfold", "--stacks=10,10").out)
    assert "small raises" in theread("pushfold", "--stacks=30,30").out and "small raises" not in short


@pytest.mark.parametrize(
    "call",
    [
        "icm --stacks=5,-1 --prizes=1",
        "pushfold --stacks=10",
        "pushfold --stacks=9x2 --ante=-1",
        "pushfold --stacks=9x2 --prizes=2,1 --progressive",
    ],
)
def test_a_wrong_call_gets_a_reason(theread, call):
    run = theread(*call.split())
    assert (run.code, run.out) == (2, "") and run.err.startswith("theread: ")
