"""The four models, fitted on the earlier hands, and a table of their reads of the later ones that may be scored."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

import pandas as pd

from theread.poker.hand import Hand
from theread.ranges.audit.reads import Read, hand_reads, known_combos
from theread.ranges.classic import ClassicModel
from theread.ranges.learned.adaptation import Progress, fit_habits
from theread.ranges.learned.corpus import Corpus
from theread.ranges.learned.model import LearnedModel
from theread.ranges.learned.network import shipped_network
from theread.ranges.model import RangeModel, players_of
from theread.ranges.scope import learnable

MODELS = ("uniform", "classic", "learned", "learned_player")
OPEN_HANDS, OPEN_SHARE = 10, 0.98  # a pool has all cards if they are known in this share of its hands without showdown


def fitted_models(earlier: Iterable[Hand], players: Container[int], progress: Progress | None) -> list[RangeModel]:
    """Those of MODELS after the uniform one. They start from the shipped weights, never from an adopted fit.

    Only these players get a fit of their own, which saves most of the time. The others still count in their pool.
    """

    def pooled(hand: Hand) -> Hand:
        seated = zip(hand.seats, players_of(hand), strict=True)
        return replace(hand, seats=tuple(s if p.id in players else s._replace(anonymous=True) for s, p in seated))

    with closing(Corpus(map(pooled, earlier))) as corpus:
        fit = fit_habits(corpus, shipped_network(), progress=progress)
    return [ClassicModel(), LearnedModel(replace(fit, players={})), LearnedModel(fit)]


def ledger(later: Iterable[Hand], models: Sequence[RangeModel]) -> pd.DataFrame:
    """A row for each `Read` that may be scored or bounded, with three more columns.

    ``free``: the cards would have been known however the hand went. Any other row is a seat's final read at a showdown,
    so a show by choice is none. ``shown``: the cards are known. ``seen``: the shipped weights were trained on the hand.
    """
    shipped, reads, seen = LearnedModel(), list[Read](), set[str]()
    uncontested, open_hands = Counter[str](), Counter[str]()
    for hand in filter(learnable, later):
        if not hand.showdown:
            pool = players_of(hand)[0].pool
            uncontested[pool] += 1
            open_hands[pool] += len(known_combos(hand)) == len(hand.seats)
        reads += (found := list(hand_reads(hand, models)))
        if found and shipped.has_seen(hand):
            seen.add(found[0].hand)
    # One hand cannot tell: all its cards may be known just because everyone reached the showdown, or chose to show.
    open_pools = [
        pool for pool, count in open_hands.items() if count >= max(OPEN_HANDS, OPEN_SHARE * uncontested[pool])
    ]
    kinds = dict.fromkeys(("final", "own_file", "all_known"), bool) | dict.fromkeys(("street", "combo", "rival"), int)
    frame = pd.DataFrame(reads, columns=list(Read._fields), dtype=object).astype(kinds)
    frame["free"] = frame["own_file"] | (frame["all_known"] & frame["pool"].isin(open_pools))
    frame["shown"], frame["seen"] = frame["combo"] >= 0, frame["hand"].isin(seen)
    frame["cluster"] = pd.factorize(frame["hand"])[0]
    return frame[frame["free"] | (frame["final"] & (frame["role"] != ""))].reset_index(drop=True)
