"""What commands share: their options, the filters, the database, and the answer to a wrong call."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from theread.cli.output import complain, showing_progress

if TYPE_CHECKING:
    from sqlalchemy import Engine

Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Workers = Annotated[
    int | None, typer.Option(min=1, max=60, metavar="N", help="Processes that compute. [default: one a core, up to 8]")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Compute on this Dask cluster instead. Needs the cluster extra.")
]
ModelName = Literal["learned", "classic"]
# Each filter has a type, a name for its value in the help, and its help.
_FILTERS: dict[str, tuple[Any, str, str]] = {
    "player": (str, "NAME", "Whose seat the other filters are about. [default: the hero]"),
    "opponent": (str, "NAME", "Hands in which this player was dealt in."),
    "site": (str, "SITE", "Such as PokerStars."),
    "game": (str, "GAME", "Such as holdem or omaha."),
    "stake": (str, "STAKE", 'Such as "NL 0.05/0.10 USD".'),
    "money": (str, "MONEY", "A currency such as USD, or a site's chips."),
    "since": (str, "YYYY-MM-DD", "From this day, by the times that `hands` lists."),
    "until": (str, "YYYY-MM-DD", "To the end of this day."),
    "table_size": (int, "N", "Chairs at the table."),
    "pot_type": (str, "TYPE", "walk, limped, raised, 3-bet, 4-bet+ or bomb pot."),
    "min_pot": (float, "BB", "The smallest pot, in big blinds."),
    "max_pot": (float, "BB", "The largest pot."),
    "tag": (str, "TAG", "Hands that you gave this tag."),
    "position": (str, "SEAT", "Such as BTN."),
    "min_stack": (float, "BB", "The shortest starting stack, in big blinds."),
    "max_stack": (float, "BB", "The deepest starting stack."),
    "cards": (str, "RANGE", "Hole cards, such as TT+,AKs or AhKh."),
    "chance": (str, "STATISTIC", "The seat had the chance of it; such as three_bet."),
    "took": (str, "STATISTIC", "The seat took that chance."),
    "showdown": (bool, "", "The seat reached a showdown, or did not."),
    "all_in": (bool, "", "The seat's result differs from its all-in EV, or does not."),
    "tournament": (bool, "", "Only tournament hands, or only cash games."),
}


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("theread"))
        raise typer.Exit


def before_the_command(
    db: Annotated[
        str | None,
        typer.Option(
            envvar="THEREAD_DB", metavar="PATH|URL", help="The database. [default: a file in your data folder]"
        ),
    ] = None,
    progress_file: Annotated[Path | None, typer.Option(hidden=True)] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """The Read: what did this opponent hold, and how sure can I be?"""


def database(context: typer.Context, target: str | None = None, create: bool = False, quiet: bool = False) -> "Engine":
    """Open the database, finish any interrupted rebuild, and close it when the command ends.

    Only a command that can store something in an empty database may ``create`` one. One that seldom needs any is
    ``quiet`` about its absence.
    """
    from theread.hands.opening import open_current
    from theread.store.database import unheard

    with showing_progress(context) as progress:
        db = open_current(target or context.find_root().params["db"], create, progress, unheard if quiet else complain)
    context.call_on_close(db.dispose)
    return db


def filtered(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the filter options in place of its first two parameters, the database and the Filters.

    A later parameter named ``context`` is given Typer's, and one that is named as a filter takes that filter's place.
    """
    keyword = inspect.Parameter.KEYWORD_ONLY
    wanted = inspect.signature(command).parameters
    own = [parameter.replace(kind=keyword) for name, parameter in wanted.items() if name != "context"][2:]

    @functools.wraps(command, assigned=("__name__", "__doc__"))
    def run(context: typer.Context, **given: Any) -> None:
        from theread.hands.filters import named_filters

        db = database(context)
        with wrong_call():
            filters = named_filters(db, **{name: given.pop(name) for name in _FILTERS if name not in wanted})
        command(db, filters, **given, **({"context": context} if "context" in wanted else {}))

    return _with_filters(run, [inspect.Parameter("context", keyword, annotation=typer.Context), *own])


def other_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the filter options that it has not named itself. Its last parameter collects them."""
    return _with_filters(command, list(inspect.signature(command).parameters.values())[:-1])


def _with_filters(run: Callable[..., None], own: list[inspect.Parameter]) -> Callable[..., None]:
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(
            name, keyword, default=None, annotation=Annotated[kind | None, typer.Option(metavar=metavar, help=text)]
        )
        for name, (kind, metavar, text) in _FILTERS.items()
        if name not in (parameter.name for parameter in own)
    ]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return run


@contextmanager
def wrong_call() -> Iterator[None]:
    """Treat a ValueError inside as the user's mistake: say it, and exit with 2."""
    try:
        yield
    except ValueError as error:
        complain(str(error))
        raise typer.Exit(2) from None


def require_learn_extra(job: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        complain(f"{job} needs the learn extra: pip install 'theread[learn]'")
        raise typer.Exit(2)


def worker_count(asked: int | None) -> int:
    from theread.store.workers import default_workers

    return asked or default_workers()
