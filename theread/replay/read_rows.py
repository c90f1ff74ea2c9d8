"""From hands to their rows in `decisions`. No database is involved, so workers can do it."""

from typing import TypeAlias

from theread.ranges.categories import category_weights
from theread.ranges.learned.made_hands import holding_shares
from theread.ranges.model import RangeModel
from theread.ranges.reading import Read, read_hands
from theread.store.log import merged
from theread.store.rows import Row, batched
from theread.store.schema import SHARE_COLUMNS, WHOLE

Unread: TypeAlias = dict[int, dict[int, str]]  # by hand: each live copy's payload
Reading: TypeAlias = dict[int, tuple[set[int], list[Row]]]  # by hand: the copies that were read, and the rows


def read_batch(model: RangeModel, heroes: frozenset[int], batch: Unread) -> Reading:
    hands = {ref: merged(copies.values(), heroes) for ref, copies in batch.items()}
    reading: Reading = {}
    for refs in batched(hands, 25):
        for ref, reads in zip(refs, read_hands([hands[ref] for ref in refs], model, quick=True), strict=True):
            reading[ref] = set(batch[ref]), [_row(ref, *pair) for pair in enumerate(reads)]
    return reading


def _row(ref: int, index: int, read: Read) -> Row:
    decision, spot = read.decision, read.decision.spot
    shares: list[int | None] = []
    if read.after is not None:
        shares += [round(share * WHOLE) for share in category_weights(read.after).tolist()]
        if len(spot.board) >= 3:
            shares += [round(share * WHOLE) for share in holding_shares(read.after, spot.board).tolist()]
    shares += [None] * (len(SHARE_COLUMNS) - len(shares))
    return (
        ref, index, spot.seat, spot.street, decision.action, decision.line, decision.amount, spot.pot,
        spot.required_equity, read.equity, read.equity_stderr, read.equity_random, *shares,
    )  # fmt: skip
