"""What `beliefs probe` does: gather the decisions, run the study, and keep what the page shows."""

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from theread.beliefs import maps, readout, simulated
from theread.beliefs.checkpoint import Checkpoint, write_arrays
from theread.beliefs.examples import Examples, Labeller, collect
from theread.beliefs.figures import Record
from theread.beliefs.runs import held_out
from theread.beliefs.study import Progress
from theread.beliefs.tokens import viewers
from theread.poker.hand import Hand

RESULTS = "results.json"
SIMULATED = "simulated"
_HANDS_READ = 4  # for each decision wanted: a hero makes a postflop decision in about one hand of three
_FEWEST_DECISIONS = 300


def gather(
    models: Sequence[Checkpoint], recorded: tuple[str, Iterable[Hand]] | None, decisions: int, progress: Progress
) -> dict[str, Examples]:
    """Fresh simulated hands and, under their name, those of the recorded ones that no model was trained on."""
    labeller = Labeller()

    def labelled(name: str, hands: Iterable[Hand]) -> Examples:
        return collect(hands, decisions, labeller, lambda done: progress(f"Labelling {name}", done, 2 * decisions))

    sources = {}
    if recorded:
        name, hands = recorded
        exposed = any(model.saw_records for model in models)
        usable = (hand for hand in hands if viewers(hand) and (not exposed or held_out(hand)))
        sample = list(islice(usable, _HANDS_READ * decisions))
        Random(0).shuffle(sample)
        name = f"{name} (recorded)" if name == SIMULATED else name
        sources[name] = labelled(name, sample)
        if len(sources[name].truth) < _FEWEST_DECISIONS:
            raise ValueError(
                f"probing needs {_FEWEST_DECISIONS} no-limit hold'em decisions by the hero, or in hands with every "
                f"card known, and {name} gives {len(sources[name].truth)}"
            )
    return {SIMULATED: labelled(SIMULATED, simulated.hands(_HANDS_READ * decisions, "probe"))} | sources


def keep(
    folder: Path, results: Record, models: Sequence[Checkpoint], sources: dict[str, Examples], progress: Progress
) -> None:
    """The maps and the kept probes are of the last source."""
    name, examples = list(sources.items())[-1]
    text = json.dumps(results | {"kept_source": name}, separators=(",", ":"), allow_nan=False)
    (folder / RESULTS).write_text(text.replace("},{", "},\n{") + "\n", encoding="utf-8")
    write_arrays(folder / readout.FILE, readout.fit(models[-1], examples))
    write_arrays(folder / maps.FILE, maps.draw(models, examples, progress))
