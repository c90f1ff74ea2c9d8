"""The command that grades the decisions in a file."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from theread.cli.options import Json, Workers, database, worker_count, wrong_call
from theread.cli.output import complain, count, print_json, print_refusals, say


def grade(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, readable=False, help="Hands, finished or not.")],
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this seat. [default: each whose cards are known]")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="The effort that the pages and `leaks` use.")] = False,
    prizes: Annotated[
        str | None,
        typer.Option(metavar="X,X,...", help="Grade for these prizes, as the last table of a tournament."),
    ] = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Grade each decision in a file against proper play, and against its opponents. Nothing is stored."""
    from theread.grading.files import grade_file
    from theread.importers.entries import Refusal
    from theread.solver.typed_prizes import places_of

    with wrong_call():
        places = () if prizes is None else places_of(prizes)
    refused, verdicts, lost, in_chips, last = [], Counter[str](), 0.0, 0, None
    for found in grade_file(database(context, quiet=True), file, player, not quick, worker_count(workers), places):
        if isinstance(found, Refusal):
            refused.append(found)
            continue
        record = found.record
        verdicts[record["verdict"]] += 1
        lost += record["loss_bb"]
        in_chips += record.get("payoff") == "chips"
        if json:
            print_json(record)
            continue
        if last is None or record["number"] != last["number"] or record["index"] <= last["index"]:
            say(f"Hand {record['number'] or 'without a number'}")
        who = f"{record['player']}, " * bool(record["player"])
        say(f"  {who}{record['street']}: {found.sentence}." + " This is an estimate." * record["estimate"])
        if found.price:
            say(f"    {found.price}")
        if exploit := record["exploit"]:
            gain, risk = exploit["gain_bb"], exploit["risk_bb"]
            say(f"    Against the read, a {exploit['action']} gains {gain:.2f} bb and risks {risk:.2f} bb.")
        last = record
    if not verdicts:
        whose = f"the cards of {player}" if player else "a seat's cards"
        complain(f"nothing to grade: only no-limit hold'em is graded, and only where {whose} are known")
    elif not json:
        tally = ", ".join(f"{verdicts[name]:,} {name}" for name in ("fine", "inaccuracy", "mistake", "unclear"))
        say(f"{count(verdicts.total(), 'decision')} lost {lost:,.1f} bb: {tally}.")
        if in_chips:
            say(f"Of these, {in_chips:,} are from a tournament and in chips. For a last table, give its --prizes.")
    print_refusals(refused)
    raise typer.Exit(1 if refused else 0)
