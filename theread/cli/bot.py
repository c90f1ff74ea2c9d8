"""The bot's commands: matches, asking it about the stored hands, training and measuring."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from json import dumps
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theread.cli.options import Json, Scheduler, Workers, database, require_learn_extra, worker_count, wrong_call
from theread.cli.output import complain, count, estimate, print_json, print_table, records, say, showing_progress

if TYPE_CHECKING:
    from theread.bot.opponents import Opponent
    from theread.bot.versions import Bot

Seed = Annotated[int, typer.Option(min=0, max=10**15, metavar="S", help="The same seed deals the same cards.")]
Deals = Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="Each is played once from each seat.")]
Games = Annotated[str | None, typer.Option("--game", metavar="holdem|short-plo5", help="[default: both]")]
Folder = Annotated[Path | None, typer.Option("--bot", help="A folder from `bot learn`. [default: the shipped bot]")]
Without = Annotated[list[str] | None, typer.Option(metavar="LAYER", help="Switch a layer off. May be repeated.")]

bot = typer.Typer(no_args_is_help=True, help="Play the bot, ask it about the stored hands, or train it.")


@bot.command()
def match(
    context: typer.Context,
    game: Annotated[str, typer.Option(metavar="holdem|short-plo5")] = "holdem",
    against: Annotated[
        str, typer.Option(metavar="NAME", help="A built-in player, clone:PLAYER, FILE.py:CLASS or a bot's folder.")
    ] = "rules",
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Any of those, in the bot's place.")] = None,
    deals: Deals = 2000,
    seed: Seed = 1,
    seats: Annotated[int, typer.Option(metavar="N", help="2 to 9 in hold'em; the opponent takes all the others.")] = 2,
    without: Without = None,
    store: Annotated[bool, typer.Option("--store", help="Keep the hands, marked as simulated.")] = False,
    folder: Folder = None,
    json: Json = False,
) -> None:
    """Play duplicate deals at 100 big blinds, with the luck of the board taken out."""
    from theread.bot.match import Match
    from theread.bot.stored_matches import play_match

    with redirect_stdout(sys.stderr):  # A user's class may print.
        with wrong_call():
            (whole,) = _load_bots(game, folder).values()
            if player and without:
                raise ValueError("--without is for the bot, so it cannot go with --player")
            opponent, other = _seated(context, whole, against), _seated(context, whole, player) if player else None
            playing = Match(_without(whole, without), opponent, seed, seats, other)
        db = database(context, create=True)
        with showing_progress(context) as progress, _stop_on_interrupt() as stop:
            found = play_match(db, playing, deals, store, progress, stop)
    for each in (playing.player, opponent):
        for fault, times in each.faults.most_common(3):
            complain(f"{each.name} failed {count(times, 'time')}, and so checked or folded: {fault}")
    if json:
        print_json(found)
    else:
        _print_match(found)
    if found["stopped"]:
        complain(f"stopped after {found['deals']:,} of {count(deals, 'deal')}, which are kept as a shorter match.")
        raise typer.Exit(130)


@bot.command()
def exploit(
    context: typer.Context,
    game: Games = None,
    deals: Deals = 1000,
    seed: Seed = 1,
    without: Without = None,
    folder: Folder = None,
    json: Json = False,
) -> None:
    """Play a local best response against the bot. What it wins is the least that the bot can be exploited for."""
    from theread.bot.exploit import exploit as exploited

    with wrong_call():
        bots = {key: _without(each, without) for key, each in _load_bots(game, folder).items()}
    with showing_progress(context) as progress:
        found = {key: exploited(each, deals, seed, progress) for key, each in bots.items()}
    if json:
        return print_json(found)
    rows = [(key, row["from"], f"{row['deals']:,}", _win_rate(row)) for key in found for row in found[key]["responses"]]
    print_table(("Game", "Responds from", "Deals", "It wins"), rows, 2)
    say("The larger result is the bound. A better response than this one may win more.")


@bot.command()
def replay(
    context: typer.Context,
    hands: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after so many. [default: all]")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    folder: Folder = None,
    json: Json = False,
) -> None:
    """Put the bot in each stored decision of its games where the actor's cards are known."""
    from theread.bot.replay import agreement, overall, replay_bot
    from theread.hands.filters import Filters

    with wrong_call():
        bots = _load_bots(None, folder)
    db = database(context)
    with showing_progress(context) as progress:
        done = replay_bot(db, bots, scheduler or worker_count(workers), progress, hands)
    streets = agreement(db, Filters(), "street", bots).drop(columns="key")
    total = overall(streets)
    if json:
        return print_json(done._asdict() | {"overall": total, "streets": records(streets)})
    say(f"Asked at {count(done.decisions, 'decision')} in {count(done.hands, 'hand')}. {_fallbacks(done.fallbacks)}")
    if total:
        rows = [
            (
                row["street"],
                f"{row['decisions']:,}",
                *(estimate(row, name, ".1f", 100) for name in ("agreement", "baseline")),
            )
            for row in (*records(streets), total | {"street": "all"})
        ]
        print_table(("Street", "Decisions", "Bot agrees, %", "Always fold or check, %"), rows)
        sides = f"with the bot in {total['bot_right']:,.0f}, and with the player in {total['player_right']:,.0f}"
        say(f"Of the disagreements in hold'em, the grader sides {sides}. The rest are close, or it cannot value them.")
        say("Recorded opponents cannot react to the bot, so this is no win rate.")


