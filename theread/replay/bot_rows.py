"""From hands to their rows in `bot_decisions`. No database is involved, so workers can do it."""

from collections import Counter
from collections.abc import Mapping

from theread.bot.advice import Advice, advise, plays
from theread.bot.brain import Bot
from theread.bot.thinker import Thinker
from theread.replay.read_rows import Reading, Unread
from theread.store.events import to_json
from theread.store.log import merged
from theread.store.rows import Row


def advise_batch(bots: Mapping[str, Bot], heroes: frozenset[int], batch: Unread) -> tuple[Reading, Counter[str]]:
    """Also counts each layer's fall-backs."""
    hands = {ref: merged(copies.values(), heroes) for ref, copies in batch.items()}
    thinkers = {game: Thinker(bots[game]) for game in {hand.game for hand in hands.values() if plays(hand)}}
    reading = {
        ref: (
            set(batch[ref]),
            [_row(ref, advice) for advice in advise(thinkers[hand.game], hand)] if plays(hand) else [],
        )
        for ref, hand in hands.items()
    }
    return reading, sum((thinker.fallbacks for thinker in thinkers.values()), Counter[str]())


def _row(ref: int, advice: Advice) -> Row:
    choice = advice.options[advice.choice]
    options = [[round(part, 3) if isinstance(part, float) else part for part in option] for option in advice.options]
    return (
        ref, advice.decision, advice.seat, advice.street, advice.played, choice.action, choice.to, advice.agrees,
        advice.pot, round(advice.ev_difference, 3), to_json(options),
    )  # fmt: skip
