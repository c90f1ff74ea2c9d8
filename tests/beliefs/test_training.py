from dataclasses import replace

import numpy as np
import pytest

from theread.beliefs import checkpoint, corpus, runs, simulated
from theread.beliefs.checkpoint import SIZES, Checkpoint
from theread.beliefs.embedding import untrained
from theread.beliefs.examples import ACTIONS
from theread.beliefs.features import of_network
from theread.beliefs.forward import Prompt, activations, next_token
from theread.beliefs.tokens import TOKEN

torch = pytest.importorskip("torch")
from theread.beliefs.network import Network  # noqa: E402
from theread.beliefs.training import train  # noqa: E402

TINY = SIZES["tiny"]


def quiet(stage, done, total):
    pass


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def test_a_tiny_model_learns_when_to_fold_from_its_cards(tmp_path, examples):
    settings = runs.Settings(TINY, (2000,), passes=3, batch=64)
    losses = train(runs.prepare(tmp_path, settings, [], quiet), settings, tmp_path, quiet)
    assert np.mean(losses[-10:]) < 0.3 * losses[0]
    (model,) = checkpoint.load_all(tmp_path)
    early = examples.truth["street"] == 0
    folded = examples.truth["action"][early] == ACTIONS.index("fold")
    chances = next_token(model, of_network(model, examples)[-1, early, 0])[:, TOKEN["me:fold"]]
    assert np.square(chances - folded).mean() < 0.7 * folded.var()  # on hands that it never saw
    assert np.corrcoef(chances, examples.truth["equity"][early])[0, 1] < -0.4


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, hands, monkeypatch):
    monkeypatch.setattr("theread.beliefs.training._SAVE_SECONDS", -1)
    text, settings = corpus.write(hands), runs.Settings(TINY, (100, 200), batch=24)
    for name in ("whole", "stopped"):
        (tmp_path / name).mkdir()
    expected = train(text, settings, tmp_path / "whole", quiet)
    taken = []

    def stop(stage, done, total):
        taken.append(done)
        if done < total:
            raise KeyboardInterrupt

    for _ in expected[1:]:
        with pytest.raises(KeyboardInterrupt):
            train(text, settings, tmp_path / "stopped", stop)
    assert train(text, settings, tmp_path / "stopped", stop) == expected
    assert taken == list(range(1, len(expected) + 1))
    whole, stopped = ([model.digest for model in checkpoint.load_all(tmp_path / name)] for name in ("whole", "stopped"))
    assert whole == stopped
    assert len(set(whole)) == 2


def test_numpy_on_single_views_agrees_with_torch_on_packed_rows(hands):
    network = Network(TINY, 1).eval()
    with torch.no_grad():
        for value in network.parameters():  # far from the start, where every block does next to nothing
            value += 0.2 * torch.randn(value.shape, generator=torch.Generator().manual_seed(value.numel()))
        tokens, places, _ = map(torch.from_numpy, corpus.pack(corpus.write(hands[:20]), np.arange(20)))
        expected = network(tokens, places, places > 0).softmax(-1).numpy()
    prompts = [
        Prompt(row[column - place : column], [(row[column], place)])
        for row, numbers in zip(tokens.tolist(), places.tolist(), strict=True)
        for column, place in enumerate(numbers)
        if place
    ]
    model = Checkpoint(TINY, network.weights())
    np.testing.assert_allclose(next_token(model, activations(model, prompts)[-1]), expected, rtol=0.02, atol=1e-6)


def test_the_untrained_control_is_where_training_starts():
    for name, weights in Network(TINY, 3).weights().items():
        np.testing.assert_allclose(untrained(TINY, 3).weights[name], weights, atol=1e-6)


def test_the_full_size_has_the_blocks_of_gpt2():
    sizes = {name: np.prod(shape) for name, shape in checkpoint.shapes(SIZES["gpt2"]).items()}
    assert sum(size for name, size in sizes.items() if name[0] != "w") == 124_439_808 - (50_257 + 1024) * 768


def test_a_fifth_of_stored_hands_is_never_learned_from(tmp_path):
    stored = list(simulated.hands(300, "stored"))
    settings = runs.Settings(TINY, (1000,), simulator=False, database=True)
    text = runs.prepare(tmp_path / "alone", settings, stored, quiet)
    allowed = [hand for hand in stored if not runs.held_out(hand)]
    assert 200 < text.hands == len(allowed) < 270
    np.testing.assert_array_equal(text.tokens, corpus.write(allowed).tokens)
    assert runs.prepare(tmp_path / "both", replace(settings, simulator=True, hands=(600,)), stored, quiet).hands == 600