@bot.command()
def learn(
    context: typer.Context,
    folder: Annotated[Path, typer.Option(help="For the data, the MLflow store and the champion.")] = Path(
        "bot-learning"
    ),
    game: Games = None,
    seed: Seed = 1,
    scale: Annotated[float, typer.Option(min=1e-4, max=100, help="Times the shipped amounts, in a new folder.")] = 1.0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Train a bot from nothing, in league rounds. Run it again to carry on. Needs the learn extra."""
    from theread.bot.settings import LIMITS, SCALED, game_key, params_text, read_params
    from theread.bot.versions import write_whole
    from theread.store.workers import in_order

    with wrong_call(), showing_progress(context) as progress:
        games = [game_key(game)] if game else list(LIMITS)
        require_learn_extra("`bot learn`", "torch", "mlflow")
        from theread.bot import league

        if not (folder / "params.json").exists():
            params = read_params()
            for key, plan in params["learning"].items():
                plan |= {name: max(round(scale * plan[name]), 1) for name in SCALED[key]}
            write_whole(folder / "params.json", params_text(params).encode())
        mapper = partial(in_order, workers=scheduler or worker_count(workers))
        found = {
            key: league.learn(league.Course(folder, key, seed, mapper, progress), read_params(folder)) for key in games
        }
    if json:
        return print_json(found)
    rows = [(key, r["round"], _win_rate(r), "yes" if r["promoted"] else "no") for key in found for r in found[key]]
    print_table(("Game", "Round", "Gain over the champion", "Promoted"), rows)
    if "holdem" in found:
        say("The last round of hold'em is judged by the solver, and its gain is for one decision.")
    say(f"Play the champion with: theread bot match --bot {folder}")


@bot.command()
def measure(
    context: typer.Context,
    game: Games = None,
    deals: Deals = 10_000,
    responses: Annotated[int, typer.Option(min=0, max=10**7, metavar="N", help="Deals for `bot exploit` too.")] = 0,
    seed: Seed = 1,
    workers: Workers = None,
    folder: Folder = None,
    json: Json = False,
) -> None:
    """Play every built-in opponent, and measure what each layer adds."""
    from theread.bot.measure import measure as measured
    from theread.bot.settings import SHIPPED

    with wrong_call():
        bots = _load_bots(game, folder)
    with showing_progress(context) as progress:
        found = {
            key: measured(each, folder or SHIPPED, deals, seed, progress, responses, worker_count(workers))
            for key, each in bots.items()
        }
    if json:
        print(dumps(found, indent=1))
        return
    for key, results in found.items():
        rows = [(r["against"], r["group"], r["seats"], r["deals"], _win_rate(r)) for r in results["matches"]]
        print_table((key, "Group", "Seats", "Deals", "Result"), rows, 2)
        print_table(
            ("Layer", "Against", "Gain"), [(r["layer"], r["against"], _win_rate(r)) for r in results["gains"]], 2
        )
        if responses:
            say(f"A best response wins {_win_rate(results['exploit'])}.")


def _seated(context: typer.Context, whole: "Bot", name: str) -> "Opponent":
    from theread.bot.opponents import named_opponent
    from theread.bot.stored_matches import stored_clone
    from theread.hands.people import find_player

    if not name.lower().startswith("clone:"):
        opponent = named_opponent(whole, name)
        for warning in opponent.warnings:
            complain(warning)
        return opponent
    db = database(context)
    opponent, fitted = stored_clone(db, whole.game, find_player(db, name[6:]))
    if not fitted:
        complain("no fit has this player's own habits, so the clone plays as their pool. See `theread fit`.")
    return opponent


@contextmanager
def _stop_on_interrupt() -> Iterator[Event]:
    """The first Ctrl-C only asks for a stop. A second interrupts as usual, in case a user's class hangs."""
    stop = Event()

    def ask(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, ask)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)


def _print_match(found: dict[str, Any]) -> None:
    played = f"{count(found['deals'], 'deal')} of {found['seats']} hands each"
    say(f"{found['player']} against {found['against']}: {_win_rate(found)}, over {played}.")
    if found["bot"]:
        layers = ", ".join(found["layers"]) or "none"
        say(f"Layers: {layers}. Errors: {found['errors']}. {_fallbacks(found['fallbacks'])}")
        say(f"Thinking: {found['think_seconds']:.2f} s, and at most {1000 * found['slowest_seconds']:.1f} ms at once.")


def _load_bots(game: str | None, folder: Path | None) -> dict[str, "Bot"]:
    from theread.bot.settings import LIMITS, SHIPPED, game_key
    from theread.bot.versions import load_bot

    bots = {key: load_bot(key, folder or SHIPPED) for key in (LIMITS if game is None else [game_key(game)])}
    for each in bots.values():
        for warning in each.warnings:
            complain(warning)
    return bots


def _without(whole: "Bot", layers: list[str] | None) -> "Bot":
    from theread.bot.settings import LAYERS

    if not (off := {layer.lower() for layer in layers or ()}) <= set(LAYERS):
        raise ValueError(f"--without takes one of: {', '.join(LAYERS)}")
    return whole.only(set(whole.layers) - off)


def _win_rate(row: dict[str, Any]) -> str:
    hands = f", or {row['bb_per_100']:+.0f} bb/100" if "bb_per_100" in row else ""
    return f"{row['bb_per_deal']:+.2f} bb a deal (95%: {row['low']:+.2f} to {row['high']:+.2f}){hands}"


def _fallbacks(counts: dict[str, int]) -> str:
    return f"Fall-backs: {', '.join(f'{layer} {times:,}' for layer, times in counts.items()) or 'none'}."
