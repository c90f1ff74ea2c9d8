from pathlib import Path

import numpy as np
import pytest

from tests.cli import conftest as cli
from theread.beliefs.maps import MAPS_FILE
from theread.beliefs.model import SHIPPED, SIZES, load_checkpoint, shapes, untrained

theread = cli.theread


def test_the_full_size_has_the_blocks_of_gpt2():
    sizes = {name: np.prod(shape) for name, shape in shapes(SIZES["gpt2"]).items()}
    assert sum(size for name, size in sizes.items() if name[0] != "w") == 124_439_808 - (50_257 + 1024) * 768


def test_a_checkpoint_of_the_first_release_still_loads(tmp_path):
    about = '{"size": {"layers": 2, "width": 32, "heads": 2}, "hands": 200, "saw_records": true}'
    weights = {name: array.astype(np.float16) for name, array in untrained(SIZES["tiny"], 0).weights.items()}
    np.savez(tmp_path / "model-200.npz", about=about, **weights)
    model = load_checkpoint(tmp_path / "model-200.npz")
    assert (model.hands, model.saw_records, model.saw_public) == (200, True, False)


@pytest.mark.parametrize("content", [b"", b"not an archive", (SHIPPED / MAPS_FILE).read_bytes()], ids=len)
def test_a_file_that_is_no_checkpoint_is_named(theread, content):
    Path("model.npz").write_bytes(content)
    run = theread("beliefs", "probe", "--checkpoint", "model.npz")
    assert (run.code, run.err.count("\n"), "model.npz is" in run.err) == (2, 1, True)
