"""The bot's speed at the table, how often it agrees with Pluribus, and a best response to it beside the released bot.

``python -m benchmarks.bot [PART ...]`` runs only those parts. Its results in matches come from `theread bot measure`.
"""

import json
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.commands import PLURIBUS, timed
from theread.bot.advice import advise
from theread.bot.match import Match
from theread.bot.opponents import named_opponent
from theread.bot.seated import SeatedBot
from theread.bot.versions import load_bot
from theread.hands.importing import Found, hands_in
from theread.intervals import share
from theread.poker.hand import STREETS
from theread.poker.view import decisions
from theread.ranges.learned.model import LearnedModel

ROOT = Path(__file__).parents[1]
MAPPED = ("dashboard", "importers", "migrations", "sample_histories")
# The preflop solver has most to do against sizes that never repeat, and at a full table of limpers.
TABLES = (
    ("holdem", "loose", 2), ("holdem", "simulator-solid", 6), ("holdem", "loose", 6),
    ("holdem", "simulator-station", 9), ("short-plo5", "loose", 2),
)  # fmt: skip
RESPONSE_DEALS, RELEASED = 1000, "bot-c4e79c87"


def speed() -> None:
    print(
        "| Game | Against | Seats | Thinking, 1,000 hands | Slowest decision | Errors and fall-backs |\n"
        + "|---" * 6
        + "|"
    )
    for game, name, seats in TABLES:
        bot = load_bot(game)
        match = Match(bot, named_opponent(bot, name), 1000, seats)
        list(match.play(-(-1000 // seats)))
        found = match.summary()
        seconds, faults = (
            1000 * found["think_seconds"] / found["hands"],
            found["errors"] + sum(found["fallbacks"].values()),
        )
        print(
            f"| {game} | {name} | {seats} | {seconds:.1f} s | {1000 * found['slowest_seconds']:.0f} ms | {faults} |",
            flush=True,
        )


def agreement() -> None:
    """Only the hands that the range model never saw are scored. The bot's own networks saw no recorded hand."""
    if not PLURIBUS.is_dir():
        print("The Pluribus hands are absent, so agreement is not measured.")
        return
    seated, model, rows = SeatedBot(load_bot("holdem")), LearnedModel(), []
    for hand in (item.hand for item in hands_in(PLURIBUS) if isinstance(item, Found) and not model.has_seen(item.hand)):
        for index, made in enumerate(decisions(hand)):
            if (who := hand.seats[made.spot.seat].name == "Pluribus") or made.spot.street:
                (advice,) = advise(seated, hand, index)
                group = STREETS[advice.street] if who else "the professionals, after the flop"
                rows.append((group, advice.agrees, advice.played in ("fold", "check")))
    table = pd.DataFrame(rows, columns=["street", "Bot", "Always fold or check"])
    later = table[table["street"].isin(STREETS[1:])].assign(street="after the flop")
    groups = pd.concat([table, later]).groupby("street")
    sums, counts = groups.sum(), groups.size()
    print(f"| Agreement with Pluribus | Decisions | {' | '.join(sums.columns)} |\n|---|---|---|---|")
    for street in (*STREETS, "after the flop", "the professionals, after the flop"):
        cells = (
            "{:.1%} ({:.1%} to {:.1%})".format(*(part[street] for part in share(sums[name], counts))) for name in sums
        )
        print(f"| {street} | {counts[street]:,} | {' | '.join(cells)} |")


def response() -> None:
    """The commit that brought in `bot exploit` still has the first release's bot, so that is run as the peer."""
    arguments = ("bot", "exploit", "--game", "holdem", "--deals", str(RESPONSE_DEALS), "--json")
    added = _git("log", "--diff-filter=A", "--format=%H", "--", "theread/bot/exploit.py").split()[-1].decode()
    with TemporaryDirectory() as folder:
        with tarfile.open(fileobj=BytesIO(_git("archive", added, "theread", *MAPPED))) as archive:
            archive.extractall(folder, filter="data")
        for name in MAPPED:
            Path(folder, name).rename(Path(folder, "theread", name))
        peer = subprocess.run(
            [sys.executable, "-m", "theread", *arguments], cwd=folder, capture_output=True, check=True
        )
    if json.loads(peer.stdout)["holdem"]["bot"] != RELEASED:
        raise SystemExit("this copy of the history lacks the commit with the released bot")
    print("| A best response wins, bb a deal | From before the flop | From the turn |\n|---|---|---|")
    for name, output in (("The first release's bot", peer.stdout), ("This bot", timed(*arguments).output)):
        found = json.loads(output)["holdem"]
        cells = ("{bb_per_deal:+.2f} ({low:+.2f} to {high:+.2f})".format_map(each) for each in found["responses"])
        print(f"| {name} | {' | '.join(cells)} |")


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=True).stdout


def run(*parts: str) -> None:
    for part in (speed, agreement, response):
        if not parts or part.__name__ in parts:
            part()
            print()


if __name__ == "__main__":
    run(*sys.argv[1:])
