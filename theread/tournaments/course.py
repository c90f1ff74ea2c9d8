"""One tournament hand by hand: the player's stack, their luck when all in, and the hands that decided it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Engine, func, select

from theread.equity.all_in import all_in_nets
from theread.poker.identity import digest, hand_id
from theread.store import log
from theread.store.schema import seats, tournament_hands
from theread.tournaments.stored import GROUPED, IN_ORDER, Whose, whose

DECIDING = 3  # hands by each measure


class Step(NamedTuple):
    """One hand of the player's. Amounts are this tournament's chips, in the units of `poker.money`."""

    nth: int  # The first hand is 1.
    hand: str
    played_at: str
    big_blind: int
    stack: int
    net: int
    luck: int | None  # This is the result less the all-in EV, or None if no cards were left to come.
    cards: str
    board: str

    @property
    def swing(self) -> float:
        """Give the share of the larger stack, before or after, that changed hands: 1 to bust, and 0.5 to double."""
        return abs(self.net) / max(self.stack, self.stack + self.net, 1)


@dataclass(frozen=True, slots=True)
class Course:
    steps: list[Step]
    left_out: int  # The files do not give the stack or the result of this many hands.

    @property
    def all_ins(self) -> list[Step]:
        return [step for step in self.steps if step.luck is not None]

    @property
    def points(self) -> list[tuple[float, Step]]:
        """Place the stack as each hand began, and between them what was left after a bust and after the last hand."""
        found: list[tuple[float, Step]] = []
        for step in self.steps:
            found.append((step.nth, step))
            if (left := step.stack + step.net) <= 0 or step is self.steps[-1]:
                found.append((step.nth + 0.5, step._replace(stack=left, net=0, luck=None, cards="")))
        return found

    @property
    def luck_bb(self) -> float:
        """Each hand counts in its own big blinds."""
        return sum((step.luck or 0) / step.big_blind for step in self.steps)

    @property
    def deciding(self) -> list[Step]:
        """List the hands that moved the largest share of the stack or the most chips, in the order of play."""
        moved = [step for step in self.steps if step.net]
        by_share, by_chips = sorted(moved, key=lambda step: step.swing), sorted(moved, key=lambda step: abs(step.net))
        return sorted({*by_share[-DECIDING:], *by_chips[-DECIDING:]})

    def as_record(self) -> dict[str, Any]:
        steps = [
            {"hand": step.hand, "stack_bb": step.stack / step.big_blind, "net_bb": step.net / step.big_blind}
            | {"luck_bb": None if step.luck is None else step.luck / step.big_blind}
            for step in self.steps
        ]
        return {"course": steps, "luck_bb": self.luck_bb, "deciding": [step.hand for step in self.deciding]}


def course(db: Engine, site: str, number: str) -> Course:
    """Follow the hero, or else whoever the files were written for."""
    own, steps = tournament_hands.c, list[Step]()
    with db.connect() as connection:
        for who in (whose(connection), Whose()):
            seat = select(func.min(seats.c.seat)).where(seats.c.hand_ref == own.hand_ref, who.sits).scalar_subquery()
            query = select(own.hand_ref, seat).select_from(GROUPED).where(own.site == site, own.number == number)
            rows = connection.execute(query.order_by(*IN_ORDER))
            if places := {ref: place for ref, place in rows if place is not None}:
                break
        for page in log.pages(connection, places):
            for ref, hand in page.hands().items():
                held, identity = hand.seats[places[ref]], hand_id(hand)
                if held.stack is None or held.net is None:
                    continue
                # The seed is that of the facts, so the luck is the one that Overview counts.
                expected = all_in_nets(hand, int(digest(identity)[:15], 16)).get(places[ref])
                luck, board = None if expected is None else held.net - expected, "".join(hand.boards[:1])
                played = hand.played_at, hand.big_blind, held.stack, held.net, luck, held.cards, board
                steps.append(Step(len(steps) + 1, identity, *played))
    return Course(steps, len(places) - len(steps))
