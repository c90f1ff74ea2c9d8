"""The two records that a decision is made on: a player's settings and weights, and the working for one decision."""

from typing import Annotated

from theread.bot.settings import DIALS, LAYERS, TUNED_KINDS
from theread.engine.arrays import Floats, Ints, Record, Weights

FOLD, CALL, ALL_IN, ACTIONS = 0, 1, 6, 7  # The four sizes come between the call and all in.
ILLEGAL = -2.0
FEATURES, INPUTS = 72, 80  # The correction's inputs are the features, and then the scores that it corrects.
AGGRESSION = 70  # In both games this feature is the share of the rival's moves that were raises.
OUTPUTS = 8  # The actions are padded to suit vector instructions.
WIDE, NARROW, SMALL, MEMBERS = 128, 64, 32, 5
RULES, Q_NET, CORRECTION, MIXING = range(len(LAYERS))
TRAINED = {"q-net": ("first", "second", "third", "wildest"), "correction": ("ridge", "hidden", "heads")}


class Strategy(Record):
    """How one player decides. A scripted opponent has a style and nothing else."""

    styled: int
    style: Annotated[Weights, "f8", 12]
    on: Annotated[Ints, "i8", len(LAYERS)]
    dials: Annotated[Weights, "f8", (len(TUNED_KINDS), len(DIALS))]  # Only Short Deck PLO5 has these.
    sizes: Annotated[Weights, "f8", 4]
    residual: int  # The Q-net gives what to add to the rules' scores, and not the whole of a value.

    # These are `params.json`'s own settings, under their own names.
    moves_to_class: float
    maniac_raises: float
    nit_folds: float
    station_folds: float
    station_raises: float
    fade: float
    shove_pots: float

    # A matrix is [input, output], and its last row holds the biases.
    first: Annotated[Floats, "f4", (FEATURES + 1, WIDE)]
    second: Annotated[Floats, "f4", (WIDE + 1, NARROW)]
    third: Annotated[Floats, "f4", (NARROW + 1, OUTPUTS)]
    wildest: Annotated[Floats, "f4", 1]  # No opponent in the Q-net's training raised more often than this.
    ridge: Annotated[Floats, "f4", (INPUTS + 1, OUTPUTS)]
    hidden: Annotated[Floats, "f4", (INPUTS + 1, MEMBERS * SMALL)]  # The five networks stand side by side.
    heads: Annotated[Floats, "f4", (MEMBERS * SMALL + 1, OUTPUTS)]  # This takes the mean of their outputs.


class Working(Record):
    """All that was worked out for a decision. Scores are shares of `pot`."""

    # The rules layer fills these.
    pot: float  # The actor could win this much by calling.
    rival: int
    kind: int  # This and the next three are the rival's. `state.profile` explains them.
    seen: float
    aggression: float
    folding: float
    amounts: Annotated[Weights, "f8", ACTIONS]
    rules: Annotated[Weights, "f8", ACTIONS]
    usual: Annotated[Weights, "f8", ACTIONS]  # Among equal scores, mixing takes each action in this proportion.
    q_weight: float
    correction_weight: float
    temperature: float
    inputs: Annotated[Floats, "f4", INPUTS]

    choice: int
    ran: Annotated[Ints, "i8", len(LAYERS)]
    failed: Annotated[Ints, "i8", len(LAYERS)]
    trust: float  # The networks count for less against a rival who is wilder than any that they trained on.
    scores: Annotated[Weights, "f8", ACTIONS]
    probabilities: Annotated[Weights, "f8", ACTIONS]
    wide: Annotated[Floats, "f4", WIDE]
    narrow: Annotated[Floats, "f4", NARROW]
    q: Annotated[Floats, "f4", OUTPUTS]
    hidden: Annotated[Floats, "f4", MEMBERS * SMALL]
    ridge: Annotated[Floats, "f4", OUTPUTS]
    correction: Annotated[Floats, "f4", OUTPUTS]
