from dataclasses import replace

import numpy as np
import pytest

from theread.beliefs.examples import SCORED, collect_seat, network_features, split, token_features
from theread.beliefs.model import SIZES, untrained
from theread.beliefs.tokens import viewers
from theread.poker.hand import DECISIONS, Action
from theread.simulator.dealer import as_recorded


def test_the_truths_are_those_of_the_moment(written, labeller):
    truth = collect_seat(written, 2, labeller).truth
    assert truth["action"].tolist() == [4, 3, 3]
    assert truth["rank"].tolist() == [1, 3, 3]
    assert truth["equity"][0] == pytest.approx(0.7206, abs=1e-4)  # nines against a random hand
    assert truth["possible"].sum(1).tolist() == [50 * 49 / 2, 47 * 46 / 2, 46 * 45 / 2]
    assert truth["posterior"].sum(1) == pytest.approx(1)


def test_a_seat_known_only_by_showing_is_no_viewer_and_no_label(written, labeller):
    recorded = as_recorded(written)
    assert viewers(recorded) == []
    hero = replace(recorded, seats=(*recorded.seats[:2], recorded.seats[2]._replace(hero=True)))
    assert viewers(hero) == [2]
    assert set(collect_seat(hero, 2, labeller).truth["held"]) == {-1}


@pytest.mark.slow
def test_no_probe_sees_the_action_its_size_what_follows_or_another_seats_cards(hands, labeller):
    model, checked = untrained(SIZES["tiny"], 0), 0
    for hand in hands[:60]:
        seat = viewers(hand)[0]
        whole = collect_seat(hand, seat, labeller)
        steps = [step for step, action in enumerate(hand.actions) if action.kind in DECISIONS and action.seat == seat]
        hidden = tuple(other if i == seat else other._replace(cards="????") for i, other in enumerate(hand.seats))
        for row, step in enumerate(steps):
            other = Action("check" if hand.actions[step].kind == "fold" else "fold", seat)
            cut = collect_seat(replace(hand, seats=hidden, actions=(*hand.actions[:step], other)), seat, labeller)
            expected = network_features(model, whole)[:, row]
            np.testing.assert_allclose(network_features(model, cut)[:, row], expected, atol=1e-6)
            assert sorted(filter(None, token_features(cut)[0, row].flat)) == sorted(
                filter(None, token_features(whole)[0, row].flat)
            )
            np.testing.assert_array_equal(cut.truth["posterior"][row], whole.truth["posterior"][row])
            checked += row < len(steps) - 1
    assert checked > 20  # decisions with more of the seat's own to come


@pytest.mark.slow
def test_no_hand_is_in_two_parts(examples):
    hands = examples.truth["hand"]
    parts = split(hands, 0)
    assert len(set(zip(hands, parts, strict=True))) == len(set(hands)) < len(hands)
    assert set(parts) == {0, 1, 2}
    assert (sum(split(hands, seed) == SCORED for seed in range(4)) == 1).all()
