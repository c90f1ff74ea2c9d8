import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from theread.bot.match import Match
from theread.bot.opponents import named_opponent
from theread.bot.settings import LAYERS
from theread.bot.versions import load_bot, save_bot


def played(bot, against="loose", deals=40):
    match = Match(bot, named_opponent(bot, against), 3)
    list(match.play(deals))
    return match


def test_the_shipped_bot_has_all_its_layers(bot):
    assert (bot.damaged, bot.layers, played(bot).summary()["fallbacks"]) == ({}, list(LAYERS), {})


def test_any_choice_of_layers_plays_legally(bot):
    for count in range(5):
        for layers in combinations(LAYERS, count):
            assert played(bot.only(layers), "random", 8).seated.errors == 0


def test_each_layer_changes_the_play(bot):
    weights = {"mixing": "temperature", "correction": "correction_weight"}
    dials = bot.params[bot.game].get("regular", bot.params[bot.game])
    counted = [layer for layer in LAYERS if dials.get(weights.get(layer), 1)]
    results = [tuple(played(bot.only(counted[:count]), deals=60).results) for count in range(len(counted) + 1)]
    assert len(set(results)) == len(counted) + 1


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0x40
    path.write_bytes(content)


def rewritten(change):
    def damage(path):
        with np.load(path) as stored:
            arrays = {name: change(values) if values.ndim == 2 else values for name, values in stored.items()}
        np.savez(path, **arrays)

    return damage


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "one byte changed": flip_a_byte,
    "wrong shape": rewritten(lambda values: values[1:]),
    "not a number": rewritten(lambda values: values * np.nan),
    "objects": rewritten(lambda values: values.astype(object)),
    "overflowing": rewritten(lambda values: values * 1e20),  # loads, and fails only when it is run
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("layer", "below"), [("q-net", ["rules"]), ("correction", ["rules", "q-net"])])
def test_the_layer_below_answers_for_a_damaged_file_and_that_is_counted(copied, damage, layer, below):
    DAMAGE[damage](copied / f"holdem-{layer}.npz")
    match = played(load_bot("holdem", copied), deals=6)
    assert match.results == played(load_bot("holdem").only([*below, "mixing"]), deals=6).results
    assert (match.seated.fallbacks, match.seated.errors) == ({layer: match.seated.decisions}, 0)


def test_weights_that_were_trained_with_another_sample_count_are_refused(copied):
    params = json.loads((copied / "params.json").read_bytes())
    (copied / "params.json").write_text(json.dumps(params | {"samples": 48}), encoding="utf-8")
    assert "other features, samples or sizes" in load_bot("holdem", copied).damaged["q-net"]


def test_a_saved_bot_is_the_same_bot(bot, tmp_path):
    save_bot(bot, tmp_path)
    assert load_bot(bot.game, tmp_path).name == bot.name != bot.only(["rules"]).name


def test_an_illegal_answer_becomes_a_check_or_a_fold_and_an_error(monkeypatch):
    monkeypatch.setattr("theread.bot.seated.SeatedBot.decide", lambda *_: 1.0)
    match = played(load_bot("holdem"), "caller")
    assert match.seated.errors == match.seated.decisions > 0


@pytest.mark.parametrize(("against", "kind"), [("caller", "station"), ("raiser", "maniac"), ("folder", "nit")])
def test_it_classes_an_opponent_from_their_play(bot, against, kind):
    assert played(bot, against, 2).summary()["classed_as"] == "regular"
    assert played(bot, against, 60).summary()["classed_as"] == kind


def test_only_the_settings_for_the_opponents_class_are_used_once_it_is_known(plo5):
    bot = plo5

    def with_timid(kind):
        dials = bot.params[bot.game] | {kind: bot.params[bot.game][kind] | {"risk": 0.5}}
        return played(replace(bot, params=bot.params | {bot.game: dials}).only(["rules"]), "caller").results

    assert with_timid("nit") == with_timid("maniac") != with_timid("station")


def test_the_q_net_fades_out_against_more_aggression_than_it_trained_on(bot):
    working = played(bot, "raiser", 100).seated.working
    assert working.trust == 0
    assert np.array_equal(working.scores, working.rules)
    assert played(bot, "loose").seated.working.trust == 1


def test_a_folder_of_the_first_release_still_plays_both_games(copied):
    params = json.loads((copied / "params.json").read_bytes())
    old = {kind: dials | {"posterior": 0.4} for kind, dials in params["short-plo5"].items()}
    params |= {"entry": {"charge": 0.25}, "holdem": old, "short-plo5": old | {"crowd": old["regular"]}}
    params["learning"]["holdem"] = params["learning"]["short-plo5"]
    (copied / "params.json").write_text(json.dumps(params), encoding="utf-8")
    for game in ("holdem", "short-plo5"):
        assert played(load_bot(game, copied), deals=6).results == played(load_bot(game), deals=6).results
