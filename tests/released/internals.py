"""All that these tests need of modules that are not public. When one moves, mend this file alone."""

from importlib.resources import files

import numpy as np
import typer

from theread.beliefs import tokens
from theread.bot.advice import advise, plays
from theread.bot.seated import SeatedBot
from theread.bot.versions import load_bot
from theread.cli import app
from theread.engine.ranks import rank_table
from theread.importers import formats, sources
from theread.poker.games import HOLDEM
from theread.poker.view import decisions
from theread.ranges.learned import network
from theread.ranges.learned.holdings import holding_inputs, preflop_inputs, strength_table
from theread.ranges.learned.spots import encode

DATA_FOLDER = "theread.store.database.data_folder"
LINK_GUARD = "theread.hands.statements._require_strangers"
DASHBOARD = str(files("theread.dashboard") / "app.py")


def use_released_weights():
    """Read ranges with the release's network in place of today's, so that its figures can still be compared.

    Models that are made from here on are cached in many places, so the process is of no use to other tests.
    """
    network.SHIPPED_PATH = network.FIRST_PATH
    network.shipped_network.cache_clear()


def root_command():
    return typer.main.get_command(app)


def hands_in(path):
    return [formats.translate(entry) for entry in sources.entries([path])]


def spots(hand):
    return [decision.spot for decision in decisions(hand)]


def spot_inputs(hand):
    """Return the first 100 input bytes of each decision, with its situation, class of action and legal sizes."""
    encoded = encode(decisions(hand))
    return encoded.inputs[:, :100], encoded.situations, encoded.actions, encoded.amounts


def preflop_holding_inputs():
    return preflop_inputs().T  # [class, input]


def later_holding_inputs(board, combos):
    padded = np.array([*board, -1, -1][:5])
    return holding_inputs(rank_table(HOLDEM), strength_table(), preflop_inputs(), padded, combos).T  # [combo, input]


def bot_inputs(game, hands):
    """Yield the street, the Q-net's 72 inputs and the correction's 8 more, wherever the bot is asked."""
    seated = SeatedBot(load_bot(game))
    for hand in hands:
        for advice in advise(seated, hand) if hand.game == game and plays(hand) else ():
            yield advice.street, seated.working.inputs.tolist()


def token_names():
    return tokens.NAMES


def token_views(hand):
    return [view.tokens for view in tokens.views(hand, tokens.viewers(hand))]
