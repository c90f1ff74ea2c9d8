"""Write the sample hands: ``python -m theread.simulator FOLDER``."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from theread.importers.phh import dumps
from theread.simulator.samples import holdem_hands, short_deck_hands
from theread.simulator.sit_and_gos import sit_and_gos

COUNT, SHORT_DECK_COUNT, TOURNAMENTS, SEED = 3000, 200, 12, 1


def sample_files() -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each month's file of hold'em, of the Short Deck PLO5, and of the tournaments."""
    for month, played in groupby(holdem_hands(COUNT, SEED), key=lambda hand: hand.played_at[:7]):
        yield f"simulated-{month}.phhs", dumps(list(played))
    yield "simulated-short-plo5.phhs", dumps(list(short_deck_hands(SHORT_DECK_COUNT, SEED)))
    played_out = list(sit_and_gos(TOURNAMENTS, SEED))
    yield "simulated-tournaments.phhs", dumps([hand for each in played_out for hand in each.hands])
    yield "simulated-tournament-summaries.txt", "\n".join(each.summary for each in played_out)


def main() -> None:
    parser = ArgumentParser(prog="python -m theread.simulator", description="Write the simulated sample hands.")
    parser.add_argument("folder", type=Path, help="where to put the files")
    folder = parser.parse_args().folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in sample_files():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
            print(folder / name)
    except OSError as error:
        parser.error(f"cannot write to {folder}: {error.strerror}")


if __name__ == "__main__":
    main()
