"""The commands for a tournament's mathematics: what stacks are worth, and when to push or fold."""

import time
from typing import Annotated

import typer

from theread.cli.options import Json, wrong_call
from theread.cli.output import print_json, print_table, say

_PRIZES = "From first place down. 20x5 is five of 20."
Others = Annotated[int, typer.Option(metavar="N", help="The players at the other tables.")]
OthersStack = Annotated[float | None, typer.Option(metavar="X", help="Their mean stack. [default: this table's]")]
_MOST_FACED = 2  # Spots behind more players who are all in are given only as JSON.


def icm(
    stacks: Annotated[str, typer.Option(metavar="X,X,...", help="Each player's chips.")],
    prizes: Annotated[str, typer.Option(metavar="X,X,...", help=_PRIZES)],
    others: Others = 0,
    others_stack: OthersStack = None,
    json: Json = False,
) -> None:
    """Say what each stack is worth in prizes, by the independent chip model."""
    from theread.solver.icm import icm as valued
    from theread.solver.typed import spell_amount
    from theread.solver.typed_prizes import amounts, field_of, places_of

    with wrong_call():
        chips, places = amounts("stacks", stacks), places_of(prizes)
        equity, error = valued(chips, places, field := field_of(others, others_stack, chips))
    if json:
        return print_json({"equity": equity.tolist(), "exact": not error, "error": error})
    left, total = len(chips) + others, sum(chips) + others * field.stack
    pool, digits = sum(places[:left]), 2 if places[0] >= 10 else 4
    rows = [
        (seat, spell_amount(own), f"{own / total:.1%}", f"{worth:,.{digits}f}", f"{worth / pool:.1%}")
        for seat, (own, worth) in enumerate(zip(chips, equity, strict=True), 1)
    ]
    print_table(("Player", "Stack", "Of the chips", "Worth", "Of the prizes"), rows)
    if any(places[left:]):
        say(f"The prizes below place {left:,} have been paid already, and are left out.")
    if error:
        say(f"For {left:,} players these are estimates, each within {max(error, 10**-digits / 2):.{digits + 1}f}.")


def pushfold(
    stacks: Annotated[
        str, typer.Option(metavar="X,X,...", help="In big blinds, from the first to act to the big blind.")
    ],
    ante: Annotated[float, typer.Option(metavar="X", help="What each player antes, in big blinds.")] = 0,
    bb_ante: Annotated[float, typer.Option(metavar="X", help="What the big blind antes for the table.")] = 0,
    prizes: Annotated[str, typer.Option(metavar="X,X,...", help=f"{_PRIZES} [default: play for chips]")] = "",
    bounties: Annotated[str, typer.Option(metavar="X,X,...", help="The bounty on each player's head.")] = "",
    progressive: Annotated[bool, typer.Option("--progressive", help="A knockout pays half of it at once.")] = False,
    others: Others = 0,
    others_stack: OthersStack = None,
    json: Json = False,
) -> None:
    """Solve a table of 2 to 9 at which each player folds or goes all in."""
    from theread.solver.preflop.push_fold import cautions, push_or_fold
    from theread.solver.typed_prizes import amounts, field_of, prizes_of

    with wrong_call():
        if progressive and not bounties.strip():
            raise ValueError("--progressive says how the bounties are paid, so give --bounties too")
        chips = amounts("stacks", stacks)
        paid = prizes_of(prizes, bounties, field_of(others, others_stack, chips), progressive)
        began = time.perf_counter()
        found = push_or_fold(chips, ante, bb_ante, paid)
    if json:
        spots = [
            {"position": spot.position, "facing": spot.facing, "share": round(spot.share, 4), "range": spot.range}
            | {"reached": round(spot.reached, 6)}
            for spot in found.spots
        ]
        seconds = time.perf_counter() - began
        return print_json({"spots": spots, "exploitability_bb": round(found.exploitability, 6), "seconds": seconds})
    shown = [spot for spot in found.spots if len(spot.facing) <= _MOST_FACED]
    for spot in shown:
        say(f"{spot}: {spot.plain_range}" if spot.plain_range else str(spot))
    if len(shown) < len(found.spots):
        say("Add --json for the spots behind three or more all-ins, and for how often each hand is played.")
    for caution in cautions(chips, found):
        say(caution)
