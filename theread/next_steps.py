"""What the hero could look at next, going by their hands and by what has been done with them so far."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

from sqlalchemy import Engine

from theread.grading.grades import count_valued
from theread.grading.samples import played_sample
from theread.hands.filters import Filters, Selection, subjects
from theread.hands.fits import fit_status
from theread.hands.listing import NEWEST_FIRST, seat_rows
from theread.hands.tables import among
from theread.leaks.habits import find_habits
from theread.tournaments.stored import tournaments

MOST_STEPS = 4
RECENT_HANDS = 500
LEAST_LOSS = 10  # A smaller loss, in big blinds, is not worth a look.
FEWEST_TOGETHER = 30  # A report on someone met in fewer hands would say nothing.


class NextStep(NamedTuple):
    kind: Literal["fit", "leaks", "mistakes", "hand", "player", "pool", "tournaments"]
    title: str
    why: str
    subject: str = ""  # This is the id of the hand or the player.


def next_steps(db: Engine, leaks: Sequence[NextStep] | None = None) -> list[NextStep]:
    """A fit comes first, since it puts earlier grades out of date. A caller may keep `leak_steps`, which is slow."""
    steps = chain(_fit(db), leak_steps(db) if leaks is None else leaks, _open_results(db), _recent(db))
    return list(islice(steps, MOST_STEPS))


def _fit(db: Engine) -> Iterator[NextStep]:
    if due := fit_status(db).due:
        yield NextStep("fit", "Teach The Read your opponents", f"{due} Do this before grading.")


def leak_steps(db: Engine) -> Iterator[NextStep]:
    sample = played_sample(db, Filters())
    if sample is None or not sample.available or sample.only_shown:
        return
    graded = f"{sample.hands:,} graded hands"
    if 2 * sample.hands < min(count_valued(db), sample.available):  # Most graded hands are outside the fair sample.
        why = f"Habits come from a fair sample of your {sample.available:,} hands, and much of that is not graded yet."
        yield NextStep("leaks", "Grade more of your hands", why)
    elif not sample.hands:
        yield NextStep("leaks", "Find your leaks", f"None of your {sample.available:,} hands is graded yet.")
    elif established := [each for each in find_habits(sample.decisions, sample.hands) if each.established]:
        top = established[0]
        cost = f"{top.cost:.2f} bb/100 (95%: {top.low:.2f} to {top.high:.2f})"
        yield NextStep("leaks", top.title, f"This is your costliest established habit, at {cost} over {graded}.")
    else:
        yield NextStep("mistakes", "Go through your mistakes", f"No habit is established yet in your {graded}.")


def _open_results(db: Engine) -> Iterator[NextStep]:
    if unknown := sum(event.profit is None for event in tournaments(db)):
        why = f"Your profit and ROI leave out {unknown:,} whose buy-in or prize is not known."
        yield NextStep("tournaments", "Complete your tournaments", why)


def _recent(db: Engine) -> Iterator[NextStep]:
    with db.connect() as connection:
        selection = Selection(connection, Filters())
        tables = selection.tables
        latest = tables.rows(f"""
            SELECT if(settled, net / big_blind, 0), ref, seat FROM {selection.theirs}
            ORDER BY {NEWEST_FIRST} LIMIT {RECENT_HANDS}
        """)
        if not latest:
            return
        net, ref, seat = min(latest, key=lambda row: row[0])
        [worst] = seat_rows(connection, [(ref, seat)])
        met = tables.rows(f"""
            SELECT player, count(DISTINCT ref) AS together FROM {tables.seats}
            WHERE {among("ref", (row[1] for row in latest))} AND NOT ({among("player", selection.focus)})
            GROUP BY player HAVING together >= {FEWEST_TOGETHER} ORDER BY together DESC, player LIMIT 1
        """)
    lately = f"your last {len(latest):,} hands"
    if net <= -LEAST_LOSS:
        why = f"You lost {-net:,.0f} big blinds in one hand, the most in {lately}."
        yield NextStep("hand", "Replay your biggest recent loss", why, worst["id"])
    for player, together in met:
        who = next(each for each in subjects(db, player) if each.id == player)
        if who.pool:
            why = f"Anonymous players sat in {together:,} of {lately}, so study how they play as a whole."
            yield NextStep("pool", "See where the pool strays", why)
        else:
            why = f"They sat in {together:,} of {lately}, and no one sat in more."
            yield NextStep("player", f"Read the report on {who.name}", why, str(player))
