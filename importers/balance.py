"""Holding a file's payouts against the pot: what was paid in and added is what was won and raked."""

from theread.importers.playing import Play
from theread.importers.transcript import CUT_OFF
from theread.poker import money, pots
from theread.poker.games import GAMES
from theread.poker.hand import POSTS, IllegalHandError

MOST_RAKE = 10  # percent of the pot, where a file leaves the rake unstated; sites take up to about 7


def balance(play: Play) -> tuple[list[int], int]:
    """What each seat won from the pot, and the rake."""
    transcript, table = play.transcript, play.table
    pot = table.pot
    won, unreturned = _after_returns(play)
    if pot and not any(won) and not play.cashed:
        raise IllegalHandError(CUT_OFF if transcript.rake is None else "no one is paid the pot")
    stated = transcript.total
    if stated is not None and stated != pot and stated != pot + sum(unreturned) - (sum(won) - sum(play.wins)):
        raise IllegalHandError(f"the pot is given as {money.spell(stated)}, but the bets come to {money.spell(pot)}")
    if play.cashed:
        _add_forfeit(play, won)
    readings = [won]
    if transcript.uncalled_in_wins is not False and any(unreturned):
        less = [share - back if share >= back else share for share, back in zip(won, unreturned, strict=True)]
        readings = [less] if transcript.uncalled_in_wins or less == won else [won, less]
    fitting = [shares for shares in readings if _is_rake(play, pot - sum(shares))]
    if len(fitting) > 1:
        raise IllegalHandError("the hand does not tell whether its winnings include the uncalled bet")
    if not fitting:
        rake = "" if transcript.rake is None else f" and the rake is {money.spell(transcript.rake)}"
        paid = money.spell(sum(readings[0])) + ("" if readings[0] == won else " besides the uncalled bet")
        raise IllegalHandError(f"the money does not balance: the pot is {money.spell(pot)}, {paid} is paid out{rake}")
    won = fitting[0]
    rake_taken = pot - sum(won)
    _require_rightful_winners(play, won, rake_taken)
    return won, rake_taken


def _after_returns(play: Play) -> tuple[list[int], list[int]]:
    """The stated wins, and the uncalled bets that the file does not hand back."""
    table, won = play.table, play.wins.copy()
    if play.returned == table.refunds:
        return won, [0] * len(won)
    for seat, (stated, due) in enumerate(zip(play.returned, table.refunds, strict=True)):
        if stated and stated != due:
            # Some files hand back a whole blind or ante, and take it off the winnings.
            forced = sum(action.amount for action in table.actions if action.seat == seat and action.kind in POSTS)
            if not due < stated <= due + forced:
                found = f"{money.spell(stated)} is returned to player {seat + 1}"
                raise IllegalHandError(f"{found}, but the uncalled bet is {money.spell(due)}")
            won[seat] += stated - due
    return won, [0 if stated else due for stated, due in zip(play.returned, table.refunds, strict=True)]


def _is_rake(play: Play, left: int) -> bool:
    transcript = play.transcript
    if transcript.rake is not None:
        return left == transcript.rake
    usual = 0 if transcript.tournament else play.table.pot * MOST_RAKE // 100 + money.CENT
    return 0 <= left <= usual + transcript.fee_allowance


def _add_forfeit(play: Play, won: list[int]) -> None:
    """Where the file leaves out the share that a player gave up by cashing out, it is what the others left."""
    left = play.table.pot - sum(won) - (play.transcript.rake or 0)
    if left > 0 and play.transcript.rake is not None:
        due = _due(play, [seat for seat in play.mucked if not won[seat] and seat not in play.cashed])
        claimants = [seat for seat in play.cashed if due[seat] != 0 and not won[seat]]
        if len(claimants) == 1:
            won[claimants[0]] = left


def _due(play: Play, out: list[int]) -> list[int | None]:
    return pots.settle(play.table, GAMES[play.transcript.game], play.holdings, out, 1)


def _require_rightful_winners(play: Play, won: list[int], rake: int) -> None:
    table = play.table
    for seat, share in enumerate(won):
        if share and table.folded[seat]:
            raise IllegalHandError(f"player {seat + 1} is paid {money.spell(share)} after folding")
    if table.live == 1:
        return
    holdings, unstated = play.holdings, play.transcript.rake is None  # such a rake could hide a missing payout
    dues = _due(
        play, [seat for seat, share in enumerate(won) if not share and (seat in play.mucked or "?" in holdings[seat])]
    )
    odd_chips = table.min_bet if sum(due != 0 for due in dues) > 1 else 0
    for seat, (share, due) in enumerate(zip(won, dues, strict=True)):
        if due is None:
            reach = sum(pot.amount for pot in pots.pots(table) if seat in pot.seats)
            if share > reach:
                found = f"player {seat + 1} is paid {money.spell(share)}"
                raise IllegalHandError(f"{found}, but could win only {money.spell(reach)}")
        elif not due - rake - odd_chips <= share <= (due + odd_chips if due else 0) or (due and not share and unstated):
            found = f"player {seat + 1} is paid {money.spell(share)}"
            raise IllegalHandError(f"{found}, but the cards give them {money.spell(due)} before rake")
