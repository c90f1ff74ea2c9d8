"""What a site's importer hands to `builder.build`: the hand's lines translated, with nothing worked out.

A step is a plain tuple ``(offset, verb, label, amount, cards)``, in the order of the file. ``offset`` counts lines
below the hand's first, ``label`` is a key of `Transcript.players`, and cards are in the standard spelling ("AhKd").

Forced bets, wherever they stand among the steps:
    small-blind, big-blind   The builder finds the real ones. Another big blind is a live post, another small one dead.
    ante                     A big-blind ante if only one player pays it. A bomb pot is antes and then a board.
    table-ante, dead-blind, post, straddle      As in `hand.Kind`.
    blinds                   A late arrival's two blinds in one sum: the big blind is live and the rest dead.
    straddle-to              A straddle given as the player's total.
Betting:
    fold                     Allowed out of turn.
    leave                    A fold if the player still has cards and chips; otherwise nothing.
    check
    call                     The amount added. It must be what the player owes.
    bet                      The amount added, by a bet, a raise or an all-in that may be only a call.
    to                       The player's total on this street after a bet, a raise or a call.
Cards:
    board                    No label. ``amount`` is which board (0 is the first) and ``cards`` the whole of it so far.
                             It may skip streets, or repeat what is known.
    dealt                    The player is dealt in. With cards, they are the hero's.
    holds                    Cards that the file reveals and the table did not see.
    show, muck               With whatever cards are given, if any.
Money:
    return                   An uncalled bet. Where the file has none, the builder works them out.
    win                      Taken from the pot, after rake. A player's wins add up.
    cash-out                 Received in place of the player's share of the pot, which is given as a win if stated.
    side                     Received (or, if negative, paid) outside the pot.

A player with no step, or none but leave, muck and side, was not dealt in. The builder refuses a hand that stops before
its payouts; to notice a cut in or after them is the importer's part (raise ``LineError(CUT_OFF, offset)``).
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from theread.importers.entries import LineError
from theread.poker.games import Limit

CUT_OFF = "the hand is cut off before its end"

Step = tuple[int, str, str, int, str]


class Player(NamedTuple):
    name: str
    stack: int | None
    number: int  # the chair; chairs are numbered clockwise
    anonymous: bool = False  # ignored for the hero
    account: str = ""


@dataclass(slots=True)
class Transcript:
    """Amounts are in the units of `money`. From `site` on, the fields go into the `Hand` as they are."""

    game: str = "holdem"
    limit: Limit = Limit.NO
    small_blind: int = 0  # 0: as posted
    big_blind: int = 0  # 0: as posted. In fixed-limit this is the small bet.
    big_bet: int = 0  # fixed-limit only; 0: two big blinds
    button: int | None = None  # a chair, which may be empty; None: as the blinds tell
    players: dict[str, Player] = field(default_factory=dict)  # by the label that the steps use
    steps: list[Step] = field(default_factory=list)
    hero: str | None = None  # a label, if no "dealt" step tells it
    rake: int | None = None  # with all fees that came out of the pot; None: what is left over, if that is plausible
    fee_allowance: int = 0  # how far an unstated rake may go beyond the usual share of the pot
    total: int | None = None  # the pot before rake, if stated; it may count uncalled bets
    added: int = 0  # by the house
    uncalled_in_wins: bool | None = None  # whether wins hold the uncalled bets that no step returns; None: either
    unmarked_board: str = ""  # the final board of a file with no street lines, dealt as each round closes
    cap: int = 0  # the most that a player can put in a hand, at a cap table
    free_sizes: bool = False  # the table does not keep to the limit's least and greatest raise
    site: str = ""
    number: str = ""
    key: str = ""
    played_at: str = ""
    currency: str = ""
    table: str = ""
    table_size: int = 0
    tournament: str = ""
    details: dict[str, Any] = field(default_factory=dict)

    def seat(self, offset: int, label: str, player: Player) -> None:
        if label in self.players:
            raise LineError(f"{label!r:.60} has two seats", offset)
        if len(self.players) > 20:
            raise LineError("the table has too many seats", offset)
        self.players[label] = player
