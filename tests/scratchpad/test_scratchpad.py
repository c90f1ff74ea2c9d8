from random import Random

import numpy as np
import pytest

from tests.made_hands import made_hand
from theread.engine.combos import COMBO_NAMES
from theread.equity.notation import parse_range
from theread.poker import view
from theread.ranges.learned.model import LearnedModel
from theread.ranges.model import players_of
from theread.ranges.reading import read_hand
from theread.scratchpad import editing, reads
from theread.scratchpad.address import address_of, draft_at
from theread.scratchpad.editing import DraftSetup

MODEL = LearnedModel()


def ranges(draft):
    return reads.seat_ranges(draft, MODEL, players_of(draft.hand))


def on_the_flop():
    draft = editing.moved(editing.moved(editing.new_draft(DraftSetup("KsQd", "BTN", 2)), "raise", 3), "call")
    return editing.dealt(draft, "kh 7d 2c", Random(0))


def test_the_textbook_hand_has_its_known_equity_against_random_cards():
    draft = editing.new_draft(DraftSetup("KQo", "BTN", 2))
    price = reads.price_of(reads.hero_situation(draft, ranges(draft), players_of(draft.hand)))
    assert (price.random, price.required) == (pytest.approx(0.61456, abs=1e-5), 0.25)
    assert reads.next_spot(editing.textbook().hand)[0].required_equity == pytest.approx(9 / 22.5)


def test_undo_goes_back_to_the_blinds_and_redo_returns():
    draft = end = on_the_flop()
    while editing.can_undo(draft):
        draft = editing.undo(draft)
    assert draft.hand == editing.new_draft(DraftSetup("KsQd", "BTN", 2)).hand
    assert not editing.moved(draft, "call").undone
    assert editing.redo(editing.redo(editing.redo(draft))) == end


def test_a_pasted_range_replaces_the_read_and_later_actions_narrow_it():
    draft = editing.with_range(on_the_flop(), 0, "77,65s")
    assert np.count_nonzero(ranges(draft)[0].now) == 3 + 4
    after = ranges(editing.moved(draft, "raise", 4))[0]
    assert np.count_nonzero(after.now) == 7
    assert after.now @ parse_range("77") != pytest.approx(3 / 7)
    assert editing.undo(draft) == on_the_flop()


def test_a_range_given_back_unedited_stays_the_same():
    draft = on_the_flop()
    now = ranges(draft)[0].now
    assert abs(ranges(editing.with_range(draft, 0, reads.editable(draft, now)))[0].now - now).sum() < 0.03


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda draft: editing.with_hole(draft, "KhQd"), "Kh is on the board"),
        (lambda draft: editing.with_hole(draft, "Ah"), "two cards"),
        (lambda draft: editing.with_hole(draft, "TT+,AK"), "not a list of cards"),
        (lambda draft: editing.with_hole(draft, "ak"), "AKo or AKs, so say which"),
        (lambda draft: editing.with_hole(draft, "TT+"), "say which"),
        (lambda draft: editing.moved(draft, "raise", 0.5), "1 to 97 bb"),
        (lambda draft: editing.moved(draft, "raise", 98), "1 to 97 bb"),
        (lambda draft: editing.with_stacks(draft, DraftSetup("KsQd", "BTN", 2, 1)), "from 2 to 1,000"),
        (lambda draft: editing.with_stacks(draft, DraftSetup("KsQd", "BTN", 2, 2.5)), "do not fit"),
        (lambda draft: editing.with_range(draft, 0, "AZs"), "AZs"),
        (lambda draft: editing.with_range(draft, 0, "KsKh"), "already dealt"),
        (lambda draft: editing.dealt(editing.undo(draft), "Ks7d2c", Random()), "Ks is already dealt"),
        (lambda draft: editing.dealt(editing.undo(draft), "7d2c", Random()), "three cards"),
    ],
)
def test_a_mistake_is_named(step, message):
    with pytest.raises(ValueError, match=message):
        step(on_the_flop())


@pytest.mark.parametrize("number", range(8))
def test_a_stored_hand_opens_with_the_replayers_equity_and_plays_out_as_it_went(number):
    hand = made_hand(number)
    index = len(view.decisions(hand)) // 2
    draft, read = editing.opened("id", hand, 0, index), read_hand(hand, MODEL)[index]
    price = reads.price_of(reads.hero_situation(draft, ranges(draft), players_of(hand)))
    assert price.equity == pytest.approx(read.equity, abs=1e-9 + 3 * price.margin)
    while draft.undone:
        draft = editing.redo(draft)
    assert list(draft.hand.actions) == [action for action in hand.actions if action.kind != "show"]


@pytest.mark.parametrize("stack", [40, 250])
def test_other_stacks_keep_the_cards_the_actions_and_the_given_ranges_and_an_all_in_stays_one(stack):
    def played(setup):
        draft = editing.moved(editing.moved(editing.new_draft(setup), "raise", 3), "call")
        draft = editing.with_range(editing.dealt(draft, "Kh7d2c", Random()), 0, "77")
        return editing.moved(editing.moved(draft, "raise", 4), "raise", setup.stack - 3)

    before, after = DraftSetup("9s9d", "BTN", 2), DraftSetup("9s9d", "BTN", 2, stack)
    assert editing.with_stacks(played(before), after._replace(hole="AhJh")) == played(after)


def test_a_typed_hand_comes_back_from_its_address():
    setup = DraftSetup("9s9d", "BTN", 2, 62.5)
    draft = editing.moved(editing.moved(editing.new_draft(setup), "raise", 2.37), "call")
    draft = editing.with_hole(draft, "2d2h")
    draft = editing.moved(editing.with_range(editing.dealt(draft, "AhJh9s", Random()), 0, "77,KQs:0.5"), "raise", 4)
    given = address_of(draft, setup, None)
    assert given["moves"] == "r2.37-c-AhJh9s-r4"
    assert draft_at(given, None) == (draft, setup._replace(hole="AhJh"))


def test_a_stored_hand_comes_back_from_its_address_at_any_point_and_on_another_line():
    for hand in map(made_hand, range(8)):
        for index in range(len(view.decisions(hand))):
            opened = editing.opened("id", hand, 0, index)
            for draft in (opened, editing.undo(opened), editing.moved(opened, "call"), editing.redo(opened)):
                given = address_of(draft, DraftSetup(), hand)
                assert draft_at(given, hand)[0] == draft
                assert not any(seat.name in str(given) for seat in hand.seats)


@pytest.mark.parametrize(
    "change",
    [
        {"seat": "<b>"}, {"players": "99999999"}, {"stacks": "nan-inf"}, {"stacks": "100"}, {"cards": "AhAh"},
        {"moves": "r1.2"}, {"moves": "r"}, {"moves": "Kh7d2c"}, {"moves": "f-f-f-f-f-f"}, {"moves": "f--f"},
        {"moves": "c-" * 9000}, {"ranges": "eJw"}, {"ranges": "é"}, {"moves": "f-f-f-f-f-Kh7d2c"},
    ],
    ids=lambda change: str(change)[:30],
)  # fmt: skip
def test_a_mangled_address_is_refused_in_words(change):
    with pytest.raises(ValueError, match="cannot be read"):
        draft_at({"seat": "BTN"} | change, None)


def test_ranges_too_long_for_an_address_are_left_out_of_it():
    rng, draft = Random(0), editing.new_draft(DraftSetup())
    text = ",".join(f"{name}:{rng.random():.9f}" for name in COMBO_NAMES)
    assert "ranges" not in address_of(editing.with_range(draft, 0, text), DraftSetup(), None)
