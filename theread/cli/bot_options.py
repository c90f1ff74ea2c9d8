"""What the bot's commands share: options, loading, and how a result is put."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theread.cli.output import complain

if TYPE_CHECKING:
    from theread.bot.brain import Bot

Seed = Annotated[int, typer.Option(min=0, max=10**15, metavar="S", help="The same seed deals the same cards.")]
Deals = Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="Each is played once from each seat.")]
Games = Annotated[str | None, typer.Option("--game", metavar="holdem|short-plo5", help="[default: both]")]
Folder = Annotated[Path | None, typer.Option("--bot", help="A folder from `bot learn`. [default: the shipped bot]")]


def load(game: str | None, folder: Path | None) -> dict[str, "Bot"]:
    from theread.bot.brain import load_bot
    from theread.bot.settings import LIMITS, SHIPPED, game_key

    bots = {key: load_bot(key, folder or SHIPPED) for key in (LIMITS if game is None else [game_key(game)])}
    for each in bots.values():
        for reason in (each.damaged[layer] for layer in each.layers if layer in each.damaged):
            complain(f"{reason}. The layer below answers.")
    return bots


def result(row: dict[str, Any]) -> str:
    return f"{row['bb_per_deal']:+.2f} bb a deal (95%: {row['low']:+.2f} to {row['high']:+.2f})"


def fallbacks(counts: dict[str, int]) -> str:
    return f"Fall-backs: {', '.join(f'{layer} {times:,}' for layer, times in counts.items()) or 'none'}."
