"""The record that holds a player's settings and weights, and the one that holds its working for a decision."""

from theread.bot.habits import KINDS
from theread.bot.records import layout
from theread.bot.scene import SEATS
from theread.bot.settings import DIALS, ENTRY_NAMES, LIMIT_NAMES
from theread.bot.starting_hands import BANDS

FOLD, CALL, ALL_IN, ACTIONS = 0, 1, 6, 7  # between the call and all in come the four sizes
ILLEGAL = -2.0
FEATURES, INPUTS = 72, 80  # the correction's inputs are the features, then the scores that it corrects
OUTPUTS = 8  # the actions, padded to suit vector instructions
WIDE, NARROW, SMALL, MEMBERS = 128, 64, 32, 5
RULES, Q_NET, CORRECTION, MIXING = range(4)
TOO_WEAK, OPEN_LIMP = 1, 2  # why the rules layer rules an action out

# A matrix is [input, output], and its last row is the bias.
SHAPES: dict[str, dict[str, tuple[int, ...]]] = {
    "q-net": {
        "first": (FEATURES + 1, WIDE),
        "second": (WIDE + 1, NARROW),
        "third": (NARROW + 1, OUTPUTS),
        "wildest": (1,),  # the highest share of bets and raises among the opponents that it trained against
    },
    "correction": {
        "ridge": (INPUTS + 1, OUTPUTS),
        "hidden": (INPUTS + 1, MEMBERS * SMALL),  # the five networks side by side
        "heads": (MEMBERS * SMALL + 1, OUTPUTS),  # and the mean of their outputs
    },
}

BRAIN = layout(
    styled="i8", style=("f8", 12),  # a hand-written opponent has a style and nothing else
    on=("i8", 4), dials=("f8", (len(KINDS), len(DIALS))), sizes=("f8", 4), **dict.fromkeys(LIMIT_NAMES, "f8"),
    order=("f8", 169), opens=("f8", 8), **dict.fromkeys(ENTRY_NAMES, "f8"),
    **{name: ("f4", shape) for shapes in SHAPES.values() for name, shape in shapes.items()},
)  # fmt: skip

MIND = layout(
    rival="i8", kind="i8", choice="i8", failed=("i8", 4), ran=("i8", 4),
    pot="f8", equity="f8", moves="f8", aggression="f8", folding="f8", trust="f8",
    amounts=("f8", ACTIONS), rules=("f8", ACTIONS), scores=("f8", ACTIONS), chances=("f8", ACTIONS),  # scores in pots
    ruled_out=("i8", ACTIONS), place="f8", calling="f8", raising="f8",  # the last three are shares of starting hands
    q=("f4", OUTPUTS), ridge=("f4", OUTPUTS), correction=("f4", OUTPUTS),
    ranges=("f8", (SEATS, BANDS)), equities=("f8", (SEATS, BANDS)), shifts=("f8", SEATS),
    inputs=("f4", INPUTS), wide=("f4", WIDE), narrow=("f4", NARROW), hidden=("f4", MEMBERS * SMALL),
)  # fmt: skip
