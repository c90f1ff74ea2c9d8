"""The bot's speed and errors at the table, and how often it agrees with Pluribus.

`python -m benchmarks.bot HANDS` plays another number of hands. Its strength is measured by `theread bot measure`.
"""

import sys

import pandas as pd

from benchmarks.commands import PLURIBUS
from theread.bot.advice import advise
from theread.bot.match import Match
from theread.bot.opponents import named_opponent
from theread.bot.seated import SeatedBot
from theread.bot.styles import POOL, UNSEEN
from theread.bot.versions import load_bot
from theread.hands.importing import Found, hands_in
from theread.intervals import share
from theread.poker.hand import STREETS


def run(hands: int = 46_000) -> None:
    speed(hands)
    print()
    agreement()


def speed(hands: int) -> None:
    bot, names, found = load_bot("short-plo5"), ["rules", *POOL, *UNSEEN], []
    for seed, name in enumerate(names):
        match = Match(bot, named_opponent(bot, name), 1000 + seed)
        for _ in match.play(-(-hands // (2 * len(names)))):
            pass
        found.append(match.summary())
    played, errors = (sum(summary[key] for summary in found) for key in ("hands", "errors"))
    print(f"| Short Deck PLO5, {played:,} hands against {len(names)} opponents | Measured |\n|---|---|")
    print(f"| Thinking, 1,000 hands | {1000 * sum(s['think_seconds'] for s in found) / played:.2f} s |")
    print(f"| Against the slowest opponent | {max(1000 * s['think_seconds'] / s['hands'] for s in found):.2f} s |")
    print(f"| Slowest decision | {1000 * max(s['slowest_seconds'] for s in found):.1f} ms |")
    print(f"| Errors and fall-backs | {errors + sum(sum(s['fallbacks'].values()) for s in found)} |")
    if sys.platform != "win32":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        print(f"| Peak memory | {peak:.0f} MB |")


def agreement() -> None:
    if not PLURIBUS.is_dir():
        print("The Pluribus hands are absent, so agreement is not measured.")
        return
    bot = load_bot("holdem")
    whole, rules, rows = SeatedBot(bot), SeatedBot(bot.only(["rules"])), []
    for hand in (item.hand for item in hands_in(PLURIBUS) if isinstance(item, Found)):
        for ours, plain in zip(advise(whole, hand), advise(rules, hand), strict=True):
            if hand.seats[ours.seat].name == "Pluribus":
                rows.append((STREETS[ours.street], ours.agrees, plain.agrees, ours.played in ("fold", "check")))
    table = pd.DataFrame(rows, columns=["street", "Bot", "Rules layer", "Always fold or check"])
    groups = pd.concat([table, table.assign(street="all")]).groupby("street")
    sums, counts = groups.sum(), groups.size()
    print(f"| Agreement with Pluribus | Decisions | {' | '.join(sums.columns)} |\n|---|---|---|---|---|")
    for street in (*STREETS, "all"):
        cells = (
            "{:.1%} ({:.1%} to {:.1%})".format(*(part[street] for part in share(sums[name], counts))) for name in sums
        )
        print(f"| {street} | {counts[street]:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
