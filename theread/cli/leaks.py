"""The command that finds leaks."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from theread.cli.hands import mention_heroes_left_out
from theread.cli.options import Json, Workers, filtered, worker_count, wrong_call
from theread.cli.output import NO_DATA, print_json, print_table, say, showing_progress

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from theread.hands.filters import Filters

Hands = Annotated[int | None, typer.Option(min=1, metavar="N", help="The size of the sample. [default: 10,000]")]


@filtered
def leaks(
    db: "Engine",
    filters: "Filters",
    context: typer.Context,
    train: Annotated[bool, typer.Option("--train", help="Your Train answers, instead of real hands.")] = False,
    hands: Hands = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Grade a player's decisions, and rank the habits that cost most."""
    from theread.grading.samples import MOST_HANDS, USUAL_HANDS, value_hands
    from theread.hands.filters import Filters
    from theread.leaks.report import answered_leaks, played_leaks
    from theread.leaks.words import scope

    limit, played = hands or USUAL_HANDS, None
    with wrong_call():
        if limit > MOST_HANDS:
            raise ValueError(f"--hands takes at most {MOST_HANDS:,}")
        if train and (hands or filters != Filters()):
            raise ValueError("Train answers are not hands, so --train takes no player, filter or --hands")
    if not train:
        mention_heroes_left_out(db, filters)
        with showing_progress(context) as progress:
            value_hands(db, filters, limit, worker_count(workers), progress)
        played = played_leaks(db, filters, limit)
    answered = answered_leaks(db) if filters.player is None else None
    report = played or answered or {}
    if json:
        return print_json(report | {"train": answered})
    if not played and not train:
        say("There is no hero, so these are your Train answers, unfiltered. For real hands, give --player NAME.")
    _print_report(report)
    if played and played["hands"] < min(played["available"], MOST_HANDS):
        say(f"For a larger sample, add --hands {min(played['available'], MOST_HANDS)}")
    if played and answered and answered["n"]:
        say(f"{scope(answered)} For those, add --train")


def _print_report(report: dict[str, Any]) -> None:
    from theread.leaks import words
    from theread.leaks.words import SERIES

    say(f"{words.scope(report)} {words.loss_in_words(report)}")
    for warning in report["warnings"]:
        say(f"Warning: {warning}")
    if report["loss"] and not report["warnings"]:
        say(words.verdict(report))
    _print_habits(report, "habits")
    if report["exploits"]:
        say()
        say("Exploits missed, which would have won this much more from these opponents:")
        _print_habits(report, "exploits")
    if report["costliest"]:
        say()
        texts = ("hand", "cards", "board", "street", "choice")
        rows = [
            (*(row[name] for name in texts), words.best_in_words(row), f"{row['loss']:.1f}")
            for row in report["costliest"]
        ]
        print_table(("Costliest hands", "Cards", "Board", "Street", "Played", "Best", "Loss (bb)"), rows, left=6)
    if not report["ready"]:
        return say(words.too_few(report))
    _print_regression(report, "continue", "best_continue")
    _print_regression(report, "correct")
    for name, series in report["over_time"].items():
        say()
        say(f"{SERIES[name]}, over time. {series['note']}")
        for change in series["changes"]:
            say(f"  {words.change_in_words(change)}")
    say()
    say(f"{report['scale']} {words.SCALING} Intervals are 95%.")


def _print_habits(report: dict[str, Any], name: str) -> None:
    from theread.leaks import words

    for habit in report[name][: words.SHOWN[name]]:
        standing = "established" if habit["established"] else "worth watching"
        say(f"- {habit['title']}: {words.cost_in_words(habit)} {words.cost_unit(report)}, {standing}")
        say(f"  {words.habit_detail(habit)}")


def _print_regression(report: dict[str, Any], name: str, *beside: str) -> None:
    from theread.leaks.words import REGRESSIONS, TERMS, term_in_words

    def coefficient(row: dict[str, Any] | None) -> str:
        return f"{row['coef']:+.2f} ({row['low']:+.2f} to {row['high']:+.2f})" if row else NO_DATA

    others = [{row["term"]: row for row in report[other]} for other in beside]
    rows = [
        (
            TERMS[row["term"]].name,
            coefficient(row),
            f"{row['odds_ratio']:.3g} ({row['odds_low']:.3g} to {row['odds_high']:.3g})",
            *(coefficient(other.get(row["term"])) for other in others),
        )
        for row in report[name]
    ]
    say()
    if rows:
        title = f"{REGRESSIONS[name]}, n {report['regressions'][name]['n']:,}"
        print_table((title, "Coefficient", "Odds ratio", *map(REGRESSIONS.__getitem__, beside)), rows)
    for row in report[name]:
        say(f"  {TERMS[row['term']].name}: {term_in_words(report, name, row)}")
    for own in (name, *beside):
        if note := report["regressions"][own]["note"]:
            say(f"{REGRESSIONS[own]}: {note}")
