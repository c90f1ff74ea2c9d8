"""The groups of bets by size that players are shown."""

from theread.poker.view import Decision

SMALL_BET, LARGE_BET, _OVERBET = 0.45, 0.85, 1.1  # shares of the pot
FIRST_BETS = ("small", "medium", "pot", "overbet")
SIZES = (*FIRST_BETS, "raise")
ALL_SIZES = "all"  # These are the bets that are not raises.
SIZE_LABELS = {
    ALL_SIZES: "All bets",
    "small": "Under 45% pot",
    "medium": "45-85% pot",
    "pot": "85-110% pot",
    "overbet": "Overbet",
    "raise": "Raise",
}


def size_group(bet: Decision) -> str:
    """Give the one of SIZES for a bet or raise after the flop. No more of it counts than anyone can call."""
    if bet.spot.raises:
        return "raise"
    size = bet._replace(amount=min(bet.amount, bet.spot.effective_stack)).size
    return FIRST_BETS[size_place(size)]


def size_place(size: float) -> int:
    """Give the place in FIRST_BETS of a bet that is this share of the pot."""
    return 0 if size < SMALL_BET else 1 if size <= LARGE_BET else 2 if size <= _OVERBET else 3
