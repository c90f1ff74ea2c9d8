"""Holding the results that a PHH hand states against those that its actions give."""

from functools import lru_cache
from math import inf
from typing import Any

from theread.importers.phh_fields import FieldError, Fields, amount, each, one, stack
from theread.importers.phh_play import Play
from theread.importers.phh_setup import Setup
from theread.poker import money

LOST_POSTS = 4  # big blinds
LARGEST_DROP = 3  # big blinds that the house may take on top of a tenth of the pot


def results(fields: Fields, setup: Setup, play: Play) -> tuple[list[int | None], int | None]:
    """What each seat won after rake, and the rake if the hand tells it."""
    pot = sum(play.paid) + setup.added
    if "_won" in fields:
        return _as_the_site_paid(fields, play, pot)
    won = _by_stacks(fields, setup, play, pot) if "finishing_stacks" in fields else None
    if "winnings" in fields and (stated := _by_winnings(fields, setup, play, pot)):
        if won is not None and won != stated and sum(won) != pot:  # stacks may leave the rake out
            raise FieldError("winnings", "winnings and finishing_stacks disagree")
        won = stated
    return (play.won, None) if won is None else (list(won), pot - sum(won))


def _by_stacks(fields: Fields, setup: Setup, play: Play, pot: int) -> list[int] | None:
    finals = each(fields, "finishing_stacks", _share, len(play.paid))
    won = [
        end - start + paid
        for start, end, paid in zip(setup.stacks, finals, play.paid, strict=True)
        if start is not None and end is not None
    ]
    if len(won) < len(finals) or (None in play.won and not any(won)):  # or the stacks when the record stopped
        return None
    return _checked("finishing_stacks", won, setup, play, pot)


def _by_winnings(fields: Fields, setup: Setup, play: Play, pot: int) -> list[int] | None:
    stated = [share or 0 for share in each(fields, "winnings", _share, len(play.paid))]
    if not any(stated):
        return None
    if (surplus := sum(stated) - pot) >= len(stated):
        # Some sites count an uncalled bet or blind as won.
        less = [share - back if share >= back else share for share, back in zip(stated, play.refunds, strict=True)]
        small = surplus <= LOST_POSTS * setup.big_blind
        if sum(less) == pot or (sum(less) < pot and (not small or max(play.refunds) < setup.big_blind)):
            stated = less
        # PHH has no dead blinds, so a converted log may pay its winner a little that no one is seen to put in.
        elif small and "venue" in fields and list(map(bool, stated)) == list(map(bool, play.won)):
            return None
    return _checked("winnings", stated, setup, play, pot)


@lru_cache(maxsize=2**16, typed=True)
def _share(value: Any) -> int | None:
    """A program that splits a pot in three may write 33.333333."""
    return stack(round(value, 4) if type(value) is float and value != inf else value)


def _checked(name: str, stated: list[int], setup: Setup, play: Play, pot: int) -> list[int]:
    """The stated results, if no more than rake and odd chips sets them apart from the computed ones."""
    if stated == play.won:
        return stated
    if not play.over:
        raise FieldError(name, f"{name} gives a result, but the actions stop before the betting is over")
    if abs(pot - sum(stated)) < len(stated):  # the shares were rounded
        stated[stated.index(max(stated))] += pot - sum(stated)
    rake = pot - sum(stated)
    split = sum(share != 0 for share in play.won) > 1
    odd_chip = min([setup.min_bet, *(post.amount for post in setup.posts if post.amount)]) if split else 0
    for seat, (share, due) in enumerate(zip(stated, play.won, strict=True)):
        if due is None:
            fits = share >= 0
        else:
            fits = max(due - max(rake, 0) - odd_chip, due // 2) <= share <= (due + odd_chip if due else 0)
        if not fits:
            found = f"{name} has player {seat + 1} take {money.spell(share)} from the pot"
            raise FieldError(name, found if due is None else f"{found}, but the actions give {money.spell(due)}")
    if not 0 <= rake <= min(pot // 2, pot // 10 + LARGEST_DROP * setup.big_blind):
        raise FieldError(name, f"{name} pays out {money.spell(pot - rake)} from a pot of {money.spell(pot)}")
    return stated


def _as_the_site_paid(fields: Fields, play: Play, pot: int) -> tuple[list[int | None], int | None]:
    """`_won` holds payouts that the rules alone do not give, as after a cash-out. They must still add up."""
    won = each(fields, "_won", lambda value: None if value == "?" else amount(value), len(play.paid))
    rake = one(fields, "_rake", amount) if "_rake" in fields else None
    total = sum(share or 0 for share in won) + (rake or 0)
    if total > pot or (total < pot and rake is not None and None not in won):
        raise FieldError("_won", f"_won and _rake come to {money.spell(total)}, and the pot is {money.spell(pot)}")
    return won, rake
