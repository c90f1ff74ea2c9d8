from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from theread.beliefs.corpus import RunSettings, encode, held_out, pack, prepare_run, simulated_hands
from theread.beliefs.model import SIZES
from theread.beliefs.tokens import CONTEXT, NAMES, TOKEN, viewers, views
from theread.progress import silent
from theread.simulator.dealer import as_recorded

pytestmark = pytest.mark.slow


def test_thinning_the_preflop_folds_keeps_their_true_share(hands):
    text = encode(hands * 6)
    mine = np.array([name.startswith("me:") for name in NAMES])
    firsts = [start + np.argmax(mine[text.tokens[start : start + CONTEXT]]) for start in text.starts[:-1]]
    firsts = [place for place in firsts if mine[text.tokens[place]]]
    weighted = np.average(text.tokens[firsts] == TOKEN["me:fold"], weights=text.weights[firsts])
    every = [view for hand in hands for view in views(hand, viewers(hand)) if view.turns]
    assert weighted == pytest.approx(
        np.mean([v.tokens[min(v.turns.values()) + 1] == TOKEN["me:fold"] for v in every]), abs=0.03
    )


def spelled(corpus):
    """Give each view's text, with a star on each token that carries a loss."""
    words = [NAMES[token] + "*" * bool(weight) for token, weight in zip(corpus.tokens, corpus.weights, strict=True)]
    return [" ".join(words[start:end]) for start, end in pairwise(corpus.starts)]


def test_a_seat_known_only_by_showing_says_so_before_it_acts(written):
    caller, raiser = spelled(encode([as_recorded(written)]))
    assert caller.startswith("3:100bb AQs BB:shows BTN:raise<0.70* SB:fold* BB? me:call*")
    assert raiser.startswith("3:30bb 99 BTN:shows BTN? me:raise<0.70*")
    assert raiser.endswith("BB:shows AQs* lost*")


def test_a_face_up_hand_asks_for_the_opponents_cards_as_often_at_each_decision_after_the_flop(written):
    asked = Counter(text for text in spelled(encode([written] * 300)) if text.count("*") == 1 and "flop" in text)
    assert "3:30bb 99 BTN? me:raise<0.70 SB:fold BB:call flop:Kw flop:9y flop:4y BB:check BB:shows AQs*" in asked
    assert {text.split()[1] + text.split()[-1] for text in asked} == {"99AQs*", "AQs99*"}
    assert len(asked) == 6
    assert all(120 < times < 180 for times in asked.values())


def test_packing_loses_no_token(hands):
    text = encode(hands)
    batch = pack(text, np.arange(100))
    assert batch.weights.sum() == pytest.approx(text.weights[: text.starts[100]].sum())
    assert (batch.places == 1).sum() == 100
    assert batch.tokens.size < 1.1 * text.starts[100]


def test_a_fifth_of_stored_hands_is_never_learned_from(tmp_path):
    stored = list(simulated_hands(300, "stored"))
    settings = RunSettings(SIZES["tiny"], (1000,), simulator=False, database=True)
    text = prepare_run(tmp_path / "alone", settings, stored, silent)
    allowed = [hand for hand in stored if not held_out(hand)]
    assert 200 < text.hands == len(allowed) < 270
    np.testing.assert_array_equal(text.tokens, encode(allowed).tokens)
    assert prepare_run(tmp_path / "both", replace(settings, simulator=True, hands=(600,)), stored, silent).hands == 600
