"""The transformer's commands."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from theread.cli.options import Json, database, require_learn_extra, wrong_call
from theread.cli.output import NO_DATA, complain, count, print_json, print_table, say, showing_progress

if TYPE_CHECKING:
    from theread.poker.hand import Hand

beliefs = typer.Typer(no_args_is_help=True, help="Train a transformer on hands, and probe it for beliefs.")

Source = StrEnum("Source", "simulator database both")
SizeName = StrEnum("SizeName", "tiny small medium gpt2")


@beliefs.command()
def train(
    context: typer.Context,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="[default: beliefs, in your data folder]")] = None,
    source: Annotated[Source, typer.Option("--from", case_sensitive=False)] = Source.simulator,
    hands: Annotated[
        list[int] | None,
        typer.Option(
            min=100, max=20_000_000, metavar="N", help="Repeat for more sizes. [default: 100,000, 250,000, 430,000]"
        ),
    ] = None,
    size: Annotated[SizeName, typer.Option(case_sensitive=False)] = SizeName.small,
    passes: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Over the hands.")] = 1,
    seed: Annotated[int, typer.Option(min=0, metavar="N")] = 0,
    as_json: Json = False,
) -> None:
    """Train on the next token of hands seen from one seat. Run it again to resume."""
    require_learn_extra("training", "torch")
    from theread.beliefs import training
    from theread.beliefs.corpus import RunSettings, prepare_run
    from theread.beliefs.model import SIZES
    from theread.store.database import data_folder

    folder, sizes = out or data_folder() / "beliefs", tuple(sorted(set(hands or (100_000, 250_000, 430_000))))
    settings = RunSettings(SIZES[size], sizes, source != "database", source != "simulator", passes, seed=seed)
    stored = _stored(context) if settings.database else iter(())
    with wrong_call(), showing_progress(context) as progress:
        corpus = prepare_run(folder, settings, stored, progress)
        losses = training.train(corpus, settings, folder, progress)
    last = losses[-max(len(losses) // 20, 1) :]
    loss = sum(last) / len(last)
    if as_json:
        print_json(
            {"folder": folder, "hands": corpus.hands, "steps": len(losses), "first_loss": losses[0], "loss": loss}
        )
    else:
        say(f"Trained on {count(corpus.hands, 'hand')}; the loss fell from {losses[0]:.2f} to {loss:.2f} nats a token.")
        say(f"The checkpoints are in {folder}. Give that to `theread beliefs probe --checkpoint`.")


@beliefs.command()
def probe(
    context: typer.Context,
    path: Annotated[Path | None, typer.Argument(exists=True, help="Hand histories to score as well.")] = None,
    stored: Annotated[bool, typer.Option("--stored", help="Score the database's hands as well.")] = False,
    checkpoint: Annotated[
        Path | None, typer.Option(exists=True, metavar="PATH", help="A file, or a run's folder. [default: as shipped]")
    ] = None,
    every_size: Annotated[bool, typer.Option("--every-size", help="Not only the one trained on most hands.")] = False,
    decisions: Annotated[
        int, typer.Option(min=300, max=100_000, metavar="N", help="Preflop, and as many postflop, from each source.")
    ] = 4000,
    seeds: Annotated[int, typer.Option(min=1, max=50, metavar="N")] = 3,
    save: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write results, probes and maps here.")] = None,
    as_json: Json = False,
) -> None:
    """Fit probes at every layer, beside their controls. Trains no transformer."""
    if save:
        require_learn_extra("--save", "sklearn", "umap")
    from theread.beliefs.model import SHIPPED, load_checkpoints
    from theread.beliefs.study import gather_examples, run_study, save_study

    refused: list[str] = []
    with wrong_call():
        if path and stored:
            raise ValueError("give a path or --stored, not both")
        models = load_checkpoints(checkpoint or SHIPPED)[0 if every_size else -1 :]
    if save:
        save.mkdir(parents=True, exist_ok=True)
    recorded = (
        (path.resolve().name, _read(path, refused)) if path else ("database", _stored(context)) if stored else None
    )
    with wrong_call(), showing_progress(context) as progress:
        sources = gather_examples(models, recorded, decisions, progress)
        results = run_study(models, sources, seeds, progress)
        if save:
            save_study(save, results, models, sources, progress)
    if as_json:
        print_json(results)
    else:
        _print_results(results)
    if refused:
        raise typer.Exit(1)


def _stored(context: typer.Context) -> Iterator["Hand"]:
    from theread.hands.export import filtered_hands
    from theread.hands.filters import Filters

    return filtered_hands(database(context), Filters())


def _read(path: Path, refused: list[str]) -> Iterator["Hand"]:
    from theread.beliefs.examples import distinct_hands
    from theread.importers.entries import Refusal

    for hand in distinct_hands(path):
        if isinstance(hand, Refusal):
            refused.append(hand.file)
            complain(f"{hand.file}, line {hand.line}: {hand.reason}")
        else:
            yield hand


def _print_results(results: dict[str, Any]) -> None:
    from theread.beliefs.report import beside_controls, guesses, largest, spelled

    model = results["model"]
    say(f"{model['layers']} layers, {model['width']} wide, trained on {count(model['hands'], 'hand')}.")
    seeds = count(results["seeds"], "seed")
    say(f"Each probe is at its best layer, over {seeds}, with a 95% interval over hands. The controls are linear.")
    for source, decisions in results["decisions"].items():
        table = beside_controls(results, source).fillna(NO_DATA)
        say()
        say(f"{source}: {count(decisions, 'decision')}")
        print_table(list(table.columns), table.to_numpy().tolist(), left=2)
        if len(read := largest(results, guesses(results, source=source))):
            say()
            say("The opponent's cards, in bits, with no probe")
            cells = {street: found.to_dict("records") for street, found in read.groupby("street", sort=False)}
            lines = [(street, *map(spelled, found), f"{found[0]['n']:,}") for street, found in cells.items()]
            print_table(("Street", *read["reader"].unique(), "Scored"), lines)
    if pushed := [row for row in results["steering"] if row["shift"] == 0.3]:
        say()
        say("The change in the chance of a fold, with the activations moved by 0.3 of equity")
        rows = [(row["source"], row["direction"], row["layer"], spelled(row), row["n"]) for row in pushed]
        print_table(("Hands", "Direction", "Layer", "Change", "Decisions"), rows, left=2)
