"""Who was dealt in, in what order, and what each was made to put in."""

from collections.abc import Iterator

from theread.importers.entries import LineError
from theread.importers.transcript import CUT_OFF, Step, Transcript
from theread.poker.hand import POSTS, Kind

FORCED = POSTS | {"blinds", "straddle-to"}
Post = tuple[Kind, int, int]  # with the seat and the amount

_NO_PART = frozenset({"board", "leave", "muck", "side"})
_RANKS = {"ante": 0, "table-ante": 0, "small-blind": 1, "big-blind": 2, "straddle": 3, "post": 4, "dead-blind": 5}


def orders(transcript: Transcript, forced: list[Step]) -> Iterator[list[str]]:
    """The labels from the button's left: by the stated button, then by the blinds, since sites misplace dead ones."""
    players = transcript.players
    dealt = {step[2] for step in transcript.steps if step[1] not in _NO_PART}
    if not dealt <= players.keys():
        offset, _, label, _, _ = next(s for s in transcript.steps if s[2] in dealt and s[2] not in players)
        raise LineError(f"{label!r:.60} has no seat at the table", offset)
    if len(dealt) < 2:
        paid = any(step[1] == "win" for step in transcript.steps)
        raise LineError("fewer than two players take part in the hand" if paid else CUT_OFF)
    chairs = {players[label].number: label for label in dealt}
    if len(chairs) < len(dealt):
        raise LineError("two players have the same seat")
    numbers = sorted(chairs)
    labels = [chairs[number] for number in numbers]
    stated = None
    if (button := transcript.button) is not None:
        stated = sum([number <= button for number in numbers]) % len(labels)
        yield labels[stated:] + labels[:stated]
    small, big = ([labels.index(s[2]) for s in forced if s[1] == verb] for verb in ("small-blind", "big-blind"))
    blinds = (big + [1 - seat for seat in small]) if len(labels) == 2 else small + big
    if blinds and blinds[0] != stated:
        yield labels[blinds[0] :] + labels[: blinds[0]]
    elif stated is None:
        raise LineError("the hand has neither a button nor blinds, so the order of play is unknown")


def posts(forced: list[Step], seats: dict[str, int], big_blind: int) -> list[Post]:
    """The forced bets in the order of `_RANKS`, each under its true name."""
    small, big = _real_blinds(forced, seats)
    result: list[Post] = []
    for step in forced:
        _, verb, label, amount, _ = step
        seat = seats[label]
        if verb == "blinds" or (verb == "big-blind" and step is not big):
            live = min(amount, big_blind) if verb == "blinds" else amount
            result += [("post", seat, live), ("dead-blind", seat, amount - live)]
        elif verb == "small-blind" and step is not small:
            result.append(("dead-blind", seat, amount))
        elif verb == "straddle-to":
            live = sum(post[2] for post in result if post[1] == seat and 0 < _RANKS[post[0]] < 5)
            if amount <= live:
                raise LineError("the straddle is no more than the player has already put in", step[0])
            result.append(("straddle", seat, amount - live))
        else:
            result.append((verb, seat, amount))  # type: ignore[arg-type]
    result = [post for post in result if post[2]]
    if len(result) == 2 and result[0][0] == "small-blind" and result[1][0] == "big-blind":
        return result
    if len(antes := [post for post in result if post[0] == "ante"]) == 1:
        result[result.index(antes[0])] = ("table-ante", *antes[0][1:])
    return sorted(result, key=lambda post: (_RANKS[post[0]], 0 if post[0] == "straddle" else post[1]))


def _real_blinds(forced: list[Step], seats: dict[str, int]) -> tuple[Step | None, Step | None]:
    """Sites use the same words for the blinds and for what a late arrival pays to be dealt in."""
    small = big = None
    bigs = [step for step in forced if step[1] == "big-blind"]
    for step in forced:
        if step[1] == "big-blind":
            big = big or step
        elif step[1] == "small-blind" and not small:
            left = (seats[step[2]] + 1) % len(seats)
            if not big or any(seats[other[2]] == left for other in bigs):
                small = step
    if len(bigs) > 1:
        start = seats[small[2]] + 1 if small else 0
        big = min(bigs, key=lambda step: (seats[step[2]] - start) % len(seats))
    return small, big
