"""One hand as the replayer shows it: a frame for each action, and whose cards and range are in view."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from theread.equity.combos import Weights, unblocked
from theread.poker import cards
from theread.poker.games import HOLDEM
from theread.poker.hand import DECISIONS, STREETS, Hand
from theread.poker.identity import player_id
from theread.ranges.model import RangeModel, players_of
from theread.ranges.reading import Ranges, Read, read_hand
from theread.reports.hand_words import Line, lines, spell_amount
from theread.reports.table_views import TableView, final_view, table_views


@dataclass(frozen=True, slots=True)
class Frame:
    """The hand just after `line`, with `read` for the decision that comes next, if one does."""

    line: Line
    street: str
    table: TableView
    ranges: Ranges | None
    read: Read | None


def seat_of(hand: Hand, player: int | None) -> int | None:
    ids = [player_id(hand.site, seat.account or seat.name, False, hand.simulated) for seat in hand.seats]
    return ids.index(player) if player is not None and player in ids else None


def viewpoint(hand: Hand, preferred: int | None = None) -> int:
    """Whose eyes to borrow: the preferred seat, the hero, or else the busiest player whose cards are known."""
    if preferred is not None:
        return preferred
    acted = [action.seat for action in hand.actions if action.kind in DECISIONS]
    seats = hand.seats
    return max(range(len(seats)), key=lambda i: (seats[i].hero, "?" not in seats[i].cards, acted.count(i)))


def frames(hand: Hand, model: RangeModel, face_up: Collection[int], in_blinds: bool = False) -> list[Frame]:
    """The deal, each action after the forced bets, and the result, for a community-card game."""
    reads = {read.decision.step: read for read in read_hand(hand, model)}
    said = lines(hand, in_blinds)
    ranges = tuple(map(model.prior, players_of(hand))) if hand.game == HOLDEM.key else None
    found: list[Frame] = []
    for step, street, table in table_views(hand, said, face_up, in_blinds):
        line = said[step] if found else Line(None, "start", "Preflop")
        if ranges and line.kind == "board":
            live = unblocked(cards.known(line.cards))
            ranges = tuple(weights * live / (weights * live).sum() for weights in ranges)
        elif ranges and step in reads and (after := reads[step].after) is not None:
            ranges = tuple(after if seat == line.seat else weights for seat, weights in enumerate(ranges))
        found.append(Frame(line, STREETS[street], table, ranges, reads.get(step + 1)))
    ending = final_view(hand, found[-1].table, in_blinds)
    rake = f", rake {spell_amount(hand, hand.rake, in_blinds)}" if hand.rake else ""
    return [*found, replace(found[-1], line=Line(None, "end", f"Result{rake}"), table=ending)]


def range_change(played: Sequence[Frame], seat: int) -> tuple[Weights, Weights, Line | None] | None:
    """A seat's range before its latest action and now, with that action. None outside hold'em."""
    first, now = played[0].ranges, played[-1].ranges
    if first is None or now is None:
        return None
    for earlier, frame in reversed(list(pairwise(played))):
        if frame.line.seat == seat and frame.line.kind in DECISIONS and earlier.ranges:
            return earlier.ranges[seat], now[seat], frame.line
    return first[seat], now[seat], None


def board_of(played: Sequence[Frame]) -> tuple[int, ...]:
    """The first board, as far as it has been dealt."""
    return cards.known("".join(played[-1].table.boards[:1]))


def opponent_in_focus(played: Sequence[Frame], viewer: int) -> int:
    """The live opponent who acted last or, failing that, acts next; once all have folded, the last to do so."""
    seats = played[-1].table.seats
    acted = [frame.line.seat for frame in reversed(played) if frame.line.kind in DECISIONS]
    others = [seat for seat in (*acted, played[-1].table.actor, *range(len(seats))) if seat is not None]
    return min((seat for seat in others if seat != viewer), key=lambda seat: seats[seat].folded)
