"""What 888's "collected" lines mean, since it states neither the rake nor the uncalled bets."""

from theread.importers.builder import build
from theread.importers.entries import LineError
from theread.importers.transcript import CUT_OFF, Transcript
from theread.poker.hand import Hand


def build_hand(transcript: Transcript, unshown: bool) -> Hand:
    """`unshown` is whether the file says that the winner "did not show"."""
    if not transcript.big_blind:
        _match_antes(transcript)
    hand = _build(transcript, unshown)
    if hand.showdown and hand.rake and sum(step[1] == "win" for step in transcript.steps) < _pots(hand):
        raise LineError(CUT_OFF, transcript.steps[-1][0])  # or else a small side pot would pass for rake
    return hand


def _pots(hand: Hand) -> int:
    stakes = {index: seat.paid for index, seat in enumerate(hand.seats)}
    for kind, seat, chips, _ in hand.actions:
        if kind == "dead-blind":
            stakes[seat] -= chips
        elif kind == "fold":
            del stakes[seat]
    return len(set(stakes.values()))


def _match_antes(transcript: Transcript) -> None:
    """A BLAST ends with everyone's whole stack as the ante, and what no one can match is never collected."""
    antes = sorted(step[3] for step in transcript.steps if step[1] == "ante")
    if len(antes) > 1:
        steps = transcript.steps
        steps[:] = [(*step[:3], min(step[3], antes[-2]), "") if step[1] == "ante" else step for step in steps]


def _build(transcript: Transcript, unshown: bool) -> Hand:
    """What a player collects holds an uncalled bet only after a walk, and at times after an all-in."""
    transcript.uncalled_in_wins = False
    try:
        hand = build(transcript)
    except LineError:
        transcript.uncalled_in_wins = None
        return build(transcript)
    for index, seat in enumerate(hand.seats if hand.rake else ()):
        put_in = sum(action.amount for action in hand.actions if action.seat == index) if seat.won else 0
        if put_in > seat.paid:  # an uncalled bet so small that the rake could hide it
            if hand.showdown and any(step[1:4] == ("win", seat.name, put_in - seat.paid) for step in transcript.steps):
                transcript.uncalled_in_wins = True
                return build(transcript)
            if not hand.showdown and not unshown and put_in == seat.stack:
                transcript.uncalled_in_wins = None
                return build(transcript)
    return hand
